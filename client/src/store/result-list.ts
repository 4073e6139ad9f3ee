import type { FanfareClient } from "../client.ts";
import type { AnyPage, Pager } from "../pager.ts";
import type { ListOptions, Post, RecommendedPost } from "../types.ts";
import { loadPosts } from "./load-posts.ts";
import type { ListState } from "./paged-list.ts";
import { type Ids, PostList, type Shared } from "./post-list.ts";
import { idsOf } from "./timeline.ts";

type Reason = RecommendedPost["reason"];

interface ResultSource {
  open(options: ListOptions): Pick<Pager<AnyPage<Post & { reason?: Reason }>>, "page">;
  /** Whether a post that was listed is still to be shown. */
  keeps?(post: Post): boolean;
}

/**
 * A list that the server would order differently if it were asked again, such as For You or a search. When it goes
 * stale, its posts are read again by their ids and keep their places. Only `refresh` asks for new ones.
 */
export class ResultList extends PostList<ListState<Post>> {
  private readonly reasons = new Map<string, Reason | undefined>();

  constructor(
    shared: Shared,
    private readonly client: FanfareClient,
    private readonly source: ResultSource,
  ) {
    super(shared, "results");
  }

  /** Why a post is in For You. */
  reasonFor(postId: string): Reason | undefined {
    return this.reasons.get(postId);
  }

  protected async readPage(cursor: string | undefined, options: ListOptions): Promise<AnyPage<string>> {
    const askedAt = performance.now();
    const page = await this.source.open(options).page(cursor);
    // A reason belongs to this list, and not to the copy that all lists share.
    for (const { post_id, reason } of page.items) this.reasons.set(post_id, reason);
    this.cache.remember(
      page.items.map(({ reason: _, ...post }) => post),
      askedAt,
    );
    return { ...page, items: idsOf(page.items) };
  }

  protected override checkItems(loaded: Ids, signal: AbortSignal): Promise<void> {
    return loadPosts(this.client, this.cache, loaded, { signal });
  }

  protected derive(): ListState<Post> {
    const state = this.ids.getState();
    const posts = state.items.flatMap((postId) => this.cache.get(postId) ?? []);
    return { ...state, items: posts.filter((post) => this.source.keeps?.(post) ?? true) };
  }
}
