import { z } from "zod";
import type { Muting } from "../../accounts/profiles/muting.ts";
import { postId } from "../../contract/fields.ts";
import { createdAtOf, digest, type PostId, type UserKey } from "../../contract/ids.ts";
import { groupBy } from "../../platform/batching.ts";
import { type CursorCodec, cursorCodec } from "../../platform/http/cursor.ts";
import type { Entry } from "../../platform/paging/source.ts";
import { positionOf } from "../../platform/paging/source.ts";

// Fan-out finishes out of order, so a poll goes by when posts arrived, not by when they were created.

/** A poll looks back this far, for rows whose arrival time is before the last poll but whose write landed after it. */
export const OVERLAP_MS = 5000;

/** The most fingerprints that fit in a cursor. */
const MAX_SEEN = 200;
export const MAX_WITHHELD = 4;

const FINGERPRINT_LENGTH = 6;
const time = z.int().min(0).max(8e15);

const schema = z.object({
  /** The client has everything that arrived before this, give or take the overlap. */
  at: time,
  /** Fingerprints of the posts that it has from within the overlap, or later. */
  seen: z.string().max(MAX_SEEN * FINGERPRINT_LENGTH),
  /** The client has what was pulled into the archive up to this time. Absent if there was no view to tell. */
  pulledAt: time.optional(),
  /** Posts that arrived but were hidden, and will not be delivered again. If one is shown again, the poll answers `reset`. */
  withheld: z.array(postId).max(MAX_WITHHELD).optional(),
  /** A digest of the muted words for which a poll has left out a post. If they change, the poll answers `reset`. */
  mutedBy: z.string().length(FINGERPRINT_LENGTH).optional(),
});

export type PollPosition = z.output<typeof schema>;

export function pollCursors(reader: UserKey): CursorCodec<PollPosition> {
  return cursorCodec(schema, `poll ${reader}`, "since");
}

export function digestOfMutedWords({ mutedWords = new Uint8Array() }: Muting = {}): string {
  return digest(mutedWords.join(), FINGERPRINT_LENGTH);
}

function fingerprintsOf(entries: readonly Entry[]): string {
  // Leaving one out may repeat a post, but cannot miss one.
  return entries
    .slice(0, MAX_SEEN)
    .map((entry) => digest(positionOf(entry), FINGERPRINT_LENGTH))
    .join("");
}

/** Whether the next poll may see this entry again: it is within the overlap, or so new that another source may yet deliver it. */
function mayReappearAfter(at: number): (entry: Entry) => boolean {
  return ({ id, arrivedAt }) => Math.max(arrivedAt, createdAtOf(id)) > at - OVERLAP_MS;
}

/**
 * The position for the first poll. `entries` are those that the page or its scroll is sure to show. The first poll
 * returns anything else within the overlap, since its write may land after the scroll has passed its place.
 */
export function positionAfterFirstPage(
  at: number,
  pulledAt: number,
  entries: readonly Entry[],
): PollPosition {
  const recent = entries.filter(mayReappearAfter(at));
  return {
    at,
    seen: fingerprintsOf([...new Map(recent.map((entry) => [entry.id, entry])).values()]),
    pulledAt,
  };
}

export interface PollStep {
  /** Newest first. */
  readonly news: PostId[];
  readonly hasMore: boolean;
  readonly next: PollPosition;
}

/**
 * Picks the new posts from `arrived`, whose read began at `now`. The position advances only when all of them have been
 * sent and every source was read (`whole`). Returns undefined if there are too many for a cursor to track.
 */
export function stepPoll(
  position: PollPosition,
  arrived: readonly Entry[],
  { now, pulledAt, limit, whole }: { now: number; pulledAt: number; limit: number; whole: boolean },
): PollStep | undefined {
  const known = new Set(position.seen.match(new RegExp(`.{${FINGERPRINT_LENGTH}}`, "g")));
  const bySeen = groupBy(arrived, (entry) => known.has(fingerprintsOf([entry])));
  const [seen, unseen] = [bySeen.get(true) ?? [], bySeen.get(false) ?? []];
  // A widened post has more than one entry.
  const news = [...new Set(unseen.map(({ id }) => id))].slice(0, limit);
  const sent = unseen.filter(({ id }) => news.includes(id));
  const hasMore = unseen.length > sent.length;
  if (hasMore && arrived.length > MAX_SEEN) return undefined;

  const next =
    hasMore || !whole
      ? { ...position, seen: fingerprintsOf([...sent, ...seen]) }
      : {
          at: now,
          seen: fingerprintsOf(arrived.filter(mayReappearAfter(now))),
          pulledAt,
        };
  return { news, hasMore, next };
}
