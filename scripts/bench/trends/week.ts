import pMap from "p-map";
import type { PostChanged } from "../../../lambdas/contract/events.ts";
import { chunk } from "../../../lambdas/platform/batching.ts";
import { Random } from "../../load/generator/random.ts";
import type { Figure } from "../figures.ts";
import { BruteForce } from "./brute-force.ts";
import { created, deleted, type Labels, revised } from "./changes.ts";
import { type CountOf, judge, judgeByAuthors } from "./judge.ts";
import { type Query, TrendPipeline } from "./pipeline.ts";
import { randomPost } from "./traffic.ts";

const MINUTE = 60_000;
const WEEK_MINUTES = 7 * 24 * 60;
const POSTS = 500_000;
const LATE_CHANGES = 1500;
/** Enough to be in the top ten, until it is removed. */
const SPAM = { posts: 10_000, minutes: 100 };
const COUNTRY = { country: "US" };
/** In minutes before now. */
const INTERVALS = [
  [10_070, 0],
  [9533, 1219],
  [6001, 2444],
  [4300, 97],
] as const;

/** Counts the changes, and lets an hour pass so that no work is resting. */
async function deliver(
  pipeline: TrendPipeline,
  exact: BruteForce,
  changes: readonly PostChanged[],
): Promise<void> {
  exact.add(changes);
  for (const batch of chunk(changes, 1000)) await pipeline.count(batch);
  // The clock stands still during a tick, so the rest after a busy one has to be let pass.
  do await pipeline.drain();
  while (await pipeline.runDueTicks());
  pipeline.now += 60 * MINUTE;
  await pipeline.fireSchedule();
  await pipeline.drain();
}

/** Counts a week of posts, then deletes, hides and moves posts of every age, and compares the lists with a count. */
export async function measureTrendWeek(): Promise<Figure[]> {
  const pipeline = await TrendPipeline.start();
  const [random, exact] = [new Random(1), new BruteForce()];
  pipeline.now += 37 * MINUTE;
  const start = pipeline.now - WEEK_MINUTES * MINUTE;
  const posts = Array.from({ length: POSTS }, (_, n) =>
    randomPost(random, start + (n / POSTS) * WEEK_MINUTES * MINUTE, random.chance(0.25) ? COUNTRY : {}),
  );
  const spam = Array.from({ length: SPAM.posts }, (_, n) =>
    created(`spammer${n}`, start + (600 + (n % SPAM.minutes)) * MINUTE, ["spam"], COUNTRY),
  );
  await deliver(pipeline, exact, [...posts, ...spam]);
  const spamPlace = async (): Promise<number> =>
    1 + (await pipeline.list({ window: "7d", limit: 100 })).items.findIndex(({ tag }) => tag === "spam");
  const spamBefore = await spamPlace();

  const kinds = [
    deleted,
    (post: PostChanged) => revised(post, { live: false }),
    (post: PostChanged) => revised(post, { labels: post.country ? {} : COUNTRY }),
  ];
  const late = posts
    .filter(() => random.chance(LATE_CHANGES / POSTS))
    .map((post) => random.pick(kinds)(post));
  await deliver(pipeline, exact, [...late, ...spam.map(deleted)]);
  const figures: Figure[] = [
    { name: "the spam's place in the week's list", value: spamBefore, atLeast: 1 },
    { name: "the same once it is deleted, or 0 for none", value: await spamPlace(), atMost: 0 },
  ];

  const ago = (minutes: number): string =>
    new Date(pipeline.now - (pipeline.now % MINUTE) - minutes * MINUTE).toISOString();
  const intervals = INTERVALS.map(([from, to]) => ({ from: ago(from), to: ago(to) }));
  const cases: [string, Query[], Labels, exactTop?: number][] = [
    ["precomputed", [{ window: "7d" }], {}, 50],
    ["cold intervals", intervals, {}],
    ["cold, in a country", [{ window: "7d" }, ...intervals], COUNTRY],
  ];
  for (const [name, spans, labels, exactTop] of cases) {
    const reads: number[] = [];
    const listsBy = (rank: string) =>
      pMap(
        spans,
        async (span) => {
          const before = pipeline.aws.usage().total.read_units;
          const list = await pipeline.list({ ...span, ...labels, rank, limit: 100 });
          reads.push(pipeline.aws.usage().total.read_units - before);
          return list;
        },
        { concurrency: 1 },
      );
    const countOf: CountOf = (list, rank) => exact.count(list, labels, rank);
    figures.push(
      ...judge(name, await listsBy("posts"), countOf, exactTop),
      judgeByAuthors(name, await listsBy("authors"), countOf),
      { name: `${name}: most read units`, value: Math.max(...reads), atMost: 100 },
    );
  }
  await pipeline.stop();
  return figures;
}
