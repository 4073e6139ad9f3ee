import { z } from "zod";
import { idempotencyKey, pageQuery } from "../fields.ts";
import { limits } from "../limits.ts";
import { newPost, post, postEdit, postList, postsQuery, userPostsQuery } from "../posts.ts";
import type { Route } from "../route.ts";
import { byPost, byTag, byUser } from "./params.ts";

const forUsers = { servedBy: "posts-api", access: "user" } as const;

export const postRoutes = {
  createPost: {
    ...forUsers,
    method: "POST",
    path: "/v1/posts",
    summary: "Create a post",
    headers: z.object({ "idempotency-key": idempotencyKey.optional() }),
    body: newPost,
    serverFields: ["created_at", "external_id"],
    responses: { 201: post, 202: post },
    problems: [
      "invalid_media",
      "idempotency_conflict",
      "not_found",
      "forbidden",
      "blocked",
      "replies_closed",
      "content_refused",
    ],
  },
  getPost: {
    ...forUsers,
    method: "GET",
    path: "/v1/posts/{post_id}",
    summary: "Read a post",
    params: byPost,
    responses: { 200: post },
    problems: ["not_found"],
  },
  getPosts: {
    ...forUsers,
    method: "GET",
    path: "/v1/posts",
    summary: "Read several posts, leaving out those that the caller may not see",
    query: postsQuery,
    responses: { 200: postList },
  },
  editPost: {
    ...forUsers,
    method: "PATCH",
    path: "/v1/posts/{post_id}",
    summary: "Edit one of the caller's posts",
    params: byPost,
    body: postEdit,
    bodyBytes: limits.editBodyBytes,
    responses: { 200: post },
    problems: ["not_found", "forbidden", "blocked", "invalid_media", "poll_is_fixed", "content_refused"],
  },
  deletePost: {
    ...forUsers,
    method: "DELETE",
    path: "/v1/posts/{post_id}",
    summary: "Delete one of the caller's posts, or as an admin a post of their group",
    params: byPost,
    responses: { 204: null },
    problems: ["not_found", "forbidden"],
  },
  listUserPosts: {
    ...forUsers,
    method: "GET",
    path: "/v1/users/{user_id}/posts",
    summary: "List a user's posts, newest first",
    params: byUser,
    query: userPostsQuery,
    responses: { 200: postList },
    problems: ["not_found"],
  },
  listHashtagPosts: {
    ...forUsers,
    method: "GET",
    path: "/v1/hashtags/{tag}/posts",
    summary: "List a hashtag's posts, newest first",
    params: byTag,
    query: pageQuery,
    responses: { 200: postList },
  },
} as const satisfies Record<string, Route>;
