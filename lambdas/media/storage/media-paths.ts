import { createHmac } from "node:crypto";
import type { GroupId, UserKey } from "../../contract/ids.ts";
import { type MediaDetails, SIGNED_PATH } from "../../contract/media.ts";
import { mediaPrefixes } from "../../contract/storage.ts";
import { env } from "../../platform/config.ts";

/**
 * `owner/holder/media id`, where the holder is a post or one setting of an avatar. Each holder has
 * its own copy, so removing one never breaks another.
 */
export type MediaPath = string;

/** A group owns its avatar. Every other file belongs to the user who attached it. */
export type MediaOwner = UserKey | GroupId;

export function mediaPath(owner: MediaOwner, holder: string, mediaId: string): MediaPath {
  return `${owner}/${holder}/${mediaId}`;
}

export function ownerOf(path: MediaPath): UserKey {
  return path.slice(0, path.indexOf("/")) as UserKey;
}

export function holderOf(path: MediaPath): string {
  return path.slice(path.indexOf("/") + 1, path.lastIndexOf("/"));
}

export function mediaIdOf(path: MediaPath): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The upload that is to become the avatar, unless it already is. */
export function newAvatarOf(
  { avatar }: { readonly avatar?: MediaPath },
  mediaId: string | null | undefined,
): string | undefined {
  return mediaId && !(avatar && mediaIdOf(avatar) === mediaId) ? mediaId : undefined;
}

export const THUMBNAIL_TYPE = "image/webp";

export function hasThumbnail({ video }: Pick<MediaDetails, "video">): boolean {
  return !video || Boolean(video.hasPoster);
}

/** Where a file's thumbnail lies, given the file's path or key. */
export function thumbnailOf(image: string): string {
  return `${image}.thumbnail`;
}

export function mediaUrl(path: MediaPath): string {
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

/** The address of a file whose post is not public. It also works for one that is still public. */
export function signedMediaUrl(path: MediaPath): string {
  return signedUrlOf(mediaPrefixes.published + path);
}
