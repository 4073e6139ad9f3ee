import {
  type EncodedPacket,
  EncodedPacketSink,
  type Input,
  type InputAudioTrack,
  type InputTrack,
  type InputVideoTrack,
} from "mediabunny";
import { limits } from "../../contract/limits.ts";
import { NOT_AN_IMAGE, refusal } from "./refusal.ts";
import type { VideoIndex } from "./video-index.ts";

// Chooses what is kept of a video, and checks it against the limits, before any frame is read.

/** A decoder needs this much of the sound before the first moment that is played. */
const SOUND_PREROLL_SECONDS = 0.1;

/** An edit list's times are rounded. */
const ROUNDING_SECONDS = 0.001;

/** A picture, its sound, and a few tracks of metadata. */
const MAX_FRAGMENT_SAMPLES = 4 * limits.videoFrames;

export interface OpenVideo {
  readonly input: Input;
  readonly index: VideoIndex;
  /** When to give up, by `performance.now()`. */
  readonly deadline: number;
}

/** The run of a track's packets that is kept. They are counted in decoding order. */
export interface KeptTrack<Track extends InputTrack = InputTrack> {
  readonly track: Track;
  readonly skipped: number;
  readonly count: number;
  /** In seconds. It is negative if the first packets are decoded but not played. */
  readonly start: number;
  readonly end: number;
  /** Of all the track's packets, kept or not. */
  readonly bytes: number;
}

export interface KeptTracks {
  readonly picture: KeptTrack<InputVideoTrack>;
  readonly sound?: KeptTrack<InputAudioTrack>;
  /** The time at which playing starts, which is not 0 in a piece of a longer recording. */
  readonly origin: number;
  readonly seconds: number;
}

/** The library's own iterator reads further ahead the faster it is consumed, which could be the whole file. */
export async function* packetsOf(
  { deadline }: OpenVideo,
  track: InputTrack,
  options?: { metadataOnly: true },
): AsyncGenerator<EncodedPacket, undefined> {
  const sink = new EncodedPacketSink(track);
  let packet = await sink.getFirstPacket(options);
  for (; packet; packet = await sink.getNextPacket(packet, options)) {
    if (performance.now() > deadline) throw refusal("takes too long to read");
    yield packet;
  }
}

async function isEnabled(track: InputTrack): Promise<boolean> {
  return (await track.getDisposition()).default;
}

/** The first enabled track that has one of `codecs`, or else the first alternative that has. */
async function chooseAmong<Track extends InputTrack>(
  tracks: readonly Track[],
  codecs: readonly unknown[],
): Promise<Track | undefined> {
  let alternative: Track | undefined;
  for (const track of tracks) {
    if (!codecs.includes(await track.getCodec())) continue;
    if (await isEnabled(track)) return track;
    alternative ??= track;
  }
  return alternative;
}

async function chooseTracks(input: Input): Promise<{ picture: InputVideoTrack; sound?: InputAudioTrack }> {
  const [pictures, sounds] = [await input.getVideoTracks(), await input.getAudioTracks()];
  const picture = await chooseAmong(pictures, ["avc", "hevc"]);
  if (!picture) throw refusal(pictures.length > 0 ? "has video in another codec" : "has no video track");
  // An editor may mute a video by disabling its sound.
  const isMuted = (await isEnabled(picture)) && !(await Promise.all(sounds.map(isEnabled))).includes(true);
  if (sounds.length === 0 || isMuted) return { picture };
  const sound = await chooseAmong(sounds, ["aac", "opus"]);
  if (!sound) throw refusal("has sound in another codec");
  return { picture, sound };
}

/** Leaves out what an editor has trimmed off, except for the packets that the rest is decoded from. */
async function keptOf<Track extends InputTrack>(
  video: OpenVideo,
  track: Track,
  from: number,
): Promise<KeptTrack<Track> | undefined> {
  const index = video.index.tracks.get(track.id);
  if (!index) throw refusal("is damaged");
  if (index.samples > limits.videoFrames)
    throw refusal(`has a track of ${index.samples} frames, and may have ${limits.videoFrames}`);
  if (index.isRearranged || index.encodings > 1)
    throw refusal("is joined from pieces that need transcoding, so export it again");

  const packets: Pick<EncodedPacket, "type" | "timestamp" | "duration">[] = [];
  let bytes = 0;
  for await (const { type, timestamp, duration, byteLength } of packetsOf(video, track, {
    metadataOnly: true,
  })) {
    if (packets.push({ type, timestamp, duration }) > index.samples) break;
    bytes += byteLength;
  }
  if (packets.length !== index.samples) throw refusal("is damaged or cut short");

  const skipped = Math.max(
    packets.findIndex(({ type }) => type === "key"),
    packets.findLastIndex(({ type, timestamp }) => type === "key" && timestamp <= from),
  );
  const last = packets.findLastIndex(({ timestamp }) => timestamp < index.end - ROUNDING_SECONDS);
  const kept = skipped < 0 ? [] : packets.slice(skipped, last + 1);
  const start = kept.reduce((least, { timestamp }) => Math.min(least, timestamp), Number.POSITIVE_INFINITY);
  const end = kept.reduce((most, { timestamp, duration }) => Math.max(most, timestamp + duration), 0);
  return end > 0 ? { track, skipped, count: kept.length, start, end, bytes } : undefined;
}

export async function keptTracksOf(video: OpenVideo): Promise<KeptTracks> {
  const { input, index } = video;
  // HEIC and AVIF images are made of the same boxes.
  if (index.tracks.size === 0) throw refusal(NOT_AN_IMAGE);
  if (index.fragmentSamples > MAX_FRAGMENT_SAMPLES) throw refusal("has too many frames");
  const chosen = await chooseTracks(input);
  const picture = await keptOf(video, chosen.picture, 0);
  if (!picture) throw refusal("has no frames");
  const sound = chosen.sound && (await keptOf(video, chosen.sound, -SOUND_PREROLL_SECONDS));
  if (picture.bytes + (sound?.bytes ?? 0) > index.sampleBytes)
    throw refusal("claims more data than it holds");

  const origin = Math.max(0, Math.min(picture.start, sound?.start ?? picture.start));
  const seconds = Math.max(picture.end, sound?.end ?? 0) - origin;
  // A recording that is stopped at the limit runs a few frames over.
  if (Math.round(seconds) > limits.videoSeconds) throw refusal(`lasts ${Math.round(seconds)} seconds`);
  return { picture, sound, origin, seconds };
}
