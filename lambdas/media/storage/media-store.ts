import { PutObjectTaggingCommand } from "@aws-sdk/client-s3";
import type { UserKey } from "../../contract/ids.ts";
import { evidenceObjects, type MediaDetails, QUARANTINE_PREFIX } from "../../contract/media.ts";
import { mediaPrefixes, withheldTag } from "../../contract/storage.ts";
import { inParallel } from "../../platform/batching.ts";
import { env } from "../../platform/config.ts";
import { noteAttachment } from "./attachment-store.ts";
import { type CleanCopy, detailsOf, invalidMedia, placeCleanCopy } from "./clean-copies.ts";
import { countAttachedBytes } from "./daily-limit.ts";
import type { MediaContext } from "./media-client.ts";
import { chargeForStoring } from "./media-costs.ts";
import {
  type MediaOwner,
  type MediaPath,
  mediaIdOf,
  mediaPath,
  ownerOf,
  thumbnailOf,
} from "./media-paths.ts";
import { listObjects, removeObjects, unlessMissing } from "./objects.ts";
import { removeUpload } from "./upload-store.ts";

// The key of a published file. A withheld one has a tag, and CloudFront may read it only for a signed URL.

export function publishedKey(path: MediaPath): string {
  return mediaPrefixes.published + path;
}

function publishedKeysOf(path: MediaPath): string[] {
  return [path, thumbnailOf(path)].map(publishedKey);
}

/** Copies what the cleaner wrote to where it is served. False if a deletion has removed it meanwhile. */
export function serveCleanCopy(
  ctx: MediaContext,
  copy: Pick<CleanCopy, "key" | "type" | "video">,
  path: MediaPath,
  isWithheld: boolean,
): Promise<boolean> {
  return placeCleanCopy(ctx, copy, { to: publishedKey(path), tag: isWithheld ? withheldTag : undefined });
}

interface Placement {
  readonly owner: MediaOwner;
  /** The post, or the setting of an avatar. */
  readonly holder: string;
  readonly field: string;
  readonly isWithheld: boolean;
}

/** Each file counts as its upload or as its clean copy, whichever is larger. */
async function countTowardsDailyLimit(ctx: MediaContext, copies: readonly CleanCopy[]): Promise<void> {
  const uploader = copies[0]?.upload?.owner;
  const bytes = copies.reduce((sum, copy) => sum + Math.max(copy.upload?.bytes ?? 0, copy.storedBytes), 0);
  if (uploader) await countAttachedBytes(ctx, uploader, bytes);
}

/** Serves clean copies as one holder's media. No upload's own bytes are ever served. */
export async function publishMedia(
  ctx: MediaContext,
  copies: readonly CleanCopy[],
  { owner, holder, field, isWithheld }: Placement,
): Promise<MediaDetails[]> {
  const pathOf = ({ mediaId }: CleanCopy): MediaPath => mediaPath(owner, holder, mediaId);
  await inParallel(copies, (copy) => noteAttachment(ctx, pathOf(copy), field));
  await countTowardsDailyLimit(ctx, copies);
  return inParallel(copies, async (copy) => {
    chargeForStoring(copy.storedBytes);
    if (!(await serveCleanCopy(ctx, copy, pathOf(copy), isWithheld))) throw invalidMedia(field, copy.mediaId);
    return detailsOf(copy);
  });
}

/** Withholds files from their unsigned URLs, or serves them. True if a call was retried, and so may land again. */
export async function setWithheld(
  ctx: MediaContext,
  paths: readonly MediaPath[],
  isWithheld: boolean,
): Promise<boolean> {
  const Tagging = { TagSet: isWithheld ? [{ Key: withheldTag.key, Value: withheldTag.value }] : [] };
  const answers = await inParallel(paths.flatMap(publishedKeysOf), (Key) =>
    unlessMissing(ctx.s3.send(new PutObjectTaggingCommand({ Bucket: env("mediaBucket"), Key, Tagging }))),
  );
  return answers.some((answer) => (answer?.$metadata.attempts ?? 1) > 1);
}

/** Removes published files and their uploads. Sources go before their copies, so that no copy is made again. */
export async function removeMedia(ctx: MediaContext, paths: readonly MediaPath[]): Promise<void> {
  await inParallel(paths, (path) => removeUpload(ctx, ownerOf(path), mediaIdOf(path)));
  await removeObjects(ctx, paths.flatMap(publishedKeysOf));
  await removeObjects(
    ctx,
    paths.map((path) => QUARANTINE_PREFIX + path),
  );
}

/** The keys of some of a user's objects, reports' copies of their images among them. Empty once there are none. */
export async function someObjectsOf(ctx: MediaContext, owner: UserKey, limit: number): Promise<string[]> {
  const prefixes = [...Object.values(mediaPrefixes), evidenceObjects.prefix, QUARANTINE_PREFIX];
  return (await inParallel(prefixes, (prefix) => listObjects(ctx, `${prefix}${owner}/`, limit))).flat();
}
