import type { AnyPage, Pager } from "../pager.ts";
import type { ListOptions, NestedReply, Post, ThreadItem, ThreadPage } from "../types.ts";
import type { ListState } from "./paged-list.ts";
import { LONG_AGO } from "./post-cache.ts";
import { type Ids, PostList, type Shared } from "./post-list.ts";

interface ThreadSource {
  open(options: ListOptions): Pager<ThreadPage>;
  /** Reads one post into the cache. */
  loadPost(postId: string, options: ListOptions): Promise<unknown>;
  /** The post whose replies these are, if they are replies. */
  readonly parentId?: string;
}

/** A post's replies or its ancestors. An item's `post` is null where it is deleted or hidden. */
export class ThreadList extends PostList<ListState<ThreadItem>> {
  /** In a list that is two levels deep, the first replies of each item. */
  private readonly nested = new Map<string, Pick<ThreadItem, "replies_cursor"> & { ids: Ids }>();

  constructor(
    shared: Shared,
    private readonly source: ThreadSource,
  ) {
    super(shared, "threads");
  }

  protected async readPage(cursor: string | undefined, options: ListOptions): Promise<AnyPage<string>> {
    const askedAt = performance.now();
    const page = await this.source.open(options).page(cursor);
    for (const { post_id, replies, replies_cursor } of page.items)
      if (replies) this.nested.set(post_id, { ids: replies.map((reply) => reply.post_id), replies_cursor });
    this.cache.rememberItems(
      page.items.flatMap((item) => [item, ...(item.replies ?? [])]),
      askedAt,
    );
    const ids = page.items.map((item) => item.post_id);
    if (!cursor && page.next_cursor)
      await Promise.all(this.ownAfter(ids).map((postId) => this.source.loadPost(postId, options)));
    return { ...page, items: ids };
  }

  /** Only the server knows whether a deleted reply has replies of its own, so it keeps its place while it is listed. */
  protected derive(): ListState<ThreadItem> {
    const state = this.ids.getState();
    const own = [...this.ownIds(this.isReply), ...(state.cursor ? this.ownAfter(state.items) : [])];
    const ids = this.source.parentId ? [...new Set([...state.items, ...own])].sort() : state.items;
    return { ...state, items: ids.map((postId) => ({ ...this.placeOf(postId), ...this.repliesTo(postId) })) };
  }

  private placeOf(post_id: string): NestedReply {
    return { post_id, post: this.cache.get(post_id) ?? null };
  }

  /** The user's own new replies follow the first few, wherever the server would list them. */
  private repliesTo(postId: string): Pick<ThreadItem, "replies" | "replies_cursor"> {
    const { ids, replies_cursor } = this.nested.get(postId) ?? {};
    if (!ids) return {};
    const own = this.ownIds((post) => post.reply_to === postId, replies_cursor ? LONG_AGO : undefined);
    return { replies: [...new Set([...ids, ...own])].sort().map((id) => this.placeOf(id)), replies_cursor };
  }

  private readonly isReply = (post: Post): boolean => post.reply_to === this.source.parentId;

  /** The user's replies show at the foot of a long thread before the pages that hold them are loaded. */
  private ownAfter(listed: readonly string[]): string[] {
    return this.ownIds(this.isReply, LONG_AGO).filter((postId) => listed.every((id) => id < postId));
  }
}
