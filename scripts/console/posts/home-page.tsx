import type { VNode } from "preact";
import type { HomeFeed } from "../../../client/src/index.ts";
import { Composer } from "../compose/composer.tsx";
import { counted } from "../format.ts";
import { linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { Choice } from "../ui/choice.tsx";
import { NewsPill } from "../ui/news-pill.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { useObserved } from "../use-observed.ts";
import { TimelineView } from "./timeline-view.tsx";

const orders = { latest: "Latest", ranked: "Ranked" } as const;

function NewPosts({ feed }: { feed: HomeFeed }): VNode {
  const { waiting, isOutdated } = useObserved(feed);
  const label = waiting.length > 0 ? counted(waiting.length, "new post") : undefined;
  return <NewsPill label={isOutdated ? "New posts" : label} show={() => feed.showWaiting()} />;
}

function FirstSteps(): VNode {
  return (
    <>
      Nothing here yet. Your feed fills with the posts of the people and groups that you choose.
      <span class="buttons">
        <a class="button solid" href={linkTo("explore")}>
          See posts for you
        </a>
        <a class="button outlined" href={linkTo("search")}>
          Find people
        </a>
        <a class="button outlined" href={linkTo("groups")}>
          Find groups
        </a>
      </span>
    </>
  );
}

export function HomePage(): VNode {
  const { home } = useSession();
  const [feed, order] = [home.feed.value, home.order.value];
  return (
    <>
      <PageHeading title="Home" isTop>
        <Choice label="Order" options={orders} value={order} onChange={(next) => home.setOrder(next)} />
      </PageHeading>
      <div class="card">
        <Composer label="New post" placeholder="What is happening?" />
      </div>
      <NewPosts feed={feed} />
      <TimelineView timeline={feed} showsScores={order === "ranked"} whenEmpty={<FirstSteps />} />
    </>
  );
}
