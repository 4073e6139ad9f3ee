import { readFile, truncate } from "node:fs/promises";
import { join } from "node:path";
import { DeleteObjectCommand, GetObjectCommand, ListObjectsV2Command, S3Client } from "@aws-sdk/client-s3";
import { beforeAll, describe, expect, test } from "vitest";
import { userKeyOf } from "../../lambdas/contract/ids.ts";
import { limits } from "../../lambdas/contract/limits.ts";
import { noProgress } from "../../scripts/load/progress.ts";
import { dumpCoreTable, GIF } from "../flows/steps.ts";
import { useScratch } from "../load/scratch.ts";
import { blackPng, bytesAt, cornerColourOf, metadataIn, photo, SECRET } from "../support/images.ts";
import { useStack } from "../support/stack.ts";
import { metadataInVideo, video } from "../support/videos.ts";
import { folderOf, importFolder, linesIn, run } from "./folders.ts";

const stack = useStack();
const elsewhere = useStack();
const scratch = useScratch();
const load = (files, options) => importFolder(stack, folderOf(scratch, files), options);

const postWith = (author_id, post_id, ...files) => ({
  post_id,
  author_id,
  created_at: "2020-01-01T12:00:00Z",
  text: post_id,
  media: files.map((file) => (typeof file === "string" ? { file } : file)),
});
const postsOf = async (id) => (await stack.as(id).get(`/v1/users/${id}/posts`)).body.items;

const inBucket = (Command, input) =>
  new S3Client({ ...stack.awsConfig(), forcePathStyle: true }).send(
    new Command({ Bucket: stack.outputs.MediaBucketName, ...input }),
  );
const keysUnder = async (area, id) => {
  const { Contents = [] } = await inBucket(ListObjectsV2Command, { Prefix: `${area}/${userKeyOf(id)}/` });
  return Contents.map(({ Key }) => Key);
};

/** Options that do something between the check and the writing of `file`. */
function before(file, act) {
  let acted;
  const begin = (step) => {
    if (step !== `importing ${file}`) return;
    // The writes wait behind this fault until `act` is done.
    stack.setFaults({ rules: [{ kind: "throttle", function: "operator", service: "dynamodb" }] });
    acted = act().finally(() => stack.setFaults());
  };
  return { progress: { ...noProgress, begin }, acted: () => acted };
}

describe("imported images", () => {
  let folder;

  beforeAll(async () => {
    folder = folderOf(scratch, {
      users: [
        { user_id: "ann", avatar: { file: "photos/my phone.png" } },
        { user_id: "banned", suspended: true, avatar: { file: "dot.gif" } },
      ],
      posts: [
        postWith("ann", "1", { file: "photos/my phone.png", alt: "Red over blue" }, "dot.gif"),
        postWith("banned", "2", "dot.gif"),
      ],
      "photos/my phone.png": await photo("jpeg"),
      "dot.gif": GIF,
    });
    await importFolder(stack, folder);
  });

  test("are turned, stripped, measured and given a thumbnail, whatever their file's name", async () => {
    const [{ media, author }] = await postsOf("ann");
    expect(media).toMatchObject([
      { width: 40, height: 60, alt: "Red over blue" },
      { width: 1, height: 1, alt: null },
    ]);
    expect((await fetch(media[0].url)).headers.get("content-type")).toBe("image/jpeg");
    for (const url of [media[0].url, media[0].thumbnail_url, author.avatar_url]) {
      expect(await metadataIn(await bytesAt(url))).toEqual([]);
      expect(await cornerColourOf(await bytesAt(url))).toBe("red");
    }
  });

  test("leave their own bytes nowhere in the bucket", async () => {
    const keys = [...(await keysUnder("media", "ann")), ...(await keysUnder("uploads", "ann"))];
    expect(keys.length).toBeGreaterThan(0);
    for (const Key of keys) {
      const { Body } = await inBucket(GetObjectCommand, { Key });
      expect(await Body.transformToString("latin1"), Key).not.toContain(SECRET);
    }
  });

  test("are withheld if their owner is suspended", async () => {
    const keys = await keysUnder("media", "banned");
    const statuses = await Promise.all(keys.map(async (key) => (await fetch(`${stack.url}/${key}`)).status));
    expect(statuses).toEqual([403, 403, 403, 403]);
  });

  test("are not sent again by a second run, even if the stack has deleted them", async () => {
    const [{ post_id }] = await postsOf("ann");
    await stack.as("ann").delete(`/v1/posts/${post_id}`);
    await stack.as("banned").delete("/v1/me");
    await stack.drained();
    const { requests } = stack.usage().s3;
    await importFolder(stack, folder);
    expect(stack.usage().s3.requests).toBe(requests);
  });
});

