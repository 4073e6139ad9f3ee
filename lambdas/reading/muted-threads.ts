import type { PostId, UserKey } from "../contract/ids.ts";
import type { Post } from "../contract/posts.ts";
import { findRootIds, type ThreadSource } from "../engagement/threads/find-roots.ts";
import type { Context } from "../platform/context.ts";
import type { StoredPost } from "../posts/store/post.ts";
import { mutedThreadsAmong } from "../preferences/thread-mute-store.ts";
import type { VisiblePost } from "./filter.ts";
import { presentPost } from "./present.ts";
import type { Viewer } from "./viewer.ts";

/** The ids of those of these posts that are in a thread that the user has muted. */
export async function postsInMutedThreads(
  ctx: Context,
  source: ThreadSource,
  user: UserKey,
  posts: readonly StoredPost[],
): Promise<Set<PostId>> {
  const rootIds = await findRootIds(source, posts);
  const muted = await mutedThreadsAmong(ctx, user, [...rootIds.values()]);
  return new Set([...rootIds].flatMap(([id, rootId]) => (muted.has(rootId) ? [id] : [])));
}

/** For posts that were asked for by id: returns a presenter that adds `thread_muted`. A repost has its original's. */
export async function postPresenterFor(
  viewer: Viewer,
  posts: readonly VisiblePost[],
): Promise<(post: VisiblePost) => Post> {
  const subjectOf = ({ item: { post, original } }: VisiblePost): StoredPost =>
    post.repostOf && original ? original.item.post : post;
  const subjects = viewer.mutesThreads ? posts.map(subjectOf) : [];
  const muted = await postsInMutedThreads(viewer.ctx, viewer.posts, viewer.key, subjects);
  return (each) => ({ ...presentPost(each), thread_muted: muted.has(subjectOf(each).id) });
}
