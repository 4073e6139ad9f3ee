import { isAcrossBlock } from "../accounts/graph/relationships.ts";
import { isPresent, isPrivate } from "../accounts/profiles/account.ts";
import { groupOf } from "../contract/ids.ts";
import { isOpenGroup } from "../groups/group.ts";
import { isAdmin } from "../groups/roles.ts";
import { contentOf } from "../search/content.ts";
import { originOf } from "../search/document.ts";
import type { EngineContext } from "../search/engine.ts";
import { findHits, type Hit, type HitRange, type Search } from "../search/find-hits.ts";
import { matches } from "../search/query.ts";
import { filterPosts, type VisiblePost } from "./filter.ts";
import { type LoadedPost, loadPosts } from "./load-posts.ts";
import type { Viewer } from "./viewer.ts";
import { isOpenToAll } from "./visibility.ts";

/** A request stops once it has dropped so many hits. */
const MAX_DROPPED = 500;
const MAX_SPARE_HITS = 100;

interface Matches {
  /** As many as were asked for, unless there are no more or the search stopped early. */
  readonly posts: VisiblePost[];
  /** Set if it stopped early: the last hit that it considered. */
  readonly stopped?: { readonly after?: Hit };
}

/** Turns the engine's hits into posts that one viewer may see and that still match. It serves one request. */
export class MatchFinder {
  private dropped = 0;
  private readonly closed = new Set<string>();

  constructor(
    private readonly ctx: EngineContext,
    private readonly viewer: Viewer,
    private readonly search: Search,
  ) {}

  /** It goes on until it has `count` posts, because a short page would tell the viewer that a hidden post matched. */
  async find(range: Omit<HitRange, "closed">): Promise<Matches> {
    const posts: VisiblePost[] = [];
    let { after } = range;
    while (posts.length < range.count) {
      if (this.dropped >= MAX_DROPPED) return { posts, stopped: { after } };
      // As many spare hits as have been dropped, so that a run of hidden posts takes few rounds.
      const count = range.count - posts.length + Math.min(this.dropped, MAX_SPARE_HITS);
      const hits = await findHits(this.ctx, this.search, {
        ...range,
        after,
        count,
        closed: [...this.closed],
      });
      posts.push(...(await this.load(hits)));
      if (hits.length < count) break;
      after = hits.at(-1);
    }
    return { posts: posts.slice(0, range.count) };
  }

  private async load(hits: readonly Hit[]): Promise<VisiblePost[]> {
    const ids = hits.map(({ id }) => id);
    const loaded = await loadPosts(this.ctx, this.viewer, ids);
    const kept = filterPosts(loaded).filter((post) => this.isCovered(post));
    this.dropped += hits.length - kept.length;
    for (const each of loaded.flatMap((post) => this.closedWith(post) ?? [])) this.closed.add(each);
    return kept;
  }

  /** A document may be older than an edit or a change of audience, so the post itself decides. */
  private isCovered({ item }: VisiblePost): boolean {
    const isInScope = this.search.group || item.relationships.has("self") || isOpenToAll(item);
    return Boolean(isInScope) && matches(this.search.query, contentOf(item.post));
  }

  /**
   * The origin or the group that this post shows to be hidden as a whole. The index knows of no block, and follows a
   * change of privacy one post at a time, so one account or group could otherwise fill every round.
   */
  private closedWith({ post, author, group, role, relationships }: LoadedPost): string | undefined {
    if (relationships.has("self")) return undefined;
    if (group && !this.search.group && !isOpenGroup(group)) return group.id;
    const isErased = author !== undefined && !isPresent(author);
    const isBlocked = isAcrossBlock(relationships) && !isAdmin(role);
    return isErased || isBlocked || (isPrivate(author) && !groupOf(post.id)) ? originOf(post.id) : undefined;
  }
}
