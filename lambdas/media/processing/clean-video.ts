import type { FileHandle } from "node:fs/promises";
import {
  CustomSource,
  EncodedAudioPacketSource,
  type EncodedPacket,
  EncodedVideoPacketSource,
  Input,
  type InputAudioTrack,
  type InputVideoTrack,
  Logging,
  LogLevel,
  MP4,
  Mp4OutputFormat,
  Output,
  QTFF,
  StreamTarget,
  type StreamTargetChunk,
} from "mediabunny";
import { limits } from "../../contract/limits.ts";
import { Problem } from "../../platform/errors.ts";
import { type Codec, unitFilterOf } from "./nal-units.ts";
import { refusal } from "./refusal.ts";
import { type LocalFile, readBytes } from "./temporary-file.ts";
import { readVideoIndex } from "./video-index.ts";
import { type KeptTrack, keptTracksOf, type OpenVideo, packetsOf } from "./video-tracks.ts";

// Its warnings quote bytes of users' files.
Logging.level = LogLevel.Silent;

/** Leaves time for the bucket, inside the function's timeout. */
const REWRITING_SECONDS = 15;

const READ_CACHE_BYTES = 2 ** 20;

interface CleanVideo {
  /** As displayed. */
  readonly width: number;
  readonly height: number;
  readonly seconds: number;
}

/** A track of the new file. */
interface TrackCopy {
  readonly kept: KeptTrack;
  add(packet: EncodedPacket): Promise<void>;
  close(): void;
}

function inputOf({ file, bytes }: LocalFile): Input {
  const source = new CustomSource({
    getSize: () => bytes,
    read: (start, end) => readBytes(file, start, end),
    maxCacheSize: READ_CACHE_BYTES,
  });
  return new Input({ source, formats: [MP4, QTFF] });
}

/** Whether a file begins as an MP4 or a QuickTime file does. */
export function isVideoContainer(file: LocalFile): Promise<boolean> {
  const input = inputOf(file);
  return input.canRead().finally(() => input.dispose());
}

function outputTo(file: FileHandle): Output {
  const writable = new WritableStream<StreamTargetChunk>({
    async write({ data, position }) {
      await file.write(data, 0, data.length, position);
    },
  });
  // This leaves room for the index at the start, so the frames need not wait in memory until it is known.
  const format = new Mp4OutputFormat({ fastStart: "reserve" });
  const output = new Output({ format, target: new StreamTarget(writable) });
  output.setMetadataTags({ creationTime: null });
  return output;
}

function asBuffer({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

async function addPicture(output: Output, kept: KeptTrack<InputVideoTrack>): Promise<TrackCopy> {
  const { track, count } = kept;
  const [codec, config] = [(await track.getCodec()) as Codec, await track.getDecoderConfig()];
  if (!config || !ArrayBuffer.isView(config.description)) throw refusal("is damaged");
  const filter = unitFilterOf(codec, asBuffer(config.description));
  const source = new EncodedVideoPacketSource(codec);
  const decoderConfig = { ...config, description: filter.record };
  const [rotation, flip] = [await track.getRotation(), await track.getFlip()];
  output.addVideoTrack(source, { decoderConfig, rotation, flip, maximumPacketCount: count });
  return {
    kept,
    async add(packet) {
      const { bytes, hasPicture } = filter.clean(asBuffer(packet.data));
      if (packet.type === "key" && !hasPicture) throw refusal("is damaged");
      if (bytes.length > 0) await source.add(packet.clone({ data: bytes }), { decoderConfig });
    },
    close: () => source.close(),
  };
}

async function addSound(output: Output, kept: KeptTrack<InputAudioTrack>): Promise<TrackCopy> {
  const [codec, decoderConfig] = [await kept.track.getCodec(), await kept.track.getDecoderConfig()];
  if (!codec || !decoderConfig) throw refusal("is damaged");
  const source = new EncodedAudioPacketSource(codec);
  output.addAudioTrack(source, { decoderConfig, maximumPacketCount: kept.count });
  return { kept, add: (packet) => source.add(packet, { decoderConfig }), close: () => source.close() };
}

/** Adds one packet in each step, and yields its time. */
async function* stepsOf(
  video: OpenVideo,
  copy: TrackCopy,
  origin: number,
): AsyncGenerator<number, undefined> {
  const { track, skipped, count } = copy.kept;
  let position = 0;
  for await (const packet of packetsOf(video, track)) {
    if (position++ < skipped) continue;
    await copy.add(packet.clone({ timestamp: packet.timestamp - origin }));
    if (position === skipped + count) break;
    yield packet.timestamp;
  }
  copy.close();
}

/** Always advances the track that is behind, since the library holds one track's packets until the other catches up. */
async function interleave(tracks: readonly AsyncGenerator<number, undefined>[]): Promise<void> {
  const times = tracks.map(() => Number.NEGATIVE_INFINITY);
  while (times.some((time) => time < Number.POSITIVE_INFINITY)) {
    const behind = times.indexOf(Math.min(...times));
    times[behind] = (await tracks[behind]?.next())?.value ?? Number.POSITIVE_INFINITY;
  }
}

async function rewrite(video: OpenVideo, output: Output): Promise<CleanVideo> {
  const { picture, sound, origin, seconds } = await keptTracksOf(video);
  const [width, height] = [await picture.track.getDisplayWidth(), await picture.track.getDisplayHeight()];
  if (![width, height].every((side) => side >= 1 && side <= limits.videoSide))
    throw refusal(`has ${width} × ${height} pixels, and may have ${limits.videoSide} on a side`);
  const copies = [await addPicture(output, picture), ...(sound ? [await addSound(output, sound)] : [])];
  await output.start();
  await interleave(copies.map((copy) => stepsOf(video, copy, origin)));
  await output.finalize();
  return { width, height, seconds: Math.round(seconds * 1000) / 1000 };
}

/**
 * Copies a video's picture and sound, without transcoding, into a new MP4 whose index comes first. Nothing else is
 * copied, so no metadata survives, wherever it was.
 */
export async function cleanVideo(from: LocalFile, to: FileHandle): Promise<CleanVideo> {
  const [input, output] = [inputOf(from), outputTo(to)];
  const deadline = performance.now() + REWRITING_SECONDS * 1000;
  try {
    return await rewrite({ input, index: readVideoIndex(from), deadline }, output);
  } catch (error) {
    // A full disk is not the file's fault.
    if (error instanceof Problem || "syscall" in Object(error)) throw error;
    throw refusal("is damaged or cut short");
  } finally {
    input.dispose();
  }
}
