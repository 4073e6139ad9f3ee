import type { Activity, StoredNotification } from "../../contract/domain-events.ts";
import type { UserKey } from "../../contract/ids.ts";
import { type GroupId, groupOf, isPostId } from "../../contract/ids.ts";
import {
  type AggregatedType,
  aggregatedTypes,
  membershipTypes,
  notificationLimits,
} from "../../contract/notifications.ts";
import { sortableTime } from "../../contract/sortable-time.ts";

const GROUP_ID_LENGTH = 18;

const DAY_MS = 86_400_000;
const KEPT_MS = notificationLimits.keptDays * DAY_MS;

/** A notification's place in its list, as text that sorts by time. A repeated activity has the same position. */
export type Position = string;

export const POSITION_PATTERN = /^[0-9a-v]{9}#[a-z_]{1,20}#[\w-]{1,64}$/;

/** What tells a notification from its recipient's others of the same type. */
function subjectOf({ type, postId, groupId, actors: [actor] }: StoredNotification): string {
  return type === "group_request" ? `${groupId}${actor}` : (postId ?? groupId ?? actor ?? "");
}

/** The post or the group that a subject names. */
export function idsIn(type: string, subject: string): Pick<Activity, "postId" | "groupId"> {
  if (membershipTypes.some((each) => each === type))
    return { groupId: subject.slice(0, GROUP_ID_LENGTH) as GroupId };
  return { postId: isPostId(subject) ? subject : undefined };
}

export function positionOf(notification: StoredNotification): Position {
  return [sortableTime(notification.at), notification.type, subjectOf(notification)].join("#");
}

export function isAggregatedType(type: Activity["type"]): type is AggregatedType {
  return aggregatedTypes.some((each) => each === type);
}

export function isAggregated({ type }: Pick<Activity, "type">): boolean {
  return isAggregatedType(type);
}

/** An id shared by a notification and its replacement: an aggregate that has moved, or a request that was accepted. */
export function causeOf(notification: StoredNotification): string {
  const { recipient, type, groupId } = notification;
  return [
    recipient,
    isAggregated(notification) || groupId || type === "follow_accepted" ? type : "",
    subjectOf(notification),
  ].join("#");
}

/** Whether an aggregate lists as many actors as it can, in which case it may have older ones too. */
export function isFullAggregate({ actors }: StoredNotification): boolean {
  return actors.length >= notificationLimits.recentActors;
}

export function latestActivityOf({
  type,
  recipient,
  actors,
  at,
  postId,
  groupId,
}: StoredNotification): Activity {
  return { type, recipient, actor: actors[0] as UserKey, at, postId, groupId };
}

/**
 * Stands for all of a post's likes, or reposts, when they are parked as one because its author has muted them or left its
 * group. The recipient takes the actor's place. The time is rounded up, so that a busy post has one such row a day.
 */
export function wholeActivityOf({ type, recipient, postId, at }: StoredNotification): Activity {
  return { type, recipient, actor: recipient, postId, at: Math.ceil(at / DAY_MS) * DAY_MS };
}

export function isWhole({ actor, recipient }: Activity): boolean {
  return actor === recipient;
}

/** Whether it is of the likes or the reposts of a post in a group, which its author sees only while they may see the group's lists. */
export function dependsOnGroup(notification: StoredNotification): boolean {
  return (
    isAggregated(notification) &&
    notification.postId !== undefined &&
    groupOf(notification.postId) !== undefined
  );
}

export function notificationOfOne({ actor, repeated: _, ...rest }: Activity): StoredNotification {
  return { ...rest, actors: [actor] };
}

export function expiryOf({ at }: Pick<Activity, "at">): number {
  return at + KEPT_MS;
}

/** A bound that sorts below every unexpired position, and above every expired one. */
export function oldestKept(now: number): string {
  return sortableTime(now - KEPT_MS + 1);
}
