import { describe, expect, onTestFinished, test, vi } from "vitest";
import { userKeyOf } from "../../../../lambdas/contract/ids.ts";
import { sketchOf, writerCountOf } from "../../../../lambdas/engagement/counts/writers.ts";
import { postKey } from "../../../../lambdas/posts/store/post-store.ts";
import { allItems, newActors, textsOf } from "../../../support/factories.ts";
import { usePipeline } from "../../../support/pipeline.ts";
import {
  DAY,
  exploreRows,
  HOUR,
  importedLike,
  likeAll,
  operate,
  postAt,
  startEachAfresh,
} from "./support.ts";

const pipeline = usePipeline({ writesPerMinute: 0 }, { publicReads: true });
startEachAfresh(pipeline);

const page = (reader, query) => reader.succeed("explore", { query });
const explore = async (reader, query) => (await reader.list("explore", { query })).map(({ text }) => text);
const edit = (author, { post_id }, body) => author.succeed("editPost", { params: { post_id }, body });
const signedOut = async () => (await allItems(pipeline, undefined, "explorePublic")).map(({ text }) => text);

/** Likes by as many accounts, written directly, which is quicker. */
const importLikes = (fans, post, time = Date.now()) =>
  pipeline.ctx.core.putAll(fans.map((fan) => importedLike(fan, post, time)));

test("a post needs two accounts besides its author, in any of the three ways", async () => {
  const [author, one, other] = await newActors(pipeline, 3);
  const alone = await author.post("one account");
  for (const user of [author, one]) {
    await user.like(alone);
    await user.repost(alone);
    for (let n = 0; n < 3; n++) await user.reply(alone, "bump");
  }
  const [liked, mixed, discussed] = [
    await author.post("liked"),
    await author.post("mixed"),
    await author.post("discussed"),
  ];
  await likeAll([one, other], liked);
  await one.repost(mixed);
  await other.like(mixed);
  await one.reply(discussed, "yes");
  const reply = await other.reply(discussed, "no");
  await likeAll([author, one], reply);
  await pipeline.drain();
  expect((await explore(author)).sort()).toEqual(["discussed", "liked", "mixed"]);

  await other.unlike(liked);
  await one.unrepost(mixed);
  await other.remove(reply);
  await pipeline.drain();
  expect(await explore(author)).toEqual([]);
  expect(await exploreRows(pipeline, liked)).toEqual([]);
});

test("an account's further replies do not raise a post that is there", async () => {
  const [author, ...fans] = await newActors(pipeline, 5);
  const [liked, bumped] = [await author.post("four likes"), await author.post("bumped")];
  await likeAll(fans, liked);
  await likeAll(fans.slice(0, 2), bumped);
  for (let n = 0; n < 4; n++) for (const user of [author, fans[0]]) await user.reply(bumped, "bump");
  await pipeline.drain();
  expect(await explore(author)).toEqual(["four likes", "bumped"]);
});

test.for([0, 1, 7, 100, 10_000])("the sketch of %i repliers is close, and merges exactly", (count) => {
  const users = Array.from({ length: count }, (_, n) => userKeyOf(`replier ${n}`));
  const sketch = sketchOf([...users, ...users]);
  expect(writerCountOf(sketch)).toBeGreaterThanOrEqual(count < 8 ? count : count / 2);
  expect(writerCountOf(sketch)).toBeLessThanOrEqual(count < 8 ? count : count * 2);
  const halves = [0, 1].map((half) => sketchOf(users.filter((_, n) => n % 2 === half)) ?? "");
  expect(sketchOf(halves.join("").match(/.{4}/g) ?? [])).toBe(sketch);
});

test("it goes by the likes' own times, and by the last two days' posts", async () => {
  const [author, ...fans] = await newActors(pipeline, 9);
  const now = Date.now();
  for (const [text, age, likes, likedAgo] of [
    ["eight, long ago", 40 * HOUR, 8, 39 * HOUR],
    ["three, just now", 40 * HOUR, 3, 0],
    ["two, just now", 39 * HOUR, 2, 0],
    ["too old", 49 * HOUR, 8, 0],
  ])
    await importLikes(fans.slice(0, likes), await postAt(author, text, now - age), now - likedAgo);
  const untimed = await postAt(author, "two, at no known time", now - 40 * HOUR);
  await pipeline.ctx.core.putAll(fans.slice(0, 2).map((fan) => importedLike(fan, untimed)));
  await pipeline.drain();
  expect(await explore(author)).toEqual([
    "three, just now",
    "two, just now",
    "eight, long ago",
    "two, at no known time",
  ]);
  pipeline.advance(DAY);
  expect(await explore(author)).toEqual([]);
});

