import { once } from "node:events";
import fc from "fast-check";
import { expect, test } from "vitest";
import { allRoutes } from "../../lambdas/contract/all-routes.ts";
import { noProgress } from "../../scripts/load/progress.ts";
import { Relation } from "../../scripts/model/relation.ts";
import { isLive, isPublic, SIGNED_OUT } from "../../scripts/model/visibility.ts";
import { exportData } from "../../scripts/operate/transfer/export/export.ts";
import { resourcesOf } from "../../scripts/target/context.ts";
import { connect } from "../../scripts/target/target.ts";
import { useScratch } from "../load/scratch.ts";
import { asOperator, everydayActions, play, stories } from "../story/actions.ts";
import { polls } from "../story/content.ts";
import { contentActions } from "../story/content-actions.ts";
import { cursorTextIn, OPERATOR, readEverything, unvisitedRoutes, writeAtHidden } from "../story/crawl.ts";
import { expectExplore, expectForYou } from "../story/discovery.ts";
import { episodes } from "../story/episodes.ts";
import { GATHERING, groupActions } from "../story/group-actions.ts";
import * as marks from "../story/mark-actions.ts";
import { expectNotifications } from "../story/notifications.ts";
import { like, publish as publishInStory } from "../story/post-actions.ts";
import { muteWord, preferenceActions, registerDevice, setPreferences } from "../story/preference-actions.ts";
import { postBehindBack, postOpenly, setScene } from "../story/scene.ts";
import { expectSearches } from "../story/searches.ts";
import {
  mediaIdsOf,
  newSecretWorld,
  secretsFor,
  secretsIn,
  secretsOfPosts,
  secretsWrittenIn,
} from "../story/secrets.ts";
import { newActors, propertyRuns } from "../support/factories.ts";
import { eventually, openSocket } from "../support/sockets.ts";
import { useStack } from "../support/stack.ts";
import { folderOf, linesIn } from "../transfer/folders.ts";
import { byOperation } from "./by-operation.ts";
import { postsByTag, publish, signUp, uploadImage } from "./steps.ts";

// All that users write in a story is made of secrets. Every route is then read as every viewer, who must find exactly
// the secrets that the model shows them. Nothing is read signed out before that, so no answer comes from the edge's cache.

const USERS = 4;

/** It needs `opensearch` on the PATH. */
const hasSearch = Boolean(process.env.WITH_SEARCH);

const stack = useStack({
  settings: { writesPerMinute: 0, unitsPerMinute: 0 },
  props: { publicReads: true, publishEvents: true, push: true, ...(hasSearch && { search: true }) },
});
const scratch = useScratch();

/** From each operation to the statuses that it has answered. */
const statuses = new Relation();
const http = byOperation(stack);
const api = {
  ...http,
  async call(userId, operation, request, tries = 20) {
    const answer = await http.call(userId, operation, request);
    // An engine that has just started may take longer than a search waits for it. A container then stops trying for a while.
    if (operation === "searchPosts" && answer.status === 503 && tries > 1) {
      await stack.recycleContainers(allRoutes.searchPosts.servedBy);
      return api.call(userId, operation, request, tries - 1);
    }
    statuses.add(operation, answer.status);
    return answer;
  },
};

async function newWorld() {
  const world = Object.assign(newSecretWorld(api, await newActors(api, USERS)), {
    pollCursors: new Map(),
    hasSearch,
  });
  for (const user of world.users) {
    await everydayActions.editProfile[1](world, user);
    world.pollCursors.set(user.id, (await user.page()).poll_cursor);
  }
  return world;
}

const isKnown = (known, viewer, id) => !id || known.from(viewer).some((thing) => thing.id === id);

/** A group's id is part of its posts' ids, so it is looked for less its prefix. */
function expectNoStrangeGroup({ model, known }, viewer, text, asked = "") {
  const strange = model.groups.filter((group) => !known.has(viewer, group)).map(({ id }) => id.slice(2));
  expect(
    strange.filter((key) => text.includes(key) && !asked.includes(key)),
    `${viewer} ${asked}`,
  ).toEqual([]);
}

/** No answer names a group that has always been secret to the viewer, and no cursor a post that has always been hidden. */
function expectNoStrangeIds(world, viewer, visits) {
  const strange = world.model.posts.filter((post) => !world.known.has(viewer, post));
  for (const { operation, request, body } of visits) {
    const [asked, shown, cursors] = [
      JSON.stringify([operation, request]),
      JSON.stringify([body]),
      cursorTextIn(body),
    ];
    expectNoStrangeGroup(world, viewer, shown + cursors, asked);
    // A gap in a thread shows its post's id.
    const betrayed = strange.filter(({ id }) => cursors.includes(id) && !(asked + shown).includes(id));
    expect(
      betrayed.map(({ text }) => text),
      `the cursors of ${viewer} ${asked}`,
    ).toEqual([]);
  }
}

