import { z } from "zod";
import { newToken } from "../../accounts/activity/head.ts";
import type { ForYouPage } from "../../contract/discovery.ts";
import { authorOf, type PostId, type UserKey, userKeyOf } from "../../contract/ids.ts";
import { routes } from "../../contract/routes.ts";
import { type ExploreContext, popularPosts } from "../../feed/explore/explore-lists.ts";
import { exploreListOf } from "../../feed/explore/explore-store.ts";
import { POPULAR_WINDOW_MS } from "../../feed/explore/popularity.ts";
import { type Dismissals, readDismissals } from "../../feed/for-you/dismissal-store.ts";
import { getScroll, readServed, type ScrollEntry, savePage } from "../../feed/for-you/history-store.ts";
import { readOwnReactions } from "../../feed/for-you/own-reactions.ts";
import { rankCandidates } from "../../feed/for-you/walk.ts";
import { SCROLL_LIFETIME_MS } from "../../feed/ranking/scroll.ts";
import { firstOfScroll } from "../../feed/ranking/variety.ts";
import { bestEffort } from "../../platform/degrade.ts";
import { Problem } from "../../platform/errors.ts";
import type { Caller } from "../../platform/http/caller.ts";
import { cursorCodec } from "../../platform/http/cursor.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import { recordMetric } from "../../platform/telemetry.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { type ChosenPage, choosePage } from "../../reading/discovery-pages.ts";
import { presentPost } from "../../reading/present.ts";
import { signInViewer, type Viewer } from "../../reading/viewer.ts";
import { findFollowed, findNeighbours, mayFollowAnyone, openLikersAmong } from "./signals.ts";

/** How many pages of 20 a scroll holds after its first page. */
const LATER_PAGES = 6;
const MAX_PLACES = 20 * LATER_PAGES;

const positionSchema = z.object({
  /** Names the stored scroll. */
  name: z.string().regex(/^[\w-]{8}$/),
  at: z.int().min(0),
  /** A 1 for each place in it that has been served or left out. */
  passed: z.string().regex(/^[01]*$/),
});

type Position = z.output<typeof positionSchema>;

const cursorsOf = (reader: UserKey) => cursorCodec(positionSchema, `for-you ${reader}`);

/** It is sealed, and always of one length. What was left out includes neighbours' likes of posts that are not public. */
function cursorAt(reader: UserKey, { passed, ...scroll }: Position): string {
  return cursorsOf(reader).seal({ ...scroll, passed: passed.padEnd(MAX_PLACES, "0") });
}

interface Reader {
  readonly viewer: Viewer;
  readonly dismissals: Dismissals;
}

async function openReader(ctx: CacheContext, caller: Caller): Promise<Reader> {
  const [viewer, dismissals] = await Promise.all([
    signInViewer(ctx, caller),
    readDismissals(ctx, userKeyOf(caller.userId)),
  ]);
  return { viewer, dismissals };
}

/** `findUnwanted` adds to the checks that every page makes. */
function chooseFrom(
  { viewer, dismissals }: Reader,
  entries: readonly ScrollEntry[],
  limit: number,
  findUnwanted?: (some: readonly ScrollEntry[]) => Promise<PostId[]>,
): Promise<ChosenPage<ScrollEntry>> {
  return choosePage({
    viewer,
    limit,
    candidates: entries.filter(({ id }) => !dismissals.recent.includes(id)),
    belongs: ({ item }) => !item.liked && !item.reposted,
    async findUnwanted(some) {
      const found = await Promise.all([
        dismissals.among(some.map(({ id }) => id)),
        findUnwanted?.(some) ?? [],
      ]);
      return found.flat();
    },
  });
}

function unservedFirst<Entry extends ScrollEntry>(entries: readonly Entry[]): Entry[] {
  return entries.toSorted((a, b) => Number(a.wasServed) - Number(b.wasServed));
}

function itemsOf({ shown }: ChosenPage<ScrollEntry>): ForYouPage["items"] {
  return unservedFirst(shown).map(({ post, reason }) => ({ ...presentPost(post), reason }));
}

