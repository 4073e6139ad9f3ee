import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { minuteOf } from "../../../lambdas/contract/trending.ts";
import { alignDown, BUCKET_SIZES } from "../../../lambdas/trends/counting/buckets.ts";
import { pack } from "../../../lambdas/trends/counting/packing.ts";
import { GLOBAL } from "../../../lambdas/trends/counting/scopes.ts";
import { hideTag, unhideTag } from "../../../lambdas/trends/store/hidden-tags.ts";
import { summaryKeyOf } from "../../../lambdas/trends/store/summaries.ts";
import { created, deleted, revised } from "../../../scripts/bench/trends/changes.ts";
import { DAY, HOUR, iso, MINUTE, usePipeline } from "./support.ts";

const trends = usePipeline(
  { trendListsInDemand: 5, trendQueriesPerMinute: 20 },
  { POWERTOOLS_METRICS_DISABLED: "false", FANFARE_EDGE_SECRET: "secret" },
);
const { posts, deliver, tickOnce, counts, order, usageOf } = trends;

const output = vi.spyOn(process.stdout, "write");
beforeAll(() => void output.mockReturnValue(true));
afterAll(() => output.mockRestore());

function recorded(metric: string): number[] {
  const lines = output.mock.calls.map(([line]) => String(line)).filter((line) => line.includes(metric));
  return lines.flatMap((line) => JSON.parse(line)[metric]);
}

/** Posts in each of so many minutes, the last of them `ago` milliseconds before now. */
const spread = (minutes: number, each: number, tag: string, ago: number) =>
  Array.from({ length: minutes }, (_, n) => posts(each, [tag], { ago: ago + n * MINUTE })).flat();

describe("time", () => {
  test("a list empties as time passes, with or without the schedule", async () => {
    const { pipeline } = trends;
    const midnight = pipeline.now + 12 * HOUR;
    pipeline.now = midnight - 5 * MINUTE;
    await deliver(posts(1, ["x"]));

    for (const [time, expected] of [
      [midnight + 5 * MINUTE, ["x"]],
      [midnight + 2 * HOUR, []],
    ] as const) {
      pipeline.now = time;
      expect(await order({ window: "1h" })).toEqual(expected);
      await Promise.all([pipeline.fireSchedule(), pipeline.fireSchedule()]);
      await pipeline.drain();
      expect(await order({ window: "1h" })).toEqual(expected);
    }
    expect(await counts({ window: "12h" })).toEqual({ x: 1 });
  });

  test("a window starts with the minute that holds now less its length", async () => {
    const noon = trends.pipeline.now;
    trends.pipeline.now += 30_000;
    await deliver(
      posts(1, ["in"], { ago: 5 * MINUTE + 30_000 }),
      posts(1, ["out"], { ago: 5 * MINUTE + 30_001 }),
    );
    const list = await trends.pipeline.list({ window: "5m" });
    expect(list).toMatchObject({
      items: [{ tag: "in" }],
      from: iso(noon - 5 * MINUTE),
      to: iso(trends.pipeline.now),
    });
    expect(Date.parse(list.as_of)).toBeGreaterThan(noon + 30_000);

    trends.pipeline.now = noon + MINUTE;
    expect(await order({ window: "5m" })).toEqual([]);
  });

  test("an interval is widened to whole minutes", async () => {
    const start = trends.pipeline.now - 30 * HOUR;
    await deliver([-1, 0, 2 * MINUTE - 1, 2 * MINUTE].map((at, n) => created("ann", start + at, [`t${n}`])));
    const list = await trends.pipeline.list({ from: iso(start + 59_000), to: iso(start + 61_000) });
    expect(list).toMatchObject({
      items: [{ tag: "t1" }, { tag: "t2" }],
      from: iso(start),
      to: iso(start + 2 * MINUTE),
    });
  });

  test("a late post counts in its own minute, and one too old in a metric alone", async () => {
    const { now } = trends.pipeline;
    await deliver(posts(2, ["late"], { ago: 167 * HOUR }), posts(100, ["old"], { ago: 730 * DAY }));
    expect(await counts({ window: "12h" })).toEqual({});
    expect(await counts({ from: iso(now - 7 * DAY), to: iso(now - 36 * HOUR) })).toEqual({ late: 2 });
    expect(recorded("PostsTooOldForTrends")).toEqual([100]);
  });

  test.each([
    ["5m", 6, MINUTE],
    ["1h", 13, 5 * MINUTE],
    ["12h", 13, HOUR],
    ["3d", 13, 6 * HOUR],
  ])("the series of %s has %i even steps that add up", async (window, length, step) => {
    await deliver(posts(2, ["x"]), posts(3, ["x"], { ago: 2 * step }));
    const { items, from } = await trends.pipeline.list({ window, series: true });
    const { series } = items[0];
    expect(series.map((point) => point.posts)).toEqual([...Array(length - 3).fill(0), 3, 0, 2]);
    expect(series.map((point) => point.from)).toEqual(series.map((_, n) => iso(Date.parse(from) + n * step)));
  });
});

