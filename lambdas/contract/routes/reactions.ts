import { pageQuery } from "../fields.ts";
import { userList } from "../people.ts";
import { newVote } from "../polls.ts";
import { postList } from "../posts.ts";
import { newLike } from "../reactions.ts";
import type { Route } from "../route.ts";
import { byPost } from "./params.ts";

const forUsers = { servedBy: "posts-api", access: "user" } as const;
const reaction = { ...forUsers, params: byPost, responses: { 204: null } } as const;

export const reactionRoutes = {
  likePost: {
    ...reaction,
    method: "POST",
    path: "/v1/posts/{post_id}/like",
    summary: "Like a post, or change the kind of that like",
    body: newLike,
    bodyIsOptional: true,
    problems: ["not_found", "forbidden", "blocked"],
  },
  unlikePost: {
    ...reaction,
    method: "DELETE",
    path: "/v1/posts/{post_id}/like",
    summary: "Unlike a post",
    problems: ["not_found"],
  },
  repostPost: {
    ...reaction,
    method: "POST",
    path: "/v1/posts/{post_id}/repost",
    summary: "Repost a post",
    problems: ["not_found", "forbidden", "blocked"],
  },
  unrepostPost: {
    ...reaction,
    method: "DELETE",
    path: "/v1/posts/{post_id}/repost",
    summary: "Undo a repost",
    problems: ["not_found"],
  },
  listLikers: {
    ...forUsers,
    method: "GET",
    path: "/v1/posts/{post_id}/likes",
    summary: "List who has liked a post",
    params: byPost,
    query: pageQuery,
    responses: { 200: userList },
    problems: ["not_found"],
  },
  listReposters: {
    ...forUsers,
    method: "GET",
    path: "/v1/posts/{post_id}/reposts",
    summary: "List who has reposted a post",
    params: byPost,
    query: pageQuery,
    responses: { 200: userList },
    problems: ["not_found"],
  },
  listMyLikes: {
    ...forUsers,
    method: "GET",
    path: "/v1/me/likes",
    summary: "List the posts that the caller has liked, newest first",
    query: pageQuery,
    responses: { 200: postList },
  },
  bookmarkPost: {
    ...reaction,
    method: "POST",
    path: "/v1/posts/{post_id}/bookmark",
    summary: "Bookmark a post, privately",
    problems: ["not_found"],
  },
  unbookmarkPost: {
    ...reaction,
    method: "DELETE",
    path: "/v1/posts/{post_id}/bookmark",
    summary: "Remove a bookmark",
    problems: ["not_found"],
  },
  listBookmarks: {
    ...forUsers,
    method: "GET",
    path: "/v1/me/bookmarks",
    summary: "List the caller's bookmarks, most recently saved first",
    query: pageQuery,
    responses: { 200: postList },
  },
  vote: {
    ...reaction,
    method: "PUT",
    path: "/v1/posts/{post_id}/vote",
    summary: "Vote in a post's poll, in place of any earlier vote",
    body: newVote,
    problems: ["not_found", "forbidden", "blocked", "poll_closed"],
  },
  withdrawVote: {
    ...reaction,
    method: "DELETE",
    path: "/v1/posts/{post_id}/vote",
    summary: "Withdraw a vote",
    problems: ["not_found", "poll_closed"],
  },
} as const satisfies Record<string, Route>;
