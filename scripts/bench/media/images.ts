import sharp from "sharp";
import { Lab } from "../feed/lab.ts";
import { type Figure, millisecondsOf } from "../figures.ts";
import { aloneInAProcess, GATEWAY_MS } from "./cold-cleaner.ts";
import { picture } from "./picture.ts";

/** On its side, so that it must be held whole to be turned. */
function photo(width: number, height: number, quality: number): Promise<Buffer> {
  return picture(width, height).withMetadata({ orientation: 6 }).jpeg({ quality }).toBuffer();
}

async function animation(side: number, frames: number): Promise<Buffer> {
  const raw = { width: side, height: side * frames, channels: 3, pageHeight: side } as const;
  const pixels = await picture(raw.width, raw.height).raw().toBuffer();
  return sharp(pixels, { raw }).gif({ colours: 8, effort: 1, dither: 0 }).toBuffer();
}

function blank(side: number): Promise<Buffer> {
  const create = { width: side, height: side, channels: 3, background: "black" } as const;
  return sharp({ create }).png().toBuffer();
}

/** What it takes to attach a phone's photo, and to clean or refuse the images at the limits. */
export function measureImages(): Promise<Figure[]> {
  return Lab.run({}, async (lab) => {
    const usual = await photo(4000, 3000, 92);
    const figures: Figure[] = [];
    for (const containers of ["cold", "warm"]) {
      const media_ids = [await lab.upload("photographer", usual)];
      const value = await millisecondsOf(() => lab.post("photographer", { media_ids }));
      figures.push({
        name: `a post with a 12-megapixel JPEG, ${containers} cleaner: ms`,
        value,
        atMost: GATEWAY_MS,
      });
    }
    return [
      ...figures,
      ...(await aloneInAProcess(lab, "a 12-megapixel JPEG", usual, "cleaned")),
      ...(await aloneInAProcess(lab, "a 50-megapixel JPEG", await photo(8160, 6144, 60), "cleaned")),
      ...(await aloneInAProcess(
        lab,
        "a GIF of 100 frames of 500 × 500",
        await animation(500, 100),
        "cleaned",
      )),
      ...(await aloneInAProcess(lab, "refusing a 256-megapixel PNG", await blank(16_000), "refused")),
    ];
  });
}