describe("a report's images", () => {
  const mediaId = `m_${"a".repeat(22)}`;
  const reportOf = (report_id, user_id, holder, fields) => {
    const url = `https://old.example/media/${userKeyOf(user_id)}/${holder}/${mediaId}`;
    const evidence = { avatar: { media_id: mediaId, url, thumbnail_url: `${url}.thumbnail` } };
    return {
      report_id,
      reporter_id: "fay",
      user_id,
      reason: "spam",
      created_at: "2020-01-01T12:00:00Z",
      evidence,
      ...fields,
    };
  };
  const reportsOn = async (id) =>
    (await stack.as("operator", { admin: true }).get("/v1/admin/reports")).body.items.filter(
      ({ user_id }) => user_id === id,
    );
  const images = [{ file: "photo.jpg", media_id: mediaId }];

  test("are imported though the avatar has gone, and exported again", async () => {
    await load({ reports: [reportOf("1", "gil", "avatar_gone", { images })], "photo.jpg": await photo() });
    const [{ evidence }] = await reportsOn("gil");
    const copy = await bytesAt(evidence.avatar.url);
    expect(await cornerColourOf(copy)).toBe("red");

    const folder = join(scratch.folder, "with-evidence");
    await run(stack, "export", folder);
    const line = linesIn(folder).reports.find(({ user_id }) => user_id === "gil");
    expect(line.images).toEqual([{ file: expect.any(String), media_id: mediaId }]);
    expect(await readFile(join(folder, line.images[0].file))).toEqual(copy);
    expect(JSON.stringify(line)).not.toContain("sig=");
    expect((await importFolder(stack, folder)).reports).toMatchObject({ added: 0, present: 1 });
  });

  test("are copied from the avatar for a line that has none, and an erased reporter's reason is left out", async () => {
    await load({
      users: [{ user_id: "hal", avatar: { file: "dot.gif", media_id: mediaId, slot: "avatar_kept" } }],
      reports: [reportOf("2", "hal", "avatar_kept", { reporter_id: null, reason: SECRET })],
      "dot.gif": GIF,
    });
    const [{ evidence }] = await reportsOn("hal");
    expect([evidence.avatar.url.includes("/evidence/"), (await fetch(evidence.avatar.url)).status]).toEqual([
      true,
      200,
    ]);
    expect(await dumpCoreTable(stack)).not.toContain(SECRET);
  });

  test("must be those of its evidence", async () => {
    const reports = [reportOf("3", "ida", "avatar_gone", { images, evidence: { bio: "words" } })];
    await expect(load({ reports, "photo.jpg": GIF })).rejects.toThrow(
      "line 1: images.0.media_id names no image of the evidence",
    );
  });
});

describe("a video", () => {
  const files = async () => ({ "film.mov": video(), "still.jpg": await photo(), "dot.gif": GIF });
  const film = { file: "film.mov", poster: "still.jpg", alt: "A dot" };

  test("is cleaned by an import, and goes through an export with its poster and a report's copies", async () => {
    await load({ ...(await files()), posts: [postWith("vic", "1", film, "dot.gif")] });
    const [{ post_id, media }] = await postsOf("vic");
    expect(media[0]).toMatchObject({ type: "video", width: 64, duration_seconds: 2, alt: "A dot" });
    const served = await bytesAt(media[0].url);
    expect(metadataInVideo(served)).toEqual([]);
    await stack.as("wen").post("/v1/reports", { post_id, reason: "spam" });
    await stack.drained();

    const folder = join(scratch.folder, "with-video");
    await run(stack, "export", folder);
    await importFolder(elsewhere, folder);
    const moved = (await elsewhere.as("vic").get(`/v1/posts/${post_id}`)).body.media[0];
    expect(moved).toEqual(JSON.parse(JSON.stringify(media[0]).replaceAll(stack.url, elsewhere.url)));
    const { items } = (await elsewhere.as("operator", { admin: true }).get("/v1/admin/reports")).body;
    const [kept] = items.find((report) => report.post_id === post_id).evidence.media;
    for (const { url, thumbnail_url } of [moved, kept]) {
      expect(await bytesAt(url)).toEqual(served);
      expect(await cornerColourOf(await bytesAt(thumbnail_url))).toBe("red");
    }
  });

  test("is refused as an avatar, as a poster, and as a post's second", async () => {
    const users = [{ user_id: "xia", avatar: { file: "film.mov" } }];
    const posts = [
      postWith("xia", "1", film, "again.mov"),
      postWith("xia", "2", { file: "film.mov", poster: "film.mov" }),
      postWith("xia", "3", { file: "dot.gif", poster: "still.jpg" }),
    ];
    const error = await load({ ...(await files()), "again.mov": video(), users, posts }).catch(String);
    for (const cause of [
      /users.jsonl, line 1: avatar.file "film.mov" is not a JPEG/,
      /posts.jsonl, line 1: .* is a second video/,
      /line 2: .* has a poster that is not a JPEG/,
      /line 3: .* has a poster, but is not a video/,
    ])
      expect(error).toMatch(cause);
    const outside = [postWith("xia", "4", { file: "film.mov", poster: "../still.jpg" })];
    await expect(load({ ...(await files()), posts: outside })).rejects.toThrow(
      "has a poster that must be a path inside the folder",
    );
  });
});

