import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { limits } from "../../../lambdas/contract/limits.ts";
import { isBlank } from "../../../lambdas/contract/visible-text.ts";
import { useSession } from "../session.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { Form } from "../ui/form.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { ReadStatus } from "../ui/status.tsx";
import { report } from "../ui/toast.tsx";
import { useObserved } from "../use-observed.ts";

export function MutedWordsPage(): VNode {
  const { preferences } = useSession().store;
  const { value, error } = useObserved(preferences);
  const [typed, setTyped] = useState("");

  async function add(): Promise<void> {
    await preferences.setWordMuted(typed.trim(), true);
    setTyped("");
  }

  return (
    <>
      <PageHeading title="Muted words" />
      <Form label="Mute a word" verb="Mute" class="card" isReady={!isBlank(typed)} onSubmit={add}>
        <label>
          Word or phrase
          <input
            dir="auto"
            maxLength={limits.labelLength}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <small>
            Others’ posts with it leave Home, Explore and your notifications, and are folded elsewhere.
          </small>
        </label>
      </Form>
      <ReadStatus value={value} error={error} onRetry={() => preferences.recheck().catch(report)} />
      {value && (
        <section class="card rows" aria-label="Your muted words">
          {value.muted_words.map((word) => (
            <div key={word} class="person-row">
              <bdi class="name">{word}</bdi>
              <ActionButton label="Unmute" subject={word} act={() => preferences.setWordMuted(word, false)} />
            </div>
          ))}
          {value.muted_words.length === 0 && <p class="empty">You have muted no word.</p>}
        </section>
      )}
    </>
  );
}
