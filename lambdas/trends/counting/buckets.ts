/** Whole minutes since 1970. */
export type Minute = number;

/** A range of whole minutes that includes `from` and excludes `to`. */
export interface Interval {
  readonly from: Minute;
  readonly to: Minute;
}

/** A week is read mostly from these. They are large, so they are rolled up at a pace of their own. */
export const LONG_SIZES = [360, 1440] as const;
export const SHORT_SIZES = [1, 5, 60] as const;
export const BUCKET_SIZES = [...SHORT_SIZES, ...LONG_SIZES] as const;
export type BucketSize = (typeof BUCKET_SIZES)[number];

/** A stretch of time that is counted as one: a minute, 5 minutes, an hour, 6 hours or a day, aligned to its size. */
export interface Bucket {
  readonly size: BucketSize;
  readonly start: Minute;
}

const MINUTE_MS = 60_000;

export function isLong(size: BucketSize): boolean {
  return size >= LONG_SIZES[0];
}

export function timeOf(minute: Minute): number {
  return minute * MINUTE_MS;
}

export function alignDown(minute: Minute, size: number): Minute {
  return minute - (minute % size);
}

/** The interval that a window covers during the minute `now`. */
export function windowAt(minutes: number, now: Minute): Interval {
  return { from: now - minutes, to: now + 1 };
}

export function parentOf({ size, start }: Bucket): Bucket | undefined {
  const larger = BUCKET_SIZES.find((each) => each > size);
  return larger && { size: larger, start: alignDown(start, larger) };
}

export function childrenOf({ size, start }: Bucket): Bucket[] {
  const smaller = BUCKET_SIZES.findLast((each) => each < size);
  if (!smaller) return [];
  return Array.from({ length: size / smaller }, (_, n) => ({ size: smaller, start: start + n * smaller }));
}

/** The step of an interval's series, and so the largest bucket that may be read for it. */
export function stepOf({ from, to }: Interval): BucketSize {
  if (to - from <= 16) return 1;
  if (to - from <= 2 * 60 + 1) return 5;
  if (to - from <= 24 * 60 + 1) return 60;
  return to - from <= 3 * 24 * 60 + 1 ? 360 : 1440;
}

export function isOverHalfADay({ from, to }: Interval): boolean {
  return to - from > 12 * 60 + 1;
}

/**
 * The fewest buckets, none larger than `largest`, that make up an interval exactly. Apart from minutes, it
 * uses only buckets that end by `builtUpTo` of their size.
 */
export function tileInterval(
  { from, to }: Interval,
  largest: BucketSize,
  builtUpTo: (size: BucketSize) => Minute,
): Bucket[] {
  const buckets: Bucket[] = [];
  for (let start = from; start < to; ) {
    const size =
      BUCKET_SIZES.findLast(
        (n) => n <= largest && start % n === 0 && start + n <= Math.min(to, builtUpTo(n)),
      ) ?? 1;
    buckets.push({ size, start });
    start += size;
  }
  return buckets;
}
