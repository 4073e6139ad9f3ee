import type { FeedPage } from "../../contract/feed.ts";
import { authorOf, boundAt, kindOf } from "../../contract/ids.ts";
import { MAX_DELIVERY_MS, PULLED_LOOK_BACK_MS } from "../../feed/home/arrival.ts";
import {
  digestOfMutedWords,
  MAX_WITHHELD,
  OVERLAP_MS,
  type PollPosition,
  pollCursors,
  stepPoll,
} from "../../feed/home/poll-cursor.ts";
import { mayHaveExpiredSince, type View } from "../../feed/home/view.ts";
import { Merge } from "../../platform/paging/merge.ts";
import type { Entry } from "../../platform/paging/source.ts";
import { EVERYTHING } from "../../platform/paging/span.ts";
import { isAuthorOnly, isLive } from "../../posts/store/post.ts";
import { filterPosts } from "../../reading/filter.ts";
import { type LoadedPost, loadPosts } from "../../reading/load-posts.ts";
import { presentPost } from "../../reading/present.ts";
import { hasSomethingToShow } from "../../reading/reposts.ts";
import { belongsInFeed, feedFilter } from "./feed-filter.ts";
import type { FeedRequest } from "./feed-request.ts";

/** With more posts than this to look through, a poll asks for a reset: the first page is cheaper. */
const MAX_ENTRIES = 1500;

/** Whether the archive has gained posts since the last poll, some of which may be too old for a poll to find. */
function pullMayHidePosts(view: View, since: number, pulledSince: number): boolean {
  const stoppedShort = view.floor > boundAt(since - PULLED_LOOK_BACK_MS);
  return view.pulledAt > pulledSince && (stoppedShort || (view.overdueAt ?? 0) > since - MAX_DELIVERY_MS);
}

function isSuspended({ post, original }: LoadedPost): boolean {
  if (post.deleted) return false;
  return !isLive(post) || (post.repostOf !== undefined && original !== undefined && isSuspended(original));
}

function isShown(loaded: LoadedPost): boolean {
  return filterPosts([loaded]).some((post) => belongsInFeed(post) && hasSomethingToShow(post));
}

/** Whether it is hidden for a reason that may end without a new delivery. A widening delivers only its author's repost. */
function isWithheld(loaded: LoadedPost): boolean {
  const { post, original } = loaded;
  if (isSuspended(loaded)) return true;
  if (kindOf(post.id) !== "repost" || post.deleted || !original || !isLive(original.post)) return false;
  const willBeDelivered = isAuthorOnly(original.post) && authorOf(post.id) === authorOf(original.post.id);
  return original.post.visibility !== undefined && !willBeDelivered && !isShown(loaded);
}

/** Whether a cache or a stale read has given a post as it was before the widening that delivered it. */
function isBehind({ post, original }: LoadedPost, arrived: readonly Entry[]): boolean {
  const widened = kindOf(post.id) === "repost" ? original?.post : post;
  return arrived.some(({ id, widenedIn = 0 }) => id === post.id && widened && widened.revision < widenedIn);
}

export async function poll(
  { ctx, viewer, feed, query, now }: FeedRequest,
  position: PollPosition,
): Promise<FeedPage> {
  const cursors = pollCursors(viewer.key);
  // The reader may not know the ids of withheld posts.
  const write = (next: PollPosition): string => (next.withheld ? cursors.seal(next) : cursors.encode(next));
  const { view } = feed;
  const { pulledAt } = view;
  const reset = {
    items: [],
    poll_cursor: cursors.encode({ at: now, seen: "", pulledAt }),
    has_more: false,
    reset: true,
  };

  const since = position.at - OVERLAP_MS;
  const pulledSince = position.pulledAt ?? since;
  if (mayHaveExpiredSince(view, position.at, Date.now()) || pullMayHidePosts(view, since, pulledSince))
    return reset;

  const mutedWords = digestOfMutedWords(view.muting);
  if (position.mutedBy && position.mutedBy !== mutedWords) return reset;

  const merge = new Merge(feed.arrivalsSince(since, pulledSince), EVERYTHING);
  const [entries, withheld] = await Promise.all([
    merge.take(MAX_ENTRIES),
    position.withheld ? loadPosts(ctx, viewer, position.withheld) : [],
  ]);
  const isRestored = withheld.some(isShown);
  // A scroll that began just after a pulled source's unlisted posts may lack them too. Waiting until the overlap has passed
  // causes one more reset, instead of a loop of them.
  const { unlistedAt } = feed;
  const mustWait = unlistedAt > now - OVERLAP_MS && unlistedAt <= position.at;
  if (!merge.done || isRestored || (unlistedAt > since && !mustWait)) return reset;

  const whole = !feed.partial && !mustWait;
  const step = stepPoll(position, entries, { now, pulledAt, limit: query.limit, whole });
  if (!step) return reset;

  const loaded = await loadPosts(ctx, viewer, step.news);
  if (loaded.some((post) => isBehind(post, entries)))
    return { items: [], poll_cursor: write(position), has_more: false, partial: true };
  const visible = filterPosts(loaded);
  const items = visible.filter(feedFilter(feed)).map(presentPost);
  // If a post could not be loaded, return the same cursor: a poll may repeat a post, but must not miss one.
  if (feed.partial && (items.length < step.news.length || position.withheld))
    return { items, poll_cursor: write(position), has_more: false };

  const stillWithheld = [...new Set([...withheld, ...loaded].filter(isWithheld).map(({ post }) => post.id))];
  if (stillWithheld.length > MAX_WITHHELD) return reset;
  const next = {
    ...step.next,
    withheld: stillWithheld.length > 0 ? stillWithheld : undefined,
    mutedBy: visible.some(({ item }) => item.mutedByWord) ? mutedWords : position.mutedBy,
  };
  return { items, poll_cursor: write(next), has_more: step.hasMore };
}
