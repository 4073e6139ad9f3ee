import type { Activity, Model, Post, User } from "./model.ts";
import { notificationsOf } from "./notifications.ts";
import { preferencesOf } from "./preferences.ts";
import { isPublic } from "./visibility.ts";

/** The user's activities that their list shows as unread. */
export function unreadActivitiesOf(model: Model, user: User): Activity[] {
  const unread = notificationsOf(model, user).filter((entry) => entry.unread);
  return [...(model.activities.get(user)?.values() ?? [])].filter(({ type, actor, post, group }) =>
    unread.some(
      (entry) =>
        entry.type === type && entry.post === post && entry.group === group && entry.actors.includes(actor),
    ),
  );
}

/** The tokens to which an activity is pushed when it becomes unread. */
export function tokensToPush(model: Model, user: User, { type }: Activity): string[] {
  return preferencesOf(model, user).push[type] === false ? [] : model.devices.from(user);
}

/** Whether a push may hold the post's text. Apple and Google carry it, and a locked screen shows it. */
export function mayPushText(model: Model, post: Post): boolean {
  return isPublic(model, post) && !post.contentWarning;
}

/** A like or a repost that is not a post's first joins a notification, which is pushed again only now and then. */
export function mayBeThinnedOut(model: Model, { type, actor, post }: Activity): boolean {
  if (!post || (type !== "like" && type !== "repost")) return false;
  const activities = [...(model.activities.get(post.author)?.values() ?? [])];
  return activities.some((other) => other.type === type && other.post === post && other.actor !== actor);
}
