import type { Reason } from "../../contract/discovery.ts";
import { authorOf, createdAtOf, kindOf, newestFirst, type PostId, type UserKey } from "../../contract/ids.ts";
import { groupBy } from "../../platform/batching.ts";
import { type PopularPost, popularityScoreOf } from "../explore/popularity.ts";
import { walkParameters } from "./parameters.ts";

// For You is one idea: find the users who liked what the reader liked, the reader's *neighbours*, and show what else
// they liked. These rules are pure. The benchmark runs them on a log in memory, to choose the parameters.

const DAY_MS = 86_400_000;

export const FOR_YOU_WINDOW_MS = 30 * DAY_MS;

/** So widely liked a post says little about taste, and its latest likers would be read for very many readers. */
const MAX_SEED_LIKES = 10_000;

/** Each of an author's dismissed posts multiplies the score of their others by this. */
const DISMISSAL_FACTOR = 1 / 4;

export interface Like {
  readonly id: PostId;
  readonly at: number;
}

/** A post that the reader has liked. */
export interface Seed {
  readonly likes: number;
  readonly latestLikers: readonly UserKey[];
}

export interface Neighbour {
  readonly user: UserKey;
  readonly weight: number;
}

export interface Candidate {
  readonly id: PostId;
  readonly reason: Reason;
  /** Set if a single neighbour has liked it, so that the reason rests on that user alone. */
  readonly soleNeighbour?: UserKey;
}

export interface Signals {
  readonly neighbours: readonly (Neighbour & { readonly liked: readonly PostId[] })[];
  /** The newest posts of the accounts that the reader follows. */
  readonly followed: readonly PostId[];
  readonly popular: readonly PopularPost[];
  readonly dismissed: readonly PostId[];
}

/** The reader's own posts are left out, or anyone could learn what the one liker of their post has liked. */
export function chooseSeeds(reader: UserKey, likes: readonly Like[], { seeds } = walkParameters): PostId[] {
  return likes
    .filter(({ id }) => authorOf(id) !== reader)
    .sort((a, b) => b.at - a.at)
    .slice(0, seeds)
    .map(({ id }) => id);
}

/** A shared like counts for more the rarer it is. Among equals, the later liker of the later seed comes first. */
export function chooseNeighbours(
  seeds: readonly Seed[],
  isEligible: (user: UserKey) => boolean,
  { neighbours } = walkParameters,
): Neighbour[] {
  const weights = new Map<UserKey, number>();
  for (const { likes, latestLikers } of seeds.filter((seed) => seed.likes <= MAX_SEED_LIKES))
    for (const user of latestLikers.filter(isEligible))
      weights.set(user, (weights.get(user) ?? 0) + 1 / Math.sqrt(likes));
  return [...weights]
    .map(([user, weight]) => ({ user, weight }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, neighbours);
}

/** Every recent post that the signals name, best first. A post's reason is the first signal that names it. */
export function rankCandidates(signals: Signals, now: number, parameters = walkParameters): Candidate[] {
  const { halfLifeHours, followsWeight, popularWeight } = parameters;
  const decayOf = (id: PostId): number =>
    0.5 ** (Math.max(0, now - createdAtOf(id)) / (halfLifeHours * 3_600_000));
  const found = new Map<PostId, { reason: Reason; score: number; likers: UserKey[] }>();
  function add(id: PostId, reason: Reason, score: number, ...likers: UserKey[]): void {
    const entry = found.get(id) ?? { reason, score: 0, likers: [] };
    found.set(id, { ...entry, score: entry.score + score, likers: [...entry.likers, ...likers] });
  }

  for (const { user, weight, liked } of signals.neighbours)
    for (const id of liked) add(id, "similar_likes", weight * decayOf(id), user);
  for (const id of signals.followed) add(id, "follows", followsWeight * decayOf(id));
  const top = Math.max(...signals.popular.map((post) => popularityScoreOf(post, now)));
  for (const post of signals.popular)
    add(post.id, "popular", (popularWeight * popularityScoreOf(post, now)) / top);

  const dismissals = groupBy(signals.dismissed, authorOf);
  return [...found]
    .filter(([id]) => kindOf(id) === "post" && createdAtOf(id) > now - FOR_YOU_WINDOW_MS)
    .map(([id, { reason, score, likers }]) => ({
      candidate: { id, reason, soleNeighbour: likers.length === 1 ? likers[0] : undefined },
      score: score * DISMISSAL_FACTOR ** (dismissals.get(authorOf(id))?.length ?? 0),
    }))
    .sort((a, b) => b.score - a.score || newestFirst(a.candidate.id, b.candidate.id))
    .map(({ candidate }) => candidate);
}
