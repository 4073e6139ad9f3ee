import { digest } from "../../contract/ids.ts";
import { type NotificationType, notificationLimits } from "../../contract/notifications.ts";
import { asOneLine, isBlank } from "../../contract/visible-text.ts";
import { causeOf, isAggregated } from "../../engagement/notifications/notification.ts";
import { isSecretGroup } from "../../groups/group.ts";
import type { VisibleNotification } from "../../reading/filter.ts";
import { actorCountOf, shownNameOf } from "../../reading/present.ts";
import { isOpenToAll } from "../../reading/visibility.ts";

// Pure functions that say what a push shows. It passes through Apple or Google, and appears on a locked screen.

export interface Push {
  readonly title: string;
  readonly body: string;
  /** A post's text, of which as much as fits follows the body. */
  readonly excerpt?: string;
  readonly badge: number;
  /** A later push with the same key replaces this one on the device. */
  readonly collapseKey: string;
  /** FCM takes only strings. */
  readonly data: Readonly<Record<string, string | undefined>>;
}

export interface Recipient {
  readonly userId: string;
  readonly unreadCount: number;
}

const COLLAPSE_KEY_LENGTH = 22;

/** The title names the actor. The compiler asks for a new type's sentence. */
const sentences: Record<NotificationType, (group: string) => string> = {
  like: () => "Liked your post",
  repost: () => "Reposted your post",
  reply: () => "Replied to you",
  quote: () => "Quoted your post",
  mention: () => "Mentioned you",
  follow: () => "Followed you",
  follow_request: () => "Asked to follow you",
  follow_accepted: () => "Accepted your request to follow",
  group_request: (group) => `Asked to join ${group}`,
  group_invitation: (group) => `Invited you to ${group}`,
  group_accepted: (group) => `Accepted your request to join ${group}`,
};

function titleOf(visible: VisibleNotification): string {
  const [actor] = visible.item.actors;
  const name = actor ? shownNameOf(actor.item.account) : "New notification";
  const others = actorCountOf(visible) - 1;
  return others > 0 ? `${name} and ${others.toLocaleString("en")} ${others > 1 ? "others" : "other"}` : name;
}

function excerptOf({ item: { notification, post } }: VisibleNotification): string | undefined {
  if (!post || isAggregated(notification)) return undefined;
  const { text, contentWarning } = post.item.post;
  return isOpenToAll(post.item) && !contentWarning && !isBlank(text) ? asOneLine(text) : undefined;
}

function groupNameOf({ item: { group } }: VisibleNotification): string {
  return group && !isSecretGroup(group.item.group) ? group.item.group.name : "a group";
}

function framing(
  { userId, unreadCount }: Recipient,
  cause: string,
  data: Push["data"],
): Omit<Push, "title" | "body"> {
  return {
    badge: unreadCount,
    collapseKey: digest(cause, COLLAPSE_KEY_LENGTH),
    data: { ...data, user_id: userId, unread_count: String(unreadCount) },
  };
}

export function pushOf(visible: VisibleNotification, recipient: Recipient): Push {
  const { notification, actors } = visible.item;
  return {
    title: titleOf(visible),
    body: sentences[notification.type](groupNameOf(visible)),
    excerpt: excerptOf(visible),
    ...framing(recipient, causeOf(notification), {
      type: notification.type,
      post_id: notification.postId,
      group_id: notification.groupId,
      actor_id: actors[0]?.item.account.userId,
    }),
  };
}

export function summaryOf(recipient: Recipient): Push {
  const { unreadCount, userId } = recipient;
  const orMore = unreadCount < notificationLimits.unreadCount ? "" : " or more";
  return {
    title: "New notifications",
    body: `You have ${unreadCount}${orMore} unread`,
    ...framing(recipient, `summary ${userId}`, { type: "summary" }),
  };
}
