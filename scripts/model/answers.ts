import { maySeeGroup, membersOf, roleOf } from "./groups.ts";
import { repliesTo } from "./lists.ts";
import type { Group, Media, Model, Post, Profile, User } from "./model.ts";
import { shownPoll } from "./polls.ts";
import { reactionCountsOf, reactionOf } from "./reactions.ts";
import { toReply } from "./refusals.ts";
import {
  isLive,
  isPublic,
  maySee,
  mentionedIn,
  needsSignIn,
  originalOf,
  rootOf,
  SIGNED_OUT,
} from "./visibility.ts";
import { isMutedByWord } from "./words.ts";

const NO_MEDIA: readonly Media[] = [];

// A post, profile or group as one viewer must get it: those of the API's fields that the model knows, by the API's names.

const NESTED_REPLIES = 3;

export interface ShownPost extends ReturnType<typeof fieldsOf> {
  readonly original: ShownPost | null;
}

/** A suspended account shows only its handle. */
function profileOf(model: Model, user: User): Profile {
  const profile = model.profiles.get(user) ?? {};
  return model.suspended.has(user) ? { handle: profile.handle } : profile;
}

function cardOf(model: Model, user: User) {
  const { name, handle = null, avatar_url = null } = profileOf(model, user);
  return { user_id: user, name: name ?? user, handle, avatar_url };
}

export function shownUser(model: Model, viewer: User, user: User) {
  const { bio = null, custom = null, server_custom = null } = profileOf(model, user);
  return {
    ...cardOf(model, user),
    bio,
    custom,
    server_custom,
    private: model.private.has(user),
    suspended: model.suspended.has(user),
    follower_count: model.follows.countTo(user),
    following_count: model.follows.from(user).length,
    following: model.follows.has(viewer, user),
    followed_by: model.follows.has(user, viewer),
    requested: model.requests.has(viewer, user),
    blocked: model.blocks.has(viewer, user),
    muted: model.mutes.has(viewer, user),
  };
}

function groupCardOf({ id, name, avatar_url = null }: Group) {
  return { group_id: id, name, avatar_url };
}

export function shownGroup(viewer: User, group: Group) {
  const { description = null, custom = null, access } = group;
  return {
    ...groupCardOf(group),
    description,
    custom,
    access,
    member_count: membersOf(group).length,
    role: roleOf(group, viewer) ?? null,
  };
}

function shownLink({ link }: Post) {
  if (!link) return null;
  const { url, title, description = null, image = null } = link;
  return { url, title, description, media_id: image?.media_id ?? null, image };
}

function fieldsOf(model: Model, viewer: User, post: Post) {
  const { visibility = "public", replyPolicy = "everyone", group } = rootOf(post);
  // A post's id tells who wrote it.
  const idOf = (other: Post | undefined) =>
    other && !needsSignIn(model, viewer, other.author) ? other.id : null;
  return {
    kind: post.repostOf ? "repost" : post.replyTo ? "reply" : "post",
    author: cardOf(model, post.author),
    text: post.text,
    custom: post.custom ?? null,
    media: post.media ?? NO_MEDIA,
    content_warning: post.contentWarning ?? null,
    link: shownLink(post),
    poll: shownPoll(model, viewer, post),
    geo: post.geo ?? null,
    category: post.category ?? null,
    mentions: mentionedIn(post)
      .filter((user) => !needsSignIn(model, viewer, user))
      .map((user_id) => ({ user_id })),
    reply_to: idOf(post.replyTo),
    root_id: post.thread?.root.id ?? null,
    quote_of: idOf(post.quoteOf),
    visibility,
    reply_policy: replyPolicy,
    can_reply: viewer !== SIGNED_OUT && toReply(model, viewer, post) === undefined,
    restricted: !isPublic(model, post),
    group_id: group?.id ?? null,
    group: group && maySeeGroup(viewer, group) ? groupCardOf(group) : null,
    like_count: model.likes.countTo(post),
    reactions: reactionCountsOf(model, post),
    repost_count: model.reposts.countTo(post),
    reply_count: model.replies.from(post).filter((reply) => isLive(model, reply)).length,
    liked: model.likes.has(viewer, post),
    my_reaction: reactionOf(model, viewer, post) ?? null,
    bookmarked: model.bookmarks.has(viewer, post),
    reposted: model.reposts.has(viewer, post),
    muted: model.mutes.has(viewer, post.author),
    muted_by_word: isMutedByWord(model, viewer, post),
    hidden: post.hidden ?? false,
  };
}

/** A quote inside a quote is not expanded. */
export function shownPost(model: Model, viewer: User, post: Post, isQuoted = false): ShownPost {
  const original = isQuoted ? undefined : originalOf(model, viewer, post);
  return {
    ...fieldsOf(model, viewer, post),
    original: original ? shownPost(model, viewer, original, !post.repostOf) : null,
  };
}

/** A post that is read by its id. */
export function shownAlone(model: Model, viewer: User, post: Post) {
  const shown = shownPost(model, viewer, post);
  return viewer === SIGNED_OUT
    ? shown
    : { ...shown, thread_muted: model.mutedThreads.has(viewer, rootOf(post)) };
}

/** An item of a thread's lists. A post that the viewer may not see is a gap. */
export function shownInThread(model: Model, viewer: User, post: Post) {
  return { post_id: post.id, post: maySee(model, viewer, post) ? shownPost(model, viewer, post) : null };
}

/** An item of a list of replies that is read with `depth=2`. */
export function shownWithReplies(model: Model, viewer: User, post: Post) {
  const first = repliesTo(model, viewer, post).slice(0, NESTED_REPLIES);
  return {
    ...shownInThread(model, viewer, post),
    replies: first.map((reply) => shownInThread(model, viewer, reply)),
  };
}
