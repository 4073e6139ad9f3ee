import { isAdmin } from "./groups.ts";
import type { Group, Model, Post, User } from "./model.ts";

const MAX_PINS = 5;

/** A group's post is pinned to its group, and any other to its author's profile. */
export function boardOf({ group, author }: Post): Group | User {
  return group ?? author;
}

export function mayPin(user: User, { group, author }: Post): boolean {
  return group ? isAdmin(group, user) : user === author;
}

/** The latest first. A deleted post frees its place, but one that is only hidden keeps it. */
export function pinsOn(model: Model, board: Group | User): Post[] {
  return model.pins
    .from(board)
    .filter(({ deleted }) => !deleted)
    .reverse();
}

/** Whether the post would be one pin too many. */
export function isBoardFull(model: Model, post: Post): boolean {
  return pinsOn(model, boardOf(post)).filter((pinned) => pinned !== post).length >= MAX_PINS;
}

/** On a full board, the oldest pin of a suspended author gives way, since no admin can see it to unpin it. */
export function pinThatGivesWay(model: Model, post: Post): Post | undefined {
  return pinsOn(model, boardOf(post)).findLast(({ author }) => model.suspended.has(author));
}
