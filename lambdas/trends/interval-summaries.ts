import { minuteOf } from "../contract/trending.ts";
import type { Consistency } from "../platform/dynamodb/table.ts";
import type { TrendContext } from "./context.ts";
import {
  type BucketSize,
  type Interval,
  isLong,
  isOverHalfADay,
  stepOf,
  tileInterval,
} from "./counting/buckets.ts";
import { changesWithin } from "./counting/late-changes.ts";
import { mayHavePosts } from "./counting/occupancy.ts";
import type { Scope } from "./counting/scopes.ts";
import type { BucketSummary } from "./counting/summary.ts";
import { total } from "./counting/summary.ts";
import type { IntervalSummaries } from "./ranking/ranking.ts";
import { baselineOf, baselineStepOf } from "./ranking/rising.ts";
import type { Progress } from "./store/progress.ts";
import { readSummaries, type SummaryAddress, summaryKeyOf } from "./store/summaries.ts";

export interface SummaryReadOptions {
  readonly scope: Scope;
  /** Says, for each partition, which buckets are ready to be read. */
  readonly progress: readonly Progress[];
  /** Whether to read the hours before each interval too. Only `rising` needs them. */
  readonly withBaseline: boolean;
  /** How many 4 KB blocks may be read. */
  readonly budget: number;
  readonly consistencyOf: (address: SummaryAddress) => Consistency;
}

/** How long version 1 counted a post. */
const FIRST_KEPT_MINUTES = 48 * 60;

function addressesOf(
  { scope, progress }: SummaryReadOptions,
  { from, to }: Interval,
  largest: BucketSize,
): SummaryAddress[] {
  return progress.flatMap(({ partition, rolledUpTo, longBuckets, emptyFrom, occupancy }) =>
    tileInterval({ from, to }, largest, (size) => (isLong(size) ? longBuckets.rolledUpTo : rolledUpTo))
      .filter((bucket) => bucket.start < emptyFrom && mayHavePosts(occupancy, bucket))
      .map((bucket) => ({ partition, scope, bucket })),
  );
}

function uncountedIn(interval: Interval, { hasWeek, uncounted, longBuckets }: Progress): number {
  const needsWeek = isOverHalfADay(interval) || interval.from < minuteOf(Date.now()) - FIRST_KEPT_MINUTES;
  if (needsWeek && !hasWeek) return Number.POSITIVE_INFINITY;
  return changesWithin([...uncounted, ...(isLong(stepOf(interval)) ? longBuckets.uncounted : [])], interval);
}

/**
 * Reads the summaries of several intervals of one scope on a shared budget. Returns a function that picks out
 * one interval's.
 */
export async function readIntervalSummaries(
  ctx: TrendContext,
  options: SummaryReadOptions,
  intervals: readonly Interval[],
): Promise<(interval: Interval) => IntervalSummaries> {
  const within = (interval: Interval): SummaryAddress[] => addressesOf(options, interval, stepOf(interval));
  const before = (interval: Interval): SummaryAddress[] =>
    options.withBaseline ? addressesOf(options, baselineOf(interval), baselineStepOf(interval)) : [];

  // The budget goes first to the largest buckets, which hold most of a count, and last to baselines.
  const wanted = [within, before].flatMap((part) =>
    intervals.flatMap(part).sort((a, b) => b.bucket.size - a.bucket.size || b.bucket.start - a.bucket.start),
  );
  const summaries = await readSummaries(ctx, wanted, options.budget, options.consistencyOf);
  const found = (addresses: readonly SummaryAddress[]): BucketSummary[] =>
    addresses.flatMap((address) => {
      const summary = summaries.get(summaryKeyOf(ctx, address));
      return summary ? [{ bucket: address.bucket, summary }] : [];
    });
  return (interval) => ({
    interval,
    within: found(within(interval)),
    baseline: found(before(interval)),
    uncounted: total(options.progress, (each) => uncountedIn(interval, each)),
  });
}
