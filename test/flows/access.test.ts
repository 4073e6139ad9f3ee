import { beforeAll, describe, expect, test } from "vitest";
import { routes } from "../../lambdas/contract/routes.ts";
import { useStack } from "../support/stack.ts";
import { publish, signUp } from "./steps.ts";

const stack = useStack();

const OPEN = [200, 200, 200, 200, 200];
const signedIn = (status) => [401, status, status, status, status];
const hiddenByBlock = (status) => [401, status, 404, status, status];
const ownerOnly = (status) => [401, 403, 404, status, 403];
const insiders = (status) => [401, 404, 404, status, 404];
const operators = (status) => [401, 403, 403, 403, status];
const adminOnly = operators(204);
const towardsOwner = [401, 204, 204, 400, 204];

/**
 * The status for nobody, a stranger, a user whom the owner has blocked, the owner, and an admin.
 * A server gets what the user that it acts as does, or by itself what a stranger does.
 */
const expected = {
  getHealth: OPEN,
  getTrending: OPEN,
  createPost: signedIn(201),
  getPost: hiddenByBlock(200),
  getPosts: signedIn(200),
  editPost: ownerOnly(200),
  deletePost: ownerOnly(204),
  likePost: hiddenByBlock(204),
  unlikePost: signedIn(204),
  repostPost: hiddenByBlock(204),
  unrepostPost: signedIn(204),
  listLikers: hiddenByBlock(200),
  listReposters: hiddenByBlock(200),
  listMyLikes: signedIn(200),
  bookmarkPost: hiddenByBlock(204),
  unbookmarkPost: signedIn(204),
  listBookmarks: signedIn(200),
  // The post has no poll.
  vote: hiddenByBlock(400),
  withdrawVote: signedIn(204),
  pinPost: ownerOnly(204),
  unpinPost: [401, 403, 403, 204, 403],
  listUserPins: hiddenByBlock(200),
  listReplies: signedIn(200),
  listAncestors: signedIn(200),
  // The post is no reply.
  hideReply: hiddenByBlock(403),
  unhideReply: hiddenByBlock(403),
  createUpload: signedIn(201),
  listUserPosts: hiddenByBlock(200),
  listHashtagPosts: signedIn(200),
  // This stack has no `search`.
  searchPosts: signedIn(501),
  getMe: signedIn(200),
  updateMe: signedIn(200),
  getUser: hiddenByBlock(200),
  getUserByHandle: hiddenByBlock(200),
  searchUsers: signedIn(200),
  listSuggestions: signedIn(200),
  listFollowRequests: signedIn(200),
  acceptFollowRequest: towardsOwner,
  declineFollowRequest: towardsOwner,
  removeFollower: towardsOwner,
  followUser: [401, 204, 403, 400, 204],
  unfollowUser: towardsOwner,
  blockUser: towardsOwner,
  unblockUser: towardsOwner,
  muteUser: towardsOwner,
  unmuteUser: towardsOwner,
  listFollowers: hiddenByBlock(200),
  listFollowing: hiddenByBlock(200),
  listBlocks: signedIn(200),
  listMutes: signedIn(200),
  // The group is the owner's, and secret.
  createGroup: signedIn(201),
  searchGroups: signedIn(200),
  listMyGroups: signedIn(200),
  getGroup: insiders(200),
  updateGroup: insiders(200),
  deleteGroup: insiders(202),
  listGroupPosts: insiders(200),
  listGroupPins: insiders(200),
  joinGroup: insiders(204),
  leaveGroup: insiders(409),
  listGroupMembers: insiders(200),
  setGroupMember: insiders(204),
  removeGroupMember: insiders(409),
  inspectGroup: operators(200),
  inspectGroupPosts: operators(200),
  removeGroup: operators(202),
  getFeed: signedIn(200),
  getForYou: signedIn(200),
  dismissPost: hiddenByBlock(204),
  undismissPost: signedIn(204),
  explore: signedIn(200),
  getMarker: signedIn(200),
  setMarker: signedIn(200),
  listNotifications: signedIn(200),
  getUnreadCount: signedIn(200),
  // The id that is sent is nobody's.
  markNotificationsRead: signedIn(400),
  getPreferences: signedIn(200),
  updatePreferences: signedIn(200),
  muteThread: hiddenByBlock(204),
  unmuteThread: signedIn(204),
  registerDevice: signedIn(204),
  removeDevice: signedIn(204),
  createLiveAddress: signedIn(201),
  suspendUser: adminOnly,
  restoreUser: adminOnly,
  hideHashtag: adminOnly,
  unhideHashtag: adminOnly,
  removePost: adminOnly,
  overrideThreshold: adminOnly,
  resetThreshold: adminOnly,
  // A block protects nobody from a report.
  createReport: signedIn(201),
  listReports: operators(200),
  resolveReport: operators(404),
  setBlocklist: adminOnly,
  getBlocklist: operators(200),
  inspectPost: operators(200),
  inspectUser: operators(200),
  inspectUserPosts: operators(200),
  listSuspensions: operators(200),
  listHiddenHashtags: operators(200),
  eraseUser: operators(202),
  eraseMe: signedIn(202),
};

