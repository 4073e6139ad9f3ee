import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { localPushes } from "../local-stack.ts";
import { useSession } from "../session.ts";
import { readJson, writeJson } from "../storage.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { Icon } from "../ui/icon.tsx";
import { Failure, Waiting } from "../ui/status.tsx";

const REFRESH_MS = 2000;
const SHOWN = 20;

/** Registers a made-up device token, and shows what the local stack would have pushed to it. */
export function PretendPhone(): VNode {
  const { client, me } = useSession();
  // The API lists no devices, so only the browser knows this one.
  const storageKey = `fanfare.phone ${me.user_id}`;
  const [token, setToken] = useState(() => readJson<string>(localStorage, storageKey));
  const { data: pushes, error } = useQuery({
    queryKey: ["pushes"],
    queryFn: localPushes,
    refetchInterval: REFRESH_MS,
  });

  async function toggle(): Promise<void> {
    const next = token ? undefined : crypto.randomUUID();
    if (token) await client.removeDevice(token);
    if (next) await client.registerDevice(next, "fcm");
    writeJson(localStorage, storageKey, next);
    setToken(next);
  }

  const received = pushes
    ?.filter((push) => push.token === token)
    .slice(-SHOWN)
    .reverse();
  return (
    <section class="card rows" aria-label="Pretend phone">
      <div class="person-row">
        <h2>Pretend phone</h2>
        {pushes && (
          <ActionButton label={token ? "Remove" : "Register"} subject="the pretend phone" act={toggle} />
        )}
      </div>
      {error && <Failure error={error} />}
      {pushes === undefined && !error && <Waiting />}
      {pushes === null && (
        <p class="empty">
          This stack sends no pushes. Start it with <code>--set push=true</code>.
        </p>
      )}
      {received?.length === 0 && (
        <p class="empty">
          {token ? "Nothing has been pushed to it yet." : "Register it to see what a phone would be sent."}
        </p>
      )}
      {received?.map(({ title, body }, index) => (
        <p key={index} class="push">
          <Icon name="bell" />
          <bdi class="name">{title}</bdi>
          <bdi class="hint">{body}</bdi>
        </p>
      ))}
    </section>
  );
}
