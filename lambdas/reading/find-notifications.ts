import type { StoredNotification } from "../contract/domain-events.ts";
import { filterNotifications, type VisibleNotification } from "./filter.ts";
import type { NotificationLoader } from "./load-notifications.ts";
import { mutedAmong } from "./muted-notifications.ts";

/**
 * The notifications that their user may see and has not muted, each with `actorsWanted` visible actors
 * if it has that many. An aggregate's older actors are loaded only if some of the most recent are hidden.
 */
export async function visibleNotifications(
  loader: NotificationLoader,
  notifications: readonly StoredNotification[],
  actorsWanted = 1,
): Promise<VisibleNotification[]> {
  const shown = new Map<StoredNotification, VisibleNotification>();
  const muted = await mutedAmong(loader, notifications);
  const unmuted = notifications.filter((each) => !muted.has(each));
  for (let open = unmuted, depth = actorsWanted; open.length > 0; depth *= 2) {
    for (const each of filterNotifications(await loader.load(open, depth)))
      shown.set(each.item.notification, each);
    open = open.filter(
      (each) => each.actors.length > depth && (shown.get(each)?.item.actors.length ?? 0) < actorsWanted,
    );
  }
  return notifications.flatMap((each) => shown.get(each) ?? []);
}
