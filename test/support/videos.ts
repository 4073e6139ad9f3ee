import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { SECRET } from "./images.ts";

/** The path of a video that `videos/make.sh` has made. Each lasts 2 seconds, and is 64 × 96 when upright. */
export const videoPath = (name = "iphone-h264.mov") =>
  fileURLToPath(new URL(`videos/${name}`, import.meta.url));

export const video = (name) => readFileSync(videoPath(name));

const CONTAINERS = ["moov", "trak", "edts", "mdia", "minf", "dinf", "stbl", "moof", "traf"];

/** Every box in order, nested ones included. `body` shares the file's memory, so a test can alter it. */
export function boxesOf(bytes) {
  const boxes = [];
  for (let at = 0; at + 8 <= bytes.length; at += bytes.readUInt32BE(at) || bytes.length) {
    const type = bytes.toString("latin1", at + 4, at + 8);
    const body = bytes.subarray(at + 8, at + bytes.readUInt32BE(at));
    boxes.push({ type, body }, ...(CONTAINERS.includes(type) ? boxesOf(body) : []));
  }
  return boxes;
}

export const bodiesOf = (bytes, wanted) =>
  boxesOf(bytes).flatMap(({ type, body }) => (type === wanted ? [body] : []));

const NEEDED_TO_PLAY = [
  ...CONTAINERS,
  ..."ftyp free mdat mvhd tkhd elst mdhd hdlr vmhd smhd dref".split(" "),
  ..."stsd stts ctts cslg stsc stsz stco stss sgpd sbgp".split(" "),
];

/** What a video holds besides its picture and sound. It is empty for one with no location or other metadata. */
export function metadataInVideo(bytes) {
  const boxes = boxesOf(bytes);
  const found = {
    position: bytes.includes("+51.5090") || bytes.includes("loci"),
    text: bytes.includes(SECRET),
    "encoder settings": /x26[45]/.test(bytes.toString("latin1")),
    time: boxes.some(({ type, body }) => /^(mv|tk|md)hd$/.test(type) && body.readBigUInt64BE(4) > 0),
    "other track": bodiesOf(bytes, "hdlr").some((body) => !/vide|soun/.test(body.toString("latin1", 8, 12))),
    "unused bytes": bodiesOf(bytes, "free").some((body) => body.some(Boolean)),
  };
  const others = boxes.map(({ type }) => type).filter((type) => !NEEDED_TO_PLAY.includes(type));
  return [...Object.keys(found).filter((kind) => found[kind]), ...new Set(others)];
}
