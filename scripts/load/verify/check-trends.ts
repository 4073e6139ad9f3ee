import { setTimeout as sleep } from "node:timers/promises";
import { fold } from "../../../lambdas/contract/folding.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { routes } from "../../../lambdas/contract/routes.ts";
import {
  type TrendList,
  trendLimits,
  UNKNOWN_ERROR,
  windowMinutes,
} from "../../../lambdas/contract/trending.ts";
import { groupBy } from "../../../lambdas/platform/batching.ts";
import { extractHashtags } from "../../../lambdas/posts/store/hashtags.ts";
import { isPublic } from "../../model/visibility.ts";
import type { Target } from "../../target/target.ts";
import { quoted } from "../format.ts";
import type { Progress } from "../progress.ts";
import { trendDeadlineMs } from "../replay/drain.ts";
import type { Expectation } from "./expectation.ts";
import type { Findings } from "./findings.ts";

type Filter = "country" | "city" | "category";
type Scope = Partial<Record<Filter, string>>;
type Query = Scope & { rank?: "authors" | "posts" } & ({ window: string } | { from: string; to: string });

/** One tag of one post. */
interface Mention extends Scope {
  readonly tag: string;
  readonly author: string;
  readonly time: number;
  readonly isOfRun: boolean;
}

export type Tally = ReadonlyMap<string, { readonly posts: number; readonly authors: number }>;

const MINUTE = 60_000;
const FILTERS: readonly (readonly Filter[])[] = [
  ["country"],
  ["category"],
  ["country", "city"],
  ["country", "category"],
  ["country", "city", "category"],
];
const STRETCH_MS = 12 * 60 * MINUTE;
const SCOPES_PER_FILTER = 8;
const EXACT_AUTHORS = 64;
/** An interval is computed on request, from the smaller samples of authors that its budget can read. */
const AUTHORS_TOLERANCE = { window: 0.02, interval: 0.04 };

function mentionsOf({ records, model, runPosts }: Expectation): Mention[] {
  return [...records.posts.values()].flatMap((stored) => {
    const post = model.post(stored.id);
    if (stored.deleted || !isPublic(model, post)) return [];
    const { text, geo, category } = stored;
    return extractHashtags(text)
      .slice(0, limits.filedTags)
      .filter(({ tag }) => !records.hiddenTags.has(tag))
      .map(({ tag }) => ({
        tag,
        author: post.author,
        time: post.createdAt,
        isOfRun: runPosts.has(post),
        country: geo?.country,
        city: geo?.city ? fold(geo.city) : undefined,
        category: category ? fold(category) : undefined,
      }));
  });
}

function busiestScopes(mentions: readonly Mention[], perFilter: number): Scope[] {
  return FILTERS.flatMap((filters) => {
    const inScope = mentions.filter((mention) => filters.every((filter) => mention[filter]));
    return [...groupBy(inScope, (mention) => JSON.stringify(mention, [...filters]))]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, perFilter)
      .map(([scope]): Scope => JSON.parse(scope));
  });
}

/** The materialised global lists by authors and by posts, and the run's last week in stretches, of which the busiest scopes are checked too. */
function queriesFor(mentions: readonly Mention[], now: number): Query[] {
  // The margin keeps an interval from ageing out while it is checked.
  const oldest = now - (trendLimits.windowMinutes - 30) * MINUTE;
  const ofRun = mentions.filter(({ isOfRun, time }) => isOfRun && time >= oldest);
  const first = Math.floor(ofRun.reduce((min, { time }) => Math.min(min, time), now) / MINUTE) * MINUTE;
  const stretches = groupBy(ofRun, ({ time }) => Math.floor((time - first) / STRETCH_MS));
  // A run of over two days gets fewer scopes in each stretch, to stay within the quota of lists.
  const intervals = [...stretches].flatMap(([n, within]) => {
    const from = new Date(first + n * STRETCH_MS).toISOString();
    const to = new Date(within.reduce((max, { time }) => Math.max(max, time), 0) + 1).toISOString();
    return [{}, ...busiestScopes(within, Math.ceil(SCOPES_PER_FILTER / Math.ceil(stretches.size / 4)))].map(
      (scope) => ({ from, to, ...scope }),
    );
  });
  const windows = ["5m", "1h", "12h", "7d"].flatMap((window): Query[] => [
    { window },
    { window, rank: "posts" },
  ]);
  return [...windows, ...intervals];
}

