import { authorOf, createdAtOf, feedSourceOf } from "../../contract/ids.ts";
import { bestEffort } from "../../platform/degrade.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { HotCache } from "../../posts/cache/memory/hot-cache.ts";
import { readExploreList } from "./explore-store.ts";
import type { PopularPost } from "./popularity.ts";

// Every reader asks for the same few lists and the same few posts, so each container holds them for a moment.

const MAX_LISTS = 200;

/** A post with this much engagement is taken as a sign of heavy traffic. */
const BUSY_ENGAGEMENT = 128;
const LIFETIME_MS = { quiet: 1000, busy: 15_000 };

const isBusy = ({ engagement }: PopularPost): boolean => engagement >= BUSY_ENGAGEMENT;

export interface ExploreContext extends CacheContext {
  readonly exploreLists: HotCache<string, PopularPost[]>;
}

export function withExplore<Ctx extends CacheContext>(ctx: Ctx): Ctx & ExploreContext {
  const lifetimeOf = (posts: PopularPost[]): number => LIFETIME_MS[posts.some(isBusy) ? "busy" : "quiet"];
  return { ...ctx, exploreLists: new HotCache(MAX_LISTS, lifetimeOf) };
}

async function loadList(ctx: ExploreContext, list: string): Promise<Map<string, PopularPost[]>> {
  const posts = await readExploreList(ctx, list);
  ctx.hotKeys.expectViral(posts.filter(isBusy).flatMap(({ id }) => [id, authorOf(id), feedSourceOf(id)]));
  return new Map([[list, posts]]);
}

/** A list's posts from `since` on, in no order. If it cannot be read, this is the last copy, and `partial`. */
export async function popularPosts(
  ctx: ExploreContext,
  list: string,
  since: number,
): Promise<{ posts: PopularPost[]; partial: boolean }> {
  const held = await bestEffort(
    "read an explore list",
    ctx.exploreLists.getAll([list], () => loadList(ctx, list)),
  );
  const posts = held?.get(list) ?? ctx.exploreLists.lastKnown(list) ?? [];
  return { posts: posts.filter(({ id }) => createdAtOf(id) > since), partial: !held };
}
