import { isDeepStrictEqual } from "node:util";
import {
  authorOf,
  digest,
  type GroupId,
  groupOf,
  kindOf,
  type PostId,
  type UserKey,
} from "../contract/ids.ts";
import { isLive, isPublic, type StoredPost, type WrittenPost } from "../posts/store/post.ts";
import { type Content, contentOf, searchedTextsOf } from "./content.ts";

/** Raise it when the documents change. Each stack then makes its index again. */
export const INDEX_FORMAT = 1;

export const FINGERPRINT_LENGTH = 6;

/** The fields that change without the post's text. */
interface Standing {
  readonly public: boolean;
  /** For a reply that is hidden in its thread: the root's author, who still sees it. */
  readonly hiddenBy?: UserKey;
  /** Rises by one each time that the post's engagement doubles, so a million likes cost twenty writes. */
  readonly tier: number;
}

export interface PostDocument extends Content, Standing {
  readonly id: PostId;
  readonly fingerprint: string;
  readonly author: UserKey;
  readonly group?: GroupId;
  readonly origin: string;
}

const keyword = { type: "keyword", doc_values: false } as const;

export const fieldMappings = {
  id: { type: "keyword", index: false },
  // `index_phrases` also indexes each pair of words, which keeps a search for common characters quick.
  texts: { type: "text", analyzer: "whitespace", norms: false, index_phrases: true },
  tags: keyword,
  fingerprint: keyword,
  author: keyword,
  group: keyword,
  origin: keyword,
  hiddenBy: keyword,
  public: { type: "boolean", doc_values: false },
  tier: { type: "byte" },
} as const satisfies Record<keyof PostDocument, object>;

/** Short enough for a cursor to hold hundreds. */
export function fingerprintOf(id: PostId): string {
  return digest(id, FINGERPRINT_LENGTH);
}

/** Names all of an author's posts in one group, or outside groups. A block or a private account hides those together. */
export function originOf(id: PostId): string {
  return authorOf(id) + (groupOf(id) ?? "");
}

/** Replies are left out, since one account can write any number of them. */
export function engagementOf({ count = 0, repostCount = 0 }: WrittenPost): number {
  return count + repostCount;
}

function standingOf(post: WrittenPost): Standing {
  return {
    public: isPublic(post),
    hiddenBy: post.hiddenInThread && post.root ? authorOf(post.root.id) : undefined,
    tier: Math.ceil(Math.log2(1 + engagementOf(post))),
  };
}

/** A repost has no text of its own. */
export function isIndexed({ id }: StoredPost): boolean {
  return kindOf(id) !== "repost";
}

/**
 * A post that nobody may see gets an empty document. Were the document deleted instead, the engine would forget its
 * version within a minute, and a late write could bring the words back.
 */
export function documentOf(post: StoredPost): Partial<PostDocument> {
  if (!isLive(post)) return {};
  const { id } = post;
  const place = { author: authorOf(id), group: groupOf(id), origin: originOf(id) };
  return { id, fingerprint: fingerprintOf(id), ...place, ...standingOf(post), ...contentOf(post) };
}

/** Whether a write changed the post's document. It is quick, because most writes only count a like. */
export function changesDocument(before: StoredPost | undefined, after: StoredPost): boolean {
  const [was, is] = [before, after].map(
    (post) => isLive(post) && [standingOf(post), searchedTextsOf(post), post.tags],
  );
  return isIndexed(after) && !isDeepStrictEqual(was, is);
}
