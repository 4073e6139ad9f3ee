import { afterEach, beforeAll, expect, test, vi } from "vitest";
import { z } from "zod";
import { boundAt, newPostId, userKeyOf } from "../../../lambdas/contract/ids.ts";
import { routes } from "../../../lambdas/contract/routes.ts";
import { continuing } from "../../../lambdas/platform/paging/source.ts";
import { withCaches } from "../../../lambdas/posts/cache/memory/cache-context.ts";
import { draftPost } from "../../../lambdas/posts/store/post.ts";
import { postKey } from "../../../lambdas/posts/store/post-store.ts";
import { pageOfPosts } from "../../../lambdas/reading/post-pages.ts";
import { signInViewer } from "../../../lambdas/reading/viewer.ts";
import { startEngineOf } from "../../../scripts/bench/worst-case/search-engine.ts";
import { actor, newActors, textsOf } from "../../support/factories.ts";
import { usePipeline } from "../../support/pipeline.ts";

// Each read is made twice: as it is, and with the rule replaced by one that always says yes. If the
// second leaks nothing, then something other than the rule is deciding, or the case proves nothing.

const rule = vi.hoisted(() => ({ alwaysYes: false }));
vi.mock("../../../lambdas/reading/visibility.ts", async (importOriginal) => {
  const real = await importOriginal();
  return { ...real, maySee: (...args) => rule.alwaysYes || real.maySee(...args) };
});
afterEach(() => {
  rule.alwaysYes = false;
});

const pipeline = usePipeline({ writesPerMinute: 0 });
const users = ["viewer", "friend", "foe", "spammer", "leaver", "hermit", "troll", "banned"].map((id) =>
  actor(pipeline, id),
);
const [viewer, friend, foe, spammer, leaver, hermit, troll, banned] = users;
const made = {};

beforeAll(async () => {
  for (const user of users) await user.me();
  await foe.update({ handle: "the_foe" });
  made.foesPost = await foe.post("#topic");
  await viewer.like(made.foesPost);
  await viewer.succeed("bookmarkPost", { params: made.foesPost });
  made.friendsPost = await friend.post("hello");
  await foe.like(made.friendsPost);
  await foe.repost(made.friendsPost);
  await foe.reply(made.friendsPost, "hello to you");
  made.friendsReply = await friend.reply(made.foesPost, "indeed");
  made.friendsQuote = await friend.quote(made.foesPost, "look");
  for (const fan of [troll, hermit]) await fan.like(made.friendsQuote);
  await hermit.update({ private: true });
  made.hermitsPost = await hermit.succeed("createPost", {
    body: { text: "psst", external_id: "psst" },
    server: true,
  });
  made.hermitsReply = await hermit.reply(made.hermitsPost, "and");
  made.hermitsAnswer = await hermit.reply(made.hermitsReply, "so");
  const newGroup = (name, access) => hermit.succeed("createGroup", { body: { name, access } });
  [made.secret, made.closed, made.gone] = [
    await newGroup("Den", "secret"),
    await newGroup("Club", "closed"),
    await newGroup("Gone", "open"),
  ];
  const inside = await hermit.post("inside", { group_id: made.closed.group_id });
  for (const params of [inside, made.hermitsPost]) await hermit.succeed("pinPost", { params });
  await friend.succeed("pinPost", { params: await friend.post("note", { visibility: "self" }) });
  await hermit.succeed("deleteGroup", { params: made.gone });
  await viewer.update({ private: true });
  await spammer.follow(viewer);
  await viewer.follow(spammer);
  await foe.follow(friend);
  await friend.follow(foe);
  await foe.block(viewer);
  await viewer.block(leaver);
  await viewer.mute(leaver);
  await pipeline.drain();
  made.since = (await viewer.page()).poll_cursor;
  await spammer.post("spam");
  await troll.post("bait");
  await pipeline.drain();
  for (const { id } of [spammer, troll])
    await pipeline.call("operator", "suspendUser", { params: { user_id: id }, admin: true });
  await pipeline.call("operator", "suspendUser", { params: { user_id: banned.id }, admin: true });
  for (const user of [leaver, banned]) await user.succeed("eraseMe");
  await pipeline.drain();
  // The search index and the viewer's request have yet to follow this.
  made.narrowed = await newGroup("Lodge", "closed");
  await viewer.succeed("joinGroup", { params: made.narrowed });
  await pipeline.drain();
  await hermit.succeed("updateGroup", { params: made.narrowed, body: { access: "secret" } });
  // A post that the erasure has yet to reach.
  made.unerasedPost = { post_id: newPostId(userKeyOf(leaver.id), Date.now()) };
  const post = draftPost(made.unerasedPost.post_id, { userId: leaver.id, revision: 0 }, { text: "late" });
  await pipeline.ctx.core.put({ ...postKey(post.id), ...post });
  return (await startEngineOf([made.foesPost.post_id])).close;
});

