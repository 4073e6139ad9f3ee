import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import sharp, { type Sharp } from "sharp";

/** Grain every few pixels, which makes a JPEG about as large as a phone's. */
const GRAIN = 4;

/** The same picture each time, of this size. */
export function picture(width: number, height: number): Sharp {
  const raw = { width: Math.ceil(width / GRAIN), height: Math.ceil(height / GRAIN), channels: 3 } as const;
  const random = xoroshiro128plus(1);
  const pixels = Uint8Array.from({ length: raw.width * raw.height * 3 }, () => uniformInt(random, 80, 180));
  return sharp(pixels, { raw }).resize(width, height, { fit: "fill" });
}
