import type { VNode } from "preact";
import { Avatar, type Pictured } from "../ui/avatar.tsx";
import { report } from "../ui/toast.tsx";
import { FilePicker, faultOf, usePreviewUrl } from "./file-picker.tsx";

interface Props {
  readonly of: Pictured;
  /** Undefined keeps the present picture, and null removes it. */
  readonly picture?: File | null;
  onChange(picture: File | null): void;
}

export function PictureField({ of: owner, picture, onChange }: Props): VNode {
  const avatar_url = usePreviewUrl(picture) ?? (picture === null ? null : owner.avatar_url);

  function pick([file]: File[]): void {
    const fault = file && faultOf(file);
    if (fault) report(fault);
    else if (file) onChange(file);
  }

  return (
    <div class="picture-field">
      <Avatar user={{ ...owner, avatar_url }} />
      <FilePicker class="outlined" onPick={pick}>
        Choose a picture
      </FilePicker>
      {avatar_url && (
        <button type="button" class="link" onClick={() => onChange(null)}>
          Remove
        </button>
      )}
    </div>
  );
}
