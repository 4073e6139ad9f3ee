import { beforeAll, expect, it } from "vitest";
import { dumpCoreTable, publish, signUp, uploadImage } from "../flows/steps.ts";
import { collect, useScratch } from "../load/scratch.ts";
import { useStack } from "../support/stack.ts";
import { video } from "../support/videos.ts";
import { run } from "../transfer/folders.ts";
import { earlierHandlers, earlierImporter, stubEnvironment } from "./earlier-handlers.ts";

// Today's code writes the tables, and the handlers of 99daf10, which know no audience, read them.
// Every text that a stranger must not find has the word "confidential" in it, as a tag.

const stack = useStack({ settings: { writesPerMinute: 0, unitsPerMinute: 0, celebrityThreshold: 2 } });
const scratch = useScratch();
const USERS = ["runner", "diarist", "star", "friend", "sharer", "stranger", "passer-by"];
const restricted = [];
let open;
let release;

async function succeed(answer) {
  const { status, body } = await answer;
  expect(status, JSON.stringify(body)).toBeLessThan(300);
  return body;
}

beforeAll(async () => {
  const [runner, diarist, star, friend, sharer, stranger] = await signUp(stack, USERS.length, USERS);
  for (const user of [runner, friend, stranger]) await succeed(user.put("/v1/me", { handle: user.id }));
  const follow = (user, ...others) =>
    Promise.all(others.map(({ path }) => succeed(user.post(`${path}/follow`))));
  await follow(friend, runner, star);
  await follow(sharer, star);
  await follow(stranger, diarist, star, friend, sharer);
  await stack.drained();
  await succeed(stranger.get("/v1/feed"));

  /** A post, a reply, and a reply to that. */
  async function thread(author, replier, name, fields = {}) {
    const root = await publish(author, `${name} #run #confidential`, fields);
    const reply = await publish(replier, `under ${name} #run #confidential`, { reply_to: root.post_id });
    restricted.push(
      root,
      reply,
      await publish(author, `deep under ${name} #confidential`, { reply_to: reply.post_id }),
    );
    return root;
  }
  async function share({ path, post_id }) {
    for (const act of ["like", "repost"]) await succeed(sharer.post(`${path}/${act}`));
    await succeed(stranger.post(`${path}/like`));
    await publish(sharer, "look at this", { quote_of: post_id });
  }
  async function group(access) {
    const { group_id } = await succeed(runner.post("/v1/groups", { name: "Club", access }));
    const path = `/v1/groups/${group_id}`;
    await succeed(runner.put(`${path}/members/friend`, { role: "invited" }));
    await succeed(friend.post(`${path}/join`));
    return { group_id, path };
  }

  await thread(runner, friend, "for followers, not @stranger", { visibility: "followers" });
  const film = await uploadImage(runner, video(), { content_type: "video/quicktime", alt: "confidential" });
  await thread(runner, friend, "a video", { visibility: "followers", media_ids: [film] });
  for (const author of [diarist, star]) {
    await thread(author, friend, "for @friend", { visibility: "mentioned" });
    await thread(author, author, "for myself", { visibility: "self" });
  }
  const narrowed = [
    [runner, await thread(runner, friend, "narrowed, @stranger"), "followers"],
    [diarist, await thread(diarist, friend, "narrowed for @friend"), "mentioned"],
    [star, await thread(star, friend, "narrowed"), "self"],
  ];
  for (const [, post] of narrowed) await share(post);
  const deleted = await thread(runner, friend, "deleted", { visibility: "followers" });
  const widened = await publish(runner, "widened", { visibility: "followers" });
  restricted.push(
    await publish(friend, "before it was widened #confidential", { reply_to: widened.post_id }),
  );

  for (const access of ["closed", "secret"])
    await thread(friend, runner, `${access}, @stranger`, { group_id: (await group(access)).group_id });
  const wasOpen = await group("open");
  await succeed(stranger.post(`${wasOpen.path}/join`));
  await stack.drained();
  await succeed(stranger.get("/v1/feed"));
  await share(await thread(friend, runner, "was open, @stranger", { group_id: wasOpen.group_id }));
  open = await publish(diarist, "for everyone #run");
  await publish(friend, "an open reply", { reply_to: open.post_id });
  await stack.drained();

  for (const [author, { path }, visibility] of narrowed) await succeed(author.patch(path, { visibility }));
  await succeed(runner.delete(deleted.path));
  await succeed(runner.patch(widened.path, { visibility: "public" }));
  await succeed(stranger.delete(`${wasOpen.path}/join`));
  await succeed(runner.patch(wasOpen.path, { access: "closed" }));
  await stack.idle();

  const unstub = await stubEnvironment(stack.awsConfig());
  release = await earlierHandlers("99daf10");
  return unstub;
});

