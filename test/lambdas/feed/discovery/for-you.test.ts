import { describe, expect, test } from "vitest";
import { userKeyOf } from "../../../../lambdas/contract/ids.ts";
import { cursorCodec } from "../../../../lambdas/platform/http/cursor.ts";
import { newActors, textsOf } from "../../../support/factories.ts";
import { usePipeline } from "../../../support/pipeline.ts";
import { DAY, HOUR, importedLike, likeAll, on, operate, postAt, startEachAfresh } from "./support.ts";

const pipeline = usePipeline({ writesPerMinute: 0 });
startEachAfresh(pipeline);

const page = (reader, query) => reader.succeed("getForYou", { query });
const reasons = async (reader) =>
  (await reader.list("getForYou")).map(({ text, reason }) => `${text}: ${reason}`);
const dismiss = (reader, post) => reader.succeed("dismissPost", on(post));
const storedFor = async (reader) =>
  (await pipeline.scan("FeedTableName")).filter(({ pk }) => pk.endsWith(`#${userKeyOf(reader.id)}`));

/** A reader and a neighbour, who have both liked one post. */
async function scene(others = 0) {
  const [reader, neighbour, author, ...rest] = await newActors(pipeline, 3 + others);
  const shared = await author.post("shared");
  await likeAll([reader, neighbour], shared);
  return { reader, neighbour, author, shared, rest };
}

// It comes first, since a migration goes through the whole table.
test("likes and replies that an earlier release counted work after the migration", async () => {
  const [reader, neighbour, author, newcomer] = await newActors(pipeline, 4);
  const [shared, similar, discussed] = [
    await author.post("shared"),
    await author.post("similar"),
    await author.post("discussed"),
  ];
  const { core } = pipeline.ctx;
  await core.putAll([
    importedLike(reader, shared, Date.now()),
    importedLike(neighbour, shared),
    importedLike(neighbour, similar, Date.now()),
  ]);
  for (const user of [neighbour, author, reader]) await user.reply(discussed, "reply");
  await pipeline.drain();

  const items = await pipeline.scan("CoreTableName");
  const isNew = (name) => /^importedAt$|[cC]ount(Imported|Writers|RepliedAt)$/.test(name);
  const changed = items.filter((item) => Object.keys(item).some(isNew));
  await core.putAll(
    changed.map((item) => Object.fromEntries(Object.entries(item).filter(([name]) => !isNew(name)))),
  );
  await core.deleteAll(items.filter(({ kind }) => kind === "explore"));
  await pipeline.collect();
  pipeline.pending.length = 0;
  pipeline.outlastCaches();
  expect([await reasons(reader), await reasons(newcomer)]).toEqual([[], []]);

  await pipeline.migrate();
  expect(await reasons(reader)).toEqual(["similar: similar_likes", "discussed: popular"]);
  expect((await reasons(newcomer)).sort()).toEqual(["discussed: popular", "shared: popular"]);
});

test("imported likes count by their own times, or with none, and notify nobody", async () => {
  const [reader, author, early, untimed, ...late] = await newActors(pipeline, 14);
  const now = Date.now();
  const [crowded, quiet] = [
    await postAt(author, "crowded", now - DAY),
    await postAt(author, "quiet", now - DAY),
  ];
  await pipeline.ctx.core.putAll([
    ...late.map((user, n) => importedLike(user, crowded, now - HOUR - n)),
    importedLike(early, crowded, now - 2 * HOUR),
    importedLike(reader, crowded, now - 3 * HOUR),
    ...[reader, untimed].map((user) => importedLike(user, quiet)),
    importedLike(early, await author.post("of the eleventh latest liker"), now),
    importedLike(late[9], await author.post("of the tenth"), now),
    importedLike(untimed, await author.post("untimed")),
  ]);
  await pipeline.drain();
  expect(await reasons(reader)).toEqual(["untimed: similar_likes", "of the tenth: similar_likes"]);
  expect(await author.list("listNotifications")).toEqual([]);
});

test("it shows similar likes, follows and popular posts, and says which is which", async () => {
  const { reader, neighbour, author, rest } = await scene(3);
  const [friend, ...fans] = rest;
  await reader.follow(friend);
  await neighbour.like(await author.post("similar"));
  await friend.post("followed");
  await likeAll(fans, await postAt(author, "popular", Date.now() - 3 * DAY));
  await author.post("unnoticed");
  await pipeline.drain();
  expect((await reasons(reader)).sort()).toEqual([
    "followed: follows",
    "popular: popular",
    "similar: similar_likes",
  ]);
  expect(JSON.stringify(await page(reader))).not.toContain(`"${neighbour.id}"`);
});

