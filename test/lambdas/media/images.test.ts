import { GetObjectTaggingCommand, PutObjectCommand, PutObjectTaggingCommand } from "@aws-sdk/client-s3";
import { describe, expect, test } from "vitest";
import { accountKey } from "../../../lambdas/accounts/profiles/account-store.ts";
import { migrateImages } from "../../../lambdas/background/migrations/steps/images.ts";
import { migrateReports } from "../../../lambdas/background/migrations/steps/reports.ts";
import { userKeyOf } from "../../../lambdas/contract/ids.ts";
import { quotas } from "../../../lambdas/contract/quotas.ts";
import { createCleanerClient } from "../../../lambdas/media/storage/cleaner.ts";
import { createMediaClient } from "../../../lambdas/media/storage/media-client.ts";
import { getObject, listObjects, removeObjects } from "../../../lambdas/media/storage/objects.ts";
import { reportKey } from "../../../lambdas/moderation/report-store.ts";
import { env } from "../../../lambdas/platform/config.ts";
import { addUsage, getUsage, minuteEndOf } from "../../../lambdas/platform/quotas/usage-store.ts";
import { postKey } from "../../../lambdas/posts/store/post-store.ts";
import { GIF } from "../../flows/steps.ts";
import { allItems, newActors } from "../../support/factories.ts";
import { blackPng, metadataIn, photo, SECRET } from "../../support/images.ts";
import { usePipeline } from "../../support/pipeline.ts";

const pipeline = usePipeline();
const users = (count) => newActors(pipeline, count);
const DAY = 86_400_000;

let context;
const ctx = () => (context ??= { ...pipeline.ctx, s3: createMediaClient(), cleaner: createCleanerClient() });
const inBucket = (Command, input) => ctx().s3.send(new Command({ Bucket: env("mediaBucket"), ...input }));
const put = (Key, Body) => inBucket(PutObjectCommand, { Key, Body });
const tagsOf = async (Key) =>
  ((await inBucket(GetObjectTaggingCommand, { Key })).TagSet ?? []).map((tag) => tag.Key);
const keyAt = (url) => new URL(url).pathname.replace(/^(\/signed)?\//, "");
const keysUnder = (prefix, user) => listObjects(ctx(), `${prefix}/${userKeyOf(user.id)}/`);

async function upload(user, bytes = GIF) {
  const { media_id, upload } = await user.succeed("createUpload", { body: { content_type: "image/gif" } });
  await put(upload.fields.key, bytes);
  return media_id;
}

const withImages = async (user, count = 1) =>
  user.post("look", { media_ids: await Promise.all(Array.from({ length: count }, () => upload(user))) });
const report = async (by, { post_id }) =>
  (await by.succeed("createReport", { body: { post_id, reason: "free text" } })).report_id;
const findReport = async (id, status) =>
  (await allItems(pipeline, "operator", "listReports", { query: { status }, admin: true })).find(
    ({ report_id }) => report_id === id,
  );

test("a signed address stays the same for a quarter of an hour", async () => {
  const [ann] = await users(1);
  await ann.update({ private: true });
  const { post_id } = await withImages(ann);
  const addressAfter = async (ms) => {
    pipeline.advance(ms);
    return (await ann.succeed("getPost", { params: { post_id } })).media[0].url;
  };
  const first = await addressAfter(900_000 - (Date.now() % 900_000));
  expect(await addressAfter(890_000)).toBe(first);
  expect(await addressAfter(10_000)).not.toBe(first);
});

describe("a user's quota", () => {
  const { perMegabyte, perWrite, perUpload } = quotas.mediaUnits;
  const startMinute = () => pipeline.advance(minuteEndOf(Date.now()) - Date.now());

  async function unitsOf(user, work) {
    startMinute();
    await work();
    return (await getUsage(pipeline.ctx, userKeyOf(user.id), Date.now())).expensive ?? 0;
  }

  test("pays for uploads, for cleaning even what is refused, and for the bytes of posts and reports", async () => {
    const [ann, bob] = await users(2);
    expect(await unitsOf(ann, () => upload(ann))).toBeGreaterThanOrEqual(perUpload);
    const media_ids = [await upload(ann, "no image"), await upload(ann, "nor this")];
    expect(
      await unitsOf(ann, () => pipeline.call(ann.id, "createPost", { body: { media_ids } })),
    ).toBeGreaterThanOrEqual(4 * perWrite);

    const post = await withImages(ann);
    await put(keyAt(post.media[0].url), Buffer.alloc(3 * 2 ** 20));
    const units = await unitsOf(bob, () => report(bob, post));
    expect(units).toBeGreaterThan(3 * perMegabyte);
    expect(units, "what was reserved is given back").toBeLessThan(quotas.reservationUnits);
  });

  test("is asked before images are cleaned, so that many requests at once cannot pass it", async () => {
    const [ann] = await users(1);
    const media_ids = [await upload(ann)];
    const { unitsPerMinute } = pipeline.ctx.settings;
    startMinute();
    await addUsage(pipeline.ctx, userKeyOf(ann.id), Date.now(), { expensive: unitsPerMinute - 1 });
    const answers = await Promise.all(
      [1, 2, 3].map(() => pipeline.call(ann.id, "createPost", { body: { media_ids } })),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 429, 429]);
  });
});

test("a post that was queued because the table was busy keeps the image that was screened", async () => {
  const [ann] = await users(1);
  const media_id = await upload(ann);
  pipeline.setFaults({ rules: [{ kind: "throttle", operation: "PutItem", sk: "p_" }] });
  const { status, body } = await pipeline.call(ann.id, "createPost", { body: { media_ids: [media_id] } });
  pipeline.setFaults();
  expect(status).toBe(202);
  await put(`uploads/${userKeyOf(ann.id)}/${media_id}`, blackPng(66, 10));
  await pipeline.drain();
  expect((await ann.succeed("getPost", { params: { post_id: body.post_id } })).media).toEqual(body.media);
});

