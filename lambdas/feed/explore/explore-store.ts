import type { WrittenRow } from "../../contract/domain-events.ts";
import { fold } from "../../contract/folding.ts";
import { authorOf, createdAtOf, digest, type PostId } from "../../contract/ids.ts";
import { sortableTime } from "../../contract/sortable-time.ts";
import { inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import { isAmongKeys, type Key } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import { pathOf, SHARDS } from "../../platform/dynamodb/key-ranges.ts";
import { ttlAt } from "../../platform/dynamodb/table.ts";
import { type PostBody, postsById, type StoredPost } from "../../posts/store/post.ts";
import { getPosts } from "../../posts/store/post-store.ts";
import {
  EXPLORE_WINDOW_MS,
  levelOf,
  POPULAR_WINDOW_MS,
  POPULARITY_HALF_LIFE_MS,
  type PopularPost,
  popularityOf,
} from "./popularity.ts";

// A popular post has one row in each of its lists for each doubling of its engagement. A rise only adds a row, which
// costs half of what moving one would. The keys follow from the post alone, so any other change can remove them all.

/** A list is sharded by author, so that no author's posts can fill more than an eighth of what is read. */
export const exploreKeys = keyFormat("explore#{list}#{shard}", "{rank:time}#{level}#{id:post}");

/** One read unit's worth. */
const ROWS_PER_SHARD = 60;

/** A shard's top is crowded if fewer of its rows than this are of posts that are new enough for explore. */
const MIN_RECENT_ROWS = 10;
const ROWS_PAST_A_CROWD = 1000;

interface ExploreRow extends Key {
  readonly engagedAt: number;
}

export interface ExploreFilters {
  readonly country?: string;
  readonly category?: string;
}

/** A hash, so that keys have a fixed length and hold no user's text. */
export function exploreListOf({ country = "", category = "" }: ExploreFilters): string {
  return digest(JSON.stringify([country, fold(category)]), 14);
}

/** The lists that a post belongs in: at most four. */
export function exploreListsOf({ geo, category }: PostBody): string[] {
  const country = geo?.country;
  return [...new Set([{}, { country }, { category }, { country, category }].map(exploreListOf))];
}

/** A post that is too old to be read has none. Its rows expire. */
export function exploreRowsOf(post: StoredPost): Key[] {
  const { id } = post;
  const popularity = createdAtOf(id) > Date.now() - POPULAR_WINDOW_MS && popularityOf(post);
  if (!popularity || post.deleted) return [];
  const shard = pathOf(authorOf(id), 1);
  const levels = Array.from({ length: levelOf(popularity.engagement) }, (_, n) => n + 1);
  return exploreListsOf(post).flatMap((list) =>
    levels.map((level) => {
      // A doubling is worth one half-life, so this order never changes as time passes.
      const rank = sortableTime(createdAtOf(id) + level * POPULARITY_HALF_LIFE_MS);
      return exploreKeys.keyOf({ list, shard, rank, level, id });
    }),
  );
}

const postIdOf = (row: Key): PostId => exploreKeys.parse(row).id;

/** The written rows that disagree with their posts. One that is missing comes with its post. */
export async function wrongExploreRows(
  ctx: Context,
  written: readonly WrittenRow[],
): Promise<{ row: WrittenRow; post?: StoredPost }[]> {
  const posts = await getPosts(ctx, written.map(postIdOf), "strong");
  const isWanted = isAmongKeys(posts.flatMap(exploreRowsOf));
  const byId = postsById(posts);
  return written
    .filter((row) => row.present !== isWanted(row))
    .map((row) => ({ row, post: row.present ? undefined : byId.get(postIdOf(row)) }));
}

export async function correctExploreRows(ctx: Context, written: readonly WrittenRow[]): Promise<void> {
  const wrong = await wrongExploreRows(ctx, written);
  const missing = wrong.flatMap(({ row: { pk, sk }, post }) => {
    if (!post) return [];
    const ttl = ttlAt(createdAtOf(post.id) + POPULAR_WINDOW_MS);
    return [{ pk, sk, kind: "explore", engagedAt: popularityOf(post)?.engagedAt, ttl }];
  });
  await ctx.core.putAndDeleteAll(
    missing,
    wrong.filter(({ post }) => !post).map(({ row }) => row),
  );
}

/** After a spike, the many rows of a few older posts can fill a shard's top. Then this reads on past them. */
async function readShard(ctx: Context, pk: string): Promise<ExploreRow[]> {
  const since = Date.now() - EXPLORE_WINDOW_MS;
  const isRecent = (row: Key): boolean => createdAtOf(postIdOf(row)) > since;
  const { items, last = "" } = await ctx.core.query<ExploreRow>(
    { pk, descending: true, limit: ROWS_PER_SHARD },
    "eventual",
  );
  const lowestRecent = sortableTime(since + POPULARITY_HALF_LIFE_MS);
  if (last <= lowestRecent || items.filter(isRecent).length >= MIN_RECENT_ROWS) return items;
  const below = { pk, between: [lowestRecent, last], descending: true, limit: ROWS_PAST_A_CROWD } as const;
  const more = (await ctx.core.query<ExploreRow>(below, "eventual")).items;
  return [...items, ...more.filter(isRecent).slice(0, ROWS_PER_SHARD)];
}

/** The top of a list, in no order. Each post has the engagement of its last doubling. */
export async function readExploreList(ctx: Context, list: string): Promise<PopularPost[]> {
  const shards = await inParallel(SHARDS, (shard) =>
    readShard(ctx, exploreKeys.partitionOf({ list, shard })),
  );
  const posts = new Map<PostId, PopularPost>();
  for (const row of shards.flat()) {
    const { id, level } = exploreKeys.parse(row);
    // A post's highest level comes first.
    if (!posts.has(id)) posts.set(id, { id, engagement: 2 ** Number(level), engagedAt: row.engagedAt });
  }
  return [...posts.values()];
}
