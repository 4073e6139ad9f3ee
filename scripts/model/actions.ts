import { endInvitations, leaveAllGroups } from "./group-actions.ts";
import { mentionsOf } from "./mentions.ts";
import {
  DAY_MS,
  type Model,
  type Post,
  type Profile,
  type ReadMark,
  type Report,
  type User,
} from "./model.ts";
import { forget, notify, notifyOfPost } from "./notifications.ts";
import { audienceOf, isActive, isBlockedEitherWay, mentionedIn } from "./visibility.ts";

// What each action does to the model, once the API has accepted it.

const HANDLE_RESERVED_MS = 30 * DAY_MS;

type Draft = Omit<Post, "thread" | "mentions">;
type Content = "text" | "custom" | "media" | "contentWarning" | "link" | "geo" | "category";
type Edit = Partial<Pick<Post, Content | "visibility" | "replyPolicy">>;

/** Enough for texts whose mentions stand between spaces. */
const handlesIn = (text: string): string[] => text.match(/(?<=(^| )@)\w+/g) ?? [];

export function publish(model: Model, draft: Draft): void {
  const root = draft.replyTo?.thread?.root ?? draft.replyTo;
  const post: Post = {
    ...draft,
    group: (root ?? draft).group,
    thread: root && {
      root,
      audience: audienceOf(model, root),
      mentioned: mentionedIn(root),
      reachesAnswered: true,
    },
  };
  post.mentions = mentionsOf(model, post, handlesIn(post.text));
  model.add(post);
  notifyOfPost(model, post, model.now);
}

export function edit(model: Model, post: Post, change: Edit): void {
  Object.assign(post, change);
  if (change.text !== undefined) {
    const before = post.mentions ?? [];
    post.mentions = mentionsOf(model, post, handlesIn(change.text)).map((mention) =>
      before.includes(mention) ? mention : { ...mention, isAdded: true },
    );
  }
  notifyOfPost(model, post, model.now);
}

export function deletePost(model: Model, post: Post): void {
  post.deleted = true;
  if (post.repostOf) model.reposts.delete(post.author, post.repostOf);
}

export function like(model: Model, user: User, post: Post): void {
  react(model, user, post, undefined);
}

/** Likes the post, or changes the like's kind. */
export function react(model: Model, user: User, post: Post, kind: string | undefined): void {
  model.likes.add(user, post, kind);
  notify(model, post.author, { type: "like", actor: user, post, at: model.now });
}

export function unlike(model: Model, user: User, post: Post): void {
  model.likes.delete(user, post);
}

export function repost(model: Model, user: User, post: Post, made: Pick<Post, "id" | "createdAt">): void {
  if (model.reposts.has(user, post)) return;
  model.reposts.add(user, post);
  model.add({ ...made, author: user, text: "", repostOf: post });
  notify(model, post.author, { type: "repost", actor: user, post, at: model.now });
}

export function unrepost(model: Model, user: User, post: Post): void {
  for (const own of model.authorship.from(user)) if (own.repostOf === post) deletePost(model, own);
}

function mayRelate(model: Model, user: User, other: User): boolean {
  const areThere = !model.erased.has(user) && !model.erased.has(other);
  return areThere && user !== other && !isBlockedEitherWay(model, user, other);
}

function forgetAcceptance(model: Model, follower: User, followee: User): void {
  forget(model, follower, ({ type, actor }) => type === "follow_accepted" && actor === followee);
}

export function follow(model: Model, user: User, other: User): void {
  if (!mayRelate(model, user, other) || model.follows.has(user, other)) return;
  if (model.private.has(other)) model.requests.add(user, other);
  else {
    model.follows.add(user, other);
    forgetAcceptance(model, user, other);
  }
  // Only one of these holds at a time. A request that is accepted becomes a follow of the same age.
  for (const type of ["follow_request", "follow"] as const)
    notify(model, other, { type, actor: user, at: model.now });
}

/** A follow from the stream needs no approval, and notifies nobody. */
export function ingestFollow(model: Model, user: User, other: User): void {
  if (!mayRelate(model, user, other) || !isActive(model, user) || model.follows.has(user, other)) return;
  model.requests.delete(user, other);
  model.follows.add(user, other);
  forget(model, other, ({ type, actor }) => actor === user && ["follow", "follow_request"].includes(type));
  forgetAcceptance(model, user, other);
}

