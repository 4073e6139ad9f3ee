import type { Post } from "../contract/posts.ts";
import { shownKind } from "../contract/reactions.ts";
import { rangeCountOf } from "../engagement/counts/count-store.ts";
import { reactionAmong } from "../engagement/reactions/reaction-store.ts";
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
