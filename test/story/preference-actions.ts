import { expect } from "vitest";
import { updateProfile } from "../../scripts/model/actions.ts";
import { notificationsOf } from "../../scripts/model/notifications.ts";
import * as effect from "../../scripts/model/preferences.ts";
import { maySee } from "../../scripts/model/visibility.ts";
import { attempting, choose, countCase, write } from "./attempts.ts";
import { latest } from "./post-actions.ts";

// Preferences, devices and `server_custom`.

export async function setPreferences(world, user, change) {
  const saved = await write(world, user, "updatePreferences", { body: change }, 200);
  if (!saved) return;
  effect.setPreferences(world.model, user, change);
  expect(saved.body).toEqual(effect.preferencesOf(world.model, user));
}

/** A word that is in one text of a post, and in no other post. */
export const WORD_IN = {
  text: ({ text }) => text.split(" ").find((word) => /^\w+\dx$/.test(word)),
  "a content warning": ({ contentWarning }) => contentWarning,
  "a poll": ({ poll }) => poll?.options[1],
  "a link's title": ({ link }) => link?.title,
  "a link's description": ({ link }) => link?.description,
  alt: ({ media }) => media?.[0]?.alt,
};

/** Keeps the user's latest words, and adds `word` in capitals and a word that is nobody else's. */
export function muteWord(world, user, word) {
  const kept = effect.preferencesOf(world.model, user).muted_words.slice(-4);
  return setPreferences(world, user, {
    muted_words: [...new Set([...kept, word.toUpperCase(), world.newWord()])],
  });
}

function wordMutes(world, user) {
  const { model } = world;
  const attempt = (kind, word) => (word ? { kind, run: () => muteWord(world, user, word) } : []);
  const others = model.posts.filter((post) => post.author !== user && maySee(model, user, post));
  const inTexts = Object.entries(WORD_IN).flatMap(([kind, wordIn]) =>
    latest(others.filter(wordIn)).flatMap((post) => attempt(kind, wordIn(post))),
  );
  const inOriginals = others.flatMap(({ quoteOf, repostOf }) => {
    const original = quoteOf ?? repostOf;
    if (!original) return [];
    return attempt(
      maySee(model, user, original) ? "an original" : "a hidden original",
      WORD_IN.text(original),
    );
  });
  const inNotifications = notificationsOf(model, user).flatMap(({ post }) =>
    others.includes(post) ? attempt("a notification's post", WORD_IN.text(post)) : [],
  );
  const own = latest(model.authorship.from(user)).flatMap((post) => attempt("one's own", WORD_IN.text(post)));
  const inPart = latest(others).flatMap((post) =>
    attempt("part of a word", WORD_IN.text(post)?.slice(0, -1)),
  );
  return [...inTexts, ...inOriginals, ...inNotifications, ...own, ...inPart];
}

/** Turns off a type of which the user has a notification, or turns on one that is off. */
const switches = (isOn) => (world, user) =>
  ["notifications", "push"].flatMap((kind) => {
    const types = isOn
      ? Object.keys(effect.preferencesOf(world.model, user)[kind])
      : notificationsOf(world.model, user).map(({ type }) => type);
    return types.map((type) => ({
      kind,
      run: () => setPreferences(world, user, { [kind]: { [type]: isOn } }),
    }));
  });

const deviceAt = (token) => ({ params: { token } });

export async function registerDevice(world, user, token = world.newWord()) {
  const platform = choose(["apns", "fcm"], world.model.devices.pairs().length);
  if (await write(world, user, "registerDevice", { ...deviceAt(token), body: { platform } }, 204))
    effect.registerDevice(world.model, user, token, platform);
}

/** Even a suspended user may, so that they can sign out. */
export async function removeDevice({ api, model }, user, token) {
  expect((await api.call(user, "removeDevice", deviceAt(token))).status).toBe(204);
  effect.removeDevice(model, user, token);
}

/** Attempts to `act` on each token that anyone has. */
const onDevices = (act) => (world, user) =>
  world.model.devices.pairs().map(([owner, token]) => ({
    kind: owner === user ? "own" : "another's",
    run: () => act(world, user, token),
  }));

const registrations = (world, user) => [
  { kind: "new", run: () => registerDevice(world, user) },
  ...onDevices(registerDevice)(world, user),
];

/** The user tries it first, and then the owner's backend does it. */
export async function setServerCustom(world, { id: user }) {
  const body = { server_custom: { badge: world.newWord() } };
  await write(world, user, "updateMe", { body }, "invalid_request");
  if (!(await write(world, user, "updateMe", { body, server: true }, 200))) return;
  updateProfile(world.model, user, body);
  countCase(world, "server_custom: set");
}

export const preferenceActions = {
  muteWord: [13, attempting("mute a word", wordMutes)],
  unmuteWords: [1, (world, user) => setPreferences(world, user.id, { muted_words: [] })],
  turnOff: [3, attempting("turn off", switches(false))],
  turnOn: [5, attempting("turn on", switches(true))],
  setOwnCustom: [
    2,
    (world, user, _, pick) =>
      setPreferences(world, user.id, {
        custom: choose([null, { theme: world.newWord() }, { [world.newWord()]: 1 }], pick),
      }),
  ],
  registerDevice: [4, attempting("register a device", registrations)],
  removeDevice: [3, attempting("remove a device", onDevices(removeDevice))],
  setServerCustom: [2, setServerCustom],
};
