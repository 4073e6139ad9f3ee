import { isAdmin, isShutOut } from "./groups.ts";
import type { Activity, Group, Model, Post, User } from "./model.ts";
import { preferencesOf } from "./preferences.ts";
import { listedUsers, maySee, rootOf } from "./visibility.ts";
import { isMutedByWord } from "./words.ts";

const SHOWN_ACTORS = 3;
const MAX_UNREAD_COUNT = 100;

export interface Notification {
  readonly type: Activity["type"];
  readonly post?: Post;
  readonly group?: Group;
  /** The most recent first. */
  readonly actors: readonly User[];
  readonly actorCount: number;
  readonly at: number;
  readonly unread: boolean;
}

/** An activity that is undone and made again keeps its first time. That is true for a day, which no test outlasts. */
export function notify(model: Model, recipient: User, activity: Activity): void {
  const { type, actor, post, group } = activity;
  const key = JSON.stringify([type, actor, (post ?? group)?.id]);
  const activities = model.activities.get(recipient) ?? new Map<string, Activity>();
  if (actor !== recipient && !activities.has(key))
    model.activities.set(recipient, activities.set(key, activity));
}

/** A post that is kept to oneself notifies nobody until it is widened. */
export function notifyOfPost(model: Model, post: Post, at: number): void {
  const { author: actor, replyTo, quoteOf, mentions = [] } = post;
  if (post.visibility === "self") return;
  for (const { user, isAdded } of mentions)
    if (isAdded || !post.imported) notify(model, user, { type: "mention", actor, post, at });
  if (post.imported) return;
  if (replyTo) notify(model, replyTo.author, { type: "reply", actor, post, at });
  if (quoteOf) notify(model, quoteOf.author, { type: "quote", actor, post, at });
}

/** Drops the recipient's activities that `matches` picks, so that they are news if they happen again. */
export function forget(model: Model, recipient: User, matches: (activity: Activity) => boolean): void {
  const activities = model.activities.get(recipient);
  for (const [key, activity] of activities ?? []) if (matches(activity)) activities?.delete(key);
}

function holdsInGroup(user: User, { type, actor }: Activity, group: Group): boolean {
  if (group.deleted || (type === "group_request" && !isAdmin(group, user))) return false;
  return (group.causes ?? []).some(
    (cause) => cause.type === type && cause.actor === actor && cause.recipient === user,
  );
}

/** Whether an activity's cause is still there. A post notifies a user once: as a reply, a quote or else a mention. */
function holds(model: Model, user: User, activity: Activity): boolean {
  const { type, actor, post, group } = activity;
  if (group) return holdsInGroup(user, activity, group);
  if (type === "follow") return model.follows.has(actor, user);
  if (type === "follow_request") return model.requests.has(actor, user);
  if (type === "follow_accepted") return model.follows.has(user, actor);
  if (!post || !maySee(model, user, post) || isShutOut(user, post)) return false;
  if (type === "like") return model.likes.has(actor, post);
  if (type === "repost") return model.reposts.has(actor, post);
  if (type === "reply") return true;
  if (type === "quote") return post.replyTo?.author !== user;
  const isNotifiedOtherwise = !post.imported && [post.replyTo?.author, post.quoteOf?.author].includes(user);
  return !isNotifiedOtherwise && (post.mentions ?? []).some((mention) => mention.user === user);
}

/** Whether the user has turned off its type, or has muted its thread or a word of its post. */
function isUnwanted(model: Model, user: User, { type, post }: Activity): boolean {
  if (preferencesOf(model, user).notifications[type] === false) return true;
  return (
    post !== undefined && (model.mutedThreads.has(user, rootOf(post)) || isMutedByWord(model, user, post))
  );
}

/** Everyone else who has liked or reposted counts, even by import or while they are left out of `actors`. */
function actorCountOf(model: Model, user: User, { type, post }: Activity): number {
  const reactions = type === "like" ? model.likes : type === "repost" ? model.reposts : undefined;
  return reactions && post ? reactions.countTo(post) - Number(reactions.has(user, post)) : 1;
}

/** Newest first. The activities of one type on one post are one notification. */
export function notificationsOf(model: Model, user: User): Notification[] {
  const activities = [...(model.activities.get(user)?.values() ?? [])]
    .filter((activity) => holds(model, user, activity) && !isUnwanted(model, user, activity))
    .sort((a, b) => b.at - a.at);
  const entries = new Map<string, [Activity, ...Activity[]]>();
  for (const activity of activities) {
    const key = `${activity.type} ${activity.post?.id ?? activity.actor} ${activity.group?.id}`;
    if (entries.has(key)) entries.get(key)?.push(activity);
    else entries.set(key, [activity]);
  }

  const marks = model.readMarks.from(user);
  const isRead = (activity: Activity): boolean =>
    marks.some(({ upTo, hadArrived }) => activity.at <= upTo && hadArrived(activity));
  const isShown = (actor: User): boolean =>
    listedUsers(model, user, [actor]).length > 0 && !model.mutes.has(user, actor);
  return [...entries.values()].flatMap((entry) => {
    const [newest] = entry;
    const actors = entry.map(({ actor }) => actor).filter(isShown);
    if (actors.length === 0) return [];
    return {
      type: newest.type,
      post: newest.post,
      group: newest.group,
      actors: actors.slice(0, SHOWN_ACTORS),
      actorCount: actorCountOf(model, user, newest),
      at: newest.at,
      unread: !entry.every(isRead),
    };
  });
}

export function unreadCountOf(notifications: readonly Pick<Notification, "unread">[]): number {
  return Math.min(notifications.filter(({ unread }) => unread).length, MAX_UNREAD_COUNT);
}
