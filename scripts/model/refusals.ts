import { isAdmin, isMember, isShutOut, maySeeGroup } from "./groups.ts";
import type { Group, Model, Post, User } from "./model.ts";
import { isBoardFull, mayPin, pinThatGivesWay } from "./pins.ts";
import { isClosed, isValidBallot } from "./polls.ts";
import { kindNamed } from "./reactions.ts";
import {
  isBlockedEitherWay,
  isBlockedFromThread,
  isPublic,
  maySee,
  mentionedIn,
  rootOf,
} from "./visibility.ts";

// Who may do what. A suspended user is refused every write, before any of these rules.

export const STATUS_OF_CODE = {
  invalid_request: 400,
  self_relation: 400,
  account_suspended: 403,
  blocked: 403,
  forbidden: 403,
  replies_closed: 403,
  not_found: 404,
  access_cannot_widen: 409,
  last_owner: 409,
  limit_reached: 409,
  poll_closed: 409,
  poll_is_fixed: 409,
} as const;

/** The code with which the API refuses an action, or undefined if it allows it. */
export type Refusal = keyof typeof STATUS_OF_CODE | undefined;

/** What a request says of a post's audience. */
type Settings = Pick<Post, "visibility" | "replyPolicy" | "group">;

export function refuseIf(isRefused: boolean, code: Refusal): Refusal {
  return isRefused ? code : undefined;
}

/** A like, reply, quote or repost that is aimed at a repost applies to its original. */
export function targetOf(post: Post): Post {
  return post.repostOf ?? post;
}

/** For a block, a mute, and undoing those or a follow. */
export function toRelate(_: Model, user: User, other: User): Refusal {
  return refuseIf(user === other, "self_relation");
}

export function toFollow(model: Model, user: User, other: User): Refusal {
  return isBlockedEitherWay(model, user, other) ? "blocked" : toRelate(model, user, other);
}

/** Also for a bookmark, a dismissal and muting a thread, which need no more than that. */
export function toFind(model: Model, user: User, post: Post): Refusal {
  return refuseIf(!maySee(model, user, post) || !maySee(model, user, targetOf(post)), "not_found");
}

function toWriteIn(user: User, group: Group | undefined): Refusal {
  return refuseIf(group !== undefined && !isMember(group, user), "forbidden");
}

/** For a new post that is no reply. */
export function toPost(_: Model, user: User, { group, visibility = "public" }: Settings): Refusal {
  if (!group) return undefined;
  if (visibility !== "public") return "invalid_request";
  return maySeeGroup(user, group) ? toWriteIn(user, group) : "not_found";
}

/** Only an admin of its group can find a post across a block. */
export function toLike(model: Model, user: User, post: Post): Refusal {
  const target = targetOf(post);
  return (
    toFind(model, user, post) ??
    refuseIf(isShutOut(user, target), "forbidden") ??
    refuseIf(isBlockedEitherWay(model, user, target.author), "blocked")
  );
}

export function toReact(model: Model, user: User, post: Post, kind: string): Refusal {
  return refuseIf(!kindNamed(model, kind), "invalid_request") ?? toLike(model, user, post);
}

export function toVote(model: Model, user: User, post: Post, choices: readonly number[]): Refusal {
  const target = targetOf(post);
  return (
    refuseIf(choices.length === 0, "invalid_request") ??
    toLike(model, user, post) ??
    refuseIf(!isValidBallot(target, choices), "invalid_request") ??
    refuseIf(isClosed(model, target), "poll_closed")
  );
}

/** It tells nothing of a post that the user may not see. */
export function toWithdrawVote(model: Model, user: User, post: Post): Refusal {
  const target = targetOf(post);
  return refuseIf(maySee(model, user, target) && isClosed(model, target), "poll_closed");
}

export function toPin(model: Model, user: User, post: Post): Refusal {
  const target = targetOf(post);
  return (
    toFind(model, user, post) ??
    toUnpin(model, user, target) ??
    refuseIf(isBoardFull(model, target) && !pinThatGivesWay(model, target), "limit_reached")
  );
}

/** A post's id tells its author and its group, so this answer tells nothing more. */
export function toUnpin(_: Model, user: User, post: Post): Refusal {
  return refuseIf(!mayPin(user, targetOf(post)), "forbidden");
}

export function toRepost(model: Model, user: User, post: Post): Refusal {
  const target = targetOf(post);
  return (
    toLike(model, user, post) ?? refuseIf(!isPublic(model, target) && target.author !== user, "forbidden")
  );
}

/** For a quote that is posted in `group`, or in none. */
export function toQuote(model: Model, user: User, post: Post, { group }: Settings = {}): Refusal {
  const { group: home } = targetOf(post);
  return toRepost(model, user, post) ?? refuseIf(home?.access === "secret" && home !== group, "forbidden");
}

/** A reply may be given only its root's settings, and a group's post no `visibility`. */
function toSet(post: Post, isReply: boolean, given: Settings): Refusal {
  const { visibility = "public", replyPolicy = "everyone", group } = rootOf(post);
  const differs = <Value>(value: Value | undefined, kept: Value): boolean =>
    value !== undefined && value !== kept;
  return refuseIf(
    differs(given.group, group) ||
      ((isReply || group !== undefined) && differs(given.visibility, visibility)) ||
      (isReply && differs(given.replyPolicy, replyPolicy)),
    "invalid_request",
  );
}

function policyAdmits(model: Model, user: User, root: Post): boolean {
  const { replyPolicy = "everyone", author, finalAudience } = root;
  // A user who has come back from an erasure has another account.
  const isSameAccount = !finalAudience;
  if (replyPolicy === "everyone" || (isSameAccount && user === author)) return true;
  if (replyPolicy === "following" && isSameAccount && model.follows.has(author, user)) return true;
  return replyPolicy !== "nobody" && mentionedIn(root).includes(user);
}

export function toReply(model: Model, user: User, post: Post, given: Settings = {}): Refusal {
  const parent = targetOf(post);
  const isBlocked =
    isBlockedEitherWay(model, user, parent.author) || isBlockedFromThread(model, user, parent);
  return (
    toFind(model, user, post) ??
    toWriteIn(user, parent.group) ??
    refuseIf(isBlocked, "blocked") ??
    refuseIf(!policyAdmits(model, user, rootOf(parent)), "replies_closed") ??
    toSet(parent, true, given)
  );
}

export function toEdit(
  model: Model,
  user: User,
  ownPost: Post,
  given: Settings & { text?: string } = {},
): Refusal {
  const changesText = (given.text ?? ownPost.text) !== ownPost.text;
  return (
    toFind(model, user, ownPost) ??
    toWriteIn(user, ownPost.group) ??
    refuseIf(isBlockedFromThread(model, user, ownPost), "blocked") ??
    toSet(ownPost, ownPost.thread !== undefined, given) ??
    refuseIf(ownPost.poll !== undefined && changesText, "poll_is_fixed")
  );
}

export function toDelete(model: Model, user: User, post: Post): Refusal {
  if (!maySee(model, user, post)) return "not_found";
  return refuseIf(post.author !== user && !(post.group && isAdmin(post.group, user)), "forbidden");
}

export function toHide(model: Model, user: User, reply: Post): Refusal {
  return (
    toFind(model, user, reply) ??
    refuseIf(user !== rootOf(reply).author, "forbidden") ??
    toWriteIn(user, reply.group)
  );
}
