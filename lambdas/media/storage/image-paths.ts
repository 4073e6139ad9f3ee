import { createHmac } from "node:crypto";
import type { GroupId, UserKey } from "../../contract/ids.ts";
import { type ImageDetails, SIGNED_PATH } from "../../contract/images.ts";
import { mediaPrefixes } from "../../contract/storage.ts";
import { env } from "../../platform/config.ts";

/**
 * `owner/holder/media id`, where the holder is a post or one setting of an avatar. Each holder has
 * its own copy, so removing one never breaks another.
 */
export type ImagePath = string;

/** A group owns its avatar. Every other image belongs to the user who attached it. */
export type ImageOwner = UserKey | GroupId;

export function imagePath(owner: ImageOwner, holder: string, mediaId: string): ImagePath {
  return `${owner}/${holder}/${mediaId}`;
}

export function ownerOf(path: ImagePath): UserKey {
  return path.slice(0, path.indexOf("/")) as UserKey;
}

export function holderOf(path: ImagePath): string {
  return path.slice(path.indexOf("/") + 1, path.lastIndexOf("/"));
}

export function mediaIdOf(path: ImagePath): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The upload that is to become the avatar, unless it already is. */
export function newAvatarOf(
  { avatar }: { readonly avatar?: ImagePath },
  mediaId: string | null | undefined,
): string | undefined {
  return mediaId && !(avatar && mediaIdOf(avatar) === mediaId) ? mediaId : undefined;
}

export const THUMBNAIL_TYPE = "image/webp";

export function hasThumbnail({ video }: Pick<ImageDetails, "video">): boolean {
  return !video || Boolean(video.hasPoster);
}

/** Where an image's thumbnail lies, given the path or the key of the image. */
export function thumbnailOf(image: string): string {
  return `${image}.thumbnail`;
}

export function imageUrl(path: ImagePath): string {
  return `${env("publicUrl")}/${mediaPrefixes.published}${path}`;
}

const SIGNED_SECONDS = 3600;

/** A signed URL stays the same for this long, so that phones and CloudFront can cache it. */
const STABLE_SECONDS = 900;

/** Lets its holder load one object for 45 to 60 minutes, even if it is withheld. CloudFront checks the signature. */
export function signedUrlOf(key: string): string {
  const until = Math.floor(Date.now() / 1000 / STABLE_SECONDS) * STABLE_SECONDS + SIGNED_SECONDS;
  const path = `${SIGNED_PATH}/${key}`;
  const signature = createHmac("sha256", env("edgeSecret")).update(`${path} ${until}`).digest("base64url");
  return `${env("publicUrl")}${path}?until=${until}&sig=${signature}`;
}

/** The address of an image whose post is not public. It also works for an image that is still public. */
export function signedImageUrl(path: ImagePath): string {
  return signedUrlOf(mediaPrefixes.published + path);
}
