import { blockOf, otherSideOf, stateOfBlock } from "../../accounts/graph/block-state.ts";
import { blockedAmong } from "../../accounts/graph/blocked-follows.ts";
import { followOf } from "../../accounts/graph/follows.ts";
import { isInForce } from "../../accounts/profiles/user-rows.ts";
import type { EventOf } from "../../contract/domain-events.ts";
import { authorOf, type PostId } from "../../contract/ids.ts";
import type { TaskOf } from "../../contract/tasks.ts";
import { inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import { nextHop, schedule } from "../../platform/messaging/tasks.ts";
import { takeStep } from "../../posts/author-sync/pacing.ts";
import { getPosts, revisePost } from "../../posts/store/post-store.ts";
import { type ReactionRow, reactionKeys, reactionOf } from "./reaction-store.ts";

/** A large page, since the rows are small and few of them are reposts of any one author. */
const REACTIONS_PER_STEP = 10_000;

/** Sets `repostsAcrossBlock` where a block stands between reposter and original author, and clears it elsewhere. */
export async function syncReposts(ctx: Context, ids: readonly PostId[]): Promise<void> {
  const links = (await getPosts(ctx, ids, "strong")).flatMap((post) =>
    !post.deleted && post.repostOf ? [{ ...followOf(authorOf(post.id), authorOf(post.repostOf)), post }] : [],
  );
  const blocked = await blockedAmong(ctx, links);
  await inParallel(links, (link) => {
    const repostsAcrossBlock = blocked.has(link) || undefined;
    return revisePost(ctx, link.post, (post) =>
      post.repostsAcrossBlock === repostsAcrossBlock ? undefined : { repostsAcrossBlock },
    );
  });
}

/** Applies a block to one page of a user's reposts of the other user, and queues the next page. */
export async function syncRepostsAcross(
  ctx: Context,
  walk: Omit<TaskOf<"reposts.sync">, "type">,
): Promise<void> {
  const { reposter, block, after, hops } = walk;
  if ((await stateOfBlock(ctx, block)) === "superseded") return;
  const continueFrom = (from: string | undefined, delaySeconds = 0): Promise<void> =>
    schedule(ctx, [{ ...walk, type: "reposts.sync", after: from, hops: nextHop(hops) }], delaySeconds);
  const step = async (): Promise<void> => {
    const range = { ...reactionKeys.repost.rangeOf({ user: reposter }), after, limit: REACTIONS_PER_STEP };
    const { items, last } = await ctx.core.query<ReactionRow>(range, "strong");
    const across = items.filter(
      (row) =>
        isInForce(row) && row.repostId && authorOf(reactionOf(row).postId) === otherSideOf(block, reposter),
    );
    await syncReposts(
      ctx,
      across.flatMap(({ repostId }) => repostId ?? []),
    );
    if (last) await continueFrom(last);
  };
  await takeStep(
    ctx,
    { payer: block.blocker, isClosing: false, postpone: (delay) => continueFrom(after, delay) },
    step,
  );
}

/** Applies a block, or its end, to both users' reposts of each other. */
export async function syncRepostsAfterBlock(ctx: Context, event: EventOf<"block.changed">): Promise<void> {
  const block = blockOf(event);
  if (!block) return;
  await inParallel([block.blocker, block.blocked], (reposter) =>
    syncRepostsAcross(ctx, { reposter, block, hops: 0 }),
  );
}
