import { refusal } from "./refusal.ts";
import { type LocalFile, readBytes } from "./temporary-file.ts";

// The video library plays as much of a file as it can. It does not say that a file is cut short, or where an edit list
// ends a track, and it trusts the size of an index. So this reads those facts from the file's boxes first.

const MAX_INDEX_BYTES = 16 * 2 ** 20;
/** Room for a fragment for each frame. */
const MAX_TOP_BOXES = 100_000;
const MAX_DEPTH = 5;
const CONTAINERS = new Set(["trak", "edts", "mdia", "minf", "stbl", "traf"]);
const LONGEST_HEADER = 16;

/** Edits that are this close, in seconds, play as one. */
const EDIT_TOLERANCE = 0.1;

/** A stretch of a track that is played. All three times are in seconds. */
interface Edit {
  readonly start: number;
  readonly end: number;
  readonly mediaStart: number;
  readonly rate: number;
}

interface TrackIndex {
  /** How many the index claims. */
  readonly samples: number;
  /** More than one means that the encoding changes along the way. */
  readonly encodings: number;
  /** The second at which it stops playing, which is before its last sample if it has been trimmed. */
  readonly end: number;
  /** Whether its edit list does more than trim its two ends. */
  readonly isRearranged: boolean;
}

export interface VideoIndex {
  /** The size of the boxes that hold samples. */
  readonly sampleBytes: number;
  /** Of all tracks, in the fragments of a fragmented file. */
  readonly fragmentSamples: number;
  readonly tracks: ReadonlyMap<number, TrackIndex>;
}

/** `room` is the number of bytes from the box's start to the end of what holds it. */
function headerOf(bytes: Buffer, room: number): { type: string; start: number; size: number; fits: boolean } {
  const short = bytes.readUInt32BE(0);
  const [start, size] = short === 1 ? [16, Number(bytes.readBigUInt64BE(8))] : [8, short || room];
  return { type: bytes.toString("latin1", 4, 8), start, size, fits: size >= start && size <= room };
}

function* boxesIn(bytes: Buffer, depth = 0): Generator<{ type: string; body: Buffer }> {
  for (let rest = bytes; rest.length >= 8; ) {
    const { type, start, size, fits } = headerOf(rest, rest.length);
    if (!fits) return;
    const body = rest.subarray(start, size);
    if (CONTAINERS.has(type) && depth < MAX_DEPTH) yield* boxesIn(body, depth + 1);
    else yield { type, body };
    rest = rest.subarray(size);
  }
}

function readTopBoxes({ file, bytes: fileBytes }: LocalFile): { indexes: Buffer[]; sampleBytes: number } {
  const indexes: Buffer[] = [];
  let [sampleBytes, indexBytes] = [0, 0];
  for (let at = 0, count = 0; at + 8 <= fileBytes; count++) {
    const { type, start, size, fits } = headerOf(readBytes(file, at, at + LONGEST_HEADER), fileBytes - at);
    const isIndex = type === "moov" || type === "moof";
    if (!fits && (isIndex || type === "mdat")) throw refusal("is cut short");
    // Some phones append data of their own.
    if (!fits) break;
    if (type === "mdat") sampleBytes += size - start;
    if (isIndex) indexBytes += size;
    if (indexBytes > MAX_INDEX_BYTES || count > MAX_TOP_BOXES)
      throw refusal("has an index that is too large");
    if (isIndex) indexes.push(readBytes(file, at + start, at + size));
    at += size;
  }
  return { indexes, sampleBytes };
}

/** The field after the creation and modification times, whose width depends on the box's version. */
function fieldAfterTimes(body: Buffer): number {
  return body.readUInt32BE(body[0] === 1 ? 20 : 12);
}

function editsIn(elst: Buffer, movieScale: number, mediaScale: number): Edit[] {
  const width = elst[0] === 1 ? 8 : 4;
  const numberAt = (at: number): number =>
    width === 8 ? Number(elst.readBigInt64BE(at)) : elst.readInt32BE(at);
  const edits: Edit[] = [];
  for (let n = 0, at = 8, start = 0; n < elst.readUInt32BE(4); n++, at += 2 * width + 4) {
    const [seconds, mediaTime] = [numberAt(at) / movieScale, numberAt(at + width)];
    const rate = elst.readInt32BE(at + 2 * width) / 2 ** 16;
    // A time of -1 is a pause, and a length of 0 is unknown.
    const end = start + (seconds || Number.POSITIVE_INFINITY);
    if (mediaTime !== -1) edits.push({ start, end, mediaStart: mediaTime / mediaScale, rate });
    start += seconds;
  }
  return edits;
}

function isRearranged(edits: readonly Edit[]): boolean {
  return edits.some(({ start, mediaStart, rate }, n) => {
    const before = edits[n - 1];
    if (rate !== 1) return true;
    if (!before) return false;
    const gaps = [start - before.end, mediaStart - before.mediaStart - (before.end - before.start)];
    return !gaps.every((gap) => Math.abs(gap) < EDIT_TOLERANCE);
  });
}

export function readVideoIndex(video: LocalFile): VideoIndex {
  const { indexes, sampleBytes } = readTopBoxes(video);
  const newTrack = (): { samples: number; encodings: number; scale: number; elst?: Buffer } => ({
    samples: 0,
    encodings: 0,
    scale: 1,
  });
  let [track, movieScale, fragmentSamples] = [newTrack(), 1, 0];
  const found = new Map<number, typeof track>();
  for (const index of indexes) {
    for (const { type, body } of boxesIn(index)) {
      // The first two say which track the boxes after them describe.
      if (type === "tkhd") {
        track = newTrack();
        found.set(fieldAfterTimes(body), track);
      } else if (type === "tfhd") track = found.get(body.readUInt32BE(4)) ?? newTrack();
      else if (type === "mvhd") movieScale = fieldAfterTimes(body);
      else if (type === "mdhd") track.scale = fieldAfterTimes(body);
      else if (type === "elst") track.elst = body;
      else if (type === "stsd") track.encodings = body.readUInt32BE(4);
      else if (type === "stsz" || type === "stz2") track.samples += body.readUInt32BE(8);
      else if (type === "trun") {
        track.samples += body.readUInt32BE(4);
        fragmentSamples += body.readUInt32BE(4);
      }
    }
  }
  const tracks = [...found].map(([id, { samples, encodings, scale, elst }]) => {
    const edits = elst ? editsIn(elst, movieScale, scale) : [];
    // A fragmented file's edit list is written before its length is known.
    const end = (fragmentSamples === 0 && edits.at(-1)?.end) || Number.POSITIVE_INFINITY;
    return [id, { samples, encodings, end, isRearranged: isRearranged(edits) }] as const;
  });
  return { sampleBytes, fragmentSamples, tracks: new Map(tracks) };
}
