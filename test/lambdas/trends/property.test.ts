import fc from "fast-check";
import { expect, test } from "vitest";
import type { PostChanged } from "../../../lambdas/contract/events.ts";
import { authorOf } from "../../../lambdas/contract/ids.ts";
import { chunk, groupBy } from "../../../lambdas/platform/batching.ts";
import { partitionOf } from "../../../lambdas/trends/counting/author-sketch.ts";
import { readProgress, saveProgress } from "../../../lambdas/trends/store/progress.ts";
import { BruteForce } from "../../../scripts/bench/trends/brute-force.ts";
import { created, deleted, type Labels, revised } from "../../../scripts/bench/trends/changes.ts";
import { Random } from "../../../scripts/load/generator/random.ts";
import { HOUR, iso, MINUTE, usePipeline } from "./support.ts";

const trends = usePipeline({ trendPartitions: 2, trendListsInDemand: 2 });

const LABELS: Labels[] = [
  {},
  { category: "sports" },
  { country: "US", city: "austin" },
  { country: "US", city: "austin", category: "sports" },
  { country: "DE", category: "news" },
];
const QUESTIONS = [...LABELS, { country: "US" }];

const tags = fc.subarray(["a", "B", "c", "d"]);
const author = fc.constantFrom("ann", "bo", "cy", "di", "ed");
const ago = fc.constantFrom(
  0,
  0,
  0,
  MINUTE,
  4 * MINUTE,
  31 * MINUTE,
  61 * MINUTE,
  11 * HOUR,
  13 * HOUR,
  100 * HOUR,
);
const action = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      kind: fc.constant("post"),
      author,
      ago,
      tags,
      labels: fc.constantFrom(...LABELS),
    }),
  },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("edit"), post: fc.nat(), tags }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom("delete", "replay"), post: fc.nat() }) },
  {
    weight: 2,
    arbitrary: fc.record({
      kind: fc.constantFrom("suspend", "suspend", "restore", "restore", "erase"),
      author,
    }),
  },
);

/** The records that the relay would send for some actions, in their true order. */
function recordsOf(actions, now: number): PostChanged[] {
  const posts: { author: string; state: PostChanged }[] = [];
  const records: PostChanged[] = [];
  const change = (chosen, next) => {
    for (const post of chosen.filter(({ state }) => state.change !== "deleted")) {
      post.state = next(post.state);
      records.push(post.state);
    }
  };
  for (const { kind, ...it } of actions) {
    const one = posts.slice(it.post % posts.length).slice(0, 1);
    const own = posts.filter(({ author }) => author === it.author);
    if (kind === "post") {
      posts.push({ author: it.author, state: created(it.author, now - it.ago, it.tags, it.labels) });
      change(posts.slice(-1), (state) => state);
    }
    if (kind === "edit") change(one, (state) => revised(state, { tags: it.tags }));
    if (kind === "replay") change(one, (state) => ({ ...state, change: "replayed" }));
    if (kind === "delete") change(one, deleted);
    if (kind === "erase") change(own, deleted);
    if (kind === "suspend" || kind === "restore")
      change(own, (state) => revised(state, { live: kind === "restore" }));
  }
  return records;
}

/** Duplicates and shuffles the records, and cuts them into batches over a number of shards that changes midway. */
function batchesOf(records: PostChanged[], random: Random): PostChanged[][] {
  const shuffled = [...records, ...records.filter(() => random.chance(0.3))]
    .map((record) => ({ record, order: random.fraction() }))
    .sort((a, b) => a.order - b.order)
    .map(({ record }) => record);
  return chunk(shuffled, Math.ceil(shuffled.length / 2) || 1).flatMap((half) => {
    const shards = 1 + random.below(3);
    const byShard = groupBy(half, ({ post_id }) => authorOf(post_id).charCodeAt(0) % shards);
    return [...byShard.values()].flatMap((shard) => chunk(shard, 3 + random.below(25)));
  });
}

/** A crash: after so many calls nothing more lands, not even the release of a lease. */
async function crashing(afterCalls: number, invoke: () => Promise<unknown>) {
  trends.pipeline.aws.setFaults({ rules: [{ kind: "error", after: afterCalls }] });
  try {
    await invoke();
  } finally {
    trends.pipeline.aws.setFaults();
  }
}

async function expectBruteForce(reference: BruteForce, query, labels: Labels = {}) {
  const list = await trends.pipeline.list({ ...query, ...labels });
  const items = list.items.map(({ tag, posts, authors }) => ({ tag, posts, authors }));
  expect(items, JSON.stringify([query, labels])).toEqual(reference.count(list, labels, query.rank));
  expect(list.max_error).toBe(0);
}

