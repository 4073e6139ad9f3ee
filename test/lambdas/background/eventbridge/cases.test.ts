import { afterEach, expect, test, vi } from "vitest";
import { publishNotification } from "../../../../lambdas/background/eventbridge/publish-notification.ts";
import { envNames } from "../../../../lambdas/contract/env.ts";
import { userKeyOf } from "../../../../lambdas/contract/ids.ts";
import { copyFrom } from "../../../support/bus-subscriber.ts";
import { newActors } from "../../../support/factories.ts";
import { holdCalls } from "../../../support/hold-calls.ts";
import { usePipeline } from "../../../support/pipeline.ts";

const pipeline = usePipeline({ writesPerMinute: 0 }, { publishEvents: true });
afterEach(() => {
  pipeline.setFaults();
  vi.unstubAllEnvs();
});

const isPublisher = ({ consumer }) => consumer === "publisher";

/** Either the events of notifications, or all the others. */
async function eventsNaming({ id }, { ofNotifications = false } = {}) {
  await pipeline.drain();
  return (await pipeline.events()).filter(
    ({ type, detailJson }) =>
      detailJson.includes(`"${id}"`) && (type === "notification.created") === ofNotifications,
  );
}

const typesOf = (events) => events.map(({ type }) => type);

async function withoutBus(act) {
  vi.stubEnv(envNames.publishEvents, "");
  await act();
  await pipeline.drain();
  vi.unstubAllEnvs();
}

test("a post's event has all that its author wrote, and a like count or a new name makes no other", async () => {
  const [ann] = await newActors(pipeline, 1);
  const body = { text: "Hi #There", geo: { country: "NO", city: "Oslo" }, category: "news" };
  const post = await ann.succeed("createPost", { body });
  await ann.like(post);
  await ann.succeed("updateMe", { body: { name: "Ann" } });
  const events = await eventsNaming(ann);
  expect(typesOf(events)).toEqual(["post.created", "like.added", "user.updated"]);
  const { post_id, created_at } = post;
  expect(events[0].detail).toEqual({
    v: 1,
    id: expect.stringMatching(/^[\w-]{22}$/),
    at: expect.stringMatching(/^\d{4}-.*Z$/),
    post_id,
    author_id: ann.id,
    revision: 1,
    post: {
      ...body,
      post_id,
      created_at,
      kind: "post",
      hashtags: ["there"],
      media_ids: [],
      alt: {},
      content_warning: null,
      link: null,
      poll: null,
      custom: null,
      reply_to: null,
      quote_of: null,
      repost_of: null,
      root_id: null,
      visibility: "public",
      reply_policy: "everyone",
      group_id: null,
      edited_at: null,
    },
  });
});

test("replies, quotes and reposts say what they are, and a repost is no like", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  const { post_id } = await ann.post("hi");
  await bob.succeed("createPost", { body: { text: "reply", reply_to: post_id } });
  await bob.succeed("createPost", { body: { text: "quote", quote_of: post_id } });
  await bob.succeed("repostPost", { params: { post_id } });
  await bob.succeed("unrepostPost", { params: { post_id } });
  const events = await eventsNaming(bob);
  const created = (post) => ({
    type: "post.created",
    detail: { post: { reply_to: null, quote_of: null, repost_of: null, ...post } },
  });
  expect(events).toMatchObject([
    created({ kind: "reply", reply_to: post_id }),
    created({ kind: "post", quote_of: post_id }),
    created({ kind: "repost", repost_of: post_id, text: "" }),
    { type: "post.deleted", detail: { post_id: events[2].detail.post_id } },
  ]);
});

const about = (other) => ({ params: { user_id: other.id } });