const AS_SERVER = { server: true, headers: { "fanfare-act-as": viewer.id } };
const about = (user) => () => ({ params: { user_id: user.id } });
const aboutPost = (name, rest) => () => ({ params: { post_id: made[name].post_id }, ...rest });
const aboutFoesPost = (rest) => aboutPost("foesPost", rest);
const linkedToFoesPost = (link) => () => ({ body: { text: "mine", [link]: made.foesPost.post_id } });

const showsAnything = ({ status, body }) => status !== 404 && body?.items?.length !== 0;
const showsAPost = ({ body }) => body.items.some(({ post }) => post);
const showsOriginal = ({ body }) => body.original !== null;
const listsOriginal = ({ body }) => body.items.some(({ original }) => original);
const showsTroll = ({ body }) => body.items.some(({ user_id }) => user_id === troll.id);

/** For each read, a request that would show one thing which the viewer may not see, and how to tell that it did. */
const reads = [
  ["getPost", aboutFoesPost()],
  ["getPost", aboutPost("hermitsPost")],
  ["getPost", aboutPost("friendsQuote"), showsOriginal],
  ["getPosts", () => ({ query: { ids: `${made.foesPost.post_id},${made.hermitsPost.post_id}` } })],
  ["listReplies", aboutPost("friendsPost")],
  ["listAncestors", aboutPost("friendsReply"), showsAPost],
  ["listReplies", aboutPost("hermitsPost")],
  ["listAncestors", aboutPost("hermitsAnswer")],
  ["listLikers", aboutPost("friendsPost")],
  ["listReposters", aboutPost("friendsPost")],
  ["listMyLikes", () => ({})],
  ["listBookmarks", () => ({})],
  ["bookmarkPost", aboutFoesPost()],
  ["listUserPins", about(hermit)],
  ["listUserPins", about(friend)],
  ["listGroupPins", () => ({ params: made.closed })],
  ["vote", aboutFoesPost({ body: { choices: [0] } })],
  ["getUserByHandle", () => ({ params: { handle: "the_foe" } })],
  ["searchUsers", () => ({ query: { q: "the" } })],
  ["searchPosts", () => ({ query: { q: "topic" } })],
  ["listFollowRequests", () => ({})],
  ["listNotifications", () => ({})],
  ["getUnreadCount", () => ({}), ({ body }) => body.count > 0],
  ["listUserPosts", about(hermit)],
  ["editPost", aboutFoesPost({ body: { text: "mine now" } })],
  ["likePost", aboutFoesPost()],
  ["listSuggestions", () => ({}), showsTroll],
  ["listUserPosts", about(foe)],
  ["listUserPosts", about(spammer)],
  ["listHashtagPosts", () => ({ params: { tag: "topic" } })],
  ["getUser", about(foe)],
  ["listFollowers", about(foe)],
  ["listFollowers", about(friend)],
  ["listFollowing", about(foe)],
  ["listFollowing", about(friend)],
  ["listBlocks", () => ({})],
  ["listMutes", () => ({})],
  ["getForYou", () => ({}), listsOriginal],
  ["explore", () => ({}), listsOriginal],
  ["dismissPost", aboutFoesPost()],
  ["getFeed", () => ({})],
  ["getFeed", () => ({ query: { since: made.since } })],
  ["createPost", linkedToFoesPost("reply_to")],
  ["createPost", linkedToFoesPost("quote_of")],
  ["repostPost", aboutFoesPost()],
  ["createReport", () => ({ body: { post_id: made.hermitsPost.post_id, reason: "spam" } })],
  ["createReport", () => ({ body: { user_id: leaver.id, reason: "spam" } })],
  ["listUserPosts", () => ({ ...about(hermit)(), query: { external_id: "psst" }, ...AS_SERVER })],
  ["getGroup", () => ({ params: made.secret })],
  ["updateGroup", () => ({ params: made.secret, body: {} })],
  ["listGroupPosts", () => ({ params: made.closed })],
  ["listGroupMembers", () => ({ params: made.closed })],
  ["searchGroups", () => ({ query: { q: "lodge" } })],
  ["listMyGroups", () => ({})],
  ["inspectGroup", () => ({ params: made.gone, admin: true })],
  ["inspectGroupPosts", () => ({ params: made.gone, admin: true }), ({ status }) => status !== 404],
  ["inspectPost", () => ({ params: made.unerasedPost, admin: true })],
  ["inspectUser", () => ({ ...about(leaver)(), admin: true })],
  ["inspectUserPosts", () => ({ ...about(leaver)(), admin: true }), ({ status }) => status !== 404],
  ["listSuspensions", () => ({ admin: true }), ({ body }) => body.items.length > 2],
];

