import { newToken } from "../../accounts/activity/head.ts";
import { type Account, isPresent } from "../../accounts/profiles/account.ts";
import { getAccount } from "../../accounts/profiles/account-store.ts";
import type { UserKey } from "../../contract/ids.ts";
import { notificationType } from "../../contract/notifications.ts";
import { type PushMessage, type PushMessageOf, pushLimits } from "../../contract/push.ts";
import { isAggregated } from "../../engagement/notifications/notification.ts";
import { isUnread } from "../../engagement/notifications/read-state.ts";
import { readPreferences } from "../../preferences/preferences-store.ts";
import {
  claimPush,
  countPush,
  getLastPush,
  getSummaryId,
  type LastPush,
  saveSummaryId,
  windowEndOf,
} from "../../preferences/push-log-store.ts";
import { countUnread } from "../../reading/notification-pages.ts";
import { deleteEndpoint, deliverPush } from "./deliver-push.ts";
import { findNews, type News } from "./find-news.ts";
import type { PushContext } from "./platform-application.ts";
import { pushOf, type Recipient, summaryOf } from "./push-text.ts";
import { queueForSns } from "./queue-pushes.ts";

/**
 * Nothing is pushed twice, even if it is undone and made again. An aggregate whose last push is recent and unread is
 * pushed again only when its actors have doubled, so a million likes in one window make twenty pushes.
 */
function isDue(
  { visible, at, actorCount, readState }: News,
  last: LastPush | undefined,
  now: number,
): boolean {
  const { notification } = visible.item;
  if (at <= (last?.at ?? 0)) return false;
  if (!last || !isAggregated(notification)) return true;
  const isShowing =
    last.sentAt > now - pushLimits.windowMs && isUnread({ ...notification, at: last.at }, readState);
  return !isShowing || actorCount >= 2 * last.actorCount;
}

async function recipientOf(ctx: PushContext, account: Account): Promise<Recipient> {
  return { userId: account.userId, unreadCount: await countUnread(ctx, account.key, Date.now(), account) };
}

async function queueSummary(ctx: PushContext, user: UserKey, windowEnd: number): Promise<void> {
  const id = newToken();
  const seconds = Math.max(0, Math.ceil((windowEnd - Date.now()) / 1000));
  // Send first, so that a crash cannot leave the window with the id of no message.
  await queueForSns(ctx, [{ type: "push.summary", id, user, windowEnd }], seconds);
  await saveSummaryId(ctx, user, windowEnd, id);
}

/** Whether this message is the one to push the news. If the user has had too many pushes, a summary is queued instead. */
async function winsPush(ctx: PushContext, messageId: string, news: News, now: number): Promise<boolean> {
  const { visible, at, actorCount } = news;
  const notification = { ...visible.item.notification, at };
  const last = await getLastPush(ctx, notification);
  if (last?.messageId === messageId) return true;
  if (!isDue(news, last, now)) return false;
  if (await countPush(ctx, notification, windowEndOf(now)))
    return claimPush(ctx, notification, last, { messageId, at, actorCount, sentAt: now });
  await queueSummary(ctx, notification.recipient, windowEndOf(now));
  return false;
}

async function pushNotification(
  ctx: PushContext,
  message: PushMessageOf<"push.notification">,
): Promise<void> {
  const { id, notification, retry } = message;
  const { recipient: user, type } = notification;
  const now = Date.now();
  // In a flood, this one small read is all that a notification costs here.
  if (!retry && (await getSummaryId(ctx, user, windowEndOf(now), "eventual"))) return;

  const account = await getAccount(ctx, user, "strong");
  if (!isPresent(account) || (await readPreferences(ctx, account)).pushOff?.includes(type)) return;
  const news = await findNews(ctx, account, notification);
  if (!news || news.at <= now - pushLimits.maxAgeMs || !(await winsPush(ctx, id, news, now))) return;
  await deliverPush(ctx, account, message, pushOf(news.visible, await recipientOf(ctx, account)));
}

async function pushSummary(ctx: PushContext, message: PushMessageOf<"push.summary">): Promise<void> {
  const { id, user, windowEnd } = message;
  const [account, chosenId = id] = await Promise.all([
    getAccount(ctx, user, "strong"),
    getSummaryId(ctx, user, windowEnd, "strong"),
  ]);
  if (!isPresent(account) || chosenId !== id || windowEnd <= Date.now() - pushLimits.maxAgeMs) return;
  const [{ pushOff = [] }, recipient] = await Promise.all([
    readPreferences(ctx, account),
    recipientOf(ctx, account),
  ]);
  if (recipient.unreadCount > 0 && notificationType.options.some((type) => !pushOff.includes(type)))
    await deliverPush(ctx, account, message, summaryOf(recipient));
}

export function runPushMessage(ctx: PushContext, message: PushMessage): Promise<void> {
  switch (message.type) {
    case "push.notification":
      return pushNotification(ctx, message);
    case "push.summary":
      return pushSummary(ctx, message);
    case "push.forget":
      return deleteEndpoint(ctx, message);
  }
}
