import { readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { BufferSource, EncodedPacketSink, Input, MP4, QTFF } from "mediabunny";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { cleanVideo } from "../../../lambdas/media/processing/clean-video.ts";
import { unitFilterOf } from "../../../lambdas/media/processing/nal-units.ts";
import { readBytes, withTemporaryFile } from "../../../lambdas/media/processing/temporary-file.ts";
import { useScratch } from "../../load/scratch.ts";
import { numbers, SECRET } from "../../support/images.ts";
import { bodiesOf, boxesOf, metadataInVideo, video } from "../../support/videos.ts";

const scratch = useScratch();

const clean = (bytes) =>
  withTemporaryFile(async (file) => {
    await file.writeFile(bytes);
    return withTemporaryFile(async (to) => {
      const measures = await cleanVideo({ file, bytes: bytes.length }, to);
      return { ...measures, bytes: readBytes(to, 0, (await to.stat()).size) };
    });
  });

/** Each track's rotation, and the millisecond at which each of its packets is played. */
async function tracksOf(bytes) {
  const tracks = [];
  for (const track of await new Input({
    source: new BufferSource(bytes),
    formats: [MP4, QTFF],
  }).getTracks()) {
    const times = [];
    for await (const { timestamp } of new EncodedPacketSink(track).packets())
      times.push(Math.round(timestamp * 1000));
    tracks.push({ codec: await track.getCodec(), rotation: await track.getRotation?.(), times });
  }
  return tracks;
}

/** The sample, after `change` has written into the bodies of its boxes. A type's first box is the picture's. */
function altered(change, name = "iphone-h264.mov") {
  const bytes = video(name);
  change((type, n = 0) => bodiesOf(bytes, type)[n]);
  return bytes;
}

const box = (type, body) => Buffer.concat([numbers(8 + body.length), Buffer.from(type), body]);

/** In a second of the picture. */
const TICKS = 15_360;

/** Gives the picture another edit list, of `[milliseconds, first second, rate]`. The index is last, so no offset moves. */
function withEdits(...edits) {
  const bytes = video("iphone-h264.mov");
  const [old, movieScale] = [bodiesOf(bytes, "elst")[0], bodiesOf(bytes, "mvhd")[0].readUInt32BE(12)];
  const delay = old.readUInt32BE(12);
  const entries = edits.map(([ms, second, rate = 1]) =>
    numbers((ms * movieScale) / 1000, second === null ? 2 ** 32 - 1 : delay + second * TICKS, rate * 2 ** 16),
  );
  const list = Buffer.concat([numbers(0, edits.length), ...entries]);
  const offsetOf = (body) => body.byteOffset - bytes.byteOffset;
  const holders = ["moov", "trak", "edts", "elst"].map((type) => offsetOf(bodiesOf(bytes, type)[0]) - 8);
  for (const at of holders) bytes.writeUInt32BE(bytes.readUInt32BE(at) + list.length - old.length, at);
  return Buffer.concat([bytes.subarray(0, offsetOf(old)), list, bytes.subarray(offsetOf(old) + old.length)]);
}

describe.each([
  ["iphone-h264.mov", 2, ["position", "text", "encoder settings", "time", "other track", "udta"]],
  ["iphone-hevc.mov", 2, ["position", "text", "encoder settings", "time", "other track", "udta"]],
  ["android.mp4", 2, ["position", "text", "encoder settings", "time", "other track", "udta"]],
  ["fragmented.mp4", 2.067, ["position", "text", "encoder settings", "time", "udta", "trun"]],
])("%s", (name, seconds, metadata) => {
  test("becomes an MP4 with its index first and no metadata, and keeps its rotation, sound and times", async () => {
    const original = Buffer.concat([video(name), box("uuid", Buffer.from(SECRET)), Buffer.from(SECRET)]);
    expect(metadataInVideo(video(name))).toEqual(expect.arrayContaining(metadata));

    const { bytes, ...measures } = await clean(original);
    expect(measures).toEqual({ width: 64, height: 96, seconds });
    expect(metadataInVideo(bytes)).toEqual([]);
    expect(
      boxesOf(bytes)
        .map(({ type }) => type)
        .join(),
    ).toMatch(/^ftyp,moov,.*,mdat$/);
    expect(bytes.toString("latin1", 8, 12)).toBe("isom");
    const tracks = await tracksOf(bytes);
    expect(tracks).toEqual(await tracksOf(video(name)));
    expect(tracks.map(({ rotation }) => rotation)).toEqual([90, undefined]);
  });

  test("is not changed by being cleaned again, as a queued post's and an imported one's are", async () => {
    const once = await clean(video(name));
    const twice = await clean(once.bytes);
    expect({ ...twice, bytes: twice.bytes.equals(once.bytes) }).toEqual({ ...once, bytes: true });
  });

  test("is refused if it is cut short anywhere in its samples or its index", async () => {
    const whole = video(name);
    for (const share of [0.1, 0.3, 0.5, 0.7, 0.9])
      await expect(clean(whole.subarray(0, whole.length * share))).rejects.toThrow("cut short");
  });
});

describe("a video that an editor has trimmed", () => {
  test("loses what was cut off, except the frames that the rest is decoded from", async () => {
    const [{ times }] = await tracksOf((await clean(withEdits([500, 0.7]))).bytes);
    // The last key frame before the cut is at 0.5 s, and the last frame that is shown depends on a later one.
    expect([Math.min(...times), Math.max(...times), times.length]).toEqual([-200, 500, 22]);
  });

  test("keeps a delay before its picture", async () => {
    const [picture, sound] = await tracksOf((await clean(withEdits([300, null], [2000, 0]))).bytes);
    expect([picture.times[0], sound.times[1]]).toEqual([300, 0]);
  });

  test("may have edits that follow on from each other", async () => {
    const [{ times }] = await tracksOf((await clean(withEdits([1000, 0], [1000, 1]))).bytes);
    expect(times).toHaveLength(60);
  });

  test("stays silent if its sound was disabled", async () => {
    const { bytes } = await clean(altered((body) => body("tkhd", 1).writeUInt8(2, 3)));
    expect(await tracksOf(bytes)).toMatchObject([{ codec: "avc" }]);
  });
});

test("a video of three minutes is accepted", async () => {
  const slowed = altered((body) => {
    body("mdhd").writeUInt32BE(171, 12);
    body("elst").writeUInt32BE(0, 8);
  });
  expect((await clean(slowed)).seconds).toBeCloseTo(179.649);
});

const MILLIONS = 50_000_000;

test.each([
  ["another codec", () => altered((body) => body("stsd").write("mp4v", 12)), "has video in another codec"],
  [
    "sound in another codec",
    () =>
      altered(
        (body) =>
          body("stsd", 1).write("alac", 12) && body("stsd", 1).write("free", body("stsd", 1).indexOf("esds")),
      ),
    "has sound in another codec",
  ],
  ["sound alone", () => altered((body) => body("hdlr").write("meta", 8)), "has no video track"],
  [
    "more than three minutes",
    () =>
      altered((body) => {
        body("mdhd").writeUInt32BE(170, 12);
        body("elst").writeUInt32BE(0, 8);
      }),
    "lasts 181 seconds",
  ],
  ["too many pixels", () => altered((body) => body("stsd").writeUInt16BE(9000, 40)), "has 64 × 9000 pixels"],
  ["a piece cut from the middle", () => withEdits([500, 0], [500, 1.5]), "need transcoding"],
  ["a change of speed", () => withEdits([1000, 0, 2]), "need transcoding"],
  ["two encodings", () => altered((body) => body("stsd").writeUInt32BE(2, 4)), "need transcoding"],
  [
    "a table that claims millions of frames",
    () => altered((body) => numbers(1, MILLIONS).copy(body("stsz"), 4)),
    `has a track of ${MILLIONS} frames`,
  ],
  [
    "a fragment that claims millions",
    () => altered((body) => body("trun").writeUInt32BE(MILLIONS, 4), "fragmented.mp4"),
    "has too many frames",
  ],
  [
    "frames that share their bytes",
    () =>
      altered((body) => {
        body("stsz").writeUInt32BE(2000, 4);
        body("stco").fill(body("stco").subarray(8, 12), 8);
      }),
    "claims more data than it holds",
  ],
  ["frames outside the file", () => altered((body) => body("stco").fill(0x7f, 20)), "cut short"],
  ["frames that are not H.264", () => altered((body) => body("mdat").fill(0xee)), "damaged"],
  ["frames of zeros", () => altered((body) => body("mdat").fill(0)), "damaged"],
  [
    "a huge index",
    () => Buffer.concat([video("android.mp4"), box("moof", Buffer.alloc(17 * 2 ** 20))]),
    "has an index that is too large",
  ],
  [
    "countless boxes",
    () => Buffer.concat([video("android.mp4"), Buffer.alloc(8 * 110_000, box("free", Buffer.alloc(0)))]),
    "has an index that is too large",
  ],
])("a file with %s is refused", async (_, make, cause) => {
  await expect(clean(make()).then(() => "accepted")).rejects.toMatchObject({
    code: "invalid_media",
    message: expect.stringContaining(cause),
  });
});

describe("a frame", () => {
  const units = (...all) => Buffer.concat(all.flatMap((unit) => [numbers(unit.length), unit]));
  const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
  const text = Buffer.from(SECRET);
  const userData = Buffer.concat([Buffer.of(5, text.length), text]);
  const recordIn = (name, type) => {
    const description = bodiesOf(video(name), "stsd")[0];
    const at = description.indexOf(type);
    return description.subarray(at + 4, at - 4 + description.readUInt32BE(at - 4));
  };

  test("of H.264 keeps its picture and its recovery point, and no other data", () => {
    const { clean, record } = unitFilterOf("avc", Buffer.concat([recordIn("android.mp4", "avcC"), text]));
    const picture = hex("65 88 84");
    const messages = Buffer.concat([hex("06"), userData, hex("06 01 84 80")]);
    const others = ["0c", "18"].map((type) => Buffer.concat([hex(type), text]));
    expect(clean(units(messages, ...others, picture)).bytes).toEqual(units(hex("06 06 01 84 80"), picture));
    expect(record).toEqual(recordIn("android.mp4", "avcC"));
  });

  test("of HEVC keeps its first layer and its HDR levels, and no other data", () => {
    const { clean } = unitFilterOf("hevc", recordIn("iphone-hevc.mov", "hvcC"));
    const [picture, levels] = [hex("26 01 af"), hex("90 04 00 00 03 00 01")];
    const messages = Buffer.concat([hex("4e 01"), levels, userData, hex("80")]);
    const others = ["26 09", "50 01", "7c 01"].map((header) => Buffer.concat([hex(header), text]));
    expect(clean(units(messages, picture, ...others)).bytes).toEqual(
      units(Buffer.concat([hex("4e 01"), levels, hex("80")]), picture),
    );
  });
});

test("a temporary file has no name while it is used, so even a timeout leaves nothing on the disk", async () => {
  vi.stubEnv("TMPDIR", scratch.folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await withTemporaryFile(async () => [tmpdir(), readdirSync(tmpdir())])).toEqual([
    scratch.folder,
    [],
  ]);
});
