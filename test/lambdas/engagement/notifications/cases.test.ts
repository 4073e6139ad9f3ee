import { describe, expect, test } from "vitest";
import { repairTasksOf } from "../../../../lambdas/background/tasks/repair-tasks.ts";
import { userKeyOf } from "../../../../lambdas/contract/ids.ts";
import { positionOf } from "../../../../lambdas/engagement/notifications/notification.ts";
import { positionCodec } from "../../../../lambdas/reading/notification-pages.ts";
import { newActors } from "../../../support/factories.ts";
import { holdCalls } from "../../../support/hold-calls.ts";
import { briefly, notifiedActors } from "../../../support/notifications.ts";
import { usePipeline } from "../../../support/pipeline.ts";

const pipeline = usePipeline({ writesPerMinute: 0 });
const users = (count) => notifiedActors(pipeline, count);
const DAY_MS = 86_400_000;

/** The user's list once all is idle. Every case also holds the count to it. */
async function listOf(user) {
  await pipeline.drain();
  const items = await user.notifications();
  expect(await user.unread()).toBe(Math.min(100, items.filter(({ unread }) => unread).length));
  return items;
}

const briefListOf = async (user) => briefly(await listOf(user));

async function itemsNaming({ id }) {
  return (await pipeline.scan("CoreTableName")).filter((item) =>
    JSON.stringify(item).includes(userKeyOf(id)),
  );
}

async function rebuildAround(user) {
  await pipeline.ctx.queues.send("upkeepQueue", repairTasksOf(await itemsNaming(user)));
  await pipeline.drain();
}

describe("posts", () => {
  test("an address or a link mentions nobody, and nor does the author's own handle", async () => {
    const [ann, bob, cara] = await users(3);
    const post = await ann.post(`https://example.org/${bob.at} mail${bob.at}.example ${cara.at}. ${ann.at}`);
    expect(await listOf(cara)).toEqual([
      {
        id: expect.any(String),
        group_id: null,
        type: "mention",
        post_id: post.post_id,
        actors: [post.author],
        actor_count: 1,
        created_at: post.created_at,
        unread: true,
      },
    ]);
    expect([await listOf(ann), await listOf(bob)]).toEqual([[], []]);
  });

  test("edits notify each user once, from when they are first mentioned", async () => {
    const [ann, bob, cara] = await users(3);
    const post = await ann.post(`helo ${bob.at}`);
    await bob.follow(cara);
    for (const user of [bob, cara]) await user.markRead((await listOf(user))[0]);
    await ann.edit(post, `helo ${bob.at} ${cara.at}`);
    const [mention] = await listOf(cara);
    await ann.edit(post, `hello ${bob.at} ${cara.at}`);
    expect(await listOf(bob)).toMatchObject([{ type: "mention", unread: false }]);
    expect(await listOf(cara)).toMatchObject([
      { ...mention, type: "mention", unread: true },
      { type: "follow" },
    ]);

    await ann.edit(post, `hello ${cara.at}`);
    expect(await listOf(bob)).toEqual([]);
  });

  test("one post is a reply, or else a quote, or else a mention", async () => {
    const [ann, bob, cara] = await users(3);
    const [anns, bobs] = [await ann.post("one"), await bob.post("two")];
    await cara.post(`${ann.at} ${bob.at}`, { reply_to: anns.post_id, quote_of: bobs.post_id });
    await cara.post("both", { reply_to: anns.post_id, quote_of: anns.post_id });
    expect(await briefListOf(ann)).toEqual(Array(2).fill(["reply", cara.id]));
    expect(await briefListOf(bob)).toEqual([["quote", cara.id]]);
  });

  test("no badge is left by a reply from a muted account, or by a mention that was deleted", async () => {
    const [ann, dan, eve, fay] = await users(4);
    await dan.reply(await ann.post("hello"), "hi");
    const mention = await eve.post(ann.at);
    await fay.follow(ann);
    expect(await listOf(ann)).toHaveLength(3);
    await ann.mute(dan);
    await eve.remove(mention);
    // The rule is asked on every read, so neither waits for the background.
    expect(await ann.unread()).toBe(1);
    expect(await briefListOf(ann)).toEqual([["follow", fay.id]]);
  });

  test("a private account's mention shows only while its recipient follows it", async () => {
    const [ann, bob] = await users(2);
    await ann.update({ private: true });
    await ann.post(bob.at);
    await bob.follow(ann);
    expect(await listOf(bob)).toEqual([]);
    const [request] = await listOf(ann);
    expect(request).toMatchObject({ type: "follow_request", post_id: null });

    await ann.markRead(request);
    await ann.accept(bob);
    expect(await briefListOf(bob)).toEqual([
      ["follow_accepted", ann.id],
      ["mention", ann.id],
    ]);
    expect(await listOf(ann)).toMatchObject([{ type: "follow", unread: false }]);
  });
});

