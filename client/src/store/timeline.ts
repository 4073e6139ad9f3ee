import type { AnyPage, Pager } from "../pager.ts";
import type { FeedPage, ListOptions, Post } from "../types.ts";
import type { Topic } from "./freshness.ts";
import type { ListState } from "./paged-list.ts";
import { LONG_AGO } from "./post-cache.ts";
import { type Ids, PostList, type Shared } from "./post-list.ts";

/** What a timeline's `save` gives. It is JSON. */
export interface SavedTimeline {
  readonly posts: readonly Post[];
}

export interface Restorable {
  readonly saved?: SavedTimeline;
}

interface TimelineSource {
  readonly topic: Topic;
  /** It keeps the server's order. Otherwise it is newest first. */
  readonly isRanked?: boolean;
  open(options: ListOptions): Pager<FeedPage>;
  /** Whether one of the user's own posts belongs here. */
  belongs(post: Post): boolean;
  /** Whether a post that was listed is still to be shown. */
  keeps?(post: Post): boolean;
}

/** How far a ranked post may have slipped and still keep its place. */
const RANK_SLACK = 40;

/** A newer post has a greater id. */
export function newestFirst(ids: readonly string[]): string[] {
  return [...new Set(ids)].sort().reverse();
}

export const idsOf = (posts: readonly Post[]): string[] => posts.map((post) => post.post_id);

/** A list of posts as an app shows it, with the user's own posts, likes, edits and deletes in it at once. */
export abstract class BaseTimeline<State extends ListState<Post>> extends PostList<State> {
  protected pollCursor?: string;

  constructor(
    shared: Shared,
    protected readonly source: TimelineSource,
    { posts }: SavedTimeline = { posts: [] },
  ) {
    super(shared, source.topic, idsOf(posts));
    if (posts.length > 0) shared.cache.remember(posts, LONG_AGO);
  }

  save(): SavedTimeline {
    return { posts: this.getState().items };
  }

  protected async readPage(cursor: string | undefined, options: ListOptions): Promise<AnyPage<string>> {
    const askedAt = performance.now();
    const page = await this.source.open(options).page(cursor);
    this.cache.remember(page.items, askedAt);
    if (!cursor) this.pollCursor = page.poll_cursor;
    return { ...page, items: idsOf(page.items) };
  }

  protected override hasReached(read: Ids, loaded: Ids): boolean {
    if (!this.source.isRanked) return read.some((postId) => loaded.every((id) => postId <= id));
    return read.length >= loaded.length + RANK_SLACK || loaded.every((postId) => read.includes(postId));
  }

  protected listState(): ListState<Post> {
    const state = this.ids.getState();
    const listed = new Set(state.items);
    const own = newestFirst(this.ownIds(this.source.belongs)).filter(this.inLoadedRange());
    const ids = [...own.filter((postId) => !listed.has(postId)), ...state.items];
    const ordered = this.source.isRanked ? ids : newestFirst(ids);
    const posts = ordered.flatMap((postId) => this.cache.get(postId) ?? []);
    return { ...state, items: posts.filter((post) => this.source.keeps?.(post) ?? true) };
  }

  /** A post that is older than all that are loaded is left for a later page to bring. */
  protected inLoadedRange(): (postId: string) => boolean {
    const { items, cursor } = this.ids.getState();
    const oldest = cursor && !this.source.isRanked ? newestFirst(items).pop() : undefined;
    return (postId) => postId >= (oldest ?? "");
  }
}

export class Timeline extends BaseTimeline<ListState<Post>> {
  protected derive(): ListState<Post> {
    return this.listState();
  }
}

export function pinsList(shared: Shared, open: TimelineSource["open"]): Timeline {
  return new Timeline(shared, { topic: "pins", isRanked: true, open, belongs: () => false });
}
