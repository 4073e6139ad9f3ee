import type { Rank } from "../../contract/trending.ts";
import { trendLimits } from "../../contract/trending.ts";
import type { Key } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import { ttlAt } from "../../platform/dynamodb/table.ts";
import type { TrendContext } from "../context.ts";
import { type Minute, timeOf } from "../counting/buckets.ts";
import { GLOBAL, type Scope } from "../counting/scopes.ts";
import type { RankedTag } from "../ranking/ranking.ts";
import { compress, decompress } from "./tables.ts";

export const listKeys = keyFormat("list#{name:any}", "list");

export interface ListName {
  readonly scope: Scope;
  /** In minutes. */
  readonly window: number;
}

/**
 * A list ranked ahead of time, in all three ranks. It is stored under the minute that it is for, and
 * rewritten whenever that minute brings changes.
 */
export interface MaterialisedList extends ListName {
  readonly minute: Minute;
  readonly ranked: Record<Rank, RankedTag[]>;
  readonly maxError: number;
  readonly asOf: number;
  /** The last minute that it will be kept for, unless it is asked for again. Absent for a standing list. */
  readonly keptThrough?: Minute;
}

interface ListItem extends Key {
  readonly data: Uint8Array;
  /** An item without it counts as the oldest. */
  readonly writtenAt?: number;
  readonly ttl: number;
}

/** While the standing lists are short they share this item, so a quiet stack's tick makes one write and not fourteen. */
const SHARED_KEY = listKeys.keyOf({ name: "standing" });
const SHARED = { mostTags: 700, mostBytes: 8000 };

/** The lists that are always materialised. */
export const STANDING_LISTS: readonly ListName[] = [1, 5, 15, 30, 60, 720, trendLimits.windowMinutes].map(
  (window) => ({
    scope: GLOBAL,
    window,
  }),
);

export function isSameList(a: ListName, b: ListName): boolean {
  return a.scope === b.scope && a.window === b.window;
}

export function isStanding(name: ListName): boolean {
  return STANDING_LISTS.some((standing) => isSameList(standing, name));
}

function keyOf({ scope, window }: ListName, minute: Minute): Key {
  return listKeys.keyOf({ name: `${scope}#${window}m#${minute}` });
}

export async function readList(
  ctx: TrendContext,
  name: ListName,
  minute: Minute,
): Promise<MaterialisedList | undefined> {
  const keys = [keyOf(name, minute), ...(isStanding(name) ? [SHARED_KEY] : [])];
  const items = await ctx.topK.getAll<ListItem>(keys, "eventual");
  return items
    .sort((a, b) => (b.writtenAt ?? 0) - (a.writtenAt ?? 0))
    .flatMap(({ data }) => decompress<MaterialisedList | MaterialisedList[]>(data))
    .find((list) => isSameList(list, name) && list.minute === minute);
}

function itemOf(key: Key, data: Uint8Array, lastMinute: Minute): ListItem {
  return { ...key, data, writtenAt: Date.now(), ttl: ttlAt(timeOf(lastMinute + 2)) };
}

export function saveLists(ctx: TrendContext, lists: readonly MaterialisedList[]): Promise<void> {
  return ctx.topK.putAll(lists.map((list) => itemOf(keyOf(list, list.minute), compress(list), list.minute)));
}

export function saveStandingLists(ctx: TrendContext, lists: readonly MaterialisedList[]): Promise<void> {
  const tags = lists.reduce((sum, { ranked }) => sum + ranked.posts.length, 0);
  const data = tags <= SHARED.mostTags ? compress(lists) : undefined;
  if (!data || data.length > SHARED.mostBytes) return saveLists(ctx, lists);
  return ctx.topK.putAll([itemOf(SHARED_KEY, data, Math.max(...lists.map(({ minute }) => minute)))]);
}
