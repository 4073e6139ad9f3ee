import { deflateRawSync, inflateRawSync } from "node:zlib";
import { trendLimits } from "../../contract/trending.ts";
import type { Context } from "../../platform/context.ts";
import { ttlAt } from "../../platform/dynamodb/table.ts";
import { type Bucket, type Minute, timeOf } from "../counting/buckets.ts";

export function partitions(ctx: Context): number[] {
  return Array.from({ length: ctx.settings.trendPartitions }, (_, partition) => partition);
}

/**
 * A partition as keys name it, such as `0/4`. With the count in it, changing `trendPartitions` starts from
 * empty buckets instead of counting a post in two partitions.
 */
export function partitionName(ctx: Context, partition: number): string {
  return `${partition}/${ctx.settings.trendPartitions}`;
}

/** A number as text that sorts as the number does. */
export function sortable(value: number): string {
  return String(value).padStart(13, "0");
}

export function bucketName({ size, start }: Bucket): string {
  return `${size}m#${sortable(start)}`;
}

/** How long a bucket's items outlast the counting of its posts. Version 1 left the same margin. */
const EXPIRY_MARGIN_MINUTES = 8 * 60;

/** The TTL of a bucket's items. No list reads a bucket whose start is no longer counted. */
export function bucketExpiry(start: Minute): number {
  return ttlAt(timeOf(start + trendLimits.keptMinutes + EXPIRY_MARGIN_MINUTES));
}

/** Whether an item is so near its TTL, or past it, that it may have missed a deletion. */
export function isPastCounting({ ttl }: { readonly ttl: number }, now: number): boolean {
  return ttl <= ttlAt(now + timeOf(EXPIRY_MARGIN_MINUTES));
}

export function compress(value: unknown): Uint8Array {
  return deflateRawSync(JSON.stringify(value), { level: 3 });
}

export function decompress<Value>(data: Uint8Array): Value {
  return JSON.parse(inflateRawSync(data).toString());
}
