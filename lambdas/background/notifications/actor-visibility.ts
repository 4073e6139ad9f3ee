import { listRelations } from "../../accounts/graph/relation-store.ts";
import { isPresent } from "../../accounts/profiles/account.ts";
import { getAccount } from "../../accounts/profiles/account-store.ts";
import type { Activity, EventOf, QueuedEvent, StoredNotification } from "../../contract/domain-events.ts";
import { groupOf, kindOf, type UserKey } from "../../contract/ids.ts";
import { notificationLimits } from "../../contract/notifications.ts";
import { quotas } from "../../contract/quotas.ts";
import type { CountContext } from "../../engagement/counts/recount.ts";
import {
  activitiesOfFollow,
  activitiesOfMembership,
  activitiesOfReaction,
} from "../../engagement/notifications/activities.ts";
import {
  expiryOf,
  isAggregated,
  isFullAggregate,
  positionOf,
} from "../../engagement/notifications/notification.ts";
import { listNotifications } from "../../engagement/notifications/notification-store.ts";
import { listParked } from "../../engagement/notifications/parked-store.ts";
import { isUnread } from "../../engagement/notifications/read-state.ts";
import { readListTop } from "../../engagement/notifications/read-state-store.ts";
import { listReactionRows } from "../../engagement/reactions/reaction-store.ts";
import { signalNotifications } from "../../feed/live/signals.ts";
import { isOpenGroup } from "../../groups/group.ts";
import { getGroup } from "../../groups/group-store.ts";
import { getMemberships } from "../../groups/membership-store.ts";
import { getOwnGroups, requestedGroupsOf } from "../../groups/own-groups-store.ts";
import { listSponsored } from "../../groups/role-list-store.ts";
import type { Context } from "../../platform/context.ts";
import { nextHop, schedule } from "../../platform/messaging/tasks.ts";
import { chargeUnits } from "../../platform/quotas/meter.ts";
import { onUsersBehalf } from "../../platform/quotas/quota.ts";
import { secondsLeftInMinute } from "../../platform/quotas/usage-store.ts";
import { parkHidden } from "./park.ts";
import { unparkShown } from "./unpark.ts";

// A block, mute, suspension, membership or audience hides or shows notifications at once, through `maySee`. This file
// does the follow-up work: it signals the user's sockets, parks hidden notifications and unparks visible ones.

const { crowding, scanned } = notificationLimits;
const ROWS_PER_STEP = 100;

type Change = EventOf<"actor-visibility.changed">;
type GroupChange = EventOf<"group-visibility.changed">;

/** Charges the work to the user who caused it. If their quota is spent, queues the event again for the next minute. */
export async function withinPayersQuota(
  ctx: Context,
  event: Change | GroupChange | EventOf<"notifications.crowded" | "muting.changed">,
  work: () => Promise<void>,
): Promise<void> {
  if (!event.payer) return work();
  if (await onUsersBehalf(ctx, event.payer, work)) return;
  await schedule(ctx, [{ ...event, hops: nextHop(event.hops ?? 0) }], secondsLeftInMinute(Date.now()));
}

const isPostOfActor = (each: Pick<Activity, "type" | "postId">): boolean =>
  each.postId !== undefined && !isAggregated(each);

/** A notification's key does not say whose thread a reply is in. */
const isReply = (each: Pick<Activity, "type" | "postId">): boolean =>
  each.postId !== undefined && isPostOfActor(each) && kindOf(each.postId) === "reply";

async function reviewList(
  ctx: CountContext,
  { user, payer }: Change | GroupChange,
  isConcerned: (notification: StoredNotification) => boolean,
): Promise<void> {
  const stored = await listNotifications(ctx, user, { limit: scanned }, Date.now());
  const concerned = stored.filter(isConcerned);
  const oldest = concerned.at(-1);
  if (!oldest) return;
  await signalNotifications(ctx, user, async () => {
    const state = await readListTop(ctx, user);
    return concerned.some((each) => isUnread(each, state));
  });
  if (stored.length > crowding.hidden || concerned.some(isFullAggregate))
    await parkHidden(ctx, { user, through: positionOf(oldest), payer });
}

async function reviewParked(ctx: Context, change: Change): Promise<void> {
  const { user, actor, threads, parkedAfter, hops = 0 } = change;
  const { items, last } = await listParked(ctx, user, { actor, after: parkedAfter, limit: ROWS_PER_STEP });
  const others = threads && !parkedAfter ? (await listParked(ctx, user, { limit: ROWS_PER_STEP })).items : [];
  await unparkShown(ctx, [
    ...items,
    ...others.filter((activity) => activity.actor !== actor && isReply(activity)),
  ]);
  if (last) await schedule(ctx, [{ ...change, parkedAfter: last, hops: nextHop(hops) }]);
}

