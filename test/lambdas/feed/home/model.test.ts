import fc from "fast-check";
import { expect, test } from "vitest";
import { getSourceItem, isPulled } from "../../../../lambdas/posts/sources/source-store.ts";
import * as effect from "../../../../scripts/model/actions.ts";
import { groupsOf, membersOf } from "../../../../scripts/model/groups.ts";
import { DAY_MS, Model } from "../../../../scripts/model/model.ts";
import { SIGNED_OUT } from "../../../../scripts/model/visibility.ts";
import { asOperator, everydayActions, play, shuffledStories, stories } from "../../../story/actions.ts";
import { catchUp, choose, countCase } from "../../../story/attempts.ts";
import * as compare from "../../../story/comparisons.ts";
import { contentActions, submitWithExtras } from "../../../story/content-actions.ts";
import { expectExplore, expectForYou } from "../../../story/discovery.ts";
import { changeMidScroll, episodes, outlastPoll } from "../../../story/episodes.ts";
import { GATHERING, groupActions } from "../../../story/group-actions.ts";
import { markActions } from "../../../story/mark-actions.ts";
import { expectNotifications } from "../../../story/notifications.ts";
import { publish, streamActions, submit } from "../../../story/post-actions.ts";
import { preferenceActions } from "../../../story/preference-actions.ts";
import { pushing } from "../../../story/pushes.ts";
import { AUDIENCE_CASES, FEATURE_CASES } from "../../../story/required-cases.ts";
import { endScroll, scroll, trackScrolls, withOldCursors } from "../../../story/scrolls.ts";
import { newActors, propertyRuns } from "../../../support/factories.ts";
import { usePipeline } from "../../../support/pipeline.ts";
import { cacheProps, mishaps } from "../../../support/shared-cache.ts";
import { put } from "../../../support/uploads.ts";

const USERS = 4;
const MAX_RUNS = 10;
/** For so long, a container may serve the counts that a celebrity's post had. */
const COUNTS_LAG_MS = 15_000;
const pipeline = usePipeline(
  { celebrityThreshold: 1, inactiveAfterSeconds: 300, inboxSeconds: 120, feedDepth: 3, writesPerMinute: 0 },
  { publicReads: true, push: true },
);

let written = 0;
let words = 0;
const newWord = () => `word${words++}x`;

function newWorld(cases) {
  const model = new Model();
  const word = `story${written++}x`;
  const someMentions = () =>
    [...model.profiles.values()].flatMap(({ handle }, n) => ((written + n) % 3 === 0 ? `@${handle}` : []));
  const world = {
    api: Object.assign(pipeline, { sendFile: ({ fields }, bytes) => put(fields.key, bytes) }),
    model,
    cases,
    /** The story's own hashtag, which also begins its groups' names. */
    word,
    scrolls: new Map(),
    afterStep: () => trackScrolls(world),
    newWord,
    newContent: () => ({
      text: [`post ${written++}`, newWord(), ...(written % 2 ? [`#${word}`] : []), ...someMentions()].join(
        " ",
      ),
      custom: written % 3 === 0 ? { written } : undefined,
    }),
    newProfile: () => ({ handle: `handle${written++}`, bio: `bio ${written}`, custom: { written } }),
    newGroupDetails: () => ({
      name: `${word} ${written++}`,
      description: `about ${written}`,
      custom: { written },
    }),
  };
  return world;
}

const setThreshold = (world, threshold) =>
  asOperator(world, "overrideThreshold", { body: { threshold, seconds: 600 } });

/** Has one post of a group pushed and the next pulled, or the other way round. */
async function crossTheLine(world, _, __, pick) {
  const { model } = world;
  const writersIn = (group) => membersOf(group).filter((user) => !model.suspended.has(user));
  const group = choose(
    model.groups.filter((each) => writersIn(each).length > 1),
    pick,
  );
  if (!group) return;
  const modes = pick % 2 ? ["push", "pull"] : ["pull", "push"];
  for (const mode of modes) {
    await pipeline.drain();
    await setThreshold(world, mode === "pull" ? 0 : USERS * 2);
    await publish(world, choose(writersIn(group), pick), { group });
    await pipeline.drain();
    expect(isPulled(await getSourceItem(pipeline.ctx, group.id)), mode).toBe(mode === "pull");
  }
  countCase(world, `a group goes: from ${modes.join(" to ")}`);
}

/** Each is followed by a page, which meets the cache as the mishap left it. */
const cacheActions = Object.fromEntries(
  Object.entries(mishaps).map(([name, befall]) => [
    name,
    [
      name === "snapshot" ? 6 : 3,
      async (world, user, other, pick) => {
        const check = () => actions.check[1](world, user, other, pick);
        await check();
        await befall(pipeline.cache, check);
        await check();
      },
    ],
  ]),
);

