import type { Model, Post, User } from "./model.ts";

// Kinds of like.

/** An emoji is the same with and without the selector that asks for its coloured form. */
const bare = (emoji: string): string => emoji.replaceAll("\ufe0f", "");

/** The setting's own spelling of a kind, if it has that kind. */
export function kindNamed(model: Model, spelling: string): string | undefined {
  return model.kindsOfLike.find((kind) => bare(kind) === bare(spelling));
}

export function reactionOf(model: Model, user: User, post: Post): string | undefined {
  if (!model.likes.has(user, post)) return undefined;
  return kindNamed(model, model.likes.get(user, post) ?? "") ?? model.kindsOfLike[0];
}

export function reactionCountsOf(model: Model, post: Post): Record<string, number> {
  const given = model.likes.to(post).map((user) => reactionOf(model, user, post));
  const countOf = (kind: string): number => given.filter((each) => each === kind).length;
  return Object.fromEntries(model.kindsOfLike.map((kind) => [kind, countOf(kind)]));
}
