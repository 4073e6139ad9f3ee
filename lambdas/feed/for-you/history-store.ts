import type { Reason } from "../../contract/discovery.ts";
import { type PostId, randomToken, type UserKey } from "../../contract/ids.ts";
import { sortableTime } from "../../contract/sortable-time.ts";
import type { Context } from "../../platform/context.ts";
import type { Key } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import { type Consistency, type Page, ttlAt } from "../../platform/dynamodb/table.ts";
import { Fingerprints } from "../ranking/fingerprints.ts";
import type { Candidate } from "./walk.ts";
// What For You keeps about a reader, in one partition of the feed table: what each page served, and each scroll's order.

export const servedKeys = keyFormat("for-you#{reader:user}", "served#{at:time}#{token}");
export const scrollKeys = keyFormat("for-you#{reader:user}", "scroll#{name}");

const SERVED_MS = 86_400_000;
/** How many of the last day's pages a first page reads back: about 14 read units' worth of pages of 20. */
const MAX_SERVED_PAGES = 300;
const FINGERPRINT_LENGTH = 6;

export interface ScrollEntry extends Candidate {
  /** Whether it had been served in the day before the scroll began. */
  readonly wasServed: boolean;
}

interface ScrollItem {
  /** For each entry, its post's id, a digit for its reason and `wasServed`, and its sole neighbour's number if any. */
  readonly entries: string;
  readonly neighbours: readonly UserKey[];
}

const REASONS: readonly Reason[] = ["similar_likes", "follows", "popular"];

/** As text, 120 entries take five write units. As a list of maps they would take twelve. */
function itemOf(entries: readonly ScrollEntry[]): ScrollItem {
  const neighbours = [...new Set(entries.flatMap(({ soleNeighbour }) => soleNeighbour ?? []))];
  const packed = entries.map(({ id, reason, wasServed, soleNeighbour }) => {
    const flags = 2 * REASONS.indexOf(reason) + Number(wasServed);
    return `${id}.${flags}${soleNeighbour ? neighbours.indexOf(soleNeighbour) : ""}`;
  });
  return { entries: packed.join(" "), neighbours };
}

function entriesOf({ entries, neighbours }: ScrollItem): ScrollEntry[] {
  return [...entries.matchAll(/(\S+)\.(\d)(\d*)/g)].map(([, id, flags, neighbour]) => ({
    id: id as PostId,
    reason: REASONS[Math.floor(Number(flags) / 2)] as Reason,
    wasServed: Number(flags) % 2 === 1,
    soleNeighbour: neighbour ? neighbours[Number(neighbour)] : undefined,
  }));
}

export interface NewScroll {
  readonly name: string;
  readonly entries: readonly ScrollEntry[];
  readonly until: number;
}

/** Records a page in one call: what it served and, for a first page, the rest of its scroll. */
export function savePage(
  ctx: Context,
  reader: UserKey,
  { served, now, scroll }: { served: readonly PostId[]; now: number; scroll?: NewScroll },
): Promise<void> {
  const page = served.length > 0 && {
    ...servedKeys.keyOf({ reader, at: sortableTime(now), token: randomToken(4) }),
    posts: new Fingerprints(FINGERPRINT_LENGTH).with(served).text,
    ttl: ttlAt(now + SERVED_MS),
  };
  const order = scroll && {
    ...scrollKeys.keyOf({ reader, name: scroll.name }),
    ...itemOf(scroll.entries),
    ttl: ttlAt(scroll.until),
  };
  return ctx.feed.putAll<Key>([page || [], order ?? []].flat());
}

/** Strong, so that a reload sees the page before it. */
export async function readServed(ctx: Context, reader: UserKey, now: number): Promise<Fingerprints> {
  const { pk, sk: from } = servedKeys.keyOf({ reader, at: sortableTime(now - SERVED_MS), token: "" });
  const range = { pk, between: [from, "served#~"], descending: true, limit: MAX_SERVED_PAGES } as const;
  const { items } = await ctx.feed.query<{ posts: string }>(range, "strong");
  return new Fingerprints(FINGERPRINT_LENGTH, items.map(({ posts }) => posts).join(""));
}

export async function getScroll(
  ctx: Context,
  reader: UserKey,
  name: string,
): Promise<ScrollEntry[] | undefined> {
  const read = (consistency: Consistency) =>
    ctx.feed.get<ScrollItem>(scrollKeys.keyOf({ reader, name }), consistency);
  // The item never changes, so only a miss can be stale.
  const item = (await read("eventual")) ?? (await read("strong"));
  return item && entriesOf(item);
}

export function listHistory(
  ctx: Context,
  reader: UserKey,
  page: { after?: string; limit: number },
): Promise<Page<Key>> {
  return ctx.feed.query<Key>({ pk: servedKeys.partitionOf({ reader }), ...page, only: "pk,sk" }, "strong");
}
