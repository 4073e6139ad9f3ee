import { beforeAll, describe, expect, test } from "vitest";
import { fanfare } from "../cli/fanfare.ts";
import { dumpCoreTable, publish, signUp, textsAt } from "../flows/steps.ts";
import { useScratch } from "../load/scratch.ts";
import { useStack } from "../support/stack.ts";
import { figuresOf, folderOf, importFolder, run } from "./folders.ts";

const stack = useStack({ props: { publishEvents: true } });
const scratch = useScratch();
const operator = stack.as("operator", { admin: true });

const at = (day) => `2020-01-0${day}T12:00:00.000Z`;
const postBy = (author_id, post_id, fields = {}) => ({
  post_id,
  author_id,
  created_at: at(1),
  text: post_id,
  ...fields,
});
const idsAt = async (user, path) => (await user.get(path)).body.items.map(({ user_id }) => user_id);

const load = (files, options) => importFolder(stack, folderOf(scratch, files), options);

describe("another system's files, with its own ids", () => {
  const [ann, bob, cara] = ["ann", "bob", "cara"].map((id) => stack.as(id));
  const recently = new Date(Date.now() - 60_000).toISOString();
  const folder = folderOf(scratch, {
    users: [
      { user_id: "ann", name: "Ann", handle: "Ann_1" },
      { user_id: "bob", handle: "bob" },
      { user_id: "cara", private: true },
      { user_id: "spammer", suspended: true },
    ],
    // Replies come before their parents, and ids are numbers that no double holds.
    "posts.jsonl": [
      `{"post_id":"c","author_id":"bob","created_at":"${at(3)}","text":"yes @ann_1","reply_to":"b"}`,
      `{"post_id":"b","author_id":"cara","created_at":"${at(2)}","deleted":true,"reply_to":12345678901234567891}`,
      `{"post_id":12345678901234567891,"author_id":"ann","created_at":"2020-01-01T13:00:00+01:00","text":"first #old"}`,
      `{"post_id":12345678901234567892,"author_id":"ann","created_at":"${recently}","text":"@bob","custom":{"n":1e400}}`,
    ].join("\r\n"),
    reposts: [{ user_id: "bob", post_id: "12345678901234567891", created_at: at(4) }],
    likes: [{ user_id: "bob", post_id: "12345678901234567891", created_at: recently }],
    follows: [{ follower_id: "cara", followee_id: "bob", created_at: recently }],
    requests: [{ follower_id: "ann", followee_id: "cara", created_at: recently }],
    reports: [{ report_id: 7, reporter_id: "ann", user_id: "spammer", reason: "spam", created_at: at(5) }],
    blocklist: [{ words: ["zebra"] }],
  });
  let report;
  let pushed;

  beforeAll(async () => {
    await signUp(stack, 2, ["ann", "bob"]);
    await bob.post("/v1/users/ann/follow");
    await operator.put("/v1/admin/blocklist", { words: ["yak"] });
    await publish(ann, "before");
    await stack.drained();
    expect(await textsAt(bob, "/v1/feed")).toEqual(["before"]);
    await ann.put("/v1/notifications/read", { up_to: (await ann.get("/v1/notifications")).body.items[0].id });
    pushed = stack.status().metrics.Deliveries.sum;
    report = await run(stack, "import", folder);
  });

  test("keep their times and threads, and are found by those ids", async () => {
    const server = stack.as("backend", { server: true });
    const [first] = (await server.get("/v1/users/ann/posts?external_id=12345678901234567891")).body.items;
    expect(first).toMatchObject({
      created_at: at(1),
      like_count: 1,
      repost_count: 1,
      author: { name: "Ann" },
    });
    const [gap] = (await ann.get(`/v1/posts/${first.post_id}/replies`)).body.items;
    expect(gap.post).toBeNull();
    expect((await ann.get(`/v1/posts/${gap.post_id}/replies`)).body.items).toMatchObject([
      { post: { text: "yes @ann_1", mentions: [{ user_id: "ann" }] } },
    ]);
    expect(await textsAt(cara, "/v1/hashtags/old/posts")).toEqual(["first #old"]);
    expect(await idsAt(cara, "/v1/me/follow-requests")).toEqual(["ann"]);
    expect(figuresOf("posts", report)).toEqual([4, 4, 0, 0]);
  });

  test("reach a feed that was read before, and are pushed to no inbox", async () => {
    expect(await textsAt(bob, "/v1/feed")).toEqual(["before", "@bob", "first #old"]);
    expect(stack.status().metrics.Deliveries.sum).toBe(pushed);
  });

  test("notify nobody", async () => {
    for (const user of [ann, bob, cara])
      expect((await user.get("/v1/notifications/unread")).body).toEqual({ count: 0 });
    const news = (await stack.events()).filter(({ type }) => /^(notification|report)\./.test(type));
    expect(news.map(({ detailJson }) => JSON.parse(detailJson))).toMatchObject([
      { type: "follow", actor_id: "bob" },
    ]);
  });

  test("add to the stack's moderation", async () => {
    expect(await idsAt(operator, "/v1/admin/suspensions")).toEqual(["spammer"]);
    expect((await operator.get("/v1/admin/blocklist")).body.words).toEqual(["yak", "zebra"]);
    expect((await cara.post("/v1/posts", { text: "zebra" })).status).toBe(422);
    const { items } = (await operator.get("/v1/admin/reports")).body;
    expect(items).toMatchObject([
      { reporter_id: "ann", user_id: "spammer", created_at: at(5), evidence: null },
    ]);
    // A new report has evidence, so it is kept beside the imported one.
    const report = async () =>
      (await ann.post("/v1/reports", { user_id: "spammer", reason: "spam" })).body.report_id;
    const ids = [items[0].report_id, await report(), await report()];
    expect([ids[0] === ids[1], ids[1] === ids[2]]).toEqual([false, true]);
  });

  test("can be imported again, which undoes nothing that was done since", async () => {
    const [, recent, first] = (await ann.get("/v1/users/ann/posts")).body.items;
    await ann.patch(`/v1/posts/${first.post_id}`, { text: "edited" });
    await ann.delete(`/v1/posts/${recent.post_id}`);
    await ann.put("/v1/me", { name: "Anna" });
    await cara.delete("/v1/users/bob/follow");
    await operator.delete("/v1/admin/users/spammer/suspend");
    await stack.idle();
    // Each import tells polls of its posts again, in case the last one was killed before it had.
    const itemsNow = async () =>
      JSON.parse(await dumpCoreTable(stack))
        .filter(({ kind }) => kind && kind.S !== "post")
        .map(({ overdueAt: _, ...item }) => item);
    const before = await itemsNow();

    const { stdout } = await run(stack, "import", folder);

    expect(stdout.match(/jsonl\D+\d+\D+\d+/g).filter((row) => !row.endsWith(" 0"))).toEqual([]);
    expect(await itemsNow()).toEqual(before);
    expect(await textsAt(ann, "/v1/users/ann/posts")).toEqual(["before", "edited"]);
  });
});

