import type { EventOf, StoredNotification } from "../../contract/domain-events.ts";
import type { UserKey } from "../../contract/ids.ts";
import { groupOf, groupsOf } from "../../contract/ids.ts";
import { notificationLimits } from "../../contract/notifications.ts";
import { countParked } from "../../engagement/counts/member-checks.ts";
import type { CountContext } from "../../engagement/counts/recount.ts";
import { activitiesOfReaction } from "../../engagement/notifications/activities.ts";
import { reactionOfActivity } from "../../engagement/notifications/current-activities.ts";
import {
  dependsOnGroup,
  isAggregated,
  isFullAggregate,
  latestActivityOf,
  positionOf,
  wholeActivityOf,
} from "../../engagement/notifications/notification.ts";
import { listNotifications, notificationKey } from "../../engagement/notifications/notification-store.ts";
import { parkActivities } from "../../engagement/notifications/parked-store.ts";
import { getReactionRows } from "../../engagement/reactions/reaction-store.ts";
import { signalNotifications } from "../../feed/live/signals.ts";
import { getGroups } from "../../groups/group-store.ts";
import { getRoles } from "../../groups/membership-store.ts";
import { inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import { withStrongReads } from "../../platform/dynamodb/strong-reads.ts";
import { nextHop, schedule } from "../../platform/messaging/tasks.ts";
import { filterGroups } from "../../reading/filter.ts";
import { visibleNotifications } from "../../reading/find-notifications.ts";
import { NotificationLoader } from "../../reading/load-notifications.ts";
import { mutedAmong } from "../../reading/muted-notifications.ts";

// A request reads only so far into a list, so notifications that the user may not see must not pile up in it. A few are
// left for `maySee` to hide on each read. Where there are more, they are parked: moved out of the list.

const { crowding, scanned, unreadCount } = notificationLimits;

export type FindHidden = (notifications: readonly StoredNotification[]) => Promise<StoredNotification[]>;

/** Finds the likes and reposts of one user's posts in groups whose lists they may no longer see. */
async function shutOutAmong(
  ctx: Context,
  notifications: readonly StoredNotification[],
): Promise<StoredNotification[]> {
  const candidates = notifications.filter(dependsOnGroup);
  if (!candidates[0]) return [];
  const ids = groupsOf(candidates.flatMap(({ postId }) => postId ?? []));
  const [groups, roles] = await Promise.all([
    getGroups(ctx, ids, "strong"),
    getRoles(ctx, candidates[0].recipient, ids),
  ]);
  const facts = ids.map((id) => ({ group: groups.get(id), role: roles.get(id) }));
  const open = filterGroups(facts, new Set(), "group-lists").map(({ item }) => item.group.id);
  return candidates.filter(({ postId }) => !open.some((id) => postId && id === groupOf(postId)));
}

/** Nothing would unpark acceptances when an account is restored. Only the user's own requests cause them anyway. */
const dependsOnActor = ({ type }: StoredNotification): boolean => type !== "follow_accepted";

/** Finds the notifications that a user has muted or may not see. A liked post is their own, so `maySee` need not load it. */
export function hiddenFinder(ctx: Context, user: UserKey): FindHidden {
  const loader = new NotificationLoader(withStrongReads(ctx), user);
  return async (all) => {
    const muted = await mutedAmong(loader, all);
    const notifications = all.filter((each) => !muted.has(each) && dependsOnActor(each));
    const judged = notifications.map((each) => (isAggregated(each) ? { ...each, postId: undefined } : each));
    const shown = new Set((await visibleNotifications(loader, judged)).map(({ item }) => item.notification));
    const shutOut = await shutOutAmong(ctx, notifications);
    const unseen = notifications.filter((_, n) => !shown.has(judged[n] as StoredNotification));
    return all.filter((each) => muted.has(each) || shutOut.includes(each) || unseen.includes(each));
  };
}

/** Finds one user's aggregates that are hidden whoever their actors are. */
async function wholesAmong(
  ctx: Context,
  notifications: readonly StoredNotification[],
): Promise<StoredNotification[]> {
  const aggregates = notifications.filter(isAggregated);
  if (!aggregates[0]) return [];
  const [muted, shutOut] = await Promise.all([
    mutedAmong(new NotificationLoader(withStrongReads(ctx), aggregates[0].recipient), aggregates),
    shutOutAmong(ctx, aggregates),
  ]);
  return aggregates.filter((each) => muted.has(each) || shutOut.includes(each));
}

/** An aggregate is parked by removing the times from its actors' member rows. Its next count then finds older actors. */
export async function park(ctx: CountContext, notifications: readonly StoredNotification[]): Promise<void> {
  const singles = notifications.filter((each) => !isAggregated(each));
  // Parking these by their actors would go on through every like that the post has.
  const wholes = await wholesAmong(ctx, notifications);
  const reactions = notifications
    .filter((each) => !wholes.includes(each))
    .flatMap((aggregate) =>
      aggregate.actors.flatMap(
        (actor) => reactionOfActivity({ ...latestActivityOf(aggregate), actor }) ?? [],
      ),
    );
  const rows = (await getReactionRows(ctx, reactions)).filter((row) => activitiesOfReaction(row).length > 0);
  // Write the parked rows first, or the row checks would restore what is deleted next.
  await parkActivities(ctx, [
    ...singles.map(latestActivityOf),
    ...wholes.map(wholeActivityOf),
    ...rows.flatMap(activitiesOfReaction),
  ]);
  await ctx.core.deleteAll([...singles, ...wholes].map(notificationKey));
  await inParallel(rows, (row) => countParked(ctx, row));
}

/**
 * Parks hidden notifications that crowd a list, and full aggregates whose actors are all hidden. It reads down to the
 * position `through` or a full page of shown entries, whichever is first, and on for as long as the list is crowded.
 */
export async function parkHidden(
  ctx: CountContext,
  task: Omit<EventOf<"notifications.crowded">, "type">,
): Promise<void> {
  const { user, through, hops = 0 } = task;
  const findHidden = hiddenFinder(ctx, user);
  let { below } = task;
  let [shown, parked, hasMore] = [0, 0, true];
  for (let read = 0; hasMore && read < scanned; read += crowding.among) {
    const run = await listNotifications(ctx, user, { below, limit: crowding.among }, Date.now());
    const hidden = await findHidden(run);
    const isCrowded = hidden.length > crowding.hidden;
    await park(ctx, isCrowded ? hidden : hidden.filter(isFullAggregate));
    shown += run.length - hidden.length;
    parked += isCrowded ? hidden.length : 0;
    below = run.map(positionOf).at(-1) ?? "";
    hasMore = run.length === crowding.among && (isCrowded || (below > through && shown < unreadCount));
  }
  if (hasMore) await schedule(ctx, [{ ...task, type: "notifications.crowded", below, hops: nextHop(hops) }]);
  // This many hidden rows may have kept the unread count from reaching every unread one.
  if (parked > scanned - unreadCount) await signalNotifications(ctx, user);
}
