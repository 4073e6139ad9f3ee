import { signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import type { Post } from "../../../client/src/index.ts";
import { Icon, type IconName } from "../ui/icon.tsx";

/** What the user has opened stays open on every page, until a reload. */
const opened = signal<ReadonlySet<string>>(new Set());

interface FoldProps {
  readonly id: string;
  readonly icon: IconName;
  readonly label: ComponentChildren;
  readonly children: ComponentChildren;
}

/** What is folded is not on the page at all, so no image of it is fetched and no screen reader finds it. */
function Fold({ id, icon, label, children }: FoldProps): VNode {
  const labelId = useId();
  const isOpen = opened.value.has(id);
  function toggle(): void {
    opened.value = new Set(isOpen ? [...opened.value].filter((each) => each !== id) : [...opened.value, id]);
  }
  return (
    <>
      <p class="fold">
        <Icon name={icon} />
        <span id={labelId}>{label}</span>
        <button
          type="button"
          class="outlined"
          aria-expanded={isOpen}
          aria-describedby={labelId}
          onClick={toggle}
        >
          {isOpen ? "Hide" : "Show"}
        </button>
      </p>
      {isOpen && children}
    </>
  );
}

function WarningText({ text }: { text: string }): VNode {
  return (
    <>
      <span class="unseen">Content warning: </span>
      <bdi>{text}</bdi>
    </>
  );
}

/** A content warning with nothing folded behind it, for moderators. */
export function Warning({ text }: { text?: string | null }): VNode | null {
  if (!text) return null;
  return (
    <p class="fold">
      <Icon name="warning" />
      <span>
        <WarningText text={text} />
      </span>
    </p>
  );
}

/** Folds a post's content behind its warning. A muted word folds the warning too, which may hold that word. */
export function Folded({ post, children }: { post: Post; children: ComponentChildren }): ComponentChildren {
  const { post_id, content_warning: warning, muted_by_word } = post;
  const warned = warning ? (
    <Fold id={`${post_id} warning ${warning}`} icon="warning" label={<WarningText text={warning} />}>
      {children}
    </Fold>
  ) : (
    children
  );
  if (!muted_by_word) return warned;
  return (
    <Fold id={`${post_id} muted`} icon="mute" label={HAS_MUTED_WORD}>
      {warned}
    </Fold>
  );
}

const HAS_MUTED_WORD = "Has a word that you muted";

/** One line about a post, which gives away nothing that is folded. */
export function excerptOf({ muted_by_word, content_warning, text }: Post): string {
  if (muted_by_word) return HAS_MUTED_WORD;
  return content_warning ? `Content warning: ${content_warning}` : text;
}