test("an import brings back nothing of a user whom the stack has erased", async () => {
  const [gone, other] = await signUp(stack, 2, ["gone", "other"]);
  await gone.delete("/v1/me");
  await stack.drained();
  const tallies = await load({
    users: [{ user_id: "gone", name: "secret" }, { user_id: "other" }],
    posts: [postBy("gone", "1", { text: "secret" }), postBy("other", "2", { reply_to: "1" })],
    likes: [{ user_id: "gone", post_id: "2" }],
    follows: [{ follower_id: "other", followee_id: "gone" }],
    reports: [
      {
        report_id: "1",
        reporter_id: "gone",
        user_id: "other",
        reason: "x",
        comment: "secret",
        created_at: at(1),
      },
    ],
  });
  const skippedOne = { skipped: 1 };
  expect(tallies).toMatchObject({
    users: skippedOne,
    posts: skippedOne,
    likes: skippedOne,
    follows: skippedOne,
  });
  expect(await dumpCoreTable(stack)).not.toMatch(/secret|"gone"/);
  expect((await other.get("/v1/users/other/posts?replies=true")).body.items).toMatchObject([
    { like_count: 0 },
  ]);
});

test("a reply takes its root's audience, wherever the root is and however the lines are ordered", async () => {
  const [host, stranger] = await signUp(stack, 2);
  await host.put("/v1/me", { private: true });
  const there = await publish(host, "already in the stack");
  await load({
    users: [{ user_id: "recluse", private: true }],
    posts: [
      postBy("chatty", "deep", { reply_to: "shallow" }),
      postBy("chatty", "shallow", { reply_to: "closed root" }),
      postBy("chatty", "under the stack's", { reply_to: there.post_id }),
      postBy("chatty", "hidden", { reply_to: "open root", hidden: true }),
      postBy("chatty", "open", { reply_to: "open root" }),
      postBy("recluse", "closed root"),
      postBy("talker", "open root"),
    ],
  });
  const seenBy = async (user) => (await textsAt(user, "/v1/users/chatty/posts?replies=true")).toSorted();
  expect(await seenBy(stranger)).toEqual(["open"]);
  expect(await seenBy(stack.as("recluse"))).toEqual(["deep", "open", "shallow"]);
  expect(await seenBy(host)).toEqual(["open", "under the stack's"]);
});

