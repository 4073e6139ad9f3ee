import { alignDown, type Bucket, type Interval, type Minute, stepOf } from "./buckets.ts";
import { total } from "./summary.ts";

/**
 * How many changes to the posts of a bucket are known, but not yet shown by its summaries. Each can put a tag's count
 * off by one, so they add to a list's `max_error`.
 */
export interface LateChanges extends Bucket {
  readonly changes: number;
}

/** Sums changes in buckets that grow with their age, so that a week of them takes fewer than 80. */
export function sumByAge(all: readonly Omit<LateChanges, "size">[], now: Minute): LateChanges[] {
  const sums = new Map<string, LateChanges>();
  for (const { start: from, changes } of all) {
    const size = stepOf({ from, to: now });
    const start = alignDown(from, size);
    const key = `${size} ${start}`;
    sums.set(key, { size, start, changes: changes + (sums.get(key)?.changes ?? 0) });
  }
  return [...sums.values()];
}

/** The most of the changes that can fall in an interval. */
export function changesWithin(all: readonly LateChanges[], { from, to }: Interval): number {
  return total(all, ({ start, size, changes }) => (start < to && start + size > from ? changes : 0));
}
