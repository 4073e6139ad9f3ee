import { DeleteCommand, PutCommand, UpdateCommand } from "@aws-sdk/lib-dynamodb";
import { beforeAll, expect, it } from "vitest";
import { userKeyOf } from "../../lambdas/contract/ids.ts";
import { routes } from "../../lambdas/contract/routes.ts";
import { postKey, postOf } from "../../lambdas/posts/store/post-store.ts";
import { noProgress } from "../../scripts/load/progress.ts";
import { replay } from "../../scripts/load/replay/replay.ts";
import { verify } from "../../scripts/load/verify/verify.ts";
import { surveyOf } from "../../scripts/load/workload.ts";
import { pagesOf } from "../../scripts/target/scan.ts";
import { connect } from "../../scripts/target/target.ts";
import { useStack } from "../support/stack.ts";
import { falsifier, none, withEach, withItems } from "./falsify.ts";
import { collect } from "./scratch.ts";

// A replay lands among all that users can do. Verifying must find no difference, and then each one that is planted.

const stack = useStack();
const workload = {
  profiles: () => [
    { user: "ann", name: "Ann", handle: "Annie", bio: "Runs", custom: { km: 1 } },
    { user: "bob", handle: "bobby" },
  ],
  follows: () => ["ann bob", "bob ann", "cat ann", "ann shy", "dan cat", "dan bob"].map(followOf),
  posts: () => [
    { id: "root", author: "ann", text: "root for @BOBBY and @nobody" },
    { id: "reply", author: "bob", text: "reply", reply_to: "root" },
    { id: "deeper", author: "cat", text: "deeper", reply_to: "reply" },
    { id: "quote", author: "bob", text: "quote", quote_of: "root" },
    { id: "secret", author: "shy", text: "#secret" },
  ],
};
const followOf = (pair) => ({ follower: pair.split(" ")[0], followee: pair.split(" ")[1], active: true });
const ids = {};
const writes = [];
let target;
let imported;
let falsifying;

const post = async (user, body) => (await stack.as(user).post("/v1/posts", body)).body.post_id;
const coreItems = async () => (await collect(pagesOf(target, "CoreTableName"))).flat();

function verified({ api = target.api, rows = workload, moreWrites = [] } = {}) {
  const run = {
    runId: "run",
    startedAt: Date.parse(imported.started_at),
    writes: [...writes, ...moreWrites],
  };
  return verify({ ...target, api }, rows, run, noProgress);
}

beforeAll(async () => {
  target = await connect({ url: stack.url });
  falsifying = falsifier(target.api);
  await stack.as("shy").put("/v1/me", { private: true });
  imported = await replay(target, workload, await surveyOf(workload), {
    ...{ runId: "run", time: "now", speed: Infinity, readers: 0, probes: false, verify: true, feeds: [] },
    ...{ timeoutMs: 120_000, progress: noProgress },
  });
  for (const { kind, text, sk } of (await coreItems()).map(postOf))
    if (kind === "post") ids[text.match(/\w+/)[0]] = sk;

  ids.answer = await post("cat", { text: "answer for @bobby and @annie", reply_to: ids.root });
  writes.push({
    type: "post",
    user: "cat",
    postId: ids.answer,
    text: "answer for @bobby and @annie",
    replyTo: ids.root,
  });
  ids.gap = await post("dan", { text: "gap", reply_to: ids.root });
  await post("bob", { text: "under the gap", reply_to: ids.gap });
  await stack.as("dan").delete(`/v1/posts/${ids.gap}`);
  await post("shy", { text: "for followers", reply_to: ids.root });
  await post("shy", { text: "for @bobby, who cannot see it" });
  for (const user of ["ann", "bob", "cat", "troll"]) await stack.as(user).post(`/v1/posts/${ids.root}/like`);
  for (const user of ["bob", "cat"]) await stack.as(user).post(`/v1/posts/${ids.root}/repost`);
  writes.push(
    { type: "like", user: "bob", postId: ids.root },
    { type: "repost", user: "cat", postId: ids.root },
  );
  for (const followee of ["shy", "bob"]) await stack.as("cat").post(`/v1/users/${followee}/follow`);
  writes.push({ type: "follow", user: "cat", followee: "shy" });
  const poll = { options: ["yes", "ｍａｙｂｅ"], closes_in_seconds: 86_400 };
  ids.poll = await post("bob", { text: "@annie?", poll, content_warning: "a poll" });
  await stack.as("bob").put(`/v1/posts/${ids.poll}/vote`, { choices: [1] });
  await stack.as("bob").post(`/v1/posts/${ids.poll}/bookmark`);
  await stack.as("dan").put("/v1/me/preferences", { muted_words: ["maybe"] });
  await stack.as("ann").post(`/v1/posts/${ids.poll}/mute`);
  await post("troll", { text: "muted", reply_to: ids.root });
  await post("spammer", { text: "suspended", reply_to: ids.root });
  await stack.as("ann").post("/v1/users/troll/mute");
  await stack.as("cat").post("/v1/users/troll/block");
  expect((await stack.as("operator", { admin: true }).post("/v1/admin/users/spammer/suspend")).status).toBe(
    204,
  );
  await stack.idle();
});

