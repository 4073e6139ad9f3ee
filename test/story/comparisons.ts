import { expect } from "vitest";
import {
  shownAlone,
  shownGroup,
  shownInThread,
  shownPost,
  shownUser,
  shownWithReplies,
} from "../../scripts/model/answers.ts";
import { toListMembers } from "../../scripts/model/group-refusals.ts";
import { maySeeGroup, roleOf } from "../../scripts/model/groups.ts";
import * as lists from "../../scripts/model/lists.ts";
import { preferencesOf } from "../../scripts/model/preferences.ts";
import { reactionOf } from "../../scripts/model/reactions.ts";
import { STATUS_OF_CODE } from "../../scripts/model/refusals.ts";
import { maySee, maySeeProfile, SIGNED_OUT } from "../../scripts/model/visibility.ts";
import { allItems } from "../support/factories.ts";
import { countCase } from "./attempts.ts";
import { ROLES } from "./group-actions.ts";

// Each of these holds some of a viewer's reads to the model, once background work has finished.

/** Someone who is signed out calls the route's twin, such as `getPublicPost` for `getPost`. */
const callerOf = (viewer, operation) =>
  viewer === SIGNED_OUT ? [undefined, operation.replace(/^(get|list)/, "$1Public")] : [viewer, operation];

const list = ({ api }, viewer, operation, request) => allItems(api, ...callerOf(viewer, operation), request);

const idsOf = (users) => users.map(({ user_id }) => user_id).sort();
const byGroupId = (groups) => groups.toSorted((a, b) => (a.group_id < b.group_id ? -1 : 1));

/** The answer must be `expected`, or a 404 if that is false. */
async function expectOne({ api }, viewer, operation, params, expected) {
  expect(await api.call(...callerOf(viewer, operation), { params }), `${viewer} ${operation}`).toMatchObject(
    expected ? { status: 200, body: expected } : { status: 404 },
  );
}

async function expectPosts(world, viewer, operation, request, posts) {
  expect(
    await list(world, viewer, operation, request),
    `${viewer} ${operation} ${JSON.stringify(request)}`,
  ).toMatchObject(posts.map((post) => shownPost(world.model, viewer, post)));
}

export function expectFeed(world, viewer, { limit, reposts = false }) {
  const query = { limit: String(limit), reposts: String(reposts) };
  return expectPosts(world, viewer, "getFeed", { query }, lists.feedOf(world.model, viewer, { reposts }));
}

export async function expectFeeds(world, viewer) {
  for (const limit of [1, 2, 7, 100]) await expectFeed(world, viewer, { limit, reposts: limit % 2 === 1 });
  // Ranking may pick another of one post's reposts.
  const label = ({ text, kind, original }) => (kind === "repost" ? `repost of ${original.text}` : text);
  const query = { order: "ranked", limit: "4", reposts: "true" };
  const feed = lists.feedOf(world.model, viewer, { reposts: true });
  expect((await list(world, viewer, "getFeed", { query })).map(label).sort()).toEqual(
    feed.map((post) => label(shownPost(world.model, viewer, post))).sort(),
  );
}

export async function expectOwnLists(world, viewer) {
  const { model } = world;
  const own = { ...shownUser(model, viewer, viewer), signed_in_only: model.signedInOnly.has(viewer) };
  await expectOne(world, viewer, "getMe", {}, own);
  expect(idsOf(await list(world, viewer, "listFollowRequests"))).toEqual(lists.requestersOf(model, viewer));
  await expectPosts(
    world,
    viewer,
    "listMyLikes",
    { query: { limit: "2" } },
    lists.likedPostsOf(model, viewer),
  );
  await expectPosts(
    world,
    viewer,
    "listBookmarks",
    { query: { limit: "1" } },
    lists.bookmarksOf(model, viewer),
  );
  expect((await world.api.call(viewer, "getPreferences")).body).toEqual(preferencesOf(model, viewer));
  expect(byGroupId(await list(world, viewer, "listMyGroups", { query: { limit: "1" } }))).toMatchObject(
    byGroupId(lists.listedGroupsOf(model, viewer).map((group) => shownGroup(viewer, group))),
  );
}

export async function expectProfile(world, viewer, user) {
  const { model } = world;
  const params = { user_id: user };
  const isFound = maySeeProfile(model, viewer, user);
  await expectOne(world, viewer, "getUser", params, isFound && shownUser(model, viewer, user));
  if (!isFound) return;
  const query = { replies: "true", reposts: "true", limit: "4" };
  await expectPosts(
    world,
    viewer,
    "listUserPosts",
    { params, query },
    lists.timelineOf(model, viewer, user, query),
  );
  await expectPosts(world, viewer, "listUserPins", { params }, lists.pinsOfUser(model, viewer, user));
  if (viewer === SIGNED_OUT) return;
  expect(idsOf(await list(world, viewer, "listFollowers", { params }))).toEqual(
    lists.followersOf(model, viewer, user),
  );
}

