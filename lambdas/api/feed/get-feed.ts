import { signIn } from "../../accounts/auth/sign-in.ts";
import type { FeedPage, FeedQuery } from "../../contract/feed.ts";
import { AFTER_ALL_POSTS, type UserKey, userKeyOf } from "../../contract/ids.ts";
import { routes } from "../../contract/routes.ts";
import { Feed } from "../../feed/home/feed.ts";
import { inboxesOf, keptMs, readInboxTop } from "../../feed/home/inbox-store.ts";
import { pollCursors } from "../../feed/home/poll-cursor.ts";
import { currentView } from "../../feed/home/view.ts";
import { getReaderState } from "../../feed/home/view-store.ts";
import { rankedCursors } from "../../feed/ranking/scroll.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import { recordMetric } from "../../platform/telemetry.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { authorsAmong, groupsAmong } from "../../posts/sources/source-store.ts";
import { countUnread } from "../../reading/notification-pages.ts";
import { knowingFollows, knowingMuting, openViewer, type Viewer } from "../../reading/viewer.ts";
import type { FeedRequest } from "./feed-request.ts";
import { latestCursors, latestPage } from "./latest.ts";
import { poll } from "./poll.ts";
import { rankedPage } from "./ranked.ts";

/** One of the three ways to read the feed, with its cursor decoded. */
interface Mode {
  read(request: FeedRequest): Promise<FeedPage>;
  /** The answer while the feed is being rebuilt: nothing yet, and a cursor that skips nothing. */
  readonly notYet: FeedPage;
  readonly pollingSince?: number;
  /** Where a page in time order starts. */
  readonly before?: string;
}

function modeOf(reader: UserKey, { since, cursor, order }: FeedQuery, now: number): Mode {
  if (since !== undefined) {
    const position = pollCursors(reader).decode(since);
    const notYet = { items: [], poll_cursor: since, has_more: false };
    return { read: (request) => poll(request, position), notYet, pollingSince: position.at };
  }
  const poll_cursor = cursor === undefined ? pollCursors(reader).encode({ at: now, seen: "" }) : undefined;
  if (order === "ranked") {
    const position = cursor === undefined ? "start" : rankedCursors(reader).decode(cursor);
    const notYet = { items: [], next_cursor: cursor ?? rankedCursors(reader).encode(position), poll_cursor };
    return { read: (request) => rankedPage(request, position), notYet };
  }
  const position = cursor === undefined ? AFTER_ALL_POSTS : latestCursors(reader).decode(cursor);
  const notYet = { items: [], next_cursor: cursor ?? latestCursors(reader).encode(position), poll_cursor };
  const [before] = typeof position === "string" ? [position] : position;
  return { read: (request) => latestPage(request, position), notYet, before };
}

/** A current view tells whom the reader follows and which groups they are in. Even an admin reads as a plain member. */
function knowingSources(viewer: Viewer, { sources, view }: Feed): Viewer {
  return {
    ...knowingFollows(knowingMuting(viewer, view.muting), new Set(authorsAmong(sources))),
    knownGroups: new Set(groupsAmong(sources)),
  };
}

export const getFeed = endpoint(routes.getFeed, async (ctx: CacheContext, { caller, query, now }) => {
  const reader = userKeyOf(caller.userId);
  const { read, notYet, pollingSince, before } = modeOf(reader, query, now);
  const [state, viewer, inboxTops] = await Promise.all([
    getReaderState(ctx, reader),
    openViewer(ctx, reader),
    before === undefined
      ? undefined
      : Promise.all(
          inboxesOf(reader, query.reposts).map((inbox) => readInboxTop(ctx, inbox, before, query.limit)),
        ),
  ]);
  // A current view records any erasure, so most pages need not read the account.
  const view = currentView(state, keptMs(ctx));
  if (!view || caller.issuedAt <= (view.erasedAt ?? 0)) await signIn(ctx, caller, "strong");

  const feed = await Feed.open(ctx, viewer.posts, {
    state,
    now,
    pollingSince,
    inboxTops,
    withReposts: query.reposts,
    relationships: viewer.relationships,
  });
  const [page, unread_count] = await Promise.all([
    feed ? read({ ctx, viewer: knowingSources(viewer, feed), feed, query, now }) : notYet,
    query.unread ? countUnread(ctx, reader, now, feed && (feed.view.muting ?? {})) : undefined,
  ]);
  await feed?.tidy();

  const partial = !feed || feed.partial || page.partial;
  if (partial) recordMetric("PartialPages", 1);
  return { status: 200, body: { ...page, unread_count, partial: partial || undefined } };
});
