import { limits } from "../../../lambdas/contract/limits.ts";
import { Lab } from "../feed/lab.ts";
import { type Figure, millisecondsOf } from "../figures.ts";
import { aloneInAProcess, GATEWAY_MS } from "./cold-cleaner.ts";
import { recording } from "./recording.ts";

const MB = 2 ** 20;

/** Node frees buffers only once some tens of megabytes have piled up, so a file must be this large to reach the peak. */
const MEDIUM_BYTES = 50 * MB;

async function posting(lab: Lab, video: Buffer): Promise<Figure> {
  const author = `filmer-${video.length}`;
  const media_ids = [await lab.upload(author, video, { content_type: "video/quicktime" })];
  const value = await millisecondsOf(() => lab.post(author, { media_ids }));
  return { name: "the same: ms to post it", value, atMost: GATEWAY_MS };
}

/** What it takes to attach videos of up to the largest size, and whether the cleaner's memory grows with them. */
export function measureVideos(): Promise<Figure[]> {
  return Lab.run({}, async (lab) => {
    const figures: Figure[] = [];
    async function measure(seconds: number, bytes: number): Promise<number> {
      const video = await recording(seconds, bytes);
      const [memory, cpu] = await aloneInAProcess(lab, `${seconds} seconds`, video, "cleaned");
      figures.push(memory, cpu, await posting(lab, video));
      return memory.value;
    }
    await measure(2, 2 * MB);
    const medium = await measure(30, MEDIUM_BYTES);
    const large = await measure(60, limits.videoBytes);
    await measure(limits.videoSeconds, limits.videoBytes);
    const name = "MB of memory for each MB of video, from 50 to 100 MB";
    return [
      ...figures,
      { name, value: ((large - medium) * MB) / (limits.videoBytes - MEDIUM_BYTES), atMost: 0.4 },
    ];
  });
}
