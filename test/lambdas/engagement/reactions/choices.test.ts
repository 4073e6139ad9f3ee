import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { repairTasksOf } from "../../../../lambdas/background/tasks/repair-tasks.ts";
import { envNames } from "../../../../lambdas/contract/env.ts";
import { userKeyOf } from "../../../../lambdas/contract/ids.ts";
import { settingsSchema } from "../../../../lambdas/contract/settings.ts";
import { memberKey } from "../../../../lambdas/engagement/counts/member-store.ts";
import { latestMembersOf } from "../../../../lambdas/engagement/counts/totals.ts";
import { listLikes, reactionKeys } from "../../../../lambdas/engagement/reactions/reaction-store.ts";
import { pathOf } from "../../../../lambdas/platform/dynamodb/key-ranges.ts";
import { getPost } from "../../../../lambdas/posts/store/post-store.ts";
import { actor, newActors, newUserIds, propertyRuns } from "../../../support/factories.ts";
import { copyWrites } from "../../../support/hold-calls.ts";
import { usePipeline } from "../../../support/pipeline.ts";

const pipeline = usePipeline({ writesPerMinute: 0 }, { publishEvents: true });

const kindsOf = ({ reactions }) => Object.fromEntries(Object.entries(reactions).filter(([, n]) => n !== 0));
const codeOf = async (user, operation, params, body) => {
  const answer = await pipeline.call(user.id, operation, { params, body });
  return answer.body?.code ?? answer.status;
};

describe("kinds of like", () => {
  test("one emoji in two spellings is one kind, and a like that names none is plain", async () => {
    const [ann, bob, cara, dan, eve] = await newActors(pipeline, 5);
    const post = await ann.post("hi");
    await bob.like(post, { reaction: "\u2764" });
    await cara.like(post, { reaction: "\u2764\uFE0F" });
    await pipeline.drain();
    expect(kindsOf(await ann.read(post))).toEqual({ "❤️": 2 });

    await dan.like(post);
    await eve.like(post, { reaction: "👍\uFE0F" });
    expect(await codeOf(eve, "likePost", post, { reaction: "🦆" })).toBe("invalid_request");
    await pipeline.drain();
    const read = await bob.read(post);
    expect(JSON.stringify(read.reactions)).toBe('{"❤️":3,"👍":1,"🔥":0,"😂":0,"😮":0,"😢":0}');
    expect(read).toMatchObject({ like_count: 4, my_reaction: "❤️" });
    const likers = await ann.list("listLikers", { params: post });
    expect(Object.fromEntries(likers.map(({ user_id, reaction }) => [user_id, reaction]))).toEqual({
      [bob.id]: "❤️",
      [cara.id]: "❤️",
      [dan.id]: "❤️",
      [eve.id]: "👍",
    });
  });

  test("a change of kind shows at once, notifies nobody, and is not undone by a late write", async () => {
    const [ann, bob] = await newActors(pipeline, 2);
    const post = await ann.post("hi");
    const likeAgain = await copyWrites(() => bob.like(post, { reaction: "😂" }));
    expect(kindsOf(await bob.read(post))).toEqual({ "😂": 1 });
    await pipeline.drain();
    const [notification] = await ann.list("listNotifications");
    await ann.succeed("markNotificationsRead", { body: { up_to: notification.id } });

    await bob.like(post, { reaction: "🔥" });
    await likeAgain();
    expect(kindsOf(await bob.read(post))).toEqual({ "🔥": 1 });
    await pipeline.drain();
    expect(kindsOf(await ann.read(post))).toEqual({ "🔥": 1 });
    expect(await ann.list("listNotifications")).toMatchObject([
      { created_at: notification.created_at, unread: false },
    ]);
    await bob.like(post);
    await bob.unlike(post);
    await pipeline.drain();
    const events = (await pipeline.events()).filter(({ detail }) =>
      [detail.user_id, detail.actor_id].includes(bob.id),
    );
    expect(events.map(({ type, detail }) => [type, detail.reaction]).sort()).toEqual([
      ["like.added", "😂"],
      ["like.removed", undefined],
      ["like.updated", null],
      ["like.updated", "🔥"],
      ["notification.created", undefined],
    ]);
  });

  test("a like keeps its kind while its notification is parked", async () => {
    const [ann, ...fans] = await newActors(pipeline, 11);
    const post = await ann.post("hi");
    for (const fan of fans) {
      await ann.mute(fan);
      await fan.like(post, { reaction: "🔥" });
    }
    await pipeline.drain();
    const members = (await pipeline.scan("CoreTableName")).filter(({ pk }) =>
      pk.startsWith(`likers#${post.post_id}`),
    );
    expect(members.map(({ madeAt }) => madeAt)).toEqual(fans.map(() => undefined));
    expect(kindsOf(await ann.read(post))).toEqual({ "🔥": 10 });
  });

  test.each([[[]], [["❤", "❤️"]], [["100"]], [[" "]], [[..."abcdefghijklm"]]])(
    "the setting %j is refused",
    (reactions) => {
      expect(settingsSchema.safeParse({ reactions }).error.issues[0].path[0]).toBe("reactions");
    },
  );
});

