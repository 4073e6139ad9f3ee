import type { PageQuery } from "../../contract/fields.ts";
import type { RepliesQuery, Thread } from "../../contract/posts.ts";
import { routes } from "../../contract/routes.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { pageOfAncestors } from "../../reading/ancestor-pages.ts";
import { pageOfReplies } from "../../reading/reply-pages.ts";
import { threadIdOf } from "../../reading/thread-places.ts";
import { signInViewer, type Viewer } from "../../reading/viewer.ts";

export async function readReplies(viewer: Viewer, id: string, query: RepliesQuery): Promise<Thread> {
  const parent = await threadIdOf(viewer, id);
  return parent ? pageOfReplies(viewer, parent, query) : { items: [], next_cursor: null };
}

export async function readAncestors(viewer: Viewer, id: string, query: PageQuery): Promise<Thread> {
  const postId = await threadIdOf(viewer, id);
  return postId ? pageOfAncestors(viewer.ctx, viewer, postId, query) : { items: [], next_cursor: null };
}

export const listReplies = endpoint(
  routes.listReplies,
  async (ctx: CacheContext, { caller, params, query }) => ({
    status: 200,
    body: await readReplies(await signInViewer(ctx, caller), params.post_id, query),
  }),
);

export const listAncestors = endpoint(
  routes.listAncestors,
  async (ctx: CacheContext, { caller, params, query }) => ({
    status: 200,
    body: await readAncestors(await signInViewer(ctx, caller), params.post_id, query),
  }),
);
