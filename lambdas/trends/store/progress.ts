import type { Key } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import type { Consistency } from "../../platform/dynamodb/table.ts";
import type { TrendContext } from "../context.ts";
import type { Minute } from "../counting/buckets.ts";
import type { LateChanges } from "../counting/late-changes.ts";
import type { Occupancy } from "../counting/occupancy.ts";
import { partitionName, partitions } from "./tables.ts";

/** How far a partition's 6-hour and day buckets are up to date. */
export interface LongProgress {
  /** They may be read if they end by this minute. */
  readonly rolledUpTo: Minute;
  /** Changes to the posts before that minute, which they may not yet show. */
  readonly uncounted: readonly LateChanges[];
  /** No round of rolling them up begins before this time. */
  readonly restUntil: number;
  readonly isMidRound: boolean;
}

/** How far one partition's summaries are up to date, which tells a reader what buckets to use. */
export interface Progress {
  readonly partition: number;
  /** 5-minute and hour buckets may be read if they end by this minute. */
  readonly rolledUpTo: Minute;
  /** Changes to closed minutes, which the buckets of up to an hour may not yet show. */
  readonly uncounted: readonly LateChanges[];
  /** Until this time, a turn recounts only minutes of the last hour. */
  readonly turnsRestUntil: number;
  readonly longBuckets: LongProgress;
  /** False after an upgrade from version 1, which kept two days, until the migration has staged the week's posts again. */
  readonly hasWeek: boolean;
  /** When a bucket larger than a minute was last rewritten. */
  readonly rolledUpAt?: number;
  /** No minute from this one on has any posts. */
  readonly emptyFrom: Minute;
  readonly occupancy?: Occupancy;
  /** What arrived before this time is counted in the scopes that have materialised lists. */
  readonly liveAsOf: number;
  /** The same for all other scopes. */
  readonly settledAsOf: number;
  /** Whether another tick is sure to follow. */
  readonly ticking: boolean;
}

/** Version 1 stored none of these. */
type Added = "uncounted" | "turnsRestUntil" | "longBuckets" | "hasWeek";
type StoredProgress = Omit<Progress, Added> & Partial<Pick<Progress, Added>>;

export function firstLongProgress(rolledUpTo: Minute): LongProgress {
  return { rolledUpTo, uncounted: [], restUntil: 0, isMidRound: false };
}

function progressOf(stored: StoredProgress): Progress {
  const longBuckets = firstLongProgress(stored.rolledUpTo);
  return { uncounted: [], turnsRestUntil: 0, longBuckets, hasWeek: false, ...stored };
}

export const progressKeys = keyFormat("partition#{partition}", "{item}");

export function partitionItemKey(
  ctx: TrendContext,
  partition: number,
  item: "progress" | "backlog" | "bulk",
): Key {
  return progressKeys.keyOf({ partition: partitionName(ctx, partition), item });
}

export async function readProgress(ctx: TrendContext, partition: number): Promise<Progress | undefined> {
  const stored = await ctx.buckets.get<StoredProgress>(
    partitionItemKey(ctx, partition, "progress"),
    "strong",
  );
  return stored && progressOf(stored);
}

/** The progress of every partition that has ever ticked. */
export async function readAllProgress(ctx: TrendContext, consistency: Consistency): Promise<Progress[]> {
  const keys = partitions(ctx).map((partition) => partitionItemKey(ctx, partition, "progress"));
  const all = await ctx.buckets.getAll<StoredProgress>(keys, consistency);
  return all.map(progressOf).sort((a, b) => a.partition - b.partition);
}

export async function saveProgress(ctx: TrendContext, progress: Progress): Promise<void> {
  await ctx.buckets.put({ ...progress, ...partitionItemKey(ctx, progress.partition, "progress") });
}