describe("votes", () => {
  const newPoll = (author, fields) =>
    author.post("Which?", { poll: { options: ["a", "b", "c"], closes_in_seconds: 3600, ...fields } });
  const vote = (user, params, ...choices) => user.succeed("vote", { params, body: { choices } });
  const withdraw = (user, params) => user.succeed("withdrawVote", { params });
  async function tally(user, post) {
    const { poll } = await user.read(post);
    return [poll.voters, poll.options.map(({ votes }) => votes), poll.my_choices];
  }

  test("five ballots at once are one vote, and an empty or late one is refused", async () => {
    const [ann, bob, cara, eve] = await newActors(pipeline, 4);
    const [post, single, plain] = [
      await newPoll(ann, { multiple: true }),
      await newPoll(ann),
      await ann.post("no poll"),
    ];
    await Promise.all(Array.from({ length: 5 }, () => vote(bob, post, 2, 0)));
    const refused = [
      [post, []],
      [post, [1, 1]],
      [post, [3]],
      [post, [-1]],
      [single, [0, 1]],
      [plain, [0]],
    ];
    for (const [params, choices] of refused)
      expect(await codeOf(cara, "vote", params, { choices })).toBe("invalid_request");
    await pipeline.drain();
    expect(await tally(bob, post)).toEqual([1, [1, 0, 1], [0, 2]]);

    vi.setSystemTime(Date.parse(post.poll.closes_at) - 2);
    expect((await ann.read(post)).poll.closed).toBe(false);
    expect(await codeOf(eve, "vote", post, { choices: [1] })).toBe("poll_closed");
    expect(await codeOf(bob, "withdrawVote", post)).toBe("poll_closed");
    await ann.block(bob);
    await pipeline.drain();
    expect(await codeOf(bob, "withdrawVote", post)).toBe(204);
    await pipeline.drain();
    expect([await tally(eve, post), (await eve.read(post)).poll.closed]).toEqual([[1, [1, 0, 1], []], true]);
  });

  test("a voter sees their own vote counted at once, and only once", async () => {
    const [ann, bob, cara] = await newActors(pipeline, 3);
    const post = await newPoll(ann, { multiple: true });
    await vote(cara, post, 0);
    await pipeline.drain();
    await vote(bob, post, 0);
    await vote(bob, post, 0);
    expect(await tally(bob, post)).toEqual([2, [2, 0, 0], [0]]);
    await pipeline.drain();
    await vote(bob, post, 0);
    expect(await tally(bob, post)).toEqual([2, [2, 0, 0], [0]]);
    await vote(bob, post, 1);
    await vote(bob, post, 1, 2);
    expect(await tally(bob, post)).toEqual([2, [1, 1, 1], [1, 2]]);
    await pipeline.drain();
    await withdraw(bob, post);
    expect(await tally(bob, post)).toEqual([1, [1, 0, 0], []]);
    await pipeline.drain();
    expect([await tally(bob, post), await tally(ann, post)]).toEqual([
      [1, [1, 0, 0], []],
      [1, [1, 0, 0], []],
    ]);
  });

  test("a vote that lands late changes nothing, and an erased voter's leaves the count", async () => {
    const [ann, bob] = await newActors(pipeline, 2);
    const post = await newPoll(ann);
    const voteAgain = await copyWrites(() => vote(bob, post, 0));
    const countAgain = await copyWrites(() => pipeline.drain());
    await vote(bob, post, 1);
    await pipeline.drain();
    await voteAgain();
    await countAgain();
    await pipeline.drain();
    expect(await tally(bob, post)).toEqual([1, [0, 1, 0], [1]]);
    await bob.succeed("eraseMe");
    await pipeline.drain();
    await voteAgain();
    await pipeline.drain();
    expect(await tally(ann, post)).toEqual([0, [0, 0, 0], []]);
  });

  test("a vote or a bookmark is on no bus, in no report, and not on its post", async () => {
    const [ann, bob] = await newActors(pipeline, 2);
    const post = await newPoll(ann);
    await pipeline.drain();
    const before = await pipeline.events();
    await vote(bob, post, 1);
    await bob.succeed("bookmarkPost", { params: post });
    await bob.succeed("createReport", { body: { post_id: post.post_id, reason: "spam" } });
    await pipeline.drain();
    expect((await pipeline.events()).slice(before.length).map(({ type }) => type)).toEqual([
      "report.created",
    ]);
    const [{ evidence }] = (await pipeline.call("operator", "listReports", { admin: true })).body.items;
    expect(evidence).toMatchObject({ poll: { voters: 0, my_choices: [] } });
    expect(evidence).not.toHaveProperty("bookmarked");
    const item = (await pipeline.scan("CoreTableName")).find(({ sk }) => sk === post.post_id);
    expect([item.voteCount, JSON.stringify(item).includes(userKeyOf(bob.id))]).toEqual([1, false]);
  });

  test("kinds and votes are exact however their events are repeated and reordered", async () => {
    const [author, ...fans] = await newActors(pipeline, 4);
    const kinds = ["❤️", "👍", "🔥"];
    const moves = fc.array(fc.record({ fan: fc.nat(2), choice: fc.nat(3) }), { minLength: 8, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(moves, async (steps) => {
        const post = await newPoll(author);
        const chosen = [];
        for (const { fan, choice } of steps) {
          chosen[fan] = choice;
          await (choice === 3 ? withdraw(fans[fan], post) : vote(fans[fan], post, choice));
          await (choice === 3 ? fans[fan].unlike(post) : fans[fan].like(post, { reaction: kinds[choice] }));
          await pipeline.drain(({ consumer }) => consumer === "upkeep");
        }
        const tasks = pipeline.pending.splice(0).reverse();
        await Promise.all([...tasks, ...tasks].map((task) => pipeline.run([task])));
        await pipeline.drain();
        const counts = kinds.map((_, n) => chosen.filter((choice) => choice === n).length);
        for (const viewer of [author, ...fans]) {
          const { poll, reactions } = await viewer.read(post);
          expect([poll.options.map(({ votes }) => votes), kinds.map((kind) => reactions[kind])]).toEqual([
            counts,
            counts,
          ]);
        }
      }),
      propertyRuns(2, 3),
    );
  });

  test("a rebuild restores the counts of choices, and the list of bookmarks", async () => {
    const [ann, bob] = await newActors(pipeline, 2);
    const post = await newPoll(ann);
    await vote(bob, post, 2);
    await bob.like(post, { reaction: "🔥" });
    await bob.succeed("bookmarkPost", { params: post });
    const items = (await pipeline.scan("CoreTableName")).filter(({ pk }) => pk.endsWith(userKeyOf(bob.id)));
    await pipeline.ctx.core.deleteAll(items.filter(({ pk }) => pk.startsWith("bookmarks#")));
    await pipeline.collect();
    pipeline.pending.length = 0;
    expect([await tally(ann, post), await bob.list("listBookmarks")]).toEqual([[0, [0, 0, 0], []], []]);

    await pipeline.ctx.queues.send("upkeepQueue", repairTasksOf(items));
    await pipeline.drain();
    expect(await tally(ann, post)).toEqual([1, [0, 0, 1], []]);
    expect([kindsOf(await ann.read(post)), (await bob.list("listBookmarks")).length]).toEqual([
      { "🔥": 1 },
      1,
    ]);
  });

  test("the counts of choices survive the splitting of a range", async () => {
    const [ann] = await newActors(pipeline, 1);
    const post = await newPoll(ann);
    const population = { of: "votes", id: post.post_id };
    const [voter, ...others] = newUserIds(5000)
      .filter((id) => pathOf(userKeyOf(id), 1) === "0")
      .slice(0, 515);
    await pipeline.ctx.core.putAll(
      others.map((id, n) => ({ ...memberKey({ population, member: userKeyOf(id) }), choices: [n % 2] })),
    );
    await vote(actor(pipeline, voter), post, 2);
    await pipeline.drain();
    expect(await tally(ann, post)).toEqual([515, [257, 257, 1], []]);
  });
});

test("imported likes are among a post's latest by their own times, and displace nobody from its notification", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  const post = await ann.post("hi");
  await bob.like(post);
  const imported = newUserIds(11).map(userKeyOf);
  const now = Date.now();
  const rowOf = (user, n) => ({
    ...reactionKeys.like.keyOf({ user, postId: post.post_id }),
    kind: "like",
    importedMadeAt: now + 100 - n,
  });
  await pipeline.ctx.core.putAll(imported.map(rowOf));
  await pipeline.drain();
  const latest = latestMembersOf(await getPost(pipeline.ctx, post.post_id));
  expect(latest.map(({ member }) => member)).toEqual(imported.slice(0, 10));
  expect(await ann.list("listNotifications")).toMatchObject([{ actors: [{ user_id: bob.id }] }]);
});

