import { expect } from "vitest";
import { getSourceItem, isPulled } from "../../lambdas/posts/sources/source-store.ts";
import * as effect from "../../scripts/model/actions.ts";
import { groupsOf, membersOf } from "../../scripts/model/groups.ts";
import { SIGNED_OUT } from "../../scripts/model/visibility.ts";
import { cacheProps, mishaps } from "../support/shared-cache.ts";
import { asOperator, everydayActions } from "./actions.ts";
import { catchUp, choose, countCase, settle } from "./attempts.ts";
import * as compare from "./comparisons.ts";
import { contentActions, submitWithExtras } from "./content-actions.ts";
import { expectExplore, expectForYou } from "./discovery.ts";
import { changeMidScroll, episodes, outlastPoll } from "./episodes.ts";
import { groupActions } from "./group-actions.ts";
import { markActions } from "./mark-actions.ts";
import { publish, streamActions, submit } from "./post-actions.ts";
import { preferenceActions } from "./preference-actions.ts";
import { pushing } from "./pushes.ts";
import { scroll, withOldCursors } from "./scrolls.ts";

// The actions of the model test, whose world's `api` is an in-process pipeline.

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
    await world.api.drain();
    await setThreshold(world, mode === "pull" ? 0 : world.users.length * 2);
    await publish(world, choose(writersIn(group), pick), { group });
    await world.api.drain();
    expect(isPulled(await getSourceItem(world.api.ctx, group.id)), mode).toBe(mode === "pull");
  }
  countCase(world, `a group goes: from ${modes.join(" to ")}`);
}

/** For You then forgets what it has served. */
async function loseFeedTable({ api, model, users }) {
  await api.loseFeedItems();
  for (const { id } of users) model.served.deleteFrom(id);
}

/** Each is followed by a page, which meets the cache as the mishap left it. */
const cacheActions = Object.fromEntries(
  Object.entries(mishaps).map(([name, befall]) => [
    name,
    [
      name === "snapshot" ? 6 : 3,
      async (world, user, other, pick) => {
        const check = () => audienceActions.check[1](world, user, other, pick);
        await check();
        await befall(world.api.cache, check);
        await check();
      },
    ],
  ]),
);

/** Besides what users do: records on the stream, the passing of time, and events that come twice or out of order. */
export const audienceActions = {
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
      await world.api.submit({ type: "follows.submitted", ...record });
      await world.api.drain(({ consumer }) => consumer !== "ingest");
      effect.ingestFollow(world.model, user.id, other.id);
    },
  ],
  moveThreshold: [3, (world, _, __, pick) => setThreshold(world, pick % 4)],
  crossTheLine: [2, crossTheLine],
  scroll: [8, scroll],
  wait: [3, (world, _, __, pick) => world.api.wait([40, 70, 130, 310][pick % 4] * 1000)],
  loseFeedTable: [1, loseFeedTable],
  glance: [4, (_, user, __, pick) => user.page({ limit: String(1 + (pick % 4)) })],
  stepOutOfOrder: [
    14,
    async (world, _, __, pick) => {
      for (let n = 0; n < 4; n++) {
        await world.api.collect();
        const index = pick % world.api.pending.length;
        // Every third stays pending, to be delivered a second time.
        const [step] = pick % 3 === 0 ? world.api.pending.slice(index) : world.api.pending.splice(index, 1);
        if (step) expect(await world.api.run([step])).toBe(true);
      }
    },
  ],
  check: [
    5,
    async (world, user, _, pick) => {
      await settle(world);
      await compare.expectFeed(world, user.id, { limit: 1 + (pick % 5), reposts: pick % 2 === 0 });
    },
  ],
};

async function discover(world, user, _, pick) {
  await settle(world);
  await expectForYou(world, user.id, 2 + (pick % 5));
  await expectExplore(world, pick % 4 ? user.id : SIGNED_OUT, 2 + (pick % 5));
}

const { post, postWithSettings, like, reply, quote, repost, follow, admit } = audienceActions;

/** Mostly what users do with posts and preferences, among all of the above. */
export const featureActions = {
  ...Object.fromEntries(
    Object.entries(audienceActions).map(([name, [weight, run]]) => [name, [Math.ceil(weight / 4), run]]),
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
  changeMidScroll: [12, changeMidScroll],
  push: [
    26,
    pushing([
      post,
      post,
      postWithSettings,
      like,
      like,
      like,
      reply,
      reply,
      reply,
      quote,
      repost,
      follow,
      follow,
      admit,
    ]),
  ],
};
