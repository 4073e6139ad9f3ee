import { DiscoveryMethods } from "./methods/discovery.ts";
import { FeedMethods } from "./methods/feed.ts";
import { GroupMethods } from "./methods/groups.ts";
import { MediaMethods } from "./methods/media.ts";
import { combine } from "./methods/methods.ts";
import { ModerationMethods } from "./methods/moderation.ts";
import { NotificationMethods } from "./methods/notifications.ts";
import { PeopleMethods } from "./methods/people.ts";
import { PostMethods } from "./methods/posts.ts";
import { PublicMethods } from "./methods/public.ts";
import { ReactionMethods } from "./methods/reactions.ts";
import { RelationMethods } from "./methods/relations.ts";

/** The Fanfare API as one user. Methods are named for the operations of the OpenAPI document. */
export class FanfareClient extends combine(
  DiscoveryMethods,
  FeedMethods,
  GroupMethods,
  MediaMethods,
  ModerationMethods,
  NotificationMethods,
  PeopleMethods,
  PostMethods,
  PublicMethods,
  ReactionMethods,
  RelationMethods,
) {}
