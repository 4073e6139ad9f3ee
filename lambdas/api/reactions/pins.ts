import { admitWriter } from "../../accounts/auth/sign-in.ts";
import { authorOf, groupOf, type PostId, userKeyOf } from "../../contract/ids.ts";
import { routes } from "../../contract/routes.ts";
import { requireRank } from "../../groups/roles.ts";
import { Problem } from "../../platform/errors.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { pin, unpin } from "../../posts/pins/pin-store.ts";
import { findTarget, targetIdOf } from "../../reading/find-post.ts";
import { readGroupPins, readUserPins } from "../../reading/pin-pages.ts";
import type { Viewer } from "../../reading/viewer.ts";
import { openViewer, signInViewer } from "../../reading/viewer.ts";

/** It goes by the post's id alone, so its refusal tells nothing about the post. */
async function requireRightToPin({ key, roles }: Viewer, postId: PostId): Promise<void> {
  const group = groupOf(postId);
  if (group) requireRank((await roles.read([group]))(group), "admin", "post_id");
  else if (authorOf(postId) !== key)
    throw new Problem("forbidden", "post_id: only its author may pin a post");
}

export const pinPost = endpoint(routes.pinPost, async (ctx: CacheContext, { caller, params, now }) => {
  const writer = await admitWriter(ctx, caller, now);
  const viewer = await openViewer(ctx, writer.key);
  const { id } = (await findTarget(viewer, params.post_id)).item.post;
  await requireRightToPin(viewer, id);
  await pin(ctx, writer, id);
  return { status: 204 };
});

export const unpinPost = endpoint(routes.unpinPost, async (ctx: CacheContext, { caller, params, now }) => {
  const writer = await admitWriter(ctx, caller, now);
  const viewer = await openViewer(ctx, writer.key);
  const id = await targetIdOf(viewer, params.post_id);
  await requireRightToPin(viewer, id);
  await unpin(ctx, writer, id);
  return { status: 204 };
});

export const listUserPins = endpoint(
  routes.listUserPins,
  async (ctx: CacheContext, { caller, params, query }) => ({
    status: 200,
    body: await readUserPins(await signInViewer(ctx, caller), userKeyOf(params.user_id), query),
  }),
);

export const listGroupPins = endpoint(
  routes.listGroupPins,
  async (ctx: CacheContext, { caller, params, query }) => ({
    status: 200,
    body: await readGroupPins(await signInViewer(ctx, caller), params.group_id, query),
  }),
);
