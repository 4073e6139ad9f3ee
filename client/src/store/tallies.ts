import type { Post } from "../types.ts";

// What a post shows once the user's own choice is counted in it.

/** The server counts in the background, so a count may not yet hold the user's earlier choice. */
function recount(count: number, wasIn: boolean, isIn: boolean): number {
  return Math.max(Number(isIn), count + Number(isIn) - Number(wasIn));
}

export function withReaction(post: Post, kind: string | null): Partial<Post> {
  const liked = kind !== null;
  const counts = Object.entries({ ...post.reactions }).map(([each, count]) => [
    each,
    recount(count, each === post.my_reaction, each === kind),
  ]);
  return {
    liked,
    my_reaction: kind,
    like_count: recount(post.like_count, post.liked, liked),
    reactions: Object.fromEntries(counts),
  };
}

export function withRepost(post: Post, reposted: boolean): Partial<Post> {
  return { reposted, repost_count: recount(post.repost_count, post.reposted, reposted) };
}

export function withVote({ poll }: Post, choices: readonly number[]): Partial<Post> {
  if (!poll) return {};
  const options = poll.options.map((option, n) => ({
    ...option,
    votes: recount(option.votes, poll.my_choices.includes(n), choices.includes(n)),
  }));
  const voters = recount(poll.voters, poll.my_choices.length > 0, choices.length > 0);
  return { poll: { ...poll, options, voters, my_choices: [...choices] } };
}
