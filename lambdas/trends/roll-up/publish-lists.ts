import { limits } from "../../contract/limits.ts";
import { minuteOf } from "../../contract/trending.ts";
import { groupBy } from "../../platform/batching.ts";
import type { Consistency } from "../../platform/dynamodb/table.ts";
import { recordMetric } from "../../platform/telemetry.ts";
import type { TrendContext } from "../context.ts";
import { type Minute, windowAt } from "../counting/buckets.ts";
import { GLOBAL, type Scope } from "../counting/scopes.ts";
import { readIntervalSummaries } from "../interval-summaries.ts";
import { maxErrorOf, ranker } from "../ranking/ranking.ts";
import { readDemand } from "../store/demand.ts";
import { readHiddenTags } from "../store/hidden-tags.ts";
import {
  type ListName,
  type MaterialisedList,
  STANDING_LISTS,
  saveLists,
  saveStandingLists,
} from "../store/lists.ts";
import { type Progress, readAllProgress } from "../store/progress.ts";
import type { SummaryAddress } from "../store/summaries.ts";

/**
 * How many 4 KB blocks the standing lists may read, which is enough for the largest tier of every bucket. Then the same
 * for the global lists in demand, and for those of any other scope.
 */
const BUDGETS = { standing: 8400, global: 6000, filtered: 400 };
/** While ticks keep coming, the next minute's lists are written only this close to its start. */
const AHEAD_MS = 6000;
/** DynamoDB's copies of an item usually agree within a second. */
const REPLICATION_MS = 5000;
const SCHEDULE_MS = 60_000;

interface ListToPublish extends ListName {
  readonly keptThrough?: Minute;
}

/** What all the lists of one publishing share. */
interface ListInputs {
  readonly progress: readonly Progress[];
  readonly hidden: ReadonlySet<string>;
  readonly asOf: number;
}

/**
 * Most of what a list reads was rolled up minutes or hours ago, and so can be read at half the price. Were such a
 * read stale after all, the next publishing would put it right.
 */
function consistencyFor(
  progress: readonly Progress[],
  now: number,
): (address: SummaryAddress) => Consistency {
  const hasRested = progress.every(({ rolledUpAt = 0 }) => now - rolledUpAt > REPLICATION_MS);
  return ({ bucket }) => (bucket.size > 1 && hasRested ? "eventual" : "strong");
}

/** Reads and ranks some lists of one scope, on one budget, as they stand in each of `minutes`. */
export async function makeLists(
  ctx: TrendContext,
  scope: Scope,
  names: readonly ListToPublish[],
  minutes: readonly Minute[],
  { progress, hidden, asOf }: ListInputs,
): Promise<MaterialisedList[]> {
  const lists = names.flatMap(({ window, keptThrough }) =>
    minutes
      .filter((minute) => minute <= (keptThrough ?? minute))
      .map((minute) => ({ window, minute, keptThrough })),
  );
  const inDemand = scope === GLOBAL ? BUDGETS.global : BUDGETS.filtered;
  const budget = names.some(({ keptThrough }) => keptThrough !== undefined) ? inDemand : BUDGETS.standing;
  const summariesOf = await readIntervalSummaries(
    ctx,
    { scope, progress, withBaseline: true, budget, consistencyOf: consistencyFor(progress, Date.now()) },
    lists.map(({ window, minute }) => windowAt(window, minute)),
  );
  return lists.map((list) => {
    const summaries = summariesOf(windowAt(list.window, list.minute));
    const top = ranker(summaries, hidden, limits.pageSize);
    const ranked = { posts: top("posts"), authors: top("authors"), rising: top("rising") };
    return { ...list, scope, ranked, maxError: maxErrorOf(summaries), asOf };
  });
}

/** A partition with nothing left to count is not behind until the schedule's next tick is overdue. */
function secondsBehind(progress: readonly Progress[], now: number): number {
  const lags = progress.map(({ liveAsOf, ticking }) => now - liveAsOf - (ticking ? 0 : SCHEDULE_MS));
  return Math.max(0, ...lags) / 1000;
}

/**
 * Writes every materialised list for this minute and for the next. The schedule may fire at any point in a
 * minute, so that minute's lists must be there already. The caller must hold the lists' lease.
 */
export async function publishLists(ctx: TrendContext, now: number): Promise<void> {
  const current = minuteOf(now);
  const [progress, hidden, demand] = await Promise.all([
    readAllProgress(ctx, "strong"),
    readHiddenTags(ctx, "strong"),
    readDemand(ctx, current, "strong"),
  ]);
  const asOf = Math.min(now, ...progress.map(({ liveAsOf }) => liveAsOf));
  const ticking = progress.some((each) => each.ticking);
  const minutes = ticking && minuteOf(now + AHEAD_MS) === current ? [current] : [current, current + 1];

  // The standing lists have a budget to themselves, so that nobody's queries can make them coarser.
  const inputs = { progress, hidden, asOf };
  await saveStandingLists(ctx, await makeLists(ctx, GLOBAL, STANDING_LISTS, minutes, inputs));
  for (const [scope, names] of groupBy(demand, ({ scope }) => scope))
    await saveLists(ctx, await makeLists(ctx, scope, names, minutes, inputs));
  recordMetric("TrendStaleness", secondsBehind(progress, Date.now()));
}
