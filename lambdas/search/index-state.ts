import type { Context } from "../platform/context.ts";
import { allOf, isAtMost, type Key, when } from "../platform/dynamodb/expressions.ts";
import { migrationKeys } from "../platform/dynamodb/stored-format.ts";
import type { Consistency } from "../platform/dynamodb/table.ts";

/** What the core table records about the search index. Without this item, the index is made again. */
export interface IndexState extends Key {
  /** A hash of what the index was made for. */
  readonly setup: string;
  /** When the index was made. It also tells one index from the next. */
  readonly startedAt: number;
  /** The index's heartbeat has been at least this. */
  readonly heartbeat: number;
  readonly isFilled: boolean;
}

const key = migrationKeys.keyOf({ name: "search-index" });

export function getIndexState(ctx: Context, consistency: Consistency): Promise<IndexState | undefined> {
  return ctx.core.get<IndexState>(key, consistency);
}

export async function beginIndexState(ctx: Context, setup: string, now: number): Promise<IndexState> {
  const state = { ...key, setup, startedAt: now, heartbeat: now, isFilled: false };
  await ctx.core.put(state, isAtMost("startedAt", now));
  return state;
}

export async function saveHeartbeat(
  ctx: Context,
  { startedAt }: IndexState,
  heartbeat: number,
): Promise<void> {
  const condition = allOf(when`#startedAt = ${startedAt}`, isAtMost("heartbeat", heartbeat));
  await ctx.core.update(key, { set: { heartbeat }, condition });
}

export async function markFilled(ctx: Context, { startedAt }: IndexState): Promise<void> {
  await ctx.core.update(key, { set: { isFilled: true }, condition: when`#startedAt = ${startedAt}` });
}

export async function removeIndexState(ctx: Context): Promise<void> {
  await ctx.core.delete(key);
}
