import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test } from "vitest";
import { userKeyOf } from "../../../../lambdas/contract/ids.ts";
import { currentThreshold } from "../../../../lambdas/feed/fan-out/delivery-store.ts";
import { readHiddenTags } from "../../../../lambdas/trends/store/hidden-tags.ts";
import { actor, makeCelebrity, newActors, newUserIds, textsOf } from "../../../support/factories.ts";
import { copyWrites, holdCalls } from "../../../support/hold-calls.ts";
import { usePipeline } from "../../../support/pipeline.ts";
import { likerKey } from "../../../support/stored.ts";

// One case of each kind that the fault sweep looks for, here over the real wire.

const pipeline = usePipeline({ celebrityThreshold: 2, writesPerMinute: 0 });
afterEach(() => pipeline.setFaults());

/** Starts `slow`, and runs `meanwhile` and all that follows from it while the calls that `aims` pick are on their way. */
async function overtake(aims, slow, meanwhile) {
  const held = holdCalls(aims);
  const running = slow();
  const release = await held;
  await meanwhile();
  await pipeline.drain();
  release();
  const result = await running;
  await pipeline.drain();
  return result;
}

const runPending = (consumer) => async () => {
  await pipeline.drain((step) => step.consumer === consumer);
  return pipeline.run(pipeline.pending.splice(0));
};
const rowsNaming = async ({ id }) =>
  (await pipeline.scan("CoreTableName")).filter(({ pk, sk }) => (pk + sk).includes(userKeyOf(id)));
const likeCount = async (user, post) => (await user.read(post)).like_count;

test("an import that an unfollow overtakes leaves it unfollowed, and a new follow is delivered", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  await pipeline.submit({ type: "follows.submitted", followee_id: bob.id, follower_ids: [ann.id] });
  await overtake([{ operation: "BatchExecuteStatement", text: "ties#" }], runPending("ingest"), async () => {
    await ann.follow(bob);
    await ann.unfollow(bob);
  });
  const seenByAnn = () => ann.succeed("getUser", { params: { user_id: bob.id } });
  expect(await seenByAnn()).toMatchObject({ following: false, follower_count: 0 });

  await ann.page();
  await ann.follow(bob);
  await bob.post("new");
  await pipeline.drain();
  expect([await seenByAnn(), await ann.feed()]).toMatchObject([
    { following: true, follower_count: 1 },
    ["new"],
  ]);
});

test("a like, block, mute and marker in flight do not outlive an erasure, even if the user has returned", async () => {
  const [ann, bob, cy] = await newActors(pipeline, 3);
  const post = await bob.post("hi");
  await overtake(
    [{ pk: "likes#" }, { sk: "block#" }, { sk: "mute#" }, { pk: "marker#" }].map((aim) => ({
      ...aim,
      operation: "UpdateItem",
    })),
    () =>
      Promise.all([
        ann.like(post),
        ann.block(cy),
        ann.mute(bob),
        ann.succeed("setMarker", { body: { post_id: post.post_id } }),
      ]),
    async () => {
      await ann.succeed("eraseMe");
      await pipeline.drain();
      await ann.me();
    },
  );
  expect((await rowsNaming(ann)).map(({ kind }) => kind)).toEqual(["account"]);
  expect(await ann.read(post)).toMatchObject({ like_count: 0, liked: false });
});

test.each([
  ["its range", 0, (post) => ({ pk: `count#likes#${post.post_id}` })],
  ["a sum of ranges", 4400, (post) => ({ pk: `count#likes#${post.post_id}#`, sk: "" })],
])("a like is counted though two answers are lost while %s is saved", async (_, earlier, aimAt) => {
  const [ann, bob] = await newActors(pipeline, 2);
  const post = await bob.post("hi");
  const { pk } = likerKey(ann.id, post);
  const neighbours = newUserIds(earlier)
    .map((id) => likerKey(id, post))
    .filter((key) => key.pk === pk);
  await pipeline.ctx.core.putAll(neighbours);
  await ann.like(post);
  await pipeline.drain();
  await ann.unlike(post);
  await pipeline.drain();

  await ann.like(post);
  await pipeline.drain(({ event }) =>
    event.body?.includes(earlier > 0 ? "count.sum" : "counted-row.changed"),
  );
  const lost = { kind: "timeout", operation: "UpdateItem", times: 1, ...aimAt(post) };
  pipeline.setFaults({ rules: [lost, { ...lost, after: 1 }] });
  await pipeline.drain();
  expect(await likeCount(bob, post)).toBe(neighbours.length + 1);
});

test("a liker who is listed after the unlike is taken off again", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  const post = await bob.post("hi");
  await ann.like(post);
  await overtake([{ operation: "PutItem", pk: "likers#" }], runPending("upkeep"), () => ann.unlike(post));
  expect(await likeCount(bob, post)).toBe(0);
  expect((await rowsNaming(ann)).filter(({ kind }) => kind === "member")).toEqual([]);
});

test("a poll that takes longer than the next one looks back skips no celebrity's post", async () => {
  const [ann, star] = await newActors(pipeline, 2);
  await ann.follow(star);
  await makeCelebrity(pipeline, star, 3);
  await ann.page();
  pipeline.advance(10_000);
  const { poll_cursor } = await ann.page();
  pipeline.advance(2000);
  const slow = await overtake(
    [{ operation: "Query", pk: "reader#" }],
    () => ann.page({ since: poll_cursor }),
    async () => {
      // The request's other call, which reads the change log, must be over first.
      await sleep(100);
      await star.post("news");
      await pipeline.drain();
      pipeline.advance(7000);
    },
  );
  expect(textsOf([slow, await ann.page({ since: slow.poll_cursor })])).toEqual(["news"]);
});

