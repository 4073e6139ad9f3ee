import type { StoredNotification } from "../contract/domain-events.ts";
import { digest, type UserKey } from "../contract/ids.ts";
import { pushLimits } from "../contract/push.ts";
import { causeOf, positionOf } from "../engagement/notifications/notification.ts";
import type { Context } from "../platform/context.ts";
import { type Key, when } from "../platform/dynamodb/expressions.ts";
import { keyFormat } from "../platform/dynamodb/key-format.ts";
import { type Consistency, ttlAt } from "../platform/dynamodb/table.ts";

// What has lately been pushed to a user. If these items are lost, a push may be repeated, but none is missed.

const HASH_LENGTH = 11;

/** The last push for one notification, or for an aggregate in any of its states. */
export interface LastPush {
  readonly messageId: string;
  /** The time of the activity that it told of. */
  readonly at: number;
  readonly actorCount: number;
  readonly sentAt: number;
}

interface WindowItem {
  /** Hashes of the window's pushes. Counting them instead would count a retry twice. */
  readonly pushes?: ReadonlySet<string>;
  /** The id of the message that will send its summary. */
  readonly summaryId?: string;
}

export const lastPushKeys = keyFormat("pushes#{user:user}", "last#{hash}");
export const pushWindowKeys = keyFormat("pushes#{user:user}", "window#{end}");

function lastPushKey(notification: StoredNotification): Key {
  return lastPushKeys.keyOf({
    user: notification.recipient,
    hash: digest(causeOf(notification), HASH_LENGTH),
  });
}

export function getLastPush(ctx: Context, notification: StoredNotification): Promise<LastPush | undefined> {
  return ctx.feed.get(lastPushKey(notification), "strong");
}

/** False if another message has claimed a push for it since `last` was read. */
export function claimPush(
  ctx: Context,
  notification: StoredNotification,
  last: LastPush | undefined,
  next: LastPush,
): Promise<boolean> {
  const item = { ...lastPushKey(notification), ...next, ttl: ttlAt(next.at + pushLimits.maxAgeMs) };
  const { messageId } = last ?? next;
  return ctx.feed.put(
    item,
    when`attribute_not_exists(#pk) OR #messageId IN (${messageId}, ${next.messageId})`,
  );
}

export function windowEndOf(now: number): number {
  return now - (now % pushLimits.windowMs) + pushLimits.windowMs;
}

/** Counts a push towards its user's limit. False if the window is full. */
export async function countPush(
  ctx: Context,
  notification: StoredNotification,
  end: number,
): Promise<boolean> {
  const hash = digest(positionOf(notification), HASH_LENGTH);
  const item = await ctx.feed.update(pushWindowKeys.keyOf({ user: notification.recipient, end }), {
    add: { pushes: new Set([hash]) },
    set: { ttl: ttlAt(end + pushLimits.maxAgeMs) },
    condition: when`attribute_not_exists(#pushes) OR size(#pushes) < ${pushLimits.perWindow} OR contains(#pushes, ${hash})`,
  });
  return item !== undefined;
}

export async function getSummaryId(
  ctx: Context,
  user: UserKey,
  end: number,
  consistency: Consistency,
): Promise<string | undefined> {
  return (await ctx.feed.get<WindowItem>(pushWindowKeys.keyOf({ user, end }), consistency))?.summaryId;
}

/** The first to be saved for a full window stays. */
export async function saveSummaryId(
  ctx: Context,
  user: UserKey,
  end: number,
  summaryId: string,
): Promise<void> {
  const condition = when`attribute_exists(#pk) AND attribute_not_exists(#summaryId)`;
  await ctx.feed.update(pushWindowKeys.keyOf({ user, end }), { set: { summaryId }, condition });
}
