import { path } from "../address.ts";
import { newIdempotencyKey } from "../idempotency.ts";
import type { Pager } from "../pager.ts";
import type {
  CallOptions,
  CreateOptions,
  ListOptions,
  NewPost,
  Post,
  PostEdit,
  PostList,
  RepliesOptions,
  ThreadPage,
  UserPostsOptions,
} from "../types.ts";
import { Methods } from "./methods.ts";

export interface CreatePostOptions extends CreateOptions {
  /** Called if the server has only queued the post, which then cannot be read for a short while. */
  readonly onQueued?: () => void;
}

export class PostMethods extends Methods {
  createPost(body: NewPost, { idempotencyKey, ...options }: CreatePostOptions = {}): Promise<Post> {
    const headers = { "idempotency-key": idempotencyKey ?? newIdempotencyKey() };
    return this.http.call("POST", "/v1/posts", { ...options, body, headers });
  }

  getPost(postId: string, options?: CallOptions): Promise<Post> {
    return this.http.call("GET", path`/v1/posts/${postId}`, options);
  }

  /** From 1 to 100 posts, in the order asked. Those that are deleted or hidden are left out. */
  getPosts(postIds: readonly string[], options?: CallOptions): Promise<PostList> {
    return this.http.call("GET", "/v1/posts", { ...options, query: { ids: postIds } });
  }

  /** Takes the new text, or the fields to change. */
  editPost(postId: string, edit: string | PostEdit, options?: CallOptions): Promise<Post> {
    const body = typeof edit === "string" ? { text: edit } : edit;
    return this.http.call("PATCH", path`/v1/posts/${postId}`, { ...options, body });
  }

  deletePost(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/posts/${postId}`, { ...options, doneIf: ["not_found"] });
  }

  listReplies(postId: string, options?: RepliesOptions): Pager<ThreadPage> {
    return this.list(path`/v1/posts/${postId}/replies`, options);
  }

  listAncestors(postId: string, options?: ListOptions): Pager<ThreadPage> {
    return this.list(path`/v1/posts/${postId}/ancestors`, options);
  }

  /** For the author of the thread's first post. Then only they and the reply's writer see it. */
  hideReply(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("POST", path`/v1/posts/${postId}/hide`, options);
  }

  unhideReply(postId: string, options?: CallOptions): Promise<void> {
    return this.http.call("DELETE", path`/v1/posts/${postId}/hide`, options);
  }

  listUserPosts(userId: string, options?: UserPostsOptions): Pager<PostList> {
    return this.list(path`/v1/users/${userId}/posts`, options);
  }

  listHashtagPosts(tag: string, options?: ListOptions): Pager<PostList> {
    return this.list(path`/v1/hashtags/${tag}/posts`, options);
  }
}
