import { PublishCommand, SNSClient } from "@aws-sdk/client-sns";
import { afterEach, describe, expect, test, vi } from "vitest";
import { snsMessageOf } from "../../lambdas/background/push/sns-message.ts";
import { pushLimits } from "../../lambdas/contract/push.ts";
import { copyWrites } from "../support/hold-calls.ts";
import { usePipeline } from "../support/pipeline.ts";
import { newUsers } from "../support/preferences.ts";

const pipeline = usePipeline({ writesPerMinute: 0 }, { publishEvents: true, push: true });

const published = { ...pushLimits };
afterEach(() => {
  pipeline.setFaults();
  vi.restoreAllMocks();
  Object.assign(pushLimits, published);
});

const isPusher = ({ consumer }) => consumer === "pusher";

let seen = 0;

/** Runs the background work, and returns the pushes that no earlier call has returned. */
async function newPushes() {
  await pipeline.drain();
  const pushes = (await pipeline.pushes()).slice(seen);
  seen += pushes.length;
  return pushes;
}

const shown = async () => (await newPushes()).map(({ title, body }) => `${title}: ${body}`).sort();
const tokens = async () => (await newPushes()).map(({ token }) => token).sort();
const hasEndpoint = (token) => pipeline.snsEndpoints().some((each) => each.token === token);
const failSns = (rule) => pipeline.setFaults({ rules: [{ service: "sns", ...rule }] });

/** Ann has a phone whose token is her id. */
async function newScene(others = 1) {
  const [ann, bob, ...rest] = await newUsers(pipeline, 1 + others);
  await ann.register(ann.id);
  await bob.update({ name: "Bob" });
  return { ann, bob, rest, ping: (text = "hi", fields = {}) => bob.post(`${ann.at} ${text}`, fields) };
}

