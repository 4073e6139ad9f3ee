import type { PostChanged } from "../../../lambdas/contract/events.ts";
import { minuteOf, trendLimits } from "../../../lambdas/contract/trending.ts";
import { alignDown, timeOf } from "../../../lambdas/trends/counting/buckets.ts";
import { GLOBAL, scopeOf, scopesOf } from "../../../lambdas/trends/counting/scopes.ts";
import { total } from "../../../lambdas/trends/counting/summary.ts";
import { isOld } from "../../../lambdas/trends/roll-up/backlog.ts";
import { readBacklog, saveBacklog } from "../../../lambdas/trends/store/backlog.ts";
import { STANDING_LISTS } from "../../../lambdas/trends/store/lists.ts";
import { firstLongProgress, readAllProgress, saveProgress } from "../../../lambdas/trends/store/progress.ts";
import { Random } from "../../load/generator/random.ts";
import { type Figure, percentile } from "../figures.ts";
import { deleted } from "./changes.ts";
import { cpuOf } from "./cpu.ts";
import { fillBacklog, fillHistory } from "./history.ts";
import { type Query, TrendPipeline } from "./pipeline.ts";
import { cityLabels, randomLabels, randomPost } from "./traffic.ts";

const POSTS_A_SECOND = 1200;
const MINUTES = 5;
const SHARDS = 4;
const DELETED_SHARE = 0.01;
const DELETED_WITHIN_SECONDS = 120;
/** Besides those, this share is deleted at any time in the week. */
const LATE_SHARE = 0.002;
const WEEK_MS = timeOf(trendLimits.windowMinutes);
const WINDOW_ROUNDS = 21;
const CITY = cityLabels(0);

/** The usual design: one update of a counter for each tag in each scope, when a post is made or deleted. */
function counterUpdates(changes: readonly PostChanged[]): number {
  return total(changes, (change) => change.tags.length * scopesOf(change).length);
}

/** A stack that has been busy for a week has saved up no time for late changes. */
async function spendSavedTime({ ctx, now }: TrendPipeline): Promise<void> {
  const minute = alignDown(minuteOf(now), 5);
  await saveProgress(ctx, {
    partition: 0,
    rolledUpTo: minute,
    emptyFrom: minute,
    liveAsOf: now,
    settledAsOf: now,
    ticking: true,
    hasWeek: true,
    uncounted: [],
    turnsRestUntil: now,
    longBuckets: { ...firstLongProgress(minute), restUntil: now },
  });
}

/** Once the posts stop, the roll-up would recount the whole week. That is no part of the cost under load. */
async function dropOldBacklog({ ctx, now }: TrendPipeline): Promise<void> {
  const backlog = await readBacklog(ctx, 0);
  await saveBacklog(ctx, 0, { ...backlog, dirty: backlog.dirty.filter(({ minute }) => !isOld(minute, now)) });
}

/** Runs posts and their later deletes through the counter and the roll-up, second by second. */
async function measureCounting(pipeline: TrendPipeline, random: Random, seconds: number): Promise<Figure[]> {
  const late = { postsAMinute: 60 * POSTS_A_SECOND, share: LATE_SHARE };
  await pipeline.count(await fillBacklog(pipeline.ctx, random, minuteOf(pipeline.now), late));
  await spendSavedTime(pipeline);
  const before = pipeline.aws.usage().total;
  const doomed = Array.from({ length: seconds + 1 }, (): PostChanged[] => []);
  const ticks: number[] = [];
  let [counterCpu, baseline] = [0, 0];
  for (let second = 0; second <= seconds; second++) {
    const length = second < seconds ? POSTS_A_SECOND : 0;
    const posts = Array.from({ length }, () => randomPost(random, pipeline.now, randomLabels(random)));
    for (const post of posts.filter(() => random.chance(DELETED_SHARE))) {
      doomed[Math.min(seconds, second + 1 + random.below(DELETED_WITHIN_SECONDS))]?.push(post);
    }
    const old = posts
      .filter(() => random.chance(LATE_SHARE))
      .map(() => randomPost(random, pipeline.now - random.below(WEEK_MS)));
    const removed = [...(doomed[second] ?? []), ...old];
    baseline += counterUpdates([...posts, ...removed]);
    const changes = [...posts, ...removed.map(deleted)];
    for (let shard = 0; shard < SHARDS; shard++) {
      counterCpu += await cpuOf(() => pipeline.count(changes.filter((_, n) => n % SHARDS === shard)));
    }
    pipeline.now += 1000;
    if (second % 60 === 30) await pipeline.fireSchedule();
    ticks.push(await cpuOf(() => pipeline.runDueTicks()));
  }
  const lag =
    pipeline.now - Date.parse((await pipeline.list({ ...CITY, ...customInterval(pipeline, 5) })).as_of);
  await dropOldBacklog(pipeline);
  const drainingCpu = await cpuOf(() => pipeline.drain());

  const after = pipeline.aws.usage().total;
  const posts = seconds * POSTS_A_SECOND;
  return [
    { name: "posts counted", value: posts },
    {
      name: "write units a post, all told",
      value: (after.write_units - before.write_units) / posts,
      atMost: 1,
    },
    { name: "  with one counter update per tag and scope", value: baseline / posts },
    { name: "read units a post", value: (after.read_units - before.read_units) / posts },
    // Ticks run every other second at this rate.
    { name: "tick, counting and publishing: median ms of CPU", value: percentile(ticks, 0.75) },
    { name: "tick: most ms of CPU", value: Math.max(...ticks), atMost: 2000 },
    {
      name: "counter and roll-up: ms of CPU for 1,000 posts",
      value: ((counterCpu + total(ticks, Number) + drainingCpu) * 1000) / posts,
    },
    { name: "a scope that is not in demand: seconds behind, at the end", value: lag / 1000 },
  ];
}

