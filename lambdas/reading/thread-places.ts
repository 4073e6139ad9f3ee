import { isPostId, kindOf, type PostId } from "../contract/ids.ts";
import type { Thread, ThreadItem } from "../contract/posts.ts";
import type { CursorCodec } from "../platform/http/cursor.ts";
import { filterPosts, maySeeThreadOf, type VisiblePost } from "./filter.ts";
import { missingPost } from "./find-post.ts";
import { type LoadedPost, loadForRule } from "./load-posts.ts";
import { presentPost } from "./present.ts";
import type { Viewer } from "./viewer.ts";

/** How many posts a request searches for an outsider's own replies. An outsider is not in the thread's audience. */
export const OUTSIDER_REACH = 100;

/** One place in a thread. It has no post where that is deleted, or hidden from the viewer. */
export interface Place {
  readonly id: PostId;
  readonly visible?: VisiblePost;
}

export interface Slice {
  readonly places: Place[];
  /** The id after which the list continues. */
  readonly last?: PostId;
}

/** Whether the viewer is outside these replies' audience, and so must learn nothing about others' replies. */
export function isOutsider(viewer: Viewer, replies: readonly LoadedPost[]): boolean {
  if (replies.length === 0 || replies.some(maySeeThreadOf)) return false;
  if (viewer.posts.partial) throw missingPost(viewer);
  return true;
}

function present({ id, visible }: Place): ThreadItem {
  return { post_id: id, post: visible ? presentPost(visible) : null };
}

export function threadPageOf(viewer: Viewer, cursors: CursorCodec<PostId>, { places, last }: Slice): Thread {
  const write = last === places.at(-1)?.id ? cursors.encode : cursors.seal;
  return {
    items: places.map(present),
    next_cursor: last ? write(last) : null,
    partial: viewer.posts.partial || undefined,
  };
}

/** The post whose thread an id names. A visible repost stands for its original. Undefined for a malformed id. */
export async function threadIdOf(viewer: Viewer, id: string): Promise<PostId | undefined> {
  if (!isPostId(id)) return undefined;
  const [repost] = kindOf(id) === "repost" ? filterPosts(await loadForRule(viewer, [id])) : [];
  return repost?.item.post.repostOf ?? id;
}
