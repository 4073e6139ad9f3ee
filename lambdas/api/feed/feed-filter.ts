import { authorOf } from "../../contract/ids.ts";
import type { Feed } from "../../feed/home/feed.ts";
import { isAuthorOnly } from "../../posts/store/post.ts";
import type { VisiblePost } from "../../reading/filter.ts";
import { repostFilter } from "../../reading/reposts.ts";

/** Whether the post, or the one that it reposts, is in no home feed but another user's. */
function isKeptToAnother({ item: { post, viewer, original } }: VisiblePost): boolean {
  const shown = post.repostOf && original ? original.item.post : post;
  return isAuthorOnly(shown) && authorOf(shown.id) !== viewer;
}

/** False for what a home feed leaves out though the viewer may see it, reposts aside. */
export function belongsInFeed(visible: VisiblePost): boolean {
  const { relationships, mutedByWord } = visible.item;
  // A view has no muted author, but a group brings in anybody's posts.
  return !relationships.has("mute") && !mutedByWord && !isKeptToAnother(visible);
}

/** Picks the posts of one page of a home feed. Call it once for each post, in page order. */
export function feedFilter(feed: Feed, earlier?: string): (post: VisiblePost) => boolean {
  const passesAsRepost = repostFilter(feed.sources, earlier);
  return (post) => belongsInFeed(post) && passesAsRepost(post);
}