/** A plain address serves an image or video exactly while a public post has it. The one that its author is given always does. */
async function expectMediaAccess({ model, addresses }) {
  const loads = async (url) => (await fetch(url, { method: "HEAD" })).ok;
  const open = model.posts.filter((post) => isPublic(model, post)).flatMap(mediaIdsOf);
  for (const [id, path] of addresses.pairs())
    expect(await loads(stack.url + path), path).toBe(open.includes(id));
  for (const post of model.posts.filter((each) => isLive(model, each) && mediaIdsOf(each).length > 0)) {
    const { body } = await api.call(post.author, "getPost", { params: { post_id: post.id } });
    for (const { url, thumbnail_url } of [...body.media, body.link?.image ?? []].flat())
      for (const address of [url, thumbnail_url]) expect(await loads(address), address).toBe(true);
  }
}

function expectNothingPrivate({ privateSecrets }, value, name) {
  expect(
    secretsIn(value).filter((secret) => privateSecrets.countTo(secret) > 0),
    name,
  ).toEqual([]);
}

/** A push holds only what one of its token's owners could be told at some time. Returns this story's pushes. */
async function expectPushes(world) {
  const { known, pushable, privateSecrets } = world;
  const pushes = (await stack.pushes()).filter(({ token }) => privateSecrets.countTo(token) > 0);
  for (const { token, ...message } of pushes) {
    const { post_id, group_id } = message.data;
    const mayBeTold = (owner) =>
      secretsIn(message).every((secret) => pushable.has(owner, secret)) &&
      [post_id, group_id].every((id) => isKnown(known, owner, id));
    expect(privateSecrets.to(token).some(mayBeTold), JSON.stringify(message)).toBe(true);
  }
  return pushes;
}

/**
 * The owner is told of all that a post has, and of nothing private. They may pass a notification on as it is, so its
 * recipient must have been allowed to see what it names.
 */
async function expectEvents(world) {
  const { model, known, viewers } = world;
  const events = await stack.events();
  expectNothingPrivate(world, events, "the bus");
  const latest = model.posts.filter((post) => isLive(model, post)).slice(-20);
  expect(secretsIn(events)).toEqual(expect.arrayContaining(secretsWrittenIn(latest)));
  const notifications = events
    .filter(({ type }) => type === "notification.created")
    .map(({ detailJson }) => JSON.parse(detailJson))
    .filter(({ user_id }) => viewers.includes(user_id));
  expect(
    notifications.filter(
      ({ user_id, post_id, group_id }) =>
        !isKnown(known, user_id, post_id) || !isKnown(known, user_id, group_id),
    ),
  ).toEqual([]);
  return notifications;
}

async function exportOf(userId) {
  const target = await connect({ url: stack.url });
  const folder = folderOf(scratch, {});
  await exportData(target, resourcesOf(target), { folder, userId, progress: noProgress });
  return linesIn(folder);
}

/** A user's export has all their posts and preferences, even while they are suspended, and nothing that they may not read. */
async function expectExport(world, userId) {
  const { model } = world;
  const text = JSON.stringify(await exportOf(userId));
  const own = model.authorship.from(userId).filter(({ deleted }) => !deleted);
  const allowed = secretsIn(
    secretsFor(world, userId),
    secretsOfPosts(world, own),
    model.profiles.get(userId),
  );
  expect(
    secretsIn(text).filter((secret) => !allowed.includes(secret)),
    `the export of ${userId}`,
  ).toEqual([]);
  expect(secretsIn(text)).toEqual(
    expect.arrayContaining(secretsIn(secretsWrittenIn(own), model.preferences.get(userId))),
  );
  expectNoStrangeGroup(world, userId, text);
}

