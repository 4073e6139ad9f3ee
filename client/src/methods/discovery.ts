import { path } from "../address.ts";
import type { Pager } from "../pager.ts";
import type {
  CallOptions,
  ExploreOptions,
  ForYouPage,
  ListOptions,
  PostList,
  SearchOptions,
  TrendingOptions,
  TrendList,
} from "../types.ts";
import { Methods } from "./methods.ts";

export class DiscoveryMethods extends Methods {
  getTrending({ signal, ...query }: TrendingOptions = {}): Promise<TrendList> {
    return this.http.call("GET", "/v1/trending", { query, signal });
  }

  /** Each first page puts what was served in the last day after what was not. */
  getForYou(options?: ListOptions): Pager<ForYouPage> {
    return this.list("/v1/feed/for-you", options);
  }

  dismissPost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/posts/${postId}/dismiss`, options);
  }

  undismissPost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/posts/${postId}/dismiss`, options);
  }

  explore(options?: ExploreOptions): Pager<PostList> {
    return this.list("/v1/explore", options);
  }

  /** Needs a stack with `search`. Otherwise it throws `not_enabled`. */
  searchPosts(q: string, options?: SearchOptions): Pager<PostList> {
    return this.list("/v1/search/posts", options, { query: { q } });
  }
}
