import { z } from "zod";
import { altText, mediaId } from "./fields.ts";
import { limits } from "./limits.ts";

const imageTypes = ["image/jpeg", "image/png", "image/webp", "image/gif"] as const;
const videoTypes = ["video/mp4", "video/quicktime"] as const;

/** What every video is served as. */
export const VIDEO_TYPE = "video/mp4";

export const ACCEPTED_IN_A_POST =
  "a post takes JPEG, PNG, WebP and GIF images, and one MP4 or QuickTime video of up to " +
  `${limits.videoSeconds / 60} minutes, in H.264 or HEVC with AAC or Opus sound`;

export function isVideoType(type: string | undefined): boolean {
  return videoTypes.some((each) => each === type);
}

export const image = z
  .object({
    media_id: z.string(),
    type: z.enum(["image", "video"]).describe("Only a post's `media` can hold a video."),
    url: z.string().describe("Unless the post is public, it is signed and lasts 45 to 60 minutes."),
    thumbnail_url: z.string().nullable().describe("A video's is its poster, if it has one."),
    width: z.int().nullable().describe("In pixels, as displayed."),
    height: z.int().nullable(),
    duration_seconds: z.number().nullable().describe("Null for an image."),
    alt: z.string().nullable(),
  })
  .meta({
    id: "Image",
    description:
      "An image or a video. The size and thumbnail are null for an image that an upgrade has not yet processed.",
  });

export const uploadRequest = z
  .object({
    content_type: z.enum([...imageTypes, ...videoTypes]),
    alt: altText.nullish(),
    poster_media_id: mediaId
      .nullish()
      .describe("For a video: an image's upload, which becomes its thumbnail."),
  })
  .refine(({ content_type, poster_media_id }) => !poster_media_id || isVideoType(content_type), {
    path: ["poster_media_id"],
    error: "is only for a video",
  })
  .meta({ id: "UploadRequest" });

export const upload = z
  .object({
    media_id: z.string(),
    upload: z
      .object({ url: z.string(), fields: z.record(z.string(), z.string()) })
      .meta({ id: "UploadForm", description: "POST these fields, then `file`, as multipart/form-data." }),
  })
  .meta({ id: "Upload" });

interface VideoDetails {
  readonly seconds: number;
  /** Without one, it has no thumbnail. */
  readonly hasPoster?: true;
}

/** What is stored of an image or a video that has been cleaned. */
export interface MediaDetails {
  readonly width: number;
  readonly height: number;
  readonly alt?: string;
  readonly video?: VideoDetails;
}

/**
 * A signed address is `/signed/<key>?until=<epoch seconds>&sig=<signature>`. The signature is the HMAC-SHA256, in
 * base64url, of the path, a space and `until`.
 */
export const SIGNED_PATH = "/signed";

/** A report's copies of images lie under this prefix. The bucket removes those with the tag, some days after they were written. */
export const evidenceObjects = {
  prefix: "evidence/",
  expiringTag: { key: "resolved", value: "yes" },
} as const;

/** Files that could not be cleaned lie under this prefix, which nothing serves. */
export const QUARANTINE_PREFIX = "quarantine/";

/** The image cleaner's timeout, which is inside that of the request that waits for it. */
export const CLEANING_SECONDS = 26;

/** The image cleaner's input: the key of a file, and the key to write its clean copy to. */
export interface CleaningRequest {
  readonly source: string;
  readonly target: string;
  /** Defaults to the limit for uploads. */
  readonly maxBytes?: number;
  /** Decode as much of a damaged file as possible, as a browser would, instead of refusing it. */
  readonly acceptsDamage?: boolean;
  readonly acceptsVideo?: boolean;
  /** The key of the image that becomes its thumbnail, if it is a video. */
  readonly poster?: string;
}

export interface CleanedMedia extends Omit<MediaDetails, "alt"> {
  readonly type: ImageType | typeof VIDEO_TYPE;
  /** Of the clean copy and its thumbnail together. */
  readonly storedBytes: number;
}

export type CleaningAnswer =
  | ({ readonly outcome: "cleaned" } & CleanedMedia)
  | { readonly outcome: "refused"; readonly cause: string }
  | { readonly outcome: "missing"; readonly cause?: undefined };

export type UploadRequest = z.output<typeof uploadRequest>;
export type Image = z.output<typeof image>;
export type ImageType = (typeof imageTypes)[number];
