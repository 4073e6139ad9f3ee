import type { DraftVideo } from "../../../client/src/index.ts";
import { limits } from "../../../lambdas/contract/limits.ts";

export const VIDEO_TYPES = ["video/mp4", "video/quicktime"];

const POSTER_SIDE = 1280;
/** The very first frame is often black. */
const POSTER_AT_SECONDS = 0.1;
const DECODE_TIMEOUT_MS = 20_000;

/** False if the browser cannot decode the video, as many cannot HEVC. */
function seekToPoster(video: HTMLVideoElement): Promise<boolean> {
  return new Promise((resolve) => {
    video.onloadedmetadata = () => {
      video.currentTime = POSTER_AT_SECONDS;
    };
    video.onseeked = () => resolve(video.videoWidth > 0);
    video.onerror = () => resolve(false);
    setTimeout(() => resolve(false), DECODE_TIMEOUT_MS);
  });
}

function frameOf(video: HTMLVideoElement): Promise<Blob> {
  const scale = Math.min(1, POSTER_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const canvas = new OffscreenCanvas(
    Math.ceil(video.videoWidth * scale),
    Math.ceil(video.videoHeight * scale),
  );
  canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg" });
}

/** Takes a poster from the video's start, if it can be decoded here. It throws for one that the API would refuse. */
export async function readVideo(file: File): Promise<DraftVideo> {
  if (file.size === 0) throw new Error(`${file.name} is empty.`);
  if (file.size > limits.videoBytes)
    throw new Error(`${file.name} is over ${limits.videoBytes / 2 ** 20} MB.`);
  const video = Object.assign(document.createElement("video"), {
    muted: true,
    src: URL.createObjectURL(file),
  });
  try {
    const isDecoded = await seekToPoster(video);
    if (Number.isFinite(video.duration) && video.duration > limits.videoSeconds)
      throw new Error(`${file.name} is longer than ${limits.videoSeconds / 60} minutes.`);
    return { file, poster: isDecoded ? await frameOf(video) : undefined };
  } finally {
    URL.revokeObjectURL(video.src);
  }
}
