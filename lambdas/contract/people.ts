import { z } from "zod";
import { bio, customData, handle, label, listOf, mediaId, pageQuery } from "./fields.ts";
import { image } from "./media.ts";

// A separate schema, so that the OpenAPI document can refer to it as nullable.
const avatar = z.object(image.shape).meta({ id: "Avatar" });

export const userCard = z
  .object({
    user_id: z.string(),
    name: z.string(),
    handle: z.string().nullable(),
    avatar_url: z.string().nullable(),
    following: z.boolean().optional().describe("In a list of users: whether the viewer follows this one."),
    requested: z.boolean().optional().describe("In a list of users: whether the viewer has asked to follow."),
    reaction: z.string().optional().describe("In a list of a post's likers: the kind of their like."),
  })
  .meta({ id: "UserCard" });

export const user = userCard
  .omit({ reaction: true })
  .extend({
    following: z.boolean().describe("Whether the viewer follows this user."),
    avatar: avatar.nullable(),
    bio: z.string().nullable(),
    custom: customData.nullable(),
    server_custom: customData
      .nullable()
      .describe("Only the server role can set it, so it is fit for badges and roles."),
    private: z.boolean(),
    signed_in_only: z.boolean().describe("Whether the user is hidden from people who are signed out."),
    suspended: z.boolean(),
    follower_count: z.int(),
    following_count: z.int(),
    followed_by: z.boolean().describe("Whether this user follows the viewer."),
    requested: z
      .boolean()
      .describe("Whether the viewer has asked to follow this user, and waits for an answer."),
    blocked: z.boolean().describe("Whether the viewer has blocked this user."),
    muted: z.boolean().describe("Whether the viewer has muted this user."),
  })
  .meta({ id: "User" });

export const userList = listOf(userCard).meta({ id: "UserList" });

export const profileUpdate = z
  .object({
    name: label.nullish(),
    avatar_media_id: mediaId.nullish(),
    handle: handle.nullish(),
    bio: bio.nullish(),
    custom: customData.nullish(),
    server_custom: customData
      .nullish()
      .describe("For the server role. Anyone else may only send it back unchanged."),
    private: z.boolean().nullish(),
    signed_in_only: z.boolean().nullish(),
  })
  .meta({ id: "ProfileUpdate", description: "What is left out is kept, and null clears a field." });

export const userSearch = pageQuery.extend({
  q: label.describe(
    "The start of a word of a name or a handle, whatever its case or accents. An exact handle comes first.",
  ),
});

export const thresholdOverride = z
  .object({
    threshold: z.int().min(0),
    seconds: z
      .int()
      .min(1)
      .max(30 * 86_400),
  })
  .meta({ id: "ThresholdOverride" });

export type UserCard = z.output<typeof userCard>;
export type ListedUser = Required<Omit<UserCard, "reaction">>;
export type ProfileUpdate = z.output<typeof profileUpdate>;
export type User = z.output<typeof user>;
export type UserList = z.output<typeof userList>;
