import { iso31661Alpha2ToAlpha3 } from "iso-3166/1-a2-to-1-a3.js";
import { z } from "zod";
import { GROUP_ID_PATTERN, MEDIA_ID_PATTERN, POST_ID_PATTERN } from "./ids.ts";
import { limits } from "./limits.ts";
import { type CustomData, depthOf, stringifyJson } from "./raw-json.ts";
import { asOneLine, isBlank, withoutControls } from "./visible-text.ts";

const LONE_SURROGATE = /\p{Surrogate}/u;
// Kosovo has no assigned code, but XK is what phones and CloudFront report for it.
const COUNTRY_CODES = new Set([...Object.keys(iso31661Alpha2ToAlpha3), "XK"]);

/** Caps a string's length in code points, as JSON Schema counts it. */
export function atMost(max: number, text: z.ZodString = z.string()): z.ZodString {
  return text
    .refine(
      (value) => value.length <= 2 * max && [...value].length <= max,
      `must be at most ${max} characters`,
    )
    .refine((value) => !LONE_SURROGATE.test(value), "must be valid Unicode, but has half a surrogate pair")
    .meta({ maxLength: max });
}

const nonEmpty = z.string().min(1, "must not be empty");
export const visibleLine = z
  .string()
  .overwrite(asOneLine)
  .refine((text) => !isBlank(text), "must not be blank")
  .meta({ minLength: 1 });

/** The most code points that folding makes of one. A path may name a tag by its folded form. */
const MAX_FOLDED_GROWTH = 18;

export const userId = atMost(limits.userIdLength, nonEmpty);
export const idempotencyKey = atMost(limits.idempotencyKeyLength, nonEmpty);
export const userKey = z.string().min(1).brand<"UserKey", "inout">();
/** A post's id as clients see it, which is a plain string. */
export const publicPostId = z.string().regex(POST_ID_PATTERN, "is not a post id");
export const postId = publicPostId.brand<"PostId", "inout">();
export const groupId = z.string().regex(GROUP_ID_PATTERN, "is not a group id").brand<"GroupId", "inout">();
/** Ids are opaque to clients, so a group's id of the wrong shape is unknown like any other. */
export const givenGroupId = atMost(limits.userIdLength, nonEmpty);
export const mediaId = z.string().regex(MEDIA_ID_PATTERN, "is not a media id");
export const postText = atMost(limits.textLength);
export const label = atMost(limits.labelLength, visibleLine);
export const tag = atMost(limits.tagLength * MAX_FOLDED_GROWTH + "#".length, nonEmpty);
export const searchText = atMost(limits.searchLength, nonEmpty);
export const handle = z.string().regex(/^\w{3,30}$/, "must be 3 to 30 of A-Z, a-z, 0-9 and _");
export const plainText = z.string().overwrite(withoutControls);
export const bio = atMost(limits.bioLength, plainText);
export const altText = atMost(limits.altLength, plainText);
export const contentWarning = atMost(limits.contentWarningLength, plainText);

function faultOfCustom(json: string): string | undefined {
  if (!json.startsWith("{")) return "must be a JSON object";
  if (Buffer.byteLength(json) > limits.customBytes)
    return `must be at most ${limits.customBytes} bytes of JSON`;
  return depthOf(json) > limits.customDepth ? `must be at most ${limits.customDepth} levels deep` : undefined;
}

/** Custom data is validated as text and passed on untouched. Rebuilding the object would drop `__proto__` keys. */
export const customData = z
  .unknown()
  .superRefine((value, context) => {
    const message = faultOfCustom(stringifyJson(value ?? null));
    if (message) context.addIssue({ code: "custom", message });
  })
  .meta({ type: "object", additionalProperties: true }) as z.ZodType<CustomData, CustomData>;

export const timestamp = z.iso.datetime();

export const creationTime = z.iso
  .datetime({ offset: true })
  .refine((time) => Date.parse(time) >= 0, "must not be before 1970");

export const country = z
  .string()
  .normalize("NFKC")
  .trim()
  .toUpperCase()
  .refine((code) => COUNTRY_CODES.has(code), "must be an ISO 3166-1 alpha-2 code, such as US");

export const geo = z.object({ country, city: label.nullish() }).meta({ id: "Geo" });

export const mediaIds = z
  .array(mediaId)
  .max(limits.mediaPerPost, `must have at most ${limits.mediaPerPost} images`)
  .refine((ids) => new Set(ids).size === ids.length, "must not name an image twice");

/** Query strings carry text, so numbers and flags are read from their spelling. */
export function queryInteger(min: number, max: number, fallback: number) {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error).default(fallback);
}

export const queryFlag = z.stringbool({ truthy: ["true"], falsy: ["false"] }).default(false);

export const cursor = nonEmpty.max(limits.cursorLength, "is too long to be a cursor");

export const pageQuery = z.object({ limit: queryInteger(1, limits.pageSize, 20), cursor: cursor.optional() });

export type PageQuery = z.output<typeof pageQuery>;

export function listOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    next_cursor: z
      .string()
      .nullable()
      .describe("Null only at the end of the list. An earlier page may still be short."),
    partial: z.boolean().optional().describe("True if some items could not be read, and may be missing."),
  });
}
