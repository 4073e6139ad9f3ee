import { KinesisClient, PutRecordsCommand } from "@aws-sdk/client-kinesis";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { beforeAll, describe, expect, test } from "vitest";
import { useStack } from "../../support/stack.ts";
import { DAY, HOUR, iso } from "./support.ts";

const stack = useStack();
const nobody = stack.as();
const admin = stack.as("operator", { admin: true });
const AUSTIN = { country: "US", city: "Austin" };

const trending = (query = {}, headers = {}) =>
  nobody.get(`/v1/trending?${new URLSearchParams(query)}`, undefined, headers);
const order = async (query = {}) => (await trending(query)).body.items.map(({ tag }) => tag);
const users = (name: string, length: number) => Array.from({ length }, (_, n) => `${name}${n}`);

async function post(user: string, text: string, rest = {}) {
  const { status, body } = await stack.as(user).post("/v1/posts", { text, ...rest });
  expect(status).toBe(201);
  return `/v1/posts/${body.post_id}`;
}

async function submit(posts: object[]) {
  const kinesis = new KinesisClient({ ...stack.awsConfig(), requestHandler: new NodeHttpHandler() });
  const Records = posts.map((fields, n) => ({
    PartitionKey: fields.author_id,
    Data: Buffer.from(JSON.stringify({ v: 1, type: "post.submitted", id: String(n), ...fields })),
  }));
  await kinesis.send(new PutRecordsCommand({ StreamName: stack.outputs.StreamName, Records }));
}

/** Each story has a category of its own, so that all can be told in one pass through the pipeline. */
const spam = new Map<string, string>();
let edited: string;
let moved: string;

beforeAll(async () => {
  const removed = { geo: AUSTIN, category: "removed" };
  const odd = "https://example.org/?q=#two #️⃣ #2026 #real";
  for (const user of users("spammer", 10)) spam.set(user, await post(user, "#spam", removed));
  for (const user of users("fan", 3)) await post(user, "#honest", removed);
  await post("writer", odd, { category: "not tags" });
  await post("writer", "#Fußball #schön", { geo: { country: "de", city: " Köln " }, category: "Ｓport" });
  await post("writer", "#FUSSBALL #schon", { geo: { country: "DE", city: "KO\u0308LN" }, category: "sport" });
  await post("writer", "#__proto__", { geo: { country: "DE", city: "a#b" }, category: "c" });
  edited = await post("writer", "#typo", { category: "moderated" });
  moved = await post("writer", "#moved", { geo: { country: "FR", city: "Lyon" }, category: "before" });
  await post("suspect", "#suspect", { category: "moderated" });
  await post("leaver", "#leaver", { category: "moderated" });
  await submit([
    ...users("loud", 100).map(() => ({ author_id: "loud", text: "#x #X #x", category: "loud" })),
    ...users("quiet", 5).map((author_id) => ({ author_id, text: "#y", category: "loud" })),
    ...users("old", 100).map(() => ({
      author_id: "old",
      text: "#old",
      created_at: iso(Date.now() - 730 * DAY),
    })),
    ...["leaver", "suspect", "stayer"].map((author_id) => ({
      author_id,
      text: `#${author_id}`,
      category: "last week",
      created_at: iso(Date.now() - 6 * DAY),
    })),
    { author_id: "early", text: "#future", category: "future", created_at: iso(Date.now() + 365 * DAY) },
  ]);
  await stack.idle();
});

describe("counting", () => {
  test("one loud account has many posts and one author, and is not rising", async () => {
    const { body } = await trending({ category: "loud" });
    expect(body).toMatchObject({
      max_error: 0,
      items: [
        { tag: "y", posts: 5, authors: 5, score: 5 },
        { tag: "x", posts: 100, authors: 1, score: 1 },
      ],
    });
    expect(await order({ category: "loud", rank: "posts" })).toEqual(["x", "y"]);
    expect(await order({ category: "loud", rank: "rising" })).toEqual(["y"]);
  });

  test("a URL's fragment, a keycap and a number are not tags", async () => {
    expect(await order({ category: "not tags" })).toEqual(["real"]);
  });

  test("old imports add nothing", async () => {
    expect(await order({ window: "12h", limit: 100 })).not.toContain("old");
    expect((await stack.status()).metrics.PostsTooOldForTrends.sum).toBe(100);
  });

  test("a future date counts now and moves no window", async () => {
    const { body } = await trending({ window: "5m", category: "future" });
    expect(body.items).toMatchObject([{ tag: "future", posts: 1 }]);
    expect(Date.parse(body.to)).toBeLessThanOrEqual(Date.now());
  });

  test("tags, places and categories match in any case and form, and stay text", async () => {
    for (const query of [{ country: "dE", city: "köln" }, { category: " SPORT " }]) {
      const { items } = (await trending(query)).body;
      expect(items.map(({ tag, posts }) => [tag, posts])).toEqual([
        ["fussball", 2],
        ["schon", 1],
        ["schön", 1],
      ]);
    }
    expect(await order({ country: "AT", city: "köln" })).toEqual([]);
    expect(await order({ country: "DE", city: "a#b", category: "c" })).toEqual(["__proto__"]);
    expect(await order({ country: "DE", city: "a", category: "b#c" })).toEqual([]);
  });
});

