import { z } from "zod";
import { country, label, queryFlag, queryInteger, timestamp } from "./fields.ts";
import { limits } from "./limits.ts";

export const trendLimits = {
  /** How far back a list may reach. */
  windowMinutes: 7 * 24 * 60,
  /** How long a post is counted. `rising` compares the week with the day before it. */
  keptMinutes: 200 * 60,
  hiddenTags: 1000,
} as const;

/** The `max_error` of a list whose period has not all been counted. It is the largest 32-bit integer. */
export const UNKNOWN_ERROR = 2 ** 31 - 1;

/** Whole minutes since 1970. */
export function minuteOf(time: number): number {
  return Math.floor(time / 60_000);
}

export const trendSettings = {
  /** How many roll-ups share the counting. A new value starts from empty buckets. */
  trendPartitions: z.int().min(1).max(64).default(1),
  /** How many lists, beyond the global ones, are kept materialised while they are asked for. */
  trendListsInDemand: z.int().min(0).max(100).default(12),
  /** How many lists a minute may be computed on request, for all callers together. */
  trendQueriesPerMinute: z.int().min(0).default(3000),
};

const WINDOW_PATTERN = /^[0-9]{1,5}[mhd]$/;
const WINDOW_ERROR = "must be a whole number of minutes, hours or days from 1m to 7d";
const UNIT_MINUTES: Record<string, number> = { h: 60, d: 24 * 60 };

export function windowMinutes(window: string): number {
  return Number.parseInt(window, 10) * (UNIT_MINUTES[window.slice(-1)] ?? 1);
}

const window = z
  .string()
  .regex(WINDOW_PATTERN, { error: WINDOW_ERROR, abort: true })
  .refine(
    (text) => windowMinutes(text) >= 1 && windowMinutes(text) <= trendLimits.windowMinutes,
    WINDOW_ERROR,
  );

const instant = z.iso.datetime({
  offset: true,
  error: "must be an ISO 8601 time with a zone, such as 2026-03-01T18:00:00Z",
});

export const trendingQuery = z
  .object({
    window: window
      .optional()
      .describe(
        "From `1m` to `7d`, in `m`, `h` or `d`; `1h` by default. Its start is rounded down to a whole minute.",
      ),
    from: instant.optional().describe("With `to`, in place of `window`. Within the last 7 days."),
    to: instant.optional().describe("After `from`. Both are widened to whole minutes."),
    country: country.optional().describe("An ISO 3166-1 alpha-2 code."),
    city: label.optional().describe("Needs `country`."),
    category: label.optional(),
    rank: z
      .enum(["posts", "authors", "rising"])
      .default("authors")
      .describe("By distinct accounts, by posts, or by growth over the tag's earlier rate. Ties go by tag."),
    limit: queryInteger(1, limits.pageSize, 30),
    series: queryFlag.describe("Adds each tag's posts over time."),
  })
  .superRefine(({ window, from, to, country, city }, context) => {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: "custom", path: [field], message });
    if (city && !country) refuse("city", "needs a country");
    if (window && (from || to)) refuse("window", "cannot be combined with from and to");
    else if (from && !to) refuse("to", "is needed with from");
    else if (to && !from) refuse("from", "is needed with to");
    if (Date.parse(to ?? "") <= Date.parse(from ?? "")) refuse("to", "must be after from");
  });

const trendPoint = z.object({ from: timestamp, posts: z.int() }).meta({ id: "TrendPoint" });

const trend = z
  .object({
    tag: z.string().describe("Folded, without the `#`."),
    display: z.string().describe("The tag as it is usually written."),
    posts: z.int(),
    authors: z.int().describe("Distinct accounts: exact up to 64, and within about 2% beyond."),
    score: z.number().describe("What the list is ordered by."),
    series: z
      .array(trendPoint)
      .optional()
      .describe(
        "Oldest first, by minute, 5 minutes, hour, 6 hours or day. The first and last steps may be partial.",
      ),
  })
  .meta({ id: "Trend" });

export const trendList = z
  .object({
    items: z.array(trend),
    from: timestamp,
    to: timestamp,
    as_of: timestamp.describe("How fresh the counts are."),
    max_error: z
      .int()
      .describe(
        "How far any `posts` figure, listed or left out, can be off. 0 means exact, and 2147483647 unknown.",
      ),
  })
  .meta({ id: "TrendList" });

export type TrendingQuery = z.output<typeof trendingQuery>;
export type TrendList = z.output<typeof trendList>;
export type Rank = TrendingQuery["rank"];