test("one author does not fill it, and a block between two pages holds at once", async () => {
  const [reader, b, c, ...others] = await newActors(pipeline, 8);
  for (const post of await b.postMany("b", 10)) await importLikes(others.slice(0, 4), post);

  const rising = await postAt(others[0], "rising", Date.now() - DAY);
  await importLikes([b, c], rising, Date.now() - DAY);
  for (const other of others.slice(1))
    for (const post of await other.postMany(other.id, 4)) await importLikes([b, c], post);
  for (const post of await c.postMany("c", 5)) await importLikes(others.slice(0, 2), post);
  await pipeline.drain();

  const first = await page(reader);
  const by = (author, { items }) => items.filter((post) => post.author.user_id === author.id);
  expect([first.items.length, by(b, first).length, by(c, first).length]).toEqual([20, 4, 4]);

  await reader.block(c);
  // One post climbs above all that were served, and one that was served falls below the rest.
  await importLikes(others.slice(1), rising);
  for (const fan of others.slice(0, 2)) await fan.unlike(by(b, first)[0]);
  await pipeline.drain();
  const second = await page(reader, { cursor: first.next_cursor });
  const texts = textsOf([first, second]);
  expect(new Set(texts).size).toBe(texts.length);
  expect([by(b, second).length, by(c, second).length, second.items.length]).toEqual([6, 0, 11]);
  expect(second.items.slice(-2)).toEqual(by(b, second).slice(-2));
  expect(second.next_cursor).toBeNull();
});

describe("country and category", () => {
  test("narrow it, and follow an edit", async () => {
    const [author, ...fans] = await newActors(pipeline, 3);
    const post = await author.post("match", { geo: { country: "FR" }, category: "Sport" });
    await likeAll(fans, post, await author.post("plain"));
    await pipeline.drain();
    const filters = [
      { country: "fr" },
      { category: "SPORT" },
      { country: "FR", category: "sport" },
      { country: "JP" },
      { country: "JP", category: "food" },
    ];
    const found = async () => (await Promise.all(filters.map((query) => explore(author, query)))).map(String);
    expect(await found()).toEqual(["match", "match", "match", "", ""]);

    await edit(author, post, { geo: { country: "JP" }, category: "food" });
    expect(await found()).toEqual(["", "", "", "", ""]);
    await pipeline.drain();
    expect(await found()).toEqual(["", "", "", "match", "match"]);
    expect(await exploreRows(pipeline, post)).toHaveLength(4);
  });

  test("are checked, and a cursor serves only its own list", async () => {
    const [author, ...fans] = await newActors(pipeline, 3);
    await likeAll(fans, ...(await author.postMany("post ", 2)));
    await pipeline.drain();
    const { next_cursor: cursor } = await page(author, { limit: "1" });
    const refusal = async (query) => (await pipeline.call(author.id, "explore", { query })).body.code;
    expect(await refusal({ country: "France" })).toBe("invalid_request");
    expect(await refusal({ country: "FR", cursor })).toBe("invalid_cursor");
  });
});

test.for([
  ["is deleted", (author, post) => author.remove(post)],
  [
    "is narrowed",
    (author, post) => edit(author, post, { visibility: "followers" }),
    (author, post) => edit(author, post, { visibility: "public" }),
  ],
  [
    "goes private",
    (author) => author.update({ private: true }),
    (author) => author.update({ private: false }),
  ],
  [
    "is suspended",
    (author) => operate(pipeline, "suspendUser", author),
    (author) => operate(pipeline, "restoreUser", author),
  ],
  ["is erased", (author) => author.succeed("eraseMe")],
])("a post that %s leaves at once, even for a follower", async ([, hide, restore]) => {
  const [author, follower, fan] = await newActors(pipeline, 3);
  const post = await author.post("popular");
  await follower.follow(author);
  await likeAll([follower, fan], post);
  await pipeline.drain();
  expect([await explore(follower), await signedOut()]).toEqual([["popular"], ["popular"]]);

  await hide(author, post);
  expect([await explore(follower), await signedOut()]).toEqual([[], []]);
  if (restore) expect(await explore(author)).toEqual([]);
  await pipeline.drain();
  expect(await exploreRows(pipeline, post)).toEqual([]);

  await restore?.(author, post);
  await pipeline.drain();
  expect(await explore(follower)).toEqual(restore ? ["popular"] : []);
});