/**
 * The one part of a tick that knows of windows: reading and ranking a list. Each is made alone, with
 * closed buckets in memory as they are from one tick to the next.
 */
async function measureWindows(pipeline: TrendPipeline): Promise<Figure[]> {
  // Its logger must find the pipeline's environment.
  const { makeLists } = await import("../../../lambdas/trends/roll-up/publish-lists.ts");
  const inputs = {
    progress: await readAllProgress(pipeline.ctx, "strong"),
    hidden: new Set<string>(),
    asOf: pipeline.now,
  };
  const windows = STANDING_LISTS.map((list) => ({ list, times: [] as number[] }));
  for (let round = 0; round < WINDOW_ROUNDS; round++) {
    for (const { list, times } of windows) {
      times.push(
        await cpuOf(() => makeLists(pipeline.ctx, GLOBAL, [list], [minuteOf(pipeline.now)], inputs)),
      );
    }
  }
  return windows.map(({ list, times }) => ({
    name: `making the ${list.window}-minute list: median ms of CPU`,
    value: percentile(times, 0.5),
  }));
}

function customInterval(pipeline: TrendPipeline, minutes: number, endedAgo = 0): Query {
  const to = minuteOf(pipeline.now) - endedAgo;
  return { from: new Date(timeOf(to - minutes)).toISOString(), to: new Date(timeOf(to)).toISOString() };
}

/** Sends the queries a second apart, so that the API answers none from its cache. */
async function measureLists(
  pipeline: TrendPipeline,
  name: string,
  queries: Query[],
  units: number,
): Promise<Figure[]> {
  const times: number[] = [];
  const reads: number[] = [];
  for (const query of queries) {
    pipeline.now += 1000;
    const [before, start] = [pipeline.aws.usage().total.read_units, performance.now()];
    await pipeline.list(query);
    times.push(performance.now() - start);
    reads.push(pipeline.aws.usage().total.read_units - before);
  }
  return [
    { name: `${name}: most read units`, value: Math.max(...reads), atMost: units },
    { name: `${name}: median ms`, value: percentile(times, 0.5) },
    { name: `${name}: p99 ms`, value: percentile(times, 0.99), atMost: 100 },
  ];
}

/** Counts 1,200 posts a second for some minutes, across the end of an hour, on top of a full week. */
export async function measureTrendThroughput(): Promise<Figure[]> {
  const pipeline = await TrendPipeline.start();
  const random = new Random(1);
  pipeline.now += timeOf(60 - (MINUTES - 1));
  await fillHistory(pipeline.ctx, random, minuteOf(pipeline.now), [GLOBAL, scopeOf(CITY)]);
  const counting = await measureCounting(pipeline, random, MINUTES * 60);
  const windows = await measureWindows(pipeline);

  const many = (length: number, query: (n: number) => Query): Query[] =>
    Array.from({ length }, (_, n) => ({ rank: ["posts", "authors", "rising"][n % 3], ...query(n) }));
  const precomputed = many(100, (n) => ({ window: ["1m", "5m", "15m", "30m", "1h", "12h", "7d"][n % 8] }));
  const lists: Figure[] = [];
  for (const [name, queries, units] of [
    ["precomputed list", precomputed, 2],
    ["cold 12-hour city list", many(100, () => ({ ...CITY, window: "12h" })), 100],
    ["cold custom interval", many(100, (n) => customInterval(pipeline, 720 - (n % 70), n % 11)), 100],
    ["cold 7-day city list", many(100, () => ({ ...CITY, window: "7d" })), 100],
    ["cold interval of a week", many(100, (n) => customInterval(pipeline, 10_060 - (n % 70), n % 11)), 100],
  ] as const) {
    pipeline.now = timeOf(minuteOf(pipeline.now) + 1);
    await pipeline.fireSchedule();
    await pipeline.drain();
    lists.push(...(await measureLists(pipeline, name, [...queries], units)));
  }
  await pipeline.stop();
  return [...counting, ...windows, ...lists];
}
