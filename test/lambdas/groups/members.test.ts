import { describe, expect, test } from "vitest";
import { routes } from "../../../lambdas/contract/routes.ts";
import { countsInTrends } from "../../../lambdas/posts/store/post-changed.ts";
import { getPost } from "../../../lambdas/posts/store/post-store.ts";
import { usePipeline } from "../../support/pipeline.ts";
import { about, groupActors, groupWith, onMember } from "./support.ts";

const pipeline = usePipeline({ writesPerMinute: 0 }, { publishEvents: true });
const users = (count) => groupActors(pipeline, count);
const asOperator = (operation, request) => pipeline.call("operator", operation, { ...request, admin: true });
const erase = (user) => user.succeed("eraseMe");

describe("joining", () => {
  test("an open group admits at once, a closed one once an admin accepts, and a secret one by invitation", async () => {
    const [owner, user] = await users(2);
    const [open, closed, secret] = [
      await owner.create("open"),
      await owner.create("closed"),
      await owner.create("secret"),
    ];
    expect(open).toEqual({
      group_id: expect.any(String),
      name: "Club",
      description: null,
      avatar_url: null,
      custom: null,
      access: "open",
      member_count: 1,
      role: "owner",
    });
    for (const group of [open, closed, secret]) await owner.postIn(group, "hello");
    for (const group of [open, closed, open, closed]) await user.join(group);
    await owner.give(secret, user, "invited");
    const seen = async () => {
      const all = [];
      for (const group of [open, closed, secret])
        all.push([
          await user.roleIn(group),
          (await user.postsOf(group)).length,
          Object.keys(await user.membersOf(group)).length,
        ]);
      return all;
    };
    expect(await seen()).toEqual([
      ["member", 1, 2],
      ["requested", 0, 0],
      ["invited", 0, 0],
    ]);
    expect((await user.myGroups("1")).map(({ role }) => role).toSorted()).toEqual([
      "invited",
      "member",
      "requested",
    ]);
    expect(await owner.membersOf(closed, { role: "requested" })).toEqual({ [user.id]: "requested" });

    await owner.give(closed, user, "member");
    await user.join(secret);
    expect(await seen()).toEqual(Array(3).fill(["member", 1, 2]));
    await pipeline.drain();
    expect((await user.myGroups()).map(({ member_count }) => member_count)).toEqual([2, 2, 2]);
    expect(await owner.membersOf(closed, { role: "requested" })).toEqual({});
  });

  test("an invitation is used up by joining, and a ban outlasts leaving", async () => {
    const [owner, user] = await users(2);
    const [secret, open] = [await groupWith(owner, "secret", [user]), await groupWith(owner, "open", [user])];
    await user.leave(secret);
    expect(await user.outcomeOf("joinGroup", about(secret))).toBe("404 not_found");

    await owner.give(open, user, "banned");
    await user.leave(open);
    expect([await user.roleIn(open), await user.outcomeOf("joinGroup", about(open))]).toEqual([
      "banned",
      "403 forbidden",
    ]);
    expect(await user.myGroups()).toEqual([]);
    await owner.dismiss(open, user);
    await user.join(open);
    expect(await user.roleIn(open)).toBe("member");
  });

  test("an invitation crosses no block, and a later block ends it for good", async () => {
    const [owner, blocker, invited] = await users(3);
    const group = await owner.create("secret");
    await blocker.block(owner);
    expect(await owner.outcomeOf("setGroupMember", onMember(group, blocker, "invited"))).toBe("403 blocked");

    await owner.give(group, invited, "invited");
    await pipeline.drain();
    await invited.block(owner);
    await invited.unblock(owner);
    expect([await invited.myGroups(), await invited.unread()]).toEqual([[], 0]);
    expect(await invited.outcomeOf("joinGroup", about(group))).toBe("404 not_found");
    await pipeline.drain();
    expect(await owner.membersOf(group, { role: "invited" })).toEqual({});
  });

  test("going secret ends the pending requests at once", async () => {
    const [owner, asker] = await users(2);
    const group = await owner.create("closed");
    await asker.join(group);
    await pipeline.drain();
    await owner.revise(group, { access: "secret" });
    expect([
      await asker.myGroups(),
      await owner.unread(),
      await owner.membersOf(group, { role: "requested" }),
    ]).toEqual([[], 0, {}]);
    expect(await owner.outcomeOf("setGroupMember", onMember(group, asker, "member"))).toBe("403 forbidden");
  });
});