test("an open group's posts are there, even a private author's, until the group is closed", async () => {
  const [author, ...fans] = await newActors(pipeline, 3);
  await author.update({ private: true });
  const group = await author.succeed("createGroup", { body: { name: "Club", access: "open" } });
  await fans[0].succeed("joinGroup", { params: group });
  await likeAll(fans, await author.post("in the club", { group_id: group.group_id }));
  await pipeline.drain();
  expect(await explore(fans[0])).toEqual(["in the club"]);
  await author.succeed("updateGroup", { params: group, body: { access: "closed" } });
  expect([await explore(fans[0]), await explore(author)]).toEqual([[], []]);
});

test("it leaves out muted accounts and words, and signed out, those who are signed_in_only", async () => {
  const [reader, muted, shy, ...fans] = await newActors(pipeline, 5);
  await likeAll(fans, await muted.post("muted"), await shy.post("shy"), await shy.post("modern art"));
  await reader.mute(muted);
  await reader.succeed("updatePreferences", { body: { muted_words: ["art"] } });
  await shy.update({ signed_in_only: true });
  await pipeline.drain();
  expect([await explore(reader), await signedOut()]).toEqual([["shy"], ["muted"]]);
});

test("a like writes one row for each list when it doubles the engagement, and none otherwise", async () => {
  const [author, ...fans] = await newActors(pipeline, 9);
  const post = await author.post("plain");
  const rows = [];
  for (const fan of fans) {
    await fan.like(post);
    await pipeline.drain();
    rows.push((await exploreRows(pipeline, post)).length);
  }
  expect(rows).toEqual([0, 1, 1, 2, 2, 2, 2, 3]);
});

test("a row that lands after its post has gone is removed", async () => {
  const [author, ...fans] = await newActors(pipeline, 3);
  const post = await author.post("gone");
  await likeAll(fans, post);
  await pipeline.drain();
  const [row] = await exploreRows(pipeline, post);
  await author.remove(post);
  await pipeline.drain();
  await pipeline.ctx.core.put(row);
  await pipeline.drain();
  expect(await exploreRows(pipeline, post)).toEqual([]);
});

test("a container reads a busy list, its top post and that post's author once for many readers", async () => {
  const [author, ...readers] = await newActors(pipeline, 3);
  const post = await author.post("viral");
  const key = { pk: `user#${userKeyOf(author.id)}`, sk: post.post_id };
  await pipeline.ctx.core.update(key, { set: { count: 1000 } });
  await pipeline.drain();
  await page(readers[0]);

  const { core } = (await import("../../../../lambdas/handlers/feed-api.ts")).ctx;
  const spies = [vi.spyOn(core, "query"), vi.spyOn(core, "getAll")];
  onTestFinished(() => vi.restoreAllMocks());
  expect(textsOf(await page(readers[1]))).toEqual(["viral"]);
  const read = JSON.stringify(spies.map(({ mock }) => mock.calls));
  expect(read).toContain(userKeyOf(readers[1].id));
  expect([read.includes("explore#"), read.includes(key.pk)]).toEqual([false, false]);

  pipeline.advance(15_000);
  spies[0].mockImplementation((range, consistency) =>
    range.pk.startsWith("explore#")
      ? Promise.reject(new Error("busy"))
      : Object.getPrototypeOf(core).query.call(core, range, consistency),
  );
  expect(await page(readers[1])).toMatchObject({ items: [{ text: "viral" }], partial: true });
});

test("the hits of three days ago do not crowd out a new post", async () => {
  const [author, ...fans] = await newActors(pipeline, 3);
  for (let n = 0; n < 12; n++) {
    const { post_id } = await postAt(author, "hit", Date.now() - 49 * HOUR);
    await pipeline.ctx.core.update(postKey(post_id), { set: { count: 1024 } });
  }
  await likeAll(fans, await author.post("new"));
  await pipeline.drain();
  const rows = (await pipeline.scan("CoreTableName")).filter(
    ({ kind, ttl }) => kind === "explore" && ttl * 1000 > Date.now(),
  );
  expect(rows).toHaveLength(121);
  expect(await explore(fans[0])).toEqual(["new"]);
});
