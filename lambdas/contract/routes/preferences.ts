import { z } from "zod";
import { deviceRegistration, deviceToken } from "../devices.ts";
import { preferenceLimits, preferences, preferencesUpdate } from "../preferences.ts";
import type { Route } from "../route.ts";
import { byPost } from "./params.ts";

const onPreferences = { path: "/v1/me/preferences", servedBy: "people-api", access: "user" } as const;

const onThread = {
  path: "/v1/posts/{post_id}/mute",
  servedBy: "posts-api",
  access: "user",
  params: byPost,
  responses: { 204: null },
  problems: ["not_found"],
} as const;

const onDevice = {
  path: "/v1/me/devices/{token}",
  servedBy: "people-api",
  access: "user",
  params: z.object({ token: deviceToken }),
  responses: { 204: null },
} as const;

export const preferenceRoutes = {
  getPreferences: {
    ...onPreferences,
    method: "GET",
    summary: "Read the caller's preferences",
    responses: { 200: preferences },
  },
  updatePreferences: {
    ...onPreferences,
    method: "PUT",
    summary: "Change the caller's preferences",
    body: preferencesUpdate,
    bodyBytes: preferenceLimits.bodyBytes,
    responses: { 200: preferences },
  },
  muteThread: { ...onThread, method: "POST", summary: "Mute the notifications from a post's whole thread" },
  unmuteThread: { ...onThread, method: "DELETE", summary: "Unmute a post's thread" },
  registerDevice: {
    ...onDevice,
    method: "PUT",
    summary: "Have the caller's notifications pushed to a device",
    body: deviceRegistration,
  },
  removeDevice: { ...onDevice, method: "DELETE", summary: "Stop pushing to a device" },
} as const satisfies Record<string, Route>;
