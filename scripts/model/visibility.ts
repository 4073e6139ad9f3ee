import { isAdmin, isMember } from "./groups.ts";
import type { Audience, Model, Post, User } from "./model.ts";

// Who may see what.

/** Someone who is signed in, and has nothing to do with anyone. No user has this id, or the next. */
const STRANGER = "";

/** The viewer who has no token. */
export const SIGNED_OUT = "?";

export function isBlockedEitherWay({ blocks }: Model, one: User, other: User): boolean {
  return blocks.has(one, other) || blocks.has(other, one);
}

export function isActive({ erased, suspended }: Model, user: User): boolean {
  return !erased.has(user) && !suspended.has(user);
}

export function isLive(model: Model, post: Post): boolean {
  return !post.deleted && !post.group?.deleted && isActive(model, post.author);
}

export function needsSignIn(model: Model, viewer: User, user: User): boolean {
  return viewer === SIGNED_OUT && model.signedInOnly.has(user);
}

export function maySeeProfile(model: Model, viewer: User, user: User): boolean {
  return !model.erased.has(user) && !model.blocks.has(user, viewer) && !needsSignIn(model, viewer, user);
}

/** Whether nothing of the user's is shown to the viewer, wherever it was posted. */
function isKeptFrom(model: Model, viewer: User, user: User): boolean {
  return isBlockedEitherWay(model, viewer, user) || needsSignIn(model, viewer, user);
}

/** Whether the viewer may see the user's `public` posts outside groups, and their lists of people. */
export function maySeePostsOf(model: Model, viewer: User, user: User): boolean {
  if (isKeptFrom(model, viewer, user)) return false;
  return viewer === user || !model.private.has(user) || model.follows.has(viewer, user);
}

/** The first post of the post's thread, which is the post itself unless it is a reply. */
export function rootOf(post: Post): Post {
  return post.thread?.root ?? post;
}

export function mentionedIn({ mentions = [] }: Post): User[] {
  return mentions.map(({ user }) => user);
}

export function audienceOf(
  model: Model,
  { group, finalAudience, visibility = "public", author }: Post,
): Audience {
  if (group?.deleted) return "nobody";
  // A group may be narrowed after the author's erasure.
  if (group) return group.access === "open" ? "public" : finalAudience ? "nobody" : "members";
  return finalAudience ?? (visibility === "public" && model.private.has(author) ? "followers" : visibility);
}

/** Whether the viewer is in the audience of the post's thread, both as it is and as it was when the post was written. */
export function isInAudience(model: Model, viewer: User, post: Post): boolean {
  const root = rootOf(post);
  // A user who has come back from an erasure has another account, with other followers.
  const isAuthor = !root.finalAudience && viewer === root.author;
  const admits = (audience: Audience, mentioned: readonly User[]): boolean =>
    ({
      public: true,
      followers: isAuthor || (!root.finalAudience && model.follows.has(viewer, root.author)),
      mentioned: isAuthor || mentioned.includes(viewer),
      self: isAuthor,
      members: root.group !== undefined && isMember(root.group, viewer),
      nobody: false,
    })[audience];
  const { audience = "public", mentioned = [] } = post.thread ?? {};
  return (
    !needsSignIn(model, viewer, root.author) &&
    !(viewer === SIGNED_OUT && root.finalSignedInOnly) &&
    admits(audience, mentioned) &&
    admits(audienceOf(model, root), mentionedIn(root))
  );
}

export function isBlockedFromThread(model: Model, user: User, { thread }: Post): boolean {
  return thread !== undefined && isBlockedEitherWay(model, user, thread.root.author);
}

/** What the viewer sees without an admin's powers. A reply goes through the rules of "Who sees a reply", in their order. */
export function maySeeAsMember(model: Model, viewer: User, post: Post): boolean {
  const { author, thread, replyTo, group } = post;
  if (!isLive(model, post)) return false;
  if (viewer === author) return true;
  if (isBlockedFromThread(model, author, post)) return false;
  if (thread && post.hidden)
    return viewer === thread.root.author && (!group || isInAudience(model, viewer, post));
  if (!isInAudience(model, viewer, post)) return false;
  // A private account matters only to a reply outside groups. A root's audience has allowed for it already.
  const isAnswered = thread?.reachesAnswered && [thread.root.author, replyTo?.author].includes(viewer);
  return thread && !group && !isAnswered
    ? maySeePostsOf(model, viewer, author)
    : !isKeptFrom(model, viewer, author);
}

export function maySee(model: Model, viewer: User, post: Post): boolean {
  return post.group && isAdmin(post.group, viewer)
    ? isLive(model, post)
    : maySeeAsMember(model, viewer, post);
}

/** What the post reposts or quotes, if the viewer may see that. */
export function originalOf(model: Model, viewer: User, post: Post): Post | undefined {
  const original = post.repostOf ?? post.quoteOf;
  return original && maySee(model, viewer, original) ? original : undefined;
}

/** Whether it counts in trends, may be shared by others, and has images that need no signature. */
export function isPublic(model: Model, post: Post): boolean {
  return maySee(model, STRANGER, post);
}

/** Those of `users` whom a list of people shows to the viewer. The API's order is arbitrary, so these are sorted. */
export function listedUsers(model: Model, viewer: User, users: readonly User[]): User[] {
  return users.filter((user) => isActive(model, user) && !isBlockedEitherWay(model, viewer, user)).sort();
}
