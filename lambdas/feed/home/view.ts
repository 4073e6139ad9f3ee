import type { Head } from "../../accounts/activity/head.ts";
import type { Muting } from "../../accounts/profiles/muting.ts";
import { boundAt, type FeedSource } from "../../contract/ids.ts";
import { higher } from "../../platform/paging/span.ts";

/** The length of the token that a view holds for each follow or membership. */
export const SUBSCRIPTION_TOKEN_LENGTH = 4;

/** A row beside a reader's view which says that a source's delivery mode has changed. */
export interface ModeChange {
  readonly source: FeedSource;
  /** True if its posts must now be pulled; false if they are pushed again. */
  readonly pulled: boolean;
  /** Distinguishes one change from the next, so that clearing the first leaves the second. */
  readonly token: string;
}

/** Names one item of an archive, which holds the ids from `bottom` to `top`. */
export interface ChunkRef {
  readonly name: string;
  readonly top: string;
  readonly bottom: string;
  readonly lastArrival: number;
}

/**
 * Whose posts make up a reader's feed, and where to find them. From `floor` up, the inbox and the archive
 * together hold every post of the `pushed` sources. Older posts are pulled too.
 */
export interface View {
  /** Changes with each save, so that two refreshes cannot overwrite each other. */
  readonly revision: string;
  /** Copied from the head when the view was built. The view is out of date once the head's values differ. */
  readonly relationsVersion?: string;
  readonly epoch: string;
  /** Copied from the account, so that a page can refuse an erased user's token without reading it. */
  readonly erasedAt?: number;
  /** Copied from the account too, unless the reader mutes nothing but accounts. */
  readonly muting?: Muting;
  /** Each pushed source, with a token of the subscription. Another token means that it ended and began again. */
  readonly pushed: ReadonlyMap<FeedSource, string>;
  /** Celebrities and large groups. */
  readonly pulled: readonly FeedSource[];
  /** The pushed sources' posts that had to be pulled, such as those from before a follow. Newest first. */
  readonly archive: readonly ChunkRef[];
  /** One more chunk, with the posts of sources that were added since the archive was written. */
  readonly additions?: ChunkRef;
  readonly floor: string;
  /** How long an inbox row is sure to be kept. */
  readonly keptMs: number;
  /** When the first row that the view relies on may expire. From then on `floorAt` rises above `floor`. */
  readonly wholeUntil: number;
  /** When posts that a poll must return were last pulled into the archive. */
  readonly pulledAt: number;
  /** The latest `overdueAt` of the sources that were pulled, if any had one. */
  readonly overdueAt?: number;
}

export interface ReaderState {
  readonly head: Head;
  readonly modeChanges: readonly ModeChange[];
  readonly view?: View;
}

/** The view, if a refresh may build on it: no push has been skipped since, and the inbox's TTL is unchanged. */
export function reusableView({ head, view }: ReaderState, keptMs: number): View | undefined {
  return view && view.epoch === head.epoch && view.keptMs === keptMs ? view : undefined;
}

/** The view, if it can be served as it is. */
export function currentView(state: ReaderState, keptMs: number): View | undefined {
  const view = reusableView(state, keptMs);
  return view?.relationsVersion === state.head.relationsVersion && state.modeChanges.length === 0
    ? view
    : undefined;
}

/** The archive and its additions, as separate lists: each is sorted, but their ranges overlap. */
export function archivesOf({ archive, additions }: View): (readonly ChunkRef[])[] {
  return additions ? [archive, [additions]] : [archive];
}

/** The id down to which the inbox and archive are complete now, given that old rows may have expired. */
export function floorAt(view: View, now: number): string {
  return now < view.wholeUntil ? view.floor : higher(view.floor, boundAt(now - view.keptMs));
}

/** Whether a row that arrived after `time` may have expired without being archived. */
export function mayHaveExpiredSince(view: View, time: number, now: number): boolean {
  return now >= view.wholeUntil && time < now - view.keptMs;
}