describe("ranking", () => {
  test("ties go by tag, and a tag is shown as it is usually written", async () => {
    await deliver(posts(2, ["WorldCup", "b", "a"]), posts(1, ["worldcup"]), posts(1, ["z"]));
    const { items } = await trends.pipeline.list({ rank: "posts", limit: 3 });
    expect(items).toEqual([
      { tag: "worldcup", display: "WorldCup", posts: 3, authors: 2, score: 3 },
      { tag: "a", display: "a", posts: 2, authors: 2, score: 2 },
      { tag: "b", display: "b", posts: 2, authors: 2, score: 2 },
    ]);
  });

  test("a burst rises above a far busier evergreen tag, and then fades", async () => {
    const { pipeline } = trends;
    const evergreen = Array.from({ length: 40 }, (_, n) => posts(60, ["evergreen"], { ago: 3 * n * MINUTE }));
    await deliver(...evergreen, posts(6, ["burst"]), posts(4, ["few"]));
    expect(await order({ window: "15m" })).toEqual(["evergreen", "burst", "few"]);
    expect(await order({ window: "15m", rank: "rising" })).toEqual(["burst"]);

    const score = async () => (await pipeline.list({ window: "15m", rank: "rising" })).items[0].score;
    const peak = await score();
    pipeline.now += 10 * MINUTE;
    expect(await score()).toBeLessThan(peak / 2);
  });

  test("a loud account does not lift a tag over one with more authors", async () => {
    const loud = Array.from({ length: 200 }, (_, n) =>
      created("loud", trends.pipeline.now - n * 4000, ["x"]),
    );
    await deliver(loud, posts(4, ["x"]), posts(8, ["y"]));
    expect(await order({ rank: "rising" })).toEqual(["y", "x"]);
  });
});

