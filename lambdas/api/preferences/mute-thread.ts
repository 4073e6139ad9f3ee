import { invalidateView } from "../../accounts/activity/head-store.ts";
import { admitWriter } from "../../accounts/auth/sign-in.ts";
import type { Account } from "../../accounts/profiles/account.ts";
import { noteThreadMute } from "../../accounts/profiles/account-store.ts";
import type { PostId } from "../../contract/ids.ts";
import { routes } from "../../contract/routes.ts";
import { findRootIds } from "../../engagement/threads/find-roots.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { setThreadMuted } from "../../preferences/thread-mute-store.ts";
import { findTarget, missingPost, targetIdOf } from "../../reading/find-post.ts";
import { openViewer, type Viewer } from "../../reading/viewer.ts";

async function setMuted(viewer: Viewer, user: Account, id: PostId, muted: boolean): Promise<void> {
  const rootId = (await findRootIds(viewer.posts, await viewer.posts.load([id]))).get(id);
  if (rootId) await setThreadMuted(viewer.ctx, user, rootId, muted);
  else if (muted || viewer.posts.partial) throw missingPost(viewer);
}

export const muteThread = endpoint(routes.muteThread, async (ctx: CacheContext, { caller, params, now }) => {
  const user = await admitWriter(ctx, caller, now);
  const viewer = await openViewer(ctx, user.key);
  await setMuted(viewer, user, (await findTarget(viewer, params.post_id)).item.post.id, true);
  // Background work does this too, but the caller's next read must show the change.
  if (!user.mutesThreads) {
    await noteThreadMute(ctx, user);
    await invalidateView(ctx, user.key);
  }
  return { status: 204 };
});

export const unmuteThread = endpoint(
  routes.unmuteThread,
  async (ctx: CacheContext, { caller, params, now }) => {
    const user = await admitWriter(ctx, caller, now);
    const viewer = await openViewer(ctx, user.key);
    await setMuted(viewer, user, await targetIdOf(viewer, params.post_id), false);
    return { status: 204 };
  },
);
