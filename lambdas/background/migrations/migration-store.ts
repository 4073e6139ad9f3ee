import { DATA_FORMAT, formatKey } from "../../contract/data-format.ts";
import { digest } from "../../contract/ids.ts";
import type { Context } from "../../platform/context.ts";
import { isAbsent, isAtMost, type Key, when } from "../../platform/dynamodb/expressions.ts";
import { migrationKeys } from "../../platform/dynamodb/stored-format.ts";

/** How many parts the table is scanned in, and so how many invocations can work at once. */
export const SEGMENTS = 8;

const PARTITION = migrationKeys.partitionOf({});

/** The data's format, and the migration that brings every item to it. */
export interface Migration extends Key {
  readonly format: number;
  /** The name of the function that runs it. */
  readonly migrator: string;
  /** Also what tells this migration from another. */
  readonly startedAt: number;
  readonly done: boolean;
}

/** One pass over the core table. */
export interface Scan {
  /** What the sort keys of its segments begin with. */
  readonly name: "segment" | "search-segment";
  /** Tells it from an earlier scan of that name. */
  readonly startedAt: number;
}

/** How far one segment of the table has been scanned. */
export interface Segment extends Key {
  readonly number: number;
  /** That of the scan whose progress this is. */
  readonly startedAt: number;
  readonly advancedAt: number;
  /** Counts the writes of the row, so that only one of two invocations can advance it. */
  readonly revision: number;
  readonly after?: Key;
  readonly done: boolean;
}

/** An item that a step failed on. Its row stays until the item has been migrated, or is gone. */
export interface Failure extends Key {
  readonly item: Key;
  readonly attempts: number;
}

export function getMigration(ctx: Context): Promise<Migration | undefined> {
  return ctx.core.get<Migration>(formatKey, "strong");
}

/** Raises the stored format. It never lowers it. */
export async function beginMigration(ctx: Context, migrator: string, done: boolean): Promise<void> {
  const migration: Migration = { ...formatKey, format: DATA_FORMAT, migrator, startedAt: Date.now(), done };
  await ctx.core.put(migration, isAtMost("format", DATA_FORMAT));
}

export async function finishMigration(ctx: Context, { startedAt }: Migration): Promise<void> {
  await ctx.core.update(formatKey, { set: { done: true }, condition: when`#startedAt = ${startedAt}` });
}

export function scanOf({ startedAt }: Migration): Scan {
  return { name: "segment", startedAt };
}

/** All of them. One that has no row, or an earlier scan's, is at its start. */
export async function getSegments(ctx: Context, { name, startedAt }: Scan): Promise<Segment[]> {
  const range = { pk: PARTITION, between: [`${name}#`, `${name}#~`] } as const;
  const { items } = await ctx.core.query<Segment>(range, "strong");
  return Array.from({ length: SEGMENTS }, (_, number) => {
    const stored = items.find((row) => row.number === number);
    if (stored?.startedAt === startedAt) return stored;
    const key = { pk: PARTITION, sk: `${name}#${number}` };
    return { ...key, number, startedAt, advancedAt: startedAt, revision: stored?.revision ?? 0, done: false };
  });
}

/** Moves a segment on to `last`, or to its end. Undefined if another invocation has moved it meanwhile. */
export async function advanceSegment(
  ctx: Context,
  segment: Segment,
  last: Key | undefined,
): Promise<Segment | undefined> {
  const { revision } = segment;
  const next = { ...segment, after: last, done: !last, advancedAt: Date.now(), revision: revision + 1 };
  return (await ctx.core.put(next, revision ? when`#revision = ${revision}` : isAbsent)) ? next : undefined;
}

/** They sort by their attempts, so that items which keep failing never crowd out the others. */
export async function putFailures(
  ctx: Context,
  failures: readonly Omit<Failure, keyof Key>[],
): Promise<Failure[]> {
  const rows = failures.map(({ item: { pk, sk }, attempts }) => {
    const name = digest(JSON.stringify([pk, sk]), 22);
    const position = String(attempts).padStart(9, "0");
    return { pk: PARTITION, sk: `failure#${position}#${name}`, item: { pk, sk }, attempts };
  });
  await ctx.core.putAll(rows);
  return rows;
}

/** Those with the fewest attempts. */
export async function getFailures(ctx: Context, limit: number): Promise<Failure[]> {
  const range = { pk: PARTITION, between: ["failure#", "failure#~"], limit } as const;
  return (await ctx.core.query<Failure>(range, "strong")).items;
}

export function removeFailures(ctx: Context, failures: readonly Failure[]): Promise<void> {
  return ctx.core.deleteAll(failures);
}
