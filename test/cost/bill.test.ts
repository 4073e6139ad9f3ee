import { describe, expect, it } from "vitest";
import { dailyUse, monthlyBill, usersForCacheToPay } from "../../scripts/cost/bill.ts";
import measured from "../../scripts/cost/measured.json" with { type: "json" };
import { quotasToRaise } from "../../scripts/cost/quotas.ts";

const DAYS = 730 / 24;
const zeroed = (fields) => Object.fromEntries(Object.keys(fields).map((name) => [name, 0]));
const nothing = zeroed(measured.operations.page);
const nobody = {
  users: 1e6,
  pages: 0,
  polls: 0,
  posts: 0,
  likes: 0,
  follows: 0,
  trendLists: 0,
  followers: 0,
  minutes: 0,
  connections: 3,
};

/** Round numbers in place of the measured ones, so that each result can be worked out by hand. */
function measurementsOf(operations, stored = {}) {
  return {
    trend_seconds: [],
    ecpus_per_page: 40,
    operations: Object.fromEntries(
      Object.keys(measured.operations).map((name) => [name, { ...nothing, ...operations[name] }]),
    ),
    stored_bytes: { ...zeroed(measured.stored_bytes), ...stored },
  };
}

describe("the monthly bill", () => {
  it("prices pages of For You and explore, with what they write", () => {
    const pages = measurementsOf({
      for_you_page: { read_units: 64, write_units: 4 },
      explore_page: { read_units: 32 },
    });
    const bill = monthlyBill({ ...nobody, forYouPages: 2, explorePages: 1 }, pages);
    expect(bill["DynamoDB reads"]).toBeCloseTo(20 * DAYS);
    expect(bill["DynamoDB writes"]).toBeCloseTo(5 * DAYS);
  });

  it("prices pages by every service that they touch", () => {
    const page = {
      read_units: 8,
      invocations: 1,
      gb_seconds: 0.03,
      api_requests: 1,
      response_bytes: 2 ** 30 / 1e6,
    };
    const bill = monthlyBill({ ...nobody, pages: 10 }, measurementsOf({ page, returning_page: page }));
    expect(bill["DynamoDB reads"]).toBeCloseTo(10 * DAYS);
    expect(bill.Lambda).toBeCloseTo(10 * (0.2 + 0.4) * DAYS);
    expect(bill.CloudWatch).toBeCloseTo(10 + ((1e7 * 130) / 2 ** 30) * 0.53 * DAYS);
    expect(bill["API Gateway"]).toBeCloseTo(10 * DAYS);
    expect(bill.CloudFront).toBeCloseTo(10 * 1.085 * DAYS);
  });

  it("prices search by its pages, by each post and doubling of likes, and by its domain", () => {
    const measurements = measurementsOf({ search_page: { read_units: 8 }, indexed_post: { read_units: 1 } });
    const posting = { ...nobody, posts: 2, likes: 14 };
    expect(monthlyBill(posting, measurements)).not.toHaveProperty("OpenSearch");
    expect(dailyUse(posting, measurements).read_units).toBe(0);
    expect(dailyUse({ ...posting, searches: 5 }, measurements).read_units).toBe(1e6 * (5 * 8 + 2 * (1 + 3)));
    expect(monthlyBill({ ...nobody, searches: 0 }, measurements).OpenSearch).toBeCloseTo(26.28 + 1.22);
    const larger = { ...posting, searches: 0, searchInstances: 3, searchInstancePrice: 1 };
    const gigabytes = (2 * 365 * 2e6 * 403) / 2 ** 30 / 0.7;
    expect(monthlyBill(larger, measurements).OpenSearch).toBeCloseTo(3 * 730 + gigabytes * 0.122);
  });

  it("grows fan-out and its stored rows with the followers", () => {
    const measurements = measurementsOf(
      { post: { write_units: 4 }, follower: { write_units: 0.5 } },
      { follower: 2 ** 30 / 1e6 },
    );
    const bill = monthlyBill({ ...nobody, posts: 0.1, followers: 200 }, measurements);
    expect(bill["DynamoDB writes"]).toBeCloseTo(0.1 * 104 * 0.625 * DAYS);
    expect(bill["DynamoDB storage"]).toBeCloseTo(7 * 20 * 0.25);
  });

  it.each([
    ["a tick for each rare post", 100, 100 * 20],
    ["a slow second all day", 50_000, 86_400 * 10],
    ["two slow seconds a second", 172_800, 172_800 * 10],
    ["a busy second all day", 1e6, 86_400 * 50],
    ["ten busy seconds a second", 86_400_000, 864_000 * 50],
  ])("charges trends %s", (_, users, writeUnits) => {
    const measurements = {
      ...measurementsOf({ trends_lone_post: { write_units: 20 } }),
      trend_seconds: [
        { ...nothing, posts_per_second: 100, write_units: 50 },
        { ...nothing, posts_per_second: 1, write_units: 10 },
      ],
    };
    expect(dailyUse({ ...nobody, users, posts: 1 }, measurements).write_units).toBe(writeUnits);
  });

  it("charges each post for the trends' roll-ups, and for nine days of their storage", () => {
    const measurements = measurementsOf(
      { trend_roll_ups: { write_units: 2 } },
      { trend_post: 2 ** 30 / 1e6 },
    );
    const bill = monthlyBill({ ...nobody, posts: 1 }, measurements);
    expect(bill["DynamoDB writes"]).toBeCloseTo(2 * 0.625 * DAYS);
    expect(bill["DynamoDB storage"]).toBeCloseTo(9 * 0.25);
  });

  it("prices sockets by their minutes, their messages and the reads that they ask for", () => {
    const measurements = measurementsOf({ connection: { api_requests: 1 }, catch_up: { api_requests: 2 } });
    // Online all day, a user has 13 keep-alives in each connection of two hours, and a signal for each like that they get.
    const bill = monthlyBill({ ...nobody, minutes: 1440, connections: 12, likes: 10 }, measurements);
    const requests = 12 + 2 * (12 + 156 + 10);
    expect(bill["API Gateway"]).toBeCloseTo((1440 * 0.25 + 156 + 10 + requests) * DAYS);
  });

  it("charges a sweep of the open sockets for each round, and none where there is no socket", () => {
    const measurements = measurementsOf({ round: { read_units: 5 } }, { socket: 8192 / 1000 });
    const readUnits = (minutes) => dailyUse({ ...nobody, posts: 1, minutes }, measurements).read_units;
    expect(readUnits(144)).toBeCloseTo(28_800 * (5 + 100));
    expect(readUnits(0)).toBe(0);
  });

  it("has no CloudFront at the gateway's own address, but still pays for the bytes", () => {
    const page = { api_requests: 1, response_bytes: 2 ** 30 / 1e6 };
    const bill = monthlyBill(
      { ...nobody, pages: 1, gateway: true },
      measurementsOf({ page, returning_page: page }),
    );
    expect(bill).not.toHaveProperty("CloudFront");
    expect(bill["Data transfer"]).toBeCloseTo(0.09 * DAYS);
  });

  it("prices the cache by a week of posts, its commands and its endpoint", () => {
    const audience = { ...nobody, pages: 10, posts: 1, sharedCache: true };
    const bill = monthlyBill(audience, measurementsOf({}, { post: 2 ** 30 / 1e6 }));
    expect(bill.ElastiCache).toBeCloseTo(7 * 730 * 0.084 + 400 * 0.0023 * DAYS);
    expect(bill["VPC endpoint"]).toBeCloseTo(14.6);
  });

  it("says from how many users the cache pays, or that it never does", () => {
    const measurements = measurementsOf({ page: { read_units: 12 }, cached_page: { read_units: 3 } });
    // It costs $20.73 to have, and saves a user $0.000275 a month.
    expect(usersForCacheToPay({ ...nobody, pages: 10 }, measurements)).toBe(69_000);
    expect(usersForCacheToPay(nobody, measurements)).toBeUndefined();
  });

  it("has EventBridge only with events", () => {
    const audience = { ...nobody, posts: 1, likes: 2 };
    expect(monthlyBill(audience, measurementsOf({}))).not.toHaveProperty("EventBridge");
    const bill = monthlyBill(
      { ...audience, events: true },
      measurementsOf({ bus_event: { invocations: 1 } }),
    );
    expect(bill.EventBridge).toBeCloseTo(5 * DAYS);
    expect(bill.Lambda).toBeCloseTo(5 * 0.2 * DAYS);
  });

  it("names only the quotas that the peak exceeds", () => {
    const noSockets = { connections: 0, open: 0 };
    expect(quotasToRaise(nothing, 3, { connections: 86_400 * 200, open: 200_000 })).toMatchObject([
      { name: "WebSocket connections a second", needed: 600 },
      { needed: 600_000, allowed: 400_000, remedy: "set socketShards and signalConcurrency" },
    ]);
    expect(quotasToRaise({ ...nothing, read_units: 86_400 * 4000 }, 3, noSockets)).toEqual([]);
    expect(
      quotasToRaise({ ...nothing, read_units: 86_400 * 5000, api_requests: 86_400 * 4000 }, 3, noSockets),
    ).toMatchObject([
      { needed: 15_000, allowed: 12_000, remedy: "set warmReadsPerSecond" },
      { name: "API Gateway requests a second", needed: 12_000 },
    ]);
  });
});
