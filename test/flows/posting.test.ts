import { KinesisClient, PutRecordCommand } from "@aws-sdk/client-kinesis";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { RecordAggregator } from "aws-kinesis-agg";
import { decodeJwt, generateKeyPair, SignJWT } from "jose";
import { afterEach, describe, expect, test } from "vitest";
import { useStack } from "../support/stack.ts";
import { dumpCoreTable, postsByTag, proveTheSpine, publish, signUp, textsAt } from "./steps.ts";

const WRITES_PER_MINUTE = 25;
const logs = [];
const stack = useStack({
  settings: { writesPerMinute: WRITES_PER_MINUTE },
  containers: { "posts-api": 4 },
  onLog: (_name, line) => logs.push(line),
});
afterEach(() => stack.setFaults());

test("a post reaches its author at once, then a follower and the trends, and never a stranger", () =>
  proveTheSpine(stack, stack.idle));

test("a post comes back as it was written, with its place in one form", async () => {
  const [author] = await signUp(stack, 1, ["auth0|a#b/c %20"]);
  await author.put("/v1/me", { name: "<b>Name</b>" });
  const text = `${"😀".repeat(980)} #Fußball #FUSSBALL`;
  const { path, ...post } = await publish(author, text, {
    geo: { country: " us", city: "Austin " },
    category: "Tech",
  });
  expect(post).toMatchObject({
    author: { user_id: author.id, name: "<b>Name</b>", avatar_url: null },
    text,
    hashtags: ["fussball"],
    geo: { country: "US", city: "Austin" },
    category: "Tech",
    edited_at: null,
    like_count: 0,
  });
  expect((await author.get(path)).body).toEqual({ ...post, thread_muted: false });
  expect((await author.get(`${author.path}/posts`)).body).toEqual({ items: [post], next_cursor: null });
  expect((await publish(author, "newer")).post_id > post.post_id).toBe(true);
});

test("a long answer is gzipped for a client that accepts it, and for no other", async () => {
  const [author] = await signUp(stack, 1);
  const text = "é".repeat(1000);
  const { path } = await publish(author, text);
  const encodings = { "gzip, br": "gzip", "*": "gzip", "gzip;q=0, br": null, identity: null };
  for (const [accepted, used] of Object.entries(encodings)) {
    const { headers, body } = await author.get(path, undefined, { "accept-encoding": accepted });
    expect([headers.get("content-encoding"), body.text], accepted).toEqual([used, text]);
  }
  expect((await author.get("/v1/me")).headers.get("content-encoding")).toBeNull();
});

describe("a request is refused, and nothing is stored,", () => {
  async function expectRefusal(send, expected) {
    await stack.drained();
    const before = await dumpCoreTable(stack);
    expect(await send()).toMatchObject(expected);
    expect(await dumpCoreTable(stack)).toBe(before);
  }
  const post = (client, headers) => () => client.post("/v1/posts", { text: "hello" }, headers);
  const unauthorized = { status: 401, body: { message: "Unauthorized" } };

  test("with no token", () => expectRefusal(post(stack.as()), unauthorized));

  test("with a forged token", async () => {
    const { privateKey } = await generateKeyPair("RS256");
    const forged = new SignJWT(decodeJwt(await stack.token("forger"))).setProtectedHeader({
      alg: "RS256",
      kid: "local",
    });
    await expectRefusal(
      post(stack.as(), { authorization: `Bearer ${await forged.sign(privateKey)}` }),
      unauthorized,
    );
  });

  test.each([
    { exp: 1 },
    { client_id: "another-app" },
    { aud: "another-app" },
    { iss: "https://example.org" },
  ])("with a token that says %j", (claims) =>
    expectRefusal(post(stack.as("someone", { claims })), unauthorized),
  );

  test.each([
    ["malformed JSON", '{"text": ', 400, "body: must be JSON"],
    ["bytes that are not UTF-8", Buffer.from('{"text":"\xe9"}', "latin1"), 400, "UTF-8"],
    ["a list for a body", [], 400, "body: "],
    ["an over-long text", { text: "x".repeat(1001) }, 400, "text: must be at most 1000"],
    ["a blank text", { text: " \n" }, 400, "text: must not be blank"],
    ["half a surrogate pair", '{"text":"\\ud83d"}', 400, "text: must be valid Unicode"],
    ["a city with no country", { text: "x", geo: { city: "Austin" } }, 400, "geo.country"],
    ["an unknown country", { text: "x", geo: { country: "ZZ" } }, 400, "geo.country: must be an ISO"],
    ["an over-large body", { text: "x", padding: "x".repeat(16_384) }, 413, "at most 16384 bytes"],
  ])("with %s", (_, body, status, cause) =>
    expectRefusal(() => stack.as("newcomer").post("/v1/posts", body), {
      status,
      body: { detail: expect.stringContaining(cause) },
    }),
  );

  test.each([
    "cursor=nonsense",
    "since=e30",
    "order=ranked&cursor=1",
    "limit=0",
    "limit=1&limit=2",
    "order=best",
  ])("with the query %s", (query) =>
    expectRefusal(() => stack.as("newcomer").get(`/v1/feed?${query}`), { status: 400 }),
  );
});

