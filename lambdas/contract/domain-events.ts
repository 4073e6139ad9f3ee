import { z } from "zod";
import { platform } from "./devices.ts";
import type { PostChanged } from "./events.ts";
import { groupId, postId, userKey } from "./fields.ts";
import { notificationType } from "./notifications.ts";

const rowKey = z.object({ pk: z.string(), sk: z.string() });

/** What the row of one member of a count holds. */
const memberState = z.object({
  /** When a like or a repost was made, if it notifies. */
  madeAt: z.int().optional(),
  /** When one was made that does not notify, such as an imported one. */
  importedAt: z.int().optional(),
  /** What it is also counted under: a like's kind, or a vote's options. */
  choices: z
    .array(z.union([z.string(), z.int()]))
    .readonly()
    .optional(),
});

export type MemberState = Readonly<z.output<typeof memberState>>;

/** Only a member's row has more than `present`. */
const writtenRow = rowKey.extend({ present: z.boolean(), ...memberState.shape });

export type WrittenRow = z.output<typeof writtenRow>;

/** Of two events about one thing, the higher version is the later. */
const version = z.int();

/** Something that one user did, and that another is notified of. */
const activity = z.object({
  type: notificationType,
  recipient: userKey,
  actor: userKey,
  at: z.int(),
  postId: postId.optional(),
  /** Only for a request, an invitation or an acceptance. */
  groupId: groupId.optional(),
  /** It was undone and soon made again. It keeps its first time, and does not notify again. */
  repeated: z.boolean().optional(),
});

export type Activity = Readonly<z.output<typeof activity>>;

/** What a user's list holds for one activity, or for an aggregate of them. Its `actors` are the most recent first. */
export const storedNotification = activity.omit({ actor: true, repeated: true }).extend({
  actors: z.array(userKey),
  /** Whether the count on the post includes the recipient's own like or repost. */
  countsRecipient: z.boolean().optional(),
  /** When its row was first written. A row that has been restored has no such time. */
  filedAt: z.int().optional(),
});

export type StoredNotification = Readonly<z.output<typeof storedNotification>>;

/** The user whose quota the work is charged to. The work waits if that is spent. */
const payer = userKey.optional();

const membership = { user: userKey, group: groupId };