test("someone who has done nothing gets the popular posts, and no home feed is built for them", async () => {
  const { rest } = await scene(1);
  await pipeline.drain();
  expect(await reasons(rest[0])).toEqual(["shared: popular"]);
  expect((await storedFor(rest[0])).map(({ pk }) => pk.split("#")[0])).toEqual(["for-you"]);
});

test("it has nothing that the reader wrote, liked, reposted, dismissed or muted, and only recent public posts", async () => {
  const { reader, neighbour, author, shared, rest } = await scene(1);
  const posts = {};
  for (const text of ["kept", "liked", "reposted", "dismissed", "modern art"])
    posts[text] = await author.post(text);
  for (const user of [reader, neighbour]) await user.follow(author);
  await likeAll(
    [neighbour],
    ...Object.values(posts),
    await reader.post("own"),
    await rest[0].post("muted"),
    await author.reply(shared, "reply"),
    await author.post("for followers", { visibility: "followers" }),
    await postAt(author, "old", Date.now() - 30 * DAY - HOUR),
  );
  await reader.like(posts.liked);
  await reader.repost(posts.reposted);
  await dismiss(reader, posts.dismissed);
  await reader.mute(rest[0]);
  await reader.succeed("updatePreferences", { body: { muted_words: ["art"] } });
  await pipeline.drain();
  expect(await reasons(reader)).toEqual(["kept: similar_likes"]);
});

describe("another user's likes", () => {
  test.for([
    ["is private", ({ neighbour }) => neighbour.update({ private: true })],
    ["is suspended", ({ neighbour }) => operate(pipeline, "suspendUser", neighbour)],
    ["is erased", ({ neighbour }) => neighbour.succeed("eraseMe")],
    ["is blocked", ({ reader, neighbour }) => reader.block(neighbour)],
    ["blocks the reader", ({ reader, neighbour }) => neighbour.block(reader)],
    ["is muted", ({ reader, neighbour }) => reader.mute(neighbour)],
  ])("count for nothing once that user %s, even within a scroll", async ([, change]) => {
    const cast = await scene();
    await likeAll([cast.neighbour], ...(await cast.author.postMany("secret ", 2)));
    await pipeline.drain();
    const first = await page(cast.reader, { limit: "1" });
    expect(first).toMatchObject({ items: [{ text: "secret 2" }], next_cursor: expect.any(String) });
    await change(cast);
    expect(textsOf(await page(cast.reader, { cursor: first.next_cursor }))).toEqual([]);
    expect(await reasons(cast.reader)).toEqual([]);
  });

  test("do not change the order if they are private, whatever a second account has liked", async () => {
    const { reader, neighbour, author, shared, rest } = await scene(2);
    const [puppet, fan] = rest;
    const [newer, older] = await author.postMany("post ", 2);
    await neighbour.update({ private: true });
    await likeAll([puppet], shared, older, newer);
    await neighbour.like(older);
    await fan.like(newer);
    await pipeline.drain();
    expect(textsOf(await page(reader))).toEqual(["post 2", "post 1"]);
    await neighbour.update({ private: false });
    expect(textsOf(await page(reader))).toEqual(["post 1", "post 2"]);
  });

  test("cannot be drawn out with a post of one's own, and bookmarks never count", async () => {
    const { reader, neighbour, author, rest } = await scene(1);
    const [snoop] = rest;
    await likeAll([snoop, neighbour], await snoop.post("bait"));
    await neighbour.like(await author.post("liked"));
    await neighbour.succeed("bookmarkPost", on(await author.post("saved")));
    await pipeline.drain();
    expect(await reasons(snoop)).toEqual(["shared: popular"]);
    expect((await reasons(reader)).sort()).toEqual(["bait: similar_likes", "liked: similar_likes"]);
  });
});

