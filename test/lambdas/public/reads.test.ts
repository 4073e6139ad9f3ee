import { describe, expect, onTestFinished, test, vi } from "vitest";
import { envNames } from "../../../lambdas/contract/env.ts";
import { userKeyOf } from "../../../lambdas/contract/ids.ts";
import { publicRoutes } from "../../../lambdas/contract/routes/public.ts";
import { actor, allItems, makeCelebrity, newActors } from "../../support/factories.ts";
import { usePipeline } from "../../support/pipeline.ts";

const pipeline = usePipeline(
  { celebrityThreshold: 3, writesPerMinute: 0 },
  { publicReads: true, publishEvents: true },
);

const on = ({ post_id }, query) => ({ params: { post_id }, query });
const about = ({ id }, query) => ({ params: { user_id: id }, query });
const get = (operation, request) => pipeline.call(undefined, operation, request);
const list = (operation, request) => allItems(pipeline, undefined, operation, request);
const textsIn = (items) => items.map((item) => ("post" in item ? item.post : item)?.text ?? null);

const twins = Object.keys(publicRoutes).filter((operation) => operation !== "getPostPage");

let scenes = 0;

/** An author with a tagged post, a reply to it and a post in a group, and the request that reads them for each route. */
async function scene({ access = "open", ...fields } = {}) {
  const [author] = await newActors(pipeline, 1);
  const name = `scene${scenes++}`;
  await author.update({ handle: name });
  const post = await author.post(`secret #${name}`, fields);
  const reply = await author.reply(post, "secret reply");
  const { group_id } = await author.succeed("createGroup", { body: { name: "Club", access } });
  const inGroup = await author.post("secret of the club", { group_id });
  for (const params of [post, inGroup]) await author.succeed("pinPost", { params });
  await pipeline.drain();
  const params = { group_id, post_id: post.post_id, user_id: author.id, handle: name, tag: name };
  const requestFor = (operation) => (operation === "listPublicAncestors" ? on(reply) : { params });
  return { author, post, inGroup, requestFor };
}

/** What each route answers, with its headers, where that has the word "secret". */
async function secretsAt(requestFor, as = undefined, more = {}) {
  const found = {};
  for (const operation of Object.keys(publicRoutes)) {
    const result = await pipeline.invoke(as, operation, { ...requestFor(operation), ...more });
    expect([200, 404], operation).toContain(result.statusCode);
    if (JSON.stringify(result).includes("secret")) found[operation] = result;
  }
  return found;
}

describe("a signed-out viewer", () => {
  test("gets what a stranger does, but cannot reply", async () => {
    const { requestFor } = await scene();
    const [stranger] = await newActors(pipeline, 1);
    // Explore has tests of its own, since a post must be popular to be there.
    for (const operation of twins.filter((name) => name !== "explorePublic")) {
      const expected = await stranger.succeed(operation.replace("Public", ""), requestFor(operation));
      const { body } = await pipeline.invoke(undefined, operation, requestFor(operation));
      expect(expected.items ?? [expected], operation).toHaveLength(1);
      expect(body).toBe(JSON.stringify(expected).replaceAll('"can_reply":true', '"can_reply":false'));
    }
  });

  test.for(["followers", "self"])(
    "sees nothing of a post for %s, even with its author's token or as a server",
    async (visibility) => {
      const { author, requestFor } = await scene({ visibility, access: "closed" });
      const acting = { server: true, admin: true, headers: { "fanfare-act-as": author.id } };
      expect(await secretsAt(requestFor, author.id)).toEqual({});
      expect(await secretsAt(requestFor, "backend", acting)).toEqual({});
    },
  );

  test("finds a closed group without its posts, and no secret one", async () => {
    const { author, inGroup, requestFor } = await scene();
    const narrow = (access) => author.succeed("updateGroup", { ...requestFor(), body: { access } });
    const page = () => pipeline.invoke(undefined, "getPostPage", on(inGroup));
    expect((await page()).body).toContain("in <bdi>Club</bdi>");

    await narrow("closed");
    pipeline.outlastCaches();
    expect((await get("getPublicGroup", requestFor())).body).toMatchObject({ name: "Club", role: null });
    expect([await list("listPublicGroupPosts", requestFor()), (await page()).statusCode]).toEqual([[], 404]);

    await narrow("secret");
    pipeline.outlastCaches();
    for (const operation of ["getPublicGroup", "listPublicGroupPosts"]) {
      const unknown = await get(operation, { params: { group_id: `g_${"a".repeat(16)}` } });
      expect([await get(operation, requestFor()), unknown.status]).toEqual([unknown, 404]);
    }
  });

  test.for(["signed-out", "undefined"])("is not the user %j", async (id) => {
    const user = actor(pipeline, id);
    const [own, open] = [await user.post("mine", { visibility: "self" }), await user.post("open")];
    await user.like(open);
    expect((await get("getPublicPost", on(own))).status).toBe(404);
    expect(await list("listPublicUserPosts", about(user))).toMatchObject([{ text: "open", liked: false }]);
  });

  test("pays for a post and its author's account alone", async () => {
    const { post } = await scene();
    await get("getPublicPost", on(post));
    const before = pipeline.usage().total.read_units;
    await get("getPublicPost", on(post));
    expect(pipeline.usage().total.read_units - before).toBe(1);
  });

  test("writes and schedules nothing, where a signed-in reader saves a count and notes a gap", async () => {
    const { author, requestFor } = await scene();
    const [other] = await newActors(pipeline, 1);
    await author.follow(other);
    for (const post of await author.postMany("gone ", 42)) await author.remove(post);
    await pipeline.drain();
    const writes = () => pipeline.usage().total.write_units;
    const before = writes();
    await secretsAt(requestFor);
    expect((await get("getPublicUser", about(author))).body.following_count).toBe(1);
    await pipeline.collect();
    expect([writes(), pipeline.pending]).toEqual([before, []]);

    for (const operation of ["getUser", "listUserPosts"]) {
      const earlier = writes();
      await other.succeed(operation, about(author));
      expect(writes(), operation).toBeGreaterThan(earlier);
    }
  });
});

