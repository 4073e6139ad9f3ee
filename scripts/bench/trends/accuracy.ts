import pMap from "p-map";
import type { TrendList } from "../../../lambdas/contract/trending.ts";
import { Random } from "../../load/generator/random.ts";
import type { Figure } from "../figures.ts";
import { BruteForce } from "./brute-force.ts";
import { cpuOf } from "./cpu.ts";
import { type CountOf, judge, judgeByAuthors } from "./judge.ts";
import { TrendPipeline } from "./pipeline.ts";
import { randomPost } from "./traffic.ts";

const MINUTE = 60_000;
const SPAN = 720 * MINUTE;
const BATCH = 1000;

interface Run {
  readonly exact: BruteForce;
  readonly cpu: number;
  readonly writeUnits: number;
  readonly readUnits: number;
}

/** Counts posts that are spread evenly over the last 12 hours. */
async function countPosts(pipeline: TrendPipeline, posts: number): Promise<Run> {
  const random = new Random(posts);
  const exact = new BruteForce();
  const start = pipeline.now - SPAN + 30 * MINUTE;
  const before = pipeline.aws.usage().total;
  let cpu = 0;
  for (let made = 0; made < posts; made += BATCH) {
    const timeOfPost = (n: number): number => start + ((made + n) / posts) * (SPAN - 30 * MINUTE);
    const batch = Array.from({ length: BATCH }, (_, n) => randomPost(random, timeOfPost(n)));
    exact.add(batch);
    cpu += await cpuOf(() => pipeline.count(batch));
  }
  cpu += await cpuOf(async () => {
    pipeline.now += 1000;
    // The clock stands still during a tick, so the rest after a busy one has to be let pass.
    do await pipeline.drain();
    while (await pipeline.runDueTicks());
  });
  const after = pipeline.aws.usage().total;
  return {
    exact,
    cpu,
    writeUnits: after.write_units - before.write_units,
    readUnits: after.read_units - before.read_units,
  };
}

/** Compares the lists of a million posts over 200,000 tags with a count, and their cost with a tenth's. */
export async function measureTrendAccuracy(): Promise<Figure[]> {
  const pipeline = await TrendPipeline.start();
  pipeline.now += 37 * MINUTE;
  const tenth = await countPosts(pipeline, 100_000);
  pipeline.now += 20 * SPAN;
  const whole = await countPosts(pipeline, 1_000_000);

  const countOf: CountOf = (list, rank) => whole.exact.count(list, {}, rank);
  const ago = (minutes: number): string => new Date(pipeline.now - minutes * MINUTE).toISOString();
  const windows = [{ window: "12h" }, { window: "1h" }];
  const intervals = (
    [
      [719, 0],
      [683, 19],
      [300, 97],
      [200, 110],
    ] as const
  ).map(([from, to]) => ({ from: ago(from), to: ago(to) }));
  const listsOf = (
    spans: readonly Record<string, string>[],
    rank: "posts" | "authors",
  ): Promise<TrendList[]> =>
    pMap(spans, (span) => pipeline.list({ ...span, rank, limit: 100 }), { concurrency: 1 });
  const [precomputed, cold] = [await listsOf(windows, "posts"), await listsOf(intervals, "posts")];
  const byAuthors = [
    judgeByAuthors("precomputed", await listsOf(windows, "authors"), countOf),
    judgeByAuthors("cold intervals", await listsOf(intervals, "authors"), countOf),
  ];
  await pipeline.stop();
  return [
    ...judge("precomputed", precomputed, countOf, 50),
    ...judge("cold intervals", cold, countOf),
    ...byAuthors,
    { name: "ten times the posts: times the CPU", value: whole.cpu / tenth.cpu, atMost: 10 },
    {
      name: "ten times the posts: times the write units",
      value: whole.writeUnits / tenth.writeUnits,
      atMost: 10,
    },
    {
      name: "ten times the posts: times the read units",
      value: whole.readUnits / tenth.readUnits,
      atMost: 10,
    },
  ];
}
