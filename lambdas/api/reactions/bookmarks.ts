import { admitWriter } from "../../accounts/auth/sign-in.ts";
import type { PostId } from "../../contract/ids.ts";
import { routes } from "../../contract/routes.ts";
import {
  bookmarksSource,
  isBookmarked,
  pruneBookmarks,
  setBookmark,
} from "../../engagement/reactions/bookmark-store.ts";
import { withStrongReads } from "../../platform/dynamodb/strong-reads.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import type { VisiblePost } from "../../reading/filter.ts";
import { findTarget, targetIdOf } from "../../reading/find-post.ts";
import { pageOfPosts } from "../../reading/post-pages.ts";
import { openViewer, signInViewer } from "../../reading/viewer.ts";

export const bookmarkPost = endpoint(
  routes.bookmarkPost,
  async (ctx: CacheContext, { caller, params, now }) => {
    const user = await admitWriter(ctx, caller, now);
    const target = await findTarget(await openViewer(ctx, user.key), params.post_id);
    await setBookmark(ctx, user, target.item.post.id, true);
    return { status: 204 };
  },
);

export const unbookmarkPost = endpoint(
  routes.unbookmarkPost,
  async (ctx: CacheContext, { caller, params, now }) => {
    const user = await admitWriter(ctx, caller, now);
    await setBookmark(ctx, user, await targetIdOf(await openViewer(ctx, user.key), params.post_id), false);
    return { status: 204 };
  },
);

export const listBookmarks = endpoint(routes.listBookmarks, async (ctx: CacheContext, { caller, query }) => {
  const viewer = await signInViewer(ctx, caller);
  const listed = new Set<PostId>();
  const listing = {
    name: "bookmarks",
    sources: [bookmarksSource(ctx, viewer.key)],
    // The list's rows are derived, so one may outlast its bookmark, or a bookmark's earlier place, for a moment.
    belongs: ({ item: { post, interactions = [] } }: VisiblePost) =>
      isBookmarked(interactions) && !listed.has(post.id) && Boolean(listed.add(post.id)),
    prune: (deleted: PostId[]) => pruneBookmarks(ctx, viewer.key, deleted),
  };
  // A stale read of the viewer's interactions would leave out what they have just saved.
  return { status: 200, body: await pageOfPosts(withStrongReads(ctx), viewer, listing, query) };
});
