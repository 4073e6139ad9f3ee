import { type ComponentChildren, Fragment, type VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { ListState, Observable } from "../../../client/src/index.ts";
import { scrollToTop } from "../shell/scroll-memory.ts";
import { useObserved } from "../use-observed.ts";
import { Failure, Waiting } from "./status.tsx";

export type Loadable<Item> = Observable<ListState<Item>> & {
  loadMore(): Promise<void>;
  refresh(): Promise<void>;
};

interface Props<Item> {
  readonly label: string;
  readonly list: Loadable<Item>;
  readonly whenEmpty: ComponentChildren;
  /** Words a failure, where the usual words would mislead. */
  explain?(error: unknown): string | undefined;
  keyOf(item: Item): string;
  children(item: Item): VNode;
}

/** A list that fits on a screen or two needs no word of its end. */
const LONG_LIST = 10;

/** A card of rows. It loads the next page while its foot is still a screen away. */
export function List<Item>({ label, list, whenEmpty, explain, keyOf, children }: Props<Item>): VNode {
  const { status, items, error, cursor } = useObserved(list);
  const foot = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (status !== "ready" || !foot.current) return;
    // One call can report several changes, as when the foot was out of sight and has since come into it.
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && list.loadMore(),
      { rootMargin: "100% 0px" },
    );
    observer.observe(foot.current);
    return () => observer.disconnect();
  }, [list, status, cursor]);

  function restart(): void {
    scrollToTop();
    void list.refresh();
  }

  return (
    <section class="card rows" aria-label={label} aria-busy={status === "loading"}>
      {items.map((item) => (
        <Fragment key={keyOf(item)}>{children(item)}</Fragment>
      ))}
      <div ref={foot}>
        {(status === "ready" || status === "loading") && <Waiting />}
        {status === "failed" && (
          <Failure error={error} message={explain?.(error)} onRetry={() => list.loadMore()} />
        )}
        {status === "expired" && <Failure error={error} onRestart={restart} />}
        {status === "ended" && items.length === 0 && <p class="empty">{whenEmpty}</p>}
        {status === "ended" && items.length > LONG_LIST && <p class="empty">That is everything.</p>}
      </div>
    </section>
  );
}
