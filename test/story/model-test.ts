import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY_MS, Model } from "../../scripts/model/model.ts";
import { SIGNED_OUT } from "../../scripts/model/visibility.ts";
import { newActors, propertyRuns } from "../support/factories.ts";
import { usePipeline } from "../support/pipeline.ts";
import { cacheProps } from "../support/shared-cache.ts";
import { put } from "../support/uploads.ts";
import { play } from "./actions.ts";
import { choose, settle } from "./attempts.ts";
import * as compare from "./comparisons.ts";
import { expectExplore, expectForYou } from "./discovery.ts";
import { expectNotifications } from "./notifications.ts";
import { endScroll, trackScrolls } from "./scrolls.ts";

export const USERS = 4;
const MAX_RUNS = 10;
const SETTINGS = {
  celebrityThreshold: 1,
  inactiveAfterSeconds: 300,
  inboxSeconds: 120,
  feedDepth: 3,
  writesPerMinute: 0,
};

let written = 0;
let words = 0;
const newWord = () => `word${words++}x`;

function newWorld(pipeline, cases) {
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
async function expectStories(pipeline, { actions, stories, runs: fixedRuns, seed, required }) {
  const runs = propertyRuns(fixedRuns, seed);
  // The cache's mishaps are further actions, so they make other stories.
  const isFixed = runs.seed === seed && runs.numRuns === fixedRuns && !cacheProps.sharedCache;
  const cases = new Map();
  const missingCases = () => required.filter((name) => !cases.has(name));
  await fc.assert(
    fc.asyncProperty(stories, async (steps) => {
      if (isFixed && missingCases().length === 0) return;
      // Earlier stories' posts are then too old for For You and explore.
      pipeline.advance(8 * DAY_MS);
      await pipeline.loseFeedItems();
      const users = await newActors(pipeline, USERS);
      const world = newWorld(pipeline, cases);
      for (const user of users.slice(1)) await actions.editProfile[1](world, user);
      await play(actions, steps, world, users);
      await settle(world);
      await expectEverything(world);
    }),
    isFixed ? { ...runs, numRuns: MAX_RUNS } : runs,
  );
  if (isFixed) expect(missingCases(), "cases that no story reached").toEqual([]);
}

/** A test that plays `stories` of `actions` on a pipeline with these `props`, and compares every read with the model. */
export function modelTest(name, { props, ...plan }) {
  const pipeline = usePipeline(SETTINGS, { publicReads: true, ...props });
  test(name, { timeout: 3_600_000 }, () => expectStories(pipeline, plan));
}
