import { BLOCKS, RelationshipReader } from "../../accounts/graph/relationships.ts";
import type { StoredNotification } from "../../contract/domain-events.ts";
import type { UserKey } from "../../contract/ids.ts";
import { causeOf } from "../../engagement/notifications/notification.ts";
import { isUnread } from "../../engagement/notifications/read-state.ts";
import { readListTop } from "../../engagement/notifications/read-state-store.ts";
import type { Filed } from "../../engagement/notifications/reconcile-rows.ts";
import { signalNotifications } from "../../feed/live/signals.ts";
import { inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import { visibleNotifications } from "../../reading/find-notifications.ts";
import { NotificationLoader } from "../../reading/load-notifications.ts";
import { mutedAmong } from "../../reading/muted-notifications.ts";

type ListChange = Omit<Filed, "arrivals">;

/**
 * Whether any of these removed notifications was probably in the unread count. `maySee` cannot tell, since their posts
 * or actors may be gone. A follow across a block was counted: the block has only just ended it.
 */
async function mayHaveCounted(
  ctx: Context,
  user: UserKey,
  gone: readonly StoredNotification[],
): Promise<boolean> {
  const relationshipsTo = await new RelationshipReader(ctx, user).read(
    gone.flatMap(({ actors }) => actors),
    [...BLOCKS, "mute"],
  );
  return gone.some(({ actors, postId }) =>
    actors
      .map(relationshipsTo)
      .some(
        (relationships) =>
          !relationships.has("mute") && !(postId && BLOCKS.some((type) => relationships.has(type))),
      ),
  );
}

/** The count does not change when one unread notification only replaces another. */
async function hasCountChanged(ctx: Context, user: UserKey, change: ListChange): Promise<boolean> {
  const state = await readListTop(ctx, user);
  const loader = new NotificationLoader(ctx, user);
  const unread = (notifications: readonly StoredNotification[]): StoredNotification[] =>
    notifications.filter((each) => each.recipient === user && isUnread(each, state));
  const shownCauses = async (notifications: readonly StoredNotification[]): Promise<string[]> =>
    (await visibleNotifications(loader, unread(notifications))).map(({ item }) => causeOf(item.notification));
  const [before, after] = [await shownCauses(change.replaced), await shownCauses(change.added)];
  if (after.some((cause) => !before.includes(cause))) return true;
  const gone = unread(change.removed).filter((each) => !after.includes(causeOf(each)));
  const muted = await mutedAmong(loader, gone);
  return mayHaveCounted(
    ctx,
    user,
    gone.filter((each) => !muted.has(each)),
  );
}

/** Signals the users whose unread count this change of their lists has raised or lowered. */
export async function signalCountChanges(ctx: Context, change: ListChange): Promise<void> {
  const users = new Set([...change.added, ...change.removed].map(({ recipient }) => recipient));
  await inParallel(users, (user) => signalNotifications(ctx, user, () => hasCountChanged(ctx, user, change)));
}
