import { expect, test } from "vitest";
import { userKeyOf } from "../../../../lambdas/contract/ids.ts";
import { newActors } from "../../../support/factories.ts";
import { copyWrites } from "../../../support/hold-calls.ts";
import { usePipeline } from "../../../support/pipeline.ts";

const pipeline = usePipeline({ writesPerMinute: 0 });

const save = (user, params) => user.succeed("bookmarkPost", { params });
const unsave = (user, params) => user.succeed("unbookmarkPost", { params });
const saved = async (user, limit = "20") =>
  (await user.list("listBookmarks", { query: { limit } })).map(({ text }) => text);
const rowsOf = async (user) =>
  (await pipeline.scan("CoreTableName")).filter(
    ({ pk, kind, state }) => pk.endsWith(userKeyOf(user.id)) && kind?.startsWith("bookmark") && !state,
  );

test("bookmarks are listed at once, the last saved first, and are nobody else's business", async () => {
  const [ann, bob] = await newActors(pipeline, 2);
  const [third, second, first] = await bob.postMany("post ", 3);
  await bob.repost(third);
  const [repost] = await ann.list("listUserPosts", {
    params: { user_id: bob.id },
    query: { reposts: "true" },
  });
  for (const post of [second, repost, first, second]) await save(ann, post);
  expect(await saved(ann, "2")).toEqual(["post 1", "post 3", "post 2"]);
  await unsave(ann, second);
  expect(await saved(ann)).toEqual(["post 1", "post 3"]);
  await save(ann, second);
  expect(await saved(ann)).toEqual(["post 2", "post 1", "post 3"]);

  await pipeline.drain();
  expect(await saved(ann, "1")).toEqual(["post 2", "post 1", "post 3"]);
  expect(await ann.read(first)).toMatchObject({ bookmarked: true, liked: false, like_count: 0 });
  expect(await bob.read(first)).toMatchObject({ bookmarked: false });
  expect([await ann.list("listMyLikes"), await bob.list("listNotifications"), await saved(bob)]).toEqual([
    [],
    [],
    [],
  ]);
});

test("a dead bookmark hides no other, and can be removed", async () => {
  const [ann, bob, foe] = await newActors(pipeline, 3);
  const posts = [await bob.post("kept"), await bob.post("deleted"), await foe.post("blocked")];
  for (const post of posts) await save(ann, post);
  await bob.remove(posts[1]);
  await foe.block(ann);
  await pipeline.drain();
  const page = await ann.succeed("listBookmarks", { query: { limit: "1" } });
  expect(page).toMatchObject({ items: [{ text: "kept" }], next_cursor: null });

  // Reading the list has ended the deleted post's bookmark. The hidden one returns with its post.
  await foe.unblock(ann);
  await pipeline.drain();
  expect(await rowsOf(ann)).toHaveLength(4);
  expect(await saved(ann)).toEqual(["blocked", "kept"]);
  await foe.block(ann);
  for (const post of posts) await unsave(ann, post);
  await pipeline.drain();
  expect(await rowsOf(ann)).toEqual([]);
});

test("writes that land late neither bring a bookmark back nor move it, and an erasure leaves none", async () => {
  const [ann] = await newActors(pipeline, 1);
  const [second, first] = await ann.postMany("post ", 2);
  const saveAgain = await copyWrites(() => save(ann, first));
  const unsaveAgain = await copyWrites(() => unsave(ann, first));
  await saveAgain();
  expect(await saved(ann)).toEqual([]);
  for (const post of [second, first]) await save(ann, post);
  await unsaveAgain();
  await saveAgain();
  expect(await saved(ann)).toEqual(["post 1", "post 2"]);
  await pipeline.drain();
  expect(await rowsOf(ann)).toHaveLength(4);

  await ann.succeed("eraseMe");
  await pipeline.drain();
  await saveAgain();
  await pipeline.drain();
  expect(await rowsOf(ann)).toEqual([]);
});
