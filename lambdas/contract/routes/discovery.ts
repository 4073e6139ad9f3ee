import { exploreQuery, forYouPage } from "../discovery.ts";
import { pageQuery } from "../fields.ts";
import { postList } from "../posts.ts";
import type { Route } from "../route.ts";
import { byPost } from "./params.ts";

const forUsers = { servedBy: "feed-api", access: "user" } as const;
const dismissal = {
  ...forUsers,
  path: "/v1/posts/{post_id}/dismiss",
  params: byPost,
  responses: { 204: null },
  problems: ["not_found"],
} as const;

export const discoveryRoutes = {
  getForYou: {
    ...forUsers,
    method: "GET",
    path: "/v1/feed/for-you",
    summary: "List recent public posts that the caller is likely to want",
    query: pageQuery,
    responses: { 200: forYouPage },
    problems: ["cursor_expired"],
  },
  dismissPost: { ...dismissal, method: "POST", summary: "Keep a post out of For You, and lower its author" },
  undismissPost: { ...dismissal, method: "DELETE", summary: "Undo a dismissal" },
  explore: {
    ...forUsers,
    method: "GET",
    path: "/v1/explore",
    summary: "List the last two days' most popular posts",
    query: exploreQuery,
    responses: { 200: postList },
  },
} as const satisfies Record<string, Route>;
