import type { Post } from "../contract/posts.ts";
import { shownKind } from "../contract/reactions.ts";
import { rangeCountOf } from "../engagement/counts/count-store.ts";
import { reactionAmong } from "../engagement/reactions/reaction-store.ts";
import { choicesAmong } from "../engagement/reactions/vote-store.ts";
import { closingTimeOf } from "../posts/store/post-body.ts";
import type { VisiblePost } from "./filter.ts";

// The fields of a post that rest on its counts. These lag, so each allows for what the viewer has just done.

/** However the counts lag, `reactions` adds up to `like_count`, and holds the viewer's own like. */
export function presentLikes({
  item: { post, interactions = [], kindsOfLike: kinds },
}: VisiblePost): Pick<Post, "like_count" | "reactions" | "liked" | "my_reaction"> {
  const like = reactionAmong(interactions, "like");
  const own = like && shownKind(kinds, like.reaction);
  const { count = 0, countChoices = [] } = rangeCountOf(post, { of: "likes", id: post.id }, "");
  const total = Math.max(count, own ? 1 : 0);

  const byKind = new Map(kinds.map((kind) => [kind, 0]));
  const add = (kind: string, likes: number) => byKind.set(kind, (byKind.get(kind) ?? 0) + likes);
  let left = total;
  for (const [stored, likes] of countChoices) {
    add(shownKind(kinds, stored), Math.min(likes, left));
    left = Math.max(left - likes, 0);
  }
  add(shownKind(kinds, undefined), left);
  if (own && byKind.get(own) === 0) {
    const [commonest] = [...byKind].reduce((one, other) => (other[1] > one[1] ? other : one));
    add(commonest, -1);
    add(own, 1);
  }
  return {
    like_count: total,
    reactions: Object.fromEntries(byKind),
    liked: Boolean(like),
    my_reaction: own ?? null,
  };
}

/** A count from before the viewer's vote cannot hold that vote, so it is added here in place of their last. */
export function presentPoll({ item: { post, interactions = [] } }: VisiblePost): Post["poll"] {
  if (!post.poll) return null;
  const { count = 0, countChoices, countVersion = 0 } = rangeCountOf(post, { of: "votes", id: post.id }, "");
  const { current, counted } = choicesAmong(interactions, countVersion);
  // A later count may have missed it too, but a vote must never show as none.
  const withOwn = (total: number, isCurrent: boolean, isCounted: boolean): number =>
    Math.max(total - Number(isCounted), 0) + Number(isCurrent);
  const byChoice = new Map(countChoices);
  const options = post.poll.options.map((text, index) => ({
    text,
    votes: withOwn(byChoice.get(index) ?? 0, current.includes(index), counted.includes(index)),
  }));
  const closesAt = closingTimeOf(post.id, post.poll);
  const multiple = post.poll.multiple ?? false;
  const votes = options.map((option) => option.votes);
  return {
    options,
    voters: multiple
      ? Math.max(withOwn(count, current.length > 0, counted.length > 0), ...votes)
      : votes.reduce((sum, each) => sum + each),
    multiple,
    closes_at: new Date(closesAt).toISOString(),
    closed: Date.now() >= closesAt,
    my_choices: [...current],
  };
}
