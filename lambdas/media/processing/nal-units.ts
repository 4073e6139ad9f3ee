// H.264 and HEVC are sequences of NAL units. Beside the pictures there may be units of any data, where some cameras
// record their position, so only the kinds that a decoder needs are kept.

export type Codec = "avc" | "hevc";

type Role = "picture" | "parameters" | "messages" | undefined;

const roleOf: Record<Codec, (unit: Buffer) => Role> = {
  avc([header = 0]) {
    const type = header & 0x1f;
    if (type >= 1 && type <= 5) return "picture";
    if (type === 6) return "messages";
    // Parameter sets, and the ends of a sequence and of the stream.
    return [7, 8, 10, 11].includes(type) ? "parameters" : undefined;
  },
  hevc([first = 0, second = 0]) {
    const type = (first >> 1) & 0x3f;
    // Further layers, such as a spatial video's second eye, cannot be played without boxes that are not kept.
    if (first & 1 || second >> 3) return undefined;
    if (type <= 9 || (type >= 16 && type <= 21)) return "picture";
    if (type === 39) return "messages";
    return [32, 33, 34, 36, 37].includes(type) ? "parameters" : undefined;
  },
};

const HEADER_BYTES = { avc: 1, hevc: 2 };

/** The SEI messages that say where playing can start, and how to show HDR. */
const KEPT_MESSAGES = new Set([6, 137, 144, 147, 148]);
/** None of those is longer. */
const MESSAGE_BYTES = 24;
/** A longer unit is all user data. */
const MESSAGES_UNIT_BYTES = 4096;
const STOP_BIT = 0x80;

/** HEVC allows 600 slices in a picture. */
const MAX_UNITS = 1000;

// An encoder puts a 3 after two zeros wherever the data could be mistaken for the start of a unit.
const unescaped = (bytes: Buffer): Buffer =>
  Buffer.from(bytes.toString("latin1").replaceAll("\0\0\x03", "\0\0"), "latin1");
const escaped = (bytes: Buffer): Buffer =>
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are bytes, not text
  Buffer.from(bytes.toString("latin1").replace(/\0\0(?=[\0-\x03])/g, "\0\0\x03"), "latin1");

/** An SEI unit with only the kept messages, or undefined if it has none. */
function withKeptMessages(codec: Codec, unit: Buffer): Buffer | undefined {
  if (unit.length > MESSAGES_UNIT_BYTES) return undefined;
  const body = unescaped(unit.subarray(HEADER_BYTES[codec]));
  let at = 0;
  function readNumber(): number {
    let sum = 0;
    for (; body[at] === 0xff; at++) sum += 0xff;
    return sum + (body[at++] ?? 0);
  }
  const kept: Buffer[] = [];
  while (at < body.length - 1) {
    const [start, type, size] = [at, readNumber(), readNumber()];
    at += size;
    if (KEPT_MESSAGES.has(type) && size <= MESSAGE_BYTES && at < body.length)
      kept.push(body.subarray(start, at));
  }
  if (kept.length === 0) return undefined;
  const header = unit.subarray(0, HEADER_BYTES[codec]);
  return Buffer.concat([header, escaped(Buffer.concat([...kept, Buffer.of(STOP_BIT)]))]);
}

/** Reads units that each follow their length: `count` of them, or else as many as there are. */
function readUnits(bytes: Buffer, lengthBytes: number, count?: number): { units: Buffer[]; rest: Buffer } {
  const units: Buffer[] = [];
  let rest = bytes;
  while (count === undefined ? rest.length >= lengthBytes : units.length < count) {
    const end = lengthBytes + rest.readUIntBE(0, lengthBytes);
    if (end > rest.length || units.length === MAX_UNITS) throw new Error("The NAL units are malformed");
    units.push(rest.subarray(lengthBytes, end));
    rest = rest.subarray(end);
  }
  return { units, rest };
}

function keptOf(codec: Codec, units: readonly Buffer[]): Buffer[] {
  return units.flatMap((unit) => {
    const role = unit.length >= HEADER_BYTES[codec] ? roleOf[codec](unit) : undefined;
    return (role === "messages" ? withKeptMessages(codec, unit) : role && unit) ?? [];
  });
}

function numberIn(bytes: number, value: number): Buffer {
  const written = Buffer.alloc(bytes);
  written.writeUIntBE(value, 0, bytes);
  return written;
}

function withLengths(units: readonly Buffer[], lengthBytes: number): Buffer[] {
  return units.flatMap((unit) => [numberIn(lengthBytes, unit.length), unit]);
}

/** The profiles whose record has no format fields after its parameter sets. */
const BASIC_AVC_PROFILES = [66, 77, 88];

function cleanAvcRecord(record: Buffer): Buffer[] {
  const sequence = readUnits(record.subarray(6), 2, record.readUInt8(5) & 0x1f);
  const picture = readUnits(sequence.rest.subarray(1), 2, sequence.rest.readUInt8(0));
  const [sequenceSets, pictureSets] = [keptOf("avc", sequence.units), keptOf("avc", picture.units)];
  const hasFormat = picture.rest.length >= 4 && !BASIC_AVC_PROFILES.includes(record.readUInt8(1));
  return [
    record.subarray(0, 5),
    Buffer.of(0xe0 | sequenceSets.length),
    ...withLengths(sequenceSets, 2),
    Buffer.of(pictureSets.length),
    ...withLengths(pictureSets, 2),
    ...(hasFormat ? [picture.rest.subarray(0, 3), Buffer.of(0)] : []),
  ];
}

function cleanHevcRecord(record: Buffer): Buffer[] {
  const arrays: Buffer[][] = [];
  let rest = record.subarray(23);
  for (let n = 0; n < record.readUInt8(22); n++) {
    const array = readUnits(rest.subarray(3), 2, rest.readUInt16BE(1));
    const kept = keptOf("hevc", array.units);
    if (kept.length > 0)
      arrays.push([rest.subarray(0, 1), numberIn(2, kept.length), ...withLengths(kept, 2)]);
    rest = array.rest;
  }
  return [record.subarray(0, 22), Buffer.of(arrays.length), ...arrays.flat()];
}

export interface UnitFilter {
  /** The decoder's configuration record, which holds units too. */
  readonly record: Buffer;
  /** Throws if the frame is malformed. */
  clean(frame: Buffer): { bytes: Buffer; hasPicture: boolean };
}

export function unitFilterOf(codec: Codec, record: Buffer): UnitFilter {
  const lengthBytes = (record.readUInt8(codec === "avc" ? 4 : 21) & 3) + 1;
  return {
    record: Buffer.concat(codec === "avc" ? cleanAvcRecord(record) : cleanHevcRecord(record)),
    clean(frame) {
      const kept = keptOf(codec, readUnits(frame, lengthBytes).units);
      return {
        bytes: Buffer.concat(withLengths(kept, lengthBytes)),
        hasPicture: kept.some((unit) => roleOf[codec](unit) === "picture"),
      };
    },
  };
}
