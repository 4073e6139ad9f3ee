import { getEventListeners } from "node:events";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { FanfareClient, FanfareError } from "../../client/src/index.ts";
import { publicRoutes } from "../../lambdas/contract/routes/public.ts";
import { routes } from "../../lambdas/contract/routes.ts";
import {
  collect,
  HALF_ANSWER,
  HANG_UP,
  ok,
  posts,
  problem,
  SILENCE,
  serverAnswering,
} from "./scripted-server.ts";

describe("retries", () => {
  it("waits out Retry-After, and sends the same key with a fresh token", async () => {
    let tokens = 0;
    const { client, requests } = await serverAnswering(
      [{ status: 429, headers: { "retry-after": "1" } }, HANG_UP, ok({ post_id: "p" })],
      { token: async () => `t${++tokens}` },
    );
    expect(await client.createPost({ text: "hi" })).toEqual({ post_id: "p" });
    expect(requests[1].at - requests[0].at).toBeGreaterThan(990);
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([
      "Bearer t1",
      "Bearer t2",
      "Bearer t3",
    ]);
    expect([...new Set(requests.map(({ headers }) => headers["idempotency-key"]))]).toEqual([
      expect.any(String),
    ]);
  });

  it("gives up after `retries`, even on an answer that is not JSON", async () => {
    const badGateway = { status: 502, body: "<html>" };
    const { client, requests } = await serverAnswering([badGateway, badGateway], { retries: 1 });
    await expect(client.getMe()).rejects.toEqual(new FanfareError("The server answered 502", 502));
    expect(requests).toHaveLength(2);
  });

  it("does not repeat a call to a feature that the stack lacks", async () => {
    const { client, requests } = await serverAnswering([problem(501, "not_enabled"), ok({})]);
    await expect(client.searchPosts("a").page()).rejects.toMatchObject({ code: "not_enabled" });
    expect(requests).toHaveLength(1);
  });

  it("fails at once when asked to wait too long", async () => {
    const { client } = await serverAnswering([{ status: 429, headers: { "retry-after": "61" } }]);
    await expect(client.getMe()).rejects.toMatchObject({ status: 429, retryAfterSeconds: 61 });
  });

  it.each([
    ["deletePost", problem(404, "not_found")],
    ["removePost", problem(404, "not_found")],
    ["eraseMe", problem(401, "account_erased")],
    ["eraseMe", problem(409, "erasure_in_progress")],
  ])("lets %s succeed when its repeat finds the work done", async (operation, refusal) => {
    const { client } = await serverAnswering([HANG_UP, refusal, refusal]);
    await expect(client[operation]("p")).resolves.toBeUndefined();
    await expect(client[operation]("p")).rejects.toMatchObject(refusal.body);
  });

  it("repeats an attempt that the app's own fetch timed out", async () => {
    let attempts = 0;
    const timed = (url, init) => {
      if (++attempts === 1) throw new DOMException("Too slow", "TimeoutError");
      return fetch(url, init);
    };
    const { client } = await serverAnswering([ok({ user_id: "u" })], { fetch: timed });
    expect(await client.getMe()).toEqual({ user_id: "u" });
  });

  it("stops waiting when the call is aborted", async () => {
    const { client, requests } = await serverAnswering([{ status: 503, headers: { "retry-after": "60" } }]);
    await expect(client.getMe({ signal: AbortSignal.timeout(300) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
    expect(requests.length).toBeLessThan(2);
  });
});

describe("timeouts", () => {
  it("gives each attempt 30 seconds, even where fetch ignores its signal", async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const hung = vi.fn(() => new Promise(() => {}));
    const failed = vi.fn();
    new FanfareClient({ url: "http://127.0.0.1", fetch: hung, retries: 1 }).getMe().catch(failed);
    await vi.advanceTimersByTimeAsync(29_999);
    expect(hung).toHaveBeenCalledTimes(1);
    await vi.advanceTimersByTimeAsync(31_000);
    expect(hung.mock.calls.map(([, { signal }]) => signal.aborted)).toEqual([true, true]);
    expect(failed.mock.calls).toMatchObject([[{ name: "TimeoutError" }]]);
  });

  it.each([
    ["never comes", SILENCE],
    ["stops half-way", HALF_ANSWER],
  ])("fails when the answer %s", async (_, answer) => {
    const { client } = await serverAnswering([answer], { timeoutMs: 100, retries: 0 });
    await expect(client.getMe()).rejects.toThrow("no answer within 100 ms");
  });

  it("covers a token function that hangs", async () => {
    const { client } = await serverAnswering([], {
      token: () => new Promise(() => {}),
      timeoutMs: 1,
      retries: 0,
    });
    await expect(client.getMe()).rejects.toMatchObject({ name: "TimeoutError" });
  });

  it("has a limit of its own for an image's bytes, and none at Infinity", async () => {
    const answers = [];
    const options = { timeoutMs: Infinity, uploadTimeoutMs: 50, retries: 0 };
    const { client, url } = await serverAnswering(answers, options);
    answers.push(ok({ upload: { url, fields: {} } }), SILENCE);
    await expect(client.uploadImage(new Blob(["GIF89a"]))).rejects.toThrow("no answer within 50 ms");
  });

  it("leaves no listener on a signal that outlives its calls", async () => {
    const { client } = await serverAnswering([HANG_UP, ok({})]);
    const { signal } = new AbortController();
    await client.getMe({ signal });
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  it("sends nothing once aborted, though the signal gives no reason", async () => {
    const { client, requests } = await serverAnswering([]);
    const signal = Object.assign(new EventTarget(), { aborted: true });
    await expect(client.getMe({ signal })).rejects.toMatchObject({ name: "AbortError" });
    expect(requests).toEqual([]);
  });
});

describe.each([
  new TypeError("Network request failed"),
  new FanfareError("The token server is busy", 503),
  "signed out",
])("a token function that throws %s", (thrown) => {
  it.each([
    ["a call", (client) => client.getMe()],
    ["polling", (client) => collect(client.pollFeed("0"))],
  ])("ends %s with that error", async (_, start) => {
    const token = vi.fn(() => Promise.reject(thrown));
    const { client } = await serverAnswering([], { token });
    await expect(start(client)).rejects.toBe(thrown);
    expect(token).toHaveBeenCalledTimes(1);
  });
});

describe("paging", () => {
  it("gives overlapping calls a page each, and repeats only a page that failed", async () => {
    const { client, requests } = await serverAnswering([
      ok({ items: posts("b"), next_cursor: "1" }),
      problem(403, "forbidden"),
      ok({ items: posts("a"), next_cursor: null }),
    ]);
    const feed = client.getFeed();
    expect(await Promise.allSettled([1, 2, 3, 4].map(() => feed.nextPage()))).toMatchObject([
      { value: { items: posts("b") } },
      { reason: { status: 403 } },
      { value: { items: posts("a") } },
      { value: undefined },
    ]);
    expect(requests.map(({ url }) => url)).toEqual(["/v1/feed", "/v1/feed?cursor=1", "/v1/feed?cursor=1"]);
  });

  it("goes on past short and empty pages", async () => {
    const { client, requests } = await serverAnswering([
      ok({ items: posts("c"), next_cursor: "1" }),
      ok({ items: [], next_cursor: "2", partial: true }),
      ok({ items: posts("b", "a"), next_cursor: null }),
    ]);
    expect(await client.getFeed({ limit: 2 }).toArray()).toEqual(posts("c", "b", "a"));
    expect(requests.at(-1).url).toBe("/v1/feed?limit=2&cursor=2");
  });

  it("asks ever less often for a feed that is waiting to be rebuilt", async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    let requests = 0;
    const notYet = async () => {
      requests++;
      return { ok: true, text: async () => '{ "items": [], "next_cursor": "1", "partial": true }' };
    };
    const abort = new AbortController();
    const client = new FanfareClient({ url: "http://127.0.0.1", fetch: notYet });
    const ended = client
      .getFeed({ signal: abort.signal })
      .toArray()
      .catch((error) => error.name);
    await vi.advanceTimersByTimeAsync(60_000);
    expect(requests).toBeGreaterThan(10);
    expect(requests).toBeLessThan(25);
    abort.abort();
    expect(await ended).toBe("AbortError");
  });
});

describe("polling", () => {
  it("drops repeats, rides out an outage, and ends on a reset", async () => {
    const { client, requests } = await serverAnswering(
      [
        ok({ items: posts("b", "a"), poll_cursor: "1" }),
        { status: 503 },
        ok({ items: posts("b"), poll_cursor: "2" }),
        ok({ items: posts("c", "a"), poll_cursor: "3" }),
        ok({ items: [], reset: true }),
      ],
      { retries: 0 },
    );
    const outages = [];
    const batches = await collect(
      client.pollFeed("0", { intervalMs: 1, onError: (error) => outages.push(error) }),
    );
    expect(batches).toEqual([
      { items: posts("b", "a"), reset: false },
      { items: posts("c"), reset: false },
      { items: [], reset: true },
    ]);
    expect(requests.map(({ url }) => url.at(-1))).toEqual(["0", "1", "1", "2", "3"]);
    expect(outages).toMatchObject([{ status: 503 }]);
  });

  it("asks for the rest without waiting, and fails on a refusal", async () => {
    const { client } = await serverAnswering([
      ok({ items: [], poll_cursor: "1", has_more: true }),
      { status: 401, body: { message: "Unauthorized" } },
    ]);
    await expect(collect(client.pollFeed("0", { intervalMs: 3_600_000 }))).rejects.toThrow("Unauthorized");
  });

  it("sends no token once the user has signed out, so that the refusal ends it", async () => {
    const { client, requests } = await serverAnswering([{ status: 401 }], { token: async () => undefined });
    await expect(collect(client.pollFeed("0"))).rejects.toMatchObject({ status: 401 });
    expect(requests[0].headers).not.toHaveProperty("authorization");
  });
});

describe("the client", () => {
  const idsFor = (path) => path.match(/\{/g)?.map(() => "x") ?? ["x"];
  const requestFor = ({ method, path }) => `${method} ${path.replace(/\{\w+\}/g, "x")}`;

  it("sends each operation to its route", async () => {
    const sent = [];
    const record = async (url, { method }) => {
      sent.push(`${method} ${new URL(url).pathname}`);
      return Response.json({});
    };
    const client = new FanfareClient({ url: "http://127.0.0.1", fetch: record });
    for (const [operation, { path }] of Object.entries(routes))
      await (await client[operation](...idsFor(path)))?.page?.();
    expect(sent).toEqual(Object.values(routes).map(requestFor));
  });

  it("names no user on a public route, and asks for no token", async () => {
    const { getPostPage: _, ...jsonRoutes } = publicRoutes;
    const sent = [];
    const record = async (url, { method, headers }) => {
      sent.push([`${method} ${new URL(url).pathname}`, headers]);
      return Response.json({});
    };
    const token = () => Promise.reject(new Error("signed out"));
    const client = new FanfareClient({ url: "http://127.0.0.1", token, actAs: "ann", fetch: record });
    for (const operation of Object.keys(jsonRoutes)) await (await client[operation]("x"))?.page?.();
    expect(sent).toEqual(Object.values(jsonRoutes).map((route) => [requestFor(route), {}]));
  });

  it.each(["ann/block?", "a?b", "a%2Fb", "..", ""])(
    "keeps the id %j from reaching another route",
    async (id) => {
      const { client, requests } = await serverAnswering([ok({}), ok({})]);
      await expect(client.followUser(id)).rejects.toThrow(RangeError);
      await expect(client.getPost(id)).rejects.toThrow(RangeError);
      expect(requests).toEqual([]);
    },
  );

  it.each([undefined, "feed.example.com", "localhost:4400"])("refuses %s as its url", (url) => {
    expect(() => new FanfareClient({ url })).toThrow("url: must start with");
  });

  it("leaves out a filter that is null", async () => {
    const { client, requests } = await serverAnswering([ok({})]);
    await client.getTrending({ window: "5m", category: null });
    expect(requests[0].url).toBe("/v1/trending?window=5m");
  });

  it("gives each post a key of its own", async () => {
    const { client, requests } = await serverAnswering([ok({}), ok({})]);
    await Promise.all([client.createPost({ text: "hi" }), client.createPost({ text: "hi" })]);
    expect(new Set(requests.map(({ headers }) => headers["idempotency-key"])).size).toBe(2);
  });

  it("refuses a phone's file where forms cannot send one", async () => {
    const { client, requests } = await serverAnswering([]);
    await expect(client.uploadImage({ uri: "file:///a.png", type: "image/png" })).rejects.toThrow(
      "must be a Blob",
    );
    expect(requests).toEqual([]);
  });

  it("gives S3's reason for refusing an image", async () => {
    const answers = [];
    const { client, url } = await serverAnswering(answers);
    answers.push(ok({ upload: { url, fields: {} } }), {
      status: 400,
      body: "<Error><Code>EntityTooLarge</Code><Message>Too large</Message></Error>",
    });
    await expect(client.uploadImage(new Blob(["GIF89a"], { type: "image/gif" }))).rejects.toThrow(
      "Too large",
    );
  });
});