/** These answer only with the caller's own profile, or the group that they have just made. */
const OWN = ["getMe", "updateMe", "createGroup"];

test("every route that answers with a post or a user has a case", () => {
  const showsPeople = (schema) =>
    schema && JSON.stringify(z.toJSONSchema(schema, { unrepresentable: "any" })).includes('"avatar_url"');
  const showing = Object.keys(routes).filter((operation) =>
    Object.values(routes[operation].responses).some(showsPeople),
  );
  expect(showing.length).toBeGreaterThan(OWN.length);
  expect(
    showing.filter((operation) => !OWN.includes(operation) && !reads.some(([name]) => name === operation)),
  ).toEqual([]);
});

test.for(reads)("%s hides by the rule, and by nothing else (%#)", async (read) => {
  const [operation, request, reveals = showsAnything] = read;
  const hidden = await pipeline.call(viewer.id, operation, request());
  rule.alwaysYes = true;
  const leaked = await pipeline.call(viewer.id, operation, request());
  expect([reveals(hidden), reveals(leaked), leaked.status < 500]).toEqual([false, true, true]);
});

test("a ranked scroll hides by the rule what was hidden after its first page", async () => {
  const [reader, author] = ["ranked-reader", "ranked-author"].map((id) => actor(pipeline, id));
  await author.postMany("post ", 2);
  await reader.follow(author);
  await pipeline.drain();
  const query = { order: "ranked", cursor: (await reader.page({ order: "ranked", limit: "1" })).next_cursor };
  await pipeline.call("operator", "suspendUser", { params: { user_id: author.id }, admin: true });
  await pipeline.drain();
  expect(textsOf(await reader.page(query))).toEqual([]);
  rule.alwaysYes = true;
  expect(textsOf(await reader.page(query))).toEqual(["post 1"]);
});

test("a list in an order of its own pages in that order, past what is hidden, and its cursors tell nothing", async () => {
  const [reader, author, blocker] = await newActors(pipeline, 3);
  const posts = [];
  for (const [n, by] of [author, blocker, author, author, blocker, author].entries())
    posts.push(await by.post(`post ${n}`));
  await blocker.block(reader);
  await pipeline.drain();
  const entries = [2, 4, 0, 5, 1, 3].map((n, place) => ({
    id: posts[n].post_id,
    arrivedAt: 0,
    position: boundAt(1000 - place) + posts[n].post_id,
  }));
  const ctx = withCaches(pipeline.ctx);
  const pages = [];
  let cursor;
  do {
    const viewer = await signInViewer(ctx, { userId: reader.id });
    const listing = { name: "saved", sources: [continuing({ entries })] };
    const { items, next_cursor } = await pageOfPosts(ctx, viewer, listing, { limit: 2, cursor });
    pages.push(items.map(({ text }) => text));
    cursor = next_cursor;
    expect(Buffer.from(cursor?.slice(7) ?? "", "base64url").toString()).not.toMatch(/p_\w{9}/);
  } while (cursor);
  expect(pages).toEqual([
    ["post 2", "post 0"],
    ["post 5", "post 3"],
  ]);
});