export function expectTag(world, viewer, tag) {
  const request = { params: { tag }, query: { limit: "5" } };
  return expectPosts(world, viewer, "listHashtagPosts", request, lists.postsTagged(world.model, viewer, tag));
}

/** Asks for the posts in another order than their age. */
export function expectPostsByIds(world, viewer) {
  const posts = world.model.posts.filter(({ repostOf }) => !repostOf).slice(-100);
  const asked = [...posts.filter((_, n) => n % 2), ...posts.filter((_, n) => n % 2 === 0).reverse()];
  const query = { ids: asked.map(({ id }) => id).join() };
  const visible = asked.filter((post) => maySee(world.model, viewer, post));
  return expectPosts(world, viewer, "getPosts", { query }, visible);
}

export async function expectConversation(world, viewer, post) {
  const { model } = world;
  const params = { post_id: post.id };
  const read = (operation, query) =>
    list(world, viewer, operation, { params, query: { limit: "2", ...query } });
  const places = (posts) => posts.map((each) => shownInThread(model, viewer, each));
  const name = `${viewer} reads the thread of ${post.text}`;
  if (model.replies.from(post).length > 0)
    expect(await read("listReplies"), name).toMatchObject(places(lists.repliesTo(model, viewer, post)));
  if (model.replies.from(post).some((reply) => model.replies.from(reply).length > 0)) {
    const entries = lists.repliesTo(model, viewer, post).map((each) => shownWithReplies(model, viewer, each));
    expect(await read("listReplies", { depth: "2" }), name).toMatchObject(entries);
    if (entries.some(({ replies }) => replies.length > 0)) countCase(world, "read: two levels of replies");
  }
  if (post.replyTo)
    expect(await read("listAncestors"), name).toMatchObject(places(lists.ancestorsOf(model, viewer, post)));
  const isFound = maySee(model, viewer, post);
  await expectOne(world, viewer, "getPost", params, isFound && shownAlone(model, viewer, post));
  if (!isFound || viewer === SIGNED_OUT) return;
  if (model.likes.countTo(post) > 0)
    expect(
      (await read("listLikers")).map(({ user_id, reaction }) => [user_id, reaction]).sort(),
      name,
    ).toEqual(
      lists
        .reactorsOf(model, viewer, post, "likes")
        .map((user) => [user, reactionOf(model, user, post)])
        .sort(),
    );
  if (model.reposts.countTo(post) > 0)
    expect(idsOf(await read("listReposters")), name).toEqual(
      lists.reactorsOf(model, viewer, post, "reposts"),
    );
}

async function expectMembers(world, viewer, group, role) {
  const request = { params: { group_id: group.id }, query: { role, limit: "2" } };
  const refusal = toListMembers(world.model, viewer, group, role);
  if (refusal) {
    expect((await world.api.call(viewer, "listGroupMembers", request)).status).toBe(STATUS_OF_CODE[refusal]);
    return;
  }
  const members = await list(world, viewer, "listGroupMembers", request);
  expect(members.map(({ user_id, role }) => `${user_id} ${role}`).sort(), `${viewer} lists ${role}`).toEqual(
    lists
      .listedMembersOf(world.model, viewer, group, role)
      .map((user) => `${user} ${roleOf(group, user)}`)
      .sort(),
  );
}

export async function expectGroup(world, viewer, group) {
  const params = { group_id: group.id };
  const isFound = maySeeGroup(viewer, group);
  await expectOne(world, viewer, "getGroup", params, isFound && shownGroup(viewer, group));
  const postsOf = { listGroupPosts: lists.groupTimelineOf, listGroupPins: lists.pinsOfGroup };
  for (const [operation, posts] of Object.entries(postsOf)) {
    const request = { params, query: { limit: "2" } };
    if (isFound) await expectPosts(world, viewer, operation, request, posts(world.model, viewer, group));
    else await expectOne(world, viewer, operation, params, false);
  }
  if (viewer === SIGNED_OUT) return;
  const roles = isFound ? ROLES.filter((role) => [...group.roles.values()].includes(role)) : [];
  for (const role of [undefined, ...roles]) await expectMembers(world, viewer, group, role);
}

/** `word` begins the name of every group of this story, and of no other. */
export async function expectGroupSearch(world, viewer, word) {
  const found = world.model.groups.filter((group) => maySeeGroup(viewer, group));
  expect(
    byGroupId(await list(world, viewer, "searchGroups", { query: { q: word, limit: "2" } })),
  ).toMatchObject(byGroupId(found.map((group) => shownGroup(viewer, group))));
}
