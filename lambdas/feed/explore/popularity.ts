import { createdAtOf, kindOf, newestFirst, type PostId } from "../../contract/ids.ts";
import { rangeCountOf } from "../../engagement/counts/count-store.ts";
import { latestMembersOf } from "../../engagement/counts/totals.ts";
import { prefixesIn, prefixOf, writerCountOf } from "../../engagement/counts/writers.ts";
import { isLive, isPublic, type StoredPost } from "../../posts/store/post.ts";

// What explore ranks by. These rules are pure, and read only a post's own item.

const HOUR_MS = 3_600_000;

/** A score halves in this time. */
export const POPULARITY_HALF_LIFE_MS = 12 * HOUR_MS;
export const EXPLORE_WINDOW_MS = 48 * HOUR_MS;
/** For You looks further back than explore, so that a quiet community has something to show a new user. */
export const POPULAR_WINDOW_MS = 7 * 24 * HOUR_MS;

/** Fewer accounts than this, besides its author, cannot make a post popular. */
const MIN_ACCOUNTS = 2;

export interface Popularity {
  /** Its likers, reposters and repliers. Each account counts once in each role, and the author in none. */
  readonly engagement: number;
  /** The median time of its latest engagement. */
  readonly engagedAt: number;
}

export interface PopularPost extends Popularity {
  readonly id: PostId;
}

/** The median, so that one late like cannot revive a post. */
export function medianOf(times: readonly number[]): number | undefined {
  return times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) / 2)];
}

/** Undefined for a post that does not qualify. This goes by the post's copied flags, so a read must check it again. */
export function popularityOf(post: StoredPost): Popularity | undefined {
  if (kindOf(post.id) !== "post" || !isLive(post) || !isPublic(post)) return undefined;
  const reactions = (["likes", "reposts"] as const).map((of) => {
    const total = rangeCountOf(post, { of, id: post.id }, "");
    return { others: (total.count ?? 0) - (total.countHasAuthor ? 1 : 0), latest: latestMembersOf(total) };
  });
  const replies = rangeCountOf(post, { of: "replies", id: post.id }, "");
  const repliers = Math.min(replies.count ?? 0, writerCountOf(replies.countWriters));
  const counts = [...reactions.map(({ others }) => others), repliers];

  const reactors = reactions.flatMap(({ latest }) => latest);
  const known = new Set([
    ...reactors.map(({ member }) => prefixOf(member)),
    ...prefixesIn(replies.countWriters),
  ]);
  if (Math.max(known.size, ...counts) < MIN_ACCOUNTS) return undefined;

  const times = [...reactors.map(({ madeAt }) => madeAt), replies.countRepliedAt ?? []].flat();
  return {
    engagement: counts.reduce((sum, count) => sum + count),
    engagedAt: Math.max(medianOf(times) ?? 0, createdAtOf(post.id)),
  };
}

/** How many times the engagement has doubled from one. */
export function levelOf(engagement: number): number {
  return Math.floor(Math.log2(engagement));
}

export function popularityScoreOf({ engagement, engagedAt }: Popularity, now: number): number {
  return engagement * 0.5 ** (Math.max(0, now - engagedAt) / POPULARITY_HALF_LIFE_MS);
}

export function mostPopularFirst<Post extends PopularPost>(posts: readonly Post[], now: number): Post[] {
  return posts.toSorted(
    (a, b) => popularityScoreOf(b, now) - popularityScoreOf(a, now) || newestFirst(a.id, b.id),
  );
}
