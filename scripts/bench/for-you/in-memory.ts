import {
  authorOf,
  newestFirst,
  newPostId,
  nonceOf,
  type PostId,
  type UserKey,
  userKeyOf,
} from "../../../lambdas/contract/ids.ts";
import { notificationLimits } from "../../../lambdas/contract/notifications.ts";
import {
  levelOf,
  medianOf,
  POPULAR_WINDOW_MS,
  type PopularPost,
} from "../../../lambdas/feed/explore/popularity.ts";
import type { WalkParameters } from "../../../lambdas/feed/for-you/parameters.ts";
import { chooseNeighbours, chooseSeeds, rankCandidates } from "../../../lambdas/feed/for-you/walk.ts";
import { authorCapOf, spreadAuthors } from "../../../lambdas/feed/ranking/variety.ts";
import type { Ranker } from "./baselines.ts";
import { type Cut, type LoggedPost, PAGE } from "./cut.ts";

// For You's own ranking rules, fed from a log in place of the tables. A run takes a second, so parameters are chosen here.

/** Any moment will do, if the oldest post's time is positive. */
const NOW = Date.UTC(2100, 0);
const LATEST_LIKERS = notificationLimits.recentActors;

/** A post as explore's list has it: as it was when its likes last doubled. */
function asListed(id: PostId, { likes }: LoggedPost): PopularPost {
  const engagement = 2 ** levelOf(likes.length);
  const latest = likes.slice(0, engagement).slice(-LATEST_LIKERS);
  return { id, engagement, engagedAt: medianOf(latest.map(({ age }) => NOW - age)) ?? NOW };
}

export function forYouInMemory(cut: Cut, parameters: WalkParameters): Ranker {
  const keyOf = (user: number): UserKey => userKeyOf(String(user));
  const ids = cut.posts.map(({ author, age, number }) =>
    newPostId(keyOf(author), NOW - age, nonceOf(String(number))),
  );
  const idOf = ({ number }: LoggedPost): PostId => ids[number] as PostId;
  const posts = new Map(cut.posts.map((post) => [idOf(post), post]));
  const likesOf = new Map(
    [...cut.likesOf].map(([user, likes]) => [
      keyOf(user),
      likes
        .map(({ post, age }) => ({ id: idOf(post), at: NOW - age }))
        .sort((a, b) => newestFirst(a.id, b.id)),
    ]),
  );
  const popular = cut.posts
    .filter(({ likes, age }) => likes.length >= 2 && age < POPULAR_WINDOW_MS)
    .map((post) => asListed(idOf(post), post));

  return (user) => {
    const reader = keyOf(user);
    const own = likesOf.get(reader) ?? [];
    const seeds = chooseSeeds(reader, own, parameters).map((id) => {
      const likes = posts.get(id)?.likes ?? [];
      const latestLikers = likes.slice(-LATEST_LIKERS).map((like) => keyOf(like.user));
      return { likes: likes.length, latestLikers: latestLikers.reverse() };
    });
    const neighbours = chooseNeighbours(seeds, (other) => other !== reader, parameters).map((each) => ({
      ...each,
      liked: (likesOf.get(each.user) ?? []).slice(0, parameters.likesPerNeighbour).map(({ id }) => id),
    }));
    const liked = new Set(own.map(({ id }) => id));
    const candidates = rankCandidates(
      { neighbours, popular, followed: [], dismissed: [] },
      NOW,
      parameters,
    ).filter(({ id }) => authorOf(id) !== reader && !liked.has(id));
    return spreadAuthors(candidates, authorCapOf(PAGE))
      .slice(0, PAGE)
      .flatMap(({ id }) => posts.get(id) ?? []);
  };
}
