import { z } from "zod";
import { timelineQuery } from "../posts.ts";
import type { Route } from "../route.ts";
import { discoveryRoutes } from "./discovery.ts";
import { groupRoutes } from "./groups.ts";
import { byPost } from "./params.ts";
import { peopleRoutes } from "./people.ts";
import { pinRoutes } from "./pins.ts";
import { postRoutes } from "./posts.ts";
import { threadRoutes } from "./threads.ts";

export const PUBLIC_API_PATH = "/v1/public";
export const POST_PAGE_PATH = "/p";

/** The longest that an answer of these routes may be served from a cache. */
export const PUBLIC_CACHE_SECONDS = 30;

/** A body that is an HTML document, and not JSON. */
export const htmlPage = z.string();

const forAnyone = { servedBy: "public-api", access: "public" } as const;

/** The route under `/v1/public` that takes and answers what a signed-in one does. */
function twinOf<const Twin extends Route>(
  twin: Twin,
): Omit<Twin, "servedBy" | "access" | "path" | "summary" | "problems"> &
  typeof forAnyone &
  Pick<Route, "path" | "summary" | "problems"> {
  return {
    ...twin,
    ...forAnyone,
    path: twin.path.replace("/v1", PUBLIC_API_PATH),
    summary: `${twin.summary}, signed out`,
    problems: [...(twin.problems ?? []), "rate_limited"],
  };
}

/** The routes that a stack has only with the prop `publicReads`, by their OpenAPI operation ids. */
export const publicRoutes = {
  getPublicPost: twinOf(postRoutes.getPost),
  listPublicReplies: twinOf(threadRoutes.listReplies),
  listPublicAncestors: twinOf(threadRoutes.listAncestors),
  getPublicUser: twinOf(peopleRoutes.getUser),
  getPublicUserByHandle: twinOf(peopleRoutes.getUserByHandle),
  listPublicUserPosts: twinOf({ ...postRoutes.listUserPosts, query: timelineQuery }),
  listPublicHashtagPosts: twinOf(postRoutes.listHashtagPosts),
  getPublicGroup: twinOf(groupRoutes.getGroup),
  listPublicGroupPosts: twinOf(groupRoutes.listGroupPosts),
  explorePublic: twinOf(discoveryRoutes.explore),
  listPublicUserPins: twinOf(pinRoutes.listUserPins),
  listPublicGroupPins: twinOf(pinRoutes.listGroupPins),
  getPostPage: {
    ...forAnyone,
    method: "GET",
    path: `${POST_PAGE_PATH}/{post_id}`,
    summary: "Read a post as a web page, for a shared link",
    params: byPost,
    responses: { 200: htmlPage, 404: htmlPage },
    problems: ["rate_limited"],
  },
} as const satisfies Record<string, Route>;
