import type { Account } from "../../accounts/profiles/account.ts";
import type { StoredNotification } from "../../contract/domain-events.ts";
import { aggregateOf, timeOfActor } from "../../engagement/notifications/aggregates.ts";
import { isAggregatedType } from "../../engagement/notifications/notification.ts";
import { notificationKey } from "../../engagement/notifications/notification-store.ts";
import { isUnread, type ReadState } from "../../engagement/notifications/read-state.ts";
import { readListTop } from "../../engagement/notifications/read-state-store.ts";
import { notificationRows } from "../../engagement/notifications/reconcile-rows.ts";
import type { Context } from "../../platform/context.ts";
import { withStrongReads } from "../../platform/dynamodb/strong-reads.ts";
import type { VisibleNotification } from "../../reading/filter.ts";
import { visibleNotifications } from "../../reading/find-notifications.ts";
import { NotificationLoader } from "../../reading/load-notifications.ts";
import { actorCountOf } from "../../reading/present.ts";

/** A notification that its user may see and has not read. */
export interface News {
  readonly visible: VisibleNotification;
  /** The time of its latest activity that the user may see. */
  readonly at: number;
  readonly actorCount: number;
  readonly readState: ReadState;
}

/** A notification as its source records have it now. An aggregate may have gained or lost actors. */
async function currentOf(
  loader: NotificationLoader,
  queued: StoredNotification,
): Promise<StoredNotification | undefined> {
  const { type, postId } = queued;
  if (isAggregatedType(type) && postId) {
    const [post] = await loader.storedPosts([postId]);
    return post && aggregateOf(post, type);
  }
  const key = notificationKey(queued);
  return (await notificationRows.readSources(loader.ctx, [key]))(key) ? queued : undefined;
}

/** A muted account's like moves an aggregate too, but is no reason to push it. */
function timeOfShown({ item: { notification, actors, post } }: VisibleNotification): number {
  const { type, at } = notification;
  const [actor] = actors;
  if (!isAggregatedType(type) || !post || !actor) return at;
  return timeOfActor(post.item.post, type, actor.item.account.key) ?? at;
}

/** Judges a queued notification as a list would now, but with strong reads, since a push cannot be taken back. */
export async function findNews(
  ctx: Context,
  account: Account,
  queued: StoredNotification,
): Promise<News | undefined> {
  const loader = new NotificationLoader(withStrongReads(ctx), account.key, { muting: account });
  const [current, readState] = await Promise.all([currentOf(loader, queued), readListTop(ctx, account.key)]);
  const [visible] = await visibleNotifications(loader, current ? [current] : []);
  if (!visible) return undefined;
  const at = timeOfShown(visible);
  if (!isUnread({ ...queued, at }, readState)) return undefined;
  return { visible, at, actorCount: actorCountOf(visible), readState };
}
