import { isAdmin } from "./groups.ts";
import type { Group, Model, Post, User } from "./model.ts";

export const MAX_PINS = 5;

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