describe("signed_in_only", () => {
  test("is part of the profile, is told to the owner, and goes with an erasure", async () => {
    const [user] = await newActors(pipeline, 1);
    expect((await user.me()).signed_in_only).toBe(false);
    expect((await user.update({ signed_in_only: true })).signed_in_only).toBe(true);
    await pipeline.drain();
    const events = (await pipeline.events()).filter(({ detail }) => detail.user_id === user.id);
    expect(events.map(({ type }) => type)).toEqual(["user.updated"]);
    expect((await user.update({ bio: "Runs" })).signed_in_only).toBe(true);
    expect((await user.update({ signed_in_only: null })).signed_in_only).toBe(false);

    await user.update({ signed_in_only: true });
    await user.succeed("eraseMe");
    await pipeline.drain();
    expect((await user.me()).signed_in_only).toBe(false);
  });

  test("makes the user look like one who does not exist, but only signed out", async () => {
    const { author, post, requestFor } = await scene();
    const [stranger] = await newActors(pipeline, 1);
    await author.update({ signed_in_only: true });
    const params = { post_id: "p_1", user_id: "nobody", handle: "nobody", tag: "nothing" };
    for (const operation of Object.keys(publicRoutes).filter((name) => !name.includes("Group"))) {
      expect(await pipeline.invoke(undefined, operation, requestFor(operation)), operation).toEqual(
        await pipeline.invoke(undefined, operation, { params }),
      );
    }
    expect(await list("listPublicGroupPosts", requestFor())).toEqual([]);
    expect((await stranger.read(post)).text).toBe(post.text);
  });

  test("still hides the user's threads after their erasure, and after their return", async () => {
    const [shy, open] = await newActors(pipeline, 2);
    await shy.update({ signed_in_only: true });
    const reply = await open.reply(await shy.post("secret"), "secret answer");
    await shy.succeed("eraseMe");
    await pipeline.drain();
    expect((await get("getPublicPost", on(reply))).status).toBe(404);
    const fresh = await shy.post("back again");
    expect((await get("getPublicPost", on(reply))).status).toBe(404);
    expect((await get("getPublicPost", on(fresh))).status).toBe(200);
  });

  test("leaves no trace of the user in other people's posts and threads", async () => {
    const [shy, open] = await newActors(pipeline, 2);
    await shy.update({ handle: "shy", name: "secret name" });
    await open.update({ handle: "open" });
    const [own, root] = [await shy.post("secret"), await open.post("@shy @open")];
    const between = await shy.reply(root, "secret");
    const [under, beside] = [await open.reply(between, "under"), await open.reply(root, "beside")];
    const inTheirThread = await open.reply(own, "secret answer");
    const quote = await open.quote(own, "quote");
    await open.repost(own);
    await open.repost(quote);
    await pipeline.drain();
    await shy.update({ signed_in_only: true });

    const timeline = await list("listPublicUserPosts", about(open, { replies: "true", reposts: "true" }));
    const replies = await list("listPublicReplies", on(root, { limit: "1" }));
    const ancestors = await list("listPublicAncestors", on(under));
    expect([timeline, replies, ancestors].map(textsIn)).toEqual([
      ["", "quote", "beside", "under", "@shy @open"],
      ["beside"],
      ["@shy @open"],
    ]);
    expect(timeline.at(-1).mentions).toEqual([{ user_id: open.id, handle: "open" }]);
    expect(timeline[2].reply_to).toBe(root.post_id);

    for (const operation of ["listPublicReplies", "listPublicAncestors"])
      expect(await list(operation, on(between))).toEqual([]);

    const answers = [timeline, replies, ancestors];
    for (const post of [root, under, beside, inTheirThread, quote])
      for (const operation of ["getPublicPost", "listPublicReplies", "listPublicAncestors", "getPostPage"])
        answers.push(await pipeline.invoke(undefined, operation, on(post)));
    expect(JSON.stringify(answers)).not.toMatch(new RegExp(`secret|${userKeyOf(shy.id)}|${shy.id}\\b`));
  });
});