function everyRead() {
  const values = {
    post_id: [open, ...restricted].map(({ post_id }) => post_id),
    user_id: USERS,
    tag: ["run"],
    handle: ["runner", "friend"],
  };
  const queries = {
    getFeed: ["", "&reposts=true", "&order=ranked"],
    listUserPosts: ["", "&replies=true&reposts=true"],
    searchUsers: ["&q=runner"],
    getTrending: ["&window=1h"],
  };
  return release.reads.flatMap(({ operation, path }) => {
    const [slot, name] = path.match(/\{(\w+)\}/) ?? [];
    const paths = name ? values[name].map((value) => path.replace(slot, value)) : [path];
    return paths.flatMap((each) => (queries[operation] ?? [""]).map((query) => `${each}?limit=100${query}`));
  });
}

it.each(["stranger", "passer-by"])("99daf10 shows a %s nothing restricted, by any read", async (viewer) => {
  const paths = everyRead();
  expect(paths.length).toBeGreaterThan(5 * restricted.length);
  for (const path of paths) {
    const { status, text } = await release.request(viewer, path);
    expect([200, 404], `${path}: ${text}`).toContain(status);
    expect(text, path).not.toContain("confidential");
  }
});

it("99daf10 does serve what is public", async () => {
  const textAt = async (path) => (await release.request("stranger", path)).text;
  for (const path of [open.path, "/v1/feed", "/v1/users/diarist/posts", "/v1/hashtags/run/posts"])
    expect(await textAt(path), path).toContain("for everyone");
  expect(await textAt(`${open.path}/replies`)).toContain("an open reply");
  expect(JSON.parse(await textAt("/v1/trending?window=1h")).items).toMatchObject([{ tag: "run", posts: 1 }]);
});

it("99daf10 refuses an export, and even without the manifest each of its restricted posts", async () => {
  const { folder } = scratch;
  await run(stack, "export", folder);
  const { openInput, readLines } = await earlierImporter("99daf10");
  await expect(openInput(folder, "utf-8")).rejects.toThrow("Import it with a later Fanfare");

  const accepted = await collect(readLines({ folder, encoding: "utf-8" }, "posts", () => {}));
  expect(accepted.map(({ text }) => text)).toContain(open.text);
  expect(JSON.stringify(accepted)).not.toContain("confidential");
});

it("99daf10 lets a stranger quote, answer, repost or report only what is public", async () => {
  async function statusesFor({ path, post_id }) {
    const writes = [
      ["/v1/posts", { text: "quote", quote_of: post_id }],
      ["/v1/posts", { text: "reply", reply_to: post_id }],
      [`${path}/repost`],
      ["/v1/reports", { post_id, reason: "spam" }],
    ];
    const statuses = [];
    for (const [to, body] of writes)
      statuses.push((await release.request("passer-by", to, "POST", body)).status);
    return statuses;
  }
  // An id that names a group has a form that the release refuses.
  for (const post of restricted)
    expect(
      (await statusesFor(post)).filter((status) => ![400, 404].includes(status)),
      post.text,
    ).toEqual([]);
  expect(await statusesFor(open)).toEqual([201, 201, 204, 201]);
});

it("99daf10 sets a record with an audience aside, and stores one without", async () => {
  const record = (v, text, fields = {}) => ({
    v,
    type: "post.submitted",
    id: text,
    author_id: "runner",
    text,
    ...fields,
  });
  const answer = await release.ingest([
    record(2, "streamed for followers", { visibility: "followers" }),
    record(2, "streamed in a group", { group_id: restricted.at(-1).group_id }),
    record(1, "streamed in public"),
  ]);
  expect(answer).toEqual({ batchItemFailures: [] });
  expect([...new Set((await dumpCoreTable(stack)).match(/streamed[\w ]+/g))]).toEqual(["streamed in public"]);
  expect(stack.status().rejected).toBe(2);
});
