import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Notification } from "../../../client/src/index.ts";
import { counted } from "../format.ts";
import { linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { usePageList } from "../shell/page-lists.ts";
import { isTopInView, showsTop } from "../shell/screen.ts";
import { LinkRow } from "../ui/link-row.tsx";
import { List } from "../ui/list.tsx";
import { NewsPill } from "../ui/news-pill.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { report } from "../ui/toast.tsx";
import { useObserved } from "../use-observed.ts";
import { NotificationRow } from "./notification-row.tsx";
import { useUnread } from "./use-unread.ts";

const idOf = (notification: Notification): string => notification.id;

export function NotificationsPage(): VNode {
  const { store, me } = useSession();
  const list = usePageList("notifications", () => store.notifications());
  const { items } = useObserved(list);
  const [newest] = items;
  const unread = useUnread();
  const postIds = [...new Set(items.flatMap((item) => item.post_id ?? []))];
  useObserved(useMemo(() => store.posts(postIds), [postIds.join()]));

  // Those that were new during this visit stay marked, though the server now has them as read.
  const [newIds] = useState(() => new Set<string>());
  for (const item of items) if (item.unread) newIds.add(item.id);

  // New ones come in at the top, and have been read only once that is in view.
  const hasUnread = items.some((item) => item.unread);
  useEffect(() => {
    if (newest && hasUnread && showsTop()) store.markRead(newest.id).catch(report);
  }, [newest?.id, hasUnread, unread, isTopInView.value]);

  return (
    <>
      <PageHeading title="Notifications" isTop />
      {me.private && (
        <div class="card rows">
          <LinkRow icon="person" href={linkTo("requests")} label="Follow requests" />
        </div>
      )}
      <NewsPill
        label={unread > 0 && !isTopInView.value ? counted(unread, "new notification") : undefined}
        show={() => list.recheck()}
      />
      <List
        label="Recent"
        list={list}
        whenEmpty="Likes, replies, mentions and new followers will show here."
        keyOf={idOf}
      >
        {(notification) => <NotificationRow {...notification} isNew={newIds.has(notification.id)} />}
      </List>
    </>
  );
}
