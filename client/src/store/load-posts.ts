import type { FanfareClient } from "../client.ts";
import type { CallOptions } from "../types.ts";
import type { PostCache } from "./post-cache.ts";

const MAX_IDS = 100;

/** Reads any number of posts into the cache, and hides those that the server no longer gives. */
export async function loadPosts(
  client: FanfareClient,
  cache: PostCache,
  postIds: readonly string[],
  options?: CallOptions,
): Promise<void> {
  for (let start = 0; start < postIds.length; start += MAX_IDS) {
    const asked = postIds.slice(start, start + MAX_IDS);
    const askedAt = performance.now();
    const { items, partial } = await client.getPosts(asked, options);
    const given = new Map(items.map((post) => [post.post_id, post]));
    // A post that a partial answer lacks may still be there.
    const known = partial ? [...given.keys()] : asked;
    cache.rememberItems(
      known.map((post_id) => ({ post_id, post: given.get(post_id) ?? null })),
      askedAt,
    );
  }
}
