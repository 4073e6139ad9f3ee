import { postList } from "../posts.ts";
import type { Route } from "../route.ts";
import { postSearch } from "../search.ts";

export const searchRoutes = {
  searchPosts: {
    method: "GET",
    path: "/v1/search/posts",
    summary: "Find posts by their words",
    servedBy: "posts-api",
    access: "user",
    query: postSearch,
    responses: { 200: postList },
    problems: ["not_found", "not_enabled"],
  },
} as const satisfies Record<string, Route>;
