import { randomToken, type UserKey } from "../../contract/ids.ts";
import { limits } from "../../contract/limits.ts";
import {
  ACCEPTED_IN_A_POST,
  type CleanedMedia,
  type CleaningRequest,
  type MediaDetails,
  VIDEO_TYPE,
} from "../../contract/media.ts";
import { inParallel } from "../../platform/batching.ts";
import { bestEffort } from "../../platform/degrade.ts";
import { Problem } from "../../platform/errors.ts";
import { type CleaningContext, invokeCleaner } from "./cleaner.ts";
import { requireRoomToday } from "./daily-limit.ts";
import { reserveForMedia } from "./media-costs.ts";
import { hasThumbnail, THUMBNAIL_TYPE, thumbnailOf } from "./media-paths.ts";
import {
  type BucketContext,
  type Copy,
  copyObject,
  describeObject,
  hasObject,
  removeObjects,
} from "./objects.ts";
import { cleanCopyKey, getAlt, posterKeyOf, uploadKey } from "./upload-store.ts";

/** An upload as rewritten by the cleaner. It is stored at `key`, beside its thumbnail, and is not served. */
export interface CleanCopy extends CleanedMedia {
  readonly mediaId: string;
  readonly key: string;
  readonly alt?: string;
  /** Whose it is, and how large it was. Absent for a file that has been attached already. */
  readonly upload?: { readonly owner: UserKey; readonly bytes: number };
}

export function detailsOf({ width, height, alt, video }: MediaDetails): MediaDetails {
  return { width, height, ...(alt && { alt }), ...(video && { video }) };
}

export interface Attachments {
  readonly owner: UserKey;
  readonly mediaIds: readonly string[];
  /** The request's field that names them. */
  readonly field: string;
  /** Whether one of them may be a video. */
  readonly acceptsVideo?: boolean;
  /** For files that have been attached already: the key to clean each from, in place of its upload. */
  readonly sourceOf?: (mediaId: string) => string;
}

export function invalidMedia(
  field: string,
  mediaId: string,
  cause = "is not a finished upload of this user, or has expired",
): Problem {
  return new Problem("invalid_media", `${field}: ${mediaId} ${cause}`);
}

export type Destination = Pick<Copy, "to" | "tag">;

/** Copies a clean copy and its thumbnail to where they are kept. False if a deletion has removed them meanwhile. */
export async function placeCleanCopy(
  ctx: BucketContext,
  { key, type, video }: Pick<CleanCopy, "key" | "type" | "video">,
  { to, tag }: Destination,
): Promise<boolean> {
  const thumbnail = { from: thumbnailOf(key), to: thumbnailOf(to), type: THUMBNAIL_TYPE, tag };
  const copies = [{ from: key, to, type, tag }, ...(hasThumbnail({ video }) ? [thumbnail] : [])];
  return (await inParallel(copies, (copy) => copyObject(ctx, copy))).every(Boolean);
}

export function removeCleanCopies(ctx: CleaningContext, keys: readonly string[]): Promise<void> {
  return removeObjects(
    ctx,
    keys.flatMap((key) => [key, thumbnailOf(key)]),
  );
}

export function secondVideo(field: string, mediaId: string): Problem {
  return invalidMedia(field, mediaId, `is a second video; ${ACCEPTED_IN_A_POST}`);
}

/** What to clean for one attachment. */
interface Source {
  readonly mediaId: string;
  readonly bytes: number;
  readonly request: Omit<CleaningRequest, "target">;
}

async function findSource(
  ctx: CleaningContext,
  { owner, field, acceptsVideo, sourceOf }: Attachments,
  mediaId: string,
): Promise<Source> {
  const source = sourceOf?.(mediaId) ?? uploadKey(owner, mediaId);
  const object = await describeObject(ctx, source);
  if (!object) throw invalidMedia(field, mediaId);
  const found = { mediaId, bytes: object.bytes };
  if (!sourceOf) return { ...found, request: { source, acceptsVideo, poster: posterKeyOf(owner, object) } };
  const hasPoster = object.type === VIDEO_TYPE && (await hasObject(ctx, thumbnailOf(source)));
  const poster = hasPoster ? thumbnailOf(source) : undefined;
  // A video's new index may have taken it a little past the limit for uploads.
  return { ...found, request: { source, acceptsVideo, poster, maxBytes: limits.importedFileBytes } };
}

/**
 * Cleans uploads, and calls `use` only if all of them pass. The copies belong to this call, so what the moderator sees
 * is what gets served, whatever is uploaded meanwhile. They are removed afterwards, which also stops a copy call that
 * timed out from landing later.
 */
export async function withCleanCopies<Result>(
  ctx: CleaningContext,
  attachments: Attachments,
  use: (copies: readonly CleanCopy[]) => Promise<Result>,
): Promise<Result> {
  const { owner, mediaIds, field, sourceOf } = attachments;
  if (mediaIds.length === 0) return use([]);
  const sources = await inParallel(mediaIds, (mediaId) => findSource(ctx, attachments, mediaId));
  // Only a video may be this large, so there is no need to clean these to know.
  const [, secondLarge] = sources.filter(({ bytes }) => bytes > limits.imageBytes);
  if (secondLarge)
    throw invalidMedia(
      field,
      secondLarge.mediaId,
      `is a second file that is too large for an image; ${ACCEPTED_IN_A_POST}`,
    );
  const sizes = sources.map(({ bytes }) => bytes);
  if (!sourceOf)
    await requireRoomToday(
      ctx,
      owner,
      sizes.reduce((sum, bytes) => sum + bytes),
    );
  await reserveForMedia(sizes);
  const name = randomToken(12);
  const keyOf = (mediaId: string): string => cleanCopyKey(owner, mediaId, name);
  try {
    const copies = await inParallel(sources, async ({ mediaId, bytes, request }): Promise<CleanCopy> => {
      // Read this first. A deletion removes the upload before the alt text, so if the text is gone the cleaner fails.
      const alt = await getAlt(ctx, owner, mediaId);
      const answer = await invokeCleaner(ctx, { ...request, target: keyOf(mediaId) });
      if (answer.outcome !== "cleaned") throw invalidMedia(field, mediaId, answer.cause);
      const upload = sourceOf ? undefined : { owner, bytes };
      return { ...answer, mediaId, key: keyOf(mediaId), alt, upload };
    });
    const [, second] = copies.filter(({ video }) => video);
    if (second) throw secondVideo(field, second.mediaId);
    return await use(copies);
  } finally {
    await bestEffort("remove clean copies", removeCleanCopies(ctx, mediaIds.map(keyOf)));
  }
}
