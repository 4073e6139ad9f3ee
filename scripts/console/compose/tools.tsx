import type { VNode } from "preact";
import { limits } from "../../../lambdas/contract/limits.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { FilePicker, IMAGE_TYPES } from "./file-picker.tsx";
import { VIDEO_TYPES } from "./video-file.ts";

export function RemoveButton({ what, onClick }: { what: string; onClick(): void }): VNode {
  return (
    <button type="button" class="icon-button" aria-label={`Remove ${what}`} onClick={onClick}>
      <Icon name="close" />
    </button>
  );
}

interface ToggleProps {
  readonly icon: IconName;
  readonly label: string;
  readonly isOn: boolean;
  onChange(isOn: boolean): void;
}

/** Adds a part to the post that is being written, or takes it out. */
export function PartToggle({ icon, label, isOn, onChange }: ToggleProps): VNode {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      aria-expanded={isOn}
      onClick={() => onChange(!isOn)}
    >
      <Icon name={icon} />
    </button>
  );
}

export function MediaButton({ onPick }: { onPick(files: File[]): void }): VNode {
  return (
    <FilePicker
      class="icon-button"
      label="Add images or a video"
      types={[...IMAGE_TYPES, ...VIDEO_TYPES]}
      multiple
      onPick={onPick}
    >
      <Icon name="image" />
    </FilePicker>
  );
}

export function WarningField({ value, onChange }: { value: string; onChange(typed: string): void }): VNode {
  return (
    <input
      aria-label="Content warning"
      placeholder="Content warning"
      dir="auto"
      maxLength={limits.contentWarningLength}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

/** Enter in a one-line field, such as an image's description, would publish a post that is not finished. */
export function ignoreEnter(event: KeyboardEvent): void {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
}
