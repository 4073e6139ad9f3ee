import type { PostChanged } from "../../../lambdas/contract/events.ts";
import { trendLimits } from "../../../lambdas/contract/trending.ts";
import type { TrendContext } from "../../../lambdas/trends/context.ts";
import {
  alignDown,
  BUCKET_SIZES,
  isLong,
  type Minute,
  timeOf,
} from "../../../lambdas/trends/counting/buckets.ts";
import { withOccupied } from "../../../lambdas/trends/counting/occupancy.ts";
import {
  parseRevision,
  type StoredRevision,
  storedRevisionOf,
} from "../../../lambdas/trends/counting/revisions.ts";
import type { Scope } from "../../../lambdas/trends/counting/scopes.ts";
import { summarise } from "../../../lambdas/trends/counting/summary.ts";
import { saveBacklog } from "../../../lambdas/trends/store/backlog.ts";
import { addToLedgers } from "../../../lambdas/trends/store/segments.ts";
import { SummaryWriter } from "../../../lambdas/trends/store/summaries.ts";
import type { Random } from "../../load/generator/random.ts";
import { deleted } from "./changes.ts";
import { randomLabels, randomPost } from "./traffic.ts";

// These stand in for a week of hundreds of millions of posts, which would take days to count.

const POSTS = 150_000;
const WEEK = trendLimits.windowMinutes;
/** More than can have a turn in one run. */
const FULL_MINUTES = 4;

const revisionsOf = (posts: readonly PostChanged[]): StoredRevision[] =>
  posts.map(storedRevisionOf).filter((each) => !!each);

/** Gives each bucket before `end` that will be read a summary that fills every stored size, so no history can cost more to read. */
export async function fillHistory(
  ctx: TrendContext,
  random: Random,
  end: Minute,
  scopes: readonly Scope[],
): Promise<void> {
  const posts = Array.from({ length: POSTS }, () => randomPost(random, timeOf(end)));
  const summary = summarise(revisionsOf(posts).map(parseRevision));
  // Smaller buckets are read only near the two ends of an interval.
  const reach = { 1: 30, 5: 70, 60: 7 * 60 };
  const ends = [end, end - 12 * 60, end - WEEK];
  for (const size of BUCKET_SIZES) {
    const writer = new SummaryWriter(ctx);
    for (let start = alignDown(end - trendLimits.keptMinutes, size); start + size <= end; start += size) {
      const isRead =
        isLong(size) || ends.some((edge) => Math.abs(start - edge) <= reach[size as keyof typeof reach]);
      if (isRead)
        for (const scope of scopes) writer.add({ partition: 0, scope, bucket: { size, start } }, summary);
    }
    await writer.write();
  }
}

/**
 * Leaves every minute of the week before `end` waiting for its turn, as a steady trickle of deletions does. The minutes
 * that are next get real ledgers. Returns the deletions of `share` of their posts.
 */
export async function fillBacklog(
  ctx: TrendContext,
  random: Random,
  end: Minute,
  { postsAMinute, share }: { postsAMinute: number; share: number },
): Promise<PostChanged[]> {
  const minutes = Array.from({ length: trendLimits.keptMinutes }, (_, n) => end - 1 - n);
  const next = Array.from({ length: FULL_MINUTES }, (_, n) => end - WEEK - (n + 1) * 6 * 60);
  const deletions: PostChanged[] = [];
  for (const minute of next) {
    const posts = Array.from({ length: postsAMinute }, () =>
      randomPost(random, timeOf(minute), randomLabels(random)),
    );
    await addToLedgers(ctx, 0, 0, new Map([[minute, revisionsOf(posts)]]));
    deletions.push(...posts.slice(0, share * postsAMinute).map(deleted));
  }
  const others = minutes.slice(2 * 60, WEEK).map((minute) => ({
    minute,
    changes: 1 + random.below(0.9 * share * postsAMinute),
    firstPass: random.below(300_000),
    since: Math.round(timeOf(minute + 60 + random.fraction() * (end - minute - 60))),
  }));
  // They have waited longest, and once their deletions arrive they are also the most changed.
  const dirty = [
    ...next.map((minute) => ({ minute, changes: 0, firstPass: 1, since: timeOf(minute + 60) })),
    ...others,
  ];
  const occupancy = withOccupied({ from: 0, bits: "0" }, minutes);
  await saveBacklog(ctx, 0, { dirty, turns: 0, lastTurnAt: 0, emptyFrom: end, occupancy });
  return deletions;
}