test("imported preferences and muted threads take effect", async () => {
  const preferences = { muted_words: ["soup"], notifications: { like: false }, push: {}, custom: { a: 1 } };
  await load({
    posts: [postBy("cook", "recipe", { text: "Soup" })],
    preferences: [{ user_id: "picky", ...preferences }],
    "muted-threads": [{ user_id: "picky", post_id: "recipe" }],
  });
  await stack.idle();
  const picky = stack.as("picky");
  const [{ post_id }] = (await picky.get("/v1/users/cook/posts")).body.items;
  expect((await picky.get("/v1/me/preferences")).body).toEqual(preferences);
  expect((await picky.get(`/v1/posts/${post_id}`)).body).toMatchObject({
    muted_by_word: true,
    thread_muted: true,
  });
});

test("an import waits out a throttle that outlasts the SDK's retries", async () => {
  stack.setFaults({ rules: [{ kind: "throttle", operation: "PutItem", sk: "p_", times: 7 }] });
  const tallies = await load({ posts: [postBy("slow", "slow")] });
  stack.setFaults();
  expect(stack.status().faults.throttle).toBe(7);
  expect(tallies.posts).toMatchObject({ added: 1 });
  expect(tallies.warnings).toEqual([
    expect.stringContaining('lacks 1 user that other files name, such as "slow"'),
  ]);
  expect(await textsAt(stack.as("slow"), "/v1/feed")).toHaveLength(1);
});

