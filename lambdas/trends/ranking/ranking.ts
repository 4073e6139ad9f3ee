import { fold } from "../../contract/folding.ts";
import type { Rank } from "../../contract/trending.ts";
import { UNKNOWN_ERROR } from "../../contract/trending.ts";
import { countUnion } from "../counting/author-sketch.ts";
import { alignDown, type Interval, type Minute, stepOf } from "../counting/buckets.ts";
import { type BucketSummary, byTag, total, usualSpelling } from "../counting/summary.ts";
import { type CountsByBucket, earlierRates, growthIn, RISING_AUTHORS, risingScore } from "./rising.ts";

const MAY_FOLD_FURTHER = /[\s\p{Default_Ignorable_Code_Point}]/u;

/** The summaries that a list is made from. Those of different partitions may share a bucket. */
export interface IntervalSummaries {
  readonly interval: Interval;
  /** Those of the buckets that tile the interval. */
  readonly within: readonly BucketSummary[];
  /** Those of the hours before it, which `rising` compares with. */
  readonly baseline: readonly BucketSummary[];
  /** The most changes to the interval's posts that these summaries do not yet show. */
  readonly uncounted: number;
}

export interface RankedTag {
  readonly tag: string;
  readonly display: string;
  readonly posts: number;
  readonly authors: number;
  readonly score: number;
  /** Its posts in each step of the interval, in the order of `stepsOf`. */
  readonly series: readonly number[];
}

/** One tag's counts, added up over the buckets of an interval. */
interface TagTotals extends CountsByBucket {
  readonly tag: string;
  posts: number;
  /** An upper bound on `authors`: the sum over the buckets, as if nobody posted in two. */
  mostAuthors: number;
  /** Distinct authors. Costly to count, so `authorsOf` fills it in on first use. */
  authors?: number;
}

/**
 * How one rank scores a tag. `upperBound` is cheap, as it counts no distinct authors, and rules most tags out
 * before `score` is needed.
 */
interface Scoring {
  upperBound(totals: TagTotals): number;
  score(totals: TagTotals, upperBound: number): number;
}

/** The starts of the steps of an interval's series. */
export function stepsOf(interval: Interval): Minute[] {
  const step = stepOf(interval);
  const first = alignDown(interval.from, step);
  const length = Math.ceil((interval.to - first) / step);
  return Array.from({ length }, (_, n) => Math.max(interval.from, first + n * step));
}

function totalsByTag(summaries: readonly BucketSummary[], hidden: ReadonlySet<string>): TagTotals[] {
  const tags = new Map<string, TagTotals>();
  for (const { bucket, summary } of summaries) {
    for (const tagCount of summary.tagCounts) {
      const { tag, posts, authors } = tagCount;
      const totals = tags.get(tag);
      if (totals) {
        totals.tagCounts.push(tagCount);
        totals.buckets.push(bucket);
        totals.posts += posts;
        totals.mostAuthors += authors;
      } else {
        tags.set(tag, {
          tag,
          tagCounts: [tagCount],
          buckets: [bucket],
          posts,
          mostAuthors: authors,
          authors: undefined,
        });
      }
    }
  }
  for (const tag of hidden) tags.delete(tag);
  // A stored summary may spell a hidden tag with invisible characters, or hold one of nothing else.
  for (const tag of tags.keys()) {
    if (MAY_FOLD_FURTHER.test(tag) && (hidden.has(fold(tag)) || fold(tag) === "")) tags.delete(tag);
  }
  return [...tags.values()];
}

function authorsOf(totals: TagTotals): number {
  totals.authors ??= Math.min(totals.mostAuthors, countUnion(totals.tagCounts));
  return totals.authors;
}

function risingScoring({ interval, baseline }: IntervalSummaries): Scoring {
  const rateOf = earlierRates(interval, baseline);
  const growthOf = growthIn(interval);
  return {
    upperBound: (totals) => (totals.mostAuthors < RISING_AUTHORS ? 0 : growthOf(totals, rateOf(totals.tag))),
    score(totals, upperBound) {
      const voices = total(totals.tagCounts, (tagCount) => tagCount.voices);
      return risingScore(upperBound, authorsOf(totals), voices);
    },
  };
}

const scorings: Record<Rank, (summaries: IntervalSummaries) => Scoring> = {
  posts: () => ({ upperBound: ({ posts }) => posts, score: ({ posts }) => posts }),
  authors: () => ({ upperBound: ({ mostAuthors }) => mostAuthors, score: authorsOf }),
  rising: risingScoring,
};

interface ScoredTag {
  readonly totals: TagTotals;
  readonly score: number;
}

function bestFirst(a: ScoredTag, b: ScoredTag): number {
  return b.score - a.score || byTag(a.totals, b.totals);
}

/**
 * Yields tags by falling upper bound, given as their `score`. Only the first `expected` or so are sorted at
 * once; the long tail is sorted if the caller gets that far.
 */
function* byUpperBound(tags: readonly TagTotals[], scoring: Scoring, expected: number): Generator<ScoredTag> {
  const upperBounds = new Float64Array(tags.map(scoring.upperBound));
  const cutoff = upperBounds.toSorted().at(-expected) ?? 0;
  for (const aboveCutoff of [true, false]) {
    const band: ScoredTag[] = [];
    tags.forEach((totals, n) => {
      const score = upperBounds[n] ?? 0;
      if (score > 0 && score >= cutoff === aboveCutoff) band.push({ totals, score });
    });
    yield* band.sort(bestFirst);
  }
}

/** The `limit` best tags. Scores from the highest upper bound down, until no other could make the list. */
function best(tags: readonly TagTotals[], scoring: Scoring, limit: number): ScoredTag[] {
  const list: ScoredTag[] = [];
  for (const next of byUpperBound(tags, scoring, 3 * limit)) {
    const last = list[limit - 1];
    if (last && bestFirst(last, next) < 0) break;
    const scored = { ...next, score: scoring.score(next.totals, next.score) };
    if (scored.score > 0)
      list.splice(list.findLastIndex((each) => bestFirst(each, scored) < 0) + 1, 0, scored);
  }
  return list.slice(0, limit);
}

function describe({ totals, score }: ScoredTag, interval: Interval): RankedTag {
  const { tag, tagCounts, buckets, posts } = totals;
  const size = stepOf(interval);
  const series = stepsOf(interval).map(() => 0);
  for (const [n, { start }] of buckets.entries()) {
    const step = Math.floor(start / size) - Math.floor(interval.from / size);
    series[step] = (series[step] ?? 0) + (tagCounts[n]?.posts ?? 0);
  }
  return { tag, display: usualSpelling(tagCounts), posts, authors: authorsOf(totals), score, series };
}

/** Adds up an interval's summaries once, and returns a function that lists the best tags by any rank. */
export function ranker(
  summaries: IntervalSummaries,
  hidden: ReadonlySet<string>,
  limit: number,
): (rank: Rank) => RankedTag[] {
  const tags = totalsByTag(summaries.within, hidden);
  return (rank) =>
    best(tags, scorings[rank](summaries), limit).map((each) => describe(each, summaries.interval));
}

/** The most posts by which any tag's count over the interval can be off. */
export function maxErrorOf({ within, uncounted }: IntervalSummaries): number {
  return Math.min(UNKNOWN_ERROR, uncounted + total(within, ({ summary }) => summary.maxError));
}
