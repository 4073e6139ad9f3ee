import { blockedAmong } from "../../accounts/graph/blocked-follows.ts";
import { followOf } from "../../accounts/graph/follows.ts";
import type { StoredAccount } from "../../accounts/profiles/account.ts";
import { getAccounts } from "../../accounts/profiles/account-store.ts";
import {
  authorOf,
  createdAtOf,
  type GroupId,
  groupOf,
  groupsOf,
  type PostId,
  type UserKey,
} from "../../contract/ids.ts";
import type { StoredGroup } from "../../groups/group.ts";
import { getGroups } from "../../groups/group-store.ts";
import type { Context } from "../../platform/context.ts";
import { type RootFacts, rootAt } from "../../posts/store/audience.ts";
import { postsById, type Root, type StoredPost } from "../../posts/store/post.ts";
import { getPosts } from "../../posts/store/post-store.ts";

/** Where the posts above a reply, their authors' accounts and their groups are read from. */
export interface ThreadSource {
  load(ids: readonly PostId[]): Promise<StoredPost[]>;
  authors(keys: readonly UserKey[]): Promise<Map<UserKey, StoredAccount>>;
  groups(ids: readonly GroupId[]): Promise<Map<GroupId, StoredGroup>>;
}

export function tableThreadSource(ctx: Context): ThreadSource {
  return {
    load: (ids) => getPosts(ctx, ids, "strong"),
    authors: (keys) => getAccounts(ctx, keys, "strong"),
    groups: (ids) => getGroups(ctx, ids, "strong"),
  };
}

/** How many posts are looked through for a root. */
export const REQUEST_DEPTH = 20;
export const BACKGROUND_DEPTH = 10_000;

/** `visibility` is only for a reply with no `root` yet: that of its root when it was written. */
type Reply = Pick<StoredPost, "id" | "replyTo" | "root" | "visibility">;

/** Finds each reply's root through its ancestors, reading one batch for each level. */
async function walkUp(
  source: ThreadSource,
  replies: readonly Reply[],
  depth: number,
): Promise<Map<PostId, Root>> {
  const found = new Map<PostId, Root>();
  let climbing = replies.map(({ id, replyTo }) => ({ id, next: replyTo }));
  for (let level = 0; level < depth && climbing.length > 0; level++) {
    const posts = postsById(await source.load([...new Set(climbing.flatMap(({ next }) => next ?? []))]));
    climbing = climbing.flatMap(({ id, next }) => {
      const post = next ? posts.get(next) : undefined;
      if (post?.replyTo && !post.root) return [{ id, next: post.replyTo }];
      if (post)
        found.set(id, post.root ?? { id: post.id, audience: "public", authorRevision: post.authorRevision });
      return [];
    });
  }
  return found;
}

/** The id of the first post of each post's thread. It reads only for replies that do not store their root. */
export async function findRootIds(
  source: ThreadSource,
  posts: readonly Reply[],
): Promise<Map<PostId, PostId>> {
  const unknown = posts.filter(({ replyTo, root }) => replyTo && !root);
  const above = await walkUp(source, unknown, REQUEST_DEPTH);
  return new Map(posts.map(({ id, root = above.get(id) }) => [id, root?.id ?? id]));
}

/**
 * The root of each reply among these posts, with what decides its audience. If a reply does not store its root, it is looked
 * up. The reply is left out if an ancestor is missing, or the root is more than `depth` levels up.
 */
export async function findRoots(
  source: ThreadSource,
  posts: readonly Reply[],
  depth: number,
): Promise<Map<PostId, RootFacts>> {
  const above = await walkUp(
    source,
    posts.filter(({ replyTo, root }) => replyTo && !root),
    depth,
  );
  const known = posts.flatMap(({ id, visibility, root = above.get(id) }) =>
    root ? [{ id, visibility, root }] : [],
  );
  const rootIds = [...new Set(known.map(({ root }) => root.id))];
  const [rootPosts, authors, groups] = await Promise.all([
    source.load(rootIds).then(postsById),
    source.authors([...new Set(rootIds.map(authorOf))]),
    source.groups(groupsOf(rootIds)),
  ]);
  return new Map(
    known.map(({ id, visibility, root }) => {
      const group = groupOf(root.id);
      const facts = {
        root,
        rootPost: rootPosts.get(root.id),
        rootAuthor: authors.get(authorOf(root.id)),
        group: group && groups.get(group),
      };
      if (!above.has(id)) return [id, facts];
      const then = { ...facts, rootPost: facts.rootPost && { ...facts.rootPost, visibility } };
      return [id, { ...facts, root: rootAt(then, createdAtOf(id)) }];
    }),
  );
}

/** The replies with a block between their writer and their root's author. */
export async function repliesAcrossBlocks(
  ctx: Context,
  replies: readonly StoredPost[],
  roots: ReadonlyMap<PostId, RootFacts>,
): Promise<Set<PostId>> {
  const links = replies.flatMap(({ id, deleted }) => {
    const root = roots.get(id)?.root;
    return root && !deleted ? [{ ...followOf(authorOf(id), authorOf(root.id)), id }] : [];
  });
  const blocked = await blockedAmong(
    ctx,
    links.filter(({ from, to }) => from !== to),
  );
  return new Set([...blocked].map(({ id }) => id));
}
