import type { GroupAccess } from "../contract/audiences.ts";
import { type GroupId, randomToken } from "../contract/ids.ts";
import type { CleanCopy } from "../media/storage/clean-copies.ts";
import type { MediaContext } from "../media/storage/media-client.ts";
import { type MediaPath, mediaPath } from "../media/storage/media-paths.ts";
import { publishedKey, publishMedia } from "../media/storage/media-store.ts";
import { listObjects, removeObjects } from "../media/storage/objects.ts";
import { schedule } from "../platform/messaging/tasks.ts";
import { isLiveGroup, type StoredGroup } from "./group.ts";

/** Serves a clean copy as a group's avatar, and returns its path. A secret group's is served only at signed addresses. */
export async function publishGroupAvatar(
  ctx: MediaContext,
  { id: owner, access }: { readonly id: GroupId; readonly access: GroupAccess },
  copy: CleanCopy,
): Promise<MediaPath> {
  const holder = `avatar_${randomToken(8)}`;
  await publishMedia(ctx, [copy], {
    owner,
    holder,
    field: "avatar_media_id",
    isWithheld: access === "secret",
  });
  return mediaPath(owner, holder, copy.mediaId);
}

/** Removes an image that a request has published, if another request's write kept it from becoming the avatar. */
export async function detachIfUnused(
  ctx: MediaContext,
  avatar: MediaPath | undefined,
  group: StoredGroup | undefined,
): Promise<void> {
  if (avatar && !(isLiveGroup(group) && group.avatar === avatar))
    await schedule(ctx, [{ type: "images.detached", paths: [avatar] }]);
}

/** Removes a deleted group's avatar, and any that a request published before it crashed. */
export async function removeGroupImages(ctx: MediaContext, group: GroupId): Promise<void> {
  await removeObjects(ctx, await listObjects(ctx, publishedKey(`${group}/`)));
}
