import type { RelationType } from "../accounts/graph/relation-store.ts";
import { BLOCKS, RESTRICTIONS, type Relationships } from "../accounts/graph/relationships.ts";
import { isPrivate } from "../accounts/profiles/account.ts";
import { authorOf, groupOf, groupsOf, kindOf, type PostId } from "../contract/ids.ts";
import { type Interactions, readInteractions } from "../engagement/reactions/interaction-store.ts";
import { reactionAmong } from "../engagement/reactions/reaction-store.ts";
import type { WordMatcher } from "../moderation/word-matcher.ts";
import { inParallel } from "../platform/batching.ts";
import type { Context } from "../platform/context.ts";
import { audienceOf } from "../posts/store/audience.ts";
import { isLive, originalIdOf, type StoredPost } from "../posts/store/post.ts";
import { loadGroups } from "./load-groups.ts";
import { withReplyFacts } from "./load-reply-facts.ts";
import { loadThreads } from "./load-threads.ts";
import type { ReplyFacts } from "./reply-rule.ts";
import type { Viewer } from "./viewer.ts";
import { isSignedOut, viewerOf } from "./viewer.ts";
import type { PostFacts } from "./visibility.ts";
import { isOpenToAll } from "./visibility.ts";

// The second stage of a read (choose, load, filter, present). It fetches in batches, and decides nothing.

export interface LoadedPost<Stored = StoredPost> extends PostFacts<Stored>, ReplyFacts {
  /** The viewer's relationships to the post's author. */
  readonly relationships: Relationships;
  readonly liked: boolean;
  readonly reposted: boolean;
  /** What the viewer has done with it. It is loaded only for a post that is to be shown. */
  readonly interactions?: Interactions;
  readonly mutedWords?: WordMatcher;
  /** The setting `reactions`. */
  readonly kindsOfLike: readonly string[];
  /** The post that it quotes or reposts. */
  readonly original?: LoadedPost;
  /** For a repost of a post that is not public: the original, with the reposter's relationships. */
  readonly originalForReposter?: LoadedPost;
}

/** `maySee` ignores mutes for posts, but the response says whether the author is muted. */
const TO_SHOW = ["follow", "block", "blocker", "mute"] as const;

/** Adds what `maySee` needs. An id names its author and its group, so this is one round trip except for replies. */
async function withFacts(
  viewer: Viewer,
  ids: readonly PostId[],
  loading: Promise<StoredPost[]>,
  types: readonly RelationType[],
): Promise<LoadedPost[]> {
  const isInKnownGroup = (id: PostId): boolean =>
    groupsOf([id]).some((group) => viewer.knownGroups.has(group));
  const isInside = (id: PostId): boolean => {
    const known = viewer.knownRelationships(authorOf(id));
    return Boolean(isInKnownGroup(id) || known?.has("self") || known?.has("follow"));
  };
  const byStrangers = ids.filter((id) => !viewer.knownRelationships(authorOf(id)));
  const [posts, accounts, relationshipsTo, standingIn] = await Promise.all([
    loading,
    viewer.posts.authors(ids.filter((id) => !isInside(id)).map(authorOf)),
    // Follows make no difference in a group or to a public post, and a viewer may have thousands.
    byStrangers.length > 0 && (types === RESTRICTIONS || byStrangers.every(isInKnownGroup))
      ? viewer.relationships.readRestrictions(byStrangers.map(authorOf))
      : viewer.relationships.read(byStrangers.map(authorOf), types),
    loadGroups(viewer, groupsOf(ids)),
  ]);
  const threads = await loadThreads(viewer.ctx, viewer.posts, viewer.relationships, posts);
  return posts.map((post) => {
    const author = authorOf(post.id);
    return {
      post,
      viewer: viewer.key,
      mutedWords: viewer.mutedWords,
      author: accounts.get(author),
      thread: threads.get(post.id),
      ...standingIn(groupOf(post.id)),
      relationships: viewer.knownRelationships(author) ?? relationshipsTo(author),
      liked: false,
      reposted: false,
      kindsOfLike: viewer.ctx.settings.reactions,
    };
  });
}

export function loadForRule(
  viewer: Viewer,
  ids: readonly PostId[],
  types: readonly RelationType[] = TO_SHOW,
): Promise<LoadedPost[]> {
  return withFacts(viewer, ids, viewer.posts.load(ids), types);
}

