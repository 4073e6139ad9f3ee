import type { PageQuery } from "../contract/fields.ts";
import * as fields from "../contract/fields.ts";
import { authorOf, kindOf, type PostId } from "../contract/ids.ts";
import type { Thread } from "../contract/posts.ts";
import type { Context } from "../platform/context.ts";
import { cursorCodec } from "../platform/http/cursor.ts";
import { filterPosts, maySeePlace } from "./filter.ts";
import { type LoadedPost, loadForRule, loadPosts } from "./load-posts.ts";
import { isOutsider, OUTSIDER_REACH, type Place, type Slice, threadPageOf } from "./thread-places.ts";
import { isSignedOut, type Viewer } from "./viewer.ts";

function placesOf(ids: readonly PostId[], loaded: readonly LoadedPost[]): Place[] {
  const visible = new Map(filterPosts(loaded).map((each) => [each.item.post.id, each]));
  const closed = new Set(
    loaded.filter((each) => each.thread && !maySeePlace(each)).map(({ post }) => post.id),
  );
  return ids
    .filter((id) => visible.has(id) || !closed.has(id))
    .map((id) => ({ id, visible: visible.get(id) }));
}

async function parentOf(viewer: Viewer, id: PostId): Promise<PostId | undefined> {
  return kindOf(id) === "reply" ? (await viewer.posts.load([id]))[0]?.replyTo : undefined;
}

async function walkUp(
  viewer: Viewer,
  start: PostId,
  limit: number,
): Promise<{ ids: PostId[]; hasMore: boolean }> {
  const ids: PostId[] = [];
  let next = await parentOf(viewer, start);
  for (; next && ids.length < limit; next = await parentOf(viewer, next)) ids.push(next);
  return { ids, hasMore: next !== undefined };
}

async function ancestors(ctx: Context, viewer: Viewer, start: PostId, limit: number): Promise<Slice> {
  const { ids, hasMore } = await walkUp(viewer, start, limit);
  return { places: placesOf(ids, await loadPosts(ctx, viewer, ids)), last: hasMore ? ids.at(-1) : undefined };
}

/** An outsider is shown only the ancestors that they wrote, with no placeholders for the rest. */
async function ownAncestors(ctx: Context, viewer: Viewer, start: PostId, limit: number): Promise<Slice> {
  if (isSignedOut(viewer)) return { places: [] };
  const { ids, hasMore } = await walkUp(viewer, start, OUTSIDER_REACH);
  const own = ids.filter((id) => authorOf(id) === viewer.key);
  const page = own.slice(0, limit);
  return {
    places: placesOf(page, await loadPosts(ctx, viewer, page)).filter(({ visible }) => visible),
    last: hasMore || own.length > limit ? page.at(-1) : undefined,
  };
}

export async function pageOfAncestors(
  ctx: Context,
  viewer: Viewer,
  postId: PostId,
  { limit, cursor }: PageQuery,
): Promise<Thread> {
  const cursors = cursorCodec(fields.postId, `ancestors ${postId} ${viewer.key}`);
  const start = cursor === undefined ? postId : cursors.decode(cursor);
  const isOutside = kindOf(start) === "reply" && isOutsider(viewer, await loadForRule(viewer, [start], []));
  return threadPageOf(
    viewer,
    cursors,
    await (isOutside ? ownAncestors : ancestors)(ctx, viewer, start, limit),
  );
}
