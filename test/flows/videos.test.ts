import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { limits } from "../../lambdas/contract/limits.ts";
import { bytesAt, photo } from "../support/images.ts";
import { useStack } from "../support/stack.ts";
import { metadataInVideo, video } from "../support/videos.ts";
import { publish, sendForm, signUp, uploadImage } from "./steps.ts";

const logs = [];
const stack = useStack({
  props: { publicReads: true },
  moderator: fileURLToPath(new URL("image-moderator.mjs", import.meta.url)),
  onLog: (_, line) => logs.push(line),
});

async function withVideo(fields, bytes = video()) {
  const [author] = await signUp(stack, 1);
  const poster_media_id = await uploadImage(author, await photo(), { content_type: "image/jpeg" });
  const request = { content_type: "video/quicktime", poster_media_id, alt: 'A "dot"' };
  return publish(author, "", { media_ids: [await uploadImage(author, bytes, request)], ...fields });
}

test("a video that is larger than any image is served clean, and the moderator has seen it and its poster", async () => {
  const [{ url, thumbnail_url }] = (
    await withVideo({}, Buffer.concat([video(), Buffer.alloc(limits.imageBytes, 0xff)]))
  ).media;
  expect((await fetch(url)).headers.get("content-type")).toBe("video/mp4");
  const served = [await bytesAt(url), await bytesAt(thumbnail_url)];
  expect(metadataInVideo(served[0])).toEqual([]);
  for (const bytes of served)
    expect(logs).toContain(`judged ${createHash("sha256").update(bytes).digest("hex")}`);
});

test.each(["public", "followers"])(
  "a player can ask for any range of a %s post's video",
  async (visibility) => {
    const [{ url }] = (await withVideo({ visibility })).media;
    const whole = await bytesAt(url);
    const last = whole.length - 1;
    const ranges = { "0-0": [0, 0], "0-1": [0, 1], "100-": [100, last], "-50": [last - 49, last] };
    for (const [range, [from, to]] of Object.entries(ranges)) {
      const part = await fetch(url, { headers: { range: `bytes=${range}` } });
      expect([part.status, part.headers.get("content-range")]).toEqual([
        206,
        `bytes ${from}-${to}/${whole.length}`,
      ]);
      expect(Buffer.from(await part.arrayBuffer())).toEqual(whole.subarray(from, to + 1));
    }
    const statusOf = async (address, range) => (await fetch(address, { headers: { range } })).status;
    expect(await statusOf(url, `bytes=${whole.length}-`)).toBe(416);
    const unsigned = url.replace("/signed/", "/").replace(/\?.*/, "");
    expect(await statusOf(unsigned, "bytes=0-1")).toBe(visibility === "public" ? 206 : 403);
  },
);

test("a form admits a video's size and its own poster, and no more", async () => {
  const [author] = await signUp(stack, 1);
  const { upload } = (await author.post("/v1/media", { content_type: "video/mp4" })).body;
  const { conditions } = JSON.parse(atob(upload.fields.Policy));
  expect(conditions).toContainEqual(["content-length-range", 1, limits.videoBytes]);
  const fields = { ...upload.fields, "x-amz-meta-poster": "another" };
  expect((await sendForm({ ...upload, fields }, video())).status).toBe(403);
});

test("a shared link's page has a player that its policy admits, and is previewed by the poster", async () => {
  const { post_id, media } = await withVideo();
  const page = await fetch(`${stack.url}/p/${post_id}`);
  const [{ url, thumbnail_url }] = media;
  expect(page.headers.get("content-security-policy")).toContain(`media-src ${new URL(url).origin};`);
  const html = await page.text();
  expect(html).toContain(`<video src="${url}" width="64" height="96" poster="${thumbnail_url}"`);
  expect(html).toContain('aria-label="A &quot;dot&quot;"');
  expect(html).toContain(`"og:image" content="${thumbnail_url}"`);
  expect(html).toContain(`"og:video" content="${url}"`);
});
