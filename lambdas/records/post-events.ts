import { isDeepStrictEqual } from "node:util";
import type { DomainEvent, QueuedEvent } from "../contract/domain-events.ts";
import { authorOf } from "../contract/ids.ts";
import { aggregatedTypes } from "../contract/notifications.ts";
import type { Task } from "../contract/tasks.ts";
import { rangeCountOf } from "../engagement/counts/count-store.ts";
import { aggregateOf } from "../engagement/notifications/aggregates.ts";
import { notificationKey } from "../engagement/notifications/notification-store.ts";
import { editReviewsOf, notificationReviewsOf } from "../engagement/notifications/reviews.ts";
import { rootReplyRowsOf } from "../engagement/threads/root-reply-store.ts";
import { rowsToChange } from "../platform/dynamodb/derived-rows.ts";
import { groupRowsOf } from "../posts/groups/group-post-store.ts";
import { withholdsMedia } from "../posts/store/attach-media.ts";
import { attachedIdsOf, mediaLeftOutOf, mediaOf } from "../posts/store/attachments.ts";
import { mentionRowsOf } from "../posts/store/mention-store.ts";
import { isLive, type StoredPost, type WrittenPost } from "../posts/store/post.ts";
import { countsInTrends, postChangedOf } from "../posts/store/post-changed.ts";
import { rowChecks } from "./effects.ts";
import type { UpkeepMessage } from "./record-type.ts";

/** What a reply or a repost means for the post that it refers to, when it comes or goes. */
function linkEvents(post: StoredPost): QueuedEvent[] {
  if (!post.deleted && post.repostOf)
    return [
      { type: "repost.changed", reposter: authorOf(post.id), postId: post.repostOf, repostId: post.id },
    ];
  return post.replyTo ? [{ type: "reply.changed", replyId: post.id }] : [];
}

function imageAccessEvents(post: StoredPost): QueuedEvent[] {
  if (post.deleted || attachedIdsOf(post).length === 0) return [];
  return [{ type: "image-access.changed", user: authorOf(post.id), postId: post.id }];
}

function detachmentEvents(previous: WrittenPost, post: StoredPost): QueuedEvent[] {
  const paths = mediaLeftOutOf(post, mediaOf(previous));
  return paths.length > 0 ? [{ type: "images.detached", paths }] : [];
}

function creationEvents(post: StoredPost, at: number): DomainEvent[] {
  // An imported tombstone may have replies under it already.
  const links = post.replyTo ? linkEvents(post) : [];
  if (post.deleted) return links;
  // Its writer has withheld the images already, but their privacy must not rest on that alone.
  return [
    postChangedOf(post, "created", { at }),
    ...links,
    ...(withholdsMedia(post) ? imageAccessEvents(post) : []),
  ];
}

function deletionEvents(previous: WrittenPost, tombstone: StoredPost, at: number): DomainEvent[] {
  return [
    postChangedOf(tombstone, "deleted", { previous, at }),
    ...linkEvents(previous),
    ...detachmentEvents(previous, tombstone),
  ];
}

type Differs = (...fields: (keyof WrittenPost)[]) => boolean;

/** The work after a change of who may see a post. The user who made it pays, unless that was an operator or a group's admin. */
function audienceEvents(post: WrittenPost, differs: Differs): QueuedEvent[] {
  const { audienceRevision: version } = post;
  if (version !== undefined && differs("audienceRevision"))
    return [
      { type: "audience.changed", rootId: post.id, version },
      ...notificationReviewsOf([post], authorOf(post.id)),
    ];
  if (differs("hidden", "restrictedByGroup")) return notificationReviewsOf([post], undefined);
  if (differs("private")) return notificationReviewsOf([post], authorOf(post.id));
  if (differs("hiddenInThread", "restrictedByRoot"))
    return notificationReviewsOf([post], post.root && authorOf(post.root.id));
  return [];
}

/** A new count or author's card concerns no subscriber. */
function revisionEvents(previous: WrittenPost, post: WrittenPost, at: number): DomainEvent[] {
  const differs: Differs = (...fields) => fields.some((field) => previous[field] !== post[field]);
  const events: DomainEvent[] = [];
  const isEdited =
    differs("text", "custom", "editedAt", "visibility", "replyPolicy") ||
    !isDeepStrictEqual(previous.tags, post.tags);
  if (isEdited || countsInTrends(post) !== countsInTrends(previous))
    events.push(postChangedOf(post, "updated", { previous, at }));
  // These two flags may come from a walk that a later one has overtaken, so each is checked again.
  if (differs("repostsAcrossBlock") || isLive(post) !== isLive(previous)) events.push(...linkEvents(post));
  if (differs("restrictedByRoot") && rootReplyRowsOf(previous).length > 0)
    events.push(...rowChecks("root-reply", rowsToChange([], rootReplyRowsOf(post))));
  // The post's audience may have changed between an edit's copying of an image and its write.
  const hasNewMedia = mediaLeftOutOf(previous, mediaOf(post)).length > 0;
  if (hasNewMedia || withholdsMedia(post) !== withholdsMedia(previous))
    events.push(...imageAccessEvents(post));
  events.push(...editReviewsOf(previous, post));
  return [...events, ...detachmentEvents(previous, post), ...audienceEvents(post, differs)];
}

function contentEvents(previous: StoredPost | undefined, post: StoredPost, at: number): DomainEvent[] {
  if (!previous) return creationEvents(post, at);
  if (previous.deleted) return [];
  return post.deleted ? deletionEvents(previous, post, at) : revisionEvents(previous, post, at);
}

/** A post's recent likers and reposters are on the post, and make one notification each for its author. */
function aggregateEvents(previous: StoredPost | undefined, post: StoredPost): QueuedEvent[] {
  return aggregatedTypes.flatMap((type) => {
    const [before, after] = [previous && aggregateOf(previous, type), aggregateOf(post, type)];
    return isDeepStrictEqual(before, after) ? [] : [{ type: "group.changed" as const, before, after }];
  });
}

export function eventsOfPost(previous: StoredPost | undefined, post: StoredPost, at: number): DomainEvent[] {
  return [...contentEvents(previous, post, at), ...aggregateEvents(previous, post)];
}

export function repairsOfPost(post: StoredPost): UpkeepMessage[] {
  const recounts = (["likes", "reposts", "replies", "votes"] as const)
    .map((of) => ({ of, id: post.id }))
    .filter((population) => rangeCountOf(post, population, "").count)
    .map((population): Task => ({ type: "count.recount", population, path: "" }));
  const aggregates = aggregatedTypes.flatMap((type) => aggregateOf(post, type) ?? []);
  return [
    ...recounts,
    ...linkEvents(post),
    ...imageAccessEvents(post),
    // Checking these as rows that are present also checks the post against the accounts that they name.
    ...rowChecks("mention", rowsToChange([], mentionRowsOf(post))),
    ...rowChecks("root-reply", rowsToChange([], rootReplyRowsOf(post))),
    ...rowChecks("group-post", rowsToChange([], groupRowsOf(post))),
    ...rowChecks("notification", rowsToChange(aggregates.map(notificationKey), [])),
  ];
}
