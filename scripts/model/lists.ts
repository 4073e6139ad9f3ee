import {
  groupsOf,
  isAdmin,
  isShutOut,
  maySeeGroup,
  maySeeInside,
  membersOf,
  roleOf,
  usersWithRole,
} from "./groups.ts";
import { DAY_MS, type Group, type Model, type Post, type Role, type User } from "./model.ts";
import { pinsOn } from "./pins.ts";
import {
  isActive,
  isInAudience,
  listedUsers,
  maySee,
  maySeeAsMember,
  maySeePostsOf,
  needsSignIn,
  rootOf,
} from "./visibility.ts";
import { isMutedByWord } from "./words.ts";

// What each feed, thread and list must hold, in its order.

/** A feed shows one post as a repost at most once in this many items. */
const REPOST_SPACING = 100;

function newestFirst(posts: readonly Post[]): Post[] {
  return posts.toSorted((a, b) => b.createdAt - a.createdAt || Number(a.id < b.id) - Number(a.id > b.id));
}

export function visiblePosts(model: Model, viewer: User, posts: readonly Post[]): Post[] {
  return newestFirst(posts.filter((post) => maySee(model, viewer, post)));
}

/** A user's posts, as their profile lists them. Only they find their posts in groups there. */
export function timelineOf(
  model: Model,
  viewer: User,
  author: User,
  { replies = false, reposts = false } = {},
): Post[] {
  if (!maySeePostsOf(model, viewer, author)) return [];
  const isWorthReposting = (original: Post): boolean =>
    maySee(model, viewer, original) &&
    maySee(model, author, original) &&
    (viewer === author || !model.mutes.has(viewer, original.author));
  const isWanted = ({ replyTo, repostOf, group }: Post): boolean =>
    repostOf ? reposts && isWorthReposting(repostOf) : (replies || !replyTo) && (!group || viewer === author);
  return visiblePosts(model, viewer, model.authorship.from(author).filter(isWanted));
}

/** A group's posts, less replies. Like a profile, it shows those of muted authors. */
export function groupTimelineOf(model: Model, viewer: User, group: Group): Post[] {
  if (!maySeeInside(viewer, group)) return [];
  const posts = model.groupPosts.from(group).filter(({ replyTo }) => !replyTo);
  return visiblePosts(model, viewer, posts);
}

/** The users whose posts outside groups are in the reader's home feed. */
export function feedSourcesOf(model: Model, reader: User): User[] {
  return [reader, ...model.follows.from(reader).filter((author) => !model.mutes.has(reader, author))];
}

/** Whether a post that one of the reader's sources has, or reposts, is for their home feed. */
function suitsFeed(model: Model, reader: User, post: Post): boolean {
  const { visibility } = rootOf(post);
  if (post.author === reader) return true;
  if (visibility === "self" || visibility === "mentioned") return false;
  return maySeeAsMember(model, reader, post) && !model.mutes.has(reader, post.author);
}

export function feedOf(model: Model, reader: User, { reposts = false } = {}): Post[] {
  const ofAuthors = feedSourcesOf(model, reader)
    .flatMap((author) => timelineOf(model, reader, author, { reposts }))
    .filter(({ group }) => !group);
  const ofGroups = groupsOf(model, reader).flatMap((group) => groupTimelineOf(model, reader, group));
  const posts = new Set(
    newestFirst(
      [...ofAuthors, ...ofGroups].filter(
        (post) => suitsFeed(model, reader, post.repostOf ?? post) && !isMutedByWord(model, reader, post),
      ),
    ),
  );
  const feed: Post[] = [];
  for (const post of posts) {
    const { repostOf: original } = post;
    const isLeftOut =
      original &&
      ((posts.has(original) && post.createdAt - original.createdAt < DAY_MS) ||
        feed.slice(-REPOST_SPACING).some(({ repostOf }) => repostOf === original));
    if (!isLeftOut) feed.push(post);
  }
  return feed;
}

/** Enough for tags that are normalised already, and stand between spaces. */
export function postsTagged(model: Model, viewer: User, tag: string): Post[] {
  const tagged = model.posts.filter(({ text }) => text.split(" ").includes(`#${tag}`));
  return visiblePosts(model, viewer, tagged);
}