describe("a group", () => {
  test("is one entry of 60 after five likes and unlikes, and finds older actors when the recent ones go", async () => {
    const [ann, bob] = await users(2);
    const others = await newActors(pipeline, 59);
    const post = await ann.post("popular");
    for (const other of others) await other.like(post);
    for (let round = 0; round < 5; round++) {
      await bob.unlike(post);
      await bob.like(post);
      if (round === 2) await pipeline.drain();
    }
    await ann.like(post);
    const items = await listOf(ann);
    expect(items).toMatchObject([{ type: "like", post_id: post.post_id, actor_count: 60 }]);
    expect(briefly(items)).toEqual([["like", bob.id, others[58].id, others[57].id]]);

    for (const user of [bob, ...others.slice(40)]) await user.unlike(post);
    expect(await briefListOf(ann)).toEqual([["like", others[39].id, others[38].id, others[37].id]]);
    expect((await listOf(ann))[0].actor_count).toBe(40);

    for (const user of others.slice(31, 40)) await ann.mute(user);
    expect(await briefListOf(ann)).toEqual([["like", others[30].id]]);
    await ann.block(others[30]);
    expect(await briefListOf(ann)).toEqual([["like", others[29].id, others[28].id, others[27].id]]);
    await ann.unmute(others[35]);
    expect(await briefListOf(ann)).toEqual([["like", others[35].id, others[29].id, others[28].id]]);
    expect((await listOf(ann))[0].actor_count).toBe(40);
  });

  test("is moved up and made unread by a new actor, but not by a repeated like or by the author's own", async () => {
    const [ann, bob, cara] = await users(3);
    const post = await ann.post("hello");
    await bob.like(post);
    await bob.repost(post);
    const [repost, like] = await listOf(ann);
    await ann.markRead(repost);
    await bob.like(post);
    await ann.like(post);
    await ann.repost(post);
    expect(await listOf(ann)).toEqual([repost, like].map((item) => ({ ...item, unread: false })));

    await cara.like(post);
    await pipeline.drain();
    // The id holds the position that the entry had when it was listed.
    await ann.markRead(like);
    expect(await listOf(ann)).toMatchObject([
      { type: "like", actor_count: 2, unread: true },
      { type: "repost", actor_count: 1, unread: false },
    ]);
  });

  test("costs at most 11 read and 7 write units a like, with the count", async () => {
    const [ann, ...fans] = await users(4);
    const post = await ann.post("short");
    for (const fan of fans) {
      await pipeline.drain();
      const before = pipeline.usage().total;
      await fan.like(post);
      await pipeline.drain();
      const after = pipeline.usage().total;
      // The second like also puts the post in explore, which is one row and the two reads that check it.
      const exploreRows = Number(fan === fans[1]);
      expect(after.read_units - before.read_units).toBeLessThanOrEqual(11 + 2 * exploreRows);
      // This stack has no limit on writes, whose counter would be the seventh.
      expect(after.write_units - before.write_units).toBeLessThanOrEqual(6 + exploreRows);
    }
    expect(await listOf(ann)).toMatchObject([{ type: "like", actor_count: 3 }]);
  });

  test("is not set back by any of its events, when they all come again in reverse", async () => {
    const [ann, bob, cara] = await users(3);
    const post = await ann.post("hello");
    const handled = [];
    for (const [fan, act] of [
      [bob, "like"],
      [cara, "like"],
      [bob, "unlike"],
      [bob, "like"],
      [ann, "like"],
    ]) {
      await fan[act](post);
      await pipeline.drain((step) => !handled.includes(step) && !handled.push(step));
    }
    const list = await listOf(ann);
    expect(briefly(list)).toEqual([["like", cara.id, bob.id]]);
    for (const step of handled.filter(({ consumer }) => consumer === "upkeep").reverse())
      await pipeline.run([step]);
    expect(await listOf(ann)).toEqual(list);
    expect((await ann.read(post)).like_count).toBe(3);
  });

  test("is exact though every cheap read is stale", async () => {
    const [ann] = await users(1);
    const fans = await newActors(pipeline, 12);
    const post = await ann.post("hello");
    await pipeline.drain();
    pipeline.setFaults({ rules: [{ kind: "stale", ms: 60_000 }] });
    for (const fan of fans) await fan.like(post).then(() => pipeline.drain());
    pipeline.setFaults();
    expect(await listOf(ann)).toMatchObject([{ actor_count: 12 }]);
    expect(await briefListOf(ann)).toEqual([["like", fans[11].id, fans[10].id, fans[9].id]]);
  });

  test("is not set back by a reconciler that was slow to write", async () => {
    const [ann, bob] = await users(2);
    const post = await ann.post("hello");
    await pipeline.drain();
    await bob.like(post);
    const held = holdCalls([{ operation: "UpdateItem", pk: "user#" }]);
    const slow = pipeline.drain();
    const release = await held;
    await bob.unlike(post);
    await pipeline.drain();
    release();
    await slow;
    expect(await listOf(ann)).toEqual([]);
  });
});