async function firstPage(
  ctx: ExploreContext,
  caller: Caller,
  limit: number,
  now: number,
): Promise<ForYouPage> {
  const key = userKeyOf(caller.userId);
  const [reader, own, served, popular, followsAnyone] = await Promise.all([
    openReader(ctx, caller),
    readOwnReactions(ctx, key),
    readServed(ctx, key, now),
    popularPosts(ctx, exploreListOf({}), now - POPULAR_WINDOW_MS),
    mayFollowAnyone(ctx, key),
  ]);
  const { viewer, dismissals } = reader;
  // Each of the three signals can stand in for the others.
  const [neighbours, followed] = await Promise.all([
    bestEffort("find a reader's neighbours", findNeighbours(viewer, own.likes)),
    followsAnyone ? bestEffort("read a home feed", findFollowed(viewer, now)) : [],
  ]);
  const signals = {
    neighbours: neighbours ?? [],
    followed: followed ?? [],
    popular: popular.posts,
    dismissed: dismissals.recent,
  };
  const entries = rankCandidates(signals, now)
    .filter(({ id }) => authorOf(id) !== key && !own.posts.has(id))
    .map((candidate) => ({ ...candidate, wasServed: served.has(candidate.id) }));
  const page = await chooseFrom(reader, unservedFirst(entries), limit);

  const later = firstOfScroll(page.rest, LATER_PAGES);
  const scroll =
    later.length > 0 ? { name: newToken(), entries: later, until: now + SCROLL_LIFETIME_MS } : undefined;
  await savePage(ctx, key, { served: page.shown.map(({ id }) => id), now, scroll });
  return {
    items: itemsOf(page),
    next_cursor: scroll ? cursorAt(key, { name: scroll.name, at: now, passed: "" }) : null,
    partial: !neighbours || !followed || popular.partial || viewer.posts.partial || undefined,
  };
}

/** The posts whose only neighbour has gone private, or been blocked, since the scroll began. */
async function withoutNeighbour(viewer: Viewer, entries: readonly ScrollEntry[]): Promise<PostId[]> {
  const open = await openLikersAmong(viewer, [
    ...new Set(entries.flatMap((each) => each.soleNeighbour ?? [])),
  ]);
  return entries.filter(({ soleNeighbour }) => soleNeighbour && !open.has(soleNeighbour)).map(({ id }) => id);
}

async function laterPage(
  ctx: CacheContext,
  caller: Caller,
  limit: number,
  now: number,
  position: Position,
): Promise<ForYouPage> {
  const key = userKeyOf(caller.userId);
  const [reader, entries] = await Promise.all([
    openReader(ctx, caller),
    now < position.at + SCROLL_LIFETIME_MS ? getScroll(ctx, key, position.name) : undefined,
  ]);
  if (!entries) throw new Problem("cursor_expired", "cursor: a scroll lasts an hour; load the first page");
  const left = entries.filter((_, place) => position.passed[place] !== "1");
  const page = await chooseFrom(reader, left, limit, (some) => withoutNeighbour(reader.viewer, some));

  await savePage(ctx, key, { served: page.shown.map(({ id }) => id), now });
  const passed = entries.map((entry) => (page.rest.includes(entry) ? "0" : "1")).join("");
  return {
    items: itemsOf(page),
    next_cursor: page.rest.length > 0 ? cursorAt(key, { ...position, passed }) : null,
    partial: reader.viewer.posts.partial || undefined,
  };
}

export const getForYou = endpoint(routes.getForYou, async (ctx: ExploreContext, { caller, query, now }) => {
  const { limit, cursor } = query;
  const body = await (cursor === undefined
    ? firstPage(ctx, caller, limit, now)
    : laterPage(ctx, caller, limit, now, cursorsOf(userKeyOf(caller.userId)).unseal(cursor)));
  recordMetric("ForYouPosts", body.items.length);
  recordMetric("SimilarLikesPosts", body.items.filter(({ reason }) => reason === "similar_likes").length);
  if (body.partial) recordMetric("PartialPages", 1);
  return { status: 200, body };
});