describe("caches", () => {
  const lifetimeOf = ({ headers }) => 1000 * Number(/max-age=(\d+)/.exec(headers["cache-control"])?.[1] ?? 0);

  async function heldCelebrity() {
    // An open group's posts stay public when their author goes private.
    const made = await scene({ access: "closed" });
    await makeCelebrity(pipeline, made.author, 4);
    // The container now holds the account and the timeline.
    expect(Object.keys(await secretsAt(made.requestFor))).toContain("listPublicUserPosts");
    return made;
  }

  test.for([{ private: true }, { signed_in_only: true }])(
    "keep no text for 32 s after a celebrity sets %j, though no background work runs",
    async (change) => {
      const { author, requestFor } = await heldCelebrity();
      await author.update(change);
      const deadline = Date.now() + 32_000;
      const lastAnswers = Object.values(await secretsAt(requestFor));
      pipeline.advance(1500);
      expect(lastAnswers.length).toBeGreaterThan(0);
      expect(Date.now() + Math.max(...lastAnswers.map(lifetimeOf))).toBeLessThan(deadline);
      expect(await secretsAt(requestFor)).toEqual({});
    },
  );

  test("learn of signed_in_only from the table's stream, if its request could not tell them", async () => {
    const { author, requestFor } = await heldCelebrity();
    const account = { pk: `user#${userKeyOf(author.id)}`, sk: "~account" };
    await pipeline.ctx.core.update(account, { set: { signedInOnly: true } });
    await pipeline.drain();
    expect((await get("listPublicUserPosts", requestFor())).status).toBe(404);
    expect(await secretsAt(requestFor)).toEqual({});
  });

  test("may keep a signed-out answer, never past its time, and no signed-in one", async () => {
    const { author, requestFor } = await scene();
    for (const operation of twins) {
      const { headers } = await pipeline.invoke(undefined, operation, requestFor(operation));
      const signedIn = await pipeline.invoke(
        author.id,
        operation.replace("Public", ""),
        requestFor(operation),
      );
      expect([headers["cache-control"], headers.vary, signedIn.headers["cache-control"]]).toEqual([
        "public, max-age=25, must-revalidate, stale-if-error=0",
        "Origin",
        "no-store",
      ]);
    }
  });

  test("may keep a 404, so that a popular link costs no more once it is dead", async () => {
    const { statusCode, headers } = await pipeline.invoke(
      undefined,
      "getPublicUser",
      about({ id: "nobody" }),
    );
    expect([statusCode, lifetimeOf({ headers })]).toEqual([404, 25_000]);
  });

  /** Runs `disturb` before each of the handler's reads of the kind whose argument matches. */
  function beforeRead(method, pattern, disturb) {
    const tables = Object.getPrototypeOf(pipeline.ctx.core);
    const real = tables[method];
    const spy = vi.spyOn(tables, method).mockImplementation(async function (what, ...rest) {
      if (pattern.test(JSON.stringify(what))) disturb();
      return real.call(this, what, ...rest);
    });
    onTestFinished(() => spy.mockRestore());
  }
  const fail = () => {
    throw Object.assign(new Error("busy"), { name: "ThrottlingException" });
  };

  test.for([
    ["a partial page", "listPublicHashtagPosts", 200, () => beforeRead("getAll", /~account/, fail)],
    ["a failure", "getPostPage", 503, () => beforeRead("getAll", /~account/, fail)],
    [
      "a post, while the change log cannot be read",
      "getPublicPost",
      200,
      () => beforeRead("query", /./, fail),
    ],
    [
      "a slow answer",
      "getPostPage",
      200,
      () => beforeRead("getAll", /~account/, () => pipeline.advance(6000)),
    ],
  ])("may not keep %s", async ([, operation, status, disturb]) => {
    const { requestFor } = await scene();
    disturb();
    const { statusCode, headers } = await pipeline.invoke(undefined, operation, requestFor(operation));
    expect([statusCode, headers["cache-control"]]).toEqual([status, "no-store"]);
  });
});