describe("a push", () => {
  test("reaches each device with its text, badge, collapse key and data", async () => {
    const { ann, bob } = await newScene();
    const android = `dQw4:APA91b${"x".repeat(4000)}`;
    await ann.register(android, "fcm");
    await bob.follow(ann);
    const [follow] = await newPushes();
    const { post_id } = await bob.reply(await ann.post("hello"), "hi\nthere");
    const pushes = (await newPushes()).sort((a, b) => a.platform.localeCompare(b.platform));
    const alike = {
      title: "Bob",
      body: "Replied to you: hi there",
      badge: 2,
      collapse_key: pushes[0].collapse_key,
      data: { type: "reply", post_id, actor_id: bob.id, user_id: ann.id, unread_count: "2" },
    };
    expect(pushes).toEqual([
      { ...alike, token: ann.id, platform: "apns" },
      { ...alike, token: android, platform: "fcm" },
    ]);
    expect(alike.collapse_key).toMatch(/^[\w-]{22}$/);
    expect(alike.collapse_key).not.toBe(follow.collapse_key);
  });

  test("has no text that is not public or is behind a warning, and no secret group's name", async () => {
    const { ann, bob, ping } = await newScene();
    await ping("psst", { visibility: "mentioned" });
    await ping("psst", { content_warning: "psst" });
    await bob.reply(await ann.post("psst", { visibility: "mentioned", text: `${bob.at} psst` }), "psst");
    for (const [name, access] of [
      ["Psst", "secret"],
      ["Runners", "closed"],
    ]) {
      const { group_id } = await bob.succeed("createGroup", { body: { name, access } });
      await bob.succeed("setGroupMember", {
        params: { group_id, user_id: ann.id },
        body: { role: "invited" },
      });
    }
    expect(await shown()).toEqual([
      "Bob: Invited you to Runners",
      "Bob: Invited you to a group",
      "Bob: Mentioned you",
      "Bob: Mentioned you",
      "Bob: Replied to you",
    ]);
  });

  test.for([
    ["deleted", ({ bob }, post) => bob.remove(post), []],
    ["blocked", ({ ann, bob }) => ann.block(bob), []],
    ["turned off", ({ ann }) => ann.prefer({ push: { mention: false } }), []],
    ["read", async ({ ann }) => ann.markRead((await ann.notifications())[0]), []],
    ["a day old", () => pipeline.advance(pushLimits.maxAgeMs), []],
    [
      "no longer public",
      ({ bob }, { post_id }) =>
        bob.succeed("editPost", { params: { post_id }, body: { visibility: "mentioned" } }),
      ["Bob: Mentioned you"],
    ],
  ])("is judged when it is sent, by when it is %s", async ([, change, expected]) => {
    const scene = await newScene();
    const post = await scene.ping();
    await pipeline.drain(isPusher);
    expect(pipeline.pending).toHaveLength(1);
    await change(scene, post);
    expect(await shown()).toEqual(expected);
  });

  test.for(["APNS_SANDBOX", "GCM"])("fits 4 KB for %s with the longest of every part", (service) => {
    const id = "\u0001".repeat(128);
    const push = {
      title: `${id} and 99,999,999 others`,
      body: `Accepted your request to join ${'"'.repeat(100)}`,
      badge: 100,
      collapseKey: "k".repeat(22),
      data: {
        type: "group_invitation",
        post_id: "p".repeat(51),
        group_id: "g".repeat(18),
        actor_id: id,
        user_id: id,
        unread_count: "100",
      },
    };
    for (const excerpt of ["👩‍👩‍👧‍👦".repeat(140), '"'.repeat(1000), `a${"\u0301".repeat(999)}`]) {
      const { Message } = snsMessageOf({ ...push, excerpt }, `arn:aws:sns:us-east-1:1:app/${service}/app`);
      expect(Buffer.byteLength(Message)).toBeLessThanOrEqual(4096);
      expect(JSON.parse(Message)[service]).toMatch(/(?:👦|")…"|\\""/);
    }
  });

  test("costs at most 22 read units, and 3 write units with its device's first", async () => {
    await (await newScene()).ping();
    await pipeline.drain(isPusher);
    const before = pipeline.usage().total;
    await pipeline.run(pipeline.pending.splice(0));
    const after = pipeline.usage().total;
    expect(after.read_units - before.read_units).toBeLessThanOrEqual(22);
    expect([after.write_units - before.write_units, (await newPushes()).length]).toEqual([3, 1]);
  });

  test("is not queued for a user with no device", async () => {
    const [ann, bob] = await newUsers(pipeline, 2);
    await bob.follow(ann);
    await pipeline.drain(isPusher);
    expect(pipeline.pending).toEqual([]);
  });
});

describe("a device", () => {
  test("that is shared gets one push, its last user's, cut to fit", async () => {
    const [ann, bob, cat] = await newUsers(pipeline, 3);
    const landAgain = await copyWrites(() => ann.register("shared"));
    await bob.register("shared");
    await landAgain();
    await ann.unregister("shared");
    await cat.post(`${ann.at} hello`);
    await cat.post(`${bob.at} ${"😀".repeat(999 - bob.at.length)}`);
    const send = vi.spyOn(SNSClient.prototype, "send");
    const pushes = await newPushes();
    expect(pushes).toMatchObject([
      { token: "shared", data: { user_id: bob.id }, body: expect.stringMatching(/😀…$/u) },
    ]);
    const [[{ input }]] = send.mock.calls.filter(([command]) => command instanceof PublishCommand);
    expect(Buffer.byteLength(input.Message)).toBeLessThanOrEqual(4096);
    expect(JSON.stringify(send.mock.calls[0][0].input)).not.toContain(bob.id);
  });

  test("beyond the tenth replaces the one that was registered longest ago", async () => {
    const { ann, ping } = await newScene();
    const phones = Array.from({ length: 10 }, (_, n) => `phone-${n}`);
    for (const phone of phones.slice(0, 9)) await ann.register(phone);
    await ann.register(ann.id);
    await ann.register(phones[9]);
    await ping();
    expect(await tokens()).toEqual([...phones.slice(1), ann.id]);
    expect(JSON.stringify(await pipeline.scan("CoreTableName"))).not.toContain(phones[0]);
  });

  test.for([
    ["removed", (ann) => ann.unregister(ann.id)],
    ["erased", (ann) => ann.succeed("eraseMe")],
  ])("that is %s loses its endpoint", async ([, leave]) => {
    const { ann, ping } = await newScene();
    await ping();
    expect([await tokens(), hasEndpoint(ann.id)]).toEqual([[ann.id], true]);
    await leave(ann);
    await ping();
    expect([await tokens(), hasEndpoint(ann.id)]).toEqual([[], false]);
  });

  test("is dropped once its token is reported dead, unless it is registered again first", async () => {
    const { ann, ping } = await newScene();
    const die = async () => {
      failSns({ kind: "poison", times: 1 });
      await ping();
      expect(await tokens()).toEqual([]);
    };
    await die();
    await ann.register(ann.id);
    await ping();
    expect(await tokens()).toEqual([ann.id]);
    await die();
    await ping();
    expect([await tokens(), hasEndpoint(ann.id)]).toEqual([[], false]);
    expect((await pipeline.scan("CoreTableName")).filter(({ token }) => token === ann.id)).toEqual([]);
  });

  test("gets a new endpoint if a deletion of its old one lands late", async () => {
    const { ann, ping } = await newScene();
    const send = vi.spyOn(SNSClient.prototype, "send");
    await ann.unregister(ann.id);
    await newPushes();
    const [[deletion], client] = [send.mock.calls.at(-1), send.mock.contexts.at(-1)];
    await ann.register(ann.id);
    await ping();
    await newPushes();
    await client.send(new deletion.constructor(deletion.input));
    expect(hasEndpoint(ann.id)).toBe(false);
    await ping();
    expect(await tokens()).toEqual([ann.id]);
  });
});

test("a failing SNS holds up no notification, and only the device that failed is tried again", async () => {
  const { ann, ping } = await newScene();
  await ann.register("flaky", "fcm");
  failSns({ kind: "throttle", contains: "flaky" });
  await ping();
  expect([await tokens(), await ann.unread()]).toEqual([[ann.id], 1]);
  pipeline.setFaults();
  pipeline.advance(60_000);
  expect(await tokens()).toEqual(["flaky"]);
});

test("a push whose sender died is sent when its message comes again, and a second message for it sends nothing", async () => {
  const { ping } = await newScene();
  await ping();
  await pipeline.drain(isPusher);
  const [step] = pipeline.pending;
  const twin = JSON.stringify({ ...JSON.parse(step.event.body), id: "twin" });
  pipeline.setFaults({ rules: [{ kind: "error", service: "dynamodb", pk: "devices#" }] });
  expect(await pipeline.run([step])).toBe(false);
  pipeline.setFaults();
  pipeline.pending.push({ ...step, event: { ...step.event, body: twin } });
  expect(await newPushes()).toHaveLength(1);
});

describe("a flood", () => {
  test("of undoing and redoing makes one push for each cause, however it is batched", async () => {
    const { ann, bob } = await newScene();
    const post = await ann.post("hello");
    const toggle = async () => {
      for (const step of ["unlike", "like"]) {
        await bob[step](post);
        await bob[step.replace("like", "follow")](ann);
        await pipeline.drain(isPusher);
      }
    };
    await toggle();
    await toggle();
    expect(await shown()).toEqual(["Bob: Followed you", "Bob: Liked your post"]);
    pipeline.advance(2 * pushLimits.windowMs);
    await toggle();
    expect(await shown()).toEqual([]);
  });

  test("of likes is pushed as they double, after a pause, or once the last push is read, under one key", async () => {
    const { ann, bob, rest } = await newScene(7);
    const post = await ann.post("hello");
    await ann.mute(rest[5]);
    const pushes = [];
    const isPushed = async (fan) => {
      await fan.like(post);
      const fresh = await newPushes();
      pushes.push(...fresh);
      return fresh.length;
    };
    expect([await isPushed(rest[0]), await isPushed(bob), await isPushed(rest[1])]).toEqual([1, 1, 0]);
    await ann.markRead((await ann.notifications())[0]);
    expect([await isPushed(rest[5]), await isPushed(rest[2]), await isPushed(rest[3])]).toEqual([0, 1, 0]);
    pipeline.advance(pushLimits.windowMs);
    expect(await isPushed(rest[4])).toBe(1);
    expect([pushes[1].title, new Set(pushes.map((each) => each.collapse_key)).size]).toEqual([
      "Bob and 1 other",
      1,
    ]);
  });

  test("of mentions ends in one summary", async () => {
    pushLimits.perWindow = 2;
    pipeline.advance(pushLimits.windowMs - (Date.now() % pushLimits.windowMs));
    const { ping } = await newScene();
    for (let n = 0; n < 5; n++) await ping();
    expect(await newPushes()).toHaveLength(2);
    await ping();
    expect(await newPushes()).toEqual([]);
    pipeline.advance(pushLimits.windowMs);
    expect(await newPushes()).toMatchObject([
      { body: "You have 6 unread", badge: 6, data: { type: "summary" } },
    ]);
    await ping();
    expect(await newPushes()).toHaveLength(1);
  });
});
