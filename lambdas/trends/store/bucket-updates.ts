import { randomToken } from "../../contract/ids.ts";
import { chunk, groupBy } from "../../platform/batching.ts";
import type { Key } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import type { TrendContext } from "../context.ts";
import type { Bucket, BucketSize, Minute } from "../counting/buckets.ts";
import type { Scope } from "../counting/scopes.ts";
import { bucketExpiry, bucketName, partitionName } from "./tables.ts";

/** A piece of pending work: to rebuild one bucket's summaries in the scopes where they are out of date. */
export interface BucketUpdate {
  readonly bucket: Bucket;
  readonly scopes: readonly Scope[];
}

/** An update with the keys of the items that it was read from. */
export interface StoredBucketUpdate extends BucketUpdate {
  readonly keys: readonly Key[];
}

interface BucketUpdateItem extends Key, BucketUpdate {
  readonly ttl: number;
}

const FEW_SCOPES = 32;
const UPDATE_SCOPES = 128;
const PAGE = 128;

/** In stored keys bucket updates are called `tasks`. */
export const bucketUpdateKeys = keyFormat("tasks#{partition}", "{bucketAndName:any}");

function updatesKey(ctx: TrendContext, partition: number): string {
  return bucketUpdateKeys.partitionOf({ partition: partitionName(ctx, partition) });
}

/**
 * Splits an update into items. Many scopes are grouped by their first character, so that items which repeat a
 * scope sort next to each other and `joined` can unite them.
 */
function itemsOf(ctx: TrendContext, partition: number, { bucket, scopes }: BucketUpdate): BucketUpdateItem[] {
  const groups = groupBy(scopes, (scope) => (scopes.length > FEW_SCOPES ? scope[0] : ""));
  return [...groups].flatMap(([group, members]) =>
    chunk(members, UPDATE_SCOPES).map((part) => ({
      pk: updatesKey(ctx, partition),
      sk: `${bucketName(bucket)}#${group}#${randomToken(8)}`,
      bucket,
      scopes: part,
      ttl: bucketExpiry(bucket.start),
    })),
  );
}

export function addBucketUpdates(
  ctx: TrendContext,
  partition: number,
  updates: readonly BucketUpdate[],
): Promise<void> {
  const byBucket = new Map<string, BucketUpdate>();
  for (const { bucket, scopes } of updates) {
    const earlier = byBucket.get(bucketName(bucket))?.scopes ?? [];
    byBucket.set(bucketName(bucket), { bucket, scopes: [...new Set([...earlier, ...scopes])] });
  }
  return ctx.buckets.putAll([...byBucket.values()].flatMap((update) => itemsOf(ctx, partition, update)));
}

/** Joins neighbouring items of the same bucket, so that a scope which they share is recounted once. */
function joined(items: readonly BucketUpdateItem[]): StoredBucketUpdate[] {
  const updates: StoredBucketUpdate[] = [];
  for (const { pk, sk, bucket, scopes } of items) {
    const last = updates.at(-1);
    const union = last?.bucket.start === bucket.start ? [...new Set([...last.scopes, ...scopes])] : [];
    if (last && union.length > 0 && union.length <= UPDATE_SCOPES) {
      updates[updates.length - 1] = { bucket, scopes: union, keys: [...last.keys, { pk, sk }] };
    } else {
      updates.push({ bucket, scopes, keys: [{ pk, sk }] });
    }
  }
  return updates;
}

/** The oldest updates for buckets of one size that start before `before`, and whether there may be more. */
export async function readBucketUpdates(
  ctx: TrendContext,
  partition: number,
  size: BucketSize,
  before: Minute,
): Promise<{ updates: StoredBucketUpdate[]; more: boolean }> {
  const between = [bucketName({ size, start: 0 }), bucketName({ size, start: before })] as const;
  const page = await ctx.buckets.query<BucketUpdateItem>(
    { pk: updatesKey(ctx, partition), between, limit: PAGE },
    "strong",
  );
  return { updates: joined(page.items), more: page.last !== undefined };
}

export function removeBucketUpdates(
  ctx: TrendContext,
  updates: readonly StoredBucketUpdate[],
): Promise<void> {
  return ctx.buckets.deleteAll(updates.flatMap(({ keys }) => keys));
}
