import { RelationshipReader, type Relationships } from "../accounts/graph/relationships.ts";
import { isPresent } from "../accounts/profiles/account.ts";
import { authorOf, isPostId, type UserKey, userKeyOf } from "../contract/ids.ts";
import type { Post, PostList, Thread, ThreadItem } from "../contract/posts.ts";
import type { CacheContext } from "../posts/cache/memory/cache-context.ts";
import { filterUsers } from "./filter.ts";
import { threadIdOf } from "./thread-places.ts";
import { openViewer, type Viewer } from "./viewer.ts";

/** A user's key has 16 characters, so this is nobody's, whatever user ids exist. */
const NOBODY = "signed-out" as UserKey;

const SIGNED_OUT: Relationships = new Set(["signed-out"]);

class SignedOutRelationships extends RelationshipReader {
  override async read(): Promise<(other: UserKey) => Relationships> {
    return () => SIGNED_OUT;
  }

  override async followersAmong(): Promise<Set<UserKey>> {
    return new Set();
  }
}

/** A viewer who is no user, and so has no relations, roles or likes to read. */
export async function openSignedOut(ctx: CacheContext): Promise<Viewer> {
  return {
    ...(await openViewer(ctx, NOBODY)),
    relationships: new SignedOutRelationships(ctx, NOBODY),
    standing: SIGNED_OUT,
    roles: { read: async () => () => undefined },
    knownRelationships: () => SIGNED_OUT,
  };
}

/** A post's id tells who wrote it. */
function authorsOf(...ids: (string | null)[]): UserKey[] {
  return ids.flatMap((id) => (id && isPostId(id) ? [authorOf(id)] : []));
}

function usersNamedIn({ mentions, reply_to, quote_of, original }: Post): UserKey[] {
  return [
    ...mentions.map(({ user_id }) => userKeyOf(user_id)),
    ...authorsOf(reply_to, original ? null : quote_of),
    ...(original ? usersNamedIn(original) : []),
  ];
}

/** Returns a test of whether the viewer may not see the profile of one of these users. */
async function hiddenAmong(viewer: Viewer, users: readonly UserKey[]): Promise<(user: UserKey) => boolean> {
  const accounts = await viewer.posts.authors(users);
  return (user) => {
    const account = accounts.get(user);
    // An account that could not be read may be hidden. An erased one stays as it was.
    if (!isPresent(account)) return !account || account.erasedSignedInOnlyAt !== undefined;
    return filterUsers([{ account, relationships: viewer.standing }], "profile").length === 0;
  };
}

/** Returns a function that takes each reference to a hidden user out of these posts. */
async function concealerFor(viewer: Viewer, posts: readonly Post[]): Promise<(post: Post) => Post> {
  const isHidden = await hiddenAmong(viewer, posts.flatMap(usersNamedIn));
  const unlessHidden = (id: string | null): string | null => (authorsOf(id).some(isHidden) ? null : id);
  const conceal = (post: Post): Post => ({
    ...post,
    mentions: post.mentions.filter(({ user_id }) => !isHidden(userKeyOf(user_id))),
    reply_to: unlessHidden(post.reply_to),
    quote_of: post.original ? post.quote_of : unlessHidden(post.quote_of),
    original: post.original && conceal(post.original),
  });
  return conceal;
}

export async function concealInPost(viewer: Viewer, post: Post): Promise<Post> {
  return (await concealerFor(viewer, [post]))(post);
}

export async function concealInList(viewer: Viewer, list: PostList): Promise<PostList> {
  const items = list.items.map(await concealerFor(viewer, list.items));
  return { ...list, items, partial: list.partial || viewer.posts.partial || undefined };
}

/** A list of the replies to `id`, or of its ancestors. For a hidden user's post it is empty, as for an unknown one. */
export async function concealInThread(viewer: Viewer, id: string, thread: Thread): Promise<Thread> {
  const authors = authorsOf(id, (await threadIdOf(viewer, id)) ?? null);
  if (authors.some(await hiddenAmong(viewer, authors)))
    return { items: [], next_cursor: null, partial: viewer.posts.partial || undefined };
  const places = thread.items.flatMap((item) => [item, ...(item.replies ?? [])]);
  const conceal = await concealerFor(
    viewer,
    places.flatMap(({ post }) => post ?? []),
  );
  const concealIn = (item: ThreadItem): ThreadItem => ({
    ...item,
    post: item.post && conceal(item.post),
    replies: item.replies?.map(concealIn),
  });
  const items = thread.items.map(concealIn);
  return { ...thread, items, partial: thread.partial || viewer.posts.partial || undefined };
}