test("a cursor works only for the user and the list that it came from", async () => {
  const [owner, other] = await signUp(stack, 2);
  await publish(owner, "first");
  await publish(owner, "second");
  const query = `?cursor=${(await owner.get("/v1/feed?limit=1")).body.next_cursor}`;
  expect(await textsAt(owner, `/v1/feed${query}`)).toEqual(["first"]);
  for (const answer of [
    await other.get(`/v1/feed${query}`),
    await owner.get(`${owner.path}/posts${query}`),
  ]) {
    expect(answer).toMatchObject({ status: 400, body: { code: "invalid_cursor" } });
  }
});

test("a throttled post is answered with 202 and stored from the stream, once", async () => {
  const [author] = await signUp(stack, 1);
  const send = (key) => author.post("/v1/posts", { text: "#flood" }, { "idempotency-key": key });
  const throttle = { kind: "throttle", function: "posts-api", table: "core", operation: "PutItem" };
  stack.setFaults({ rules: [{ ...throttle, pk: "user#" }] });
  // Once ingest has stored the post, a repeat is answered with 201.
  stack.hold("ingest");
  const queued = await send("a");
  expect([queued.status, (await send("a")).status]).toEqual([202, 202]);
  stack.release("ingest");

  stack.setFaults({ rules: [throttle] });
  const unclaimed = await send("b");
  expect([unclaimed.status, unclaimed.headers.get("retry-after")]).toEqual([503, "1"]);

  await stack.idle();
  const { $metadata } = JSON.parse(logs.findLast((line) => line.includes("A request failed"))).error;
  expect($metadata.attempts).toBe(4);
  expect($metadata.totalRetryDelay).toBeLessThanOrEqual(700);
  expect((await author.get("/v1/feed")).body.items).toEqual([queued.body]);
  expect((await postsByTag(stack)).flood).toBe(1);
});

test("the deployed bundle reads a packed record", async () => {
  const [author] = await signUp(stack, 1);
  const post = { v: 1, type: "post.submitted", id: "1", author_id: author.id, text: "packed" };
  const aggregator = new RecordAggregator();
  aggregator.addUserRecord({ partitionKey: author.id, data: Buffer.from(JSON.stringify(post)) });
  const record = {
    StreamName: stack.outputs.StreamName,
    PartitionKey: "packed",
    Data: aggregator.build().data,
  };
  const kinesis = new KinesisClient({ ...stack.awsConfig(), requestHandler: new NodeHttpHandler() });
  await kinesis.send(new PutRecordCommand(record));
  await stack.drained();
  expect(await textsAt(author, "/v1/feed")).toEqual(["packed"]);
});

test("writes past the limit get 429, and reads go on", async () => {
  const [user] = await signUp(stack, 1);
  const { post_id } = await publish(user, "bookmark");
  // Twice the limit is too many even if the minute turns meanwhile.
  const writes = Array.from({ length: 2 * WRITES_PER_MINUTE + 1 }, () =>
    user.put("/v1/feed/marker", { post_id }),
  );
  const refused = (await Promise.all(writes)).filter(({ status }) => status === 429);
  expect(refused.length).toBeGreaterThan(0);
  expect(refused.length).toBeLessThanOrEqual(WRITES_PER_MINUTE + 2);
  expect(Number(refused[0].headers.get("retry-after"))).toBeGreaterThan(0);
  expect((await stack.as(user.id).get("/v1/feed/marker")).body.post_id).toBe(post_id);
});

test("an edit moves a post between tags, in timelines and trends, and a new name reaches it", async () => {
  const [author, reader] = await signUp(stack, 2);
  await reader.post(`${author.path}/follow`);
  const post = await publish(author, "#Draft #kept");
  await stack.drained();
  expect((await author.patch(post.path, { text: "#Final #kept" })).body.edited_at).not.toBeNull();
  await author.put("/v1/me", { name: "Renamed" });
  await stack.idle();

  expect((await reader.get("/v1/feed")).body.items).toMatchObject([
    { text: "#Final #kept", author: { name: "Renamed" } },
  ]);
  expect(await textsAt(reader, "/v1/hashtags/draft/posts")).toEqual([]);
  for (const tag of ["FINAL", "%23kept"])
    expect(await textsAt(reader, `/v1/hashtags/${tag}/posts`)).toHaveLength(1);
  const { draft, final, kept } = await postsByTag(stack);
  expect({ draft, final, kept }).toEqual({ draft: undefined, final: 1, kept: 1 });
});

test("lists of users page to their true end, and hide those across a block", async () => {
  const [star, viewer, ...fans] = await signUp(stack, 6);
  for (const fan of fans) await fan.post(`${star.path}/follow`);
  await fans[0].post(`${viewer.path}/block`);
  const first = (await viewer.get(`${star.path}/followers?limit=2`)).body;
  const second = (await viewer.get(`${star.path}/followers?limit=2&cursor=${first.next_cursor}`)).body;
  const ids = [...first.items, ...second.items].map((user) => user.user_id);
  expect(ids.toSorted()).toEqual(
    fans
      .slice(1)
      .map(({ id }) => id)
      .toSorted(),
  );
  expect(second.next_cursor).toBeNull();
  expect((await fans[0].get("/v1/me/blocks")).body.items).toMatchObject([{ user_id: viewer.id }]);
  expect((await fans[0].get(viewer.path)).body).toMatchObject({ blocked: true, following: false });
});