const handleOf = ({ id }) => id.replace("-", "_");

function send(client, { method, path, body }, owner, { post, group }, headers) {
  const values = { user_id: owner.id, group_id: group.group_id, post_id: post.post_id, tag: "topic" };
  const fields = {
    text: "text",
    name: "Name",
    content_type: "image/png",
    threshold: 1e6,
    seconds: 1,
    up_to: "id",
    platform: "fcm",
    reason: "spam",
    words: [],
    access: "secret",
    role: "owner",
    choices: [0],
    post_id: post.post_id,
  };
  return client[method.toLowerCase()](
    `${path.replace(/\{(\w+)\}/g, (_, name) => values[name] ?? handleOf(owner))}?q=user&ids=${post.post_id}`,
    body && Object.fromEntries(Object.entries(fields).filter(([name]) => name in body.shape)),
    headers,
  );
}

const signedInRoutes = Object.entries(routes).filter(([, route]) => route.access !== "public");

test("the table covers every route", () => {
  expect(Object.keys(expected).toSorted()).toEqual(Object.keys(routes).toSorted());
});

const newGroupOf = async (owner, access = "secret") =>
  (await owner.post("/v1/groups", { name: "Club", access })).body;

async function newCast() {
  const [stranger, blocked, owner, spare] = await signUp(stack, 4);
  await owner.put("/v1/me", { handle: handleOf(owner) });
  await owner.post(`${blocked.path}/block`);
  return {
    stranger,
    blocked,
    owner,
    spare,
    post: await publish(owner, "#topic"),
    group: await newGroupOf(owner),
  };
}

async function statusesOf(operation, { owner, spare, post, group }, callers) {
  const statuses = [];
  for (const [caller, actAs] of callers) {
    const target = {
      post: /^(delete|remove)Post$/.test(operation) ? await publish(owner, "doomed") : post,
      group: /^(delete|remove)Group$/.test(operation) ? await newGroupOf(owner) : group,
    };
    const headers = actAs && { "Fanfare-Act-As": actAs.id };
    const user = operation === "eraseUser" ? spare : owner;
    statuses.push((await send(caller, routes[operation], user, target, headers)).status);
  }
  return statuses;
}

describe("each route answers nobody, a stranger, a blocked user, the owner and an admin", () => {
  const admin = stack.as("operator", { admin: true });
  let cast;
  beforeAll(async () => {
    cast = await newCast();
    // The owner is suspended for a moment. If that reached their post, it would stay hidden after the restore.
    await stack.drained();
    stack.hold("upkeep");
    return () => stack.release("upkeep");
  });

  test.each(Object.entries(expected))("%s: %j", async (operation, statuses) => {
    const callers = [stack.as(), cast.stranger, cast.blocked, cast.owner, admin].map((caller) => [caller]);
    expect(await statusesOf(operation, cast, callers)).toEqual(statuses);
  });
});

