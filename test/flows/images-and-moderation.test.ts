import { ListObjectsV2Command, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { expect, test } from "vitest";
import { limits } from "../../lambdas/contract/limits.ts";
import { bytesAt } from "../support/images.ts";
import { useStack } from "../support/stack.ts";
import { dumpCoreTable, GIF, postsByTag, publish, sendForm, signUp, textsAt, uploadImage } from "./steps.ts";

const stack = useStack();
const operator = stack.as("operator", { admin: true });
const s3 = () => new S3Client({ ...stack.awsConfig(), forcePathStyle: true });

async function objectsNaming(...mediaIds) {
  const { Contents = [] } = await s3().send(
    new ListObjectsV2Command({ Bucket: stack.outputs.MediaBucketName }),
  );
  return Contents.filter(({ Key }) => mediaIds.some((id) => Key.includes(id)));
}

test("an attached image is served, cannot be swapped, and goes with its post", async () => {
  const [author] = await signUp(stack, 1);
  const { media_id, upload } = (await author.post("/v1/media", { content_type: "image/gif", alt: "A dot" }))
    .body;
  await sendForm(upload, GIF);
  const post = await publish(author, "", { media_ids: [media_id] });
  const before = await bytesAt(post.media[0].url);
  await sendForm(upload, "something else");
  const served = await fetch(post.media[0].url);
  expect(served.headers.get("content-type")).toBe("image/gif");
  expect(Buffer.from(await served.arrayBuffer())).toEqual(before);

  await author.delete(post.path);
  await stack.drained();
  expect(await objectsNaming(media_id)).toEqual([]);
});

test("only the author's own finished uploads, of an allowed type and size, can be attached", async () => {
  const [author, other] = await signUp(stack, 2);
  const attach = async (id) => (await author.post("/v1/posts", { text: "x", media_ids: [id] })).body.detail;
  expect((await author.post("/v1/media", { content_type: "image/svg+xml" })).status).toBe(400);
  expect(await attach(await uploadImage(other))).toContain("not a finished upload of this user");

  const { media_id, upload } = (await author.post("/v1/media", { content_type: "image/png" })).body;
  const tooLarge = Buffer.alloc(limits.imageBytes + 1);
  const asHtml = { ...upload, fields: { ...upload.fields, "Content-Type": "text/html" } };
  expect([(await sendForm(upload, tooLarge)).ok, (await sendForm(asHtml, "<p>")).ok]).toEqual([false, false]);
  expect(await attach(media_id)).toContain("not a finished upload");

  const object = { Bucket: stack.outputs.MediaBucketName, Key: upload.fields.key, ContentType: "image/png" };
  await s3().send(new PutObjectCommand({ ...object, Body: tooLarge }));
  expect(await attach(media_id)).toContain(`of at most ${limits.imageBytes} bytes`);
  expect(await textsAt(author, "/v1/feed")).toEqual([]);
});

test("a new avatar reaches old posts, stays through a rename, and replaces the last", async () => {
  const [author] = await signUp(stack, 1);
  const post = await publish(author, "old");
  const [first, second] = [await uploadImage(author), await uploadImage(author)];
  await author.put("/v1/me", { name: "A", avatar_media_id: first });
  await author.put("/v1/me", { name: "B", avatar_media_id: second });
  const { avatar_url } = (await author.put("/v1/me", { name: "C" })).body;
  await stack.drained();
  expect((await author.get(post.path)).body.author).toMatchObject({ name: "C", avatar_url });
  expect((await fetch(avatar_url)).status).toBe(200);
  expect(await objectsNaming(first)).toEqual([]);
  expect((await author.put("/v1/me", { name: "C", avatar_media_id: null })).body.avatar_url).toBeNull();
});

test("a suspension takes posts out of feeds, timelines and trends, and a restore brings them back", async () => {
  const [spammer, reader] = await signUp(stack, 2);
  await reader.post(`${spammer.path}/follow`);
  const post = await publish(spammer, "#spam");
  const sightings = async () => {
    await stack.idle();
    const lists = ["/v1/feed", `${spammer.path}/posts`, "/v1/hashtags/spam/posts"];
    const counts = await Promise.all(lists.map(async (path) => (await textsAt(reader, path)).length));
    return [...counts, (await postsByTag(stack)).spam ?? 0, (await reader.get(post.path)).status];
  };
  await operator.post(`/v1/admin/users/${spammer.id}/suspend`);
  expect(await sightings()).toEqual([0, 0, 0, 0, 404]);
  await operator.delete(`/v1/admin/users/${spammer.id}/suspend`);
  expect(await sightings()).toEqual([1, 1, 1, 1, 200]);
});

test("an erasure leaves nothing of the user's, and no mark on anyone's counts", async () => {
  const [leaver, friend] = await signUp(stack, 2, ["id-of-leaver", "friend"]);
  const upload = () => uploadImage(leaver, GIF, { content_type: "image/gif", alt: "face-of-leaver" });
  const images = [await upload(), await upload(), await upload()];
  await leaver.put("/v1/me", { name: "name-of-leaver", avatar_media_id: images[0] });
  const details = { media_ids: [images[1]], geo: { country: "NZ", city: "city-of-leaver" } };
  await leaver.patch((await publish(leaver, "#first_leaver", details)).path, {
    text: "words-of-leaver #tag_of_leaver",
  });
  const liked = await publish(friend, "likeable");
  await leaver.post(`${liked.path}/like`);
  await leaver.post(`${friend.path}/follow`);
  await friend.post(`${leaver.path}/follow`);
  await stack.drained();
  expect(await dumpCoreTable(stack)).toContain("words-of-leaver");
  expect((await friend.get(liked.path)).body.like_count).toBe(1);

  await leaver.delete("/v1/me");
  await stack.idle();
  expect(await dumpCoreTable(stack)).not.toContain("leaver");
  expect(await objectsNaming(...images)).toEqual([]);
  expect(await postsByTag(stack)).not.toHaveProperty("tag_of_leaver");
  expect((await friend.get("/v1/feed")).body.items).toMatchObject([{ text: "likeable", like_count: 0 }]);
  expect((await friend.get("/v1/me")).body).toMatchObject({ follower_count: 0, following_count: 0 });
  expect((await friend.get(leaver.path)).status).toBe(404);

  const returned = stack.as(leaver.id);
  expect((await returned.get("/v1/me")).body).toMatchObject({
    name: leaver.id,
    avatar_url: null,
    follower_count: 0,
  });
  expect((await leaver.get("/v1/me")).status).toBe(401);
});