test.each([
  ["withdrawn", [], (owner, asker) => asker.unfollow(owner)],
  ["declined", [], (owner, asker) => owner.succeed("declineFollowRequest", about(asker))],
  ["blocked", [], (owner, asker) => owner.block(asker)],
  ["erased", [], (owner) => owner.succeed("eraseMe")],
  ["accepted", ["follow.added"], (owner, asker) => owner.succeed("acceptFollowRequest", about(asker))],
  [
    "let in by going public",
    ["follow.added"],
    (owner) => owner.succeed("updateMe", { body: { private: false } }),
  ],
  [
    "accepted and then removed",
    ["follow.added", "follow.removed"],
    async (owner, asker) => {
      await owner.succeed("acceptFollowRequest", about(asker));
      await owner.succeed("removeFollower", about(asker));
    },
  ],
])("a request to follow that is %s gives %j", async (_, types, answer) => {
  const [owner, asker] = await newActors(pipeline, 2);
  await owner.succeed("updateMe", { body: { private: true } });
  await asker.follow(owner);
  expect(await eventsNaming(asker)).toEqual([]);
  await answer(owner, asker);
  const detail = { follower_id: asker.id, followee_id: owner.id };
  expect(await eventsNaming(asker)).toMatchObject(types.map((type) => ({ type, detail })));
});

test("each field of a profile gives user.updated when it changes, and only then", async () => {
  const [ann] = await newActors(pipeline, 1);
  const changes = [
    { handle: "ann_bus" },
    { bio: "Hi" },
    { custom: { a: 1 } },
    { private: true },
    { bio: null },
  ];
  for (const [n, body] of changes.entries()) {
    for (const _ of ["once", "again"]) await ann.succeed("updateMe", { body });
    expect(typesOf(await eventsNaming(ann))).toEqual(Array(n + 1).fill("user.updated"));
  }
});

test("likes and unlikes within one millisecond get versions that order them", async () => {
  const [ann] = await newActors(pipeline, 1);
  const post = await ann.post("hi");
  for (const act of [ann.like, ann.unlike, ann.like, ann.unlike, ann.like]) {
    await act(post);
    pipeline.advance(-1);
  }
  const versions = (await eventsNaming(ann)).flatMap(({ detail }) => detail.version ?? []);
  expect(versions).toEqual([0, 1, 2, 3, 4].map((n) => versions[0] + n));
});

test("an edit, a like and a profile whose replies are lost have one event each", async () => {
  const [ann] = await newActors(pipeline, 1);
  const post = await ann.post("hi");
  const rename = () => ann.succeed("updateMe", { body: { name: "Ann" } });
  for (const act of [() => ann.edit(post, "hello"), () => ann.like(post), rename]) {
    pipeline.setFaults({ rules: [{ kind: "timeout", operation: "UpdateItem", table: "core", times: 1 }] });
    await act();
  }
  expect(typesOf(await eventsNaming(ann))).toEqual([
    "post.created",
    "post.edited",
    "like.added",
    "user.updated",
  ]);
});

test.each([
  ["stands", false],
  ["gives way to a new follow", true],
])("an unfollow that overtakes a slow import %s", async (_, followsAgain) => {
  const [ann, bob] = await newActors(pipeline, 2);
  await pipeline.submit({ type: "follows.submitted", followee_id: bob.id, follower_ids: [ann.id] });
  await pipeline.drain(({ consumer }) => consumer === "ingest");
  const held = holdCalls([{ operation: "BatchExecuteStatement", text: "ties#" }]);
  const importing = pipeline.run(pipeline.pending.splice(0));
  const release = await held;
  await ann.follow(bob);
  await ann.unfollow(bob);
  await pipeline.drain();
  release();
  await importing;
  if (followsAgain) await ann.follow(bob);

  const events = await eventsNaming(ann);
  expect((await ann.succeed("getUser", { params: { user_id: bob.id } })).following).toBe(followsAgain);
  for (const order of [events, events.toReversed()])
    expect(copyFrom(order).follows).toEqual(followsAgain ? [`${ann.id} ${bob.id}`] : []);
});

test("two users who are erased at once still lose their follows of each other", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  await Promise.all([ann.follow(bob), bob.follow(ann)]);
  await Promise.all([ann.succeed("eraseMe"), bob.succeed("eraseMe")]);
  const events = await eventsNaming(ann);
  expect(typesOf(events).filter((type) => type === "follow.added")).toHaveLength(2);
  expect(copyFrom(events).follows).toEqual([]);
});

