import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { limits } from "../../../lambdas/contract/limits.ts";

export const IMAGE_TYPES = ["image/jpeg", "image/png", "image/webp", "image/gif"];

/** Why the API would refuse a file, as far as can be told without sending it. */
export function faultOf(file: File): string | undefined {
  if (!IMAGE_TYPES.includes(file.type)) return `${file.name} is not a JPEG, PNG, WebP or GIF.`;
  if (file.size === 0) return `${file.name} is empty.`;
  return file.size > limits.imageBytes
    ? `${file.name} is over ${limits.imageBytes / 2 ** 20} MB.`
    : undefined;
}

export function usePreviewUrl(file: unknown): string | undefined {
  const url = useMemo(() => (file instanceof Blob ? URL.createObjectURL(file) : undefined), [file]);
  useEffect(() => (url ? () => URL.revokeObjectURL(url) : undefined), [url]);
  return url;
}

interface Props {
  readonly class: string;
  readonly label?: string;
  readonly types?: readonly string[];
  readonly multiple?: boolean;
  readonly disabled?: boolean;
  readonly children: ComponentChildren;
  onPick(files: File[]): void;
}

export function FilePicker({
  label,
  types = IMAGE_TYPES,
  multiple,
  children,
  onPick,
  ...button
}: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <input
        ref={input}
        type="file"
        accept={types.join()}
        multiple={multiple}
        hidden
        onChange={({ currentTarget }) => {
          onPick([...(currentTarget.files ?? [])]);
          // Or picking the same file again would be no change.
          currentTarget.value = "";
        }}
      />
      <button type="button" {...button} aria-label={label} onClick={() => input.current?.click()}>
        {children}
      </button>
    </>
  );
}