test("an edit takes a post's row out of a dropped tag, and only the first 30 tags have rows", async () => {
  const [ann] = await newActors(pipeline, 1);
  const post = await ann.post("#first #second");
  const tagRows = async () => {
    await pipeline.drain();
    return (await pipeline.scan("CoreTableName")).filter(
      ({ pk, sk }) => pk.startsWith("tag#") && sk === post.post_id,
    ).length;
  };
  expect(await tagRows()).toBe(2);
  const tags = Array.from({ length: 150 }, (_, n) => `t${n}`);
  expect((await ann.edit(post, `#${tags.join(" #")}`)).hashtags).toEqual(tags);
  expect(await tagRows()).toBe(30);
  const listed = async (tag) => (await ann.succeed("listHashtagPosts", { params: { tag } })).items.length;
  expect([await listed("t29"), await listed("t30"), await listed("first")]).toEqual([1, 0, 0]);
  await ann.succeed("eraseMe");
  expect(await tagRows()).toBe(0);
});

test.each([
  ["declineFollowRequest", true],
  ["removeFollower", false],
])("%s just after going public meets a follower, not a request", async (operation, following) => {
  const [ann, bob] = await newActors(pipeline, 2);
  await bob.succeed("updateMe", { body: { private: true } });
  await ann.follow(bob);
  await pipeline.drain();
  await bob.succeed("updateMe", { body: { private: false } });
  await bob.succeed(operation, { params: { user_id: ann.id } });
  await pipeline.drain();
  expect(await ann.succeed("getUser", { params: { user_id: bob.id } })).toMatchObject({
    following,
    requested: false,
  });
});

const operate = (operation, request) => async () => {
  expect((await pipeline.call("operator", operation, { ...request, admin: true })).status).toBe(204);
};
const [hide, unhide] = ["hideHashtag", "unhideHashtag"].map((name) =>
  operate(name, { params: { tag: "spam" } }),
);
const override = operate("overrideThreshold", { body: { threshold: 9, seconds: 60 } });
const reset = operate("resetThreshold");
const hiddenTags = async () => [...(await readHiddenTags(pipeline.ctx, "strong"))];
const threshold = () => currentThreshold(pipeline.ctx, Date.now());

test.each([
  ["hiding a tag", hide, unhide, hiddenTags, []],
  ["unhiding a tag", unhide, hide, hiddenTags, ["spam"]],
  ["ending an override", reset, override, threshold, 9],
  ["overriding the threshold", override, reset, threshold, 2],
])("%s does not come back after the operator has undone it", async (_, act, undo, read, expected) => {
  await undo();
  const landAgain = await copyWrites(act);
  expect(await read()).not.toEqual(expected);
  await undo();
  await landAgain();
  expect(await read()).toEqual(expected);
});

test("a celebrity who is erased and signs in again is not unknown to a container that saw them erased", async () => {
  const [ann, star] = await newActors(pipeline, 2);
  await makeCelebrity(pipeline, star, 3);
  const timeline = () => pipeline.call(ann.id, "listUserPosts", { params: { user_id: star.id } });
  await star.succeed("eraseMe");
  await pipeline.drain();
  expect((await timeline()).status).toBe(404);
  await star.me();
  expect(await timeline()).toMatchObject({ status: 200, body: { items: [] } });
});

test("a rebuild mends what release 1 could leave behind", async () => {
  const [ann, bob, gone] = await newActors(pipeline, 3);
  const [annKey, bobKey, goneKey] = [ann, bob, gone].map(({ id }) => userKeyOf(id));
  const post = await bob.post("untagged");
  await gone.succeed("eraseMe");
  await pipeline.drain();
  const { tagRowKey } = await import("../../../../lambdas/posts/hashtags/hashtag-store.ts");
  const { repairTasksOf } = await import("../../../../lambdas/background/tasks/repair-tasks.ts");
  const ghosts = [
    likerKey(ann.id, post),
    tagRowKey("dropped", post.post_id),
    { pk: `ties#${bobKey}`, sk: `blocker#${annKey}`, kind: "blocker" },
    { pk: `likes#${goneKey}`, sk: post.post_id, kind: "like" },
    { pk: `ties#${goneKey}`, sk: `mute#${bobKey}`, kind: "mute" },
    { pk: `marker#${goneKey}`, sk: "marker", postId: post.post_id, updatedAt: 1 },
    { pk: `affinity#${goneKey}`, sk: "affinity", version: 2, likes: {} },
  ];
  const unlistedFollow = { pk: `ties#${annKey}`, sk: `follow#${bobKey}`, state: "active", version: 1 };
  await pipeline.ctx.core.putAll([...ghosts, unlistedFollow]);
  await pipeline.collect();
  pipeline.pending.length = 0;

  const ofThisTest = (await pipeline.scan("CoreTableName")).filter(({ pk, sk }) =>
    [annKey, bobKey, goneKey].some((key) => (pk + sk).includes(key)),
  );
  await pipeline.ctx.queues.send("upkeepQueue", repairTasksOf(ofThisTest));
  await pipeline.drain();
  expect(await pipeline.ctx.core.getAll(ghosts, "strong")).toEqual([]);
  await bob.post("delivered");
  await pipeline.drain();
  expect(await ann.feed()).toEqual(["delivered", "untagged"]);
  expect([await likeCount(bob, post), (await actor(pipeline, bob.id).me()).follower_count]).toEqual([0, 1]);
});