/** It also withdraws a request. */
export function unfollow(model: Model, user: User, other: User): void {
  model.requests.delete(user, other);
  model.follows.delete(user, other);
}

export function accept(model: Model, user: User, requester: User): void {
  if (!model.requests.has(requester, user)) return;
  model.requests.delete(requester, user);
  model.follows.add(requester, user);
  notify(model, requester, { type: "follow_accepted", actor: user, at: model.now });
}

export function decline(model: Model, user: User, requester: User): void {
  model.requests.delete(requester, user);
}

export function removeFollower(model: Model, user: User, follower: User): void {
  model.follows.delete(follower, user);
}

export function block(model: Model, user: User, other: User): void {
  model.blocks.add(user, other);
  unfollow(model, user, other);
  unfollow(model, other, user);
  endInvitations(model, user, other);
}

export function unblock(model: Model, user: User, other: User): void {
  model.blocks.delete(user, other);
}

export function mute(model: Model, user: User, other: User): void {
  model.mutes.add(user, other);
}

export function unmute(model: Model, user: User, other: User): void {
  model.mutes.delete(user, other);
}

/** It changes nothing if the handle is another user's, or is reserved for them. */
export function updateProfile(model: Model, user: User, change: Profile): void {
  const profile = model.profiles.get(user);
  if (change.handle !== undefined) {
    const [former, wanted] = [profile?.handle?.toLowerCase(), change.handle?.toLowerCase()];
    const claim = wanted && model.handles.get(wanted);
    if (claim && claim.owner !== user && (claim.until ?? Infinity) > model.now) return;
    if (former) model.handles.set(former, { owner: user, until: model.now + HANDLE_RESERVED_MS });
    if (wanted) model.handles.set(wanted, { owner: user });
  }
  model.profiles.set(user, { ...profile, ...change });
}

export function setPrivate(model: Model, user: User, isPrivate: boolean): void {
  model.private[isPrivate ? "add" : "delete"](user);
  if (!isPrivate) for (const requester of model.requests.to(user)) accept(model, user, requester);
}

export function setSignedInOnly(model: Model, user: User, isOn: boolean): void {
  model.signedInOnly[isOn ? "add" : "delete"](user);
}

export function markRead(
  model: Model,
  user: User,
  upTo: number,
  hadArrived: ReadMark["hadArrived"] = () => true,
): void {
  model.readMarks.add(user, { upTo, hadArrived });
}

/** Repeating an open report makes no new one. */
export function report(model: Model, made: Report): void {
  const fields = ["reporter", "subject", "post", "group", "reason", "comment"] as const;
  const isSame = (other: Report): boolean => fields.every((field) => other[field] === made[field]);
  if (!model.reports.some((other) => !other.resolved && isSame(other))) model.reports.push(made);
}

/** Other users' blocks and mutes of the user are theirs, and stay. So do a suspension and bans. */
export function erase(model: Model, user: User): void {
  for (const post of model.authorship.from(user)) {
    post.finalAudience ??= audienceOf(model, post) === "public" ? "public" : "nobody";
    post.finalSignedInOnly ||= model.signedInOnly.has(user);
    post.deleted = true;
  }
  for (const post of model.posts) post.mentions = post.mentions?.filter((mention) => mention.user !== user);
  for (const each of model.reports)
    for (const side of ["reporter", "subject"] as const) if (each[side] === user) each[side] = null;
  for (const recipient of model.activities.keys()) forget(model, recipient, ({ actor }) => actor === user);
  updateProfile(model, user, { handle: null });
  leaveAllGroups(model, user);

  const { follows, requests, blocks, mutes, readMarks, devices } = model;
  const { likes, reposts, bookmarks, pins, votes, dismissals, served, mutedThreads } = model;
  const toPosts = [likes, reposts, bookmarks, pins, votes, dismissals, served, mutedThreads];
  for (const relation of [follows, requests, blocks, mutes, readMarks, devices, ...toPosts])
    relation.deleteFrom(user);
  for (const relation of [follows, requests]) relation.deleteTo(user);
  for (const byUser of [model.profiles, model.private, model.markers, model.activities, model.preferences])
    byUser.delete(user);
  model.erased.add(user);
  model.erasedAt.set(user, model.now);
}

/** A new token starts an erased account afresh. */
export function signIn(model: Model, user: User): void {
  // Until then, someone who is signed out is not told which posts were theirs.
  if (model.erased.delete(user)) model.signedInOnly.delete(user);
}
