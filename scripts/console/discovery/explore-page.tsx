import type { VNode } from "preact";
import { TimelineView } from "../posts/timeline-view.tsx";
import { amendPlace, currentTab } from "../routing.ts";
import { useSession } from "../session.ts";
import { usePageList } from "../shell/page-lists.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { Choice } from "../ui/choice.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { ForYou } from "./for-you.tsx";
import { type Filter, NOTHING_POPULAR, PopularFilter } from "./popular.tsx";

const tabs = { "for-you": "For you", popular: "Popular" };

function Popular({ filter }: { filter: Filter }): VNode {
  const { store } = useSession();
  const list = usePageList(JSON.stringify(filter), () => store.discovery.explore(filter));
  return <TimelineView timeline={list} whenEmpty={NOTHING_POPULAR} />;
}

export function ExplorePage(): VNode {
  const { store } = useSession();
  const forYou = usePageList("for you", () => store.discovery.forYou());
  const tab = currentTab(tabs);
  return (
    <>
      <PageHeading title="Explore" isTop>
        {tab === "for-you" && <ActionButton label="Show others" act={() => forYou.refresh()} />}
      </PageHeading>
      <Choice label="Show" options={tabs} value={tab} onChange={(next) => amendPlace({ tab: next })} />
      {tab === "for-you" ? (
        <ForYou list={forYou} />
      ) : (
        <PopularFilter>{(filter) => <Popular filter={filter} />}</PopularFilter>
      )}
    </>
  );
}