it("finds that the import notified nobody, and no difference beside users' activity", async () => {
  expect(imported.verification).toMatchObject({
    examples: [],
    threads: 2,
    private_accounts: 1,
    notifications: 0,
  });
  // Ann has two replies, her likes and her reposts; Bob a mention and a follow; Dan a reply; Shy a request.
  expect(await verified()).toMatchObject({ examples: [], user_writes: 4, accounts: 5, notifications: 8 });
});

it("finds what was acknowledged, but is not stored", async () => {
  const { examples } = await verified({
    rows: { ...workload, profiles: () => [{ user: "bob", handle: "robert", custom: {} }] },
    moreWrites: [
      { type: "like", user: "dan", postId: ids.root },
      { type: "repost", user: "dan", postId: ids.root },
      { type: "follow", user: "dan", followee: "shy" },
      { ...writes[0], text: "other" },
    ],
  });
  expect(examples.slice(0, 6)).toEqual([
    'The profile of "bob" lacks the handle that it was given.',
    'The profile of "bob" lacks the custom that it was given.',
    ...[
      `like by "dan" (${ids.root})`,
      `repost by "dan" (${ids.root})`,
      'follow by "dan" ("shy")',
      `post by "cat" (${ids.answer})`,
    ].map((write) => `A ${write} was acknowledged, but is not stored.`),
  ]);
});