describe("bad files", () => {
  const good = postBy("new", "good");
  const afterGood = (line) => ({ "posts.jsonl": `${JSON.stringify(good)}\n${line}\n` });
  const withPost = (fields) => ({ posts: [good, postBy("new", "bad", fields)] });
  const manifest = (fields) => ({
    posts: [good],
    "manifest.json": JSON.stringify({ version: 1, ...fields }),
  });
  const pair = { follower_id: "a", followee_id: "b" };

  test.each(
    [
      [afterGood('{"post_id":'), "posts.jsonl, line 2: is not JSON"],
      [afterGood("[{}]"), "line 2: begins an array"],
      [afterGood("x".repeat(2 ** 21)), "line 2: is longer than"],
      [{ "posts.jsonl": Buffer.from('{"text":"é"}', "latin1") }, "--encoding windows-1252"],
      [withPost({ txet: "x" }), 'line 2: has the unknown field "txet"'],
      [withPost({ text: "x".repeat(5001) }), "line 2: text must be at most"],
      [withPost({ text: "\u200b" }), "line 2: text"],
      [withPost({ created_at: "2020-01-01 12:00" }), "line 2: created_at must be a time with its zone"],
      [withPost({ created_at: "2999-01-01T00:00:00Z" }), "line 2: created_at must not be in the future"],
      [withPost({ author_id: undefined }), "line 2: author_id is missing"],
      [withPost({ post_id: "good" }), "line 2: is the same post as line 1"],
      [withPost({ reply_to: "lost" }), 'line 2: reply_to "lost" is no post_id in posts.jsonl'],
      [withPost({ reply_to: "bad" }), "line 2: reply_to leads back to this post"],
      [
        withPost({ visibility: "folowers" }),
        "line 2: visibility must be one of public, followers, mentioned, self",
      ],
      [withPost({ group_id: "lost" }), 'line 2: group_id "lost" is neither in groups.jsonl nor in the stack'],
      [withPost({ group_id: "club", visibility: "self" }), "line 2: visibility must be public in a group"],
      [
        withPost({ reply_to: "good", visibility: "followers" }),
        "line 2: visibility is followers, but a reply has",
      ],
      [
        withPost({ reply_to: "good", reply_policy: "nobody" }),
        "line 2: reply_policy is nobody, but a reply has",
      ],
      [
        withPost({ reply_to: "good", group_id: "club" }),
        'line 2: group_id is "club", but its thread\'s first post is in no',
      ],
      [
        withPost({ reply_to: `p_${"0".repeat(31)}`, visibility: "self" }),
        "line 2: visibility cannot be kept",
      ],
      [{ posts: [good], likes: [{ user_id: "a", post_id: "lost" }] }, "likes.jsonl, line 1: post_id"],
      [{ users: [{ user_id: "a" }, { user_id: "a" }] }, "users.jsonl, line 2: is the same user as line 1"],
      [
        { users: ["a", "b"].map((user_id) => ({ user_id, handle: "twin" })) },
        "line 2: handle is the same as on line 1",
      ],
      [{ users: [{ user_id: "a", handle: "TAKEN" }] }, "line 1: handle belongs to another user of the stack"],
      [{ follows: [{ follower_id: "a", followee_id: "a" }] }, "line 1: followee_id must be another user"],
      [{ follows: [pair], requests: [pair] }, "requests.jsonl, line 1: is a follow already"],
      [
        { mutes: Array.from({ length: 10_001 }, (_, n) => ({ user_id: "a", target_id: `${n}` })) },
        "more than 10,000",
      ],
      [{ blocklist: [{ words: Array.from({ length: 9000 }, (_, n) => `${n}`.repeat(9)) }] }, "262,144 bytes"],
      [{ posts: [good], "like.jsonl": "{}" }, '"like.jsonl" would not be read'],
      [{ "posts.jsonl": "\n" }, "has no lines to import"],
      [manifest({ complete: false }), "did not finish"],
      [manifest({ complete: true, version: 3 }), "Import it with a later Fanfare"],
      [manifest({ complete: true, lines: { posts: 2 } }), "posts.jsonl has 1 line, but was exported with 2"],
      [
        manifest({ complete: true, lines: { posts: 1, likes: 3 } }),
        "likes.jsonl has 0 lines, but was exported with 3",
      ],
    ].map(([files, message]) => ({ files, message })),
  )("are refused with: $message", async ({ files, message }) => {
    const written = stack.usage().operator.write_units;
    await expect(load(files)).rejects.toThrow(message);
    expect(stack.usage().operator.write_units).toBe(written);
  });

  beforeAll(() => stack.as("owner").put("/v1/me", { handle: "taken" }));

  test("fail the command, which names every bad line", async () => {
    const folder = folderOf(scratch, { users: [{ name: "No id" }], ...withPost({ text: 5 }) });
    const { status, stderr } = await fanfare(stack.awsEndpoint, "import", folder, "--url", stack.url);
    expect(status).toBe(1);
    expect(stderr).toMatch(/users\.jsonl, line 1: user_id .*\n.*posts\.jsonl, line 2: text must be a string/);
  });

  test("are looked for with --check, which writes nothing even if there are none", async () => {
    const written = stack.usage().operator.write_units;
    expect(await load({ posts: [good] }, { check: true })).toMatchObject({ posts: { lines: 1, added: 0 } });
    expect(stack.usage().operator.write_units).toBe(written);
  });
});
