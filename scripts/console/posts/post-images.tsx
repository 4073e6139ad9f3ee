import type { VNode } from "preact";
import type { Image } from "../../../client/src/index.ts";
import { openDialog } from "../ui/dialog.tsx";

function enlarge({ url, alt }: Image): void {
  openDialog(
    "Image",
    <figure class="enlarged">
      <img src={url} alt={alt ?? "Attached to the post"} />
      {alt && <figcaption aria-hidden="true">{alt}</figcaption>}
    </figure>,
  );
}

interface Props {
  readonly images: readonly Image[];
  /** Called for an image that fails to load because its signed address has run out. */
  onExpired?(): void;
}

export function hasExpired(url: string): boolean {
  const until = new URL(url).searchParams.get("until");
  return until !== null && Number(until) * 1000 <= Date.now();
}

/** Each image whole, whatever its shape, in a space that is set aside before it loads. */
export function PostImages({ images, onExpired }: Props): VNode | null {
  if (images.length === 0) return null;
  return (
    <div class="images">
      {images.map((image, index) => (
        <button key={image.media_id} type="button" aria-haspopup="dialog" onClick={() => enlarge(image)}>
          <img
            src={(images.length > 1 && image.thumbnail_url) || image.url}
            width={image.width ?? undefined}
            height={image.height ?? undefined}
            alt={image.alt ?? `Attachment ${index + 1}, with no description`}
            loading="lazy"
            onError={() => hasExpired(image.url) && onExpired?.()}
          />
        </button>
      ))}
    </div>
  );
}