describe("a dismissal", () => {
  test("removes the post, lowers its author, and is undone", async () => {
    const { reader, neighbour, author, rest } = await scene(1);
    const other = await rest[0].post("other");
    const [newer, older] = await author.postMany("post ", 2);
    await likeAll([neighbour], other, older, newer);
    await pipeline.drain();
    expect(textsOf(await page(reader))).toEqual(["post 2", "post 1", "other"]);
    await dismiss(reader, newer);
    await dismiss(reader, newer);
    expect(textsOf(await page(reader))).toEqual(["other", "post 1"]);
    await reader.succeed("undismissPost", on(newer));
    expect(textsOf(await page(reader))).toEqual(["post 2", "post 1", "other"]);
  });

  test("of a repost is its original's, and holds in a scroll and behind 100 newer ones", async () => {
    const { reader, neighbour, author } = await scene();
    const [newer, older] = await author.postMany("post ", 2);
    await likeAll([neighbour], older, newer);
    await author.repost(older);
    await pipeline.drain();
    const { next_cursor: cursor, items } = await page(reader, { limit: "1" });
    expect(items).toMatchObject([{ text: "post 2" }]);
    const [repost] = await reader.list("listUserPosts", {
      params: { user_id: author.id },
      query: { reposts: "true" },
    });
    await dismiss(reader, repost);
    const pk = `dismissals#${userKeyOf(reader.id)}`;
    await pipeline.ctx.core.putAll(Array.from({ length: 100 }, (_, n) => ({ pk, sk: `p_v${n}` })));
    expect(textsOf(await page(reader, { cursor }))).toEqual([]);
    expect(textsOf(await page(reader))).toEqual(["post 2"]);
  });

  test("needs a post that the reader can see, but its undoing does not", async () => {
    const { reader, author, shared } = await scene();
    await dismiss(reader, shared);
    await author.block(reader);
    const statusOf = async (operation) => (await pipeline.call(reader.id, operation, on(shared))).status;
    expect([await statusOf("dismissPost"), await statusOf("undismissPost")]).toEqual([404, 204]);
  });
});

test("a scroll repeats nothing, caps each author while others remain, and lasts an hour", async () => {
  const { reader, neighbour, author, rest } = await scene(5);
  for (const user of rest) await reader.follow(user);
  for (const user of rest) await user.postMany(`${user.id} `, 4);
  await likeAll([neighbour], ...(await author.postMany("best ", 9)));
  await pipeline.drain();
  const first = await page(reader);
  const second = await page(reader, { cursor: first.next_cursor });
  const best = (each) => textsOf(each).filter((text) => text.startsWith("best")).length;
  expect([first.items.length, best(first), second.items.length, best(second)]).toEqual([20, 4, 9, 5]);
  expect(new Set(textsOf([first, second])).size).toBe(29);
  expect(second.next_cursor).toBeNull();
  expect(await page(reader, { cursor: first.next_cursor })).toEqual(second);

  const refusal = async ({ id }) =>
    (await pipeline.call(id, "getForYou", { query: { cursor: first.next_cursor } })).body.code;
  expect(await refusal(neighbour)).toBe("invalid_cursor");
  pipeline.advance(HOUR);
  expect(await refusal(reader)).toBe("cursor_expired");
});

test("what was served in the last day comes last, and an erasure removes the record of it", async () => {
  const { reader, neighbour, author } = await scene();
  await likeAll([neighbour], ...(await author.postMany("post ", 3)));
  await pipeline.drain();
  const first = await page(reader, { limit: "1" });
  const second = await page(reader, { limit: "1", cursor: first.next_cursor });
  expect(textsOf([first, second])).toEqual(["post 3", "post 2"]);
  pipeline.advance(DAY - HOUR);
  expect(textsOf(await page(reader))).toEqual(["post 1", "post 3", "post 2"]);
  pipeline.advance(DAY);
  expect(textsOf(await page(reader, { limit: "1" }))).toEqual(["post 3"]);

  await dismiss(reader, first.items[0]);
  await reader.succeed("eraseMe");
  await pipeline.drain();
  const items = [...(await storedFor(reader)), ...(await pipeline.scan("CoreTableName"))];
  expect(
    items.filter(({ pk }) =>
      ["for-you", "dismissals"].some((name) => pk === `${name}#${userKeyOf(reader.id)}`),
    ),
  ).toEqual([]);
});

test("a cursor does not tell how many hidden posts a neighbour likes, and cannot be made up", async () => {
  const { reader, neighbour, author } = await scene();
  await neighbour.follow(author);
  for (const hidden of [0, 3, 0, 1]) {
    for (let n = 0; n < hidden; n++)
      await neighbour.like(await author.post("hidden", { visibility: "followers" }));
    await neighbour.like(await author.post("open"));
  }
  await pipeline.drain();
  const cursors = [];
  for (let n = 0; n < 3; n++)
    cursors.push((await page(reader, { limit: "1", cursor: cursors.at(-1) })).next_cursor);
  expect(new Set(cursors.map(({ length }) => length)).size).toBe(1);
  const codec = cursorCodec(
    { safeParse: (data) => ({ success: true, data }) },
    `for-you ${userKeyOf(reader.id)}`,
  );
  const readable = codec.encode(codec.decode(cursors[1]));
  expect((await pipeline.call(reader.id, "getForYou", { query: { cursor: readable } })).body.code).toBe(
    "invalid_cursor",
  );
});
