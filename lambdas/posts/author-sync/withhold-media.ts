import { isPresent } from "../../accounts/profiles/account.ts";
import { getAccount } from "../../accounts/profiles/account-store.ts";
import type { MediaHolder } from "../../contract/domain-events.ts";
import { isLiveGroup, isSecretGroup } from "../../groups/group.ts";
import { getGroup } from "../../groups/group-store.ts";
import type { MediaContext } from "../../media/storage/media-client.ts";
import type { MediaPath } from "../../media/storage/media-paths.ts";
import { setWithheld } from "../../media/storage/media-store.ts";
import { LAST_LANDING_SECONDS } from "../../media/storage/objects.ts";
import { schedule } from "../../platform/messaging/tasks.ts";
import { withholdsMedia } from "../store/attach-media.ts";
import { mediaOf } from "../store/attachments.ts";
import { getPost } from "../store/post-store.ts";

interface CurrentMedia {
  readonly paths: readonly MediaPath[];
  readonly isWithheld: boolean;
}

/** The images that a post, an account or a group has now, and whether they should be withheld. */
export async function currentMediaOf(
  ctx: MediaContext,
  { user, postId, group: groupId }: MediaHolder,
): Promise<CurrentMedia | undefined> {
  if (postId) {
    const post = await getPost(ctx, postId);
    return post && !post.deleted ? { paths: mediaOf(post), isWithheld: withholdsMedia(post) } : undefined;
  }
  if (groupId) {
    const group = await getGroup(ctx, groupId);
    return isLiveGroup(group) && group.avatar
      ? { paths: [group.avatar], isWithheld: isSecretGroup(group) }
      : undefined;
  }
  const account = user && (await getAccount(ctx, user, "strong"));
  if (!isPresent(account) || !account.avatar) return undefined;
  return { paths: [account.avatar], isWithheld: Boolean(account.suspended) };
}

/**
 * Withholds a post's images while it is not public, a secret group's avatar, and any image while its owner is suspended.
 * Serves them otherwise. S3 cannot tag conditionally, so this runs again whenever its write might land after a later one.
 */
export async function reconcileWithholding(ctx: MediaContext, holder: MediaHolder): Promise<void> {
  const images = await currentMediaOf(ctx, holder);
  if (!images) return;
  const again = { ...holder, type: "image-access.changed" } as const;
  if (await setWithheld(ctx, images.paths, images.isWithheld))
    await schedule(ctx, [again], LAST_LANDING_SECONDS);
  const now = await currentMediaOf(ctx, holder);
  if (now && now.isWithheld !== images.isWithheld) await schedule(ctx, [again]);
}
