import { groupBy } from "../../../lambdas/platform/batching.ts";
import { sum } from "../figures.ts";
import type { Share } from "./read-log.ts";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
export const PAGE = 20;

/** A user with fewer likes before the cut is not asked. */
const MIN_LIKES = 3;
/** With fewer readers than this, a recall says little. */
export const ENOUGH_READERS = 30;

/** Users and posts are numbered in the order in which they first appear. */
interface Like {
  readonly user: number;
  readonly post: LoggedPost;
  /** How long before the cut it was made. */
  readonly age: number;
}

export interface LoggedPost {
  readonly number: number;
  readonly author: number;
  readonly age: number;
  /** Oldest first. */
  readonly likes: Like[];
}

export interface Reader {
  readonly user: number;
  /** What they liked soon after the cut, among the posts that were made before it. */
  readonly wanted: ReadonlySet<LoggedPost>;
}

/** A log as it stood at one moment. The first share of a link is its post, and each later one is a like. */
export interface Cut {
  /** Oldest first. */
  readonly posts: readonly LoggedPost[];
  readonly likesOf: ReadonlyMap<number, readonly Like[]>;
  readonly readers: readonly Reader[];
}

/** `at` counts from the log's first share. A reader's likes of the next `horizon` are what they wanted. */
export function cutLog(log: readonly Share[], at: number, horizon: number): Cut {
  const time = (log[0]?.at ?? 0) + at;
  const users = new Map<string, number>();
  const posts = new Map<string, LoggedPost>();
  const [earlier, later]: [Like[], Like[]] = [[], []];
  for (const share of log.filter((each) => each.at < time + horizon)) {
    if (!users.has(share.user)) users.set(share.user, users.size);
    const [user, post, age] = [users.get(share.user) ?? 0, posts.get(share.post), time - share.at];
    if (post) (age > 0 ? earlier : later).push({ user, post, age });
    else if (age > 0) posts.set(share.post, { number: posts.size, author: user, age, likes: [] });
  }
  for (const like of earlier) like.post.likes.push(like);
  const likesOf = groupBy(earlier, ({ user }) => user);
  const readers = [...groupBy(later, ({ user }) => user)]
    .filter(([user]) => (likesOf.get(user)?.length ?? 0) >= MIN_LIKES)
    .map(([user, likes]) => ({ user, wanted: new Set(likes.map(({ post }) => post)) }));
  return { posts: [...posts.values()], likesOf, readers };
}

export const spanOf = (log: readonly Share[]): number => (log.at(-1)?.at ?? 0) - (log[0]?.at ?? 0);

/** The last cut leaves one horizon of the log. The first, which is for choosing parameters, ends before that begins. */
export function defaultCuts(log: readonly Share[], horizon: number): [first: number, second: number] {
  const toMinute = (time: number): number => Math.round(time / 60_000) * 60_000 || time;
  const second = spanOf(log) - horizon;
  return [toMinute(Math.min((2 / 3) * spanOf(log), second - horizon)), toMinute(second)];
}

/** Six hours, or an eighth of a log that is under two days long. A sparse log gets longer, until enough users read. */
export function defaultHorizon(log: readonly Share[]): number {
  const longest = spanOf(log) / 8;
  const hasReaders = (horizon: number): boolean =>
    cutLog(log, defaultCuts(log, horizon)[1], horizon).readers.length >= ENOUGH_READERS;
  let horizon = 6 * HOUR_MS;
  while (horizon < longest && !hasReaders(horizon)) horizon *= 2;
  return Math.min(horizon, longest);
}

/** At most `count` of the items, evenly spread. */
export function sampleOf<Item>(items: readonly Item[], count: number): Item[] {
  const step = Math.max(1, items.length / count);
  return items.filter((_, n) => Math.floor(n / step) > Math.floor((n - 1) / step));
}

/** The share of what a reader wanted that their page holds, averaged over the readers. */
export function recallOf(
  readers: readonly Reader[],
  pageFor: (user: number) => readonly LoggedPost[],
): number {
  const shares = readers.map(
    ({ user, wanted }) => pageFor(user).filter((post) => wanted.has(post)).length / wanted.size,
  );
  return sum(shares) / readers.length;
}
