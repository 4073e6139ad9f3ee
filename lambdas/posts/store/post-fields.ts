import { digest } from "../../contract/ids.ts";
import type { NewPost, PostBody, WrittenPost } from "./post.ts";

/**
 * `given`: sent by the author. It is part of the request's fingerprint, and a deletion removes it.
 * `thread`: also sent by the author, but it stays on the tombstone, since its thread depends on it.
 * `derived`: computed from the body or the author's account. A deletion removes it.
 * `bookkeeping`: holds none of the author's content, and stays on the tombstone.
 */
type Role<Field> = Field extends keyof PostBody ? "given" | "thread" : "derived" | "bookkeeping";

/** The compiler asks for a new field's role here, so that none can be forgotten by a deletion or a fingerprint. */
const roles: { readonly [Field in keyof Required<WrittenPost>]: Role<Field> } = {
  text: "given",
  mediaIds: "given",
  geo: "given",
  category: "given",
  custom: "given",
  contentWarning: "given",
  link: "given",
  poll: "given",
  quoteOf: "given",
  repostOf: "given",
  replyTo: "thread",
  visibility: "thread",
  replyPolicy: "thread",
  author: "derived",
  mentions: "derived",
  droppedMentions: "derived",
  images: "derived",
  private: "derived",
  hidden: "derived",
  restrictedByRoot: "derived",
  restrictedByGroup: "derived",
  hiddenInThread: "derived",
  repostsAcrossBlock: "derived",
  reachesAnswered: "derived",
  tags: "derived",
  filedTagCount: "derived",
  editedAt: "derived",
  withdrawnAt: "derived",
  imported: "derived",
  backfilled: "derived",
  id: "bookkeeping",
  revision: "bookkeeping",
  authorRevision: "bookkeeping",
  announcedAt: "bookkeeping",
  deleted: "bookkeeping",
  root: "bookkeeping",
  mentionedKeys: "bookkeeping",
  audienceRevision: "bookkeeping",
  count: "bookkeeping",
  repostCount: "bookkeeping",
  replyCount: "bookkeeping",
};

const fields = Object.keys(roles) as (keyof WrittenPost)[];
const givenFields = fields.filter((field): field is keyof PostBody =>
  ["given", "thread"].includes(roles[field]),
);

export const DELETED_FIELDS = fields.filter((field) => ["given", "derived"].includes(roles[field]));

/** What the author wrote, and what is derived from it. */
export const CONTENT_FIELDS: readonly (keyof WrittenPost)[] = [
  ...fields.filter((field) => roles[field] === "given"),
  "mentions",
  "images",
  "tags",
  "filedTagCount",
];

/** The same for two bodies exactly when they make the same post. */
export function fingerprintOf(body: NewPost): string {
  const given: Partial<PostBody> = Object.fromEntries(givenFields.map((field) => [field, body[field]]));
  // Fingerprints are stored, so the first five values keep their places. Any other field is added by name.
  const { text, mediaIds = [], geo, category, ...others } = given;
  const named = Object.entries({ ...others, groupId: body.groupId }).filter(
    ([, value]) => value !== undefined,
  );
  return digest(JSON.stringify([text, mediaIds, geo?.country, geo?.city, category, ...named]), 22);
}
