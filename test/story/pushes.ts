import { expect } from "vitest";
import { block, mute } from "../../scripts/model/actions.ts";
import { MAX_DEVICES } from "../../scripts/model/preferences.ts";
import {
  mayBeThinnedOut,
  mayPushText,
  tokensToPush,
  unreadActivitiesOf,
} from "../../scripts/model/pushes.ts";
import { toDelete, toEdit, toFind } from "../../scripts/model/refusals.ts";
import { textsOf } from "../../scripts/model/words.ts";
import { towardsUser } from "./actions.ts";
import { choose, countCase, rarest } from "./attempts.ts";
import { extras } from "./content.ts";
import { editContent } from "./content-actions.ts";
import { muteThread } from "./mark-actions.ts";
import { edit, remove } from "./post-actions.ts";
import { muteWord, registerDevice, removeDevice, setPreferences, WORD_IN } from "./preference-actions.ts";

// A push is judged when it is sent. So here something notifies a user, something else happens before any background
// work has run, and the pushes must then be exactly those that the model allows at the end.

const unreadIn = ({ model, users }) =>
  users.flatMap(({ id }) =>
    unreadActivitiesOf(model, id).map((activity) => ({ ...activity, user: id, activity })),
  );

const always = () => true;
const isEditable = (model, { post, actor }) => post?.author === actor && !toEdit(model, actor, post);
const firstToken = ({ model }, user) => model.devices.from(user)[0];

/** What may happen meanwhile, each as `[isPossible(model, news), run(world, news)]`. `news` is an activity with its `user`. */
const MEANWHILE = {
  nothing: [always, () => {}],
  "push is turned off": [
    always,
    (world, { user, type }) => setPreferences(world, user, { push: { [type]: false } }),
  ],
  "the type is turned off": [
    always,
    (world, { user, type }) => setPreferences(world, user, { notifications: { [type]: false } }),
  ],
  "the actor is muted": [
    always,
    (world, { user, actor }) => towardsUser("muteUser", mute)(world, { id: user }, { id: actor }),
  ],
  "the actor blocks": [
    always,
    (world, { user, actor }) => towardsUser("blockUser", block)(world, { id: actor }, { id: user }),
  ],
  "the thread is muted": [
    (model, { user, post }) => post && !toFind(model, user, post),
    (world, { user, post }) => muteThread(world, user, post),
  ],
  "a word is muted": [isEditable, (world, { user, post }) => muteWord(world, user, WORD_IN.text(post))],
  "the post is deleted": [
    (model, { post }) => post && !toDelete(model, post.author, post),
    (world, { post }) => remove(world, post.author, post),
  ],
  "the post gets a warning": [
    isEditable,
    (world, { post }) => editContent(world, post, extras["a content warning"]),
  ],
  "the post is narrowed": [
    (model, news) => isEditable(model, news) && !news.post.thread && !news.post.group,
    (world, { post }) => edit(world, post, { visibility: "mentioned" }),
  ],
  "a device changes hands": [
    always,
    (world, { user, actor }) => registerDevice(world, actor, firstToken(world, user)),
  ],
  "a device is removed": [always, (world, { user }) => removeDevice(world, user, firstToken(world, user))],
  "a device too many": [
    always,
    async (world, { user }) => {
      for (let n = world.model.devices.from(user).length; n <= MAX_DEVICES; n++)
        await registerDevice(world, user);
    },
  ],
};

/** An activity from before `since` has been undone and made again, so it may have been pushed already. */
function expectPushes(world, pushes, news, since) {
  const { model } = world;
  const expected = news.flatMap(({ user, activity }) =>
    tokensToPush(model, user, activity).map((token) => ({
      ...activity,
      token,
      platform: model.devices.get(user, token),
    })),
  );
  const nameOf = ({ token, platform }, type, postId) => `${type} ${postId ?? ""} to ${token} by ${platform}`;
  const namesOf = (list) => list.map((push) => nameOf(push, push.type, push.post?.id));
  const got = pushes.map((push) => nameOf(push, push.data.type, push.data.post_id));
  const owed = expected.filter((push) => push.at >= since && !mayBeThinnedOut(model, push));
  expect(namesOf(expected), "the pushes that are allowed").toEqual(expect.arrayContaining(got));
  expect(got, "the pushes that were sent").toEqual(expect.arrayContaining(namesOf(owed)));
  const sent = JSON.stringify(pushes);
  const isTold = (post) =>
    textsOf(post).some((text) => text.match(/word\d+x/g)?.some((word) => sent.includes(word)));
  const told = model.posts.filter(isTold);
  expect(
    told.filter((post) => !mayPushText(model, post)).map(({ text }) => text),
    "texts in pushes",
  ).toEqual([]);
  for (const { type, post } of owed) {
    countCase(world, `push: ${type}`);
    if (!post) continue;
    if (told.includes(post)) countCase(world, "push: a public post's text");
    else if (!mayPushText(model, post))
      countCase(
        world,
        `push: no text of a post ${post.contentWarning ? "with a warning" : "that is not public"}`,
      );
  }
}

/** Makes an action out of some that may notify. None of them may run background work once it has written. */
export function pushing(notifying) {
  return async (world, user, other, pick) => {
    const { api, model } = world;
    await api.drain();
    world.isLagging = false;
    const before = new Set(unreadIn(world).map(({ activity }) => activity));
    const sent = (await api.pushes()).length;
    const newsSoFar = () => unreadIn(world).filter(({ activity }) => !before.has(activity));
    await choose(notifying, pick)[1](world, user, other, pick);
    const [first] = newsSoFar().filter(({ user }) => !model.suspended.has(user));
    if (first && model.devices.from(first.user).length < 2) await registerDevice(world, first.user);
    const isDue = (news) => tokensToPush(model, news.user, news.activity).length > 0;
    const due = newsSoFar().find((news) => news.user === first?.user && isDue(news));
    if (due) {
      const possible = Object.entries(MEANWHILE).flatMap(([kind, [isPossible, run]]) =>
        isPossible(model, due) ? { name: `before a push: ${kind}`, run } : [],
      );
      const { name, run } = rarest(world, possible, pick);
      countCase(world, name);
      await run(world, due);
    }
    await api.outlastCaches();
    await api.drain();
    expectPushes(world, (await api.pushes()).slice(sent), newsSoFar(), model.now);
  };
}