describe("ranks", () => {
  test("each rank acts only on lower ones, and nobody is made a member unasked", async () => {
    const [owner, coOwner, admin, coAdmin, member, stranger] = await users(6);
    const group = await groupWith(owner, "closed", [coOwner, admin, coAdmin, member]);
    await owner.give(group, coOwner, "owner");
    for (const user of [admin, coAdmin]) await owner.give(group, user, "admin");
    const before = await owner.membersOf(group);
    const refused = [
      [owner, coOwner, "admin"],
      [owner, coOwner, undefined],
      [owner, owner, "banned"],
      [owner, stranger, "member"],
      [owner, stranger, "admin"],
      [admin, coAdmin, "member"],
      [admin, coAdmin, "banned"],
      [admin, owner, undefined],
      [admin, member, "admin"],
      [admin, admin, "owner"],
      [member, stranger, "invited"],
      [member, member, "admin"],
      [member, admin, undefined],
      [stranger, stranger, "member"],
      [stranger, { id: "nobody" }, "banned"],
    ];
    const outcomes = [];
    for (const [user, target, role] of refused)
      outcomes.push(
        await user.outcomeOf(role ? "setGroupMember" : "removeGroupMember", onMember(group, target, role)),
      );
    expect(outcomes).toEqual(refused.map(() => "403 forbidden"));
    expect([
      await member.outcomeOf("updateGroup", about(group, { body: { name: "Mine" } })),
      await admin.outcomeOf("deleteGroup", about(group)),
      await member.outcomeOf("listGroupMembers", about(group, { query: { role: "banned" } })),
      await admin.outcomeOf("setGroupMember", onMember(group, { id: "nobody" }, "banned")),
      await admin.outcomeOf("setGroupMember", onMember(group, member, "requested")),
      await admin.outcomeOf("setGroupMember", onMember(group, member, "invited")),
      await owner.outcomeOf("setGroupMember", onMember(group, coOwner, "owner")),
    ]).toEqual([
      "403 forbidden",
      "403 forbidden",
      "403 forbidden",
      "404 not_found",
      "400 invalid_request",
      "done",
      "done",
    ]);
    expect(await owner.membersOf(group, { limit: "2" })).toEqual(before);
    expect(await member.membersOf(group, { role: "admin" })).toEqual({
      [admin.id]: "admin",
      [coAdmin.id]: "admin",
    });
    expect(await member.membersOf(group, { role: "member" })).toEqual({ [member.id]: "member" });

    const [listed] = await owner.list("listGroupMembers", about(group, { query: { role: "member" } }));
    await owner.succeed("setGroupMember", { ...onMember(group, member), body: listed });
    await coOwner.give(group, coOwner, "admin");
    await coAdmin.give(group, coAdmin, "member");
    await member.dismiss(group, member);
    expect(await owner.outcomeOf("setGroupMember", onMember(group, owner, "admin"))).toBe("409 last_owner");
    expect(await owner.membersOf(group)).toEqual({
      [owner.id]: "owner",
      [coOwner.id]: "admin",
      [admin.id]: "admin",
      [coAdmin.id]: "member",
    });
  });

  test("admins see and ban a member who has blocked them, and others do not see a suspended or blocking one", async () => {
    const [owner, member, blocker, suspended] = await users(4);
    const group = await groupWith(owner, "closed", [member, blocker, suspended]);
    for (const user of [owner, member]) await blocker.block(user);
    await asOperator("suspendUser", { params: { user_id: suspended.id } });
    expect(Object.keys(await owner.membersOf(group)).toSorted()).toEqual(
      [owner.id, member.id, blocker.id].toSorted(),
    );
    expect(Object.keys(await member.membersOf(group)).toSorted()).toEqual([owner.id, member.id].toSorted());
    expect(await suspended.outcomeOf("leaveGroup", about(group))).toBe("403 account_suspended");
    await owner.give(group, blocker, "banned");
    expect(await owner.membersOf(group, { role: "banned" })).toEqual({ [blocker.id]: "banned" });
  });
});

describe("erasure", () => {
  test("the only owner cannot leave; erased, an admin takes over, then the earliest member, and then the group goes", async () => {
    const [owner, early, late, admin] = await users(4);
    const group = await groupWith(owner, "closed", [early, late, admin]);
    await owner.give(group, admin, "admin");
    expect(await owner.outcomeOf("leaveGroup", about(group))).toBe("409 last_owner");

    for (const [leaving, heir, count] of [
      [owner, admin, 3],
      [admin, early, 2],
      [early, late, 1],
    ]) {
      await erase(leaving);
      await pipeline.drain();
      expect(await late.membersOf(group, { role: "owner" })).toEqual({ [heir.id]: "owner" });
      expect((await late.group(group)).member_count).toBe(count);
    }
    await erase(late);
    await pipeline.drain();
    expect((await asOperator("inspectGroup", about(group))).status).toBe(404);
    const stored = JSON.stringify(await pipeline.scan("CoreTableName"));
    expect([owner, early, late, admin].filter(({ id }) => stored.includes(`"${id}"`))).toEqual([]);
    const removals = (await pipeline.events()).filter(
      ({ type, detail }) => type === "member.removed" && detail.group_id === group.group_id,
    );
    expect(removals.map(({ detail }) => detail.user_id)).toEqual(
      [owner, admin, early, late].map(({ id }) => id),
    );
  });

  test("a ban outlasts an erasure and can be lifted after it, and an invitation outlasts only its sender's", async () => {
    const [owner, admin, banned, pardoned, invited, leaving] = await users(6);
    const group = await groupWith(owner, "open", [admin]);
    await owner.give(group, admin, "admin");
    for (const user of [banned, pardoned]) await admin.give(group, user, "banned");
    for (const user of [invited, leaving]) await admin.give(group, user, "invited");
    for (const user of [admin, banned, pardoned, leaving]) await erase(user);
    await pipeline.drain();
    await owner.dismiss(group, pardoned);

    const roles = [];
    for (const user of [admin, banned, pardoned, invited, leaving]) roles.push(await user.roleIn(group));
    expect(roles).toEqual([null, "banned", null, "invited", null]);
    expect(await invited.notifications()).toEqual([]);
  });
});

