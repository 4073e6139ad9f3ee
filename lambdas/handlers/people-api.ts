import { listSuggestions, searchUsers } from "../api/accounts/discovery.ts";
import { eraseMe, getMe, getUser, getUserByHandle } from "../api/accounts/profiles.ts";
import { updateMe } from "../api/accounts/update-me.ts";
import {
  acceptFollowRequest,
  blockUser,
  declineFollowRequest,
  followUser,
  muteUser,
  removeFollower,
  unblockUser,
  unfollowUser,
  unmuteUser,
} from "../api/graph/change-relations.ts";
import {
  listBlocks,
  listFollowers,
  listFollowing,
  listFollowRequests,
  listMutes,
} from "../api/graph/list-relations.ts";
import {
  getUnreadCount,
  listNotifications,
  markNotificationsRead,
} from "../api/notifications/notifications.ts";
import { registerDevice, removeDevice } from "../api/preferences/devices.ts";
import { getPreferences, updatePreferences } from "../api/preferences/preferences.ts";
import { createCleanerClient } from "../media/storage/cleaner.ts";
import { createMediaClient } from "../media/storage/media-client.ts";
import { withScreening } from "../moderation/screening.ts";
import { openContext } from "../platform/context.ts";
import { httpHandler } from "../platform/http/handler.ts";
import { withCaches } from "../posts/cache/memory/cache-context.ts";

const ctx = withCaches({
  ...withScreening(await openContext("interactive")),
  s3: createMediaClient(),
  cleaner: createCleanerClient(),
});

export const handler = httpHandler(ctx, [
  getMe,
  updateMe,
  eraseMe,
  getUser,
  getUserByHandle,
  searchUsers,
  listSuggestions,
  listFollowRequests,
  acceptFollowRequest,
  declineFollowRequest,
  removeFollower,
  followUser,
  unfollowUser,
  blockUser,
  unblockUser,
  muteUser,
  unmuteUser,
  listFollowers,
  listFollowing,
  listBlocks,
  listMutes,
  listNotifications,
  getUnreadCount,
  markNotificationsRead,
  getPreferences,
  updatePreferences,
  registerDevice,
  removeDevice,
]);
