import { z } from "zod";
import { limits } from "./limits.ts";
import { asOneLine, isBlank } from "./visible-text.ts";

/** Keyboards differ in whether they end an emoji with a variation selector. */
const foldKind = (kind: string): string => kind.normalize("NFC").replace(/[\uFE0E\uFE0F]/g, "");

/** A kind of like, as the owner or an import spells it. */
export const kindOfLike = z
  .string()
  .max(limits.reactions.length, `must be at most ${limits.reactions.length} UTF-16 code units`)
  .refine((kind) => !isBlank(kind) && kind === asOneLine(kind).trim(), "must be an emoji or a word");

/** The setting `reactions`. */
export const kindsOfLike = z
  // JavaScript moves such keys to the front of an object, and the order of a post's `reactions` matters.
  .array(kindOfLike.regex(/\D/, "must not be a number"))
  .min(1)
  .max(limits.reactions.kinds)
  .refine((kinds) => new Set(kinds.map(foldKind)).size === kinds.length, "must not name a kind twice")
  .default(["❤️", "👍", "🔥", "😂", "😮", "😢"]);

/** The setting's own spelling of a kind, if it has that kind. */
export function findKind(kinds: readonly string[], given: string): string | undefined {
  const folded = foldKind(given);
  return kinds.find((kind) => foldKind(kind) === folded);
}

/** The kind that a stored like is shown as. One that names none, or one that the owner has dropped, is plain. */
export function shownKind(kinds: readonly string[], stored: string | number | undefined): string {
  return (typeof stored === "string" ? findKind(kinds, stored) : undefined) ?? kinds[0] ?? "";
}

export const newLike = z
  .object({
    reaction: z
      .string()
      .nullish()
      .describe("One of the keys of a post's `reactions`. By default, the first."),
  })
  .meta({ id: "NewLike" });