function tallyOf(mentions: readonly Mention[], query: Query, list: TrendList): Tally {
  const [from, to] =
    "window" in query
      ? [Date.parse(list.from), Number.POSITIVE_INFINITY]
      : [Date.parse(query.from), Math.ceil(Date.parse(query.to) / MINUTE) * MINUTE];
  const filters = (["country", "city", "category"] as const).filter((filter) => query[filter]);
  const counted = mentions.filter(
    (each) =>
      each.time >= from && each.time < to && filters.every((filter) => each[filter] === query[filter]),
  );
  return new Map(
    [...groupBy(counted, ({ tag }) => tag)].map(([tag, all]) => [
      tag,
      { posts: all.length, authors: new Set(all.map(({ author }) => author)).size },
    ]),
  );
}

/** The true counts of a window are taken from the start that its list states, so that start must be right. */
function startFaults(query: Query, list: Pick<TrendList, "from" | "to">): string[] {
  if (!("window" in query)) return [];
  const minutes = Math.floor(Date.parse(list.to) / MINUTE) - Date.parse(list.from) / MINUTE;
  return minutes === windowMinutes(query.window) ? [] : [`the list runs from ${list.from} to ${list.to}`];
}

/** How a list of up to `limit` tags departs from the true counts, beyond the error that it admits to. */
export function listFaults(
  query: Query,
  list: Omit<TrendList, "as_of">,
  tally: Tally,
  limit: number,
): string[] {
  const { items, max_error } = list;
  if (max_error === UNKNOWN_ERROR) return ["the stack has not yet counted the whole period"];
  const tolerance = AUTHORS_TOLERANCE["window" in query ? "window" : "interval"];
  const { rank = "authors" } = query;
  const slackOf = (authors: number): number =>
    max_error + (authors > EXACT_AUTHORS ? authors * tolerance : 0);
  const faults = startFaults(query, list);
  const unlisted = new Map(tally);
  for (const [n, item] of items.entries()) {
    const { tag, posts, authors } = item;
    const exact = unlisted.get(tag) ?? { posts: 0, authors: 0 };
    const above = items[n - 1];
    if (Math.abs(posts - exact.posts) > max_error)
      faults.push(`#${tag} has ${posts} posts, not ${exact.posts}`);
    else if (Math.abs(authors - exact.authors) > slackOf(exact.authors))
      faults.push(`#${tag} has ${authors} authors, not ${exact.authors}`);
    else if (above && (item[rank] === above[rank] ? tag < above.tag : item[rank] > above[rank]))
      faults.push(`#${tag} is out of order`);
    unlisted.delete(tag);
  }
  const cutOff = items[limit - 1]?.[rank] ?? 0;
  for (const [tag, exact] of unlisted) {
    const slack = rank === "posts" ? max_error : slackOf(exact.authors);
    if (exact[rank] > cutOff + slack) faults.push(`#${tag} is missing, with ${exact[rank]} ${rank}`);
  }
  return faults;
}

export async function checkTrends(
  target: Target,
  expectation: Expectation,
  findings: Findings,
  progress: Progress,
): Promise<{ trend_lists: number; max_error: number }> {
  const mentions = mentionsOf(expectation);
  const queries = queriesFor(mentions, Date.now());
  const retryDeadline = Date.now() + trendDeadlineMs(target);
  const limit = limits.pageSize;
  let max_error = 0;

  async function faultsOf(query: Query): Promise<string[]> {
    const isLastTry = Date.now() > retryDeadline;
    const list = await target.api.call(routes.getTrending, { query: { ...query, limit } });
    max_error = Math.max(max_error, list.max_error);
    const faults = listFaults(query, list, tallyOf(mentions, query, list), limit);
    return faults.length === 0 || isLastTry ? faults : sleep(1000).then(() => faultsOf(query));
  }

  progress.begin("Checking trends", queries.length);
  for (const query of queries) {
    const name = Object.entries(query).map(([key, value]) => `${key} ${quoted(value)}`);
    for (const fault of await faultsOf(query))
      findings.add(`In the trends for ${name.join(", ")}, ${fault}.`);
    progress.advance();
  }
  return { trend_lists: queries.length, max_error };
}
