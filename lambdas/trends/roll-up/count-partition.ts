import { minuteOf } from "../../contract/trending.ts";
import type { TrendContext } from "../context.ts";
import { GLOBAL } from "../counting/scopes.ts";
import { readBacklog, saveBacklog } from "../store/backlog.ts";
import { addBucketUpdates, type BucketUpdate } from "../store/bucket-updates.ts";
import { readDemand } from "../store/demand.ts";
import { type Progress, readProgress, saveProgress } from "../store/progress.ts";
import { SummaryWriter } from "../store/summaries.ts";
import {
  type Backlog,
  type DirtyMinute,
  firstOpenMinute,
  isOld,
  isOnTime,
  isOpen,
  urgentMinutes,
  waitingMinutes,
  withTurnTaken,
} from "./backlog.ts";
import { type Drained, drainStaging, finishDraining } from "./drain-staging.ts";
import { isStalled, progressAfter, rolledUpTo, withUncounted } from "./next-progress.ts";
import { catchUp, countAtOnce, rollUpLongBuckets } from "./perform-updates.ts";
import { SummaryBuilder } from "./summary-builder.ts";

export interface PassOutcome {
  /** Whether another tick must follow, because work is left or more is likely to come. */
  readonly ticking: boolean;
  /** How long after this pass's start the next may begin. */
  readonly restMs: number;
}

/** With this many changes in a tick the open minute's summary is large, so it is rewritten less often. */
const HEAVY_CHANGES = 500;
const REST_MS = { quiet: 0, busy: 1000, heavy: 2000 };
/** How much of a tick's effort (see `SummaryBuilder`) may go on planning, and on a turn of late changes. */
const PLAN_EFFORT = 75_000;
const TURN_EFFORT = 20_000;
/** An open minute is rewritten every tick, so scopes in demand skip its largest and most expensive tier. */
const OPEN_TIERS_IN_DEMAND = 2;

/**
 * Rewrites the open minutes' summaries in the scopes that have materialised lists. It comes before all other
 * work, so that new posts show however long the backlog is.
 */
async function countOpenMinutes(
  ctx: TrendContext,
  builder: SummaryBuilder,
  { backlog, minutes }: Drained,
  now: number,
): Promise<void> {
  const open = backlog.dirty.filter(({ minute }) => minutes.has(minute) && isOpen(minute, now));
  if (open.length === 0) return;
  const inDemand = new Set((await readDemand(ctx, minuteOf(now), "eventual")).map(({ scope }) => scope));
  inDemand.delete(GLOBAL);
  const writer = new SummaryWriter(ctx);
  for (const dirty of open) {
    const bucket = { size: 1, start: dirty.minute } as const;
    await builder.perform({ bucket, scopes: [GLOBAL] }, writer);
    if (inDemand.size === 0) continue;
    // Only scopes that changed are rewritten. Any other would lose its largest tier for good, because no
    // update follows for it.
    const scopes = (await builder.plan(dirty)).scopes.filter((scope) => inDemand.has(scope));
    await builder.perform({ bucket, scopes }, writer, OPEN_TIERS_IN_DEMAND);
  }
  await writer.write();
}

/**
 * Stores an update for each minute of `due`, and at least one, until the builder has spent `effort`. Returns
 * the backlog without those minutes.
 */
async function planUpdates(
  ctx: TrendContext,
  builder: SummaryBuilder,
  backlog: Backlog,
  due: readonly DirtyMinute[],
  effort: number,
): Promise<Backlog> {
  const planned = new Map<DirtyMinute, BucketUpdate>();
  for (const dirty of due) {
    if (planned.size > 0 && builder.effort >= effort) break;
    planned.set(dirty, await builder.plan(dirty));
  }
  if (planned.size === 0) return backlog;
  const rest = { ...backlog, dirty: backlog.dirty.filter((each) => !planned.has(each)) };
  await addBucketUpdates(ctx, builder.partition, [...planned.values()]);
  await saveBacklog(ctx, builder.partition, rest);
  for (const { minute } of planned.keys()) await builder.compactIfBloated(minute);
  return rest;
}

