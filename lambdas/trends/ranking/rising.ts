import {
  alignDown,
  type Bucket,
  type BucketSize,
  type Interval,
  isOverHalfADay,
  stepOf,
} from "../counting/buckets.ts";
import type { BucketSummary, Summary, TagCount } from "../counting/summary.ts";

/** The fewest distinct authors with which a tag can be rising. */
export const RISING_AUTHORS = 5;

/** A tag must pass this multiple of its earlier rate: less is the ordinary drift of a day. */
const DRIFT = 1.5;
/** The voices that any tag is expected to have, so that one with no history does not score without bound. */
const PRIOR_VOICES = 0.5;
/**
 * How fast older voices lose weight, as shares of the interval. The shortest notices a burst at once; the
 * longest lets its peak fade slowly.
 */
const HALF_LIVES = [1 / 2, 1 / 8, 1 / 32];
/** The earlier rate is never taken from less time than this, which would be noise. */
const SHORTEST_BASELINE_MINUTES = 30;

/**
 * In minutes: how far an interval's baseline goes back, and the shortest half-life. An interval of over 12 hours takes in
 * both day and night, so it is compared with a whole day, and a tag's daily peak is smoothed to less than `DRIFT`.
 */
function scaleOf(interval: Interval): { baseline: number; shortestHalfLife: number } {
  return isOverHalfADay(interval)
    ? { baseline: 24 * 60, shortestHalfLife: 6 * 60 }
    : { baseline: 6 * 60, shortestHalfLife: 2 };
}

/** The largest bucket that is read for an interval's baseline. */
export function baselineStepOf(interval: Interval): BucketSize {
  return isOverHalfADay(interval) ? 360 : 60;
}

/** One tag's counts, bucket by bucket: `tagCounts[n]` is from `buckets[n]`. */
export interface CountsByBucket {
  readonly tagCounts: TagCount[];
  readonly buckets: Bucket[];
}

/**
 * The baseline of an interval: the hours before it, which give a tag's earlier rate. Its ends are rounded
 * down so that few buckets tile it.
 */
export function baselineOf(interval: Interval): Interval {
  const step = baselineStepOf(interval);
  const to = alignDown(interval.from, stepOf(interval) < 60 ? 5 : step);
  return { from: alignDown(to - scaleOf(interval).baseline, step), to };
}

const voicesByTag = new WeakMap<Summary, Map<string, number>>();

/** A summary's voices by tag, memoised because every list of a scope looks them up. */
function indexOf(summary: Summary): Map<string, number> {
  const index =
    voicesByTag.get(summary) ?? new Map(summary.tagCounts.map(({ tag, voices }) => [tag, voices]));
  voicesByTag.set(summary, index);
  return index;
}

/**
 * A tag's earlier rate, in voices a minute: its highest average over any stretch that ends with the
 * baseline, so that a tag which has been steady for only an hour is not taken for a new one.
 */
export function earlierRates(
  interval: Interval,
  baseline: readonly BucketSummary[],
): (tag: string) => number {
  const end = baselineOf(interval).to;
  const history = baseline
    .toSorted((a, b) => b.bucket.start - a.bucket.start)
    .map(({ bucket, summary }) => ({
      index: indexOf(summary),
      // A tag missing from a trimmed summary gets the most that it can have had, or it would look new.
      ifLeftOut: summary.voicesLeftOut,
      minutes: Math.max(SHORTEST_BASELINE_MINUTES, end - bucket.start),
    }));
  return (tag) => {
    let voices = 0;
    let rate = 0;
    for (const { index, ifLeftOut, minutes } of history) {
      voices += index.get(tag) ?? ifLeftOut;
      rate = Math.max(rate, voices / minutes);
    }
    return rate;
  };
}

/** How unlikely it is to see so many where fewer were expected: the Poisson log-likelihood ratio. */
function surprise(observed: number, expected: number): number {
  return observed > expected ? observed * Math.log(observed / expected) - (observed - expected) : 0;
}

/** How far a tag's voices in an interval exceed its earlier rate, with older ones counting for less. */
export function growthIn({ from, to }: Interval): (tag: CountsByBucket, rate: number) => number {
  const { shortestHalfLife } = scaleOf({ from, to });
  // For each half-life, the weight of the last n minutes: the very last counts 1, and each before it less.
  const scales = HALF_LIVES.map((share) => {
    const fading = Math.LN2 / Math.max(shortestHalfLife, share * (to - from));
    return Float64Array.from(
      { length: to - from + 1 },
      (_, n) => Math.expm1(-fading * n) / Math.expm1(-fading),
    );
  });
  return ({ buckets, tagCounts }, rate) => {
    let growth = 0;
    for (const weightOfLast of scales) {
      let observed = 0;
      for (let n = 0; n < buckets.length; n++) {
        const { start, size } = buckets[n] as Bucket;
        const weight = (weightOfLast[to - start] ?? 0) - (weightOfLast[to - start - size] ?? 0);
        observed += ((tagCounts[n]?.voices ?? 0) * weight) / size;
      }
      const expected = DRIFT * rate * (weightOfLast[to - from] ?? 0) + PRIOR_VOICES;
      growth = Math.max(growth, surprise(observed, expected));
    }
    return growth;
  };
}

/** A tag's growth, discounted by the share of its voices that are the same accounts posting again. */
export function risingScore(tagGrowth: number, authors: number, voices: number): number {
  return authors < RISING_AUTHORS ? 0 : Math.floor((1000 * tagGrowth * authors) / voices) / 1000;
}
