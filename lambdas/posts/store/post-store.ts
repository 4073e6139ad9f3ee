import { isDeepStrictEqual } from "node:util";
import type { Account, StoredAccount } from "../../accounts/profiles/account.ts";
import { accountKey } from "../../accounts/profiles/account-store.ts";
import {
  authorOf,
  BEFORE_ALL_POSTS,
  groupOf,
  kindOf,
  type PostId,
  type UserKey,
} from "../../contract/ids.ts";
import type { MediaDetails } from "../../contract/media.ts";
import type { MediaPath } from "../../media/storage/media-paths.ts";
import type { Context } from "../../platform/context.ts";
import { allOf, isAbsent, isAtMost, type Key, removing, when } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import type { Consistency, Insertion } from "../../platform/dynamodb/table.ts";
import { UnprocessedError } from "../../platform/errors.ts";
import { idRange } from "../../platform/paging/id-range.ts";
import type { Span } from "../../platform/paging/span.ts";
import { attachmentsOf } from "./attachments.ts";
import { differInAudience } from "./audience.ts";
import type { StoredPost, WrittenPost } from "./post.ts";
import { authorFieldsOf, mentionedKeysOf, type Root, tagFieldsOf } from "./post.ts";
import { contentAttributesOf, DELETED_ATTRIBUTES, unsealed } from "./sealing.ts";

export interface PostRun {
  /** Tombstones included. */
  readonly posts: StoredPost[];
  readonly next?: string;
}

const isWritten = when`attribute_exists(#author)`;
/** A change that loses this many races for one post is deferred, as on an overload. */
const MAX_ROUNDS = 8;

/** An author has three lists, in separate partitions, so that a home feed never pays to read past the last two. */
export const postKeys = {
  timeline: keyFormat("user#{author:user}", "{id:post}"),
  replies: keyFormat("replies#{author:user}", "{id:post}"),
  groups: keyFormat("group-posts#{author:user}", "{id:post}"),
};

export type PostListName = keyof typeof postKeys;

export function listNameOf(id: PostId): PostListName {
  if (groupOf(id)) return "groups";
  return kindOf(id) === "reply" ? "replies" : "timeline";
}

function postsPartition(author: UserKey, list: PostListName): string {
  return postKeys[list].partitionOf({ author });
}

/** A post lies in its author's partition, which makes the timeline without a second write or an index. */
export function postKey(id: PostId): Key {
  return postKeys[listNameOf(id)].keyOf({ author: authorOf(id), id });
}

export function postOf(item: Key): StoredPost {
  return { ...unsealed(item), id: item.sk } as Key & StoredPost;
}

export async function getPost(ctx: Context, id: PostId): Promise<StoredPost | undefined> {
  const item = await ctx.core.get<Key>(postKey(id), "strong");
  return item && postOf(item);
}

export async function getPosts(
  ctx: Context,
  ids: readonly PostId[],
  consistency: Consistency,
): Promise<StoredPost[]> {
  return (await ctx.core.getAll<Key>(ids.map(postKey), consistency)).map(postOf);
}

export async function readTimeline(
  ctx: Context,
  author: UserKey,
  span: Span,
  count: number,
  list: PostListName = "timeline",
): Promise<PostRun> {
  const { items, last } = await ctx.core.query<Key>(
    idRange(postsPartition(author, list), span, count),
    "strong",
  );
  return { posts: items.map(postOf), next: last };
}

/** An author's account and newest posts, read in that order by one query. */
export async function readTimelineTop(
  ctx: Context,
  author: UserKey,
  count: number,
  consistency: Consistency = "strong",
): Promise<PostRun & { account?: StoredAccount }> {
  const { pk, sk } = accountKey(author);
  const range = { pk, between: [BEFORE_ALL_POSTS, sk], descending: true, limit: count + 1 } as const;
  const { items, last } = await ctx.core.query<Key>(range, consistency);
  const account = items.find((item): item is Key & StoredAccount => item.sk === sk);
  return { account, posts: items.filter((item) => item !== account).map(postOf), next: last };
}

/** The part of an author's posts that their replies to `parent` would be in, oldest first. */
export async function readRepliesAfter(
  ctx: Context,
  author: UserKey,
  parent: PostId,
  after: string,
  count: number,
): Promise<{ posts: StoredPost[]; next?: PostId }> {
  const range = { pk: postsPartition(author, groupOf(parent) ? "groups" : "replies"), after, limit: count };
  const { items, last } = await ctx.core.query<Key>(range, "strong");
  return { posts: items.map(postOf), next: last as PostId | undefined };
}

/** The attributes that are computed afresh for each write. */
function computedAttributesOf(post: WrittenPost): Record<string, unknown> {
  const usesMentions = [post.visibility, post.replyPolicy].some(
    (setting) => setting === "mentioned" || setting === "following",
  );
  return { ...contentAttributesOf(post), mentionedKeys: usesMentions ? mentionedKeysOf(post) : undefined };
}

function itemOf(post: WrittenPost): Key & Record<string, unknown> {
  const { id, ...fields } = post;
  return { ...postKey(id), kind: "post", ...fields, ...computedAttributesOf(post) };
}

/** False if the post, or its tombstone, is there already. */
export function insertPost(ctx: Context, post: WrittenPost): Promise<boolean> {
  return ctx.core.put(itemOf(post), isAbsent);
}

export function tryInsertPosts(
  ctx: Context,
  posts: readonly WrittenPost[],
): Promise<(Insertion | undefined)[]> {
  return ctx.core.insertOrSkipAll(posts.map(itemOf));
}