async function expectNoLeaks(world) {
  const { model, users, viewers } = world;
  await stack.idle();
  await stack.recycleContainers();
  for (const { id } of users) await expectForYou(world, id, 3);
  for (const viewer of viewers) await expectExplore(world, viewer, 3);
  if (hasSearch) await expectSearches(world, world.tags[0], world.allSecrets());
  expectNothingPrivate(world, await readEverything(world, OPERATOR), "the operator's routes");
  const visits = new Map();
  for (const viewer of viewers)
    visits.set(viewer, await readEverything(world, viewer, world.pollCursors.get(viewer)));
  await expectMediaAccess(world);
  await expectPushes(world);
  await expectEvents(world);
  for (const user of users) {
    await expectNotifications(world, user);
    await expectExport(world, user.id);
  }
  for (const { id } of users) visits.get(id).push(...(await writeAtHidden(world, id)));

  for (const [viewer, own] of visits) {
    // Trends need no token, but have what a signed-in stranger may see.
    const [trends, rest] = [true, false].map((is) =>
      own.filter(({ operation }) => (operation === "getTrending") === is),
    );
    expect(secretsIn(rest.map(({ body }) => body)), `what ${viewer} finds`).toEqual(
      secretsFor(world, viewer),
    );
    expectNoStrangeIds(world, viewer, own);
    if (viewer !== SIGNED_OUT) continue;
    const open = model.posts.filter((post) => isPublic(model, post));
    expect(secretsIn(trends), "the trends").toEqual(secretsIn(open.map(({ text }) => text.split(" ")[0])));
  }
  // Search, suggestions and trends would carry this story's secrets into the next.
  await Promise.all(users.map((user) => user.succeed("eraseMe")));
}

test("after a random story, nobody finds a text, custom data or an image address that the model hides", {
  timeout: 3_600_000,
}, async () => {
  const actions = {
    ...everydayActions,
    ...groupActions,
    ...contentActions,
    ...marks.markActions,
    ...preferenceActions,
    ...episodes,
  };
  await fc.assert(
    fc.asyncProperty(stories(actions, { users: USERS, length: 100, opening: GATHERING }), async (steps) => {
      const world = await newWorld();
      for (const { id } of world.users) await registerDevice(world, id);
      await play(actions, steps, world, world.users);
      await expectNoLeaks(world);
    }),
    propertyRuns(1, 20261226),
  );
});

test("an account that goes private shows a stranger nothing of an earlier post but its id", async () => {
  const [owner, friend, stranger] = await signUp(stack, 3);
  const post = await publish(owner, "#rare");
  const quote = await publish(friend, "look", { quote_of: post.post_id });
  const reply = await publish(friend, "yes", { reply_to: post.post_id });
  await friend.post(`${post.path}/like`);
  const openDoors = async () => {
    await stack.idle();
    const doors = {
      id: await stranger.get(post.path),
      tag: await stranger.get("/v1/hashtags/rare/posts"),
      quote: await stranger.get(quote.path),
      thread: await stranger.get(`${reply.path}/ancestors`),
      trends: await postsByTag(stack),
    };
    const open = Object.keys(doors).filter((door) => JSON.stringify(doors[door]).includes("rare"));
    return (await stranger.get(`${post.path}/likes`)).status === 404 ? open : [...open, "likers"];
  };
  const all = ["id", "tag", "quote", "thread", "trends", "likers"];
  expect(await openDoors()).toEqual(all);
  await owner.put("/v1/me", { private: true });
  expect(await openDoors()).toEqual([]);
  await owner.put("/v1/me", { private: false });
  expect(await openDoors()).toEqual(all);
});

test("a reply's text, tag and image are shown to a stranger exactly while its root is public", async () => {
  const [owner, friend, stranger] = await signUp(stack, 3);
  await friend.post(`${owner.path}/follow`);
  const root = await publish(owner, "out for a run");
  const answer = async (tag) =>
    publish(friend, `#${tag}`, { reply_to: root.post_id, media_ids: [await uploadImage(friend)] });
  async function openDoors({ path, hashtags: [tag], media }) {
    await stack.idle();
    const doors = {
      id: await stranger.get(path),
      thread: await stranger.get(`${root.path}/replies`),
      profile: await stranger.get(`${friend.path}/posts?replies=true`),
      tag: await stranger.get(`/v1/hashtags/${tag}/posts`),
      trends: await postsByTag(stack),
      image: (await fetch(stack.url + secretsIn(media[0].url)[0])).ok && tag,
    };
    return Object.keys(doors).filter((door) => JSON.stringify(doors[door]).includes(tag));
  }
  const all = ["id", "thread", "profile", "tag", "trends", "image"];
  const early = await answer("elmstreet");
  expect(await openDoors(early)).toEqual(all);

  await owner.put("/v1/me", { private: true });
  const late = await answer("oakstreet");
  expect([await openDoors(early), await openDoors(late)]).toEqual([[], []]);
  await owner.put("/v1/me", { private: false });
  expect([await openDoors(early), await openDoors(late)]).toEqual([all, []]);

  await owner.put("/v1/me", { private: true });
  await owner.delete(root.path);
  expect(await openDoors(early)).toEqual([]);
  await owner.delete("/v1/me");
  expect([await openDoors(early), await openDoors(late)]).toEqual([[], []]);
});

