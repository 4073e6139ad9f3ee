import { deflateRawSync, inflateRawSync } from "node:zlib";
import { randomToken } from "../../contract/ids.ts";
import { chunkBySize, groupBy, inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import type { Key } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import type { Consistency } from "../../platform/dynamodb/table.ts";
import type { TrendContext } from "../context.ts";
import type { Bucket } from "../counting/buckets.ts";
import { type PackedSummary, pack, unpack } from "../counting/packing.ts";
import type { Scope } from "../counting/scopes.ts";
import type { Summary } from "../counting/summary.ts";
import { total } from "../counting/summary.ts";
import { bucketExpiry, bucketName, isPastCounting, partitionName } from "./tables.ts";

/** What identifies a summary. */
export interface SummaryAddress {
  readonly partition: number;
  readonly scope: Scope;
  readonly bucket: Bucket;
}

/**
 * One tier of a summary, with the tier as its sort key. Each is complete in itself, so a half-finished write
 * never misleads a reader.
 */
interface SummaryItem extends Key, PackedSummary {
  /** The write id: random, new with every write, and the same in all its tiers. */
  readonly stamp: string;
  /** The most 4 KB read blocks that each of the summary's tiers takes. */
  readonly blocks: readonly number[];
  readonly isDeflated?: boolean;
  readonly ttl: number;
}

const BLOCK_BYTES = 4096;
const WRITE_UNIT_BYTES = 1024;
const KEY_BYTES = 200;
/**
 * The items and blocks of one batch read. DynamoDB may stop at 1 MB, and the rest is retried only after a
 * pause.
 */
const BATCH = { count: 100, size: 256 };

export const summaryKeys = keyFormat("summary#{partition}#{scope:any}#{bucket:any}", "{tier}");

export function summaryKeyOf(ctx: Context, { partition, scope, bucket }: SummaryAddress): string {
  return summaryKeys.partitionOf({
    partition: partitionName(ctx, partition),
    scope,
    bucket: bucketName(bucket),
  });
}

const writeUnitsOf = ({ data }: PackedSummary): number =>
  Math.ceil((data.length + KEY_BYTES) / WRITE_UNIT_BYTES);

/** Deflates a tier if that saves a write unit. */
function deflated(item: SummaryItem): SummaryItem {
  if (writeUnitsOf(item) === 1) return item;
  const smaller = { ...item, data: deflateRawSync(item.data, { level: 1 }), isDeflated: true };
  return writeUnitsOf(smaller) < writeUnitsOf(item) ? smaller : item;
}

function summaryIn(item: SummaryItem): Summary {
  return unpack(item.isDeflated ? { ...item, data: inflateRawSync(item.data) } : item);
}

/** Gathers summaries, packed, to write them in few calls. An empty summary removes the stored one. */
export class SummaryWriter {
  private readonly items: SummaryItem[] = [];
  private readonly emptied: Key[] = [];

  constructor(private readonly ctx: TrendContext) {}

  /** Packs a summary, in at most `tiers` tiers, and returns the write units that it will take. */
  add(address: SummaryAddress, summary: Summary, tiers?: number): number {
    const pk = summaryKeyOf(this.ctx, address);
    if (summary.tagCounts.length === 0 && summary.maxError === 0) {
      this.emptied.push({ pk, sk: "0" });
      return 1;
    }
    const packed = pack(summary).slice(0, tiers);
    const shared = {
      stamp: randomToken(11),
      blocks: packed.map(({ data }) => Math.ceil((data.length + KEY_BYTES) / BLOCK_BYTES)),
      ttl: bucketExpiry(address.bucket.start),
    };
    const plain = packed.map((each, tier) => ({ pk, sk: String(tier), ...each, ...shared }));
    // Version 1 cannot inflate, and an upgrade from it may still roll back until the data is migrated.
    const items = this.ctx.storedFormat.wasMigrated ? plain.map(deflated) : plain;
    this.items.push(...items);
    return total(items, writeUnitsOf);
  }

  async write(): Promise<void> {
    await this.ctx.buckets.putAll(this.items);
    await this.ctx.buckets.deleteAll(this.emptied);
  }
}

/**
 * Chooses which summaries to read in a larger tier than the smallest. Each round moves them up one tier, in
 * the order given, while the spare blocks last.
 */
function chooseTiers(smallest: readonly SummaryItem[], spareBlocks: number): Map<SummaryItem, number> {
  const chosen = new Map<SummaryItem, number>();
  let spare = spareBlocks;
  for (let tier = 1; smallest.some(({ blocks }) => tier < blocks.length); tier++) {
    for (const item of smallest) {
      const blocks = item.blocks[tier];
      const earlier = chosen.get(item);
      const refund = earlier ? (item.blocks[earlier] ?? 0) : 0;
      if (blocks === undefined || blocks - refund > spare) continue;
      spare -= blocks - refund;
      chosen.set(item, tier);
    }
  }
  return chosen;
}

/**
 * Reads the summaries that exist, keyed by `summaryKeyOf`, in the largest tiers that fit into `budget` read
 * blocks. Earlier addresses are served first, and every one gets at least its smallest tier.
 */
export async function readSummaries(
  ctx: TrendContext,
  addresses: readonly SummaryAddress[],
  budget: number,
  consistencyOf: (address: SummaryAddress) => Consistency,
): Promise<Map<string, Summary>> {
  const consistencies = new Map(
    addresses.map((address) => [summaryKeyOf(ctx, address), consistencyOf(address)]),
  );
  async function read(keys: readonly Key[]): Promise<SummaryItem[]> {
    const groups = groupBy(keys, ({ pk }) => consistencies.get(pk) ?? "strong");
    return (
      await inParallel(groups, ([consistency, some]) => ctx.buckets.getAll<SummaryItem>(some, consistency))
    ).flat();
  }
  const pks = [...consistencies.keys()];
  const stored = await read(pks.map((pk) => ({ pk, sk: "0" })));
  const found = new Map(
    stored.filter((item) => !isPastCounting(item, Date.now())).map((item) => [item.pk, item]),
  );
  const smallest = pks.flatMap((key) => found.get(key) ?? []);
  const tiers = chooseTiers(smallest, budget - pks.length);

  const summaries = new Map<string, Summary>();
  const missing: { key: Key; blocks: number }[] = [];
  for (const [{ pk, stamp: writeId, blocks }, tier] of tiers) {
    const known = ctx.unpackedSummaries.get(`${writeId}#${tier}`);
    if (known) summaries.set(pk, known);
    else missing.push({ key: { pk, sk: String(tier) }, blocks: blocks[tier] ?? 0 });
  }
  const batches = chunkBySize(missing, BATCH, ({ blocks }) => blocks).map((batch) =>
    batch.map(({ key }) => key),
  );
  const larger = await inParallel(batches, read);
  for (const item of larger.flat()) {
    const summary = summaryIn(item);
    summaries.set(item.pk, summary);
    // Only a roll-up reads with no limit, and it reads each summary once, so caching would not help it.
    if (Number.isFinite(budget)) ctx.unpackedSummaries.set(`${item.stamp}#${item.sk}`, summary);
  }
  for (const item of smallest) {
    if (!summaries.has(item.pk)) summaries.set(item.pk, summaryIn(item));
  }
  return summaries;
}
