import { type Cut, DAY_MS, HOUR_MS, type LoggedPost, PAGE } from "./cut.ts";
// What For You is compared with. These share no code with the product.

export type Ranker = (user: number) => LoggedPost[];

const LATELY_MS = 6 * HOUR_MS;

/** The first posts that the user has neither made nor liked. */
function pageOf(cut: Cut, user: number, posts: readonly LoggedPost[]): LoggedPost[] {
  const liked = new Set(cut.likesOf.get(user)?.map(({ post }) => post));
  return posts.filter((post) => post.author !== user && !liked.has(post)).slice(0, PAGE);
}

function bestFirst(scores: Iterable<readonly [LoggedPost, number]>): LoggedPost[] {
  return [...scores].sort(([a, x], [b, y]) => y - x || b.number - a.number).map(([post]) => post);
}

export function newest(cut: Cut): Ranker {
  const posts = cut.posts.toReversed();
  return (user) => pageOf(cut, user, posts);
}

export function mostLikedLately(cut: Cut): Ranker {
  const posts = bestFirst(
    cut.posts.map((post) => [post, post.likes.filter(({ age }) => age <= LATELY_MS).length]),
  );
  return (user) => pageOf(cut, user, posts);
}

/** For You's walk with no bounds: from every like, to every liker, to all of their likes. */
export function unboundedWalk(cut: Cut): Ranker {
  return (user) => {
    const weights = new Map<number, number>();
    for (const { post } of cut.likesOf.get(user) ?? [])
      for (const other of post.likes)
        weights.set(other.user, (weights.get(other.user) ?? 0) + 1 / Math.sqrt(post.likes.length));
    weights.delete(user);
    const scores = new Map<LoggedPost, number>();
    for (const [other, weight] of weights)
      for (const { post } of cut.likesOf.get(other) ?? [])
        scores.set(post, (scores.get(post) ?? 0) + weight * 0.5 ** (post.age / DAY_MS));
    return pageOf(cut, user, bestFirst(scores));
  };
}
