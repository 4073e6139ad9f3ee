import { pageQuery } from "../fields.ts";
import { repliesQuery, thread } from "../posts.ts";
import type { Route } from "../route.ts";
import { byPost } from "./params.ts";

const onPost = { servedBy: "posts-api", access: "user", params: byPost } as const;

export const threadRoutes = {
  listReplies: {
    ...onPost,
    method: "GET",
    path: "/v1/posts/{post_id}/replies",
    summary: "List a post's direct replies, oldest first",
    query: repliesQuery,
    responses: { 200: thread },
  },
  listAncestors: {
    ...onPost,
    method: "GET",
    path: "/v1/posts/{post_id}/ancestors",
    summary: "List a post's ancestors, nearest first",
    query: pageQuery,
    responses: { 200: thread },
  },
  hideReply: {
    ...onPost,
    method: "POST",
    path: "/v1/posts/{post_id}/hide",
    summary: "Hide a reply in one of the caller's threads",
    responses: { 204: null },
    problems: ["not_found", "forbidden"],
  },
  unhideReply: {
    ...onPost,
    method: "DELETE",
    path: "/v1/posts/{post_id}/hide",
    summary: "Show a hidden reply again",
    responses: { 204: null },
    problems: ["not_found", "forbidden"],
  },
} as const satisfies Record<string, Route>;
