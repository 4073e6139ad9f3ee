import { admitWriter } from "../../accounts/auth/sign-in.ts";
import { routes } from "../../contract/routes.ts";
import { faultOfVote, setVote } from "../../engagement/reactions/vote-store.ts";
import { Problem } from "../../platform/errors.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import type { StoredPost } from "../../posts/store/post.ts";
import { closingTimeOf } from "../../posts/store/post-body.ts";
import { filterPosts } from "../../reading/filter.ts";
import { missingPost, targetIdOf } from "../../reading/find-post.ts";
import { loadForCheck } from "../../reading/load-posts.ts";
import { openViewer } from "../../reading/viewer.ts";
import { findReactable } from "../../writing/permissions.ts";

function hasClosed(post: StoredPost, now: number): boolean {
  return !post.deleted && post.poll !== undefined && now >= closingTimeOf(post.id, post.poll);
}

const pollClosed = (): Problem => new Problem("poll_closed", "post_id: its poll has closed");

export const vote = endpoint(routes.vote, async (ctx: CacheContext, { caller, params, body, now }) => {
  const voter = await admitWriter(ctx, caller, now);
  const { post } = (await findReactable(await openViewer(ctx, voter.key), params.post_id)).item;
  if (!post.poll) throw new Problem("invalid_request", "post_id: the post has no poll");
  const fault = faultOfVote(post.poll, body.choices);
  if (fault) throw new Problem("invalid_request", `choices: ${fault}`);
  if (hasClosed(post, now)) throw pollClosed();
  await setVote(ctx, voter, post.id, body.choices);
  return { status: 204 };
});

export const withdrawVote = endpoint(
  routes.withdrawVote,
  async (ctx: CacheContext, { caller, params, now }) => {
    const voter = await admitWriter(ctx, caller, now);
    const viewer = await openViewer(ctx, voter.key);
    const postId = await targetIdOf(viewer, params.post_id);
    const [post] = await viewer.posts.load([postId]);
    if (!post && viewer.posts.partial) throw missingPost(viewer);
    if (!post || !hasClosed(post, now)) await setVote(ctx, voter, postId);
    // Someone who may not see the post gets the same answer whatever has become of it.
    else if (filterPosts(await loadForCheck(viewer, [postId])).length > 0) throw pollClosed();
    return { status: 204 };
  },
);
