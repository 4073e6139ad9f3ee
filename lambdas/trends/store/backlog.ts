import type { TrendContext } from "../context.ts";
import { type Backlog, type DirtyMinute, isOld } from "../roll-up/backlog.ts";
import { partitionItemKey } from "./progress.ts";
import { compress, decompress } from "./tables.ts";

// Every minute of a busy week can be dirty, which makes 150 KB. So old minutes move to a second item, the bulk, which
// most ticks do not write. Where both items have a minute, the first one is right.

/** How many old minutes the first item holds before they move. */
const MOST_OLD_MINUTES = 200;

/** In storage `firstPass` is called `firstRun`. */
type StoredMinute = Omit<DirtyMinute, "firstPass"> & { readonly firstRun: number };

interface StoredBacklog extends Omit<Backlog, "dirty" | "bulk"> {
  readonly dirty: readonly StoredMinute[];
  readonly hasBulk?: boolean;
}

const toStored = ({ firstPass, ...rest }: DirtyMinute): StoredMinute => ({ ...rest, firstRun: firstPass });
const fromStored = ({ firstRun, ...rest }: StoredMinute): DirtyMinute => ({ ...rest, firstPass: firstRun });

async function read<Value>(
  ctx: TrendContext,
  partition: number,
  name: "backlog" | "bulk",
): Promise<Value | undefined> {
  const item = await ctx.buckets.get<{ data: Uint8Array }>(partitionItemKey(ctx, partition, name), "strong");
  return item && decompress<Value>(item.data);
}

export async function readBacklog(ctx: TrendContext, partition: number): Promise<Backlog> {
  const stored = await read<StoredBacklog>(ctx, partition, "backlog");
  if (!stored) return { dirty: [], turns: 0, lastTurnAt: 0, emptyFrom: 0 };
  const { hasBulk, dirty, ...rest } = stored;
  const bulk = ((hasBulk && (await read<StoredMinute[]>(ctx, partition, "bulk"))) || []).map(fromStored);
  const byMinute = new Map([...bulk, ...dirty.map(fromStored)].map((each) => [each.minute, each]));
  return { ...rest, dirty: [...byMinute.values()], bulk };
}

/** Returns what the bulk holds, after rewriting it if one of its minutes is done or too many wait outside it. */
async function updateBulk(
  ctx: TrendContext,
  partition: number,
  { dirty, bulk = [] }: Backlog,
): Promise<Set<DirtyMinute>> {
  const held = new Set(bulk);
  const old = dirty.filter(({ minute }) => isOld(minute, Date.now()));
  const minutes = new Set(dirty.map(({ minute }) => minute));
  const outside = old.filter((each) => !held.has(each));
  if (outside.length <= MOST_OLD_MINUTES && bulk.every(({ minute }) => minutes.has(minute))) return held;
  if (old.length <= MOST_OLD_MINUTES) return new Set();
  await ctx.buckets.put({ ...partitionItemKey(ctx, partition, "bulk"), data: compress(old.map(toStored)) });
  return new Set(old);
}

/** The bulk is written first, so a crash in between at worst has a minute counted again. */
export async function saveBacklog(ctx: TrendContext, partition: number, backlog: Backlog): Promise<void> {
  const held = await updateBulk(ctx, partition, backlog);
  const { dirty, bulk: _, ...rest } = backlog;
  const stored: StoredBacklog = {
    ...rest,
    dirty: dirty.filter((each) => !held.has(each)).map(toStored),
    hasBulk: held.size > 0,
  };
  await ctx.buckets.put({ ...partitionItemKey(ctx, partition, "backlog"), data: compress(stored) });
}
