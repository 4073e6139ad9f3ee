import type { VNode } from "preact";
import type { DraftVideo } from "../../../client/src/index.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { Icon } from "../ui/icon.tsx";
import { usePreviewUrl } from "./file-picker.tsx";
import { RemoveButton } from "./tools.tsx";
import type { Files } from "./use-attaching.ts";
import { VIDEO_TYPES } from "./video-file.ts";

interface AttachmentProps {
  /** Such as "image 2". */
  readonly name: string;
  /** A file, or an address. A video may have neither. */
  readonly preview: unknown;
  readonly alt?: string | null;
  onDescribe(alt: string): void;
  onRemove(): void;
}

export function Attachment({ name, preview, alt, onDescribe, onRemove }: AttachmentProps): VNode {
  const address = usePreviewUrl(preview) ?? (typeof preview === "string" ? preview : undefined);
  return (
    <div class="attachment">
      {address ? <img src={address} alt="" /> : <Icon name="video" />}
      <input
        aria-label={`Description of ${name}`}
        placeholder="Description"
        maxLength={limits.altLength}
        value={alt ?? ""}
        onInput={(event) => onDescribe(event.currentTarget.value)}
      />
      <RemoveButton what={name} onClick={onRemove} />
    </div>
  );
}

interface FileProps {
  readonly name: string;
  readonly media: DraftVideo;
  /** With nothing, it is removed. */
  onReplace(replacement?: DraftVideo): void;
}

/** A description is sent with the upload, so a new one needs a new upload. */
export function AttachedFile({ name, media: { file, poster, alt }, onReplace }: FileProps): VNode {
  return (
    <Attachment
      name={name}
      preview={VIDEO_TYPES.includes(file.type) ? poster : file}
      alt={alt}
      onDescribe={(typed) => onReplace({ file, poster, alt: typed })}
      onRemove={() => onReplace()}
    />
  );
}

interface Props {
  readonly files: Files;
  /** How many come before these. */
  readonly after?: number;
  onChange(change: Partial<Files>): void;
}

export function Attachments({ files: { images, video }, after = 0, onChange }: Props): VNode {
  return (
    <>
      {images.map((image, index) => (
        <AttachedFile
          key={image.file}
          name={`image ${after + index + 1}`}
          media={image}
          onReplace={(other) =>
            onChange({ images: other ? images.with(index, other) : images.toSpliced(index, 1) })
          }
        />
      ))}
      {video && (
        <AttachedFile name="the video" media={video} onReplace={(other) => onChange({ video: other })} />
      )}
    </>
  );
}