describe("cost", () => {
  test("a standing list is one read, also in a minute whose schedule has not yet fired", async () => {
    await deliver(posts(3, ["x"]));
    trends.pipeline.now += MINUTE;
    for (const window of ["1m", "5m", "15m", "30m", "60m", "12h", "7d"]) {
      const usage = await usageOf(async () => expect(await counts({ window })).toEqual({ x: 3 }));
      expect(usage).toEqual({ calls: 1, reads: 1, writes: 0 });
    }
    expect(await usageOf(() => counts({ window: "1h", limit: 5 }))).toMatchObject({ calls: 0 });
  });

  test("a list is kept up to date while it is in demand, and then let go", async () => {
    const { pipeline } = trends;
    const query = { country: "US", window: "20m" };
    await counts(query);
    for (let minute = 1; minute <= 5; minute++) {
      pipeline.now += MINUTE;
      await deliver(posts(1, ["x"], { country: "US" }));
      const usage = await usageOf(async () => expect(await counts(query)).toEqual({ x: minute }));
      expect(usage.reads).toBeLessThanOrEqual(1);
    }
    await pipeline.drain();
    pipeline.now += 4 * MINUTE;
    await deliver(posts(1, ["x"], { country: "US" }));
    const usage = await usageOf(async () => expect(await counts(query)).toEqual({ x: 6 }));
    expect(usage.reads).toBeGreaterThan(2);
  });

  test("uncommon lists have a quota and few slots, and standing lists need neither", async () => {
    const { pipeline } = trends;
    for (let n = 0; n < 20; n++) await counts({ category: `c${n}` });
    await pipeline.drain();
    pipeline.now += 15_000 - (pipeline.now % MINUTE);
    const refused = await pipeline.request({ category: "c5" });
    expect(refused).toMatchObject({ statusCode: 429, headers: { "retry-after": "45" } });
    expect(await usageOf(() => pipeline.request({ category: "c6" }))).toMatchObject({ calls: 1, writes: 0 });
    for (const query of [{}, { category: "c0" }, { category: "c4" }]) expect(await counts(query)).toEqual({});

    pipeline.now += MINUTE;
    expect(await counts({ category: "c5" })).toEqual({});
  });

  test("one caller has a share of the quota, and so has an address that claims to be many", async () => {
    const { pipeline } = trends;
    let asked = 0;
    async function served(
      sourceIp: string,
      viewers: (string | undefined)[],
      secret = "secret",
    ): Promise<number> {
      let count = 0;
      for (const viewer of viewers) {
        const query = { from: iso(pipeline.now - HOUR), to: iso(pipeline.now), category: `c${asked++}` };
        const { statusCode } = await pipeline.request(
          query,
          { "cloudfront-viewer-address": viewer, "x-fanfare-origin": secret },
          sourceIp,
        );
        expect([200, 429]).toContain(statusCode);
        if (statusCode === 200) count++;
      }
      return count;
    }
    const edge = "192.0.2.1";
    expect(await served(edge, ["198.51.100.7:1", "198.51.100.7:2", "198.51.100.7:3"])).toBe(2);
    expect(await served(edge, ["2001:db8::1:443", "2001:db8:0:0:1:2:3:4:443", "2001:db8::2:80"])).toBe(2);
    // Without CloudFront's secret, the address that a caller claims is not believed.
    expect(await served("192.0.2.2", [undefined, "203.0.113.101:1", "203.0.113.102:1"], "guess")).toBe(2);
    expect(
      await served(
        "192.0.2.3",
        Array.from({ length: 15 }, (_, n) => `203.0.113.${n}:1`),
      ),
    ).toBe(10);
    expect(await served(edge, ["2001:db8:0:1::1:443"])).toBe(1);
  });

  test("lists in demand take nothing from the standing lists' budget", async () => {
    const { pipeline } = trends;
    pipeline.now += 59 * MINUTE;
    // Stand-ins for a busy day: each claims the room of a full summary, and only its largest size is exact.
    const [{ data }] = pack({ tagCounts: [], maxError: 0 });
    const now = minuteOf(pipeline.now);
    const items = BUCKET_SIZES.flatMap((size) =>
      Array.from({ length: { 1: 20, 5: 72, 60: 19, 360: 33, 1440: 8 }[size] }, (_, n) => {
        const bucket = { size, start: alignDown(now, size) - (n + 1) * size };
        const pk = summaryKeyOf(trends.pipeline.ctx, { partition: 0, scope: GLOBAL, bucket });
        return [1, 1, 0].map((maxError, sk) => ({
          pk,
          sk: `${sk}`,
          stamp: pk,
          blocks: [1, 12, 64],
          data,
          maxError,
        }));
      }).flat(),
    );
    await trends.pipeline.ctx.buckets.putAll(items);
    for (const window of ["118m", "178m", "238m", "298m", "358m"]) await counts({ window });
    await deliver(posts(1, ["x"]));
    for (const window of ["1m", "15m", "1h", "12h", "7d"]) {
      expect(await pipeline.list({ window }), window).toMatchObject({ items: [{ tag: "x" }], max_error: 0 });
    }
  });

  test("a minute costs no more to recount after thousands of edits", async () => {
    trends.pipeline.now += MINUTE;
    let [post] = posts(1, ["first"], { ago: 10 * MINUTE, country: "US" });
    const edit = () => {
      post = revised(post, { tags: [`edit${post.revision}`] });
      return post;
    };
    await deliver([post]);
    const before = await usageOf(() => deliver([edit()]));
    await deliver(Array.from({ length: 3000 }, edit));
    const after = await usageOf(() => deliver([edit()]));
    expect(after.reads).toBeLessThanOrEqual(before.reads);
    expect(await counts()).toEqual({ edit3002: 1 });
  });

  test("a compacted minute still refuses an old revision, and knows the scopes of a deleted post", async () => {
    const [post] = posts(1, ["x"], { ago: 10 * MINUTE, country: "US" });
    const [other] = posts(1, ["y"], { ago: 10 * MINUTE, country: "DE" });
    const hidden = revised(post, { live: false });
    await deliver([post, other], Array(1100).fill(hidden));
    await deliver([post, deleted(other)]);
    expect(await counts({ country: "US" })).toEqual({});
    expect(await counts({ country: "DE" })).toEqual({});
  });

  test("a large summary is deflated once the data is migrated, and reads the same", async () => {
    const tags = Array.from({ length: 30 }, (_, n) => `t${n}`.padEnd(100, "x"));
    await deliver(posts(2, tags));
    const address = {
      partition: 0,
      scope: GLOBAL,
      bucket: { size: 1, start: minuteOf(trends.pipeline.now) },
    };
    const { ctx } = trends.pipeline;
    const { data } = await ctx.buckets.get({ pk: summaryKeyOf(ctx, address), sk: "0" }, "strong");
    expect(data.length).toBeLessThan(1000);
    expect(await counts()).toEqual(Object.fromEntries(tags.map((tag) => [tag, 2])));
  });

  test("a batch is one write, and ticks stop once it is counted", async () => {
    const { pipeline } = trends;
    const batch = posts(20, ["a", "b", "c"], { country: "US", city: "austin", category: "tech" });
    expect(await usageOf(() => pipeline.count(batch))).toEqual({ calls: 1, reads: 0, writes: 1 });
    const start = pipeline.now;
    await pipeline.drain();
    expect(pipeline.now - start).toBeLessThanOrEqual(3000);
    expect(recorded("TrendStaleness").at(-1)).toBe(0);
  });

  test("a quiet roll-up is behind only once the schedule is overdue", async () => {
    const { pipeline } = trends;
    await deliver(posts(1, ["x"]));
    for (const [country, waitMs, isBehind] of [
      ["DE", 22_000, false],
      ["FR", MINUTE, true],
    ] as const) {
      pipeline.now += waitMs;
      // Asking for a new list has the lists published.
      await pipeline.list({ country });
      await pipeline.drain();
      expect(recorded("TrendStaleness").at(-1) > 0).toBe(isBehind);
    }
  });
});