test("a follow from before the bus stores no id, and its end finds the ids on the accounts", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  await withoutBus(() => ann.follow(bob));
  const rows = (await pipeline.scan("CoreTableName")).filter(({ kind }) => kind !== "account");
  expect(JSON.stringify(rows)).not.toContain(`"${ann.id}"`);
  await bob.block(ann);
  expect(await eventsNaming(ann)).toMatchObject([
    { type: "follow.removed", detail: { follower_id: ann.id, followee_id: bob.id } },
  ]);
});

test("a notification keeps its id on a repeat, and is not sent without a bus or from an erased account", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  const notify = (cause) =>
    publishNotification(pipeline.ctx, {
      recipient: userKeyOf(ann.id),
      type: "follow",
      actor: userKeyOf(bob.id),
      at: 0,
      cause,
    });
  for (const cause of [1, 1, 2]) await notify(cause);
  await withoutBus(() => notify(3).then(() => pipeline.collect()));
  await bob.succeed("eraseMe");
  await notify(4);
  const details = (await eventsNaming(ann, { ofNotifications: true })).map(({ detail }) => detail);
  expect(details).toMatchObject(
    Array(3).fill({ user_id: ann.id, type: "follow", actor_id: bob.id, post_id: null }),
  );
  expect(new Set(details.map(({ id }) => id)).size).toBe(2);
});

test("each activity that notifies has one event, grouped or not, though every message comes twice", async () => {
  const [ann, bob, cara, muted] = await newActors(pipeline, 4);
  await ann.update({ handle: "notified_ann" });
  await ann.mute(muted);
  const post = await ann.post("hello");
  for (const user of [ann, bob, cara, muted]) await user.like(post);
  await bob.repost(post);
  await bob.follow(ann);
  const [reply, quote] = [await bob.reply(post, "hi"), await bob.quote(post, "look")];
  const mention = await bob.post("@notified_ann");
  await pipeline.collect();
  await pipeline.run(pipeline.pending.filter(({ consumer }) => consumer === "relay").toReversed());
  await pipeline.drain();
  await ann.update({ private: true });
  await cara.follow(ann);

  const events = await eventsNaming(ann, { ofNotifications: true });
  const distinct = [...new Map(events.map(({ detail }) => [detail.id, detail])).values()];
  expect(events.length).toBeGreaterThan(distinct.length);
  expect(
    distinct.map(({ user_id, type, actor_id, post_id }) => [user_id, type, actor_id, post_id]).sort(),
  ).toEqual(
    [
      [ann.id, "like", bob.id, post.post_id],
      [ann.id, "like", cara.id, post.post_id],
      [ann.id, "repost", bob.id, post.post_id],
      [ann.id, "reply", bob.id, reply.post_id],
      [ann.id, "quote", bob.id, quote.post_id],
      [ann.id, "mention", bob.id, mention.post_id],
      [ann.id, "follow", bob.id, null],
      [ann.id, "follow_request", cara.id, null],
    ].sort(),
  );
});

test("entries that the bus throttles are put off, and the others are not sent again", async () => {
  const [ann] = await newActors(pipeline, 1);
  for (const text of ["early", "held up", "also early"]) await ann.post(text);
  await pipeline.drain(isPublisher);
  pipeline.setFaults({ rules: [{ kind: "throttle", service: "events", contains: "held up" }] });
  expect(await pipeline.run(pipeline.pending.splice(0), 200)).toBe(true);
  pipeline.setFaults();
  // The longest that a message is put off.
  pipeline.advance(3000);
  expect((await eventsNaming(ann)).map(({ detail }) => detail.post.text)).toEqual([
    "early",
    "also early",
    "held up",
  ]);
});

test("entries are cut into calls that keep within the bus's size limit", async () => {
  const { Bus } = await import("../../../../lambdas/background/eventbridge/bus.ts");
  const entries = Array.from({ length: 10 }, () => ({
    type: "large",
    json: `{"text":"${"é".repeat(20_000)}"}`,
  }));
  expect(await new Bus().put(entries)).toEqual({ unsent: [], refused: new Map() });
  expect(typesOf(await pipeline.events()).filter((type) => type === "large")).toHaveLength(10);
});
