import { readFile } from "node:fs/promises";
import {
  BufferSource,
  BufferTarget,
  EncodedAudioPacketSource,
  type EncodedPacket,
  EncodedPacketSink,
  EncodedVideoPacketSource,
  Input,
  type InputTrack,
  MovOutputFormat,
  MP4,
  Output,
} from "mediabunny";

const SAMPLE = new URL("../../../test/support/videos/android.mp4", import.meta.url);
const SAMPLE_SECONDS = 2;
/** Room for the sample's own bytes, and their index. */
const SAMPLE_BYTES = 12_000;

async function packetsOf(track: InputTrack): Promise<EncodedPacket[]> {
  const packets = [];
  for await (const packet of new EncodedPacketSink(track).packets()) packets.push(packet);
  return packets.filter(({ timestamp }) => timestamp >= 0);
}

/** Pads a frame's last slice with the words that H.264 has for that. A decoder skips them, but they must be copied. */
function padded(frame: Uint8Array, bytes: number): Buffer {
  const longer = Buffer.concat([frame, Buffer.alloc(bytes - (bytes % 3), "000003", "hex")]);
  let last = 0;
  while (last + 4 + longer.readUInt32BE(last) < frame.length) last += 4 + longer.readUInt32BE(last);
  longer.writeUInt32BE(longer.length - last - 4, last);
  return longer;
}

/** A QuickTime file of just under `bytes`, with its index at the end. It repeats the tests' sample, in larger frames. */
export async function recording(seconds: number, bytes: number): Promise<Buffer> {
  const input = new Input({ source: new BufferSource(await readFile(SAMPLE)), formats: [MP4] });
  const [picture, sound] = [await input.getPrimaryVideoTrack(), await input.getPrimaryAudioTrack()];
  const [pictureConfig, soundConfig] = [await picture?.getDecoderConfig(), await sound?.getDecoderConfig()];
  if (!picture || !sound || !pictureConfig || !soundConfig) throw new Error("The sample lacks a track");
  const [frames, sounds] = [await packetsOf(picture), await packetsOf(sound)];

  const output = new Output({
    format: new MovOutputFormat({ fastStart: false }),
    target: new BufferTarget(),
  });
  const [frameSource, soundSource] = [
    new EncodedVideoPacketSource("avc"),
    new EncodedAudioPacketSource("aac"),
  ];
  output.addVideoTrack(frameSource, { rotation: 90 });
  output.addAudioTrack(soundSource);
  await output.start();
  const padding = Math.floor(((bytes * SAMPLE_SECONDS) / seconds - SAMPLE_BYTES) / frames.length);
  for (let start = 0; start < seconds; start += SAMPLE_SECONDS) {
    for (const frame of frames) {
      const later = frame.clone({ timestamp: start + frame.timestamp, data: padded(frame.data, padding) });
      await frameSource.add(later, { decoderConfig: pictureConfig });
    }
    for (const packet of sounds)
      await soundSource.add(packet.clone({ timestamp: start + packet.timestamp }), {
        decoderConfig: soundConfig,
      });
  }
  await output.finalize();
  return Buffer.from(output.target.buffer ?? new ArrayBuffer(0));
}
