import { randomToken } from "../../contract/ids.ts";
import { minuteOf } from "../../contract/trending.ts";
import { chunkBySize, groupBy } from "../../platform/batching.ts";
import type { Key } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import type { TrendContext } from "../context.ts";
import { partitionOf } from "../counting/author-sketch.ts";
import type { Minute } from "../counting/buckets.ts";
import {
  parseRevision,
  type Revision,
  type StoredRevision,
  withoutSuperseded,
} from "../counting/revisions.ts";
import { bucketExpiry, compress, decompress, partitionName, sortable } from "./tables.ts";

/**
 * One item of compressed revisions, which is never changed. Its sort key starts with a number: the time it
 * was written in the staging area, and the pass that wrote it in a ledger.
 */
interface Segment extends Key {
  readonly data: Uint8Array;
  readonly ttl: number;
}

/** Revisions read from a partition's staging area, where the counter leaves them for the next tick. */
export interface Staged {
  readonly revisions: StoredRevision[];
  readonly keys: Key[];
  /** When the first of them was written. */
  readonly since?: number;
  /** When the last of them was written, if more may wait behind it. */
  readonly behindSince?: number;
}

export const SEGMENT_BYTES = 128 * 1024;
const STAGING_PAGE = 10;
/** The most that one tick drains, which bounds its memory and time. */
const DRAIN_SEGMENTS = 500;
const DRAIN_REVISIONS = 20_000;

export function bytesOf(revision: StoredRevision): number {
  return Buffer.byteLength(JSON.stringify(revision));
}

function segmentsOf(
  revisions: readonly StoredRevision[],
  pk: string,
  order: number,
  minute: Minute,
): Segment[] {
  return chunkBySize(revisions, { count: revisions.length, size: SEGMENT_BYTES }, bytesOf).map((part) => ({
    pk,
    sk: `${sortable(order)}#${randomToken(11)}`,
    data: compress(part),
    ttl: bucketExpiry(minute),
  }));
}

function orderOf(sk: string): number {
  return Number.parseInt(sk, 10);
}

/** In stored keys the staging area is called `inbox`. */
export const stagingKeys = keyFormat("inbox#{partition}", "{order}#{token}");
export const ledgerKeys = keyFormat("ledger#{partition}#{minute}", "{order}#{token}");

function stagingKey(ctx: TrendContext, partition: number): string {
  return stagingKeys.partitionOf({ partition: partitionName(ctx, partition) });
}

function ledgerKey(ctx: TrendContext, partition: number, minute: Minute): string {
  return ledgerKeys.partitionOf({ partition: partitionName(ctx, partition), minute });
}

/** Writes revisions to their partitions' staging areas, and returns those partitions. */
export async function stageRevisions(
  ctx: TrendContext,
  revisions: readonly StoredRevision[],
  now: number,
): Promise<number[]> {
  const byPartition = groupBy(revisions, ([postId]) => partitionOf(postId, ctx.settings.trendPartitions));
  await ctx.buckets.putAll(
    [...byPartition].flatMap(([partition, all]) =>
      segmentsOf(all, stagingKey(ctx, partition), now, minuteOf(now)),
    ),
  );
  return [...byPartition.keys()];
}

/** The oldest staged revisions. They stay staged until `clearStaged`. */
export async function readStaged(ctx: TrendContext, partition: number): Promise<Staged> {
  const revisions: StoredRevision[] = [];
  const keys: Key[] = [];
  let after: string | undefined;
  do {
    const page = await ctx.buckets.query<Segment>(
      { pk: stagingKey(ctx, partition), after, limit: STAGING_PAGE },
      "strong",
    );
    for (const { pk, sk, data } of page.items) {
      revisions.push(...decompress<StoredRevision[]>(data));
      keys.push({ pk, sk });
    }
    after = page.last;
  } while (after && revisions.length < DRAIN_REVISIONS && keys.length < DRAIN_SEGMENTS);
  const since = keys[0] && orderOf(keys[0].sk);
  return { revisions, keys, since, behindSince: after ? orderOf(after) : undefined };
}

export function clearStaged(ctx: TrendContext, { keys }: Staged): Promise<void> {
  return ctx.buckets.deleteAll(keys);
}

/** Appends revisions to the ledgers of their posts' minutes, under the number of the current pass. */
export function addToLedgers(
  ctx: TrendContext,
  partition: number,
  pass: number,
  byMinute: ReadonlyMap<Minute, StoredRevision[]>,
): Promise<void> {
  return ctx.buckets.putAll(
    [...byMinute].flatMap(([minute, all]) =>
      segmentsOf(all, ledgerKey(ctx, partition, minute), pass, minute),
    ),
  );
}

/** Every known revision of the posts created in one minute, segment by segment. */
export type Ledger = readonly { readonly pass: number; readonly revisions: readonly Revision[] }[];

export async function readLedger(ctx: TrendContext, partition: number, minute: Minute): Promise<Ledger> {
  const { items } = await ctx.buckets.query<Segment>({ pk: ledgerKey(ctx, partition, minute) }, "strong");
  return items.map((segment) => {
    const revisions =
      ctx.parsedSegments.get(segment.sk) ?? decompress<StoredRevision[]>(segment.data).map(parseRevision);
    ctx.parsedSegments.set(segment.sk, revisions);
    return { pass: orderOf(segment.sk), revisions };
  });
}

/**
 * Rewrites a ledger without its superseded revisions. The new segments get pass 0 and so no longer look new:
 * store the minute's update first. The old ones are deleted last, so a crash leaves only harmless
 * duplicates.
 */
export async function compactLedger(ctx: TrendContext, partition: number, minute: Minute): Promise<void> {
  const pk = ledgerKey(ctx, partition, minute);
  const { items } = await ctx.buckets.query<Segment>({ pk }, "strong");
  const revisions = withoutSuperseded(items.flatMap(({ data }) => decompress<StoredRevision[]>(data)));
  await ctx.buckets.putAll(segmentsOf(revisions, pk, 0, minute));
  await ctx.buckets.deleteAll(items);
}
