import * as effect from "../../scripts/model/actions.ts";
import { isPopular } from "../../scripts/model/discovery.ts";
import { groupsOf, isAdmin } from "../../scripts/model/groups.ts";
import { boardOf, pinsOn } from "../../scripts/model/pins.ts";
import * as refusals from "../../scripts/model/refusals.ts";
import { isBlockedEitherWay, isPublic } from "../../scripts/model/visibility.ts";
import { everydayActions, towardsUser } from "./actions.ts";
import { attempting, catchUp, choose, countCase, rarest, settle } from "./attempts.ts";
import { extras, HOUR_SECONDS, polls } from "./content.ts";
import { editContent } from "./content-actions.ts";
import { expectExplore, expectForYou, expectScrollsAcross } from "./discovery.ts";
import * as marks from "./mark-actions.ts";
import { edit, latest, like, publish, remove, repost } from "./post-actions.ts";
import { muteWord, WORD_IN } from "./preference-actions.ts";

// Actions of several steps, for cases that chance would seldom reach.

/** Takes a further step of an episode, at a time of its own. */
function step(world, action, ...args) {
  world.model.now++;
  return action(world, ...args);
}

/** `size` users who are not suspended, if there are such. The first is public, and has no block with any of the others. */
async function castOf(world, pick, size) {
  await catchUp(world);
  const { model, users } = world;
  const active = users.map((_, n) => choose(users, pick + n).id).filter((user) => !model.suspended.has(user));
  const casts = active
    .filter((author) => !model.private.has(author))
    .map((author) => [
      author,
      ...active.filter((user) => user !== author && !isBlockedEitherWay(model, author, user)),
    ]);
  return casts.find((cast) => cast.length >= size) ?? [];
}

/** Pins new posts until one is refused. Then it deletes a pinned post, which must make room at once. */
async function fillPins(world, user, group) {
  const { model } = world;
  let post;
  do {
    post = await step(world, publish, user, { group });
    await marks.pin(world, user, post);
  } while (model.pins.has(boardOf(post), post));
  await remove(world, user, pinsOn(model, boardOf(post))[2]);
  await marks.pin(world, user, post);
}

const boardsToFill = (world, user) =>
  (world.model.suspended.has(user)
    ? []
    : [undefined, ...groupsOf(world.model, user).filter((group) => isAdmin(group, user))]
  ).map((group) => ({
    kind: group ? "of a group" : "of a profile",
    run: () => fillPins(world, user, group),
  }));

/** A reader marks a post in every way, and takes it all back while they cannot see it. Then they see it again. */
async function undoUnseen(world, _, __, pick) {
  const [author, reader] = await castOf(world, pick, 2);
  if (!reader) return;
  const post = await publish(world, author, { extras: polls["a poll of several choices"] });
  await marks.vote(world, reader, post, [0, 1]);
  for (const mark of [marks.bookmark, marks.dismiss, marks.muteThread]) await mark(world, reader, post);
  await step(world, edit, post, { visibility: "self" });
  await world.api.outlastCaches();
  for (const undo of [marks.withdrawVote, marks.unbookmark, marks.undismiss, marks.unmuteThread])
    await undo(world, reader, post);
  await step(world, edit, post, { visibility: "public" });
  await world.api.outlastCaches();
  countCase(world, "undo: every mark on a post that is out of sight");
}

/** Has two users like a public post or reply that is not popular yet. */
async function rallyRound(world, _, __, pick) {
  const { model, users } = world;
  await catchUp(world);
  const isFit = (post) => isPublic(model, post) && !post.repostOf && !isPopular(model, post);
  const post = choose(latest(model.posts.filter(isFit)), pick);
  if (!post) return;
  const others = users.map((_, n) => choose(users, pick + n).id).filter((user) => user !== post.author);
  for (const user of others.slice(0, 2))
    await step(world, like, user, post, refusals.toLike(model, user, post));
}

const relate = (operation, apply) => (world, user, other) =>
  towardsUser(operation, apply)(world, { id: user }, { id: other });

/** Lifts a suspension, or else one of the blocks or mutes. They would otherwise pile up until nobody saw anything. */
function makeUp(world, anyone, _, pick) {
  if (world.model.suspended.size > 0 && pick % 4 > 0)
    return everydayActions.toggleSuspension[1](world, anyone, _, pick);
  const lifts = [
    ...world.model.blocks.pairs().map((pair) => [relate("unblockUser", effect.unblock), ...pair]),
    ...world.model.mutes.pairs().map((pair) => [relate("unmuteUser", effect.unmute), ...pair]),
  ];
  const [lift, user, other] = choose(lifts, pick) ?? [];
  return lift?.(world, user, other);
}

export const episodes = {
  fillPins: [2, attempting("fill the pins", boardsToFill)],
  undoUnseen: [2, undoUnseen],
  rallyRound: [8, rallyRound],
  makeUp: [12, makeUp],
};

/** For a world whose `api` can `wait`. A poll with a vote closes, along with every other that is for an hour. */
export async function outlastPoll(world, _, __, pick) {
  const { api, model } = world;
  const [author, voter] = await castOf(world, pick, 2);
  if (!voter) return;
  const post = await publish(world, author, { extras: polls["a poll for an hour"] });
  await marks.vote(world, voter, post, [1]);
  await edit(world, post, undefined, refusals.toEdit(model, author, post, { text: "a new text" }));
  await api.drain();
  await api.wait(HOUR_SECONDS * 1000);
  model.now = Date.now();
  for (const user of [author, voter]) await marks.vote(world, user, post, [0]);
  await marks.withdrawVote(world, voter, post);
  countCase(world, "a poll: keeps its text, and after the close its votes");
}

/** Ways in which a post can leave a viewer's lists. */
const CHANGES = {
  "a block": (world, viewer, { author }) => relate("blockUser", effect.block)(world, author, viewer),
  "a mute": (world, viewer, { author }) => relate("muteUser", effect.mute)(world, viewer, author),
  "a muted word": (world, viewer, post) => muteWord(world, viewer, WORD_IN.text(post)),
  "a narrowing": (world, _, post) => edit(world, post, { visibility: "mentioned" }),
  "a deletion": (world, _, post) => remove(world, post.author, post),
  "a move": (world, _, post) => editContent(world, post, extras["a place and a category"]),
  "a dismissal": marks.dismiss,
  "a like": like,
  "a repost": repost,
};

/** Two posts become popular. The viewer reads a first page of For You and explore, and the rest after a change to the older. */
export async function changeMidScroll(world, _, __, pick) {
  const [author, viewer, ...fans] = await castOf(world, pick, 4);
  if (!viewer) return;
  const posts = [];
  for (const fields of [extras["a place and a category"], undefined]) {
    posts.push(await step(world, publish, author, { extras: fields }));
    for (const fan of fans) await step(world, like, fan, posts.at(-1));
  }
  const changes = Object.entries(CHANGES).map(([kind, run]) => ({ name: `in mid-scroll: ${kind}`, run }));
  const { name, run } = rarest(world, changes, pick);
  countCase(world, name);
  await settle(world);
  await expectScrollsAcross(world, viewer, async () => {
    await step(world, run, viewer, posts[0]);
    await settle(world);
  });
  await expectForYou(world, viewer, 3);
  await expectExplore(world, viewer, 5);
}
