import { path } from "../address.ts";
import type { Pager } from "../pager.ts";
import type { CallOptions, LikeOptions, ListOptions, PostList, UserList } from "../types.ts";
import { Methods } from "./methods.ts";

export class ReactionMethods extends Methods {
  /** Liking again changes the kind. */
  likePost(postId: string, { reaction, ...options }: LikeOptions = {}): Promise<void> {
    const body = reaction === undefined ? undefined : { reaction };
    return this.http.call("POST", path`/v1/posts/${postId}/like`, { ...options, body });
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

  bookmarkPost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/posts/${postId}/bookmark`, options);
  }

  unbookmarkPost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/posts/${postId}/bookmark`, options);
  }

  listBookmarks(options?: ListOptions): Pager<PostList> {
    return this.list("/v1/me/bookmarks", options);
  }

  /** A group's post is pinned to its group, by an admin. Any other is pinned to its author's profile. */
  pinPost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/posts/${postId}/pin`, options);
  }

  unpinPost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/posts/${postId}/pin`, options);
  }

  listUserPins(userId: string, options?: ListOptions): Pager<PostList> {
    return this.list(path`/v1/users/${userId}/pins`, options);
  }

  listGroupPins(groupId: string, options?: ListOptions): Pager<PostList> {
    return this.list(path`/v1/groups/${groupId}/pins`, options);
  }

  /** Takes the indexes of the poll's options, from 0, and replaces an earlier vote. */
  vote(postId: string, choices: readonly number[], options?: CallOptions): Promise<void> {
    return this.http.call("PUT", path`/v1/posts/${postId}/vote`, { ...options, body: { choices } });
  }

  withdrawVote(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/posts/${postId}/vote`, options);
  }
}
