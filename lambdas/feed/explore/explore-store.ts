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

/** The top of a list, in no order. Each post has the engagement of its last doubling. */
export async function readExploreList(ctx: Context, list: string): Promise<PopularPost[]> {
  const pages = await inParallel(SHARDS, (shard) =>
    ctx.core.query<ExploreRow>(
      { pk: exploreKeys.partitionOf({ list, shard }), descending: true, limit: ROWS_PER_SHARD },
      "eventual",
    ),
  );
  const posts = new Map<PostId, PopularPost>();
  for (const row of pages.flatMap(({ items }) => items)) {
    const { id, level } = exploreKeys.parse(row);
    // A post's highest level comes first.
    if (!posts.has(id)) posts.set(id, { id, engagement: 2 ** Number(level), engagedAt: row.engagedAt });
  }
  return [...posts.values()];
}
