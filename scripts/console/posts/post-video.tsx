import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Image } from "../../../client/src/index.ts";
import { Failure } from "../ui/status.tsx";
import { hasExpired } from "./post-images.tsx";

interface Props {
  readonly video: Image;
  /** Gives the video's present address, after its signed one has run out. */
  renew?(): Promise<string | undefined>;
}

/** Nothing of it is fetched until it is played, if it has a poster. */
export function PostVideo({ video, renew }: Props): VNode {
  // A signed address changes from one read to another, and a new `src` would start the video again.
  const [source, setSource] = useState(video.url);
  const [failure, setFailure] = useState<string>();
  const position = useRef(0);

  async function recover({ currentTarget: { error, currentTime } }: { currentTarget: HTMLVideoElement }) {
    position.current = currentTime;
    const renewed = hasExpired(source) && (await renew?.());
    if (renewed && renewed !== source) setSource(renewed);
    else if (error?.code === MediaError.MEDIA_ERR_NETWORK) setFailure("The video stopped loading.");
    else setFailure("The video could not be loaded, or this browser cannot play its format.");
  }

  function retry(): void {
    setSource(video.url);
    setFailure(undefined);
  }

  if (failure) {
    return (
      <div class="quoted">
        <Failure error={failure} onRetry={retry} />
      </div>
    );
  }
  return (
    // biome-ignore lint/a11y/useMediaCaption: the API has no captions, only the description in its label.
    <video
      class="video"
      src={source}
      poster={video.thumbnail_url ?? undefined}
      style={{ aspectRatio: `${video.width} / ${video.height}` }}
      aria-label={video.alt ?? "Video, with no description"}
      preload={video.thumbnail_url ? "none" : "metadata"}
      controls
      playsInline
      onLoadedMetadata={({ currentTarget }) => {
        if (position.current > 0) currentTarget.currentTime = position.current;
      }}
      onError={recover}
    />
  );
}
