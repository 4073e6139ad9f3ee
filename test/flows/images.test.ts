import { ListObjectsV2Command, S3Client } from "@aws-sdk/client-s3";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { userKeyOf } from "../../lambdas/contract/ids.ts";
import { limits } from "../../lambdas/contract/limits.ts";
import { ACCEPTED_IN_A_POST } from "../../lambdas/contract/media.ts";
import {
  blackPng,
  bytesAt,
  cornerColourOf,
  halves,
  metadataIn,
  numbers,
  photo,
  SECRET,
} from "../support/images.ts";
import { useStack } from "../support/stack.ts";
import { GIF, publish, signUp, uploadImage } from "./steps.ts";

// Through the cleaner's own bundle, which is what holds the WebAssembly build.
const stack = useStack({ containers: 1 });
const operator = stack.as("operator", { admin: true });
const s3 = () => new S3Client({ ...stack.awsConfig(), forcePathStyle: true });
const asJpeg = { content_type: "image/jpeg" };

async function attach(bytes, request = asJpeg) {
  const [author] = await signUp(stack, 1);
  const media_ids = [await uploadImage(author, bytes, request)];
  const { status, body } = await author.post("/v1/posts", { media_ids });
  return { author, status, body, image: body.media?.[0] };
}

const statusesOf = (images) =>
  Promise.all(
    images
      .flatMap(({ url, thumbnail_url }) => [url, thumbnail_url])
      .map(async (url) => (await fetch(url)).status),
  );

async function expectCleanAndUpright({ url, thumbnail_url }) {
  for (const bytes of [await bytesAt(url), await bytesAt(thumbnail_url)]) {
    expect(await metadataIn(bytes)).toEqual([]);
    expect(await cornerColourOf(bytes)).toBe("red");
  }
}

describe("a photo with a GPS position", () => {
  test.each(["jpeg", "png", "webp"])(
    "is served as a %s with no metadata, and still upright",
    async (format) => {
      const original = Buffer.concat([await photo(format), Buffer.from(SECRET)]);
      expect(await metadataIn(original)).toEqual(
        expect.arrayContaining(["exif", "xmp", "icc", "orientation"]),
      );
      expect(await cornerColourOf(original)).toBe("blue");

      const { image } = await attach(original);
      expect(image).toMatchObject({ width: 40, height: 60, alt: null });
      expect((await fetch(image.url)).headers.get("content-type")).toBe(`image/${format}`);
      expect(await sharp(await bytesAt(image.url)).metadata()).toMatchObject({
        format,
        width: 40,
        height: 60,
      });
      await expectCleanAndUpright(image);
    },
  );

  test("is cleaned as an avatar too, whose details go with it", async () => {
    const [user] = await signUp(stack, 1);
    const avatar_media_id = await uploadImage(user, await photo(), { ...asJpeg, alt: "Me" });
    const { avatar, avatar_url } = (await user.put("/v1/me", { avatar_media_id })).body;
    expect(avatar).toMatchObject({ url: avatar_url, width: 40, height: 60, alt: "Me" });
    await expectCleanAndUpright(avatar);
    expect((await user.put("/v1/me", { avatar_media_id: null })).body.avatar).toBeNull();
    await stack.drained();
    expect(await statusesOf([avatar])).toEqual([403, 403]);
  });

  test("is served at no address before it is attached, nor as it was uploaded afterwards", async () => {
    const { image } = await attach(await photo());
    const { Contents } = await s3().send(new ListObjectsV2Command({ Bucket: stack.outputs.MediaBucketName }));
    const urls = Contents.filter(({ Key }) => Key.includes(image.media_id)).map(
      ({ Key }) => `${stack.url}/${Key}`,
    );
    const served = [];
    for (const url of urls) if ((await fetch(url)).ok) served.push(url);
    expect(urls.length).toBeGreaterThan(2);
    expect(served.toSorted()).toEqual([image.url, image.thumbnail_url]);
  });

  test("may be an HDR one, with a second image inside", async () => {
    const original = await halves(64, 32).withGainMap().jpeg().toBuffer();
    expect(await metadataIn(original)).toContain("gainMap");
    expect(await metadataIn(await bytesAt((await attach(original)).image.url))).toEqual([]);
  });
});

test("a thumbnail is a WebP of the same shape, and never larger than its image", async () => {
  const sizeOfThumbnail = async (width, height) => {
    const { image } = await attach(blackPng(width, height));
    expect((await fetch(image.thumbnail_url)).headers.get("content-type")).toBe("image/webp");
    const header = await sharp(await bytesAt(image.thumbnail_url)).metadata();
    return [header.width, header.height];
  };
  expect(await sizeOfThumbnail(960, 600)).toEqual([limits.thumbnailSide, 300]);
  expect(await sizeOfThumbnail(30, 20)).toEqual([30, 20]);
  expect(await sizeOfThumbnail(1, 20_000)).toEqual([1, limits.thumbnailSide]);
});

test("alt text of the greatest length comes back as it was given, on the right image", async () => {
  const [author] = await signUp(stack, 1);
  const alt = `<b>\n${"🦊".repeat(limits.altLength - 4)}`;
  const alts = [undefined, alt, " \u200b"];
  const media_ids = await Promise.all(alts.map((each) => uploadImage(author, GIF, { ...asJpeg, alt: each })));
  const post = await publish(author, "", { media_ids });
  expect(post.media.map((image) => image.alt)).toEqual([null, alt, null]);
  expect((await author.get("/v1/feed")).body.items[0].media).toEqual(post.media);
  const tooLong = await author.post("/v1/media", { ...asJpeg, alt: `${alt}.` });
  expect(tooLong.body.detail).toBe("alt: must be at most 1500 characters");
});

