import type { StoredNotification } from "../../contract/domain-events.ts";
import { authorOf, type UserKey } from "../../contract/ids.ts";
import type { AggregatedType } from "../../contract/notifications.ts";
import type { StoredPost } from "../../posts/store/post.ts";
import { rangeCountOf } from "../counts/count-store.ts";
import { populationOf } from "../counts/member-store.ts";
import { recentMembersOf } from "../counts/totals.ts";

/** The one notification for all of a post's likes, or reposts. It is built from the count's fields on the post. */
export function aggregateOf(post: StoredPost, type: AggregatedType): StoredNotification | undefined {
  const total = rangeCountOf(post, populationOf(type, post.id), "");
  const recent = recentMembersOf(total);
  if (post.deleted || !recent[0]) return undefined;
  return {
    type,
    postId: post.id,
    recipient: authorOf(post.id),
    actors: recent.map(({ member }) => member),
    at: recent[0].madeAt,
    countsRecipient: total.countHasAuthor ?? false,
  };
}

/** When one of the aggregate's actors liked or reposted the post. */
export function timeOfActor(post: StoredPost, type: AggregatedType, actor: UserKey): number | undefined {
  const recent = recentMembersOf(rangeCountOf(post, populationOf(type, post.id), ""));
  return recent.find(({ member }) => member === actor)?.madeAt;
}