describe("a server acts as a blocked user and as the owner, never as an admin, and nobody else acts at all", () => {
  const server = stack.as("backend", { server: true });
  const admin = stack.as("second-operator", { admin: true });
  const both = stack.as("trusted-backend", { server: true, admin: true });
  let cast;
  beforeAll(async () => {
    cast = await newCast();
  });

  test.each(Object.entries(expected))("%s", async (operation, [, asStranger, asBlocked, asOwner]) => {
    const { stranger, blocked, owner } = cast;
    const refused = routes[operation].access === "public" ? 200 : 403;
    const callers = [[stranger, owner], [admin, owner], [server], [server, blocked], [both, owner]];
    expect(await statusesOf(operation, cast, callers)).toEqual([
      refused,
      refused,
      asStranger,
      asBlocked,
      asOwner,
    ]);
  });
});

test.each([
  [{ scope: "server" }, 200],
  [{ scope: "fanfare/server" }, 200],
  [{ groups: ["Site staff", "server"] }, 200],
  [{ scope: "other/server observer" }, 403],
  [{ groups: ["Table server"] }, 403],
])("a token with %j gets %i when it acts as a user", async (claims, status) => {
  const answer = await stack.as("staff", { claims }).get("/v1/me", undefined, { "Fanfare-Act-As": "ann" });
  expect(answer.status).toBe(status);
});

test.each([
  [{ "cognito:groups": ["not-admin"] }, 403],
  [{ "cognito:groups": ["staff", "admin"] }, 204],
  [{ groups: ["Site admin"] }, 403],
  [{ groups: ["Site staff", "admin"] }, 204],
  [{ scope: "openid admin" }, 204],
])("a token with %j gets %i from an operator's route", async (claims, status) => {
  expect((await stack.as("staff", { claims }).delete("/v1/admin/celebrity-threshold")).status).toBe(status);
});

test("a suspended user may read, sign a device out and erase, but make no other write", async () => {
  const exceptions = { searchPosts: "not_enabled", removeDevice: 204 };
  const [user, other] = await signUp(stack, 2);
  const target = { post: await publish(other, "hello"), group: await newGroupOf(other, "open") };
  await other.put("/v1/me", { handle: handleOf(other) });
  await stack.as("moderator", { admin: true }).post(`/v1/admin/users/${user.id}/suspend`);
  for (const [operation, route] of signedInRoutes) {
    if (route.access === "admin" || operation === "eraseMe") continue;
    const { status, body } = await send(user, route, other, target);
    const usual = route.method === "GET" ? 200 : "account_suspended";
    expect(body?.code ?? status, operation).toBe(exceptions[operation] ?? usual);
  }
  expect((await user.delete("/v1/me")).status).toBe(202);
});

test("a token from before an erasure opens no route", async () => {
  const [other] = await signUp(stack, 1);
  const target = { post: await publish(other, "hello"), group: await newGroupOf(other, "open") };
  const erased = stack.as("leaver", { admin: true });
  await erased.get("/v1/feed");
  stack.hold("relay");
  await erased.delete("/v1/me");
  for (const [operation, route] of signedInRoutes) {
    expect((await send(erased, route, other, target)).body?.code, operation).toBe("account_erased");
  }
  stack.release("relay");
});

/** An undo works on a post that is gone, and a thread answers alike for any post. */
const FOR_ANY_POST = [
  "unlikePost",
  "unrepostPost",
  "unbookmarkPost",
  "withdrawVote",
  "unpinPost",
  "undismissPost",
  "unmuteThread",
  "listReplies",
  "listAncestors",
];

test("an unknown user, post or group is a 404", async () => {
  const admin = stack.as("moderator", { admin: true });
  for (const post_id of ["p_1", `p_000000000${"a".repeat(22)}`]) {
    for (const [operation, route] of signedInRoutes.filter(([, { path }]) => path.includes("_id}"))) {
      if (FOR_ANY_POST.includes(operation)) continue;
      const target = { post: { post_id }, group: { group_id: `g_${"a".repeat(16)}` } };
      expect((await send(admin, route, { id: "nobody" }, target)).status, operation).toBe(404);
    }
  }
});