/** Like `loadForRule`, for a post that is checked but not shown. A follow is read only where it matters. */
export async function loadForCheck(viewer: Viewer, ids: readonly PostId[]): Promise<LoadedPost[]> {
  const loaded = await loadForRule(viewer, ids, BLOCKS);
  const isForFollowers = ({ post, author, group }: LoadedPost): boolean =>
    audienceOf(post, isPrivate(author), group).audience === "followers";
  return loaded.some(isForFollowers) ? loadForRule(viewer, ids, [...BLOCKS, "follow"]) : loaded;
}

async function loadToShow(viewer: Viewer, ids: readonly PostId[]): Promise<LoadedPost[]> {
  return withReplyFacts(viewer, await loadForRule(viewer, ids));
}

/** If a repost's original is not public, loads it as the reposter too, who may no longer be allowed to see it. */
async function withRepostersView(viewer: Viewer, repost: LoadedPost): Promise<LoadedPost> {
  const { post, original } = repost;
  const reposter = authorOf(post.id);
  if (kindOf(post.id) !== "repost" || reposter === viewer.key || isSignedOut(viewer)) return repost;
  if (!original || !isLive(original.post) || isOpenToAll({ ...original, post: original.post })) return repost;
  const [originalForReposter] = await loadForRule(
    viewerOf(viewer.ctx, reposter, viewer.posts),
    [original.post.id],
    [...BLOCKS, "follow"],
  );
  return { ...repost, originalForReposter };
}

async function withInteractions(
  ctx: Context,
  viewer: Viewer,
  ids: readonly PostId[],
  loading: Promise<LoadedPost[]>,
): Promise<LoadedPost[]> {
  if (isSignedOut(viewer)) return loading;
  // A single post is often read just after a like, which it must then show.
  const [loaded, interactionsWith] = await Promise.all([
    loading,
    readInteractions(ctx, viewer.key, ids, ids.length === 1 ? "strong" : "eventual"),
  ]);
  return loaded.map((each) => {
    const interactions = interactionsWith(each.post.id);
    return {
      ...each,
      interactions,
      liked: reactionAmong(interactions, "like") !== undefined,
      reposted: reactionAmong(interactions, "repost") !== undefined,
    };
  });
}

/** Adds what each post quotes or reposts. A reposted quote gets its own original too; a quoted quote does not. */
async function withOriginals(ctx: Context, viewer: Viewer, loaded: LoadedPost[]): Promise<LoadedPost[]> {
  const originalOf = ({ post }: LoadedPost): PostId | undefined =>
    post.deleted ? undefined : originalIdOf(post);
  const ids = [...new Set(loaded.flatMap((each) => originalOf(each) ?? []))];
  if (ids.length === 0) return loaded;
  const plain = await withInteractions(ctx, viewer, ids, loadToShow(viewer, ids));
  const reposted = new Set(loaded.filter(({ post }) => kindOf(post.id) === "repost").map(originalOf));
  const expanded = await withOriginals(
    ctx,
    viewer,
    plain.filter(({ post }) => reposted.has(post.id)),
  );
  return inParallel(loaded, (each) => {
    const originals = kindOf(each.post.id) === "repost" ? expanded : plain;
    const original = originals.find(({ post }) => post.id === originalOf(each));
    return withRepostersView(viewer, { ...each, original });
  });
}

/** The posts that exist, in the order of `ids`, with everything needed to show them. */
export async function loadPosts(ctx: Context, viewer: Viewer, ids: readonly PostId[]): Promise<LoadedPost[]> {
  return withOriginals(ctx, viewer, await withInteractions(ctx, viewer, ids, loadToShow(viewer, ids)));
}

/** The same for a list of public posts only, which need not read whom the viewer follows. */
export async function loadPublicPosts(viewer: Viewer, ids: readonly PostId[]): Promise<LoadedPost[]> {
  const loading = loadForRule(viewer, ids, RESTRICTIONS).then((posts) => withReplyFacts(viewer, posts));
  return withOriginals(viewer.ctx, viewer, await withInteractions(viewer.ctx, viewer, ids, loading));
}

/** The same for a post that the viewer has just written. One that is `new` cannot have been liked yet. */
export async function loadOwnPost(
  ctx: Context,
  viewer: Viewer,
  post: StoredPost,
  age: "new" | "old",
): Promise<LoadedPost[]> {
  const own = await withReplyFacts(viewer, await withFacts(viewer, [post.id], Promise.resolve([post]), []));
  return withOriginals(
    ctx,
    viewer,
    age === "new" ? own : await withInteractions(ctx, viewer, [post.id], Promise.resolve(own)),
  );
}
