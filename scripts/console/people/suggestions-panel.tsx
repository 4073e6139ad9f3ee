import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { Failure, Waiting } from "../ui/status.tsx";
import { useObserved } from "../use-observed.ts";
import { PersonRow } from "./person.tsx";
import { FollowButton } from "./relations.tsx";

const SHOWN = 5;

export function SuggestionsPanel(): VNode {
  const { client, store } = useSession();
  const list = useMemo(
    () =>
      store.list(
        (cursor, signal) => client.listSuggestions({ limit: SHOWN, signal }).page(cursor),
        (user) => user.user_id,
      ),
    [store],
  );
  const { items, status, error } = useObserved(list);
  return (
    <section class="card panel" aria-label="Who to follow">
      <header>
        <h2>Who to follow</h2>
        <a class="link" href={linkTo("search")}>
          Find more
        </a>
      </header>
      {items.length === 0 && (status === "ready" || status === "loading") && <Waiting />}
      {status === "failed" && <Failure error={error} onRetry={() => list.loadMore()} />}
      {items.length === 0 && status === "ended" && <p class="empty">Nobody to suggest yet.</p>}
      {items.slice(0, SHOWN).map((user) => (
        <PersonRow key={user.user_id} user={user}>
          <FollowButton user={user} />
        </PersonRow>
      ))}
    </section>
  );
}
