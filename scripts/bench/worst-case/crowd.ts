import { indexNames } from "../../../lambdas/accounts/discovery/search-store.ts";
import { followOf } from "../../../lambdas/accounts/graph/follows.ts";
import { requestKeys } from "../../../lambdas/accounts/graph/request-store.ts";
import { claimHandle } from "../../../lambdas/accounts/profiles/handles.ts";
import {
  asKind,
  authorOf,
  newPostId,
  type PostId,
  type UserKey,
  userKeyOf,
} from "../../../lambdas/contract/ids.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { memberKey } from "../../../lambdas/engagement/counts/member-store.ts";
import { setBookmark } from "../../../lambdas/engagement/reactions/bookmark-store.ts";
import { like } from "../../../lambdas/engagement/reactions/reaction-store.ts";
import { threadKey } from "../../../lambdas/engagement/threads/thread-store.ts";
import { inParallel } from "../../../lambdas/platform/batching.ts";
import type { Context } from "../../../lambdas/platform/context.ts";
import { writeDerivedRows } from "../../../lambdas/platform/dynamodb/derived-rows.ts";
import { accountOf, largestBody, storePosts, widest } from "./items.ts";

/** The shortest handles, so that a text holds as many as it can. */
const formerHandles = Array.from({ length: limits.textLength / 5 }, (_, n) => (36 ** 2 + n).toString(36));
export const mentioningText = formerHandles.map((handle) => `@${handle}`).join(" ");

interface Cast {
  readonly reader: string;
  readonly reposter: string;
  /** Accounts that the reader has blocked, and a largest quote by each. */
  readonly blocked: readonly string[];
  readonly quotes: readonly PostId[];
}

/** The posts whose threads and lists a crowd has made expensive. */
export interface CrowdedPosts {
  /** Every blocked account has liked it, reposted it and replied to it. */
  readonly popular: PostId;
  /** The last of a chain of replies that is longer than a page. */
  readonly deepest: PostId;
  /** The largest post with a poll, which is open. */
  readonly poll: PostId;
  /** It has a page of replies, and each of those has more than a nested list gets through. */
  readonly forked: PostId;
  readonly quotes: readonly PostId[];
}

/** Each of these replies quotes another post, and once had replies of its own, so that hiding one costs the most. */
function storeReplies(
  ctx: Context,
  { quotes }: Cast,
  ids: readonly PostId[],
  root: PostId,
  parentOf: (n: number) => PostId,
): Promise<void> {
  return storePosts(ctx, ids, (n) => ({
    ...largestBody,
    quoteOf: quotes[n % quotes.length],
    replyTo: parentOf(n),
    root: { id: root, audience: "public", authorRevision: 0 },
    replyCount: 0,
  }));
}

function idsBy(authors: readonly string[], kind: "reply" | "repost"): PostId[] {
  return authors.map((author, n) => asKind(newPostId(userKeyOf(author), Date.now() - n), kind));
}

async function storeThread(
  ctx: Context,
  cast: Cast,
  root: PostId,
  parents: readonly PostId[],
): Promise<PostId[]> {
  const ids = idsBy(
    parents.map((_, n) => cast.blocked[n % cast.blocked.length] as string),
    "reply",
  );
  const parentOf = (n: number): PostId => parents[n] as PostId;
  await storeReplies(ctx, cast, ids, root, parentOf);
  await writeDerivedRows(
    ctx,
    "thread",
    ids.map((id, n) => threadKey(parentOf(n), id)),
    [],
  );
  return ids;
}

/** Fills every list of conversations and of people with what the reader may not see. */
export async function gatherCrowd(ctx: Context, cast: Cast, popular: PostId): Promise<CrowdedPosts> {
  const { reader, reposter, blocked, quotes } = cast;
  const keys = blocked.map(userKeyOf);

  await storeThread(
    ctx,
    cast,
    popular,
    blocked.map(() => popular),
  );
  const [forked] = idsBy([reposter], "reply") as [PostId];
  const branches = await storeThread(ctx, cast, popular, Array(limits.pageSize).fill(forked));
  await storeThread(
    ctx,
    cast,
    popular,
    branches.flatMap((id) => Array(3 * limits.nestedReplies).fill(id)),
  );
  const chain = idsBy(blocked.slice(0, limits.pageSize + 2), "reply");
  await storeReplies(ctx, cast, chain, popular, (n) => chain[n + 1] ?? popular);

  const reposts = idsBy(
    quotes.map(() => reposter),
    "repost",
  );
  await storePosts(ctx, reposts, (n) => ({ text: "", repostOf: quotes[n] }));
  await inParallel(quotes, (id) => like(ctx, accountOf(reader), id));
  await inParallel(quotes, (id) => setBookmark(ctx, accountOf(reader), id, true));
  for (const of of ["likes", "reposts"] as const) {
    const members = keys.map((member) => memberKey({ population: { of, id: popular }, member }));
    await writeDerivedRows(ctx, "member", members, []);
  }

  const requests = keys.map((key) => requestKeys.keyOf(followOf(key, userKeyOf(reader))));
  await writeDerivedRows(ctx, "request", requests, []);
  await inParallel(keys, (user) => indexNames(ctx, { type: "names.changed", user, former: {} }));
  await inParallel([...formerHandles.entries()], ([n, handle]) =>
    claimHandle(ctx, keys[n] as UserKey, handle),
  );

  const poll = newPostId(authorOf(popular), Date.now() - 1000);
  const options = Array.from({ length: limits.poll.maxOptions }, (_, n) => widest(limits.labelLength - n));
  await storePosts(ctx, [poll], () => ({
    ...largestBody,
    poll: { options, seconds: limits.poll.maxSeconds },
  }));
  return { popular, poll, deepest: chain[0] as PostId, forked, quotes };
}
