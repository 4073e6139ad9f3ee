import { authorOf, BEFORE_ALL_POSTS, kindOf, type PostId, type UserKey } from "../contract/ids.ts";
import { idRange } from "../paging/id-range.ts";
import type { Span } from "../paging/span.ts";
import type { Account, StoredAccount } from "../people/account.ts";
import { accountKey } from "../people/account-store.ts";
import type { Context } from "../platform/context.ts";
import { allOf, isAbsent, isAtMost, type Key, removing, when } from "../platform/expressions.ts";
import { updateInOrder } from "../platform/ordered-update.ts";
import type { Consistency, Insertion } from "../platform/table.ts";
import type { StoredPost, WrittenPost } from "./post.ts";
import { authorFieldsOf, tagFieldsOf } from "./post.ts";
import { DELETED_FIELDS } from "./post-fields.ts";

export interface PostRun {
  /** Newest first, tombstones included. */
  readonly posts: StoredPost[];
  readonly next?: string;
}

const isWritten = when`attribute_exists(#text)`;

/** An author's replies lie apart from their posts and reposts, so that no home feed pays to pull past them. */
export type Shelf = "timeline" | "replies";

export function shelfOf(id: PostId): Shelf {
  return kindOf(id) === "reply" ? "replies" : "timeline";
}

export function postsPartition(author: UserKey, shelf: Shelf): string {
  return shelf === "replies" ? `replies#${author}` : accountKey(author).pk;
}

/** A post lies in its author's partition, which makes the timeline without a second write or an index. */
export function postKey(id: PostId): Key {
  return { pk: postsPartition(authorOf(id), shelfOf(id)), sk: id };
}

export function postOf(item: Key): StoredPost {
  return { ...item, id: item.sk } as Key & StoredPost;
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
  shelf: Shelf = "timeline",
): Promise<PostRun> {
  const { items, last } = await ctx.core.query<Key>(
    idRange(postsPartition(author, shelf), span, count),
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

const itemOf = ({ id, ...post }: WrittenPost) => ({ ...postKey(id), kind: "post", ...post });

/** False if the post, or its tombstone, is there already. */
export function insertPost(ctx: Context, post: WrittenPost): Promise<boolean> {
  return ctx.core.put(itemOf(post), isAbsent);
}

export function tryInsertPosts(
  ctx: Context,
  posts: readonly WrittenPost[],
): Promise<(Insertion | undefined)[]> {
  return ctx.core.tryInsertAll(posts.map(itemOf));
}

/** Undefined if there is no such post, or only its tombstone. */
async function revise(
  ctx: Context,
  id: PostId,
  set: Record<string, unknown>,
  condition = isWritten,
): Promise<StoredPost | undefined> {
  const item = await ctx.core.update<Key>(postKey(id), { set, add: { revision: 1 }, condition });
  return item && postOf(item);
}

/** The post as it then is: its tombstone, if it was deleted first. */
export async function editBody(
  ctx: Context,
  id: PostId,
  edit: Partial<Pick<WrittenPost, "text" | "mentions" | "custom">>,
): Promise<StoredPost | undefined> {
  const set = { ...edit, ...(edit.text !== undefined && tagFieldsOf(edit.text)) };
  const change = { set, add: { revision: 1 }, condition: isWritten };
  const item = await updateInOrder<Key>(ctx.core, postKey(id), "editedAt", change);
  return item && postOf(item);
}

/** The tombstone, even if it was there already: the SDK may have repeated this very call. Undefined if there never was such a post. */
export async function replaceWithTombstone(ctx: Context, id: PostId): Promise<StoredPost | undefined> {
  return (await revise(ctx, id, { ...removing(DELETED_FIELDS), deleted: true })) ?? getPost(ctx, id);
}

/** Leaves a tombstone whether or not the post has been stored, so that it never can be. */
export async function forestallPost(ctx: Context, id: PostId): Promise<StoredPost | undefined> {
  const tombstone = { ...postKey(id), kind: "post", deleted: true, revision: 1, authorRevision: 0 };
  return (await ctx.core.put(tombstone, isAbsent)) ? undefined : replaceWithTombstone(ctx, id);
}

/** Copies the author's card, privacy and suspension onto a post, unless it has a later copy. */
export function syncAuthorCard(ctx: Context, id: PostId, author: Account): Promise<StoredPost | undefined> {
  return revise(
    ctx,
    id,
    authorFieldsOf(author),
    when`attribute_exists(#text) AND #authorRevision < ${author.revision}`,
  );
}

/** False if the post has been deleted. */
export function setImageDetails(ctx: Context, id: PostId, images: WrittenPost["images"]): Promise<boolean> {
  return revise(ctx, id, { images }).then(Boolean);
}

export async function markAnnounced(ctx: Context, id: PostId, now: number): Promise<void> {
  await ctx.core.update(postKey(id), {
    set: { announcedAt: now },
    condition: allOf(isWritten, isAtMost("announcedAt", now)),
  });
}
