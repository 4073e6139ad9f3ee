import { z } from "zod";
import { idempotencyKey, pageQuery, userId } from "../fields.ts";
import {
  group,
  groupList,
  groupSearch,
  groupUpdate,
  member,
  memberList,
  memberQuery,
  newGroup,
  roleUpdate,
} from "../groups.ts";
import { postList } from "../posts.ts";
import type { Route } from "../route.ts";
import { byGroup } from "./params.ts";

// Ids are opaque to clients, so one of the wrong shape is a 404 like any other unknown group.

const forUsers = { servedBy: "groups-api", access: "user" } as const;
const inGroup = { ...forUsers, params: byGroup } as const;
const onMember = {
  ...forUsers,
  path: "/v1/groups/{group_id}/members/{user_id}",
  params: byGroup.extend({ user_id: userId }),
  responses: { 204: null },
} as const;
const forOperators = {
  servedBy: "admin-api",
  access: "admin",
  params: byGroup,
  problems: ["not_found"],
} as const;

export const groupRoutes = {
  createGroup: {
    ...forUsers,
    method: "POST",
    path: "/v1/groups",
    summary: "Create a group, with the caller as its owner",
    headers: z.object({ "idempotency-key": idempotencyKey.optional() }),
    body: newGroup,
    responses: { 201: group },
    problems: ["limit_reached", "idempotency_conflict", "invalid_media", "content_refused"],
  },
  searchGroups: {
    ...forUsers,
    method: "GET",
    path: "/v1/groups",
    summary: "Find groups by name",
    query: groupSearch,
    responses: { 200: groupList },
  },
  listMyGroups: {
    ...forUsers,
    method: "GET",
    path: "/v1/me/groups",
    summary: "List the caller's groups and requests, and then their invitations",
    query: pageQuery,
    responses: { 200: groupList },
  },
  getGroup: {
    ...inGroup,
    method: "GET",
    path: "/v1/groups/{group_id}",
    summary: "Read a group",
    responses: { 200: group },
    problems: ["not_found"],
  },
  updateGroup: {
    ...inGroup,
    method: "PATCH",
    path: "/v1/groups/{group_id}",
    summary: "Change a group, as one of its admins",
    body: groupUpdate,
    responses: { 200: group },
    problems: ["not_found", "forbidden", "access_cannot_widen", "invalid_media", "content_refused"],
  },
  deleteGroup: {
    ...inGroup,
    method: "DELETE",
    path: "/v1/groups/{group_id}",
    summary: "Delete a group and its posts, as one of its owners",
    responses: { 202: null },
    problems: ["not_found", "forbidden"],
  },
  listGroupPosts: {
    ...inGroup,
    method: "GET",
    path: "/v1/groups/{group_id}/posts",
    summary: "List a group's posts, newest first",
    query: pageQuery,
    responses: { 200: postList },
    problems: ["not_found"],
  },
  joinGroup: {
    ...inGroup,
    method: "POST",
    path: "/v1/groups/{group_id}/join",
    summary: "Join a group, ask to join it, or take up an invitation",
    responses: { 204: null },
    problems: ["not_found", "forbidden", "limit_reached"],
  },
  leaveGroup: {
    ...inGroup,
    method: "DELETE",
    path: "/v1/groups/{group_id}/join",
    summary: "Leave a group, withdraw a request, or decline an invitation",
    responses: { 204: null },
    problems: ["not_found", "last_owner"],
  },
  listGroupMembers: {
    ...inGroup,
    method: "GET",
    path: "/v1/groups/{group_id}/members",
    summary: "List a group's members, or the users who have one role in it",
    query: memberQuery,
    responses: { 200: memberList },
    problems: ["not_found", "forbidden"],
  },
  setGroupMember: {
    ...onMember,
    method: "PUT",
    summary: "Accept, invite or ban a user, or change a member's rank",
    body: roleUpdate,
    echoes: member,
    problems: ["not_found", "forbidden", "blocked", "last_owner"],
  },
  removeGroupMember: {
    ...onMember,
    method: "DELETE",
    summary: "Remove a member, decline a request, withdraw an invitation, or lift a ban",
    problems: ["not_found", "forbidden", "last_owner"],
  },
  inspectGroup: {
    ...forOperators,
    method: "GET",
    path: "/v1/admin/groups/{group_id}",
    summary: "Read any group",
    responses: { 200: group },
  },
  inspectGroupPosts: {
    ...forOperators,
    method: "GET",
    path: "/v1/admin/groups/{group_id}/posts",
    summary: "List any group's posts, newest first",
    query: pageQuery,
    responses: { 200: postList },
  },
  removeGroup: {
    ...forOperators,
    method: "DELETE",
    path: "/v1/admin/groups/{group_id}",
    summary: "Delete any group and its posts",
    responses: { 202: null },
  },
} as const satisfies Record<string, Route>;
