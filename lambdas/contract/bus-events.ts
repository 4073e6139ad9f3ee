// What `fanfare-feed/events` exports. It imports nothing, so that an owner's function needs no other package for it.

/** The `source` of every event on the bus. */
export const EVENT_SOURCE = "fanfare";

export interface CommonDetail {
  /** The format's version. New fields and new types of event keep it. */
  readonly v: 1;
  /** The same on every repeat of the event, which the envelope's `id` is not. */
  readonly id: string;
  /** When the change was stored, in ISO 8601. It is too coarse to order events by. */
  readonly at: string;
}

/** What an author may add to a post's text and media. */
export interface PostExtras {
  readonly content_warning: string | null;
  readonly link: {
    readonly url: string;
    readonly title: string;
    readonly description: string | null;
    readonly media_id: string | null;
  } | null;
  readonly poll: {
    readonly options: readonly string[];
    readonly closes_in_seconds: number;
    readonly multiple: boolean;
  } | null;
}

/** A post as its author wrote it, whoever may see it. */
export interface EventPost extends PostExtras {
  readonly post_id: string;
  readonly kind: "post" | "reply" | "repost";
  /** Empty in a repost. */
  readonly text: string;
  readonly custom: Readonly<Record<string, unknown>> | null;
  readonly hashtags: readonly string[];
  readonly media_ids: readonly string[];
  /** The alt texts of its media and of its link's image, by media id. */
  readonly alt: Readonly<Record<string, string>>;
  readonly geo: { readonly country: string; readonly city?: string } | null;
  readonly category: string | null;
  readonly reply_to: string | null;
  readonly quote_of: string | null;
  readonly repost_of: string | null;
  /** The first post of a reply's thread. */
  readonly root_id: string | null;
  /** In a reply, who could see its thread when it was written. */
  readonly visibility: "public" | "followers" | "mentioned" | "self";
  /** Null in a reply, since its root's holds for the whole thread. */
  readonly reply_policy: "everyone" | "following" | "mentioned" | "nobody" | null;
  readonly group_id: string | null;
  readonly created_at: string;
  readonly edited_at: string | null;
}

export interface PostDetail extends CommonDetail {
  readonly post_id: string;
  readonly author_id: string;
  /** Among one post's events, the highest revision is the latest. */
  readonly revision: number;
}

export interface WrittenPostDetail extends PostDetail {
  readonly post: EventPost;
}

export interface LikeDetail extends CommonDetail {
  readonly user_id: string;
  readonly post_id: string;
  /** Among the events about one user and one post, the highest version is the latest. */
  readonly version: number;
}

export interface LikeKindDetail extends LikeDetail {
  /** Null for a plain like, which names no kind. */
  readonly reaction: string | null;
}

export interface PinDetail extends CommonDetail {
  readonly post_id: string;
  /** Null for a pin on its author's profile. */
  readonly group_id: string | null;
  /** Among the events about one post's pin, the highest version is the latest. */
  readonly version: number;
}

export interface FollowDetail extends CommonDetail {
  readonly follower_id: string;
  readonly followee_id: string;
  /** Among the events about one follower and one followee, the highest version is the latest. */
  readonly version: number;
}

export interface UserDetail extends CommonDetail {
  readonly user_id: string;
  /** Orders `user.suspended` with `user.restored`, and `user.updated` with `user.erased`. */
  readonly version: number;
}

export interface GroupDetail extends CommonDetail {
  readonly group_id: string;
  /** Among one group's events, the highest version is the latest. */
  readonly version: number;
}

/** A group as its admins wrote it, whoever may see it. */
export interface EventGroup {
  readonly name: string;
  readonly description: string | null;
  readonly custom: Readonly<Record<string, unknown>> | null;
  readonly access: "open" | "closed" | "secret";
}

export interface WrittenGroupDetail extends GroupDetail {
  readonly group: EventGroup;
}

export interface MemberDetail extends CommonDetail {
  readonly group_id: string;
  readonly user_id: string;
  /** Null once the user is no longer a member. */
  readonly role: "owner" | "admin" | "member" | null;
  /** Among the events about one user and one group, the highest version is the latest. */
  readonly version: number;
}

export interface NotificationDetail extends CommonDetail {
  /** Who is notified. */
  readonly user_id: string;
  readonly type:
    | "like"
    | "repost"
    | "reply"
    | "quote"
    | "mention"
    | "follow"
    | "follow_request"
    | "follow_accepted"
    | "group_request"
    | "group_invitation"
    | "group_accepted";
  readonly actor_id: string;
  /** Null for a follow, a request, an invitation or an acceptance. */
  readonly post_id: string | null;
  /** Null unless the type begins with `group_`. */
  readonly group_id: string | null;
}

export interface ReportDetail extends CommonDetail {
  readonly report_id: string;
}

/** The `detail` of each `detail-type`. */
export interface EventDetails {
  "post.created": WrittenPostDetail;
  "post.edited": WrittenPostDetail;
  "post.deleted": PostDetail;
  "like.added": LikeKindDetail;
  "like.updated": LikeKindDetail;
  "like.removed": LikeDetail;
  "pin.added": PinDetail;
  "pin.removed": PinDetail;
  "follow.added": FollowDetail;
  "follow.removed": FollowDetail;
  "group.created": WrittenGroupDetail;
  "group.updated": WrittenGroupDetail;
  "group.deleted": GroupDetail;
  "member.added": MemberDetail;
  "member.updated": MemberDetail;
  "member.removed": MemberDetail;
  "user.updated": UserDetail;
  "user.suspended": UserDetail;
  "user.restored": UserDetail;
  "user.erased": UserDetail;
  "notification.created": NotificationDetail;
  "report.created": ReportDetail;
}

export type EventType = keyof EventDetails;

/** An event as a rule's target gets it. Testing its `detail-type` narrows its `detail`. */
export type FanfareEvent<Type extends EventType = EventType> = {
  [Each in Type]: {
    readonly source: typeof EVENT_SOURCE;
    readonly "detail-type": Each;
    readonly detail: EventDetails[Each];
  };
}[Type];
