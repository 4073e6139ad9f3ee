import { limits } from "../contract/limits.ts";
import type { Image } from "../contract/media.ts";
import { parseJson, stringifyJson } from "../contract/raw-json.ts";
import { mediaPrefixes } from "../contract/storage.ts";
import { type MediaOwner, type MediaPath, thumbnailOf } from "../media/storage/media-paths.ts";

// A report's evidence is a post, a profile or a group as the API showed it, kept as JSON text. An import may bring any
// object as evidence, so nothing here counts on its shape.

type Fields = Record<string, unknown>;

/** The fields that the reported user wrote. The others, such as counts, change without their doing. */
const CONTENT_FIELDS = [
  "text",
  "custom",
  "content_warning",
  "geo",
  "category",
  "name",
  "handle",
  "bio",
  "description",
];

const IMAGE_ADDRESS = new RegExp(`/${mediaPrefixes.published}([\\w-]+/[\\w-]+/[\\w-]+)(?:\\?|$)`);

function fieldsOf(evidence: string): Fields {
  return Object(parseJson(evidence));
}

/** The image at an address, if it is this owner's. */
function pathAt(url: unknown, owner: MediaOwner): MediaPath | undefined {
  const path = IMAGE_ADDRESS.exec(String(url))?.[1];
  return path?.startsWith(`${owner}/`) ? path : undefined;
}

function mediaAmong(
  { media, avatar, link }: Fields,
  owner: MediaOwner,
): { image: Partial<Record<keyof Image, unknown>>; path: MediaPath }[] {
  return [media, avatar, Object(link).image].flat().flatMap((each) => {
    const image: Fields = Object(each);
    const path = pathAt(image.url, owner);
    return path ? [{ image, path }] : [];
  });
}

/** The reported post's images, or the avatar of the reported profile or group. */
export function mediaInEvidence(evidence: string, owner: MediaOwner): MediaPath[] {
  return mediaAmong(fieldsOf(evidence), owner).map(({ path }) => path);
}

/** The most bytes that each of those can have. */
export function largestSizesIn(evidence: string, owner: MediaOwner): number[] {
  return mediaAmong(fieldsOf(evidence), owner).map(({ image }) =>
    image.type === "video" ? limits.videoBytes : limits.imageBytes,
  );
}

/** The same evidence, with other addresses for those images and their thumbnails. */
export function withAddresses(
  evidence: string,
  owner: MediaOwner,
  addressOf: (path: MediaPath) => string | null,
): string {
  const fields = fieldsOf(evidence);
  const images = mediaAmong(fields, owner);
  for (const { image, path } of images) {
    image.url = addressOf(path);
    image.thumbnail_url &&= addressOf(thumbnailOf(path));
    if (image === fields.avatar) fields.avatar_url = image.url;
  }
  return images.length > 0 ? stringifyJson(fields) : evidence;
}

/** Equal for two pieces of evidence about one post or user, unless that user changed something between them. */
export function contentOf(evidence: string, owner: MediaOwner): string {
  const fields = fieldsOf(evidence);
  const [author, link]: [Fields, Fields] = [Object(fields.author), Object(fields.link)];
  return stringifyJson([
    CONTENT_FIELDS.map((name) => [fields[name], author[name]]),
    [link.url, link.title, link.description],
    mediaAmong(fields, owner).map(({ image, path }) => [path, image.alt]),
    pathAt(author.avatar_url, owner),
  ]);
}