/** The domain events that travel on the upkeep queue. Those about posts travel on Kinesis, for its throughput. */
export const queuedEvent = z.discriminatedUnion("type", [
  /** A change that must be copied to the user's posts: a new card, a change of privacy, a suspension or a restore. */
  z.object({
    type: z.literal("account.revised"),
    user: userKey,
    version,
    /** True unless it is a suspension or a restore. The posts are then updated at the pace of the user's quota. */
    byUser: z.boolean().optional(),
  }),
  /** The name or the handle has changed. `former` holds the old values. */
  z.object({
    type: z.literal("names.changed"),
    user: userKey,
    former: z.object({ name: z.string().optional(), handle: z.string().optional() }),
  }),
  /** The account has gone private or public, or has been erased since it did. */
  z.object({ type: z.literal("privacy.changed"), user: userKey, version: z.string() }),
  z.object({ type: z.literal("account.opened"), user: userKey }),
  /** A celebrity, whose account containers hold in memory, has set or cleared `signed_in_only`. */
  z.object({ type: z.literal("signed-in-only.changed"), user: userKey }),
  z.object({ type: z.literal("account.erased"), user: userKey, erasedAt: z.int() }),
  z.object({
    type: z.literal("follow.changed"),
    follower: userKey,
    followee: userKey,
    version,
    /** Whose row changed. If absent, it may have been either's. */
    side: z.enum(["follower", "followee"]).optional(),
  }),
  z.object({
    type: z.literal("block.changed"),
    blocker: userKey,
    blocked: userKey,
    /** The version of the block's row. If absent, it was the mirror row that changed. */
    version: version.optional(),
  }),
  z.object({ type: z.literal("mute.changed"), muter: userKey, muted: userKey }),
  /** A user's row that is counted on a post. */
  z.object({
    type: z.literal("counted-row.changed"),
    of: z.enum(["likes", "reposts", "votes"]),
    user: userKey,
    postId,
    /** What its member's row should hold, or null for no row. If absent, the user's row is read. */
    state: memberState.nullish(),
  }),
  /** `repostId` is the id of the repost's own post. */
  z.object({ type: z.literal("repost.changed"), reposter: userKey, postId, repostId: postId }),
  /** A reply was written, deleted, hidden or shown again. */
  z.object({ type: z.literal("reply.changed"), replyId: postId }),
  /** A post's visibility has changed, or the users whose mention lets them see it. */
  z.object({ type: z.literal("audience.changed"), rootId: postId, version }),
  /** A group was created, edited or deleted. */
  z.object({ type: z.literal("group.revised"), group: groupId }),
  /** A group that is pushed has too many members for that. */
  z.object({ type: z.literal("group.grown"), group: groupId }),
  /** A group's access was narrowed, or it was deleted, and one of its lists is to follow. */
  z.object({
    type: z.literal("group.narrowed"),
    group: groupId,
    list: z.enum(["posts", "members", "requested", "invited", "banned"]),
    payer,
    after: z.string().optional(),
    hops: z.int().optional(),
  }),
  /** A group's pins were written, perhaps after the group was deleted. */
  z.object({ type: z.literal("group-pins.written"), group: groupId }),
  z.object({ type: z.literal("membership.changed"), ...membership }),
  /** These two lists were written, perhaps by a call that landed late. */
  z.object({ type: z.literal("member-list.written"), ...membership }),
  z.object({ type: z.literal("own-groups.written"), ...membership }),
  z.object({ type: z.literal("owner.left"), group: groupId }),
  z.object({ type: z.literal("acts.changed"), made: z.array(activity), undone: z.array(activity) }),
  /** A post's recent likers or reposters have changed, and so has their aggregate. It has nothing to do with a group of users. */
  z.object({
    type: z.literal("group.changed"),
    before: storedNotification.optional(),
    after: storedNotification.optional(),
  }),
  z.object({ type: z.literal("read-mark.raised"), user: userKey }),
  /** What `user` may see of `actor`'s activities has changed. With `threads`, so have the replies under `actor`'s posts. */
  z.object({
    type: z.literal("actor-visibility.changed"),
    user: userKey,
    actor: userKey,
    threads: z.boolean().optional(),
    payer,
    /** Set once the list itself has been reviewed: where to continue among the parked notifications. */
    parkedAfter: z.string().optional(),
    hops: z.int().optional(),
  }),
  /** What `user` may see in a group has changed. Unless that is `asAdmin`, it matters only in a group that is not open. */
  z.object({
    type: z.literal("group-visibility.changed"),
    ...membership,
    asAdmin: z.boolean().optional(),
    payer,
    parkedAfter: z.string().optional(),
    hops: z.int().optional(),
  }),
  /** The user's muted words have changed, or the types of notification that they have turned off. */
  z.object({ type: z.literal("preferences.changed"), user: userKey }),
  z.object({
    type: z.literal("thread-mute.changed"),
    user: userKey,
    muted: z.boolean(),
    lastErasure: z.int(),
    at: z.int(),
  }),
  /** Reads now go by such a change, which was made at `at`. With `onlyHides`, it cannot have unmuted anything. */
  z.object({
    type: z.literal("muting.changed"),
    user: userKey,
    at: z.int(),
    onlyHides: z.boolean().optional(),
    payer,
    parkedAfter: z.string().optional(),
    hops: z.int().optional(),
  }),
  /** What `Muting` holds of the user's account has changed. */
  z.object({ type: z.literal("account-muting.written"), user: userKey }),
  /** The texts of a post that has notified these users have changed. */
  z.object({ type: z.literal("notifying-post.edited"), author: userKey, recipients: z.array(userKey) }),
  z.object({ type: z.literal("device.removed"), token: z.string(), platform }),
  /** `actor` has been suspended or restored, which concerns everyone whom their activities notify. */
  z.object({
    type: z.literal("suspension.changed"),
    actor: userKey,
    activities: z.enum(["follows", "reactions", "memberships"]),
    after: z.string().optional(),
    hops: z.int().optional(),
  }),
  /** Hidden notifications may be crowding a user's list between these positions. */
  z.object({
    type: z.literal("notifications.crowded"),
    user: userKey,
    below: z.string().optional(),
    through: z.string(),
    payer,
    hops: z.int().optional(),
  }),
  z.object({ type: z.literal("parked-notifications.written"), rows: z.array(writtenRow) }),
  /** It had published these files, and may or may not have been stored. */
  z.object({ type: z.literal("edit.failed"), postId, paths: z.array(z.string()) }),
  /** Their post was deleted or edited, or their avatar replaced. */
  z.object({ type: z.literal("images.detached"), paths: z.array(z.string()) }),
  /** A group's avatar, a post's images, or else the user's avatar, are to be withheld or served again. */
  z.object({
    type: z.literal("image-access.changed"),
    user: userKey.optional(),
    postId: postId.optional(),
    group: groupId.optional(),
  }),
  /** A report whose evidence has images was made or resolved. */
  z.object({ type: z.literal("evidence.changed"), reportId: z.string() }),
  /** A user's own row was written, and must be undone if they have been erased since. */
  z.object({ type: z.literal("user-row.written"), row: rowKey, lastErasure: z.int().optional() }),

  /** Derived rows of one kind were written, perhaps by a call that landed late, and are to be checked against their source. */
  z.object({ type: z.literal("derived-rows.written"), kind: z.string(), rows: z.array(writtenRow) }),
]);

export type QueuedEvent = z.output<typeof queuedEvent>;

/** What one change of the core table means. An event may come twice, late or out of order. */
export type DomainEvent = PostChanged | QueuedEvent;

export type EventOf<Type extends DomainEvent["type"]> = Extract<DomainEvent, { type: Type }>;

export type MediaHolder = Omit<EventOf<"image-access.changed">, "type">;
