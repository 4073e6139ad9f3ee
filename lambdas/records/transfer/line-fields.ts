import { z } from "zod";
import * as fields from "../../contract/fields.ts";
import {
  digest,
  type GroupId,
  isGroupId,
  isPostId,
  kindOf,
  newGroupId,
  type UserKey,
  userKeyOf,
} from "../../contract/ids.ts";
import { type CustomData, rawJson } from "../../contract/raw-json.ts";
import type { Key } from "../../platform/dynamodb/expressions.ts";

// What the lines of several files have in common.

/** How far the clock that made the files may be ahead of this one. */
const SKEW_MS = 60_000;

/** Databases write a space for the T, and an offset as +01 or +0100. */
function inIsoForm(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return value
    .replace(" ", "T")
    .replace(/(:[\d.]+[+-]\d\d)(\d\d)?$/, (_, upToHours, minutes = "00") => `${upToHours}:${minutes}`);
}

export const anyTime = z
  .preprocess(
    inIsoForm,
    z.iso.datetime({ offset: true, error: "must be a time with its zone, such as 2026-03-01T18:00:00Z" }),
  )
  .transform(Date.parse)
  .refine((at) => at >= 0, "must not be before 1970");
export const pastTime = anyTime.refine((at) => at <= Date.now() + SKEW_MS, "must not be in the future");

export const exportedUserKey = z
  .string()
  .regex(/^[\w-]{16}$/, "is not a user key")
  .brand<"UserKey", "inout">();
export const exportedHash = z.string().regex(/^[\w-]{22}$/, "is not a hash from an export");
export const flag = z.boolean().nullish();

/** A post's id in Fanfare, or any other text, which is then its id in the system that it comes from. */
export const postReference = fields.idempotencyKey;

/** A group's id in Fanfare, or any other text, which is then its id in the system that it comes from. */
export const groupReference = fields.idempotencyKey;

/** A group from another system gets the same id in every run. */
export function groupIdOf(name: string): GroupId {
  return isGroupId(name) ? name : newGroupId(digest(`imported group ${name}`, 16));
}

export const isRepostId = (name: string): boolean => isPostId(name) && kindOf(name) === "repost";
export const originalReference = postReference.refine(
  (name) => !isRepostId(name),
  "is a repost; name its original",
);

/** A rule about a whole line, whose fault is laid on one field. */
export function rule<Line>(
  field: string,
  error: string,
  holds: (line: Line) => unknown,
): z.core.$ZodCheck<Line> {
  return z.refine<Line>((line) => Boolean(holds(line)), { path: [field], error });
}

export const isGiven = (value: unknown): boolean => value !== undefined && value !== null;

export function oneOf<Line>(one: keyof Line & string, other: keyof Line & string): z.core.$ZodCheck<Line> {
  return rule(one, `must be given, or else ${other}, but not both`, (line) => !line[one] !== !line[other]);
}

export const imageLine = z.strictObject({
  file: z.string().min(1, "must not be empty"),
  media_id: fields.mediaId.nullish(),
  alt: fields.altText.nullish(),
});

/** One of a post's media, which may be a video. */
export const mediaLine = imageLine.extend({ poster: imageLine.shape.file.nullish() });

export type MediaLine = z.output<typeof mediaLine>;

/** A line names an erased account by its key, and any other by its id. */
export function keyOfUser(line: { user_id?: string | null; user_key?: UserKey | null }): UserKey {
  return line.user_key ?? userKeyOf(line.user_id ?? "");
}

export const iso = (time: number): string => new Date(time).toISOString();
export const isoIfKnown = (time: number | undefined): string | undefined => (time ? iso(time) : undefined);
export const customOf = (text: string | undefined): CustomData | undefined =>
  text ? rawJson(text) : undefined;

/** Fails to compile unless each field of `Rest` is named in `LeftOut`, so that an export forgets no new one. */
export type Only<LeftOut, Rest> = Record<Exclude<keyof Rest, LeftOut | keyof Key>, never>;