/**
 * Changes a post with optimistic locking on its revision. If the post has changed since `seen`, `changeOf` is called
 * again; it returns undefined if there is nothing to do. Returns the resulting post.
 */
export async function revisePost(
  ctx: Context,
  seen: StoredPost | undefined,
  changeOf: (post: WrittenPost) => Partial<WrittenPost> | undefined,
): Promise<StoredPost | undefined> {
  let post = seen;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const change = post && !post.deleted ? changeOf(post) : undefined;
    if (!post || post.deleted || !change) return post;
    const revised = { ...post, ...change };
    const revision = post.revision + 1;
    const item = await ctx.core.update<Key>(postKey(post.id), {
      set: {
        ...change,
        ...computedAttributesOf(revised),
        ...(differInAudience(post, revised) && { audienceRevision: revision }),
        revision,
      },
      condition: when`#revision = ${post.revision}`,
    });
    if (item) return postOf(item);
    post = await getPost(ctx, post.id);
  }
  throw new UnprocessedError("A post kept changing while it was revised");
}

const EDITABLE_CONTENT = [
  "text",
  "mediaIds",
  "images",
  "geo",
  "category",
  "custom",
  "contentWarning",
  "link",
] as const;
const EDITABLE = [...EDITABLE_CONTENT, "visibility", "replyPolicy"] as const;

export type Edit = Partial<Pick<WrittenPost, (typeof EDITABLE)[number] | "mentions" | "droppedMentions">>;

/** Whether an edit changes more than the post's settings. */
export function changesContent(edit: Edit): boolean {
  return EDITABLE_CONTENT.some((field) => field in edit);
}

/**
 * Returns the post as it then is, or its tombstone. It does nothing if another edit has landed since `seen`, because
 * the two together have not been screened. A change of settings alone leaves `editedAt`.
 */
export function editBody(ctx: Context, seen: WrittenPost, edit: Edit): Promise<StoredPost | undefined> {
  return revisePost(ctx, seen, (post) => {
    if (EDITABLE.some((field) => !isDeepStrictEqual(post[field], seen[field]))) return undefined;
    const now = Math.max(Date.now(), (post.editedAt ?? 0) + 1);
    return {
      ...edit,
      ...(edit.text !== undefined && tagFieldsOf(edit.text)),
      ...(changesContent(edit) && { editedAt: now }),
      ...(edit.visibility === "self" && { withdrawnAt: now }),
    };
  });
}

/** Returns the tombstone, even if it was already there (the SDK may repeat this call), or undefined for no post. */
export async function replaceWithTombstone(ctx: Context, id: PostId): Promise<StoredPost | undefined> {
  const item = await ctx.core.update<Key>(postKey(id), {
    set: { ...removing(DELETED_ATTRIBUTES), deleted: true },
    add: { revision: 1 },
    condition: isWritten,
  });
  return item ? postOf(item) : getPost(ctx, id);
}

/** A plain update is enough, since a tombstone has no content to seal and its revision need not change. */
export async function setRootOfTombstone(ctx: Context, id: PostId, root: Root): Promise<void> {
  const condition = when`attribute_exists(#deleted) AND attribute_not_exists(#root)`;
  await ctx.core.update(postKey(id), { set: { root }, condition });
}

/** Takes users out of those whom a tombstone's thread is for. */
export async function dropMentionedKeys(
  ctx: Context,
  tombstone: StoredPost,
  isDropped: (user: UserKey) => boolean,
): Promise<void> {
  const { id, revision, mentionedKeys = [] } = tombstone;
  if (!mentionedKeys.some(isDropped)) return;
  const item = await ctx.core.update(postKey(id), {
    set: { mentionedKeys: mentionedKeys.filter((user) => !isDropped(user)), revision: revision + 1 },
    condition: when`#revision = ${revision}`,
  });
  if (!item) await dropMentionedKeys(ctx, (await getPost(ctx, id)) ?? tombstone, isDropped);
}

/** Leaves a tombstone whether or not the post has been stored, so that it never can be. */
export async function ensureTombstone(ctx: Context, id: PostId): Promise<StoredPost | undefined> {
  const tombstone = { ...postKey(id), kind: "post", deleted: true, revision: 1, authorRevision: 0 };
  return (await ctx.core.put(tombstone, isAbsent)) ? undefined : replaceWithTombstone(ctx, id);
}

/** Copies the author's card, privacy and suspension onto a post, unless it has a later copy. */
export function syncAuthorCard(
  ctx: Context,
  seen: StoredPost,
  author: Account,
): Promise<StoredPost | undefined> {
  return revisePost(ctx, seen, (post) =>
    post.authorRevision < author.revision ? authorFieldsOf(author) : undefined,
  );
}

/** Stores the details of images that had none. Returns the post as it then is, which an edit may have taken some from. */
export async function addImageDetails(
  ctx: Context,
  id: PostId,
  found: ReadonlyMap<MediaPath, MediaDetails | null>,
): Promise<StoredPost | undefined> {
  return revisePost(ctx, await getPost(ctx, id), (post) => {
    const images = attachmentsOf(post).map(({ path, details }) => details ?? found.get(path) ?? null);
    return images.length > 0 ? { images } : undefined;
  });
}

export async function setLoggedAt(ctx: Context, id: PostId, now: number): Promise<void> {
  await ctx.core.update(postKey(id), {
    set: { announcedAt: now },
    condition: allOf(isWritten, isAtMost("announcedAt", now)),
  });
}