test("every list equals a brute-force count, however the records arrive and whatever crashes", async () => {
  const { pipeline } = trends;
  const property = fc.asyncProperty(
    fc.array(action, { minLength: 25, maxLength: 50 }),
    fc.nat(),
    async (actions, seed) => {
      const random = new Random(seed);
      trends.startAfresh();
      pipeline.now += random.pick([0, 4 * MINUTE + 55_000, 59 * MINUTE + 50_000]);
      const records = recordsOf(actions, pipeline.now);
      const reference = new BruteForce();
      reference.add(records);
      const inDemand = random.pick(QUESTIONS);
      await pipeline.list({ window: "2h", ...inDemand });

      const runTicks = (bodies: string[]) => {
        const delivered = random.chance(0.2) ? [...bodies, ...bodies] : bodies;
        const invoke = () => pipeline.runTicks(delivered);
        return random.chance(0.25) ? crashing(random.below(30), invoke) : invoke();
      };
      for (let pending of batchesOf(records, random)) {
        if (random.chance(0.3)) {
          await crashing(random.below(2), async () => {
            pending = await pipeline.count(pending);
          });
        }
        for (const recut of chunk(pending, 10 + random.below(20)))
          expect(await pipeline.count(recut)).toEqual([]);
        pipeline.now += random.pick([0, 0, 1000, 20_000]);
        if (random.chance(0.2)) await Promise.all([pipeline.fireSchedule(), pipeline.fireSchedule()]);
        if (random.chance(0.6)) await pipeline.runDueTicks(runTicks);
      }
      await pipeline.drain(runTicks);

      await expectBruteForce(reference, { window: "2h" }, inDemand);
      for (const window of ["1m", "5m", "1h", "12h", "7d"]) {
        await expectBruteForce(reference, { window, rank: random.pick(["posts", "authors"]) });
      }
      for (const labels of QUESTIONS) {
        await expectBruteForce(reference, { window: random.pick(["7m", "45m", "12h", "7d"]) }, labels);
      }
      await expectBruteForce(reference, {
        from: iso(pipeline.now - 14 * HOUR),
        to: iso(pipeline.now - 2 * HOUR),
      });
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 8, endOnFailure: true });
});

test("a tick that resumes, counts and compacts may crash after any call, and its retry makes it good", async () => {
  const { pipeline } = trends;
  const inUs = (ago: number, tag: string) => created("ann", pipeline.now - ago, [tag], { country: "US" });
  const countsSince = (hours: number) =>
    trends.counts({
      from: iso(pipeline.now - hours * HOUR),
      to: iso(pipeline.now - (hours - 3) * HOUR),
      country: "US",
    });
  // Each round leaves a post in an open hour, for the next to close after its outage.
  await trends.deliver([inUs(0, "kept"), inUs(0, "after")]);
  for (let calls = 0, crashed = true; crashed; calls++) {
    pipeline.now += 14 * HOUR - (pipeline.now % HOUR);
    const [edited, removed] = [inUs(0, "before"), inUs(0, "removed")];
    const replays = Array(1100).fill(edited);
    await pipeline.count([
      inUs(0, "kept"),
      ...replays,
      revised(edited, { tags: ["after"] }),
      removed,
      deleted(removed),
    ]);
    pipeline.now += 10 * MINUTE;

    const ticks = await pipeline.takeTicks();
    await crashing(calls, () => pipeline.runTicks(ticks));
    crashed = pipeline.failedTicks.length > 0;
    await pipeline.drain();

    const expected = { kept: 1, after: 1 };
    expect(await trends.counts({ window: "12h" }), `after ${calls} calls`).toEqual(expected);
    expect([await countsSince(3), await countsSince(16)], `after ${calls} calls`).toEqual([
      expected,
      expected,
    ]);
    if (!crashed) expect(calls).toBeGreaterThan(30);
  }
});

test("a quiet tick may crash after any call, and its retry makes it good", async () => {
  const { pipeline } = trends;
  for (let calls = 0, crashed = true; crashed; calls++) {
    trends.startAfresh();
    const from = iso(pipeline.now);
    await trends.deliver([created("ann", pipeline.now, ["quiet"], { country: "US" })]);
    await pipeline.count([created("bob", pipeline.now, ["quiet"], { country: "US" })]);
    pipeline.now += 1000;

    const ticks = await pipeline.takeTicks();
    await crashing(calls, () => pipeline.runTicks(ticks));
    crashed = pipeline.failedTicks.length > 0;
    await pipeline.drain();
    expect(await trends.counts({ window: "15m" }), `after ${calls} calls`).toEqual({ quiet: 2 });

    // By now the post can only be read from its hour, so the minute must have left an update for that.
    pipeline.now += 3 * HOUR;
    await trends.deliver([created("cara", pipeline.now, ["later"])]);
    const interval = { from, to: iso(pipeline.now), country: "US" };
    expect(await trends.counts(interval), `after ${calls} calls`).toEqual({ quiet: 2 });
    if (!crashed) expect(calls).toBeGreaterThan(10);
  }
});

test.each([
  ["at once", 0],
  ["or admits it while days rest", HOUR],
])("a tick that may crash after any call takes a deletion out of an earlier day, %s", async (_, restMs) => {
  const { pipeline } = trends;
  const posts = Array.from({ length: 60 }, (_, n) => created("ann", pipeline.now - 100 * HOUR + n, ["x"]));
  await trends.deliver(posts);
  let earlierError = 0;
  for (let calls = 0, crashed = true; crashed; calls++) {
    const progress = await readProgress(pipeline.ctx, partitionOf(posts[0].post_id, 2));
    const longBuckets = { ...progress.longBuckets, restUntil: restMs && pipeline.now + restMs };
    await saveProgress(pipeline.ctx, { ...progress, longBuckets });
    await pipeline.count([deleted(posts.pop())]);
    pipeline.now += 1000;

    const ticks = await pipeline.takeTicks();
    await crashing(calls, () => pipeline.runTicks(ticks));
    crashed = pipeline.failedTicks.length > 0;
    await pipeline.drain();
    const { items, max_error } = await pipeline.list({ window: "7d" });
    const excess = items[0].posts - posts.length;
    expect(excess, `after ${calls} calls`).toBe(restMs ? calls + 1 : 0);
    // A repeated tick may overstate the error, so each deletion is checked to have raised it.
    expect(Math.sign(max_error - earlierError), `after ${calls} calls`).toBe(restMs ? 1 : 0);
    earlierError = max_error;
    if (!crashed) expect(calls).toBeGreaterThan(20);
  }
});
