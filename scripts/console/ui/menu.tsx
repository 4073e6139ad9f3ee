import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "./icon.tsx";

interface MenuProps {
  readonly label: string;
  /** What the button shows. */
  readonly face?: ComponentChildren;
  readonly class?: string;
  readonly children: ComponentChildren;
}

/**
 * A button that opens a list of actions. The browser's popover gives it its focus order and its Escape. The items
 * exist only while it is open, so that they read nothing before they are needed.
 */
export function Menu({ label, face = <Icon name="more" />, children, ...button }: MenuProps): VNode {
  const id = useId();
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button type="button" class={button.class} aria-label={label} popovertarget={id}>
        {face}
      </button>
      <div
        id={id}
        class="card menu"
        popover="auto"
        onBeforeToggle={({ newState }) => setIsOpen(newState === "open")}
      >
        {isOpen && children}
      </div>
    </>
  );
}

export function closeMenuOf(item: Element): void {
  item.closest<HTMLElement>("[popover]")?.hidePopover();
}

interface ItemProps {
  readonly icon: IconName;
  readonly label: string;
  readonly disabled?: boolean;
  onSelect(): void;
}

export function MenuItem({ icon, label, disabled, onSelect }: ItemProps): VNode {
  return (
    <button
      type="button"
      disabled={disabled}
      onClick={({ currentTarget }) => {
        closeMenuOf(currentTarget);
        onSelect();
      }}
    >
      <Icon name={icon} />
      {label}
    </button>
  );
}

/** Says why a menu lacks an item. It takes the focus, so that a screen reader speaks it. */
export function MenuNote({ children }: { children: ComponentChildren }): VNode {
  const note = useRef<HTMLParagraphElement>(null);
  useEffect(() => note.current?.focus(), []);
  return (
    <p ref={note} class="hint" tabIndex={-1}>
      {children}
    </p>
  );
}
