import { minuteOf } from "../../contract/trending.ts";
import { alignDown, LONG_SIZES, type Minute } from "../counting/buckets.ts";
import { type LateChanges, sumByAge } from "../counting/late-changes.ts";
import { total } from "../counting/summary.ts";
import type { Progress } from "../store/progress.ts";
import { firstLongProgress, type LongProgress } from "../store/progress.ts";
import { type Backlog, firstOpenMinute, isOld, isOnTime, urgentMinutes } from "./backlog.ts";
import type { Drained } from "./drain-staging.ts";
import { restAfter } from "./pacing.ts";
import type { Round } from "./perform-updates.ts";
import type { SummaryBuilder } from "./summary-builder.ts";

/** Well above the 7 minutes by which the roll-up may trail while the schedule fires. */
const STALLED_MINUTES = 15;

/** What each old change that is counted pays off, so that a rebuild, with many changes to a minute, is not paced. */
const UNITS_PER_CHANGE = 20;

interface PassResult {
  readonly drained: Drained;
  /** The backlog without the minutes that the pass made into updates. */
  readonly backlog: Backlog;
  /** Whether every due update of a bucket of up to an hour has been performed. */
  readonly caughtUp: boolean;
  readonly round: Round;
  readonly units: SummaryBuilder["units"];
  /** Whether all the week's posts had been sent to the counter when the pass began. */
  readonly isWeekSent: boolean;
  /** When it ended, if it rewrote a bucket larger than a minute. */
  readonly rolledUpAt?: number;
}

/** Whether neither the schedule nor a new post has moved the partition on for a long time. */
export function isStalled({ rolledUpTo, emptyFrom }: Progress, now: number): boolean {
  return Math.max(rolledUpTo, emptyFrom) < minuteOf(now) - STALLED_MINUTES;
}

/**
 * The minute up to which 5-minute and hour buckets are complete, once every due update is performed. It
 * stops short of the open minute, and of any minute that awaits its first full count.
 */
export function rolledUpTo({ dirty }: Backlog, now: number): Minute {
  return alignDown(Math.min(firstOpenMinute(now), ...dirty.filter(isOnTime).map(({ minute }) => minute)), 5);
}

/**
 * The time up to which materialised lists are complete. It normally follows the clock, because every tick
 * rewrites the open minutes. But a minute that closed while ticks were delayed shows only after its update,
 * so until then the time stays where it was.
 */
function liveAsOf(
  before: Progress | undefined,
  { drained, backlog, caughtUp }: PassResult,
  now: number,
): number {
  const firstArrival = Math.min(now, ...drained.backlog.dirty.map(({ since }) => since));
  const countedTo = before?.ticking ? before.liveAsOf : firstArrival;
  const done = caughtUp && !urgentMinutes(backlog, now).some(isOnTime);
  return done || minuteOf(countedTo) >= firstOpenMinute(now) ? (drained.behindSince ?? now) : countedTo;
}

/**
 * The changes to minutes before `end` that some buckets may not show. Once those are up to date with all that is planned,
 * only the dirty minutes' are left. Until then, whatever is drained adds to the earlier ones.
 */
function uncountedAfter(
  earlier: readonly LateChanges[],
  { drained, backlog }: PassResult,
  { isUpToDate, end }: { isUpToDate: boolean; end: Minute },
  now: number,
): LateChanges[] {
  const all = isUpToDate
    ? backlog.dirty.map(({ minute, changes }) => ({ start: minute, changes }))
    : [...earlier, ...Array.from(drained.minutes, ([start, { length }]) => ({ start, changes: length }))];
  return sumByAge(
    all.filter(({ start }) => start < end),
    minuteOf(now),
  );
}

function longProgressAfter(
  before: LongProgress,
  hoursUpTo: Minute,
  result: PassResult,
  now: number,
): LongProgress {
  const { round, units } = result;
  const isUpToDate = round === "finished";
  const end = isUpToDate ? alignDown(hoursUpTo, LONG_SIZES[0]) : before.rolledUpTo;
  return {
    rolledUpTo: end,
    uncounted: uncountedAfter(before.uncounted, result, { isUpToDate, end }, now),
    restUntil: restAfter("longBuckets", before.restUntil, units.longBuckets, now),
    isMidRound: round === "not run" ? before.isMidRound : !isUpToDate,
  };
}

function turnsRestAfter(restUntil: number, { drained, backlog, units }: PassResult, now: number): number {
  const oldChanges = ({ dirty }: Backlog): number =>
    total(dirty, ({ minute, changes }) => (isOld(minute, now) ? changes : 0));
  const credit = UNITS_PER_CHANGE * (oldChanges(drained.backlog) - oldChanges(backlog));
  return restAfter("turns", restUntil, units.turns - credit, now);
}

/** A partition's progress after a pass. `rolledUpTo` and `settledAsOf` advance only if the pass caught up. */
export function progressAfter(
  partition: number,
  before: Progress | undefined,
  result: PassResult,
  now: number,
): Progress {
  const { drained, backlog, caughtUp } = result;
  const live = liveAsOf(before, result, now);
  const advanced = {
    rolledUpTo: Math.max(before?.rolledUpTo ?? 0, rolledUpTo(backlog, now)),
    settledAsOf: Math.min(live, ...backlog.dirty.filter(isOnTime).map(({ since }) => since)),
  };
  const kept = before && !caughtUp ? before : advanced;
  const longBefore = before?.longBuckets ?? firstLongProgress(kept.rolledUpTo);
  const longBuckets = longProgressAfter(longBefore, kept.rolledUpTo, result, now);
  const closed = { isUpToDate: caughtUp, end: firstOpenMinute(now) };
  return {
    partition,
    rolledUpTo: kept.rolledUpTo,
    uncounted: uncountedAfter(before?.uncounted ?? [], result, closed, now),
    turnsRestUntil: turnsRestAfter(before?.turnsRestUntil ?? 0, result, now),
    longBuckets,
    hasWeek: result.isWeekSent && (before?.hasWeek !== false || drained.behindSince === undefined),
    rolledUpAt: result.rolledUpAt ?? before?.rolledUpAt,
    emptyFrom: backlog.emptyFrom,
    occupancy: backlog.occupancy,
    liveAsOf: live,
    settledAsOf: kept.settledAsOf,
    ticking: drained.busy || !caughtUp || longBuckets.isMidRound || backlog.dirty.length > 0,
  };
}
