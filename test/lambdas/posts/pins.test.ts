import { expect, test } from "vitest";
import { newActors } from "../../support/factories.ts";
import { copyWrites } from "../../support/hold-calls.ts";
import { usePipeline } from "../../support/pipeline.ts";

const pipeline = usePipeline({ writesPerMinute: 0 }, { publishEvents: true, publicReads: true });

const attempt = (operation) => async (user, params) => {
  const { status, body } = await pipeline.call(user.id, operation, { params });
  return body?.code ?? status;
};
const [pin, unpin] = [attempt("pinPost"), attempt("unpinPost")];
const textsOf = (posts) => posts.map(({ text }) => text);
const pinsOf = async (viewer, { id }, limit = "20") =>
  textsOf(await viewer.list("listUserPins", { params: { user_id: id }, query: { limit } }));
const storedLists = async () => (await pipeline.scan("CoreTableName")).filter(({ pins }) => pins);
const isStored = async (post) => JSON.stringify(await storedLists()).includes(post.post_id);

test("a dead pin frees its place at once", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  const [sixth, ...five] = await ann.postMany("", 6);
  for (const post of five) await pin(ann, post);
  expect([
    await pin(ann, sixth),
    await pin(ann, five[0]),
    await pin(bob, sixth),
    await unpin(bob, five[0]),
  ]).toEqual(["limit_reached", 204, "forbidden", "forbidden"]);
  await ann.remove(five[2]);
  expect(await pin(ann, sixth)).toBe(204);
  expect(await pinsOf(bob, ann, "2")).toEqual(["6", "1", "2", "4", "5"]);
});

test("requests at the same moment pin five posts, and repeats of one all succeed", async () => {
  const [ann] = await newActors(pipeline, 1);
  const posts = await ann.postMany("", 8);
  expect(new Set(await Promise.all(Array.from({ length: 15 }, () => pin(ann, posts[0]))))).toEqual(
    new Set([204]),
  );
  const answers = await Promise.all(posts.map((post) => pin(ann, post)));
  expect(answers.toSorted()).toEqual([...Array(5).fill(204), ...Array(3).fill("limit_reached")]);
  expect((await pinsOf(ann, ann)).sort()).toEqual(textsOf(posts.filter((_, n) => answers[n] === 204)).sort());
});

test("each viewer gets the pins that they may see", async () => {
  const [ann, follower, stranger] = await newActors(pipeline, 3);
  await follower.follow(ann);
  for (const visibility of ["public", "followers", "self"])
    await pin(ann, await ann.post(visibility, { visibility }));
  await pipeline.drain();
  const signedOut = await pipeline.call(undefined, "listPublicUserPins", { params: { user_id: ann.id } });
  expect([
    await pinsOf(ann, ann),
    await pinsOf(follower, ann),
    await pinsOf(stranger, ann),
    textsOf(signedOut.body.items),
  ]).toEqual([["self", "followers", "public"], ["followers", "public"], ["public"], ["public"]]);
});

test("a pin that lands late comes back neither after an unpin nor after an erasure", async () => {
  const [ann] = await newActors(pipeline, 1);
  const post = await ann.post("hi");
  const pinAgain = await copyWrites(() => pin(ann, post));
  await unpin(ann, post);
  await pinAgain();
  expect(await pinsOf(ann, ann)).toEqual([]);
  await pipeline.drain();
  const events = (await pipeline.events()).filter(
    ({ type, detail }) => type.startsWith("pin.") && detail.post_id === post.post_id,
  );
  expect(
    events.sort((one, other) => one.detail.version - other.detail.version).map(({ type }) => type),
  ).toEqual(["pin.added", "pin.removed"]);

  await ann.succeed("eraseMe");
  await pipeline.drain();
  await pinAgain();
  expect(await isStored(post)).toBe(true);
  await pipeline.drain();
  expect(await isStored(post)).toBe(false);
});

test("a group's pins need an admin, outlast that admin, and go with the group", async () => {
  const [owner, admin, member, spammer] = await newActors(pipeline, 4);
  const { group_id } = await owner.succeed("createGroup", { body: { name: "Club", access: "open" } });
  const params = { group_id };
  const setRole = (user, role) =>
    owner.succeed("setGroupMember", { params: { group_id, user_id: user.id }, body: { role } });
  const pins = async () => textsOf(await member.list("listGroupPins", { params }));
  for (const user of [admin, member, spammer]) await user.succeed("joinGroup", { params });
  await setRole(admin, "admin");
  const posts = [];
  for (const [n, user] of [member, spammer, member, member, member, member].entries())
    posts.push(await user.post(String(n), params));
  const pinAgain = await copyWrites(() => pin(admin, posts[0]));
  for (const post of posts.slice(1, 5)) await pin(admin, post);
  await setRole(admin, "member");
  expect([await pin(member, posts[5]), await unpin(admin, posts[0]), await pin(owner, posts[5])]).toEqual([
    "forbidden",
    "forbidden",
    "limit_reached",
  ]);

  await admin.succeed("eraseMe");
  await pipeline.drain();
  expect([await pins(), await pinsOf(member, member)]).toEqual([["4", "3", "2", "1", "0"], []]);
  await pipeline.call("operator", "suspendUser", { params: { user_id: spammer.id }, admin: true });
  await pipeline.drain();
  expect([await pin(owner, posts[5]), await pins()]).toEqual([204, ["5", "4", "3", "2", "0"]]);

  await owner.succeed("deleteGroup", { params });
  await pipeline.drain();
  expect(await isStored(posts[0])).toBe(false);
  await pinAgain();
  await pipeline.drain();
  expect(await isStored(posts[0])).toBe(false);
});

test("pins that are read very often are held in memory, and their owner sees a change at once", async () => {
  const [star, fan] = await newActors(pipeline, 2);
  const [second, first] = await star.postMany("", 2);
  await pin(star, first);
  for (let read = 0; read < 12; read++) await pinsOf(fan, star);
  await pin(star, second);
  expect([await pinsOf(fan, star), await pinsOf(star, star)]).toEqual([["1"], ["2", "1"]]);
  pipeline.outlastCaches();
  expect(await pinsOf(fan, star)).toEqual(["2", "1"]);
});
