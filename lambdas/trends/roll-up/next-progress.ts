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
  /** Whether all the week's posts had been staged when the pass began. */
  readonly isWeekStaged: boolean;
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

function changesBefore(end: Minute, all: readonly Omit<LateChanges, "size">[], now: number): LateChanges[] {
  return sumByAge(
    all.filter(({ start }) => start < end),
    minuteOf(now),
  );
}

/** The changes that buckets ending by `end` do not show, once those are up to date with all that is planned. */
function stillDirty({ dirty }: Backlog, end: Minute, now: number): LateChanges[] {
  return changesBefore(
    end,
    dirty.map(({ minute, changes }) => ({ start: minute, changes })),
    now,
  );
}

/** The changes that they may not show until then: the earlier ones, and whatever has been drained. */
function plusDrained(
  earlier: readonly LateChanges[],
  { minutes }: Drained,
  end: Minute,
  now: number,
): LateChanges[] {
  const drained = Array.from(minutes, ([start, { length }]) => ({ start, changes: length }));
  return changesBefore(end, [...earlier, ...drained], now);
}

/** The progress with the drained changes to closed minutes added to those that are not yet counted. */
export function withUncounted(before: Progress, drained: Drained, now: number): Progress {
  const long = before.longBuckets;
  return {
    ...before,
    uncounted: plusDrained(before.uncounted, drained, firstOpenMinute(now), now),
    longBuckets: { ...long, uncounted: plusDrained(long.uncounted, drained, long.rolledUpTo, now) },
  };
}

function longProgressAfter(
  before: LongProgress,
  hoursUpTo: Minute,
  result: PassResult,
  now: number,
): LongProgress {
  const { drained, backlog, round, units } = result;
  const isUpToDate = round === "finished";
  const end = isUpToDate ? alignDown(hoursUpTo, LONG_SIZES[0]) : before.rolledUpTo;
  return {
    rolledUpTo: end,
    uncounted: isUpToDate ? stillDirty(backlog, end, now) : plusDrained(before.uncounted, drained, end, now),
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
  const closed = firstOpenMinute(now);
  return {
    partition,
    rolledUpTo: kept.rolledUpTo,
    uncounted: caughtUp
      ? stillDirty(backlog, closed, now)
      : plusDrained(before?.uncounted ?? [], drained, closed, now),
    turnsRestUntil: turnsRestAfter(before?.turnsRestUntil ?? 0, result, now),
    longBuckets,
    hasWeek: result.isWeekStaged && (before?.hasWeek !== false || drained.behindSince === undefined),
    rolledUpAt: result.rolledUpAt ?? before?.rolledUpAt,
    emptyFrom: backlog.emptyFrom,
    occupancy: backlog.occupancy,
    liveAsOf: live,
    settledAsOf: kept.settledAsOf,
    ticking: drained.busy || !caughtUp || longBuckets.isMidRound || backlog.dirty.length > 0,
  };
}
