import { newToken } from "../../accounts/activity/head.ts";
import type { EventOf, StoredNotification } from "../../contract/domain-events.ts";
import type { PushMessage } from "../../contract/push.ts";
import { isAggregated, notificationOfOne } from "../../engagement/notifications/notification.ts";
import { groupBy, inParallel } from "../../platform/batching.ts";
import { sendsPushes } from "../../platform/config.ts";
import type { Context } from "../../platform/context.ts";
import { type Device, mayHaveDevices } from "../../preferences/device-store.ts";

// Pushes wait for SNS on a queue of their own, so that a failing SNS holds up nothing else.

export function queueForSns(ctx: Context, messages: readonly PushMessage[], delaySeconds = 0): Promise<void> {
  return ctx.queues.send("pushQueue", messages, delaySeconds);
}

/** Call it once they are filed. Whether each is pushed is decided later, when it is sent. */
async function queuePushes(ctx: Context, notifications: readonly StoredNotification[]): Promise<void> {
  if (!sendsPushes()) return;
  const messages = await inParallel(
    groupBy(notifications, ({ recipient }) => recipient),
    async ([user, some]) =>
      (await mayHaveDevices(ctx, user))
        ? some.map(
            (notification): PushMessage => ({ type: "push.notification", id: newToken(), notification }),
          )
        : [],
  );
  await queueForSns(ctx, messages.flat());
}

export function pushActivities(ctx: Context, { made }: EventOf<"acts.changed">): Promise<void> {
  return queuePushes(ctx, made.filter((activity) => !isAggregated(activity)).map(notificationOfOne));
}

/** A post's likes are summed about once a second, however many there are. */
export function pushAggregate(ctx: Context, { before, after }: EventOf<"group.changed">): Promise<void> {
  return queuePushes(ctx, after && after.at > (before?.at ?? 0) ? [after] : []);
}

export async function forgetDevice(
  ctx: Context,
  { token, platform }: Pick<Device, "token" | "platform">,
): Promise<void> {
  if (sendsPushes()) await queueForSns(ctx, [{ type: "push.forget", token, platform }]);
}
