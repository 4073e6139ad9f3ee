import { afterAll, beforeAll, expect, test } from "vitest";
import { setSockets } from "../../../lambdas/accounts/activity/head-store.ts";
import { userKeyOf } from "../../../lambdas/contract/ids.ts";
import { notificationLimits } from "../../../lambdas/contract/notifications.ts";
import { briefly } from "../../support/notifications.ts";
import { usePipeline } from "../../support/pipeline.ts";
import { newUsers } from "../../support/preferences.ts";

// Parking is the same at any size, so a few notifications stand for hundreds. The handlers read the limits as they load.
const FLOOD = 6;
const published = structuredClone(notificationLimits);
const SMALL = { scanned: FLOOD, unreadCount: FLOOD - 2, crowding: { hidden: 1, among: 3 } };
beforeAll(() => void Object.assign(notificationLimits, SMALL));
afterAll(() => void Object.assign(notificationLimits, published));

const pipeline = usePipeline({ writesPerMinute: 0 }, { publishEvents: true, push: true });

const isSignal = ({ consumer }) => consumer === "signals";

/** Runs the background work, and returns how many notification signals, events and pushes it gave the user. */
async function newsFor(user) {
  const count = async () => [
    (await pipeline.events()).filter(
      ({ type, detail }) => type === "notification.created" && detail.user_id === user.id,
    ).length,
    (await pipeline.pushes()).filter(({ token }) => token === user.id).length,
  ];
  const before = await count();
  await pipeline.drain(isSignal);
  const signals = pipeline.pending
    .splice(0)
    .filter(({ event }) => JSON.parse(event.body).signal === "notifications");
  const [events, pushes] = (await count()).map((now, n) => now - before[n]);
  return { signals: signals.length, events, pushes };
}

const QUIET = { signals: 0, events: 0, pushes: 0 };

/** The first of them has a phone and an open socket. */
async function newScene() {
  const [ann, bob, cat] = await newUsers(pipeline, 3);
  await ann.page();
  await ann.register(ann.id);
  await newsFor(ann);
  await setSockets(pipeline.ctx, userKeyOf(ann.id), [{ id: "socket", openedAt: Date.now() }]);
  return { ann, bob, cat };
}

async function expectListed(user, types) {
  const counts = [await user.unread(), (await user.page({ unread: "true" })).unread_count];
  const listed = (await user.notifications()).map(({ type }) => type);
  expect([listed.sort(), counts]).toEqual([types, Array(2).fill(Math.min(types.length, SMALL.unreadCount))]);
}

test("a muted thread with a gap gives no notification, count, signal, event or push, until it is unmuted", async () => {
  const { ann, bob, cat } = await newScene();
  const root = await cat.post("root");
  const middle = await cat.reply(root, "middle");
  const own = await ann.reply(middle, "mine");
  await ann.muteThread(middle);
  await cat.remove(middle);
  await newsFor(ann);

  const below = await bob.reply(own, "below");
  await cat.reply(below, `${ann.at} look`);
  await bob.like(own);
  await bob.repost(own);
  expect(await newsFor(ann)).toEqual(QUIET);
  await cat.like(own);
  await bob.unrepost(own);
  expect(await newsFor(ann)).toEqual(QUIET);
  await expectListed(ann, []);
  const flags = await Promise.all([ann.read(root), ann.read(below), bob.read(root)]);
  expect(flags.map(({ thread_muted }) => thread_muted)).toEqual([true, true, false]);

  await ann.unmuteThread(middle);
  expect(await newsFor(ann)).toMatchObject({ events: 0, pushes: 0, signals: expect.toSatisfy((n) => n > 0) });
  await expectListed(ann, ["like", "mention", "reply"]);

  await bob.reply(own, "again");
  expect(await newsFor(ann)).toEqual({ signals: 1, events: 1, pushes: 1 });
});

