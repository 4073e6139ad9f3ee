import { PutObjectCommand } from "@aws-sdk/client-s3";
import { createPresignedPost, type PresignedPost } from "@aws-sdk/s3-presigned-post";
import type { UserKey } from "../../contract/ids.ts";
import { limits } from "../../contract/limits.ts";
import { isVideoType, type UploadRequest } from "../../contract/media.ts";
import { mediaPrefixes } from "../../contract/storage.ts";
import { isBlank } from "../../contract/visible-text.ts";
import { env } from "../../platform/config.ts";
import type { MediaContext } from "./media-client.ts";
import { chargeForUpload } from "./media-costs.ts";
import { getObject, listObjects, type ObjectDescription, removeObjects } from "./objects.ts";

// An upload, its alt text and its clean copies are never served, and expire. The form can write only the upload.

const FORM_SECONDS = 15 * 60;

export function uploadKey(owner: UserKey, mediaId: string): string {
  return `${mediaPrefixes.uploads}${owner}/${mediaId}`;
}

const altKey = (owner: UserKey, mediaId: string): string => `${uploadKey(owner, mediaId)}.alt`;

/** Where the cleaner writes. `name` tells one clean copy of an upload from another. */
export function cleanCopyKey(owner: UserKey, mediaId: string, name: string): string {
  return `${uploadKey(owner, mediaId)}.clean.${name}`;
}

export async function createUploadForm(
  ctx: MediaContext,
  owner: UserKey,
  mediaId: string,
  { content_type, alt, poster_media_id }: UploadRequest,
): Promise<PresignedPost> {
  const Bucket = env("mediaBucket");
  const isVideo = isVideoType(content_type);
  await chargeForUpload(isVideo);
  // An object of its own, because an object's metadata holds only 2 KB.
  if (alt && !isBlank(alt))
    await ctx.s3.send(new PutObjectCommand({ Bucket, Key: altKey(owner, mediaId), Body: alt }));
  return createPresignedPost(ctx.s3, {
    Bucket,
    Key: uploadKey(owner, mediaId),
    Fields: {
      "Content-Type": content_type,
      ...(poster_media_id && { "x-amz-meta-poster": poster_media_id }),
    },
    Conditions: [["content-length-range", 1, isVideo ? limits.videoBytes : limits.imageBytes]],
    Expires: FORM_SECONDS,
  });
}

/** The key of the upload that a video's form named as its poster. The form's signature covers that field. */
export function posterKeyOf(owner: UserKey, { metadata }: ObjectDescription): string | undefined {
  return metadata?.poster && uploadKey(owner, metadata.poster);
}

export async function getAlt(
  ctx: MediaContext,
  owner: UserKey,
  mediaId: string,
): Promise<string | undefined> {
  return (await getObject(ctx, altKey(owner, mediaId)))?.toString();
}

/** Removes the upload before its clean copies, so that none is made again. */
export async function removeUpload(ctx: MediaContext, owner: UserKey, mediaId: string): Promise<void> {
  const key = uploadKey(owner, mediaId);
  await removeObjects(ctx, [key]);
  await removeObjects(ctx, await listObjects(ctx, `${key}.`));
}
