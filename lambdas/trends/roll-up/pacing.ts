// One late deletion rewrites five buckets in up to six scopes, which takes thousands of write units on a busy stack.
// So corrections of older buckets rest in proportion to what they have written. A small stack never has to.

/** The write units a second that a partition spends on them, on average. */
const UNITS_A_SECOND = { turns: 60, longBuckets: 40 };
/** How much unused time can be saved up. */
const BURST_MS = 10 * 60_000;
const LONGEST_REST_MS = 60 * 60_000;

/** When work may go on, after `units` more of it. Negative units are a credit. */
export function restAfter(
  work: keyof typeof UNITS_A_SECOND,
  restUntil: number,
  units: number,
  now: number,
): number {
  const paidAt = Math.max(restUntil, now - BURST_MS) + (1000 * units) / UNITS_A_SECOND[work];
  return Math.round(Math.min(paidAt, now + LONGEST_REST_MS));
}
