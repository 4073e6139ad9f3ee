import { getAccounts, noteThreadMute } from "../../accounts/profiles/account-store.ts";
import type { EventOf, StoredNotification } from "../../contract/domain-events.ts";
import { notificationLimits } from "../../contract/notifications.ts";
import type { CountContext } from "../../engagement/counts/recount.ts";
import { positionOf } from "../../engagement/notifications/notification.ts";
import { listNotifications } from "../../engagement/notifications/notification-store.ts";
import { isUnread } from "../../engagement/notifications/read-state.ts";
import { readListTop } from "../../engagement/notifications/read-state-store.ts";
import { signalNotifications } from "../../feed/live/signals.ts";
import { inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import { visibleNotifications } from "../../reading/find-notifications.ts";
import { NotificationLoader } from "../../reading/load-notifications.ts";
import { reviewActor, reviewAllParked, withinPayersQuota } from "./actor-visibility.ts";
import { parkHidden } from "./park.ts";

// Muting hides or shows notifications at once, when they are read. This file does the follow-up work, as
// actor-visibility.ts does for blocks.

type Change = EventOf<"muting.changed">;

/** An unread notification that came after the change and is hidden has never been in the count. */
async function mayHaveChangedCount(
  ctx: Context,
  { user, at }: Change,
  stored: readonly StoredNotification[],
): Promise<boolean> {
  const state = await readListTop(ctx, user);
  const unread = stored.filter((each) => isUnread(each, state));
  if (unread.some((each) => each.at <= at)) return true;
  return (await visibleNotifications(new NotificationLoader(ctx, user), unread)).length > 0;
}

async function reviewList(ctx: CountContext, change: Change): Promise<void> {
  const { user } = change;
  const stored = await listNotifications(ctx, user, { limit: notificationLimits.scanned }, Date.now());
  const oldest = stored.at(-1);
  if (!oldest) return;
  await signalNotifications(ctx, user, () => mayHaveChangedCount(ctx, change, stored));
  if (stored.length > notificationLimits.crowding.hidden)
    await parkHidden(ctx, { user, through: positionOf(oldest), payer: user });
}

export function reviewMuting(ctx: CountContext, change: Change): Promise<void> {
  return withinPayersQuota(ctx, change, async () => {
    if (!change.parkedAfter) await reviewList(ctx, change);
    if (!change.onlyHides) await reviewAllParked(ctx, change, () => true);
  });
}

export async function reviewThreadMute(
  ctx: CountContext,
  { user, muted, lastErasure, at }: EventOf<"thread-mute.changed">,
): Promise<void> {
  if (muted) await noteThreadMute(ctx, { key: user, erasedAt: lastErasure });
  await reviewMuting(ctx, { type: "muting.changed", user, at, onlyHides: muted, payer: user });
}

/** An edit may have put a muted word into a post, or taken one out. */
export async function reviewEdit(
  ctx: CountContext,
  { author, recipients }: EventOf<"notifying-post.edited">,
): Promise<void> {
  const accounts = [...(await getAccounts(ctx, recipients, "strong")).values()];
  await inParallel(
    accounts.filter(({ mutedWords }) => mutedWords),
    ({ key: user }) =>
      reviewActor(ctx, { type: "actor-visibility.changed", user, actor: author, payer: author }),
  );
}
