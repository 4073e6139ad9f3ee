import type { PageQuery } from "../contract/fields.ts";
import { AFTER_ALL_POSTS, type PostId } from "../contract/ids.ts";
import type { PostList } from "../contract/posts.ts";
import type { Context } from "../platform/context.ts";
import { bestEffort } from "../platform/degrade.ts";
import { cursorCodec } from "../platform/http/cursor.ts";
import { Merge } from "../platform/paging/merge.ts";
import { type Entry, positionOf, type Source } from "../platform/paging/source.ts";
import { EVERYTHING, positionSchema } from "../platform/paging/span.ts";
import { filterPosts, type VisiblePost } from "./filter.ts";
import { loadPosts } from "./load-posts.ts";
import { presentPost } from "./present.ts";
import type { Viewer } from "./viewer.ts";

const MAX_REFILLS = 5;
const MAX_STRIDE = 100;

export interface FilledPage {
  readonly posts: VisiblePost[];
  /** Every entry that was considered, shown or not. */
  readonly entries: Entry[];
  /** Where the list goes on, or null at its end. */
  readonly next: string | null;
}

interface Filling {
  readonly merge: Merge;
  readonly limit: number;
  /** For a list that leaves out some of what the viewer may see. It is asked about each post once, in order. */
  readonly belongs?: (post: VisiblePost) => boolean;
}

/** Chooses, loads and filters, again and again until the page is full, the merge ends or the refills run out. */
export async function fillPage(
  ctx: Context,
  viewer: Viewer,
  { merge, limit, belongs = () => true }: Filling,
): Promise<FilledPage> {
  const posts: VisiblePost[] = [];
  const entries: Entry[] = [];
  let wanted = limit;
  for (let refill = 0; refill <= MAX_REFILLS && posts.length < limit && !merge.done; refill++) {
    const chosen = await merge.take(wanted);
    const loaded = await loadPosts(
      ctx,
      viewer,
      chosen.map(({ id }) => id),
    );
    const shown = filterPosts(loaded).filter(belongs);
    entries.push(...chosen);
    posts.push(...shown);
    if (chosen.length < wanted) break;
    // A run of hidden posts is likely to go on, so read more next time.
    wanted = shown.length === 0 ? Math.min(MAX_STRIDE, 4 * wanted) : limit - posts.length;
  }
  if (posts.length > limit) {
    const kept = entries.slice(0, 1 + entries.findIndex(({ id }) => id === posts[limit - 1]?.item.post.id));
    return { posts: posts.slice(0, limit), entries: kept, next: kept.map(positionOf).at(-1) ?? null };
  }
  return { posts, entries, next: merge.done ? null : merge.position };
}

interface PostListing extends Pick<Filling, "belongs"> {
  /** Names the list, for its cursors. */
  readonly name: string;
  readonly sources: readonly Source[];
  /** Is told which of the entries that the page passed are deleted, so that the list can drop them. */
  readonly prune?: (deleted: PostId[]) => Promise<unknown>;
}

export async function pageOfPosts(
  ctx: Context,
  viewer: Viewer,
  { name, sources, belongs, prune }: PostListing,
  { limit, cursor }: PageQuery,
): Promise<PostList> {
  const cursors = cursorCodec(positionSchema, `${name} ${viewer.key}`);
  const before = cursor === undefined ? AFTER_ALL_POSTS : cursors.decode(cursor);
  const merge = new Merge(sources, { ...EVERYTHING, before });
  const { posts, entries, next } = await fillPage(ctx, viewer, { merge, limit, belongs });
  if (prune) {
    const deleted = entries.map(({ id }) => id).filter((id) => viewer.posts.foundDead(id));
    await bestEffort("prune a list", prune(deleted));
  }
  const write = next === posts.at(-1)?.item.post.id ? cursors.encode : cursors.seal;
  return {
    items: posts.map(presentPost),
    next_cursor: next && write(next),
    partial: viewer.posts.partial || merge.stalled || undefined,
  };
}
