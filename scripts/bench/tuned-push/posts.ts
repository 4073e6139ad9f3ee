import { envNames } from "../../../lambdas/contract/env.ts";
import { createdAtOf, type PostId } from "../../../lambdas/contract/ids.ts";
import type { Post } from "../../../lambdas/contract/posts.ts";
import { kindsOfLike, shownKind } from "../../../lambdas/contract/reactions.ts";
import { groupBy } from "../../../lambdas/platform/batching.ts";
import type { Context } from "../../../lambdas/platform/context.ts";
import { CacheConnection } from "../../../lambdas/posts/cache/valkey/connection.ts";
import { slotOf } from "../../../lambdas/posts/cache/valkey/slot-store.ts";
import { keys, type PostItem } from "./items.ts";

const cacheUrl = process.env[envNames.cacheUrl];
const cache = cacheUrl ? new CacheConnection(new URL(cacheUrl)) : undefined;
const cacheKey = (id: PostId): string => `{${slotOf(id)}}${id}`;

const kinds = kindsOfLike.parse(undefined);
const PLAIN = shownKind(kinds, undefined);
const NO_LIKES = Object.fromEntries(kinds.map((kind) => [kind, 0]));

export async function forgetCached(id: PostId): Promise<void> {
  await cache?.attempt((cluster) => cluster.del(cacheKey(id)));
}

/** From the cache, if there is one, and otherwise from the table. They come in no order. */
export async function loadPosts(ctx: Context, ids: readonly PostId[]): Promise<PostItem[]> {
  const values = await cache?.attempt((cluster) =>
    Promise.all([...groupBy(ids, slotOf).values()].map((some) => cluster.mget(some.map(cacheKey)))),
  );
  const held = (values ?? []).flat().flatMap((value): PostItem[] => (value ? [JSON.parse(value)] : []));
  const missing = ids.filter((id) => !held.some(({ sk }) => sk === id));
  const loaded = await ctx.core.getAll<PostItem>(missing.map(keys.post), "eventual");
  await cache?.attempt((cluster) =>
    Promise.all(loaded.map((post) => cluster.set(cacheKey(post.sk), JSON.stringify(post)))),
  );
  return [...held, ...loaded];
}

export function present(
  { sk, author, text, hashtags, geo, category, likes }: PostItem,
  liked: boolean,
): Post {
  return {
    post_id: sk,
    author: { user_id: author.userId, name: author.name, handle: null, avatar_url: null },
    kind: "post",
    mentions: [],
    custom: null,
    content_warning: null,
    link: null,
    poll: null,
    reply_to: null,
    root_id: null,
    quote_of: null,
    visibility: "public",
    reply_policy: "everyone",
    can_reply: true,
    restricted: false,
    group_id: null,
    group: null,
    original: null,
    reply_count: 0,
    repost_count: 0,
    reposted: false,
    bookmarked: false,
    muted: false,
    muted_by_word: false,
    hidden: false,
    text,
    hashtags,
    media: [],
    geo,
    category,
    created_at: new Date(createdAtOf(sk)).toISOString(),
    edited_at: null,
    like_count: likes,
    reactions: { ...NO_LIKES, [PLAIN]: likes },
    liked,
    my_reaction: liked ? PLAIN : null,
  };
}