/** Plans what is due: everything in a quiet tick; in a busy one, the urgent minutes and perhaps a turn. */
async function planDue(
  ctx: TrendContext,
  builder: SummaryBuilder,
  { backlog, busy }: Drained,
  before: Progress | undefined,
  now: number,
): Promise<Backlog> {
  // Late changes wait for a round of long buckets to end. If they kept adding to it, it never would.
  if (before?.longBuckets.isMidRound) {
    const onTime = (busy ? urgentMinutes(backlog, now) : backlog.dirty).filter(isOnTime);
    return planUpdates(ctx, builder, backlog, onTime, PLAN_EFFORT);
  }
  if (!busy) return planUpdates(ctx, builder, backlog, backlog.dirty, PLAN_EFFORT);
  const rest = await planUpdates(ctx, builder, backlog, urgentMinutes(backlog, now), PLAN_EFFORT);
  const isResting = now < (before?.turnsRestUntil ?? 0);
  const waiting = waitingMinutes(rest, now).filter(({ minute }) => !(isResting && isOld(minute, now)));
  return waiting.length > 0
    ? planUpdates(ctx, builder, withTurnTaken(rest, now), waiting, builder.effort + TURN_EFFORT)
    : rest;
}

/** Counts or plans what the drained changes call for, and returns the backlog that is left. */
async function takeIn(
  ctx: TrendContext,
  builder: SummaryBuilder,
  drained: Drained,
  before: Progress | undefined,
  now: number,
): Promise<Backlog> {
  const { backlog, busy, changes } = drained;
  const isCrowded = busy || before?.ticking;
  // A quiet stack's usual tick, a few new posts, is over too soon to be worth the writes that let it be resumed.
  if (!isCrowded && changes > 0 && backlog.dirty.every(({ minute }) => isOpen(minute, now))) {
    await countAtOnce(ctx, builder, backlog.dirty);
    const emptied = { ...backlog, dirty: [] };
    await finishDraining(ctx, builder.partition, drained, emptied);
    return emptied;
  }
  // Were the pass to die once they are no longer staged, late changes would be missing from `max_error`.
  if (before && [...drained.minutes.keys()].some((minute) => minute < firstOpenMinute(now)))
    await saveProgress(ctx, withUncounted(before, drained, now));
  await finishDraining(ctx, builder.partition, drained, backlog);
  if (isCrowded) await countOpenMinutes(ctx, builder, drained, now);
  builder.effort = 0;
  return planDue(ctx, builder, drained, before, now);
}

/**
 * Rolls up the buckets that a stalled partition left open, before it drains anything new. Otherwise every
 * list would read the whole outage minute by minute, for as long as the backlog lasts.
 */
async function closeOverdueBuckets(ctx: TrendContext, before: Progress, now: number): Promise<Progress> {
  const builder = new SummaryBuilder(ctx, before.partition);
  const waiting = await readBacklog(ctx, before.partition);
  const backlog = await planUpdates(ctx, builder, waiting, waiting.dirty.filter(isOnTime), PLAN_EFFORT);
  const caughtUp = await catchUp(ctx, builder, firstOpenMinute(now), false);
  return caughtUp ? { ...before, rolledUpTo: rolledUpTo(backlog, now), rolledUpAt: Date.now() } : before;
}

/**
 * One pass over a partition: drains its staged revisions, recounts what is due and saves its progress. The
 * caller must hold the partition's lease, which gives the number `pass`.
 */
export async function countPartition(
  ctx: TrendContext,
  partition: number,
  pass: number,
  now: number,
): Promise<PassOutcome> {
  let before = await readProgress(ctx, partition);
  if (before && isStalled(before, now)) before = await closeOverdueBuckets(ctx, before, now);
  if (before && isStalled(before, now)) return { ticking: true, restMs: REST_MS.quiet };

  const isWeekStaged = !before || before.hasWeek || (await ctx.storedFormat.isMigrated());
  const drained = await drainStaging(ctx, partition, pass, now);
  const builder = new SummaryBuilder(ctx, partition);
  const backlog = await takeIn(ctx, builder, drained, before, now);
  // During an import only minutes are recounted, or every tick would roll the same hours up again.
  const isPlanning = backlog.dirty.length > 0 && !before?.longBuckets.isMidRound;
  const importing = drained.busy ? drained.behindSince !== undefined : isPlanning;
  const caughtUp = await catchUp(ctx, builder, firstOpenMinute(now), importing);
  const round = caughtUp ? await rollUpLongBuckets(ctx, builder, before?.longBuckets, now) : "not run";

  const rolledUpAt = builder.hasRolledUp ? Date.now() : undefined;
  const result = { drained, backlog, caughtUp, round, rolledUpAt, units: builder.units, isWeekStaged };
  const progress = progressAfter(partition, before, result, now);
  await saveProgress(ctx, progress);
  const load = drained.changes >= HEAVY_CHANGES ? "heavy" : "busy";
  return { ticking: progress.ticking, restMs: REST_MS[drained.busy ? load : "quiet"] };
}
