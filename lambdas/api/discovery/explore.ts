import { z } from "zod";
import type { ExploreQuery } from "../../contract/discovery.ts";
import type { PostList } from "../../contract/posts.ts";
import { routes } from "../../contract/routes.ts";
import { type ExploreContext, popularPosts } from "../../feed/explore/explore-lists.ts";
import { exploreListOf, exploreListsOf } from "../../feed/explore/explore-store.ts";
import { EXPLORE_WINDOW_MS, mostPopularFirst, popularityOf } from "../../feed/explore/popularity.ts";
import { Fingerprints } from "../../feed/ranking/fingerprints.ts";
import { authorCapOf, spreadAuthors } from "../../feed/ranking/variety.ts";
import { cursorCodec } from "../../platform/http/cursor.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import { recordMetric } from "../../platform/telemetry.ts";
import { choosePage, restrictedBy } from "../../reading/discovery-pages.ts";
import { presentPost } from "../../reading/present.ts";
import { signInViewer, type Viewer } from "../../reading/viewer.ts";

/** A scroll ends once it has passed this many posts, which is what a cursor has room for. */
const MAX_PASSED = 300;
const FINGERPRINT_LENGTH = 4;

const passedSchema = z.string().regex(/^[\w-]*$/);

/**
 * The order changes while a reader scrolls, so a cursor holds what has been passed and not a position. That needs no
 * write, which the signed-out route could not make.
 */
export async function readExplore(
  ctx: ExploreContext,
  viewer: Viewer,
  { limit, cursor, ...filters }: ExploreQuery,
): Promise<PostList> {
  const now = Date.now();
  const list = exploreListOf(filters);
  const cursors = cursorCodec(passedSchema, `explore ${list} ${viewer.key}`);
  const earlier = new Fingerprints(FINGERPRINT_LENGTH, cursor && cursors.decode(cursor));
  const [popular] = await Promise.all([
    popularPosts(ctx, list, now - EXPLORE_WINDOW_MS),
    restrictedBy(viewer),
  ]);
  const { shown, rejected, rest } = await choosePage({
    viewer,
    limit,
    candidates: mostPopularFirst(
      popular.posts.filter(({ id }) => !earlier.has(id)),
      now,
    ),
    belongs: ({ item: { post } }) => popularityOf(post) !== undefined && exploreListsOf(post).includes(list),
  });

  // A list knows a post's engagement only to within a factor of two. The page has the exact counts.
  const counted = shown.map((each) => ({ ...each, ...popularityOf(each.post.item.post) }));
  const ordered = spreadAuthors(mostPopularFirst(counted, now), authorCapOf(limit));
  const passed = earlier.with([...shown, ...rejected].map(({ id }) => id));
  const hasMore = (rest.length > 0 || popular.partial) && passed.size < MAX_PASSED;
  return {
    items: ordered.map(({ post }) => presentPost(post)),
    next_cursor: hasMore ? cursors.seal(passed.text) : null,
    partial: popular.partial || viewer.posts.partial || undefined,
  };
}

export const explore = endpoint(routes.explore, async (ctx: ExploreContext, { caller, query }) => {
  const body = await readExplore(ctx, await signInViewer(ctx, caller), query);
  if (body.partial) recordMetric("PartialPages", 1);
  return { status: 200, body };
});
