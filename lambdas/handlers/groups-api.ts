import { joinGroup, leaveGroup, removeGroupMember, setGroupMember } from "../api/groups/change-members.ts";
import { createGroup, deleteGroup, updateGroup } from "../api/groups/manage-groups.ts";
import {
  getGroup,
  listGroupMembers,
  listGroupPosts,
  listMyGroups,
  searchGroups,
} from "../api/groups/read-groups.ts";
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
  createGroup,
  getGroup,
  updateGroup,
  deleteGroup,
  searchGroups,
  listMyGroups,
  listGroupPosts,
  joinGroup,
  leaveGroup,
  listGroupMembers,
  setGroupMember,
  removeGroupMember,
]);
