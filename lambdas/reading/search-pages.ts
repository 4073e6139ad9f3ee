import { z } from "zod";
import { postId } from "../contract/fields.ts";
import { type PostId, userKeyOf } from "../contract/ids.ts";
import type { PostList } from "../contract/posts.ts";
import type { PostSearch } from "../contract/search.ts";
import { isAdmin } from "../groups/roles.ts";
import { chunk } from "../platform/batching.ts";
import { cursorCodec } from "../platform/http/cursor.ts";
import type { SearchContext } from "../search/context.ts";
import { engagementOf, FINGERPRINT_LENGTH, fingerprintOf } from "../search/document.ts";
import type { Query } from "../search/query.ts";
import type { VisiblePost } from "./filter.ts";
import { findGroup, maySeeGroupLists } from "./find-group.ts";
import { MatchFinder } from "./find-matches.ts";
import { presentPost } from "./present.ts";
import type { Viewer } from "./viewer.ts";

// `top` lists the posts with the most engagement, and then all the others by time, which is all that `latest` does.
// Engagement changes during a scroll, so it cannot be a position. The cursor holds the posts that were ranked instead.

/** As many fingerprints as a cursor has room for. */
const MAX_RANKED = 200;

const positionSchema = z.object({
  /** The fingerprints of the posts that have been ranked, joined. */
  seen: z.string().max(MAX_RANKED * FINGERPRINT_LENGTH),
  isRanking: z.boolean(),
  before: postId.optional(),
});

type Position = z.output<typeof positionSchema>;

interface Page {
  readonly posts: VisiblePost[];
  readonly next?: Position;
}

const idOf = ({ item }: VisiblePost): PostId => item.post.id;

async function pageAt(finder: MatchFinder, position: Position, limit: number): Promise<Page> {
  const earlier = chunk([...position.seen], FINGERPRINT_LENGTH).map((each) => each.join(""));
  const room = position.isRanking ? Math.min(limit, MAX_RANKED - earlier.length) : 0;
  const { posts: ranked } = await finder.find({ by: "engagement", seen: earlier, count: room });
  // The index knows only each post's tier.
  ranked.sort((a, b) => engagementOf(b.item.post) - engagementOf(a.item.post));
  const seen = [...earlier, ...ranked.map(idOf).map(fingerprintOf)];

  // One post more than fits tells whether the list goes on. Asking the engine that would count hidden posts.
  const after = position.before && { id: position.before };
  const rest = await finder.find({ by: "time", seen, after, count: limit - ranked.length + 1 });
  const others = rest.posts.slice(0, limit - ranked.length);
  const posts = [...ranked, ...others];
  if (others.length === rest.posts.length && !rest.stopped) return { posts };
  const before = rest.stopped ? rest.stopped.after?.id : others.map(idOf).at(-1);
  return { posts, next: { seen: seen.join(""), isRanking: ranked.length === limit && !before, before } };
}

/** A search in a group is empty for a viewer who may know of the group and no more. */
export async function readSearch(
  ctx: SearchContext,
  viewer: Viewer,
  query: Query,
  { q, order, author_id, group_id, limit, cursor }: PostSearch,
): Promise<PostList> {
  const cursors = cursorCodec(positionSchema, JSON.stringify([viewer.key, q, order, author_id, group_id]));
  const position = cursor === undefined ? { seen: "", isRanking: order === "top" } : cursors.decode(cursor);
  const group = group_id === undefined ? undefined : await findGroup(viewer, group_id);
  if (group && !maySeeGroupLists(viewer, group)) return { items: [], next_cursor: null };

  const finder = new MatchFinder(ctx, viewer, {
    query,
    viewer: viewer.key,
    author: author_id === undefined ? undefined : userKeyOf(author_id),
    group: group && { id: group.item.group.id, isAdmin: isAdmin(group.item.role) },
  });
  const [isFilled, { posts, next }] = await Promise.all([
    ctx.isIndexFilled(),
    pageAt(finder, position, limit),
  ]);
  return {
    items: posts.map(presentPost),
    next_cursor: next ? cursors.seal(next) : null,
    partial: !isFilled || viewer.posts.partial || undefined,
  };
}