it.each([
  [
    "getFeed",
    withItems((items) => items.filter(({ kind }) => kind !== "repost")),
    /"dan", with reposts, lacks/,
  ],
  ["getFeed", withEach({ original: null }), /feed of "ann" shows .*, which has original null/],
  ["getFeed", withEach({ liked: false }), /has liked false, not true/],
  ["getFeed", withEach({ reposted: false }), /has reposted false, not true/],
  ["listUserPosts", withEach({ mentions: [] }), /has mentions \[\], not \["bob"\]/],
  ["listUserPosts", withEach({ reply_to: null }), /has reply_to null/],
  ["listUserPosts", withEach({ quote_of: null }), /has quote_of null/],
  ["listUserPosts", withEach({ like_count: 0 }), /has like_count 0, not 4/],
  ["listUserPosts", withEach({ reactions: {} }), /has reactions 0, not 4/],
  ["listUserPosts", withEach({ poll: null }), /has votes null, not \[0,1\]/],
  ["listUserPosts", withEach({ bookmarked: false }), /has bookmarked false, not true/],
  ["listUserPosts", withEach({ repost_count: 0 }), /has repost_count 0, not 2/],
  ["listUserPosts", withEach({ author: { handle: null } }), /has handle null, not "Annie"/],
  [
    "listUserPosts",
    withItems((items) => items.filter(({ kind }) => kind !== "reply")),
    /timeline of "bob" lacks/,
  ],
  ["listUserPosts", withItems(() => [{ post_id: "leak" }]), /can see leak, though "shy" is private/],
  ["getPost", () => ({ post_id: "leak" }), /can see leak, though "shy" is private/],
  ["listReplies", withItems((items) => items.filter(({ post }) => post)), /replies to .* lacks .* as a gap/],
  ["listReplies", withItems((items) => items.toReversed()), /replies to .* is out of order/],
  ["listAncestors", withItems((items) => items.slice(0, 1)), /ancestors of .* lacks/],
  ["listFollowRequests", none, /follow requests of "shy" lacks "cat"/],
  ["getMe", (user) => ({ ...user, bio: null }), /"ann" has bio null, not "Runs"/],
  ["getMe", (user) => ({ ...user, private: false }), /"shy" has private false/],
  ["getMe", (user) => ({ ...user, follower_count: 0 }), /"ann" has follower_count 0, not 2/],
  ["getMe", (user) => ({ ...user, following_count: 0 }), /"cat" has following_count 0, not 2/],
  ["getUserByHandle", () => ({ user_id: "other" }), /@Annie does not lead to "ann"/],
  ["searchUsers", none, /search for @Annie does not find "ann"/],
  ["listNotifications", none, /notifications of "shy" lacks the follow_request entry for "cat"/],
  [
    "listNotifications",
    withEach({ actor_count: 1 }),
    /repost entry .* actor_count 1, not 2, and has 1 more fault/,
  ],
  [
    "listNotifications",
    withItems((items) => items.toReversed()),
    /notifications of "ann" has .* out of order/,
  ],
  ["getUnreadCount", () => ({ count: 0 }), /"shy" is told of 0 unread notifications, but shown 1/],
])("finds a wrong answer of %s: %$", async (operation, falsify, difference) => {
  const { examples } = await verified({ api: falsifying(routes[operation], falsify) });
  expect(examples.join("\n")).toMatch(difference);
});

it("finds damage in the tables, and an import that has notified", async () => {
  const TableName = stack.outputs.CoreTableName;
  const items = await coreItems();
  const set = (Key, name, value) =>
    target.documents.send(
      new UpdateCommand({
        TableName,
        Key,
        UpdateExpression: `SET ${name} = :value`,
        ExpressionAttributeValues: { ":value": value },
      }),
    );
  // The pipeline takes these for a user's own activity.
  await set({ pk: `ties#${userKeyOf("dan")}`, sk: `follow#${userKeyOf("cat")}` }, "kind", "follow");
  await set({ pk: `ties#${userKeyOf("dan")}`, sk: `follow#${userKeyOf("cat")}` }, "madeAt", Date.now());
  const { imported: _, ...notImported } = items.find(({ kind, sk }) => kind === "post" && sk === ids.quote);
  await target.documents.send(new PutCommand({ TableName, Item: { ...notImported, revision: 9 } }));
  await stack.drained();
  // The stack would mend the rest.
  stack.hold("relay");
  const { pk, sk } = items.find((item) => item.pk.startsWith(`thread#${ids.reply}`));
  await target.documents.send(new DeleteCommand({ TableName, Key: { pk, sk } }));
  await set(postKey(ids.root), "replyCount", 1);
  await stack.idle();

  expect((await verified()).examples.toSorted()).toEqual([
    `The list of notifications of "ann" should not have the quote entry for ${ids.quote}.`,
    'The list of notifications of "cat" should not have the follow entry for "dan".',
    `The list of replies to ${ids.reply} lacks ${ids.deeper}.`,
    `The post ${ids.root} has reply_count 1, not 4.`,
  ]);
});
