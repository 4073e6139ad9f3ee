import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { DraftContent, DraftImage } from "../../../client/src/index.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { Failure } from "../ui/status.tsx";
import { AttachedFile } from "./attachments.tsx";
import { FilePicker, faultOf } from "./file-picker.tsx";

export type LinkWords = NonNullable<DraftContent["link"]>;

export const NEW_LINK: LinkWords = { url: "", title: "" };

const fields = {
  url: {
    type: "url",
    "aria-label": "Link address",
    placeholder: "https://",
    required: true,
    maxLength: limits.link.urlLength,
  },
  title: {
    "aria-label": "Link title",
    placeholder: "Title",
    required: true,
    maxLength: limits.link.titleLength,
  },
  description: {
    "aria-label": "Link description",
    placeholder: "Summary (optional)",
    maxLength: limits.link.descriptionLength,
  },
} as const;

interface Props {
  readonly link: LinkWords;
  readonly image?: DraftImage;
  /** The image that the link has on the server, while it keeps that. */
  readonly keptImage?: ComponentChildren;
  onChange(link: LinkWords): void;
  onImage(image?: DraftImage): void;
}

/** The server fetches nothing, and a browser may not read another site's page, so the user writes the preview. */
export function LinkFields({ link, image, keptImage, onChange, onImage }: Props): VNode {
  const [fault, setFault] = useState<string>();
  function pick([file]: File[]): void {
    const found = file && faultOf(file);
    setFault(found);
    if (file && !found) onImage({ file });
  }
  return (
    <fieldset class="part" aria-label="Link preview">
      {(Object.keys(fields) as (keyof typeof fields)[]).map((name) => (
        <input
          key={name}
          {...fields[name]}
          dir="auto"
          value={link[name] ?? ""}
          onInput={(event) => onChange({ ...link, [name]: event.currentTarget.value })}
        />
      ))}
      {image && <AttachedFile name="the link’s image" media={image} onReplace={onImage} />}
      {keptImage}
      {!image && !keptImage && (
        <FilePicker class="outlined" onPick={pick}>
          Add an image
        </FilePicker>
      )}
      {fault && <Failure error={fault} />}
    </fieldset>
  );
}