describe("a post's page", () => {
  const pageOf = (post, headers) => pipeline.invoke(undefined, "getPostPage", { ...on(post), headers });
  const tagOf = ({ body }, name) => new RegExp(`="${name}" content="([^"]*)"`).exec(body)?.[1];

  test("has a preview, with the stack's own address whatever the request's Host", async () => {
    const [author] = await newActors(pipeline, 1);
    await author.update({ name: "Zoë", handle: "zoe" });
    const post = await author.post(`One\ntwo ${"👩‍👩‍👧".repeat(195)}`);
    const page = await pageOf(post, { host: "other.example", "x-forwarded-host": "other.example" });
    expect(["og:title", "og:description", "og:url", "twitter:card"].map((name) => tagOf(page, name))).toEqual(
      [
        "Zoë (@zoe)",
        `One two ${"👩‍👩‍👧".repeat(191)}…`,
        `${process.env[envNames.publicUrl]}/p/${post.post_id}`,
        "summary",
      ],
    );
    expect(JSON.stringify(page)).not.toContain("other.example");
  });

  test("keeps users' text as text in a repost of a reply that quotes, and allows no script", async () => {
    const markup = `"'></title><script>&amp;`;
    const [author] = await newActors(pipeline, 1);
    await author.update({ name: `name ${markup}` });
    const { group_id } = await author.succeed("createGroup", {
      body: { name: `group ${markup}`, access: "open" },
    });
    const [parent, quoted] = [
      await author.post(`parent ${markup}`),
      await author.post(`quoted ${markup}`, { group_id }),
    ];
    await author.repost(
      await author.post(`own ${markup}`, { reply_to: parent.post_id, quote_of: quoted.post_id }),
    );
    const [repost] = await list("listPublicUserPosts", about(author, { reposts: "true" }));
    const { body, headers } = await pageOf(repost);
    for (const place of ["name", "group", "parent", "quoted", "own"])
      expect(body).toContain(`>${place} &quot;&#39;&gt;&lt;/title&gt;&lt;script&gt;&amp;amp;<`);
    expect(body).toContain("</bdi> reposted");
    expect(body).not.toMatch(/<script|"'>/);
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none'; style-src 'sha256-[^']+'; img-src /,
    );
  });

  test("is the same 404 for a hidden, a deleted and an unknown post, and for a repost of a hidden one", async () => {
    const [author, fan] = await newActors(pipeline, 2);
    const [hidden, deleted] = await author.postMany("post ", 2);
    await fan.repost(hidden);
    const [repost] = await list("listPublicUserPosts", about(fan, { reposts: "true" }));
    await author.succeed("editPost", { ...on(hidden), body: { visibility: "self" } });
    await author.remove(deleted);
    const missing = await pageOf({ post_id: "<b>" });
    expect(missing).toMatchObject({
      statusCode: 404,
      headers: { "content-type": "text/html; charset=utf-8" },
    });
    for (const post of [hidden, deleted, repost, { post_id: `p_000000000${"a".repeat(22)}` }])
      expect(await pageOf(post)).toEqual(missing);
  });
});
