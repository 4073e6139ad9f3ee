import { getRelations } from "../../accounts/graph/relation-store.ts";
import { getAccount } from "../../accounts/profiles/account-store.ts";
import { isInForce } from "../../accounts/profiles/user-rows.ts";
import type { EventOf, StoredNotification } from "../../contract/domain-events.ts";
import type { UserKey } from "../../contract/ids.ts";
import { notificationLimits } from "../../contract/notifications.ts";
import type { CountContext } from "../../engagement/counts/recount.ts";
import { readActivities } from "../../engagement/notifications/current-activities.ts";
import { noteLateArrivals } from "../../engagement/notifications/late-arrivals.ts";
import {
  dependsOnGroup,
  isAggregated,
  isFullAggregate,
  latestActivityOf,
  notificationOfOne,
  positionOf,
} from "../../engagement/notifications/notification.ts";
import { readParked, unparkActivities } from "../../engagement/notifications/parked-store.ts";
import { readListTop } from "../../engagement/notifications/read-state-store.ts";
import { type Filed, fileSingles, moveAggregate } from "../../engagement/notifications/reconcile-rows.ts";
import { groupBy, inParallel } from "../../platform/batching.ts";
import { publishesEvents } from "../../platform/config.ts";
import type { Context } from "../../platform/context.ts";
import { visibleNotifications } from "../../reading/find-notifications.ts";
import { NotificationLoader } from "../../reading/load-notifications.ts";
import { publishNotification } from "../eventbridge/publish-notification.ts";
import { hiddenFinder, park, parkHidden } from "./park.ts";
import { signalCountChanges } from "./unread-signals.ts";

const { crowding } = notificationLimits;

/** Someone who has just liked a post is not blocked or suspended, so outside a group only muting can hide their like. */
async function mayBeHidden(ctx: Context, notification: StoredNotification, isNew: boolean): Promise<boolean> {
  if (!isAggregated(notification) || !isNew || dependsOnGroup(notification)) return true;
  const { recipient, actor, type } = latestActivityOf(notification);
  const [mutes, account] = await Promise.all([
    getRelations(ctx, [{ type: "mute", from: recipient, to: actor }], "eventual"),
    getAccount(ctx, recipient, "eventual"),
  ]);
  return mutes.some(isInForce) || Boolean(account?.mutesThreads || account?.mutedTypes?.includes(type));
}

/** Notes late arrivals and parks hidden rows. It reads the list after the write, so racing writers see each other. */
async function afterAdding(ctx: CountContext, user: UserKey, filed: Filed): Promise<void> {
  const arrivals = filed.arrivals.filter(({ notification }) => notification.recipient === user);
  const top = await readListTop(ctx, user, crowding.hidden + 1);
  await noteLateArrivals(ctx, user, arrivals, top);

  const canCrowd = top.newest.length > crowding.hidden;
  const added = filed.added.filter((each) => each.recipient === user && (canCrowd || isFullAggregate(each)));
  const needsCheck = await inParallel(added, (each) =>
    mayBeHidden(
      ctx,
      each,
      arrivals.some(({ notification }) => notification === each),
    ),
  );
  const hidden = await hiddenFinder(ctx, user)(added.filter((_, n) => needsCheck[n]));
  await park(ctx, hidden.filter(isFullAggregate));
  const [through] = hidden
    .filter((each) => !isFullAggregate(each))
    .map(positionOf)
    .sort();
  if (through) await parkHidden(ctx, { user, through });
}

async function afterFiling(ctx: CountContext, filed: Filed): Promise<void> {
  await inParallel(new Set(filed.added.map(({ recipient }) => recipient)), (user) =>
    afterAdding(ctx, user, filed),
  );
  await signalCountChanges(ctx, filed);
}

/** Adds and removes the notifications of activities. Likes and reposts arrive through `fileAggregate` instead. */
export async function fileActivities(
  ctx: CountContext,
  { made, undone }: EventOf<"acts.changed">,
): Promise<void> {
  const [toAdd = [], toRemove = []] = [made, undone].map((activities) =>
    activities.filter((activity) => !isAggregated(activity)),
  );
  await afterFiling(ctx, await fileSingles(ctx, toAdd, toRemove));
  await unparkActivities(ctx, undone.filter(await readParked(ctx, undone)));
}

/** Moves the aggregate of a post's likes or reposts, after their count has changed. */
export async function fileAggregate(ctx: CountContext, change: EventOf<"group.changed">): Promise<void> {
  await afterFiling(ctx, await moveAggregate(ctx, change));
}

/** Publishes each new activity, aggregated or not, that still exists and that its recipient may see. */
export async function publishActivities(ctx: Context, { made }: EventOf<"acts.changed">): Promise<void> {
  if (!publishesEvents()) return;
  const fresh = made.filter(({ repeated }) => !repeated);
  const current = fresh.filter(await readActivities(ctx, fresh));
  await inParallel(
    groupBy(current, ({ recipient }) => recipient),
    async ([recipient, activities]) => {
      const activityOf = new Map(activities.map((activity) => [notificationOfOne(activity), activity]));
      const shown = await visibleNotifications(new NotificationLoader(ctx, recipient), [
        ...activityOf.keys(),
      ]);
      const toPublish = shown.flatMap(({ item }) => activityOf.get(item.notification) ?? []);
      await inParallel(toPublish, (activity) =>
        publishNotification(ctx, { ...activity, cause: activity.at }),
      );
    },
  );
}
