import { describe, expect, test } from "vitest";
import { formatKey } from "../../../lambdas/contract/data-format.ts";
import { minuteOf, UNKNOWN_ERROR } from "../../../lambdas/contract/trending.ts";
import { withChanges } from "../../../lambdas/trends/roll-up/backlog.ts";
import { readBacklog, saveBacklog } from "../../../lambdas/trends/store/backlog.ts";
import { hideTag, unhideTag } from "../../../lambdas/trends/store/hidden-tags.ts";
import { readProgress, saveProgress } from "../../../lambdas/trends/store/progress.ts";
import { BruteForce } from "../../../scripts/bench/trends/brute-force.ts";
import { created, deleted, revised } from "../../../scripts/bench/trends/changes.ts";
import { Random } from "../../../scripts/load/generator/random.ts";
import { DAY, HOUR, iso, MINUTE, usePipeline } from "./support.ts";

const trends = usePipeline({ trendListsInDemand: 1 }, {}, { isMigrated: false });
const { posts, deliver, counts, order, usageOf } = trends;

const WEEK = { window: "7d" };
const AUSTIN = { country: "US", city: "austin" };
const LABELS = [{}, { category: "news" }, AUSTIN, { country: "DE", category: "news" }];

async function storedItems(after?) {
  const { items, last } = await trends.pipeline.ctx.buckets.scanPage(0, 1, 10_000, after);
  return last ? [...items, ...(await storedItems(last))] : items;
}

/** Lets time pass, and deletes every item as soon as DynamoDB may. */
async function wait(ms) {
  const { pipeline } = trends;
  pipeline.now += ms;
  await pipeline.ctx.buckets.deleteAll((await storedItems()).filter(({ ttl }) => ttl * 1000 <= pipeline.now));
  await pipeline.fireSchedule();
  await pipeline.drain();
}

async function changeProgress(change) {
  const { ctx } = trends.pipeline;
  await saveProgress(ctx, change(await readProgress(ctx, 0)));
}

test("ten days of posts, changed at any age, give the lists of a brute-force count", async () => {
  const { pipeline } = trends;
  const random = new Random(7);
  const reference = new BruteForce();
  const tags = () => [random.pick(["a", "b", "c"]), `t${random.below(12)}`];
  const changes = [
    deleted,
    (post) => revised(post, { live: !post.live }),
    (post) => revised(post, { tags: tags() }),
    (post) => revised(post, { labels: random.pick(LABELS) }),
  ];
  let live = [];

  async function expectExact(span, labels = {}) {
    const query = { ...span, ...labels, rank: random.pick(["posts", "authors"]), series: true };
    let list;
    const { reads } = await usageOf(async () => {
      list = await pipeline.list(query);
    });
    const exact = reference.count(list, labels, query.rank);
    expect(list, JSON.stringify(query)).toMatchObject({ items: exact, max_error: 0 });
    expect(reads).toBeLessThanOrEqual(100);
    for (const { posts, series } of list.items)
      expect(series.reduce((sum, step) => sum + step.posts, 0)).toBe(posts);
    return exact.length;
  }

  for (let round = 0; round < 5; round++) {
    const changed = live.map((post) => (random.chance(0.15) ? random.pick(changes)(post) : post));
    const fresh = Array.from({ length: 14 }, (_, n) => {
      const age = random.below(n < 4 ? 7 * DAY : 60 * HOUR);
      return created(`u${random.below(8)}`, pipeline.now - age, tags(), random.pick(LABELS));
    });
    const records = [...changed.filter((post) => !live.includes(post)), ...fresh];
    live = [...changed, ...fresh].filter(({ change }) => change !== "deleted");
    reference.add(records);
    await deliver(records);

    expect(await expectExact(WEEK)).toBeGreaterThan(3);
    for (const labels of [...LABELS, { country: "US" }]) {
      const [from, to] = [3 * DAY + random.below(4 * DAY), random.below(3 * DAY)].map(
        (age) => minuteOf(pipeline.now - age) * MINUTE,
      );
      await expectExact({ window: random.pick(["7d", "7d", "13h", "24h", "49h", "5000m"]) }, labels);
      await expectExact({ from: iso(from), to: iso(to) }, labels);
    }
    await wait(56 * HOUR + random.below(8 * HOUR));
  }
});

