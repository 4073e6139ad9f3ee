import { userKeyOf } from "../../contract/ids.ts";
import { publicRoutes } from "../../contract/routes/public.ts";
import { readUser, readUserByHandle } from "../../reading/find-user.ts";
import { readGroup, readGroupPosts } from "../../reading/group-pages.ts";
import { readGroupPins, readUserPins } from "../../reading/pin-pages.ts";
import { concealInList, concealInPost, concealInThread } from "../../reading/signed-out.ts";
import { readExplore } from "../discovery/explore.ts";
import { readHashtagPosts } from "../posts/list-hashtag-posts.ts";
import { readPost, readUserPosts } from "../posts/read-posts.ts";
import { readAncestors, readReplies } from "../threads/list-threads.ts";
import { publicEndpoint } from "./public-endpoint.ts";

/** Each runs the read of its signed-in twin. */
export const publicReads = [
  publicEndpoint(publicRoutes.getPublicPost, async (viewer, { params }) => ({
    status: 200,
    body: await concealInPost(viewer, await readPost(viewer, params.post_id)),
  })),
  publicEndpoint(publicRoutes.listPublicReplies, async (viewer, { params, query }) => ({
    status: 200,
    body: await concealInThread(viewer, params.post_id, await readReplies(viewer, params.post_id, query)),
  })),
  publicEndpoint(publicRoutes.listPublicAncestors, async (viewer, { params, query }) => ({
    status: 200,
    body: await concealInThread(viewer, params.post_id, await readAncestors(viewer, params.post_id, query)),
  })),
  publicEndpoint(publicRoutes.getPublicUser, async ({ ctx, relationships }, { params }) => ({
    status: 200,
    body: await readUser(ctx, relationships, params.user_id),
  })),
  publicEndpoint(publicRoutes.getPublicUserByHandle, async ({ ctx, relationships }, { params }) => ({
    status: 200,
    body: await readUserByHandle(ctx, relationships, params.handle),
  })),
  publicEndpoint(publicRoutes.listPublicUserPosts, async (viewer, { params, query }) => ({
    status: 200,
    body: await concealInList(viewer, await readUserPosts(viewer, userKeyOf(params.user_id), query)),
  })),
  publicEndpoint(publicRoutes.listPublicHashtagPosts, async (viewer, { params, query }) => ({
    status: 200,
    body: await concealInList(viewer, await readHashtagPosts(viewer, params.tag, query)),
  })),
  publicEndpoint(publicRoutes.listPublicUserPins, async (viewer, { params, query }) => ({
    status: 200,
    body: await concealInList(viewer, await readUserPins(viewer, userKeyOf(params.user_id), query)),
  })),
  publicEndpoint(publicRoutes.listPublicGroupPins, async (viewer, { params, query }) => ({
    status: 200,
    body: await concealInList(viewer, await readGroupPins(viewer, params.group_id, query)),
  })),
  publicEndpoint(publicRoutes.getPublicGroup, async (viewer, { params }) => ({
    status: 200,
    body: await readGroup(viewer, params.group_id),
  })),
  publicEndpoint(publicRoutes.listPublicGroupPosts, async (viewer, { params, query }) => ({
    status: 200,
    body: await concealInList(viewer, await readGroupPosts(viewer, params.group_id, query)),
  })),
  publicEndpoint(publicRoutes.explorePublic, async (viewer, { query }, ctx) => ({
    status: 200,
    body: await concealInList(viewer, await readExplore(ctx, viewer, query)),
  })),
];
