import pMap from "p-map";
import { listRelations } from "../../accounts/graph/relation-store.ts";
import { isPresent } from "../../accounts/profiles/account.ts";
import { authorOf, boundAt, groupOf, type PostId, type UserKey } from "../../contract/ids.ts";
import { rangeCountOf } from "../../engagement/counts/count-store.ts";
import { latestMembersOf } from "../../engagement/counts/totals.ts";
import { listLikes } from "../../engagement/reactions/reaction-store.ts";
import { walkParameters } from "../../feed/for-you/parameters.ts";
import type { Signals } from "../../feed/for-you/walk.ts";
import { chooseNeighbours, chooseSeeds, FOR_YOU_WINDOW_MS, type Like } from "../../feed/for-you/walk.ts";
import { Feed } from "../../feed/home/feed.ts";
import { getReaderState } from "../../feed/home/view-store.ts";
import type { Context } from "../../platform/context.ts";
import { Merge } from "../../platform/paging/merge.ts";
import { EVERYTHING } from "../../platform/paging/span.ts";
import { isLive, isPublic } from "../../posts/store/post.ts";
import type { Viewer } from "../../reading/viewer.ts";

// Reads what For You is ranked from.

/** How many of the home feed's newest entries are looked at. */
const FOLLOWED_POSTS = 40;

/**
 * Those of `users` whose likes may shape the viewer's For You. A private account's likes count for nothing, even beside
 * others' likes: the others could be the viewer's own second accounts.
 */
export async function openLikersAmong(viewer: Viewer, users: readonly UserKey[]): Promise<Set<UserKey>> {
  const [accounts, restrictionsOn] = await Promise.all([
    viewer.posts.authors(users),
    viewer.relationships.readRestrictions(users),
  ]);
  return new Set(
    users.filter((user) => {
      const account = accounts.get(user);
      return isPresent(account) && !account.private && !account.suspended && restrictionsOn(user).size === 0;
    }),
  );
}

/** Two round trips: the posts that the viewer liked, and then their latest likers' own likes. */
export async function findNeighbours(viewer: Viewer, likes: readonly Like[]): Promise<Signals["neighbours"]> {
  const [posts, restricted] = await Promise.all([
    viewer.posts.load(chooseSeeds(viewer.key, likes)),
    viewer.relationships.firstRestricted(),
  ]);
  // The viewer may since have lost the right to see who likes any other post.
  const seeds = posts
    .filter(isLive)
    .filter((post) => isPublic(post) && !restricted.has(authorOf(post.id)))
    .map((post) => ({
      likes: post.count ?? 0,
      latestLikers: latestMembersOf(rangeCountOf(post, { of: "likes", id: post.id }, "")).map(
        ({ member }) => member,
      ),
    }));
  const neighbours = chooseNeighbours(seeds, (user) => user !== viewer.key && !restricted.has(user));
  const users = neighbours.map(({ user }) => user);
  const [open, liked] = await Promise.all([
    openLikersAmong(viewer, users),
    // All at once, since `inParallel` would take two round trips.
    pMap(users, (user) => listLikes(viewer.ctx, user, walkParameters.likesPerNeighbour), {
      stopOnError: false,
    }),
  ]);
  return neighbours
    .map((each, n) => ({ ...each, liked: liked[n] ?? [] }))
    .filter(({ user }) => open.has(user));
}

/** Opening a feed starts deliveries to it, so this is asked first. An ended follow may give a needless yes. */
export async function mayFollowAnyone(ctx: Context, reader: UserKey): Promise<boolean> {
  return (await listRelations(ctx, reader, "follow", { limit: 1 })).items.length > 0;
}

/** The newest posts of the viewer's home feed that are in no group. Undefined while the feed is being rebuilt. */
export async function findFollowed(viewer: Viewer, now: number): Promise<PostId[] | undefined> {
  const { ctx, key, posts, relationships } = viewer;
  const state = await getReaderState(ctx, key);
  const feed = await Feed.open(ctx, posts, { state, now, withReposts: false, relationships });
  if (!feed) return undefined;
  const merge = new Merge(feed.everything(), { ...EVERYTHING, floor: boundAt(now - FOR_YOU_WINDOW_MS) });
  return (await merge.take(FOLLOWED_POSTS)).map(({ id }) => id).filter((id) => !groupOf(id));
}
