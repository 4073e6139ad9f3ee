import { admitWriter } from "../../accounts/auth/sign-in.ts";
import { routes } from "../../contract/routes.ts";
import { setDismissal } from "../../feed/for-you/dismissal-store.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { findTarget, targetIdOf } from "../../reading/find-post.ts";
import { openViewer } from "../../reading/viewer.ts";

export const dismissPost = endpoint(
  routes.dismissPost,
  async (ctx: CacheContext, { caller, params, now }) => {
    const user = await admitWriter(ctx, caller, now);
    const target = await findTarget(await openViewer(ctx, user.key), params.post_id);
    await setDismissal(ctx, user, target.item.post.id, true);
    return { status: 204 };
  },
);

export const undismissPost = endpoint(
  routes.undismissPost,
  async (ctx: CacheContext, { caller, params, now }) => {
    const user = await admitWriter(ctx, caller, now);
    await setDismissal(ctx, user, await targetIdOf(await openViewer(ctx, user.key), params.post_id), false);
    return { status: 204 };
  },
);