describe("the route", () => {
  test("lets caches keep a list for a tick, and revalidate it", async () => {
    const query = { from: iso(Date.now() - HOUR), to: iso(Date.now()) };
    const { headers } = await trending(query);
    const condition = { "if-none-match": headers.get("etag") };
    expect(headers.get("cache-control")).toBe("public, max-age=1");
    expect(await trending(query, condition)).toMatchObject({ status: 304, body: undefined });
    expect(await trending({ ...query, limit: 1 }, condition)).toMatchObject({ status: 200 });
  });

  test("gives a cache that revalidates the new times, though no count has changed", async () => {
    const query = { window: "5m", category: "never used" };
    const copy = await trending(query);
    // What CloudFront sends once its copy has expired.
    const validators = {
      "if-none-match": copy.headers.get("etag"),
      "if-modified-since": copy.headers.get("last-modified"),
    };
    const refreshed = await trending(query, validators);
    expect(Date.parse(validators["if-modified-since"])).toBeLessThanOrEqual(Date.parse(copy.body.to));
    expect(refreshed.status).toBe(200);
    expect(Date.parse(refreshed.body.to)).toBeGreaterThan(Date.parse(copy.body.to));
  });

  const ago = (time: number) => iso(Date.now() - time);
  test.each([
    ...["0m", "10081m", "169h", "8d", "0d", "1w", "90s", "1.5h", "-5m", "5", ""].map((window) => [
      "window",
      { window },
    ]),
    ["window", { window: "1h", from: ago(HOUR), to: ago(0) }],
    ["to", { from: ago(HOUR) }],
    ["from", { to: ago(0) }],
    ["from", { from: "2026-03-01T18:00:00", to: ago(0) }],
    ["to", { from: ago(0), to: ago(HOUR) }],
    ["from", { from: ago(7 * DAY + HOUR), to: ago(47 * HOUR) }],
    ["to", { from: ago(0), to: ago(-HOUR) }],
    ["city", { city: "Austin" }],
    ["country", { country: "USA" }],
    ["category", { category: "x".repeat(101) }],
    ["rank", { rank: "likes" }],
    ["limit", { limit: "101" }],
    ["series", { series: "yes" }],
  ])("names %s as the fault in %j", async (field, query) => {
    const { status, body } = await trending(query);
    expect([status, body.code, body.detail.split(":")[0]]).toEqual([400, "invalid_request", field]);
  });
});

describe("taking back", () => {
  const hide = (tag: string) => `/v1/admin/hashtags/${encodeURIComponent(tag)}/hide`;

  beforeAll(async () => {
    expect(await order({ category: "removed" })).toEqual(["spam", "honest"]);
    expect(await order({ category: "moderated" })).toEqual(["leaver", "suspect", "typo"]);
    expect(await order({ window: "7d", category: "last week" })).toEqual(["leaver", "stayer", "suspect"]);
    await stack.as("writer").patch(moved, { geo: { country: "IT" }, category: "after" });
    for (const [user, path] of spam) await stack.as(user).delete(path);
    await stack.as("writer").patch(edited, { text: "#mended" });
    await stack.as("leaver").delete("/v1/me");
    await admin.post("/v1/admin/users/suspect/suspend");
    await admin.post(hide("#X"));
    await stack.idle();
  });

  test("removed spam leaves every window and scope", async () => {
    for (const window of ["5m", "1h", "12h", "7d"]) {
      expect(await order({ window, limit: 100 })).not.toContain("spam");
      for (const scope of [
        { country: "US" },
        AUSTIN,
        { category: "removed" },
        { ...AUSTIN, category: "removed" },
      ]) {
        expect(await order({ window, ...scope })).toEqual(["honest"]);
      }
    }
  });

  test("an edit, a suspension and an erasure take their share out", async () => {
    expect(await order({ category: "moderated" })).toEqual(["mended"]);
    expect(await order({ window: "7d", category: "last week" })).toEqual(["stayer"]);
  });

  test("an edit of the place and category moves a post's share", async () => {
    for (const scope of [{ country: "FR" }, { country: "FR", city: "Lyon" }, { category: "before" }])
      expect(await order(scope)).toEqual([]);
    for (const scope of [{ country: "IT" }, { category: "after" }])
      expect(await order(scope)).toEqual(["moved"]);
  });

  test("a hidden tag is on no list, and the next one takes its place", async () => {
    for (const query of [{}, { category: "loud" }, { from: iso(Date.now() - HOUR), to: iso(Date.now()) }]) {
      expect(await order({ ...query, limit: 1 })).toEqual(["y"]);
    }
    expect(await admin.post(hide("#"))).toMatchObject({ status: 400 });
  });

  test("restoring an account and unhiding a tag bring them back", async () => {
    await admin.delete("/v1/admin/users/suspect/suspend");
    await admin.delete(hide("x"));
    await stack.idle();
    expect(await order({ category: "moderated" })).toEqual(["mended", "suspect"]);
    expect(await order({ rank: "posts", limit: 1 })).toEqual(["x"]);
  });
});
