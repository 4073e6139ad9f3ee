import type { PageQuery } from "../contract/fields.ts";
import { boundAt, type FeedSource, type UserKey } from "../contract/ids.ts";
import type { PostList } from "../contract/posts.ts";
import { isAdmin } from "../groups/roles.ts";
import { Problem } from "../platform/errors.ts";
import { continuing } from "../platform/paging/source.ts";
import type { Pin } from "../posts/pins/pin-store.ts";
import { findGroup, maySeeGroupLists } from "./find-group.ts";
import { maySeeLists } from "./find-user.ts";
import { loadRelationships } from "./load-users.ts";
import { pageOfPosts } from "./post-pages.ts";
import type { Viewer } from "./viewer.ts";
import { knowingRelationships } from "./viewer.ts";

function pageOfPins(
  viewer: Viewer,
  owner: FeedSource,
  pins: readonly Pin[],
  query: PageQuery,
): Promise<PostList> {
  const entries = pins.map(({ postId, pinnedAt }) => ({
    id: postId,
    arrivedAt: 0,
    position: boundAt(pinnedAt) + postId,
  }));
  return pageOfPosts(
    viewer.ctx,
    viewer,
    { name: `pins ${owner}`, sources: [continuing({ entries })] },
    query,
  );
}

/** Empty for a viewer who may see the user's profile and no more. */
export async function readUserPins(viewer: Viewer, user: UserKey, query: PageQuery): Promise<PostList> {
  const [accounts, relationships, pins] = await Promise.all([
    viewer.posts.authors([user]),
    loadRelationships(viewer.relationships, user),
    viewer.posts.pins(user, user === viewer.key),
  ]);
  if (viewer.posts.partial)
    throw new Problem("unavailable", "The user cannot be read just now; try again", 1);
  const account = accounts.get(user);
  const isOpen = maySeeLists(account ? [{ account, relationships }] : []);
  return pageOfPins(knowingRelationships(viewer, user, relationships), user, isOpen ? pins : [], query);
}

/** Empty for a viewer who may know of the group and no more. */
export async function readGroupPins(viewer: Viewer, given: string, query: PageQuery): Promise<PostList> {
  const visible = await findGroup(viewer, given);
  const { group, role } = visible.item;
  const pins = maySeeGroupLists(viewer, visible) ? await viewer.posts.pins(group.id, isAdmin(role)) : [];
  return pageOfPins(viewer, group.id, pins, query);
}