test("another user's newest likes are the same whatever they have bookmarked", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  const posts = await ann.postMany("post ", 6);
  for (const post of posts.slice(3)) await bob.like(post);
  for (const params of posts) await bob.succeed("bookmarkPost", { params });
  expect(await listLikes(pipeline.ctx, userKeyOf(bob.id), 2)).toEqual(
    posts.slice(3, 5).map(({ post_id }) => post_id),
  );
  expect((await bob.list("listMyLikes", { query: { limit: "1" } })).map(({ text }) => text)).toEqual([
    "post 3",
    "post 2",
    "post 1",
  ]);
});

test("after the owner changes the setting, a named kind stays, and a dropped one is plain", async () => {
  const [ann, ...fans] = await newActors(pipeline, 5);
  const post = await ann.post("hi");
  for (const [n, reaction] of [null, "❤️", "🔥", "👍"].entries()) await fans[n].like(post, { reaction });
  await pipeline.drain();
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv(envNames.settings, JSON.stringify({ ...pipeline.ctx.settings, reactions: ["👍", "❤", "clap"] }));
  vi.resetModules();
  await pipeline.loadHandlers();
  expect(await fans[2].read(post)).toMatchObject({ like_count: 4, my_reaction: "👍" });
  expect((await fans[1].read(post)).reactions).toEqual({ "👍": 3, "❤": 1, clap: 0 });
});
