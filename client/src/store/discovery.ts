import type { FanfareClient } from "../client.ts";
import type { ExploreOptions, ListOptions, Post, SearchOptions } from "../types.ts";
import { Optimistic } from "./optimistic.ts";
import type { Shared } from "./post-list.ts";
import { ResultList } from "./result-list.ts";

const isUnmuted = (post: Post): boolean => !post.muted && !post.muted_by_word;

/** The lists in which the user finds posts of people whom they do not follow. */
export class Discovery {
  private readonly dismissed = new Set<string>();

  private readonly dismissals = new Optimistic<boolean>({
    shown: (postId) => this.isDismissed(postId),
    show: (postId, isOn) => {
      this.dismissed[isOn ? "add" : "delete"](postId);
      this.shared.cache.announce();
    },
    send: (postId, isOn) =>
      this.shared.freshness.write("dismiss", () =>
        this.client[isOn ? "dismissPost" : "undismissPost"](postId),
      ),
  });

  constructor(
    private readonly shared: Shared,
    private readonly client: FanfareClient,
  ) {}

  forYou(): ResultList {
    const open = (options: ListOptions) => this.client.getForYou(options);
    return new ResultList(this.shared, this.client, { open, keeps: isUnmuted });
  }

  explore(filter: Pick<ExploreOptions, "country" | "category"> = {}): ResultList {
    const open = (options: ListOptions) => this.client.explore({ ...filter, ...options });
    return new ResultList(this.shared, this.client, { open, keeps: isUnmuted });
  }

  search(q: string, filter: Omit<SearchOptions, keyof ListOptions> = {}): ResultList {
    const open = (options: ListOptions) => this.client.searchPosts(q, { ...filter, ...options });
    return new ResultList(this.shared, this.client, { open });
  }

  /** A dismissed post keeps its place in the lists that are open, so that its row can offer to undo that. */
  isDismissed(postId: string): boolean {
    return this.dismissed.has(postId);
  }

  setDismissed(postId: string, isOn: boolean): Promise<void> {
    return this.dismissals.set(postId, isOn);
  }
}
