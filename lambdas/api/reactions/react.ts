import { admitWriter } from "../../accounts/auth/sign-in.ts";
import { findKind } from "../../contract/reactions.ts";
import { routes } from "../../contract/routes.ts";
import { like, unlike } from "../../engagement/reactions/reaction-store.ts";
import { repost, undoRepost } from "../../engagement/reactions/reposts.ts";
import { deliver } from "../../feed/home/inbox-store.ts";
import { bestEffort } from "../../platform/degrade.ts";
import { Problem } from "../../platform/errors.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { outdateCachedPostNow } from "../../posts/cache/memory/outdate-posts.ts";
import { targetIdOf } from "../../reading/find-post.ts";
import { openViewer } from "../../reading/viewer.ts";
import { findReactable, findShareable } from "../../writing/permissions.ts";

function checkedKind(kinds: readonly string[], given: string | null | undefined): string | undefined {
  if (given === undefined || given === null) return undefined;
  const kind = findKind(kinds, given);
  if (!kind) throw new Problem("invalid_request", `reaction: must be one of ${kinds.join(" ")}`);
  return kind;
}

export const likePost = endpoint(
  routes.likePost,
  async (ctx: CacheContext, { caller, params, body, now }) => {
    const kind = checkedKind(ctx.settings.reactions, body.reaction);
    const liker = await admitWriter(ctx, caller, now);
    const target = await findReactable(await openViewer(ctx, liker.key), params.post_id);
    await like(ctx, liker, target.item.post.id, kind);
    return { status: 204 };
  },
);

export const unlikePost = endpoint(routes.unlikePost, async (ctx: CacheContext, { caller, params, now }) => {
  const liker = await admitWriter(ctx, caller, now);
  await unlike(ctx, liker, await targetIdOf(await openViewer(ctx, liker.key), params.post_id));
  return { status: 204 };
});

export const repostPost = endpoint(routes.repostPost, async (ctx: CacheContext, { caller, params, now }) => {
  const reposter = await admitWriter(ctx, caller, now);
  const original = await findShareable(await openViewer(ctx, reposter.key), params.post_id);
  const postId = await repost(ctx, reposter, original.item.post.id);
  await bestEffort("show a repost to its author", deliver(ctx, [{ reader: reposter.key, postId }]));
  return { status: 204 };
});

export const unrepostPost = endpoint(
  routes.unrepostPost,
  async (ctx: CacheContext, { caller, params, now }) => {
    const reposter = await admitWriter(ctx, caller, now);
    const original = await targetIdOf(await openViewer(ctx, reposter.key), params.post_id);
    const tombstone = await undoRepost(ctx, reposter, original);
    if (tombstone) await outdateCachedPostNow(ctx, tombstone);
    return { status: 204 };
  },
);