describe("what outsiders learn", () => {
  test("a secret group answers like an unknown one on every route, also to the banned and to one who had asked", async () => {
    const [owner, stranger, banned, asker] = await users(4);
    const secret = await owner.create("closed");
    await asker.join(secret);
    await owner.give(secret, banned, "banned");
    await owner.revise(secret, { access: "secret" });
    const deleted = await owner.create("open");
    await owner.dissolve(deleted);

    const bodies = { updateGroup: { name: "x", access: "open" }, setGroupMember: { role: "banned" } };
    const requestsAbout = (group_id, user) => [
      ...Object.entries(routes)
        .filter(([, { path, access }]) => path.includes("{group_id}") && access === "user")
        .flatMap(([operation]) =>
          [owner, user].map(({ id: user_id }) => [
            operation,
            {
              params: { group_id, user_id },
              body: bodies[operation],
              query: { role: "banned", cursor: "x" },
            },
          ]),
        ),
      ["createReport", { body: { group_id, reason: "spam" } }],
      ["createPost", { body: { group_id, text: "hello" } }],
    ];
    async function answersAbout(id, user) {
      const answers = [];
      for (const request of requestsAbout(id, user)) answers.push(await pipeline.call(user.id, ...request));
      return answers;
    }
    const unknown = await answersAbout("g_0000000000000000", stranger);
    expect(unknown.map(({ status }) => status)).toEqual(Array(22).fill(404));
    for (const user of [stranger, banned, asker])
      expect(await answersAbout(secret.group_id, user)).toEqual(unknown);
    for (const id of [deleted.group_id, "club#1"]) expect(await answersAbout(id, owner)).toEqual(unknown);
  });

  test("a closed group's post has no side door", async () => {
    const [ann, xavi] = await users(2);
    await xavi.follow(ann);
    const group = await ann.create("closed");
    const post = await ann.postIn(group, `secret #sidedoor ${xavi.at}`);
    await pipeline.drain();
    const onPost = { params: { post_id: post.post_id } };
    const answers = [];
    for (const request of [
      ["getPost", onPost],
      ["listReplies", onPost],
      ["listUserPosts", { params: { user_id: ann.id } }],
      ["listHashtagPosts", { params: { tag: "sidedoor" } }],
      ["listGroupPosts", about(group)],
      ["searchGroups", { query: { q: "secret" } }],
      ["createPost", { body: { text: "look", quote_of: post.post_id } }],
      ["listNotifications"],
      ["getFeed"],
    ])
      answers.push(await pipeline.call(xavi.id, ...request));
    expect(answers.map(({ status, body }) => body.items ?? status)).toEqual([
      404,
      [],
      [],
      [],
      [],
      [],
      404,
      [],
      [],
    ]);
    expect(await xavi.unread()).toBe(0);
    expect(countsInTrends(await getPost(pipeline.ctx, post.post_id))).toBe(false);
  });

  test("a removed member gets no post through a saved cursor, and cannot reply", async () => {
    const [owner, bob] = await users(2);
    const group = await groupWith(owner, "closed", [bob]);
    const posts = [await owner.postIn(group, "first"), await owner.postIn(group, "second")];
    await pipeline.drain();
    const list = await bob.succeed("listGroupPosts", about(group, { query: { limit: "1" } }));
    const feed = await bob.page({ limit: "1" });
    expect([list, feed].map(({ items }) => items[0].text)).toEqual(["second", "second"]);

    await owner.dismiss(group, bob);
    await owner.postIn(group, "third");
    expect(
      (await bob.succeed("listGroupPosts", about(group, { query: { cursor: list.next_cursor } }))).items,
    ).toEqual([]);
    expect([await bob.feed({ cursor: feed.next_cursor }), await bob.feed()]).toEqual([[], []]);
    expect(await bob.outcomeOf("createPost", { body: { text: "hi", reply_to: posts[0].post_id } })).toBe(
      "404 not_found",
    );
  });
});
