import { randomBytes } from "node:crypto";
import { GetObjectCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { describe, expect, test } from "vitest";
import { userKeyOf } from "../../../lambdas/contract/ids.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { ACCEPTED_IN_A_POST } from "../../../lambdas/contract/media.ts";
import { withTemporaryFile } from "../../../lambdas/media/processing/temporary-file.ts";
import { countAttachedBytes } from "../../../lambdas/media/storage/daily-limit.ts";
import { createMediaClient } from "../../../lambdas/media/storage/media-client.ts";
import { putFile } from "../../../lambdas/media/storage/put-file.ts";
import { addUsage, minuteEndOf } from "../../../lambdas/platform/quotas/usage-store.ts";
import { GIF } from "../../flows/steps.ts";
import { allItems, newActors } from "../../support/factories.ts";
import { cornerColourOf, metadataIn, photo } from "../../support/images.ts";
import { usePipeline } from "../../support/pipeline.ts";
import { inBucket, keyAt, keysUnder, put, tagsOf, upload } from "../../support/uploads.ts";
import { metadataInVideo, video } from "../../support/videos.ts";

const pipeline = usePipeline();
const users = (count) => newActors(pipeline, count);
const DAY = 86_400_000;

async function uploadVideo(user, { bytes = video(), ...fields } = {}) {
  const body = { content_type: "video/quicktime", ...fields };
  const { media_id, upload } = await user.succeed("createUpload", { body });
  const { key: Key, "x-amz-meta-poster": poster } = upload.fields;
  await inBucket(PutObjectCommand, { Key, Body: bytes, Metadata: poster && { poster } });
  return media_id;
}

const withPoster = async (user) => uploadVideo(user, { poster_media_id: await upload(user, await photo()) });
const post = (user, body) => pipeline.call(user.id, "createPost", { body });
const bytesAt = async (url) =>
  Buffer.from(await (await inBucket(GetObjectCommand, { Key: keyAt(url) })).Body.transformToByteArray());
const refusalOf = ({ status, body }) => [status, body.code, body.detail?.replace(/ m_\S+/, "")];

test("a video lies among a post's images, with its poster cleaned as its thumbnail", async () => {
  const [ann] = await users(1);
  const { media } = await ann.post("", { media_ids: [await upload(ann), await withPoster(ann)] });
  expect(media).toMatchObject([
    { type: "image", duration_seconds: null },
    { type: "video", duration_seconds: 2, width: 64, height: 96 },
  ]);
  expect(metadataInVideo(await bytesAt(media[1].url))).toEqual([]);
  const poster = await bytesAt(media[1].thumbnail_url);
  expect([await metadataIn(poster), await cornerColourOf(poster)]).toEqual([[], "red"]);
  expect((await keysUnder("uploads", ann)).filter((key) => key.includes(".clean"))).toEqual([]);
});

test("the bytes decide what a file is, whatever its form declared", async () => {
  const [ann] = await users(1);
  const media_ids = [await upload(ann, video()), await uploadVideo(ann, { bytes: GIF })];
  expect((await ann.post("", { media_ids })).media).toMatchObject([
    { type: "video", thumbnail_url: null },
    { type: "image", thumbnail_url: expect.any(String) },
  ]);
});

describe("is refused, naming what is accepted:", () => {
  const large = Buffer.alloc(limits.imageBytes + 1);
  const inAPost = (cause) => [400, "invalid_media", `media_ids: ${cause}; ${ACCEPTED_IN_A_POST}`];

  test("a video as an avatar, a group's avatar or a link's image", async () => {
    const [ann] = await users(1);
    const id = await uploadVideo(ann);
    const answers = [
      await pipeline.call(ann.id, "updateMe", { body: { avatar_media_id: id } }),
      await pipeline.call(ann.id, "createGroup", {
        body: { name: "Films", access: "open", avatar_media_id: id },
      }),
      await post(ann, { link: { url: "https://example.com/", title: "A film", media_id: id } }),
    ];
    expect(answers.map(refusalOf)).toEqual(
      ["avatar_media_id", "avatar_media_id", "link.media_id"].map((field) => [
        400,
        "invalid_media",
        `${field}: is not a JPEG, PNG, WebP or GIF`,
      ]),
    );
  });

  test("a poster that is a video or another user's, and a poster for an image", async () => {
    const [ann, bob] = await users(2);
    const withIt = async (poster_media_id) =>
      refusalOf(await post(ann, { media_ids: [await uploadVideo(ann, { poster_media_id })] }));
    expect(await withIt(await uploadVideo(ann))).toEqual(
      inAPost("has a poster that is not a JPEG, PNG, WebP or GIF"),
    );
    const poster_media_id = await upload(bob);
    expect(await withIt(poster_media_id)).toEqual(
      inAPost("has a poster that is not a finished upload of this user, or has expired"),
    );
    const body = { content_type: "image/png", poster_media_id };
    expect((await pipeline.call(bob.id, "createUpload", { body })).body.detail).toBe(
      "poster_media_id: is only for a video",
    );
  });

  test("a second video, in a new post or by an edit", async () => {
    const [ann] = await users(1);
    const media_ids = [await uploadVideo(ann), await uploadVideo(ann)];
    expect(refusalOf(await post(ann, { media_ids }))).toEqual(inAPost("is a second video"));
    expect(await keysUnder("media", ann)).toEqual([]);

    const { post_id } = await ann.post("film", { media_ids: [media_ids[0]] });
    const edit = (body) => pipeline.call(ann.id, "editPost", { params: { post_id }, body });
    expect(refusalOf(await edit({ media_ids }))).toEqual(inAPost("is a second video"));
    const link = { url: "https://example.com/", title: "A film", media_id: media_ids[0] };
    expect((await edit({ media_ids: [], link })).body.code).toBe("invalid_media");
    expect((await edit({ media_ids: [media_ids[1]] })).body.media).toMatchObject([
      { media_id: media_ids[1], type: "video", duration_seconds: 2 },
    ]);
  });

  test("a file that is too large for an image, and no video", async () => {
    const [ann] = await users(1);
    const media_ids = [await uploadVideo(ann, { bytes: large }), await uploadVideo(ann, { bytes: large })];
    expect(refusalOf(await post(ann, { media_ids }))).toEqual(
      inAPost("is a second file that is too large for an image"),
    );
    expect(refusalOf(await post(ann, { media_ids: [media_ids[0]] }))).toEqual(
      inAPost(`is not a JPEG, PNG, WebP or GIF of at most ${limits.imageBytes} bytes`),
    );
  });
});

test("a video and its poster are withheld, kept as evidence, deleted and erased as an image is", async () => {
  const [ann, bob] = await users(2);
  const withoutPoster = await ann.post("", { media_ids: [await uploadVideo(ann)] });
  const { post_id, media } = await ann.post("", { media_ids: [await withPoster(ann)] });
  const served = await bytesAt(media[0].url);
  await bob.succeed("createReport", { body: { post_id, reason: "spam" } });
  await ann.update({ private: true });
  await pipeline.drain();
  expect(await Promise.all((await keysUnder("media", ann)).map(tagsOf))).toEqual(Array(3).fill(["withheld"]));

  await ann.remove({ post_id });
  await pipeline.drain();
  expect(await keysUnder("media", ann)).toEqual([keyAt(withoutPoster.media[0].url)]);
  const reports = await allItems(pipeline, "operator", "listReports", { admin: true });
  const [kept] = reports.find((report) => report.post_id === post_id).evidence.media;
  expect(kept).toMatchObject({ type: "video", url: expect.stringContaining("/signed/evidence/") });
  expect(await bytesAt(kept.url)).toEqual(served);
  expect(await cornerColourOf(await bytesAt(kept.thumbnail_url))).toBe("red");

  await ann.succeed("eraseMe");
  await pipeline.drain();
  for (const area of ["uploads", "media", "evidence"]) expect(await keysUnder(area, ann)).toEqual([]);
});

test("a video's forms and reports reserve the quota, so that many at once cannot pass it", async () => {
  const [ann, bob] = await users(2);
  const { post_id } = await ann.post("", { media_ids: [await uploadVideo(ann)] });
  pipeline.advance(minuteEndOf(Date.now()) - Date.now());
  await addUsage(pipeline.ctx, userKeyOf(bob.id), Date.now(), { expensive: 15_000 });
  const report = (reason) => pipeline.call(bob.id, "createReport", { body: { post_id, reason } });
  const answers = await Promise.all(["one", "two"].map(report));
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 429]);

  await addUsage(pipeline.ctx, userKeyOf(ann.id), Date.now(), { expensive: 29_000 });
  const form = () => pipeline.call(ann.id, "createUpload", { body: { content_type: "video/mp4" } });
  expect((await Promise.all([form(), form()])).map(({ status }) => status).sort()).toEqual([201, 429]);
});