export function reviewActor(ctx: CountContext, change: Change): Promise<void> {
  const { actor, threads } = change;
  const isConcerned = (each: StoredNotification): boolean =>
    threads
      ? isReply(each) || (isPostOfActor(each) && each.actors.includes(actor))
      : each.actors.includes(actor);
  return withinPayersQuota(ctx, change, async () => {
    if (!change.parkedAfter) await reviewList(ctx, change, isConcerned);
    await reviewParked(ctx, change);
  });
}

/** For a change that is not about one actor. Parked rows are sorted by actor, so this goes through all of them. */
export async function reviewAllParked(
  ctx: Context,
  change: GroupChange | EventOf<"muting.changed">,
  isConcerned: (activity: Activity) => boolean,
): Promise<void> {
  const { user, parkedAfter, hops = 0 } = change;
  const { items, last } = await listParked(ctx, user, { after: parkedAfter, limit: ROWS_PER_STEP });
  // A step that finds nothing is too cheap to be charged, but a long chain of them is not cheap.
  if (last) chargeUnits(quotas.plainUnits + 1);
  await unparkShown(ctx, items.filter(isConcerned));
  if (last) await schedule(ctx, [{ ...change, parkedAfter: last, hops: nextHop(hops) }]);
}

export async function reviewGroup(ctx: CountContext, change: GroupChange): Promise<void> {
  const { group, asAdmin, parkedAfter } = change;
  if (!asAdmin && isOpenGroup(await getGroup(ctx, group))) return;
  const isConcerned = ({ postId, groupId }: Pick<Activity, "postId" | "groupId">): boolean =>
    (postId ? groupOf(postId) : groupId) === group;
  await withinPayersQuota(ctx, change, async () => {
    if (!parkedAfter) await reviewList(ctx, change, isConcerned);
    await reviewAllParked(ctx, change, isConcerned);
  });
}

export function parkCrowdedList(ctx: CountContext, task: EventOf<"notifications.crowded">): Promise<void> {
  return withinPayersQuota(ctx, task, () => parkHidden(ctx, task));
}

/** A new follow can reveal notifications only if the followee has ever kept anything to their followers. */
export async function reviewFollow(ctx: CountContext, follower: UserKey, followee: UserKey): Promise<void> {
  const account = await getAccount(ctx, followee, "strong");
  if (!isPresent(account) || !(account.private || account.openedAt || account.hasFollowersOnlyPosts)) return;
  await reviewActor(ctx, {
    type: "actor-visibility.changed",
    user: follower,
    actor: followee,
    threads: true,
    payer: follower,
  });
}

async function listActivities(
  ctx: Context,
  { actor, activities, after }: EventOf<"suspension.changed">,
): Promise<{ items: Activity[]; last?: string }> {
  if (activities === "follows") {
    const { items, last } = await listRelations(ctx, actor, "follow", { after, limit: ROWS_PER_STEP });
    return { items: items.flatMap(activitiesOfFollow).filter((activity) => activity.actor === actor), last };
  }
  if (activities === "memberships") {
    const { items, last } = await listSponsored(ctx, actor, { after, limit: ROWS_PER_STEP });
    const requests = after ? [] : requestedGroupsOf(await getOwnGroups(ctx, actor));
    const memberships = await getMemberships(ctx, [
      ...items,
      ...requests.map((group) => ({ user: actor, group })),
    ]);
    return { items: memberships.flatMap(activitiesOfMembership), last };
  }
  const rows = await listReactionRows(ctx, actor, ROWS_PER_STEP, after);
  return { items: rows.flatMap(activitiesOfReaction), last: rows.at(ROWS_PER_STEP - 1)?.sk };
}

/**
 * Queues a review for each user notified by one page of the actor's follows, reactions or memberships. Their posts need
 * none, since a suspension rewrites each of them.
 */
export async function reviewSuspension(ctx: Context, walk: EventOf<"suspension.changed">): Promise<void> {
  const { actor, hops = 0 } = walk;
  const { items, last } = await listActivities(ctx, walk);
  const recipients = new Set(
    items.filter((activity) => expiryOf(activity) > Date.now()).map(({ recipient }) => recipient),
  );
  await schedule(ctx, [
    ...[...recipients].map((user): QueuedEvent => ({ type: "actor-visibility.changed", user, actor })),
    ...(last ? [{ ...walk, after: last, hops: nextHop(hops) }] : []),
  ]);
}