describe("bad images", () => {
  const lines = (...files) => files.map((file, n) => postWith("bob", `${n}`, "dot.gif", file));

  test("are named by their lines if their files are missing, elsewhere or too large", async () => {
    const posts = lines(
      "lost.jpg",
      "../dot.gif",
      "/dot.gif",
      "https://example.com/a.jpg",
      ".",
      "empty",
      "huge",
    );
    const folder = folderOf(scratch, { posts, empty: "", huge: "", "dot.gif": GIF });
    await truncate(join(folder, "huge"), limits.importedFileBytes + 1);
    const error = await importFolder(stack, folder).catch(({ message }) => message);
    expect(error.split("\n").slice(1)).toEqual([
      '  posts.jsonl, line 1: media.1.file "lost.jpg" is no file in the folder',
      '  posts.jsonl, line 2: media.1.file "../dot.gif" must be a path inside the folder',
      '  posts.jsonl, line 3: media.1.file "/dot.gif" must be a path inside the folder',
      expect.stringMatching(/line 4: .* is an address/),
      expect.stringMatching(/line 5: .* is no file/),
      expect.stringMatching(/line 6: .* is empty/),
      expect.stringMatching(/line 7: .* may have 209,715,200/),
      expect.stringContaining("--skip-bad-images"),
    ]);
  });

  const refused = {
    users: [{ user_id: "bob", name: "Bob", avatar: { file: "page.jpg" } }],
    posts: lines("bomb.png"),
    "page.jpg": "<script>",
    "bomb.png": blackPng(8000, 8000),
    "dot.gif": GIF,
  };

  test("are named by their lines if the cleaner refuses them, and nothing is written or served", async () => {
    const written = stack.usage().operator.write_units;
    await expect(load(refused)).rejects.toThrow(
      /users.jsonl, line 1: avatar.file "page.jpg" is not a JPEG.*\n.*line 1: media.1.file "bomb.png" has 8000 × 8000/,
    );
    expect(stack.usage().operator.write_units).toBe(written);
    expect(await keysUnder("media", "bob")).toEqual([]);
  });

  test("can be left out", async () => {
    const posts = lines("bomb.png", "lost.jpg");
    const { warnings } = await load({ ...refused, posts }, { skipBadImages: true });
    expect(warnings).toEqual(Array(3).fill(expect.stringMatching(/line \d: .* it is left out/)));
    const withTheGoodOne = { media: [{ width: 1 }], author: { name: "Bob", avatar_url: null } };
    expect(await postsOf("bob")).toMatchObject([withTheGoodOne, withTheGoodOne]);
  });
});

test("an image may be larger than an upload", async () => {
  const large = Buffer.concat([GIF, Buffer.alloc(limits.imageBytes)]);
  await load({ posts: [postWith("cara", "1", "large.gif")], "large.gif": large });
  expect(await postsOf("cara")).toMatchObject([{ media: [{ width: 1 }] }]);
});

test("an import waits out a bucket that throttles", async () => {
  const throttle = (operation) => ({ kind: "throttle", function: "operator", operation, times: 4 });
  stack.setFaults({ rules: ["PutObject", "CopyObject", "DeleteObject"].map(throttle) });
  const throttled = stack.status().faults.throttle ?? 0;
  await load({ posts: [postWith("dan", "1", "dot.gif")], "dot.gif": GIF });
  stack.setFaults();
  expect(stack.status().faults.throttle - throttled).toBe(12);
  expect(await keysUnder("media", "dan")).toHaveLength(2);
});

test("a clean copy that has expired since the check is made again", async () => {
  const options = before("posts", async () => {
    const keys = await keysUnder("uploads", "eve");
    for (const Key of keys) await inBucket(DeleteObjectCommand, { Key });
    return keys;
  });
  await load({ posts: [postWith("eve", "1", "dot.gif")], "dot.gif": GIF }, options);
  expect(await options.acted()).toHaveLength(2);
  expect(await keysUnder("media", "eve")).toHaveLength(2);
});
