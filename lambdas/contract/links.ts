import { z } from "zod";
import { atMost, mediaId, plainText, visibleLine } from "./fields.ts";
import { limits } from "./limits.ts";
import { image } from "./media.ts";

/** A URL parser would strip or encode these, so the address that is shown could differ from the one that opens. */
const UNPRINTABLE = /[\s\p{Cc}\p{Cf}\\]/u;

function isWebAddress(url: string): boolean {
  return /^https?:\/\/[^/]/i.test(url) && !UNPRINTABLE.test(url) && URL.canParse(url);
}

export const newLink = z
  .object({
    url: atMost(limits.link.urlLength).refine(
      isWebAddress,
      "must be an http or https address with no spaces, such as https://example.org/a",
    ),
    title: atMost(limits.link.titleLength, visibleLine),
    description: atMost(limits.link.descriptionLength, plainText).nullish(),
    media_id: mediaId.nullish().describe("An uploaded image."),
  })
  .meta({ id: "NewLink", description: "A preview that the app has made. The server fetches nothing." });

export const link = z
  .object({
    url: z.string(),
    title: z.string().describe("The author's word for what is there, so show the address's host beside it."),
    description: z.string().nullable(),
    media_id: z.string().nullable(),
    // A separate schema, so that the OpenAPI document can refer to it as nullable.
    image: z.object(image.shape).meta({ id: "LinkImage" }).nullable(),
  })
  .meta({ id: "Link" });

export type NewLink = z.output<typeof newLink>;