test("a post counts until the week's last minute, can be deleted in it, and leaves nothing after nine days", async () => {
  const [kept, removed] = [...posts(1, ["kept"], AUSTIN), ...posts(1, ["removed"], AUSTIN)];
  await deliver([kept, removed]);
  await wait(7 * DAY);
  expect(await counts(WEEK)).toEqual({ kept: 1, removed: 1 });
  await deliver([deleted(removed)]);
  for (const labels of [{}, AUSTIN]) expect(await counts({ ...WEEK, ...labels })).toEqual({ kept: 1 });
  await wait(MINUTE);
  expect(await counts(WEEK)).toEqual({});
  await wait(2 * DAY);
  expect((await storedItems()).filter(({ pk }) => !/^(lease|partition)#/.test(pk))).toEqual([]);
});

test("an edit of a post's place and category moves it between scopes, days later", async () => {
  const [post] = posts(1, ["x"], { ago: 5 * DAY, ...AUSTIN, category: "news" });
  await deliver([post]);
  await deliver([revised(post, { labels: { country: "DE", category: "art" } })]);
  for (const labels of [{ country: "US" }, AUSTIN, { category: "news" }, { ...AUSTIN, category: "news" }])
    expect(await counts({ ...WEEK, ...labels })).toEqual({});
  for (const labels of [{}, { country: "DE" }, { category: "art" }, { country: "DE", category: "art" }])
    expect(await counts({ ...WEEK, ...labels })).toEqual({ x: 1 });
});

test("a week with more tags than fit stays within max_error and 100 read units", async () => {
  const { pipeline } = trends;
  const random = new Random(3);
  const tags = () => [...new Set(Array.from({ length: 10 }, () => `t${random.rank(5000)}`.padEnd(100, "x")))];
  const all = Array.from({ length: 1400 }, (_, n) =>
    created(`u${n}`, pipeline.now - (n % 14) * 11 * HOUR - MINUTE, tags()),
  );
  const records = [all, all.filter((_, n) => n % 70 === 9).map(deleted)];
  const reference = new BruteForce();
  reference.add(records.flat());
  for (const batch of records) await deliver(batch);

  const errors = [];
  for (const span of [WEEK, { from: iso(pipeline.now - 6.9 * DAY), to: iso(pipeline.now) }]) {
    const { reads } = await usageOf(async () => {
      const list = await pipeline.list({ ...span, rank: "posts", limit: 100 });
      const shown = new Map(list.items.map(({ tag, posts }) => [tag, posts]));
      const short = reference
        .count(list)
        .map(({ tag, posts }) =>
          shown.has(tag) ? posts - shown.get(tag) : Math.max(0, posts - list.items[99].posts),
        );
      expect(Math.min(...short)).toBe(0);
      expect(Math.max(...short)).toBeLessThanOrEqual(list.max_error);
      errors.push(Math.max(...short));
    });
    expect(reads).toBeLessThanOrEqual(100);
  }
  expect(errors[1]).toBeGreaterThan(0);
});

test("a hidden tag leaves the week's lists", async () => {
  const { pipeline } = trends;
  await hideTag(pipeline.ctx, "spam");
  await deliver(posts(6, ["spam", "ham"], { ago: 4 * DAY, country: "US" }));
  for (const query of [{}, { country: "US" }, { rank: "rising" }])
    expect(await order({ ...WEEK, ...query })).toEqual(["ham"]);
  await unhideTag(pipeline.ctx, "spam");
});

test("over days, a new tag rises and one with a daily peak does not", async () => {
  // The windows below start in its quiet hours, and all but one end at its peak.
  const daily = Array.from({ length: 9 }, (_, day) =>
    [60, 40, 20, 40].map((authors, n) => posts(authors, ["daily"], { ago: day * DAY + n * 6 * HOUR + HOUR })),
  );
  await deliver(...daily.flat(), posts(12, ["new"], { ago: 3 * HOUR }));
  for (const window of ["18h", "36h", "3d", "7d"]) {
    expect(await order({ window }), window).toEqual(["daily", "new"]);
    expect(await order({ window, rank: "rising" }), window).toEqual(["new"]);
  }
});

test("a quiet stack does not read the hours of the week that had no post", async () => {
  const { pipeline } = trends;
  await deliver(posts(1, ["x"], { ago: 3 * DAY }), posts(1, ["y"]));
  const interval = { from: iso(pipeline.now - 6.9 * DAY), to: iso(pipeline.now - HOUR) };
  const { reads } = await usageOf(async () => expect(await counts(interval)).toEqual({ x: 1 }));
  expect(reads).toBeLessThanOrEqual(2);
});

describe("corrections that are paced", () => {
  test("once days cost much to rewrite, a deletion is in max_error until their rest is over", async () => {
    const { pipeline } = trends;
    const wordy = Array.from({ length: 900 }, (_, n) => `t${n}`.padEnd(100, "x"));
    const [first, second, third] = posts(3, ["y"], { ago: 3 * DAY });
    await deliver([first, second, third], posts(1, wordy, { ago: 3 * DAY }));
    await changeProgress((it) => ({ ...it, longBuckets: { ...it.longBuckets, restUntil: pipeline.now } }));

    const top = { ...WEEK, rank: "posts", limit: 1 };
    await deliver([deleted(first)]);
    await deliver([deleted(second)]);
    expect(await pipeline.list(top)).toMatchObject({ items: [{ tag: "y", posts: 2 }], max_error: 1 });
    const thatHour = { from: iso(pipeline.now - 3 * DAY - HOUR), to: iso(pipeline.now - 3 * DAY + HOUR) };
    expect(await pipeline.list(thatHour)).toMatchObject({ max_error: 0 });

    await wait(MINUTE);
    expect(await pipeline.list(top)).toMatchObject({ items: [{ posts: 1 }], max_error: 0 });
  });

  test("a busy stack that rests from old minutes still corrects the last hour, and admits the rest", async () => {
    const { pipeline } = trends;
    const late = [...posts(1, ["old"], { ago: 5 * DAY }), ...posts(1, ["recent"], { ago: 20 * MINUTE })];
    await deliver(late);
    await changeProgress((it) => ({ ...it, turnsRestUntil: pipeline.now + MINUTE }));
    async function busyTick(afterMs, changes = []) {
      pipeline.now += afterMs;
      await pipeline.count([...posts(10, ["busy"]), ...changes]);
      pipeline.now += 2000;
      await pipeline.runDueTicks();
    }

    await busyTick(0, late.map(deleted));
    expect(await counts(WEEK)).toEqual({ busy: 10, old: 1 });
    expect((await pipeline.list(WEEK)).max_error).toBeGreaterThan(0);
    expect((await pipeline.list({ window: "12h" })).max_error).toBe(0);

    await busyTick(MINUTE);
    expect(await pipeline.list(WEEK)).toMatchObject({ items: [{ tag: "busy" }], max_error: 0 });
    await pipeline.drain();
  });
});

test("a backlog of many old minutes keeps them all, and a change to it is a small write", async () => {
  const { ctx, now } = trends.pipeline;
  const start = await readBacklog(ctx, 0);
  const changesTo = (ages) => new Map(ages.map((age) => [minuteOf(now) - 100 - age, ["change"]]));
  const sorted = ({ dirty }) => dirty.toSorted((a, b) => a.minute - b.minute);
  async function writesOf(change) {
    const wanted = change(await readBacklog(ctx, 0));
    const { writes } = await usageOf(() => saveBacklog(ctx, 0, wanted));
    expect(sorted(await readBacklog(ctx, 0))).toEqual(sorted(wanted));
    return writes;
  }
  const ages = Array.from({ length: 2000 }, (_, n) => 3 * n);
  expect(await writesOf((it) => withChanges(it, changesTo(ages), 1, now))).toBeGreaterThan(2);
  expect(await writesOf((it) => withChanges(it, changesTo([3, 4]), 2, now))).toBe(1);
  for (const kept of [1500, 100, 0]) await writesOf((it) => ({ ...it, dirty: it.dirty.slice(0, kept) }));
  await saveBacklog(ctx, 0, start);
});

test("after an upgrade, the week's error is unknown until it has been counted again", async () => {
  const { pipeline } = trends;
  const { buckets, core } = pipeline.ctx;
  const [recent, ghost, neighbour, uncounted] = [3, 56, 56, 100].map((hours, n) =>
    created("ann", pipeline.now - hours * HOUR + n * 10 * MINUTE, [`t${n}`], AUSTIN),
  );
  await deliver([recent, ghost, neighbour]);
  // As version 1 leaves them: no long buckets, 56 hours to live, and a ledger that has expired before its summaries.
  const items = (await storedItems()).filter(({ ttl }) => ttl * 1000 > pipeline.now);
  await buckets.putAll(items.map((item) => ({ ...item, ttl: item.ttl - (152 * HOUR) / 1000 })));
  const ledgers = [ghost, neighbour].map(({ changed_at }) => `ledger#0/1#${minuteOf(changed_at)}`);
  await buckets.deleteAll(
    items.filter(({ pk, sk }) => /\b(360|1440)m#/.test(pk + sk) || ledgers.includes(pk)),
  );
  await changeProgress(({ uncounted, turnsRestUntil, longBuckets, hasWeek, ...stored }) => stored);

  await wait(MINUTE);
  expect(await pipeline.list({ window: "12h" })).toMatchObject({ items: [{ tag: "t0" }], max_error: 0 });
  for (const span of [
    WEEK,
    { window: "13h" },
    { from: iso(pipeline.now - 101 * HOUR), to: iso(pipeline.now - 99 * HOUR) },
  ])
    expect((await pipeline.list(span)).max_error).toBe(UNKNOWN_ERROR);

  await deliver([recent, deleted(ghost), neighbour, uncounted]);
  await core.put({ ...formatKey, format: 2, done: true });
  // By now everything that version 1 wrote has expired.
  await wait(60 * HOUR);
  for (const labels of [{}, AUSTIN]) {
    const list = await pipeline.list({ ...WEEK, ...labels });
    expect(list).toMatchObject({ items: [{ tag: "t0" }, { tag: "t2" }, { tag: "t3" }], max_error: 0 });
  }
});
