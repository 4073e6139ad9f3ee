import { path } from "../address.ts";
import type { Pager } from "../pager.ts";
import type { CallOptions, ListOptions, PostList, UserList } from "../types.ts";
import { Methods } from "./methods.ts";

export class ReactionMethods extends Methods {
  likePost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/posts/${postId}/like`, options);
  }

  unlikePost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/posts/${postId}/like`, options);
  }

  repostPost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/posts/${postId}/repost`, options);
  }

  unrepostPost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/posts/${postId}/repost`, options);
  }

  listLikers(postId: string, options?: ListOptions): Pager<UserList> {
    return this.list(path`/v1/posts/${postId}/likes`, options);
  }

  listReposters(postId: string, options?: ListOptions): Pager<UserList> {
    return this.list(path`/v1/posts/${postId}/reposts`, options);
  }

  listMyLikes(options?: ListOptions): Pager<PostList> {
    return this.list("/v1/me/likes", options);
  }
}
