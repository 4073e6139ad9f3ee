import type { Model, Post, User } from "./model.ts";
import { boardOf, isBoardFull, pinThatGivesWay } from "./pins.ts";
import { isClosed } from "./polls.ts";
import { rootOf } from "./visibility.ts";

// What bookmarking, pinning, voting, dismissing and muting a thread do to the model, once the API has accepted them.

export function bookmark(model: Model, user: User, post: Post): void {
  model.bookmarks.add(user, post);
}

export function unbookmark(model: Model, user: User, post: Post): void {
  model.bookmarks.delete(user, post);
}

export function pin(model: Model, _: User, post: Post): void {
  const displaced = isBoardFull(model, post) && pinThatGivesWay(model, post);
  if (displaced) model.pins.delete(boardOf(post), displaced);
  model.pins.add(boardOf(post), post);
}

export function unpin(model: Model, _: User, post: Post): void {
  model.pins.delete(boardOf(post), post);
}

/** It replaces an earlier vote. */
export function vote(model: Model, user: User, post: Post, choices: readonly number[]): void {
  model.votes.add(
    user,
    post,
    choices.toSorted((a, b) => a - b),
  );
}

export function withdrawVote(model: Model, user: User, post: Post): void {
  if (!isClosed(model, post)) model.votes.delete(user, post);
}

export function dismiss(model: Model, user: User, post: Post): void {
  model.dismissals.add(user, post);
}

export function undismiss(model: Model, user: User, post: Post): void {
  model.dismissals.delete(user, post);
}

export function muteThread(model: Model, user: User, post: Post): void {
  model.mutedThreads.add(user, rootOf(post));
}

export function unmuteThread(model: Model, user: User, post: Post): void {
  model.mutedThreads.delete(user, rootOf(post));
}
