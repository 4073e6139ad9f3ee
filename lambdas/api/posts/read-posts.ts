import { isPostId, type UserKey, userKeyOf } from "../../contract/ids.ts";
import type { Post, PostList, TimelineQuery } from "../../contract/posts.ts";
import { routes } from "../../contract/routes.ts";
import { Problem } from "../../platform/errors.ts";
import type { Caller } from "../../platform/http/caller.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import { authorLists } from "../../posts/cache/memory/author-lists.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { submittedIdClaim } from "../../posts/store/claim-store.ts";
import { checkedPostId } from "../../posts/store/post.ts";
import { filterPosts, type VisiblePost } from "../../reading/filter.ts";
import { requirePost } from "../../reading/find-post.ts";
import { maySeeLists } from "../../reading/find-user.ts";
import { loadPosts } from "../../reading/load-posts.ts";
import { loadRelationships, loadUser } from "../../reading/load-users.ts";
import { postPresenterFor } from "../../reading/muted-threads.ts";
import { pageOfPosts } from "../../reading/post-pages.ts";
import { presentPost } from "../../reading/present.ts";
import { hasSomethingToShow } from "../../reading/reposts.ts";
import {
  isSignedOut,
  knowingRelationships,
  openViewer,
  signInViewer,
  type Viewer,
} from "../../reading/viewer.ts";

export async function readPost(viewer: Viewer, id: string): Promise<Post> {
  const visible = requirePost(viewer, await loadPosts(viewer.ctx, viewer, [checkedPostId(id)]));
  return (await postPresenterFor(viewer, [visible]))(visible);
}

function wholeListOf(viewer: Viewer, posts: readonly VisiblePost[], present = presentPost): PostList {
  return { items: posts.map(present), next_cursor: null, partial: viewer.posts.partial || undefined };
}

export const getPost = endpoint(routes.getPost, async (ctx: CacheContext, { caller, params }) => ({
  status: 200,
  body: await readPost(await signInViewer(ctx, caller), params.post_id),
}));

export const getPostsByIds = endpoint(routes.getPosts, async (ctx: CacheContext, { caller, query }) => {
  const viewer = await signInViewer(ctx, caller);
  const posts = filterPosts(await loadPosts(ctx, viewer, query.ids.filter(isPostId)));
  return { status: 200, body: wholeListOf(viewer, posts, await postPresenterFor(viewer, posts)) };
});

/** A list of the one post that a server made under this id, or an empty one. */
async function findByExternalId(
  ctx: CacheContext,
  caller: Caller,
  author: UserKey,
  externalId: string,
): Promise<PostList> {
  if (!caller.isServer) throw new Problem("forbidden", "external_id: needs the server group or scope");
  // A server that acts as nobody reads as the author, so that privacy does not hide the posts that it made.
  const viewer = await (caller.actingServer ? signInViewer(ctx, caller) : openViewer(ctx, author));
  const [id, user] = await Promise.all([
    submittedIdClaim(ctx, author, externalId).find(),
    loadUser(ctx, viewer.relationships, author),
  ]);
  const posts = filterPosts(await loadPosts(ctx, viewer, maySeeLists(user) && id ? [id] : []));
  return wholeListOf(viewer, posts);
}

export async function readUserPosts(
  viewer: Viewer,
  author: UserKey,
  query: TimelineQuery,
): Promise<PostList> {
  const { ctx } = viewer;
  // The timeline's query also returns its author's account, and a celebrity's is in memory.
  const [timeline, relationships] = await Promise.all([
    viewer.posts.timelineOf(author),
    loadRelationships(viewer.relationships, author),
  ]);
  if (!timeline) throw new Problem("unavailable", "The timeline cannot be read just now; try again", 1);
  const isOpen = maySeeLists(timeline.account ? [{ account: timeline.account, relationships }] : []);
  const lists = authorLists(ctx, viewer.posts, author, timeline, query);
  const listing = {
    name: `posts ${author}`,
    sources: isOpen ? lists.sources : [],
    belongs: hasSomethingToShow,
  };
  const page = await pageOfPosts(ctx, knowingRelationships(viewer, author, relationships), listing, query);
  // A signed-out read never writes.
  if (isOpen && !isSignedOut(viewer)) await lists.noteGaps();
  return page;
}

export const listUserPosts = endpoint(
  routes.listUserPosts,
  async (ctx: CacheContext, { caller, params, query }) => {
    const author = userKeyOf(params.user_id);
    if (query.external_id !== undefined)
      return { status: 200, body: await findByExternalId(ctx, caller, author, query.external_id) };
    return { status: 200, body: await readUserPosts(await signInViewer(ctx, caller), author, query) };
  },
);
