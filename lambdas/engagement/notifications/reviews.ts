import { isDeepStrictEqual } from "node:util";
import type { QueuedEvent } from "../../contract/domain-events.ts";
import type { UserKey } from "../../contract/ids.ts";
import { authorOf } from "../../contract/ids.ts";
import type { StoredPost, WrittenPost } from "../../posts/store/post.ts";
import { textsOf } from "../../posts/store/post-body.ts";
import { activitiesOfPost } from "./activities.ts";
import { expiryOf } from "./notification.ts";

/** Has the notifications that these posts caused hidden or shown again, after a change of who may see the posts. */
export function notificationReviewsOf(
  posts: readonly StoredPost[],
  payer: UserKey | undefined,
): QueuedEvent[] {
  const current = posts.flatMap(activitiesOfPost).filter((activity) => expiryOf(activity) > Date.now());
  const pairs = new Map(current.map((activity) => [`${activity.recipient} ${activity.actor}`, activity]));
  return [...pairs.values()].map(({ recipient: user, actor }) => ({
    type: "actor-visibility.changed",
    user,
    actor,
    payer,
  }));
}

/** Has a post's notifications judged by their recipients' muted words again, if an edit has changed its texts. */
export function editReviewsOf(previous: WrittenPost, post: WrittenPost): QueuedEvent[] {
  if (isDeepStrictEqual(textsOf(previous), textsOf(post))) return [];
  const recipients = activitiesOfPost(post).map(({ recipient }) => recipient);
  return recipients.length > 0
    ? [{ type: "notifying-post.edited", author: authorOf(post.id), recipients }]
    : [];
}
