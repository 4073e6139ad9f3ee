import type { AnyPage } from "../pager.ts";
import type { ListOptions, Post } from "../types.ts";
import type { Freshness, Topic } from "./freshness.ts";
import { derived, type Observable } from "./observable.ts";
import { PagedList } from "./paged-list.ts";
import type { PostCache } from "./post-cache.ts";

export type Ids = readonly string[];

/** What a store shares with each of its lists of posts. */
export interface Shared {
  readonly cache: PostCache;
  readonly freshness: Freshness;
}

/** A paged list of post ids, whose state is worked out from the cache whenever either has changed. */
export abstract class PostList<State> implements Observable<State> {
  readonly getState: Observable<State>["getState"];
  readonly subscribe: Observable<State>["subscribe"];
  protected readonly cache: PostCache;
  protected readonly ids: PagedList<string>;

  constructor({ cache, freshness }: Shared, topic: Topic, items: Ids = []) {
    this.cache = cache;
    this.ids = new PagedList(
      (cursor, signal, limit) => this.readPage(cursor, { signal, limit }),
      (postId) => postId,
      {
        freshness,
        topic,
        items,
        hasReached: this.hasReached?.bind(this),
        arrange: this.arrange?.bind(this),
        checkItems: this.checkItems?.bind(this),
      },
    );
    const view = derived([this.ids, cache], () => this.derive());
    this.getState = view.getState;
    this.subscribe = view.subscribe;
  }

  /** Loads the first page, and after that the next. A failure goes in the state. */
  loadMore(): Promise<void> {
    return this.ids.loadMore();
  }

  /** Starts again from the first page. The old items stay until it has come. */
  refresh(): Promise<void> {
    return this.ids.refresh();
  }

  /** Reads all that is loaded again, in place. A failure goes in the state, and also rejects. */
  recheck(): Promise<void> {
    return this.ids.recheck();
  }

  /** Reads a page, and puts its posts in the cache. */
  protected abstract readPage(cursor: string | undefined, options: ListOptions): Promise<AnyPage<string>>;

  protected hasReached?(read: Ids, loaded: Ids): boolean;

  protected arrange?(read: Ids, loaded: Ids | undefined, askedAt: number): Ids;

  protected checkItems?(loaded: Ids, signal: AbortSignal): Promise<void>;

  protected abstract derive(): State;

  /** The user's own posts that belong here. By default, only those that may be too new for the pages to have them. */
  protected ownIds(belongs: (post: Post) => boolean, since = this.ids.readAt): string[] {
    return this.cache.ownListedAfter(since).flatMap((post) => (belongs(post) ? post.post_id : []));
  }
}
