import sharp, { type Metadata, type Sharp } from "sharp";
import { limits } from "../../contract/limits.ts";
import type { ImageType } from "../../contract/media.ts";
import { Problem } from "../../platform/errors.ts";
import { framesOfPng, withoutMetadataChunks } from "./animated-png.ts";
import { NOT_AN_IMAGE, refusal } from "./refusal.ts";

// Users' bytes reach these four decoders, and none of the library's others.
sharp.block({ operation: ["VipsForeignLoad"] });
sharp.unblock({ operation: ["Jpeg", "Png", "Webp", "Nsgif"].map((name) => `VipsForeignLoad${name}Buffer`) });
sharp.cache(false);

/** Leaves time for the thumbnail and the bucket, inside the function's timeout. */
const ENCODING_SECONDS = 20;

/** Fail on errors only: many phones write JPEGs that cause a decoder warning, but display fine. */
const DECODING = { failOn: "error", limitInputPixels: limits.imagePixels } as const;

/**
 * Low effort settings trade file size for speed, since the caller is waiting. A file is encoded `tightly` only if it
 * came out too large otherwise.
 */
const encoders = {
  jpeg: (image, _, tightly) => image.jpeg({ quality: tightly ? 70 : 88 }),
  png: (image, { isPalette }, tightly) =>
    image.png(isPalette ? { palette: true, effort: 1, dither: 0 } : { adaptiveFiltering: tightly }),
  webp: (image, _, tightly) => image.webp({ quality: tightly ? 70 : 88, effort: 0 }),
  gif: (image) => image.gif({ effort: 1, dither: 0, keepDuplicateFrames: true }),
} satisfies Record<string, (image: Sharp, header: Metadata, tightly: boolean) => Sharp>;

/** A file shrinks less than its pixel count does, so scaling aims below the limit. */
const SCALING_MARGIN = 0.9;

type Header = Metadata & { readonly format: keyof typeof encoders };

export interface CleanImage {
  readonly type: ImageType;
  readonly width: number;
  readonly height: number;
  readonly bytes: Buffer;
  /** A WebP of the first frame. */
  readonly thumbnail: Buffer;
}

/** Reads only the header, and decodes no pixels. */
async function headerOf(bytes: Buffer): Promise<Header> {
  try {
    return (await sharp(bytes, { ...DECODING, limitInputPixels: false }).metadata()) as Header;
  } catch {
    throw refusal(NOT_AN_IMAGE);
  }
}

function refuseIfTooLarge({ width, height }: Header, frames: number): void {
  if (frames > limits.animationFrames)
    throw refusal(`has ${frames} frames, and may have ${limits.animationFrames}`);
  const most = frames > 1 ? limits.animationPixels : limits.imagePixels;
  const size = `${frames > 1 ? `${frames} frames of ` : ""}${width} × ${height} pixels`;
  if (width * height * frames > most) throw refusal(`has ${size}, and may have ${most} pixels in all`);
}

type Encoding = Pick<CleanImage, "bytes" | "width" | "height">;

/**
 * Re-encoding can make a file much larger. If it passes the limit it is compressed harder, and then scaled down.
 * Refusing it instead would refuse large photos too.
 */
async function encodeWithinLimit(open: () => Sharp, header: Header): Promise<Encoding> {
  const deadline = Date.now() + ENCODING_SECONDS * 1000;
  async function encode(tightly: boolean, size?: { width: number; height: number }): Promise<Encoding> {
    const seconds = Math.floor((deadline - Date.now()) / 1000);
    if (seconds < 1) throw new Error("timeout");
    const sized = size ? open().resize({ ...size, fit: "inside" }) : open();
    const encoded = encoders[header.format](sized.timeout({ seconds }), header, tightly);
    const { data, info } = await encoded.toBuffer({ resolveWithObject: true });
    return { bytes: data, width: info.width, height: info.pageHeight ?? info.height };
  }

  let encoding = await encode(false);
  if (encoding.bytes.length > limits.imageBytes && header.format !== "gif") encoding = await encode(true);
  while (encoding.bytes.length > limits.imageBytes) {
    const scale = SCALING_MARGIN * Math.sqrt(limits.imageBytes / encoding.bytes.length);
    encoding = await encode(true, {
      width: Math.ceil(encoding.width * scale),
      height: Math.ceil(encoding.height * scale),
    });
  }
  return encoding;
}

function thumbnailFrom(image: Sharp): Promise<Buffer> {
  return image
    .resize(limits.thumbnailSide, limits.thumbnailSide, { fit: "inside", withoutEnlargement: true })
    .webp()
    .toBuffer();
}

async function reencode(bytes: Buffer, header: Header, acceptsDamage: boolean): Promise<CleanImage> {
  const { format, width, height, pages = 1 } = header;
  const frames = format === "png" ? framesOfPng(bytes) : pages;
  refuseIfTooLarge(header, frames);
  // The library can rotate only still images.
  const options = {
    ...DECODING,
    ...(acceptsDamage && { failOn: "none" as const }),
    autoOrient: frames === 1,
  };
  // Leaving chunks out never makes a file larger.
  const encoding =
    format === "png" && frames > 1
      ? { bytes: withoutMetadataChunks(bytes), width, height }
      : await encodeWithinLimit(() => sharp(bytes, { ...options, animated: pages > 1 }), header);
  return {
    type: `image/${format}`,
    ...encoding,
    thumbnail: await thumbnailFrom(sharp(bytes, options)),
  };
}

function refuseFailure({ format }: Header, error: Error): never {
  if (error instanceof Problem) throw error;
  throw refusal(
    error.message.includes("timeout")
      ? `takes over ${ENCODING_SECONDS} s to encode; make it smaller`
      : `is a ${format.toUpperCase()} that is damaged or cut short`,
  );
}

/** Re-encodes an image in the same format: upright, in sRGB and without metadata. The format is detected from the bytes. */
export async function cleanImage(bytes: Buffer, acceptsDamage = false): Promise<CleanImage> {
  const header = await headerOf(bytes);
  return reencode(bytes, header, acceptsDamage).catch((error: Error) => refuseFailure(header, error));
}

/** A video's poster is served only as its thumbnail, so nothing else is made of it. */
export async function cleanPoster(bytes: Buffer): Promise<Buffer> {
  const header = await headerOf(bytes);
  refuseIfTooLarge(header, 1);
  const upright = sharp(bytes, { ...DECODING, autoOrient: true });
  return thumbnailFrom(upright).catch((error: Error) => refuseFailure(header, error));
}
