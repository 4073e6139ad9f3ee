import { type Account, type Card, cardOf } from "../../accounts/profiles/account.ts";
import type { Audience, ReplyPolicy, Visibility } from "../../contract/audiences.ts";
import { groupOf, isPostId, type PostId, type UserKey, userKeyOf } from "../../contract/ids.ts";
import { limits } from "../../contract/limits.ts";
import type { MediaDetails } from "../../contract/media.ts";
import type { Post } from "../../contract/posts.ts";
import { Problem } from "../../platform/errors.ts";
import type { DroppedMention } from "./dropped-mentions.ts";
import { extractHashtags, type Hashtag } from "./hashtags.ts";

/** Each is absent where it has the default. A reply has neither: its root's hold for the whole thread. */
export interface PostSettings {
  readonly visibility?: Exclude<Visibility, "public">;
  readonly replyPolicy?: Exclude<ReplyPolicy, "everyone">;
}

export interface Link {
  readonly url: string;
  readonly title: string;
  readonly description?: string;
  readonly mediaId?: string;
}

export interface Poll {
  readonly options: readonly string[];
  /** How long it is open, from the time in its post's id. */
  readonly seconds: number;
  readonly multiple?: true;
}

export interface AttachedMedia extends MediaDetails {
  /** Set if an edit attached it. It is part of the path, so removing an image never touches one that was put back. */
  readonly slot?: string;
}

export interface PostBody extends PostSettings {
  readonly text: string;
  readonly mediaIds?: readonly string[];
  readonly geo?: { readonly country: string; readonly city?: string };
  readonly category?: string;
  /** As JSON text. */
  readonly custom?: string;
  readonly contentWarning?: string;
  readonly link?: Link;
  readonly poll?: Poll;
  readonly replyTo?: PostId;
  readonly quoteOf?: PostId;
  readonly repostOf?: PostId;
}

/** A post that has no id yet. Once it has, the id says which group it is in. */
export interface NewPost extends PostBody {
  readonly groupId?: string;
}

export interface Mention {
  readonly userId: string;
  readonly handle: string;
  /** When an edit brought it in. Absent if the post has had it from the start. */
  readonly addedAt?: number;
  /** An edit had removed it, and another put it back within a day. It keeps its first `addedAt`. */
  readonly repeated?: true;
  /** That user's `erasedAt` at the time, or 0. If it is absent, the mention's time is compared instead. */
  readonly lastErasure?: number;
}

export interface AudienceSetting {
  readonly audience: Audience;
  /** Only where the audience is `mentioned`. */
  readonly mentioned?: readonly UserKey[];
}

/** What a reply stores about the first post of its thread, with the audience that it had when the reply was written. */
export interface Root extends AudienceSetting {
  readonly id: PostId;
  /**
   * A revision of the root author's account, which shows whether they have been erased since. It is absent if they had
   * been erased already, and then the audience is `nobody` unless the root was public at that time.
   */
  readonly authorRevision?: number;
}

interface PostRecord extends PostSettings {
  readonly id: PostId;
  /** Rises with each change, but not with the counts. */
  readonly revision: number;
  /** The revision of the author's account that `author`, `hidden` and `private` were copied from. */
  readonly authorRevision: number;
  /** When a celebrity's post was put in the change log. Containers cache only such posts for long. */
  readonly announcedAt?: number;
  /** A tombstone keeps its place in its thread. */
  readonly replyTo?: PostId;
  /** A reply's root. If it is absent, it is found through the reply's ancestors. */
  readonly root?: Root;
  /** The keys of its mentions, while a setting depends on them. A tombstone keeps them, and the settings, for its thread. */
  readonly mentionedKeys?: readonly UserKey[];
  /** The revision that last changed its visibility, or the users whose mention lets them see it. */
  readonly audienceRevision?: number;
  /** Live direct replies. Absent until the first has been counted. */
  readonly replyCount?: number;
}

