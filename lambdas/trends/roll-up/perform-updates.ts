import type { TrendContext } from "../context.ts";
import {
  alignDown,
  type BucketSize,
  LONG_SIZES,
  type Minute,
  parentOf,
  SHORT_SIZES,
} from "../counting/buckets.ts";
import {
  addBucketUpdates,
  type BucketUpdate,
  readBucketUpdates,
  removeBucketUpdates,
  type StoredBucketUpdate,
} from "../store/bucket-updates.ts";
import type { LongProgress } from "../store/progress.ts";
import { SummaryWriter } from "../store/summaries.ts";
import type { DirtyMinute } from "./backlog.ts";
import { firstOpenMinute } from "./backlog.ts";
import type { SummaryBuilder } from "./summary-builder.ts";

/** The effort (see `SummaryBuilder`) at which a tick stops taking on work. */
const TICK_EFFORT = 150_000;

function leaveForParents(ctx: TrendContext, partition: number, done: readonly BucketUpdate[]): Promise<void> {
  const parents = done.flatMap(({ bucket, scopes }) => {
    const parent = parentOf(bucket);
    return parent ? [{ bucket: parent, scopes }] : [];
  });
  return addBucketUpdates(ctx, partition, parents);
}

/** Counts dirty minutes without storing an update for each. Their changes must still be staged, in case of a crash. */
export async function countAtOnce(
  ctx: TrendContext,
  builder: SummaryBuilder,
  minutes: readonly DirtyMinute[],
): Promise<void> {
  const writer = new SummaryWriter(ctx);
  const updates = await Promise.all(minutes.map((dirty) => builder.plan(dirty)));
  for (const update of updates) await builder.perform(update, writer);
  await writer.write();
  await leaveForParents(ctx, builder.partition, updates);
  for (const { minute } of minutes) await builder.compactIfBloated(minute);
}

/**
 * Performs updates while effort lasts, and at least one, and returns how many. They are removed only after
 * their summaries and their parent buckets' updates are stored, so a crash loses nothing.
 */
async function performUpdates(
  ctx: TrendContext,
  builder: SummaryBuilder,
  updates: readonly StoredBucketUpdate[],
): Promise<number> {
  const writer = new SummaryWriter(ctx);
  const done: StoredBucketUpdate[] = [];
  for (const update of updates) {
    await builder.perform(update, writer);
    done.push(update);
    if (builder.effort >= TICK_EFFORT) break;
  }
  await writer.write();
  await leaveForParents(ctx, builder.partition, done);
  await removeBucketUpdates(ctx, done);
  return done.length;
}

/**
 * Performs the stored updates of minutes and of closed buckets, one size after another, and returns whether it finished
 * them. With `mustStart` it performs one even if the tick's effort is spent.
 */
async function performStored(
  ctx: TrendContext,
  builder: SummaryBuilder,
  sizes: readonly BucketSize[],
  closedBefore: Minute,
  mustStart: boolean,
): Promise<boolean> {
  let mayStop = !mustStart;
  for (const size of sizes) {
    const before = size === 1 ? Number.MAX_SAFE_INTEGER : alignDown(closedBefore, size);
    for (let more = true; more; ) {
      const page = await readBucketUpdates(ctx, builder.partition, size, before);
      if (page.updates.length === 0) break;
      if (mayStop && builder.effort >= TICK_EFFORT) return false;
      mayStop = true;
      if ((await performUpdates(ctx, builder, page.updates)) < page.updates.length) return false;
      more = page.more;
    }
  }
  return true;
}

/** Brings minutes up to date, and then the 5 minutes and hours that have closed. Returns whether it finished them all. */
export async function catchUp(
  ctx: TrendContext,
  builder: SummaryBuilder,
  closedBefore: Minute,
  minutesOnly: boolean,
): Promise<boolean> {
  return (
    (await performStored(ctx, builder, minutesOnly ? [1] : SHORT_SIZES, closedBefore, true)) && !minutesOnly
  );
}

/** What a pass did for the 6-hour and day buckets. A round of their updates may take several passes. */
export type Round = "not run" | "unfinished" | "finished";

/** Begins a round if their rest is over, or goes on with one, with the effort that is left after catching up. */
export async function rollUpLongBuckets(
  ctx: TrendContext,
  builder: SummaryBuilder,
  before: LongProgress | undefined,
  now: number,
): Promise<Round> {
  if (before && !before.isMidRound && now < before.restUntil) return "not run";
  return (await performStored(ctx, builder, LONG_SIZES, firstOpenMinute(now), false))
    ? "finished"
    : "unfinished";
}
