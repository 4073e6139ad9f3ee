import { expect, test } from "vitest";
import { echoedSchemasOf } from "../../../lambdas/contract/route.ts";
import { routes } from "../../../lambdas/contract/routes.ts";
import { newActors } from "../../support/factories.ts";
import { usePipeline } from "../../support/pipeline.ts";

const pipeline = usePipeline({ writesPerMinute: 0 });

async function refusal(user, operation, request) {
  const { status, body } = await pipeline.call(user.id, operation, request);
  expect([operation, status, body?.code]).toEqual([operation, 400, "invalid_request"]);
  return body.detail;
}

test.each([
  ["visibility", { visibility: "only_me" }],
  ["visibilty", { visibilty: null }],
  ["geo.lat", { geo: { country: "US", lat: 30.2 } }],
  ["constructor", { constructor: 1 }],
  ["__proto__", JSON.parse('{"__proto__": {}}')],
  ["like_count", { like_count: 0 }],
  ["created_at", { created_at: "2020-02-03T04:05:06.000Z" }],
  ["external_id", { external_id: "1" }],
])("a user's new post with %s is refused by that name, and is not made", async (name, fields) => {
  const [ann] = await newActors(pipeline, 1);
  const detail = await refusal(ann, "createPost", { body: { text: "secret", ...fields } });
  expect(detail.split(":")[0]).toBe(name);
  expect(await ann.feed()).toEqual([]);
});

test("custom data may hold any field, and a server's field may be null", async () => {
  const [ann] = await newActors(pipeline, 1);
  const custom = { visibility: "mine", geo: { lat: 1 }, text: [{ any: 1 }] };
  expect((await ann.post("run", { custom, created_at: null, external_id: null })).custom).toEqual(custom);
});

test("every write refuses an unknown field, even one that takes no body", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  const { post_id } = await bob.post("hello");
  const params = {
    post_id,
    user_id: bob.id,
    tag: "tag",
    report_id: "report",
    group_id: "group",
    token: "token",
  };
  for (const [operation, { method }] of Object.entries(routes)) {
    if (method === "GET") continue;
    const request = { params, admin: true, body: { dry_run: true } };
    expect(await refusal(ann, operation, request)).toMatch(/^dry_run: /);
  }
  expect((await pipeline.call(ann.id, "likePost", { params, body: {} })).status).toBe(204);
});

test("a refusal stays short however many and long the names are", async () => {
  const [ann] = await newActors(pipeline, 1);
  const body = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [String(n).padEnd(500, "x"), 1]));
  expect((await refusal(ann, "updateMe", { body })).length).toBeLessThan(1000);
});

test("what was read can be changed and sent back, but with nothing added at any depth", async () => {
  const [ann] = await newActors(pipeline, 1);
  await ann.update({ handle: "echo" });
  const original = await ann.post("first @echo", { custom: { km: 5 } });
  const quote = await ann.post("@echo", { quote_of: original.post_id, geo: { country: "US" } });
  const edit = (changes) => ({ params: quote, body: { ...quote, ...changes } });

  expect(await ann.succeed("editPost", edit({ text: "new", like_count: 9 }))).toMatchObject({
    text: "new",
    like_count: 0,
  });
  expect((await ann.update({ ...(await ann.me()), bio: "Runs" })).bio).toBe("Runs");
  const marker = await ann.succeed("setMarker", { body: { post_id: quote.post_id } });
  await ann.succeed("setMarker", { body: marker });

  expect(await refusal(ann, "editPost", edit({ audience: "self" }))).toMatch(/^audience: /);
  const mentions = [{ ...quote.mentions[0], silent: true }];
  expect(await refusal(ann, "editPost", edit({ mentions }))).toMatch(/^mentions\.0\.silent: /);
});

test("each PUT and PATCH accepts the object that a GET of its path returns", () => {
  const all = Object.values(routes);
  const pairs = all
    .filter(({ method }) => method === "PUT" || method === "PATCH")
    .flatMap((write) =>
      all.filter((read) => read.method === "GET" && read.path === write.path).map((read) => [write, read]),
    );
  expect(pairs.length).toBeGreaterThanOrEqual(4);
  for (const [write, read] of pairs)
    expect([write.body, ...echoedSchemasOf(write)]).toContain(read.responses[200]);
});

test("a stream record may have unknown fields, but a narrower audience needs version 2, and must be one that exists", async () => {
  const [ann] = await newActors(pipeline, 1);
  const submit = (text, fields) =>
    pipeline.submit({ type: "post.submitted", id: text, author_id: ann.id, text, ...fields });
  await submit("extra", { source: "watch", geo: { country: "US", lat: 1 } });
  await submit("defaults", { visibility: "public", reply_policy: "everyone", group_id: null });
  await submit("old version", { visibility: "followers" });
  await submit("old version, in a group", { group_id: "g_1" });
  await submit("misspelt", { v: 2, visibility: "only_me" });
  await submit("unknown group", { v: 2, group_id: "g_1" });
  await submit("new version", { v: 2, visibility: "self" });
  await pipeline.drain();

  expect((await ann.feed()).sort()).toEqual(["defaults", "extra", "new version"]);
  const reasons = (await pipeline.receive("RejectedQueueUrl")).map(({ Body }) => JSON.parse(Body).reason);
  expect(reasons.sort()).toEqual([
    expect.stringMatching(/^not_found: group_id: /),
    expect.stringMatching(/^v: must be 2 /),
    expect.stringMatching(/^v: must be 2 /),
    "visibility: must be one of public, followers, mentioned, self",
  ]);
});
