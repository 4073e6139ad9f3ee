import { trendLimits } from "../../contract/trending.ts";
import type { Bucket, Minute } from "./buckets.ts";

/** One bit for each minute, or for each hour. */
interface Bitmap {
  /** Nothing is known of earlier ones. */
  readonly from: number;
  /** In hexadecimal, with `from` as the lowest bit. */
  readonly bits: string;
}

/**
 * Which recent minutes, and which hours of the week, have ever had a post. On a quiet stack most have not, and a list
 * need not ask for their summaries.
 */
export interface Occupancy extends Bitmap {
  readonly hours?: Bitmap;
}

/** The 12-hour list and its baseline, with some to spare. A week of minutes would add three units to every write. */
const KEPT_MINUTES = 20 * 60;
const KEPT_HOURS = trendLimits.keptMinutes / 60;

const hourOf = (minute: Minute): number => Math.floor(minute / 60);
const bitsOf = ({ bits }: Bitmap): bigint => BigInt(`0x${bits}`);

function withSet(bitmap: Bitmap, positions: readonly number[], kept: number): Bitmap {
  const from = Math.max(bitmap.from, Math.max(...positions) - kept);
  const bits = positions
    .filter((position) => position >= from)
    .reduce(
      (all, position) => all | (1n << BigInt(position - from)),
      bitsOf(bitmap) >> BigInt(from - bitmap.from),
    );
  return { from, bits: bits.toString(16) };
}

function mayBeSet(bitmap: Bitmap | undefined, start: number, length: number): boolean {
  if (!bitmap || start < bitmap.from) return true;
  return BigInt.asUintN(length, bitsOf(bitmap) >> BigInt(start - bitmap.from)) !== 0n;
}

export function withOccupied(occupancy: Occupancy, minutes: readonly Minute[]): Occupancy {
  // The hours are known from where the minutes' bits end.
  const { from, bits, hours = { from: hourOf(from + 4 * bits.length) + 1, bits: "0" } } = occupancy;
  return {
    ...withSet(occupancy, minutes, KEPT_MINUTES),
    hours: withSet(hours, minutes.map(hourOf), KEPT_HOURS),
  };
}

export function mayHavePosts(occupancy: Occupancy | undefined, { start, size }: Bucket): boolean {
  return mayBeSet(occupancy, start, size) && mayBeSet(occupancy?.hours, hourOf(start), Math.ceil(size / 60));
}