export function likedPostsOf(model: Model, user: User): Post[] {
  return visiblePosts(model, user, model.likes.from(user));
}

/** The latest saved first. */
export function bookmarksOf(model: Model, user: User): Post[] {
  return model.bookmarks
    .from(user)
    .filter((post) => maySee(model, user, post))
    .reverse();
}

export function pinsOfUser(model: Model, viewer: User, user: User): Post[] {
  if (!maySeePostsOf(model, viewer, user)) return [];
  return pinsOn(model, user).filter((post) => maySee(model, viewer, post));
}

export function pinsOfGroup(model: Model, viewer: User, group: Group): Post[] {
  if (!maySeeInside(viewer, group)) return [];
  return pinsOn(model, group).filter((post) => maySee(model, viewer, post));
}

/** Whether anything under the post is not deleted. */
function hasReplies(model: Model, post: Post): boolean {
  return model.replies.from(post).some((reply) => !reply.deleted || hasReplies(model, reply));
}

/** Someone outside a thread's audience finds only what they may see all the same. Others, and a group's admins, also get gaps. */
function hasPlace(model: Model, viewer: User, post: Post): boolean {
  if (needsSignIn(model, viewer, post.author)) return false;
  const isOverseer = post.group !== undefined && isAdmin(post.group, viewer);
  return isOverseer || isInAudience(model, viewer, post) || maySee(model, viewer, post);
}

export function repliesTo(model: Model, viewer: User, post: Post): Post[] {
  if (needsSignIn(model, viewer, post.author)) return [];
  const isListed = (reply: Post): boolean =>
    hasPlace(model, viewer, reply) && (maySee(model, viewer, reply) || hasReplies(model, reply));
  return newestFirst(model.replies.from(post).filter(isListed)).reverse();
}

/** The parent, its parent and so on, for at most `levels`. */
export function ancestorsOf(model: Model, viewer: User, post: Post, levels = Infinity): Post[] {
  if (needsSignIn(model, viewer, post.author)) return [];
  const above: Post[] = [];
  for (let parent = post.replyTo; parent && above.length < levels; parent = parent.replyTo)
    above.push(parent);
  return above.filter((each) => hasPlace(model, viewer, each));
}

export function followersOf(model: Model, viewer: User, user: User): User[] {
  return maySeePostsOf(model, viewer, user) ? listedUsers(model, viewer, model.follows.to(user)) : [];
}

export function followingOf(model: Model, viewer: User, user: User): User[] {
  return maySeePostsOf(model, viewer, user) ? listedUsers(model, viewer, model.follows.from(user)) : [];
}

export function requestersOf(model: Model, user: User): User[] {
  return listedUsers(model, user, model.requests.to(user));
}

export function reactorsOf(model: Model, viewer: User, post: Post, kind: "likes" | "reposts"): User[] {
  return isShutOut(viewer, post) ? [] : listedUsers(model, viewer, model[kind].to(post));
}

/** Those with `role`, or else the members of any rank. Admins see them whatever the blocks. */
export function listedMembersOf(model: Model, viewer: User, group: Group, role?: Role): User[] {
  if (!maySeeInside(viewer, group)) return [];
  const users = role ? usersWithRole(group, role) : membersOf(group);
  return isAdmin(group, viewer)
    ? users.filter((user) => isActive(model, user)).sort()
    : listedUsers(model, viewer, users);
}

/** The user's own list, which has their requests and invitations too. The API's order is arbitrary. */
export function listedGroupsOf(model: Model, user: User): Group[] {
  return model.groups.filter(
    (group) => maySeeGroup(user, group) && (roleOf(group, user) ?? "banned") !== "banned",
  );
}

/** Unlike other lists, a user's own blocks and mutes include those with a block between them. */
export function restrictedBy(model: Model, user: User, kind: "blocks" | "mutes"): User[] {
  return model[kind]
    .from(user)
    .filter((other) => isActive(model, other))
    .sort();
}