test("an avatar that comes with a taken handle is not kept, and can be sent again", async () => {
  const [ann, bob] = await users(2);
  await bob.update({ handle: "taken" });
  const avatar_media_id = await upload(ann);
  expect(
    (await pipeline.call(ann.id, "updateMe", { body: { handle: "taken", avatar_media_id } })).status,
  ).toBe(409);
  const { avatar } = await ann.succeed("updateMe", { body: { avatar_media_id } });
  pipeline.advance(900_000);
  await pipeline.drain();
  expect(await keysUnder("media", ann)).toEqual([avatar.url, avatar.thumbnail_url].map(keyAt));
});

test("a report's copies are marked to expire once it is resolved, and are shown for 30 days more", async () => {
  const [ann, bob] = await users(2);
  const report_id = await report(ann, await withImages(bob));
  const tags = async () => {
    await pipeline.drain();
    return Promise.all((await keysUnder("evidence", bob)).map(tagsOf));
  };
  expect(await tags()).toEqual([[], []]);
  pipeline.advance(40 * DAY);
  await pipeline.call("operator", "resolveReport", { params: { report_id }, admin: true });
  expect(await tags()).toEqual([["resolved"], ["resolved"]]);
  const shownAfter = async (days) => {
    pipeline.advance(days * DAY);
    return (await findReport(report_id, "resolved")).evidence.media[0];
  };
  expect((await shownAfter(29)).url).toContain("/signed/evidence/");
  expect(await shownAfter(1)).toMatchObject({ url: null, thumbnail_url: null, width: 1 });
});

describe("the migration", () => {
  const itemAt = (key) => pipeline.ctx.core.get(key, "strong");

  /** Leaves images as the first release did: as uploaded, with no details and no thumbnail. */
  async function asUploaded(key, images, files) {
    for (const [n, { url, thumbnail_url }] of images.entries()) {
      await put(keyAt(url), files[n]);
      await removeObjects(ctx(), [keyAt(thumbnail_url)]);
    }
    await pipeline.ctx.core.update(key, { set: { images: undefined, avatarDetails: undefined } });
  }

  test("cleans old photos in place and once, saves what it can of a damaged one, and quarantines the rest", async () => {
    const [ann] = await users(1);
    const post = await withImages(ann, 3);
    const { avatar } = await ann.succeed("updateMe", { body: { avatar_media_id: await upload(ann) } });
    const keys = [postKey(post.post_id), accountKey(userKeyOf(ann.id))];
    const [cutShort, noImage] = [(await photo("jpeg", 600, 400)).subarray(0, -500), `HEIC at ${SECRET}`];
    await asUploaded(keys[0], post.media, [await photo(), cutShort, noImage]);
    await asUploaded(keys[1], [avatar], [await photo()]);
    const migrate = async () => {
      for (const key of keys) await migrateImages(ctx(), await itemAt(key));
      return getObject(ctx(), keyAt(post.media[0].url));
    };
    expect(await migrate()).toEqual(await migrate());

    await pipeline.drain();
    const { media } = await ann.succeed("getPost", { params: { post_id: post.post_id } });
    const shown = [...media, (await ann.succeed("getMe")).avatar];
    expect(shown.map(({ url }) => url)).toEqual([...post.media, avatar].map(({ url }) => url));
    expect(shown.map(({ width }) => width)).toEqual([40, 400, null, 40]);
    const served = await keysUnder("media", ann);
    expect(served).toHaveLength(6);
    for (const key of served)
      expect([await metadataIn(await getObject(ctx(), key)), await tagsOf(key)]).toEqual([[], []]);
    const [quarantined] = await keysUnder("quarantine", ann);
    expect(String(await getObject(ctx(), quarantined))).toBe(noImage);

    await ann.remove(post);
    await pipeline.drain();
    expect(await keysUnder("quarantine", ann)).toEqual([]);
  });

  test("withholds the images that a private account has already", async () => {
    const [ann] = await users(1);
    await ann.update({ private: true });
    const { post_id } = await withImages(ann);
    await pipeline.drain();
    const keys = await keysUnder("media", ann);
    for (const Key of keys) await inBucket(PutObjectTaggingCommand, { Key, Tagging: { TagSet: [] } });
    await migrateImages(ctx(), await itemAt(postKey(post_id)));
    expect(await Promise.all(keys.map(tagsOf))).toEqual([["withheld"], ["withheld"]]);
  });

  test("gives an old report clean copies of its images, and takes out an erased reporter's reason", async () => {
    const [ann, bob] = await users(2);
    const post = await withImages(bob);
    const id = await report(ann, post);
    await pipeline.drain();
    const { hasCopies: _, ...subject } = (await itemAt(reportKey(id))).subject;
    await pipeline.ctx.core.update(reportKey(id), { set: { subject, reporter: undefined } });
    await removeObjects(ctx(), await keysUnder("evidence", bob));
    await asUploaded(postKey(post.post_id), post.media, [await photo()]);
    expect(await findReport(id)).toMatchObject({
      reason: "erased",
      evidence: { media: [{ url: expect.stringContaining("/signed/media/") }] },
    });

    await migrateReports(ctx(), await itemAt(reportKey(id)));
    expect(JSON.stringify(await itemAt(reportKey(id)))).not.toContain("free text");
    const copy = keyAt((await findReport(id)).evidence.media[0].url);
    expect([copy.split("/")[0], await metadataIn(await getObject(ctx(), copy))]).toEqual(["evidence", []]);
  });
});