export interface WrittenPost extends PostRecord, PostBody {
  readonly deleted?: undefined;
  readonly author: Card;
  readonly tags: readonly Hashtag[];
  /** How many of the tags count in trends and hashtag timelines, where not all do. */
  readonly filedTagCount?: number;
  readonly mentions?: readonly Mention[];
  readonly droppedMentions?: readonly DroppedMention[];
  /** In the order of `attachedIdsOf`. Absent, or null for one image, while it has not been processed. */
  readonly images?: readonly (AttachedMedia | null)[];
  readonly editedAt?: number;
  /** When its visibility last became `self`, which takes its notifications back. */
  readonly withdrawnAt?: number;
  /** Its producer gave its creation time, so it is history and notifies nobody. */
  readonly imported?: boolean;
  /** `fanfare import` wrote it. It is pushed to nobody: feeds find it by pulling. */
  readonly backfilled?: boolean;
  /** While its author is suspended. */
  readonly hidden?: boolean;
  /** While its author is private. This and the next two flags are copies for trends and images. Reads use their sources. */
  readonly private?: boolean;
  /** While its root's audience excludes strangers, or there is a block between its writer and the root's author. */
  readonly restrictedByRoot?: boolean;
  /** Once its group is not open. */
  readonly restrictedByGroup?: boolean;
  /** While there is a block between reposter and original author. Reading the blocks would cost a page 50% more. */
  readonly repostsAcrossBlock?: boolean;
  readonly hiddenInThread?: boolean;
  /** The authors of its parent and its root may see this reply even if its writer is private. */
  readonly reachesAnswered?: boolean;
  /** The number of likes. */
  readonly count?: number;
  readonly repostCount?: number;
}

/** What a deleted post leaves, so that no late event brings it back. */
interface Tombstone extends PostRecord {
  readonly deleted: true;
}

export type StoredPost = WrittenPost | Tombstone;

export function isLive(post: StoredPost | undefined): post is WrittenPost {
  return post !== undefined && !post.deleted && !post.hidden;
}

/** Whether a signed-in stranger may see the post, going by its copied flags. This ignores suspension. */
export function isPublic(post: WrittenPost): boolean {
  const isRestricted = groupOf(post.id) ? post.restrictedByGroup : post.private;
  return !isRestricted && !post.visibility && !post.restrictedByRoot && !post.hiddenInThread;
}

/** Whether a post is in no home feed but its author's. */
export function isAuthorOnly({ visibility }: PostSettings): boolean {
  return visibility === "self" || visibility === "mentioned";
}

/** The users whom a post mentions. For a tombstone, it is those whom its settings still depend on. */
export function mentionedKeysOf(post: StoredPost): readonly UserKey[] {
  if (post.deleted) return post.mentionedKeys ?? [];
  return post.mentions?.map(({ userId }) => userKeyOf(userId)) ?? [];
}

export function postsById(posts: readonly StoredPost[]): Map<PostId, StoredPost> {
  return new Map(posts.map((post) => [post.id, post]));
}

export function storedVisibility(visibility: Visibility): PostSettings["visibility"] {
  return visibility === "public" ? undefined : visibility;
}

export function storedReplyPolicy(policy: ReplyPolicy): PostSettings["replyPolicy"] {
  return policy === "everyone" ? undefined : policy;
}

/** A post's settings as the API spells them. */
export function settingsOf({
  visibility,
  replyPolicy,
}: PostSettings): Pick<Post, "visibility" | "reply_policy"> {
  return { visibility: visibility ?? "public", reply_policy: replyPolicy ?? "everyone" };
}

export function tagFieldsOf(text: string): Pick<WrittenPost, "tags" | "filedTagCount"> {
  const tags = extractHashtags(text);
  return { tags, filedTagCount: tags.length > limits.filedTags ? limits.filedTags : undefined };
}

/** The tags that a post counts under. */
export function filedTagsOf(post: StoredPost | undefined): Hashtag[] {
  return post && !post.deleted ? post.tags.slice(0, post.filedTagCount) : [];
}

export function authorFieldsOf(
  author: Account,
): Pick<WrittenPost, "author" | "authorRevision" | "hidden" | "private"> {
  return {
    author: cardOf(author),
    authorRevision: author.revision,
    hidden: author.suspended || undefined,
    private: author.private || undefined,
  };
}

export function originalIdOf({ quoteOf, repostOf }: PostBody): PostId | undefined {
  return repostOf ?? quoteOf;
}

export function draftPost(id: PostId, author: Account, { groupId: _, ...body }: NewPost): WrittenPost {
  const settings = body.replyTo && { visibility: undefined, replyPolicy: undefined };
  return { ...body, ...settings, ...authorFieldsOf(author), ...tagFieldsOf(body.text), id, revision: 1 };
}

export function unknownPost(field = "post_id"): Problem {
  return new Problem("not_found", `${field}: there is no such post`);
}

/** Ids are opaque to clients, so one of the wrong shape is unknown like any other. */
export function checkedPostId(id: string): PostId {
  if (!isPostId(id)) throw unknownPost();
  return id;
}
