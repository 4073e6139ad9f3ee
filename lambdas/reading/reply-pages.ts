import * as fields from "../contract/fields.ts";
import { boundAt, createdAtOf, type PostId } from "../contract/ids.ts";
import { limits } from "../contract/limits.ts";
import type { RepliesQuery, Thread } from "../contract/posts.ts";
import { hasListedReplies, listReplyIds } from "../engagement/threads/thread-store.ts";
import { inParallel } from "../platform/batching.ts";
import type { Context } from "../platform/context.ts";
import { type CursorCodec, cursorCodec } from "../platform/http/cursor.ts";
import type { StoredPost } from "../posts/store/post.ts";
import { readRepliesAfter } from "../posts/store/post-store.ts";
import { filterPosts, maySeePlace } from "./filter.ts";
import { type LoadedPost, loadPosts } from "./load-posts.ts";
import { isOutsider, OUTSIDER_REACH, type Place, type Slice, threadPageOf } from "./thread-places.ts";
import { isSignedOut, type Viewer } from "./viewer.ts";

const MAX_ROUNDS = 3;

interface Reply extends Place {
  /** False until a reply to it has been counted. */
  readonly isAnswered: boolean;
}

interface Replies extends Slice {
  readonly places: Reply[];
}

/** The replies to a post, from the start or after one of them. */
interface Stretch {
  readonly parent: PostId;
  readonly after?: PostId;
}

/** The count answers for most posts. At zero, deleted or hidden replies may still have live ones under them. */
async function hasReplies(ctx: Context, { id, replyCount }: StoredPost): Promise<boolean> {
  return replyCount !== undefined && (replyCount > 0 || (await hasListedReplies(ctx, id, "eventual")));
}

/** A reply that cannot be shown is listed only if the thread goes on under it. */
async function listedAmong(ctx: Context, loaded: readonly LoadedPost[]): Promise<Reply[]> {
  const listed = await inParallel(loaded, async (each) => {
    const [visible] = filterPosts([each]);
    const isListed = visible || (maySeePlace(each) && (await hasReplies(ctx, each.post)));
    return isListed ? [{ id: each.post.id, visible, isAnswered: each.post.replyCount !== undefined }] : [];
  });
  return listed.flat();
}

/** Finds an outsider's replies among their own replies. Even empty pages of the thread would reveal its length. */
async function ownReplies(
  viewer: Viewer,
  { parent, after }: Stretch,
  limit: number,
  reach: number,
): Promise<Replies> {
  const { ctx } = viewer;
  if (isSignedOut(viewer)) return { places: [] };
  const from = after ?? boundAt(createdAtOf(parent));
  const { posts, next } = await readRepliesAfter(ctx, viewer.key, parent, from, reach);
  const ids = posts.filter((post) => post.replyTo === parent && !post.deleted).map(({ id }) => id);
  const listed = await listedAmong(ctx, await loadPosts(ctx, viewer, ids.slice(0, limit)));
  return {
    places: listed.filter(({ visible }) => visible),
    last: ids.length > limit ? ids[limit - 1] : next,
  };
}

/** Up to `limit` replies of each stretch. Each round loads the posts of all of them together. */
async function repliesIn(viewer: Viewer, stretches: readonly Stretch[], limit: number): Promise<Replies[]> {
  const { ctx } = viewer;
  const reach = Math.max(limit, Math.ceil(OUTSIDER_REACH / stretches.length));
  const lists = stretches.map((stretch) => ({
    stretch,
    places: [] as Reply[],
    last: stretch.after,
    isDone: false,
  }));
  for (let round = 0; round < MAX_ROUNDS && lists.some(({ isDone }) => !isDone); round++) {
    const reads = await inParallel(
      lists.filter(({ isDone }) => !isDone),
      async (list) => {
        const wanted = limit - list.places.length;
        // One more than is wanted tells whether the list goes on.
        const { items } = await listReplyIds(ctx, list.stretch.parent, {
          after: list.last,
          limit: wanted + 1,
        });
        return { list, ids: items.slice(0, wanted), hasMore: items.length > wanted };
      },
    );
    const all = await loadPosts(
      ctx,
      viewer,
      reads.flatMap(({ ids }) => ids),
    );
    await inParallel(reads, async ({ list, ids, hasMore }) => {
      const loaded = all.filter(({ post }) => ids.includes(post.id));
      if (isOutsider(viewer, loaded)) {
        Object.assign(
          list,
          { last: undefined, isDone: true },
          await ownReplies(viewer, list.stretch, limit, reach),
        );
        return;
      }
      list.places.push(...(await listedAmong(ctx, loaded)));
      list.last = hasMore ? ids.at(-1) : undefined;
      list.isDone = !hasMore || list.places.length === limit;
    });
  }
  return lists;
}

function cursorsFor(viewer: Viewer, parent: PostId): CursorCodec<PostId> {
  return cursorCodec(fields.postId, `replies ${parent} ${viewer.key}`);
}

/** The first replies under each of these, by its id. Those that nobody has answered cost no read. */
async function nestedPagesOf(viewer: Viewer, replies: readonly Reply[]): Promise<Map<string, Thread>> {
  const answered = replies.filter(({ isAnswered }) => isAnswered).map(({ id }) => ({ parent: id }));
  const slices = await repliesIn(viewer, answered, limits.nestedReplies);
  return new Map(
    answered.map(({ parent }, n) => [
      parent,
      threadPageOf(viewer, cursorsFor(viewer, parent), slices[n] as Replies),
    ]),
  );
}

/** Never reads the parent, so the answer does not reveal whether that is visible, hidden, deleted or unknown. */
export async function pageOfReplies(
  viewer: Viewer,
  parent: PostId,
  { limit, cursor, depth }: RepliesQuery,
): Promise<Thread> {
  const cursors = cursorsFor(viewer, parent);
  const after = cursor === undefined ? undefined : cursors.decode(cursor);
  const [slice = { places: [] }] = await repliesIn(viewer, [{ parent, after }], limit);
  if (depth === 1) return threadPageOf(viewer, cursors, slice);
  const nested = await nestedPagesOf(viewer, slice.places);
  const page = threadPageOf(viewer, cursors, slice);
  const items = page.items.map((item) => {
    const { items: replies = [], next_cursor = null } = nested.get(item.post_id) ?? {};
    return { ...item, replies, replies_cursor: next_cursor };
  });
  return { ...page, items };
}
