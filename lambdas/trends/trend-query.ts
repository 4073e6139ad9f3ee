import { fold } from "../contract/folding.ts";
import { minuteOf, type Rank, type TrendingQuery, trendLimits, windowMinutes } from "../contract/trending.ts";
import { Problem } from "../platform/errors.ts";
import { type Interval, timeOf, windowAt } from "./counting/buckets.ts";
import { type Scope, scopeOf } from "./counting/scopes.ts";
import type { RankedTag } from "./ranking/ranking.ts";

/**
 * A request's parameters, normalised to what decides the ranking, so that equal requests share a cached
 * result.
 */
export interface TrendQuery {
  readonly scope: Scope;
  readonly interval: Interval;
  /** In minutes. Absent for a custom interval. */
  readonly window?: number;
  readonly rank: Rank;
}

/** The ranked tags that answer a query. */
export interface TrendResult {
  readonly tags: readonly RankedTag[];
  readonly maxError: number;
  /** Posts that reached the counter before this time are counted. */
  readonly asOf: number;
}

/** How far an interval may reach past either end of the week: clients' clocks are off, and times are often rounded. */
const SLACK_MINUTES = 5;

function intervalOf(from: string, to: string, now: number): Interval {
  const interval = { from: minuteOf(Date.parse(from)), to: minuteOf(Date.parse(to) + timeOf(1) - 1) };
  if (interval.from < minuteOf(now) - trendLimits.windowMinutes - SLACK_MINUTES) {
    throw new Problem("invalid_request", "from: must be within the last 7 days");
  }
  if (interval.to > minuteOf(now) + 1 + SLACK_MINUTES) {
    throw new Problem("invalid_request", "to: must not be in the future");
  }
  return interval;
}

export function trendQueryOf(query: TrendingQuery, now: number): TrendQuery {
  const { country, city, category, rank } = query;
  const scope = scopeOf({ country, city: city && fold(city), category: category && fold(category) });
  if (query.from && query.to) return { scope, interval: intervalOf(query.from, query.to, now), rank };
  const window = windowMinutes(query.window ?? "1h");
  return { scope, interval: windowAt(window, minuteOf(now)), window, rank };
}