describe("under load", () => {
  async function keepBusy(seconds: number) {
    for (let elapsed = 0; elapsed < seconds; elapsed += 2) {
      await trends.pipeline.count(posts(10, ["busy"], { country: "US" }));
      trends.pipeline.now += 2000;
      await trends.pipeline.runDueTicks();
    }
  }

  test("the open minute shows on each tick, and late changes on their turn", async () => {
    const { pipeline } = trends;
    const [edited, ...others] = posts(3, ["before"], { ago: 10 * MINUTE });
    await deliver([edited, ...others]);
    await counts({ country: "US" });
    await keepBusy(2);
    expect(await counts()).toEqual({ busy: 10, before: 3 });
    expect(await counts({ country: "US" })).toEqual({ busy: 10 });

    await pipeline.count([revised(edited, { tags: ["after"] })]);
    await keepBusy(2);
    pipeline.now += 30_000;
    await keepBusy(2);
    expect(await counts()).toEqual({ busy: 30, before: 2, after: 1 });
  });

  test("a sweep of spam does not wait for a turn", async () => {
    const spam = posts(200, ["spam"], { ago: 10 * MINUTE });
    await deliver(spam);
    await trends.pipeline.count(spam.map(deleted));
    await keepBusy(2);
    expect(await order()).toEqual(["busy"]);
  });

  test("two turns reach the longest waiting minute and the most changed, however many lie between", async () => {
    const { pipeline } = trends;
    const [lone] = posts(1, ["deleted"], { ago: 5 * MINUTE });
    await pipeline.count([lone]);
    await keepBusy(2);
    expect(await counts()).toMatchObject({ deleted: 1 });

    const between = spread(82, 2, "between", 2 * HOUR);
    for (const changes of [[deleted(lone)], between, posts(50, ["many"], { ago: 9 * MINUTE })]) {
      await pipeline.count(changes);
      await keepBusy(2);
    }
    for (let turn = 0; turn < 2; turn++) {
      pipeline.now += 30_000;
      await keepBusy(2);
    }
    expect(await counts()).toEqual({ busy: 60, many: 50 });
    await pipeline.drain();
  });

  test("a scope in demand keeps its largest tier while others are busy", async () => {
    const { pipeline } = trends;
    const query = { country: "DE", window: "5m" };
    await counts(query);
    const tags = Array.from({ length: 600 }, (_, n) => `t${n}`.padEnd(100, "x"));
    await deliver(posts(1, tags, { country: "DE" }));
    await keepBusy(2);
    await pipeline.drain();
    expect(await pipeline.list({ ...query, limit: 1 })).toMatchObject({
      items: [{ posts: 1 }],
      max_error: 0,
    });
  });

  test("after an outage, lists stay cheap, show new posts and say how old they are until all is counted", async () => {
    const { pipeline } = trends;
    await deliver(posts(1, ["before"]));
    const outage = pipeline.now;
    await pipeline.count(posts(1, ["first"]));
    pipeline.now += 11 * HOUR;
    await pipeline.count(spread(305, 1, "backlog", 10 * MINUTE));

    await tickOnce();
    const interval = { from: iso(outage), to: iso(pipeline.now) };
    const { reads } = await usageOf(async () => {
      const { items, as_of } = await pipeline.list(interval);
      expect(items.map(({ tag }) => tag)).toEqual(["backlog", "before"]);
      expect(as_of).toBe(iso(outage));
    });
    expect(reads).toBeLessThanOrEqual(100);

    await pipeline.count(posts(1, ["new"]));
    await tickOnce();
    expect(await counts({ from: iso(pipeline.now - MINUTE), to: iso(pipeline.now) })).toEqual({ new: 1 });

    await pipeline.drain();
    expect(await counts({ window: "12h" })).toEqual({ backlog: 305, before: 1, first: 1, new: 1 });
    expect(Date.parse((await pipeline.list()).as_of)).toBeGreaterThan(outage + 11 * HOUR);
  });

  test("a scope that nobody asks for catches up when the minute closes, and says how old it is", async () => {
    const { pipeline } = trends;
    await pipeline.fireSchedule();
    await pipeline.drain();
    pipeline.now += 54_000 - (pipeline.now % MINUTE);
    const interval = { from: iso(pipeline.now - MINUTE), to: iso(pipeline.now), country: "US" };
    await keepBusy(6);
    const early = await pipeline.list(interval);
    expect(early).toMatchObject({ items: [], as_of: iso(pipeline.now - 6000) });
    await keepBusy(6);
    expect(await counts(interval)).toEqual({ busy: 30 });
  });
});

