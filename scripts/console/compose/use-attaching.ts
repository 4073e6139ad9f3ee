import { useState } from "preact/hooks";
import type { DraftContent, Image } from "../../../client/src/index.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { faultOf, IMAGE_TYPES } from "./file-picker.tsx";
import { readVideo, VIDEO_TYPES } from "./video-file.ts";

export type Files = Pick<DraftContent, "images" | "video">;

interface Attaching {
  /** Why the last files were not taken. */
  readonly fault?: unknown;
  /** A video's poster is being made, so the post is not ready. */
  readonly isReading: boolean;
  attach(files: readonly File[]): Promise<void>;
  clearFault(): void;
}

/** Checks picked files against what a post may hold. `kept` is the media that it has on the server. */
export function useAttaching(
  held: Files,
  onChange: (change: Partial<Files>) => void,
  kept: readonly Image[] = [],
): Attaching {
  const [fault, setFault] = useState<unknown>();
  const [isReading, setReading] = useState(false);

  function faultIn(images: readonly File[], videos: readonly File[]): string | undefined {
    const heldVideos = [held.video, isReading, kept.some(({ type }) => type === "video")].filter(
      Boolean,
    ).length;
    if (videos.length + heldVideos > 1) return "A post has at most one video.";
    const total =
      kept.length +
      held.images.length +
      Number(Boolean(held.video) || isReading) +
      images.length +
      videos.length;
    if (total > limits.mediaPerPost) return `A post has at most ${limits.mediaPerPost} images and videos.`;
    const other = images.find(({ type }) => !IMAGE_TYPES.includes(type));
    if (other) return `${other.name} is not a JPEG, PNG, WebP or GIF, or an MP4 or QuickTime video.`;
    return images.map(faultOf).find(Boolean);
  }

  async function attach(files: readonly File[]): Promise<void> {
    const videos = files.filter(({ type }) => VIDEO_TYPES.includes(type));
    const images = files.filter((file) => !videos.includes(file));
    const found = faultIn(images, videos);
    setFault(found);
    if (found) return;
    if (images.length > 0) onChange({ images: [...held.images, ...images.map((file) => ({ file }))] });
    if (!videos[0]) return;
    setReading(true);
    await readVideo(videos[0]).then((video) => onChange({ video }), setFault);
    setReading(false);
  }

  return { fault, isReading, attach, clearFault: () => setFault(undefined) };
}