/** An answer, less what may differ between two reads of one state. For You moves what it has served to the end. */
function steadyPartOf(visits) {
  const [lists, others] = [true, false].map((is) => visits.filter(({ body }) => Boolean(body.items) === is));
  const textOf = (operation, value) =>
    `${operation} ${JSON.stringify(value, (key, each) => (UNSTEADY.test(key) ? undefined : each))}`.replace(
      SIGNATURE,
      "",
    );
  return [
    ...lists.flatMap(({ operation, body }) => body.items.map((item) => textOf(operation, item))),
    ...others.map(({ operation, body }) => textOf(operation, body)),
  ].sort();
}

const SIGNATURE = /\?until=\d+&sig=[\w-]+/g;
const UNSTEADY = /^(request_id|score|score_parts|replies_cursor)$/;

test("a bookmark, vote, dismissal, muted thread, preference or device changes nothing that anyone else can read", async () => {
  const world = await newWorld();
  const [author, reader, partner, bystander] = world.users.map(({ id }) => id);
  const newPoll = () => publishInStory(world, author, { extras: polls["a poll for an hour"] });
  const [liked, saved] = [await newPoll(), await newPoll()];
  // The bystander's For You now rests on the reader, whose private marks must not move it.
  for (const user of [reader, partner, bystander]) await like(world, user, liked);
  await marks.vote(world, reader, saved, [0]);
  await marks.vote(world, partner, saved, [1]);
  async function seenByOthers() {
    await stack.idle();
    await stack.recycleContainers();
    const seen = { events: (await stack.events()).at(-1), export: await exportOf(author) };
    for (const viewer of [author, bystander, SIGNED_OUT, OPERATOR])
      seen[viewer] = steadyPartOf(await readEverything(world, viewer, world.pollCursors.get(viewer)));
    return seen;
  }
  const before = await seenByOthers();

  // The two exchange their choices, so the totals stay.
  await marks.vote(world, reader, saved, [1]);
  await marks.vote(world, partner, saved, [0]);
  for (const user of [reader, partner]) {
    for (const mark of [marks.bookmark, marks.muteThread]) await mark(world, user, saved);
    await marks.dismiss(world, user, liked);
    await muteWord(world, user, world.tags[0]);
    await setPreferences(world, user, { notifications: { like: false }, custom: { note: world.newWord() } });
    await registerDevice(world, user);
  }
  expect(await seenByOthers()).toEqual(before);
  await Promise.all(world.users.map((user) => user.succeed("eraseMe")));
});

/** Empties the socket's list of signals, and returns all that had been sent to it. */
async function takeSignals(socket) {
  socket.ping();
  await once(socket, "pong");
  return socket.signals.splice(0);
}

// This is last because it lowers the threshold. Containers cache what is pulled, so a story would then depend on speed.
test("with one of each audience, pushed and pulled, no route, socket, event or export gives one away", async () => {
  const world = await newWorld();
  const scene = await setScene(world);
  await stack.idle();
  const socketOf = async (user) => openSocket((await user.succeed("createLiveAddress")).url);
  const [insider, outsider] = [await socketOf(scene.insider), await socketOf(scene.outsider)];
  for (const threshold of [100, 1]) {
    await asOperator(world, "overrideThreshold", { body: { threshold, seconds: 600 } });
    await postOpenly(world, scene);
    await stack.idle();
    await Promise.all([insider, outsider].map(takeSignals));
    await postBehindBack(world, scene);
    await eventually(() => expect(insider.signals).toContain("feed"));
    await stack.idle();
    expect(await takeSignals(outsider), `with a threshold of ${threshold}`).toEqual([]);
  }
  const notified = new Set((await expectEvents(world)).map(({ type }) => type));
  expect([...notified]).toEqual(
    expect.arrayContaining(["mention", "reply", "group_request", "group_invitation"]),
  );
  const pushed = secretsIn((await expectPushes(world)).map(({ token, ...message }) => message));
  expect(pushed.filter((secret) => secretsWrittenIn(world.model.posts).includes(secret))).not.toEqual([]);

  await expectNoLeaks(world);
  expect(unvisitedRoutes(statuses)).toEqual([]);
});