describe("limits", () => {
  test("a record too large for a segment is set aside, and its neighbours count", async () => {
    await deliver(posts(1, ["x".repeat(200_000)]), posts(2, ["y"]));
    expect(await counts()).toEqual({ y: 2 });
    expect(recorded("RejectedRecords")).toEqual([1]);
  });

  test("a chain of ticks ends at its cap, and the schedule finishes the work", async () => {
    const { pipeline } = trends;
    await pipeline.count(posts(10, ["x"], { category: "news" }));
    pipeline.now += 1000;
    const [first] = await pipeline.takeTicks();
    await pipeline.runTicks([JSON.stringify({ ...JSON.parse(first), hops: 1000 })]);
    await pipeline.drain();
    expect(await counts({ category: "news" })).toEqual({});

    await pipeline.fireSchedule();
    await pipeline.drain();
    expect(await counts({ category: "news" })).toEqual({ x: 10 });
  });

  test("a hidden tag stays off the lists under the spellings that release 1 counted", async () => {
    await hideTag(trends.pipeline.ctx, "spam");
    await deliver(posts(1, ["spam\uFE0F", "\u1160", "ham"]));
    expect(await order()).toEqual(["ham"]);
    await unhideTag(trends.pipeline.ctx, "spam");
  });

  test("no more than 1,000 tags can be hidden, and hiding one again is no error", async () => {
    await trends.pipeline.ctx.core.putAll(
      Array.from({ length: 999 }, (_, n) => ({ pk: "hidden-tags", sk: `${n}`, tag: `h${n}` })),
    );
    await hideTag(trends.pipeline.ctx, "last");
    await hideTag(trends.pipeline.ctx, "last");
    await expect(hideTag(trends.pipeline.ctx, "more")).rejects.toMatchObject({ code: "limit_reached" });
  });
});