test("a large file is streamed to the bucket whole, though the first attempt fails", async () => {
  const bytes = randomBytes(limits.imageBytes + 1);
  pipeline.setFaults({ rules: [{ kind: "throttle", operation: "PutObject", times: 1 }] });
  await withTemporaryFile(async (file) => {
    await file.writeFile(bytes);
    expect(await putFile({ s3: createMediaClient() }, "uploads/large", file)).toBe(bytes.length);
  });
  pipeline.setFaults();
  expect((await bytesAt("https://bucket/uploads/large")).equals(bytes)).toBe(true);
});

test("a producer's record can have a video", async () => {
  const [ann] = await users(1);
  await pipeline.submit({
    type: "post.submitted",
    id: "1",
    author_id: ann.id,
    media_ids: [await withPoster(ann)],
  });
  await pipeline.drain();
  expect((await ann.page()).items).toMatchObject([
    { media: [{ type: "video", thumbnail_url: expect.any(String) }] },
  ]);
});

describe("a day's attachments", () => {
  const leaveRoom = (user, bytes) =>
    countAttachedBytes(pipeline.ctx, userKeyOf(user.id), limits.dailyMediaBytes - bytes);
  /** An upload that is larger than its clean copy, and so is counted by its own size. */
  const bytes = Buffer.concat([video(), Buffer.alloc(50_000)]);

  test("are limited for videos, images and avatars together, until midnight", async () => {
    const [ann, bob] = await users(2);
    await leaveRoom(ann, bytes.length);
    const [film, avatar_media_id] = [await uploadVideo(ann, { bytes }), await upload(ann)];
    await ann.post("", { media_ids: [film] });
    const refused = await post(ann, { media_ids: [avatar_media_id] });
    expect(refused).toMatchObject({ status: 429, body: { detail: expect.stringContaining("1 GB") } });
    expect(Number(refused.retryAfter)).toBe(Math.ceil((DAY - (Date.now() % DAY)) / 1000));
    expect((await pipeline.call(ann.id, "updateMe", { body: { avatar_media_id } })).status).toBe(429);
    await ann.post("words are not limited");
    await bob.post("", { media_ids: [await upload(bob)] });

    pipeline.advance(Number(refused.retryAfter) * 1000);
    await ann.update({ avatar_media_id });
  });

  test("cannot be passed by requests at once, and do not count what was refused", async () => {
    const [ann] = await users(1);
    await leaveRoom(ann, bytes.length);
    const half = await uploadVideo(ann, { bytes: bytes.subarray(0, 5000) });
    expect((await post(ann, { media_ids: [half] })).status).toBe(400);
    const media_ids = [await uploadVideo(ann, { bytes })];
    const answers = await Promise.all([1, 2].map(() => post(ann, { media_ids })));
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 429]);
    expect(await keysUnder("media", ann)).toHaveLength(1);
  });

  test("count a queued post once, and it keeps the video and the poster that were screened", async () => {
    const [ann] = await users(1);
    await leaveRoom(ann, bytes.length);
    const poster_media_id = await upload(ann, await photo());
    const media_ids = [await uploadVideo(ann, { bytes, poster_media_id })];
    pipeline.setFaults({ rules: [{ kind: "throttle", operation: "PutItem", sk: "p_" }] });
    const { status, body } = await post(ann, { media_ids });
    pipeline.setFaults();
    expect(status).toBe(202);
    for (const id of [poster_media_id, ...media_ids]) await put(`uploads/${userKeyOf(ann.id)}/${id}`, GIF);
    await pipeline.drain();
    expect((await ann.read(body)).media).toEqual(body.media);
    expect(await cornerColourOf(await bytesAt(body.media[0].thumbnail_url))).toBe("red");
  });
});
