import { minuteOf, trendLimits } from "../../contract/trending.ts";
import type { Minute } from "../counting/buckets.ts";
import { type Occupancy, withOccupied } from "../counting/occupancy.ts";

/** A minute whose ledger has revisions that its summaries do not yet show. */
export interface DirtyMinute {
  readonly minute: Minute;
  /** How many such revisions it has. */
  readonly changes: number;
  /** The pass that put the first of them in the ledger. */
  readonly firstPass: number;
  /** None of them reached the counter before this time. */
  readonly since: number;
}

/**
 * A partition's dirty minutes, and what it needs to schedule them. A busy partition does not recount a closed
 * minute for each late change: such minutes wait for a turn, which comes every 30 seconds.
 */
export interface Backlog {
  readonly dirty: readonly DirtyMinute[];
  /** For the store: the dirty minutes that it read from its second item. */
  readonly bulk?: readonly DirtyMinute[];
  /** How many turns there have been, and when the last was. */
  readonly turns: number;
  readonly lastTurnAt: number;
  /** No minute from this one on has any posts. */
  readonly emptyFrom: Minute;
  /** Where it is absent, any minute before `emptyFrom` may have posts. */
  readonly occupancy?: Occupancy;
}

/** A minute with this many late changes, as from an import or a sweep of spam, does not wait for a turn. */
const MANY_CHANGES = 200;
const TURN_MS = 30_000;
/** A minute stays open for this long after it ends, as its last posts are still on their way. */
const CLOSING_MS = 5000;

/** The backlog with the minutes of newly drained revisions made dirty, and without any that are no longer counted. */
export function withChanges(
  backlog: Backlog,
  changes: ReadonlyMap<Minute, readonly unknown[]>,
  pass: number,
  since: number,
): Backlog {
  const kept = backlog.dirty.filter(({ minute }) => minute >= minuteOf(since) - trendLimits.keptMinutes);
  const dirty = new Map(kept.map((each) => [each.minute, each]));
  for (const [minute, { length }] of changes) {
    const before = dirty.get(minute) ?? { minute, changes: 0, firstPass: pass, since };
    dirty.set(minute, { ...before, changes: before.changes + length });
  }
  const emptyFrom = Math.max(backlog.emptyFrom, Math.max(...changes.keys()) + 1);
  const occupancy = withOccupied(backlog.occupancy ?? { from: backlog.emptyFrom, bits: "0" }, [
    ...changes.keys(),
  ]);
  return { ...backlog, dirty: [...dirty.values()], emptyFrom, occupancy };
}

/** The earliest minute that is still open. */
export function firstOpenMinute(now: number): Minute {
  return minuteOf(now - CLOSING_MS);
}

export function isOpen(minute: Minute, now: number): boolean {
  return minute >= firstOpenMinute(now) && minute <= minuteOf(now);
}

/** Whether the minute is from before the last hour. Correcting those is paced by what it costs. */
export function isOld(minute: Minute, now: number): boolean {
  return minute < minuteOf(now) - 60;
}

/** Whether the minute has been dirty since it was open, rather than from late changes alone. */
export function isOnTime({ minute, since }: DirtyMinute): boolean {
  return minute >= firstOpenMinute(since);
}

/** The closed minutes that even a busy partition recounts at once, newest first. */
export function urgentMinutes({ dirty }: Backlog, now: number): DirtyMinute[] {
  return dirty
    .filter((each) => each.minute < firstOpenMinute(now) && (isOnTime(each) || each.changes >= MANY_CHANGES))
    .sort((a, b) => b.minute - a.minute);
}

/**
 * The closed minutes that are not urgent, or none if no turn is due. Turns alternate between two orders:
 * longest waiting first, so that none starves, and most changed first, where the lists are most wrong.
 */
export function waitingMinutes(backlog: Backlog, now: number): DirtyMinute[] {
  if (now - backlog.lastTurnAt < TURN_MS) return [];
  const urgent = new Set(urgentMinutes(backlog, now));
  return backlog.dirty
    .filter((each) => each.minute < firstOpenMinute(now) && !urgent.has(each))
    .sort((a, b) => (backlog.turns % 2 === 0 ? a.since - b.since : b.changes - a.changes));
}

export function withTurnTaken(backlog: Backlog, now: number): Backlog {
  return { ...backlog, turns: backlog.turns + 1, lastTurnAt: now };
}
