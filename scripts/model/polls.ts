import type { Model, Post, User } from "./model.ts";

export function isClosed(model: Model, { poll }: Post): boolean {
  return poll !== undefined && model.now >= poll.closesAt;
}

export function isValidBallot({ poll }: Post, choices: readonly number[]): boolean {
  if (!poll || choices.length === 0 || (choices.length > 1 && !poll.multiple)) return false;
  return choices.every((choice) => choice in poll.options);
}

/** It tells the viewer their own choices, and of everyone else's only the totals. */
export function shownPoll(model: Model, viewer: User, post: Post) {
  const { poll } = post;
  if (!poll) return null;
  const ballots = model.votes.to(post).map((voter) => model.votes.get(voter, post));
  return {
    options: poll.options.map((text, n) => ({
      text,
      votes: ballots.filter((choices) => choices?.includes(n)).length,
    })),
    voters: ballots.length,
    multiple: poll.multiple ?? false,
    closes_at: new Date(poll.closesAt).toISOString(),
    closed: isClosed(model, post),
    my_choices: model.votes.get(viewer, post) ?? [],
  };
}