describe("the read mark", () => {
  test("does not move back when an earlier write lands late", async () => {
    const [ann, bob, cara] = await users(3);
    for (const user of [bob, cara]) await user.follow(ann);
    const [newer, older] = await listOf(ann);
    const held = holdCalls([{ operation: "UpdateItem", pk: "notifications#" }]);
    const late = ann.markRead(older);
    const release = await held;
    await ann.markRead(newer);
    release();
    await late;
    expect(await listOf(ann)).toMatchObject([{ unread: false }, { unread: false }]);
  });

  test("takes only the id of one of the caller's notifications", async () => {
    const [ann, bob] = await users(2);
    await ann.follow(bob);
    const recipient = userKeyOf(ann.id);
    const tomorrow = positionOf({ type: "follow", recipient, actors: [recipient], at: Date.now() + DAY_MS });
    for (const up_to of [
      undefined,
      7,
      "",
      "nonsense",
      (await listOf(bob))[0].id,
      positionCodec(recipient).encode(tomorrow),
    ]) {
      const { status, body } = await pipeline.call(ann.id, "markNotificationsRead", { body: { up_to } });
      expect([status, body.code, body.detail]).toEqual([
        400,
        "invalid_request",
        expect.stringContaining("up_to"),
      ]);
    }
  });
});

test("the count stops at 100, while the list goes on", async () => {
  const [ann, bob] = await users(2);
  for (let n = 0; n < 101; n++) await bob.post(ann.at);
  expect(await listOf(ann)).toHaveLength(101);
  expect(await ann.notifications("7")).toHaveLength(101);
});

