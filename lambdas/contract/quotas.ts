import type { Settings } from "./settings.ts";

/** How a caller's work is counted against their quota. A unit is one DynamoDB read unit. */
export const quotas = {
  /** A write unit costs as much as this many read units. */
  unitsPerWrite: 5,
  /** A request is expensive once it has used more than this, and more than `plainUnitsPerItem` times its `limit`. */
  plainUnits: 100,
  plainUnitsPerItem: 4,
  /** Reserved from the quota while an expensive read runs or an image is stored, which limits how many run at once. */
  reservationUnits: 1000,
  /** What media cost outside DynamoDB, in units of the same price. A stored megabyte is charged for a month. */
  mediaUnits: {
    perWrite: 40,
    perMegabyte: 180,
    perCleaningSecond: 210,
    perUpload: 160,
    perVideoUpload: 1240,
  },
  /** What each query of the search engine counts as. Ranking has to visit every match. */
  searchUnits: { perQuery: 40, perWord: 10, perRanking: 100 },
  /** All of a user's requests are refused once together they have used this many times the quota. */
  cutOffMultiple: 10,
  /**
   * Shares of `trendQueriesPerMinute`: for one user or viewer address, and for all that one address sends or relays.
   */
  trendShares: { viewer: 1 / 10, source: 1 / 2 },
  /** Multiples of `unitsPerMinute` that signed-out reads may use in one container: from one address, and from all. */
  signedOutShares: { address: 1 / 2, everyone: 2 },
} as const;

/** One user's quota of units a minute, or undefined if there is no limit. */
export function unitQuotaOf({ unitsPerMinute, writesPerMinute }: Settings): number | undefined {
  return unitsPerMinute > 0 && writesPerMinute > 0 ? unitsPerMinute : undefined;
}
