import { path } from "../address.ts";
import type { Pager } from "../pager.ts";
import type {
  CallOptions,
  ExploreOptions,
  Group,
  Health,
  ListOptions,
  Post,
  PostList,
  RepliesOptions,
  ThreadPage,
  TimelineOptions,
  User,
} from "../types.ts";
import { Methods } from "./methods.ts";

const ANONYMOUS = { isAnonymous: true };

export class PublicMethods extends Methods {
  getHealth(options?: CallOptions): Promise<Health> {
    return this.http.call("GET", "/health", options);
  }

  /** Like the other `Public` methods, it sends no token, and needs a stack with `publicReads`. */
  getPublicPost(postId: string, options?: CallOptions): Promise<Post> {
    return this.http.call("GET", path`/v1/public/posts/${postId}`, { ...options, ...ANONYMOUS });
  }

  listPublicReplies(postId: string, options?: RepliesOptions): Pager<ThreadPage> {
    return this.list(path`/v1/public/posts/${postId}/replies`, options, ANONYMOUS);
  }

  listPublicAncestors(postId: string, options?: ListOptions): Pager<ThreadPage> {
    return this.list(path`/v1/public/posts/${postId}/ancestors`, options, ANONYMOUS);
  }

  getPublicUser(userId: string, options?: CallOptions): Promise<User> {
    return this.http.call("GET", path`/v1/public/users/${userId}`, { ...options, ...ANONYMOUS });
  }

  getPublicUserByHandle(handle: string, options?: CallOptions): Promise<User> {
    return this.http.call("GET", path`/v1/public/handles/${handle}`, { ...options, ...ANONYMOUS });
  }

  listPublicUserPosts(userId: string, options?: TimelineOptions): Pager<PostList> {
    return this.list(path`/v1/public/users/${userId}/posts`, options, ANONYMOUS);
  }

  listPublicHashtagPosts(tag: string, options?: ListOptions): Pager<PostList> {
    return this.list(path`/v1/public/hashtags/${tag}/posts`, options, ANONYMOUS);
  }

  getPublicGroup(groupId: string, options?: CallOptions): Promise<Group> {
    return this.http.call("GET", path`/v1/public/groups/${groupId}`, { ...options, ...ANONYMOUS });
  }

  listPublicGroupPosts(groupId: string, options?: ListOptions): Pager<PostList> {
    return this.list(path`/v1/public/groups/${groupId}/posts`, options, ANONYMOUS);
  }

  listPublicUserPins(userId: string, options?: ListOptions): Pager<PostList> {
    return this.list(path`/v1/public/users/${userId}/pins`, options, ANONYMOUS);
  }

  listPublicGroupPins(groupId: string, options?: ListOptions): Pager<PostList> {
    return this.list(path`/v1/public/groups/${groupId}/pins`, options, ANONYMOUS);
  }

  explorePublic(options?: ExploreOptions): Pager<PostList> {
    return this.list("/v1/public/explore", options, ANONYMOUS);
  }
}
