import { expect, it } from "vitest";
import { ensureDemo } from "../../scripts/cli/demo.ts";
import { startBurst } from "../../scripts/load/burst.ts";
import { liveEvent } from "../../scripts/load/generator/topics.ts";
import { useStack } from "../support/stack.ts";
import { useScratch } from "./scratch.ts";

const stack = useStack({ startsUnready: true });
const { folder } = useScratch();

it("finishes a seed that was cut short, and seeds no other folder that has data", async () => {
  const cutShort = { ...stack, url: "nowhere://" };
  await ensureDemo({ ...cutShort, isNew: false }, folder);
  await expect(ensureDemo({ ...cutShort, isNew: true }, folder)).rejects.toThrow();

  await ensureDemo({ ...stack, isNew: false }, folder);

  expect(await stack.users()).toHaveLength(12);
  await ensureDemo({ ...cutShort, isNew: false }, folder);
});

it("is neither healthy nor idle until it is marked ready, so that nothing starts during the seeding", async () => {
  const state = async () => [
    (await fetch(`${stack.url}/health`)).status,
    (await (await fetch(`${stack.url}/local/status`)).json()).idle,
  ];
  expect(await state()).toEqual([503, false]);

  stack.markReady();
  await expect.poll(state, { timeout: 60_000 }).toEqual([200, true]);
});

it("seeds profiles, conversations, reposts, and a private account with a request", async () => {
  const owner = stack.as("coral_lynx");
  expect((await owner.get("/v1/me")).body).toMatchObject({
    handle: "coral_lynx",
    private: true,
    bio: expect.any(String),
    custom: expect.any(Object),
  });
  expect((await owner.get("/v1/me/follow-requests")).body.items).toHaveLength(1);

  const { items } = (await stack.as("amber_otter").get("/v1/feed?reposts=true&limit=100")).body;
  const features = ["reply_count", "repost_count", "quote_of", "custom"];
  expect(features.filter((field) => items.some((post) => post[field]))).toEqual(features);
  expect(items.flatMap((post) => post.mentions)).not.toEqual([]);
  expect(stack.status().metrics.RejectedRecords).toBeUndefined();
});

it("seeds clubs with their posts, a request and an invitation, and posts that are not for everyone", async () => {
  await stack.drained();
  const amber = stack.as("amber_otter");
  const groups = (await amber.get("/v1/me/groups")).body.items;
  expect(groups.map(({ access, role }) => `${access} ${role}`).sort()).toEqual([
    "closed owner",
    "open member",
    "secret invited",
  ]);
  const path = `/v1/groups/${groups.find(({ role }) => role === "owner").group_id}`;
  expect((await amber.get(`${path}/members?role=requested`)).body.items).toHaveLength(1);
  expect((await amber.get(`${path}/posts`)).body.items).toMatchObject([
    { reply_count: 0 },
    { reply_count: 2 },
  ]);
  const { items } = (await amber.get("/v1/users/amber_otter/posts?replies=true&limit=100")).body;
  expect(new Set(items.map(({ visibility }) => visibility))).toEqual(
    new Set(["public", "followers", "mentioned", "self"]),
  );
});

it("seeds For You for everyone, explore, and a post of each kind", async () => {
  await stack.idle();
  for (const user of await stack.users())
    expect((await stack.as(user).get("/v1/feed/for-you")).body.items, user).not.toEqual([]);
  const amber = stack.as("amber_otter");
  const { items } = (await amber.get("/v1/explore?limit=100")).body;
  const features = ["poll", "link", "content_warning"];
  expect(features.filter((field) => items.some((post) => post[field]))).toEqual(features);
  expect((await amber.get("/v1/users/cobalt_heron/pins")).body.items).toMatchObject([
    { poll: { voters: 7 } },
  ]);
  expect((await amber.get("/v1/me/bookmarks")).body.items).not.toEqual([]);
  expect((await amber.get("/v1/users/cobalt_heron")).body.server_custom).toEqual({ badge: "Coach" });
});

it("seeds notifications for every user", async () => {
  await stack.drained();
  const lists = await Promise.all(
    (await stack.users()).map(async (user) => (await stack.as(user).get("/v1/notifications")).body.items),
  );
  expect(lists.filter((items) => items.length === 0)).toEqual([]);
  expect(lists.flat().map(({ type }) => type)).toEqual(
    expect.arrayContaining(["like", "repost", "reply", "follow_request"]),
  );
});

it("seeds named users with full feeds, likes and a rising tag, whom a burst then sets posting", async () => {
  const userIds = await stack.users();
  const pages = await Promise.all(userIds.map(async (user) => (await stack.as(user).get("/v1/feed")).body));
  for (const { items } of pages) {
    expect(items).toHaveLength(20);
    expect(items.some((post) => post.liked)).toBe(true);
    expect(items.filter(({ author }) => author.name === author.user_id)).toEqual([]);
  }
  const [rising] = (await stack.as().get("/v1/trending?rank=rising")).body.items;
  expect(liveEvent.tags).toContain(rising.display);

  const stored = () => stack.status().metrics.FanOutLag.count;
  const before = stored();
  await startBurst(stack.url, { posts: 10, seconds: 0.1 });
  await expect.poll(stored, { timeout: 30_000 }).toBe(before + 10);
});