test("a thread can be unmuted, but not muted, by a post that the user may not see", async () => {
  const [ann, bob] = await newUsers(pipeline, 2);
  const post = await bob.post("root");
  await ann.muteThread(post);
  await bob.block(ann);
  expect((await pipeline.call(ann.id, "muteThread", { params: { post_id: post.post_id } })).status).toBe(404);
  await ann.unmuteThread(post);
  await bob.unblock(ann);
  expect((await ann.read(post)).thread_muted).toBe(false);
});

const times = async (make) => {
  const made = [];
  for (let n = 0; n < FLOOD; n++) made.push(await make(n));
  return made;
};
const switching = (type) => ({
  mute: ({ ann }) => ann.prefer({ notifications: { [type]: false } }),
  unmute: ({ ann }) => ann.prefer({ notifications: { [type]: true } }),
});
const byWord = {
  flood: ({ ann, bob }) => times(() => bob.post(`${ann.at} art`)),
  mute: ({ ann }) => ann.prefer({ muted_words: ["art"] }),
  unmute: ({ ann }) => ann.prefer({ muted_words: ["soup"] }),
};
const byThread = {
  flood: ({ ann, bob, root }) =>
    times(async (n) => (n % 2 ? bob.reply(root, "hi") : bob.like(await ann.reply(root, "me")))),
  mute: ({ ann, root }) => ann.muteThread(root),
  unmute: ({ ann, root }) => ann.unmuteThread(root),
};
const likes = {
  ...switching("like"),
  flood: ({ ann, bob }) => times(async () => bob.like(await ann.post("me"))),
};
const acceptances = {
  ...switching("follow_accepted"),
  async flood({ ann }) {
    for (const hermit of await newUsers(pipeline, FLOOD)) {
      await hermit.update({ private: true });
      await ann.follow(hermit);
      await hermit.accept(ann);
    }
  },
};
const byEdit = {
  ...byWord,
  unmute: ({ bob }, posts) => times((n) => bob.edit(posts[n], posts[n].text.replace("art", "soup"))),
};

test.for([
  ["a word", "after", byWord],
  ["a word that is edited out", "before", byEdit],
  ["a thread", "after", byThread],
  ["likes", "before", likes],
  ["acceptances", "before", acceptances],
])("muting %s %s a flood hides no older notification, and all of it comes back", async ([, when, way]) => {
  const scene = await newScene();
  const { ann, cat } = scene;
  scene.root = await ann.post("root");
  await cat.follow(ann);
  if (when === "before") await way.mute(scene);
  await newsFor(ann);
  const made = await way.flood(scene);
  const news = await newsFor(ann);
  if (when === "before") {
    // It may signal, since for a moment the flood kept the count from reaching the follow.
    expect(news).toMatchObject({ events: 0, pushes: 0 });
  } else {
    await way.mute(scene);
    expect((await newsFor(ann)).signals).toBeGreaterThan(0);
  }
  expect(await ann.unread()).toBe(1);
  expect(briefly((await ann.succeed("listNotifications")).items)).toEqual([["follow", cat.id]]);

  await way.unmute(scene, made);
  expect(await newsFor(ann)).toMatchObject({ events: 0, pushes: 0, signals: expect.toSatisfy((n) => n > 0) });
  expect([(await ann.notifications("3")).length, await ann.unread()]).toEqual([FLOOD + 1, SMALL.unreadCount]);
});

test("a quoted muted word and a type that is off give no news, but a muted word in the user's own post hides nothing", async () => {
  const { ann, bob, cat } = await newScene();
  await ann.prefer({ muted_words: ["art"], notifications: { follow: false } });
  await newsFor(ann);
  const own = await ann.post("my art");
  await bob.quote(await cat.post("art show"), `${ann.at} look`);
  await bob.follow(ann);
  expect(await newsFor(ann)).toEqual(QUIET);
  await bob.quote(own, "nice");
  await bob.like(own);
  expect(await newsFor(ann)).toMatchObject({ events: 2, pushes: 2 });
  await expectListed(ann, ["like", "quote"]);
});
