import type { UserRow } from "../../accounts/profiles/user-rows.ts";
import type { PostId, UserKey } from "../../contract/ids.ts";
import { groupBy, inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import { type KeyFormat, keyFormat } from "../../platform/dynamodb/key-format.ts";
import type { Consistency } from "../../platform/dynamodb/table.ts";

// An interaction is something that a user has done with a post, such as a like. All of a user's are in one partition,
// sorted by post, so that one query tells a page what its viewer has done with each of its posts.

const PARTITION = "likes#{user:user}";

/** About three read units' worth. Beyond it, asking for each post by itself is cheaper. */
const MAX_RANGE_ROWS = 200;

/** One user's rows for one post, those that have ended included. */
export type Interactions = readonly UserRow[];

/** The keys of one kind of interaction. Every kind but the like has a suffix. */
export function interactionKeys<Suffix extends "" | `~${string}`>(
  suffix: Suffix,
): KeyFormat<typeof PARTITION, `{postId:post}${Suffix}`> {
  return keyFormat(PARTITION, `{postId:post}${suffix}`);
}

const unsuffixed = interactionKeys("");

export const interactionsPartition = (user: UserKey): string => unsuffixed.partitionOf({ user });

const withoutSuffix = (sk: string): string => sk.replace(/~.*/, "");

/** A user's interactions with these posts. One query covers a usual page. */
export async function readInteractions(
  ctx: Context,
  user: UserKey,
  postIds: readonly PostId[],
  consistency: Consistency,
): Promise<(postId: PostId) => Interactions> {
  const sorted = [...new Set(postIds)].sort();
  const [oldest, newest] = [sorted.at(0), sorted.at(-1)];
  if (!oldest || !newest) return () => [];
  const pk = interactionsPartition(user);
  const read = (low: PostId, high: PostId) =>
    ctx.core.query<UserRow>(
      { pk, between: [low, `${high}~~`], descending: true, limit: MAX_RANGE_ROWS },
      consistency,
    );
  const { items, last = oldest } = await read(oldest, newest);
  const rest = await inParallel(
    sorted.filter((postId) => postId < last),
    (postId) => read(postId, postId),
  );
  const byPost = groupBy([...items, ...rest.flatMap((page) => page.items)], ({ sk }) => withoutSuffix(sk));
  return (postId) => byPost.get(postId) ?? [];
}
