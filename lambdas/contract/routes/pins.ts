import { pageQuery } from "../fields.ts";
import { postList } from "../posts.ts";
import type { Route } from "../route.ts";
import { byGroup, byPost, byUser } from "./params.ts";

const forUsers = { servedBy: "posts-api", access: "user" } as const;
const change = {
  ...forUsers,
  path: "/v1/posts/{post_id}/pin",
  params: byPost,
  responses: { 204: null },
} as const;
const list = {
  ...forUsers,
  method: "GET",
  query: pageQuery,
  responses: { 200: postList },
  problems: ["not_found"],
} as const;

export const pinRoutes = {
  pinPost: {
    ...change,
    method: "POST",
    summary: "Pin a post to its author's profile, or to its group",
    problems: ["not_found", "forbidden", "limit_reached"],
  },
  unpinPost: { ...change, method: "DELETE", summary: "Unpin a post", problems: ["not_found", "forbidden"] },
  listUserPins: {
    ...list,
    path: "/v1/users/{user_id}/pins",
    summary: "List a user's pinned posts",
    params: byUser,
  },
  listGroupPins: {
    ...list,
    path: "/v1/groups/{group_id}/pins",
    summary: "List a group's pinned posts",
    params: byGroup,
  },
} as const satisfies Record<string, Route>;