describe("a rebuild", () => {
  test("notifies of nothing that was imported, or done before the upgrade", async () => {
    const [ann, bob, cara] = await users(3);
    const post = await ann.post("hello");
    const [annKey, bobKey] = [ann, bob].map(({ id }) => userKeyOf(id));
    await pipeline.ctx.core.putAll([
      { pk: `likes#${bobKey}`, sk: post.post_id, kind: "like" },
      { pk: `ties#${bobKey}`, sk: `follow#${annKey}`, kind: "follow", state: "pending", version: Date.now() },
    ]);
    await pipeline.submit({ type: "follows.submitted", followee_id: ann.id, follower_ids: [cara.id] });
    const record = { type: "post.submitted", author_id: cara.id, text: ann.at, reply_to: post.post_id };
    await pipeline.submit({ ...record, id: "old", created_at: new Date().toISOString() });
    await pipeline.drain();
    await bob.like(post);
    for (const user of [bob, cara]) await user.follow(ann);
    await rebuildAround(ann);
    expect(await ann.read(post)).toMatchObject({ like_count: 1, reply_count: 1 });
    expect(await ann.me()).toMatchObject({ follower_count: 2 });
    expect(await listOf(ann)).toEqual([]);

    await pipeline.submit({ ...record, id: "live" });
    expect(await briefListOf(ann)).toEqual([["reply", cara.id]]);
  });

  test("brings back lost rows, and removes those that nothing calls for", async () => {
    const [ann, bob] = await users(2);
    const post = await ann.post("hello");
    await bob.like(post);
    await bob.reply(post, "hi");
    await bob.follow(ann);
    const before = await listOf(ann);
    const rows = (await itemsNaming(ann)).filter(({ kind }) => kind === "notification");
    const follow = rows.find(({ sk }) => sk.includes("#follow#"));
    await pipeline.ctx.core.deleteAll(rows);
    await pipeline.ctx.core.put({ ...follow, sk: follow.sk.replace("follow", "follow_request") });
    await pipeline.collect();
    pipeline.pending.length = 0;
    await rebuildAround(ann);
    expect(await listOf(ann)).toEqual(before);
  });
});

describe("an erasure", () => {
  const rowsOf = async (user) =>
    (await itemsNaming(user)).filter(({ pk }) => pk === `notifications#${userKeyOf(user.id)}`);

  test("removes a user's notifications, and takes them out of others', for good", async () => {
    const [ann, bob, cara] = await users(3);
    const [anns, bobs] = [await ann.post(bob.at), await bob.post(ann.at)];
    await cara.like(anns);
    for (const [user, other, post] of [
      [ann, bob, bobs],
      [bob, ann, anns],
    ]) {
      await user.follow(other);
      await user.like(post);
      await user.repost(post);
      await user.reply(post, "hi");
    }
    await bob.markRead((await listOf(bob))[0]);
    expect((await rowsOf(bob)).filter(({ kind }) => kind)).toHaveLength(6);

    await bob.succeed("eraseMe");
    await pipeline.drain();
    expect((await itemsNaming(bob)).filter(({ kind }) => /notification|read-mark/.test(kind))).toEqual([]);
    await bob.me();
    await rebuildAround(bob);
    expect(await rowsOf(bob)).toEqual([]);
    expect(await listOf(ann)).toMatchObject([
      { type: "like", actors: [{ user_id: cara.id }], actor_count: 1 },
    ]);
  });

  test("is not outlived by a notification or a mark that lands after it", async () => {
    const [ann, bob] = await users(2);
    await bob.follow(ann);
    const [follow] = await listOf(ann);
    await bob.post(ann.at);
    const held = holdCalls(
      ["PutItem", "UpdateItem"].map((operation) => ({ operation, pk: "notifications#" })),
    );
    const late = Promise.all([pipeline.drain(), ann.markRead(follow)]);
    const release = await held;
    await ann.succeed("eraseMe");
    await pipeline.drain();
    release();
    await late;
    await pipeline.drain();
    expect(await rowsOf(ann)).toEqual([]);
  });
});

test("a notification is kept for 90 days from its last activity", async () => {
  const [ann, bob, cara] = await users(3);
  const post = await ann.post("hello");
  await bob.like(post);
  await bob.follow(ann);
  const [follow] = await listOf(ann);
  const row = (await itemsNaming(ann)).find(
    ({ kind, sk }) => kind === "notification" && sk.includes("#follow#"),
  );
  expect(row.ttl).toBe(Math.ceil((Date.parse(follow.created_at) + 90 * DAY_MS) / 1000));

  pipeline.advance(90 * DAY_MS - 60_000);
  await cara.like(post);
  expect(await listOf(ann)).toHaveLength(2);
  pipeline.advance(60_000);
  expect(await briefListOf(ann)).toEqual([["like", cara.id, bob.id]]);
  expect((await ann.succeed("listNotifications", { query: { cursor: follow.id } })).items).toEqual([]);
});
