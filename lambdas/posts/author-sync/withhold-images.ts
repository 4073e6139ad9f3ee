import { isPresent } from "../../accounts/profiles/account.ts";
import { getAccount } from "../../accounts/profiles/account-store.ts";
import type { ImageHolder } from "../../contract/domain-events.ts";
import { isLiveGroup, isSecretGroup } from "../../groups/group.ts";
import { getGroup } from "../../groups/group-store.ts";
import type { ImageContext } from "../../media/storage/image-client.ts";
import type { ImagePath } from "../../media/storage/image-paths.ts";
import { setWithheld } from "../../media/storage/image-store.ts";
import { LAST_LANDING_SECONDS } from "../../media/storage/objects.ts";
import { schedule } from "../../platform/messaging/tasks.ts";
import { withholdsImages } from "../store/attach-images.ts";
import { imagesOf } from "../store/attachments.ts";
import { getPost } from "../store/post-store.ts";

interface CurrentImages {
  readonly paths: readonly ImagePath[];
  readonly isWithheld: boolean;
}

/** The images that a post, an account or a group has now, and whether they should be withheld. */
export async function currentImagesOf(
  ctx: ImageContext,
  { user, postId, group: groupId }: ImageHolder,
): Promise<CurrentImages | undefined> {
  if (postId) {
    const post = await getPost(ctx, postId);
    return post && !post.deleted ? { paths: imagesOf(post), isWithheld: withholdsImages(post) } : undefined;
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
export async function reconcileWithholding(ctx: ImageContext, holder: ImageHolder): Promise<void> {
  const images = await currentImagesOf(ctx, holder);
  if (!images) return;
  const again = { ...holder, type: "image-access.changed" } as const;
  if (await setWithheld(ctx, images.paths, images.isWithheld))
    await schedule(ctx, [again], LAST_LANDING_SECONDS);
  const now = await currentImagesOf(ctx, holder);
  if (now && now.isWithheld !== images.isWithheld) await schedule(ctx, [again]);
}
