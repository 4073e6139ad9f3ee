import { replyPolicy, restrictedDelivery, visibility } from "./topics/audiences.ts";
import { devices } from "./topics/devices.ts";
import { discoveryTopics } from "./topics/discovery.ts";
import { edits, mediaEdits } from "./topics/edits.ts";
import { engagementTopics } from "./topics/engagement.ts";
import { feeds } from "./topics/feeds.ts";
import { groupTopics } from "./topics/groups.ts";
import { blocklist, externalIds, reports } from "./topics/moderation.ts";
import { mutingTopics } from "./topics/muting.ts";
import { notifications } from "./topics/notifications.ts";
import { pinTopics } from "./topics/pins.ts";
import { privacy } from "./topics/privacy.ts";
import { profiles } from "./topics/profiles.ts";
import { reposts } from "./topics/reposts.ts";
import { threads } from "./topics/threads.ts";

/**
 * A topic's `operations` touch the same user, post or row. Each is tried alone, against the others, and against
 * the `rivals` that the topic names from elsewhere. A pair with one of them also gets the topic's `needs`,
 * `observations` and `sequel`, and its `facts` say how needs are met. If a topic is `inGroup`, so is the subject.
 * Its `subject` has further options for that post.
 */
export const topics = [
  feeds,
  edits,
  mediaEdits,
  threads,
  reposts,
  profiles,
  privacy,
  notifications,
  reports,
  blocklist,
  externalIds,
  visibility,
  replyPolicy,
  restrictedDelivery,
  ...groupTopics,
  ...engagementTopics,
  ...pinTopics,
  ...discoveryTopics,
  ...mutingTopics,
  devices,
];

/**
 * `needs` says which facts must hold beforehand, and `authors` for which kinds of author, besides an ordinary
 * one, its pairs are run again. One that is a `rivalOnly` makes the same calls as others, so against a rival it
 * is not struck itself.
 */
export const operations = Object.assign(
  { nothing: { steps: [], rivalOnly: true } },
  ...topics.map((topic) => topic.operations),
);

export function topicsOf({ first, other }) {
  return topics.filter((topic) => first in topic.operations || other in topic.operations);
}

export function isSwept(first, other) {
  if (other === "nothing") return first !== other;
  const meetIn = (topic) =>
    [first, other].every((name) => name in topic.operations || topic.rivals?.includes(name));
  return !operations[first].rivalOnly && topicsOf({ first, other }).some(meetIn);
}