/** Besides what users do: records on the stream, the passing of time, and events that come twice or out of order. */
const actions = {
  ...everydayActions,
  ...groupActions,
  leave: withOldCursors(groupActions.leave),
  ban: withOldCursors(groupActions.ban),
  removeMember: withOldCursors(groupActions.removeMember),
  ...streamActions,
  ...(cacheProps.sharedCache && cacheActions),
  submitOld: [
    4,
    async (world, user, _, pick) => {
      await catchUp(world);
      let createdAt = Date.now() - (pick % 60) * 7000;
      while (world.model.posts.some((post) => post.createdAt === createdAt)) createdAt--;
      const group = choose([undefined, ...groupsOf(world.model, user.id)], pick);
      await submit(world, user.id, { group, created_at: new Date(createdAt).toISOString() });
    },
  ],
  importFollow: [
    2,
    async (world, user, other, pick) => {
      await catchUp(world);
      const record = { followee_id: other.id, follower_ids: [user.id], active: pick % 2 === 0 };
      await pipeline.submit({ type: "follows.submitted", ...record });
      await pipeline.drain(({ consumer }) => consumer !== "ingest");
      effect.ingestFollow(world.model, user.id, other.id);
    },
  ],
  moveThreshold: [3, (world, _, __, pick) => setThreshold(world, pick % 4)],
  crossTheLine: [2, crossTheLine],
  scroll: [8, scroll],
  wait: [3, (_, __, ___, pick) => pipeline.wait([40, 70, 130, 310][pick % 4] * 1000)],
  loseFeedTable: [1, () => pipeline.loseFeedItems()],
  glance: [4, (_, user, __, pick) => user.page({ limit: String(1 + (pick % 4)) })],
  stepOutOfOrder: [
    14,
    async (_, __, ___, pick) => {
      for (let n = 0; n < 4; n++) {
        await pipeline.collect();
        const index = pick % pipeline.pending.length;
        // Every third stays pending, to be delivered a second time.
        const [step] = pick % 3 === 0 ? pipeline.pending.slice(index) : pipeline.pending.splice(index, 1);
        if (step) expect(await pipeline.run([step])).toBe(true);
      }
    },
  ],
  check: [
    5,
    async (world, user, _, pick) => {
      await pipeline.drain();
      pipeline.advance(COUNTS_LAG_MS);
      await compare.expectFeed(world, user.id, { limit: 1 + (pick % 5), reposts: pick % 2 === 0 });
    },
  ],
};

async function settle() {
  await pipeline.drain();
  pipeline.advance(COUNTS_LAG_MS);
}

async function discover(world, user, _, pick) {
  await settle();
  await expectForYou(world, user.id, 2 + (pick % 5));
  await expectExplore(world, pick % 4 ? user.id : SIGNED_OUT, 2 + (pick % 5));
}

const { post, postWithSettings, like, reply, quote, repost, follow, admit } = actions;

/** Mostly what users do with posts and preferences, among all of the above. */
const featureActions = {
  ...Object.fromEntries(
    Object.entries(actions).map(([name, [weight, run]]) => [name, [Math.ceil(weight / 4), run]]),
  ),
  reply: [8, reply[1]],
  repost: [4, repost[1]],
  ...contentActions,
  ...markActions,
  ...preferenceActions,
  ...episodes,
  submitWithExtras: [4, submitWithExtras],
  outlastPoll: [1, outlastPoll],
  discover: [3, discover],
  changeMidScroll: [12, changeMidScroll(settle)],
  push: [
    26,
    pushing([post, postWithSettings, like, like, reply, reply, quote, repost, follow, follow, admit]),
  ],
};

async function expectEverything(world) {
  const { model, users, word } = world;
  const viewers = [...users.map(({ id }) => id), SIGNED_OUT];
  for (const user of users) {
    if (world.scrolls.has(user.id)) await endScroll(world, user);
    await compare.expectFeeds(world, user.id);
    await compare.expectOwnLists(world, user.id);
    await compare.expectGroupSearch(world, user.id, word);
    for (const limit of [1, 3, 100]) await expectNotifications(world, user, limit);
    await expectForYou(world, user.id, 20);
  }
  for (const viewer of viewers) {
    await compare.expectTag(world, viewer, word);
    await expectExplore(world, viewer, 20);
    if (viewer !== SIGNED_OUT) await compare.expectPostsByIds(world, viewer);
    for (const { id } of users) await compare.expectProfile(world, viewer, id);
    for (const group of model.groups) await compare.expectGroup(world, viewer, group);
  }
  const posts = model.posts.filter(({ repostOf }) => !repostOf);
  for (const [n, post] of posts.entries()) await compare.expectConversation(world, choose(viewers, n), post);
}

/** The fixed stories go on until they have reached every `required` case, which the seed does in `runs` of them. */
async function expectStories(actions, arbitrary, { runs: fixedRuns, seed, required }) {
  const runs = propertyRuns(fixedRuns, seed);
  // The cache's mishaps are further actions, so they make other stories.
  const isFixed = runs.seed === seed && runs.numRuns === fixedRuns && !cacheProps.sharedCache;
  const cases = new Map();
  const missingCases = () => required.filter((name) => !cases.has(name));
  await fc.assert(
    fc.asyncProperty(arbitrary, async (steps) => {
      if (isFixed && missingCases().length === 0) return;
      // Earlier stories' posts are then too old for For You and explore.
      pipeline.advance(8 * DAY_MS);
      await pipeline.loseFeedItems();
      const users = await newActors(pipeline, USERS);
      const world = newWorld(cases);
      for (const user of users.slice(1)) await actions.editProfile[1](world, user);
      await play(actions, steps, world, users);
      pipeline.advance(COUNTS_LAG_MS);
      await expectEverything(world);
    }),
    isFixed ? { ...runs, numRuns: MAX_RUNS } : runs,
  );
  if (isFixed) expect(missingCases(), "cases that no story reached").toEqual([]);
}

const LONG = { timeout: 3_600_000 };

test(
  "every feed, thread, group, notification, list and count is the model's, whatever has happened",
  LONG,
  () =>
    expectStories(actions, stories(actions, { users: USERS, length: 170, opening: GATHERING }), {
      runs: 3,
      seed: 30,
      required: AUDIENCE_CASES,
    }),
);

test("so are bookmarks, pins, polls, edits, preferences, pushes, For You and explore", LONG, () =>
  expectStories(
    featureActions,
    shuffledStories(featureActions, { users: USERS, opening: [...GATHERING, "post", "reply", "repost"] }),
    { runs: 1, seed: 16, required: FEATURE_CASES },
  ),
);
