import { writeFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import { limits } from "../../contract/limits.ts";
import {
  ACCEPTED_IN_A_POST,
  type CleanedMedia,
  type CleaningAnswer,
  type CleaningRequest,
  VIDEO_TYPE,
} from "../../contract/media.ts";
import { env } from "../../platform/config.ts";
import { Problem } from "../../platform/errors.ts";
import { THUMBNAIL_TYPE, thumbnailOf } from "../storage/media-paths.ts";
import { type BucketContext, hasObject, openObject, removeObjects } from "../storage/objects.ts";
import { putFile } from "../storage/put-file.ts";
import { cleanImage, cleanPoster } from "./clean-image.ts";
import { cleanVideo, isVideoContainer } from "./clean-video.ts";
import { NOT_AN_IMAGE, refusal } from "./refusal.ts";
import { type LocalFile, readBytes, withTemporaryFile } from "./temporary-file.ts";

function notAnImageOf(maxBytes: number): Problem {
  return refusal(`${NOT_AN_IMAGE} of at most ${maxBytes} bytes`);
}

function put(ctx: BucketContext, Key: string, Body: Buffer, ContentType: string): Promise<unknown> {
  return ctx.s3.send(new PutObjectCommand({ Bucket: env("mediaBucket"), Key, Body, ContentType }));
}

async function writeImage(
  ctx: BucketContext,
  { target, maxBytes = limits.imageBytes, acceptsDamage }: CleaningRequest,
  original: LocalFile,
): Promise<CleanedMedia> {
  if (original.bytes > maxBytes) throw notAnImageOf(maxBytes);
  const uploaded = readBytes(original.file, 0, original.bytes);
  const { bytes, thumbnail, ...measures } = await cleanImage(uploaded, acceptsDamage);
  await Promise.all([
    put(ctx, target, bytes, measures.type),
    put(ctx, thumbnailOf(target), thumbnail, THUMBNAIL_TYPE),
  ]);
  return { ...measures, storedBytes: bytes.length + thumbnail.length };
}

async function posterAt(
  ctx: BucketContext,
  key: string,
  maxBytes: number = limits.imageBytes,
): Promise<Buffer> {
  try {
    const object = await openObject(ctx, key, maxBytes);
    if (!object) throw refusal("is not a finished upload of this user, or has expired");
    if (!object.body) throw notAnImageOf(maxBytes);
    return await cleanPoster(await buffer(object.body));
  } catch (error) {
    throw error instanceof Problem ? refusal(`has a poster that ${error.message}`) : error;
  }
}

async function writeVideo(
  ctx: BucketContext,
  { target, maxBytes, poster }: CleaningRequest,
  original: LocalFile,
): Promise<CleanedMedia> {
  const thumbnail = poster === undefined ? undefined : await posterAt(ctx, poster, maxBytes);
  return withTemporaryFile(async (file) => {
    const { seconds, ...size } = await cleanVideo(original, file);
    const bytes = await putFile(ctx, target, file, VIDEO_TYPE);
    if (thumbnail) await put(ctx, thumbnailOf(target), thumbnail, THUMBNAIL_TYPE);
    const video = { seconds, ...(thumbnail && { hasPoster: true as const }) };
    return { type: VIDEO_TYPE, ...size, video, storedBytes: bytes + (thumbnail?.length ?? 0) };
  });
}

async function clean(ctx: BucketContext, request: CleaningRequest): Promise<CleaningAnswer> {
  const {
    source,
    target,
    acceptsVideo,
    maxBytes = acceptsVideo ? limits.videoBytes : limits.imageBytes,
  } = request;
  const object = await openObject(ctx, source, maxBytes);
  if (!object) return { outcome: "missing" };
  const { body, bytes } = object;
  if (!body)
    throw acceptsVideo ? refusal(`has ${bytes} bytes, and may have ${maxBytes}`) : notAnImageOf(maxBytes);

  const cleaned = await withTemporaryFile(async (file) => {
    await writeFile(file, body);
    const isVideo = acceptsVideo && (await isVideoContainer({ file, bytes }));
    return (isVideo ? writeVideo : writeImage)(ctx, request, { file, bytes });
  });
  if (await hasObject(ctx, source)) return { outcome: "cleaned", ...cleaned };
  // The source was deleted meanwhile, so remove the copies too.
  await removeObjects(ctx, [target, thumbnailOf(target)]);
  return { outcome: "missing" };
}

/** Writes a clean copy of an object, and its thumbnail, where neither is served. The bytes decide what kind it is. */
export function cleanObject(ctx: BucketContext, request: CleaningRequest): Promise<CleaningAnswer> {
  return clean(ctx, request).catch((error: unknown) => {
    if (!(error instanceof Problem)) throw error;
    if (!request.acceptsVideo) return { outcome: "refused", cause: error.message };
    const cause = error.message === NOT_AN_IMAGE ? "is in another format" : error.message;
    return { outcome: "refused", cause: `${cause}; ${ACCEPTED_IN_A_POST}` };
  });
}