describe("animation survives", () => {
  test.each(["gif", "webp"])("in a %s", async (format) => {
    const timing = { delay: [50, 200, 50], loop: 3 };
    const { image } = await attach(
      await halves(30, 20, 3)
        .withExif({ IFD0: { Artist: SECRET } })
        .toFormat(format, timing)
        .toBuffer(),
    );
    const served = await bytesAt(image.url);
    expect(image).toMatchObject({ width: 30, height: 20 });
    expect(await sharp(served).metadata()).toMatchObject({ format, pages: 3, ...timing });
    expect([await cornerColourOf(served, 0), await cornerColourOf(served, 1)]).toEqual(["blue", "red"]);
    expect(await metadataIn(served)).toEqual([]);
  });

  test("in a PNG", async () => {
    const frame = (sequence) => [
      "fcTL",
      Buffer.concat([numbers(sequence, 8, 8, 0, 0, 0x1000a), Buffer.alloc(2)]),
    ];
    const animation = (...extra) =>
      blackPng(8, 8, (pixels) => [
        ["acTL", numbers(2, 0)],
        ...extra,
        frame(0),
        ["IDAT", pixels],
        frame(1),
        ["fdAT", Buffer.concat([numbers(2), pixels])],
        ...extra,
      ]);
    const noted = animation(["tEXt", Buffer.from(`Author\0${SECRET}`)]);
    const { image } = await attach(Buffer.concat([noted, Buffer.from(SECRET)]));
    expect(await bytesAt(image.url)).toEqual(animation());
  });
});

const NO_IMAGE = "is in another format";
const heic = () => Buffer.concat([numbers(24), Buffer.from("ftypheic\0\0\0\0mif1heic"), Buffer.alloc(200)]);
const inHalf = (bytes) => bytes.subarray(0, bytes.length / 2);
const gifOf = (side, frames) => {
  const gif = Buffer.concat([
    GIF.subarray(0, 19),
    ...Array(frames).fill(GIF.subarray(19, -1)),
    GIF.subarray(-1),
  ]);
  for (const offset of [6, 8]) gif.writeUInt16LE(side, offset);
  return gif;
};

test.each([
  ["plain text", () => "Not a picture", NO_IMAGE],
  ["a HEIC", heic, NO_IMAGE],
  ["an AVIF", () => halves(16, 16).avif({ effort: 0 }).toBuffer(), NO_IMAGE],
  ["a TIFF", () => halves(16, 16).tiff().toBuffer(), NO_IMAGE],
  ["an SVG", () => '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', NO_IMAGE],
  [
    "half a JPEG",
    async () => inHalf(await halves(400, 400).jpeg().toBuffer()),
    "is a JPEG that is damaged or cut short",
  ],
  ["half a PNG", () => inHalf(blackPng(2000, 2000)), "is a PNG that is damaged or cut short"],
  [
    "400 megapixels in 50 KB",
    () => blackPng(20_000, 20_000),
    "has 20000 × 20000 pixels, and may have 52000000 pixels in all",
  ],
  [
    "an animation of 26 megapixels",
    () => gifOf(1000, 26),
    "has 26 frames of 1000 × 1000 pixels, and may have 25000000 pixels in all",
  ],
  ["too many frames", () => gifOf(1, 1001), "has 1001 frames, and may have 1000"],
])("%s, declared as JPEG, is refused with its cause", async (_, make, cause) => {
  const { status, body } = await attach(await make());
  expect([status, body.code]).toEqual([400, "invalid_media"]);
  expect(body.detail.replace(/^media_ids: m_\S+ /, "")).toBe(`${cause}; ${ACCEPTED_IN_A_POST}`);
});

test("one bad image keeps the whole post, and its other images, from being published", async () => {
  const [author] = await signUp(stack, 1);
  const media_ids = [await uploadImage(author), await uploadImage(author, "text")];
  expect((await author.post("/v1/posts", { media_ids })).body.detail).toContain(media_ids[1]);
  expect((await author.put("/v1/me", { avatar_media_id: media_ids[1] })).body.code).toBe("invalid_media");
  const listing = { Bucket: stack.outputs.MediaBucketName, Prefix: `media/${userKeyOf(author.id)}/` };
  expect((await s3().send(new ListObjectsV2Command(listing))).Contents ?? []).toEqual([]);
});

async function withAvatarAndPost() {
  const { author, body, image } = await attach(GIF);
  const { avatar } = (await author.put("/v1/me", { avatar_media_id: await uploadImage(author) })).body;
  return { author, post: body, images: [image, avatar], suspension: `/v1/admin/users/${author.id}/suspend` };
}

test("a suspended account leaves lists and its images stop being served, until it is restored", async () => {
  const [{ author, images, suspension }, other] = [await withAvatarAndPost(), await withAvatarAndPost()];
  await author.put("/v1/me", { name: "Cheap watches at example.org" });
  await author.post(`${other.author.path}/follow`);
  const sightings = async () => {
    await stack.drained();
    const followers = (await other.author.get(`${other.author.path}/followers`)).body.items;
    const { avatar } = (await other.author.get(author.path)).body;
    return [followers.length, avatar, await statusesOf(images)];
  };
  await operator.post(suspension);
  expect(await sightings()).toEqual([0, null, [403, 403, 403, 403]]);
  expect(await statusesOf(other.images)).toEqual([200, 200, 200, 200]);
  await operator.delete(suspension);
  expect(await sightings()).toEqual([1, images[1], [200, 200, 200, 200]]);
});
