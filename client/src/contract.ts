// Written by `npm run openapi` from lambdas/contract. Do not edit.

export type Avatar = {
  media_id: string;
  /** Only a post's `media` can hold a video. */
  type: "image" | "video";
  /** Unless the post is public, it is signed and lasts 45 to 60 minutes. */
  url: string;
  /** A video's is its poster, if it has one. */
  thumbnail_url: string | null;
  /** In pixels, as displayed. */
  width: number | null;
  height: number | null;
  /** Null for an image. */
  duration_seconds: number | null;
  alt: string | null;
};

export type Blocklist = {
  words: Array<string>;
};

export type DeviceRegistration = {
  platform: "apns" | "fcm";
};

export type FeedPage = {
  items: Array<Post>;
  /** Null only at the end of the list. An earlier page may still be short. */
  next_cursor?: string | null | undefined;
  /** True if some items could not be read, and may be missing. */
  partial?: boolean | undefined;
  /** On a first page and on a poll: the next poll's `since`. */
  poll_cursor?: string | undefined;
  /** On a poll: poll again at once for the rest. */
  has_more?: boolean | undefined;
  /** On a poll: the new posts cannot be listed, so load the first page again. */
  reset?: boolean | undefined;
  /** With `unread=true`: the count of unread notifications. */
  unread_count?: number | undefined;
};

export type ForYouPage = {
  items: Array<RecommendedPost>;
  /** Null only at the end of the list. An earlier page may still be short. */
  next_cursor: string | null;
  /** True if some items could not be read, and may be missing. */
  partial?: boolean | undefined;
};

/** API Gateway's own answer to a request that no handler finished. */
export type GatewayError = {
  message: string;
};

export type Geo = {
  country: string;
  city?: string | null | undefined;
};

export type Group = {
  group_id: string;
  name: string;
  avatar_url: string | null;
  description: string | null;
  custom: Record<string, unknown> | null;
  access: "open" | "closed" | "secret";
  member_count: number;
  /** The viewer's. */
  role: "owner" | "admin" | "member" | "requested" | "invited" | "banned" | null;
};

export type GroupCard = {
  group_id: string;
  name: string;
  avatar_url: string | null;
};

export type GroupList = {
  items: Array<Group>;
  /** Null only at the end of the list. An earlier page may still be short. */
  next_cursor: string | null;
  /** True if some items could not be read, and may be missing. */
  partial?: boolean | undefined;
};

/** What is left out is kept, and null clears a field. */
export type GroupUpdate = {
  name?: string | undefined;
  /** It can only be narrowed: from open to closed to secret. */
  access?: "open" | "closed" | "secret" | undefined;
  description?: string | null | undefined;
  avatar_media_id?: string | null | undefined;
  custom?: Record<string, unknown> | null | undefined;
};

export type Hashtag = {
  tag: string;
};

export type HashtagList = {
  items: Array<Hashtag>;
  /** Null only at the end of the list. An earlier page may still be short. */
  next_cursor: string | null;
  /** True if some items could not be read, and may be missing. */
  partial?: boolean | undefined;
};

export type Health = {
  status: "ok";
};

/** An image or a video. The size and thumbnail are null for an image that an upgrade has not yet processed. */
export type Image = {
  media_id: string;
  /** Only a post's `media` can hold a video. */
  type: "image" | "video";
  /** Unless the post is public, it is signed and lasts 45 to 60 minutes. */
  url: string;
  /** A video's is its poster, if it has one. */
  thumbnail_url: string | null;
  /** In pixels, as displayed. */
  width: number | null;
  height: number | null;
  /** Null for an image. */
  duration_seconds: number | null;
  alt: string | null;
};

export type Link = {
  url: string;
  /** The author's word for what is there, so show the address's host beside it. */
  title: string;
  description: string | null;
  media_id: string | null;
  image: LinkImage | null;
};

export type LinkImage = {
  media_id: string;
  /** Only a post's `media` can hold a video. */
  type: "image" | "video";
  /** Unless the post is public, it is signed and lasts 45 to 60 minutes. */
  url: string;
  /** A video's is its poster, if it has one. */
  thumbnail_url: string | null;
  /** In pixels, as displayed. */
  width: number | null;
  height: number | null;
  /** Null for an image. */
  duration_seconds: number | null;
  alt: string | null;
};

/** A referenced post. It is null if the post is deleted, or hidden from the viewer. */
export type LinkedPost = {
  post_id: string;
  /** `post`, `reply` or `repost`. */
  kind: string;
  author: UserCard;
  text: string;
  hashtags: Array<string>;
  mentions: Array<Mention>;
  media: Array<Image>;
  geo: Geo | null;
  category: string | null;
  custom: Record<string, unknown> | null;
  /** Show it in place of all the post's content until that is opened. */
  content_warning: string | null;
  link: Link | null;
  poll: Poll | null;
  reply_to: string | null;
  /** The first post of its thread. Null unless it is a reply. */
  root_id: string | null;
  quote_of: string | null;
  /** A reply shows its root's. */
  visibility: "public" | "followers" | "mentioned" | "self";
  /** A reply shows its root's. */
  reply_policy: "everyone" | "following" | "mentioned" | "nobody";
  /** Whether the viewer may reply to it. */
  can_reply: boolean;
  /** Whether it is not public, for any reason. Then others cannot repost or quote it. */
  restricted: boolean;
  group_id: string | null;
  /** Also null for a viewer who has left its secret group. */
  group: GroupCard | null;
  created_at: string;
  edited_at: string | null;
  like_count: number;
  /** Every kind of like with its count, the plain one first. They add up to `like_count`. */
  reactions: Record<string, number>;
  reply_count: number;
  repost_count: number;
  liked: boolean;
  /** The kind of the viewer's like. */
  my_reaction: string | null;
  reposted: boolean;
  bookmarked: boolean;
  /** Whether the viewer has muted its author. */
  muted: boolean;
  /** Whether it, or its `original`, has one of the viewer's muted words. Never for their own post. */
  muted_by_word: boolean;
  /** Whether it is a reply that the author of its thread has hidden. */
  hidden: boolean;
  original: LinkedPost | null;
};

export type LiveAddress = {
  /** A WebSocket address that works once, within a minute. */
  url: string;
};

export type Marker = {
  post_id: string | null;
  updated_at: string | null;
};

export type MarkerUpdate = {
  post_id: string;
};

export type Member = {
  user_id: string;
  name: string;
  handle: string | null;
  avatar_url: string | null;
  /** In a list of users: whether the viewer follows this one. */
  following?: boolean | undefined;
  /** In a list of users: whether the viewer has asked to follow. */
  requested?: boolean | undefined;
  /** In a list of a post's likers: the kind of their like. */
  reaction?: string | undefined;
  role: "owner" | "admin" | "member" | "requested" | "invited" | "banned";
};

export type MemberList = {
  items: Array<Member>;
  /** Null only at the end of the list. An earlier page may still be short. */
  next_cursor: string | null;
  /** True if some items could not be read, and may be missing. */
  partial?: boolean | undefined;
};

export type Mention = {
  user_id: string;
  handle: string;
};

export type NestedReply = {
  post_id: string;
  post: LinkedPost | null;
};

export type NewGroup = {
  name: string;
  access: "open" | "closed" | "secret";
  description?: string | null | undefined;
  avatar_media_id?: string | null | undefined;
  custom?: Record<string, unknown> | null | undefined;
};

export type NewLike = {
  /** One of the keys of a post's `reactions`. By default, the first. */
  reaction?: string | null | undefined;
};

/** A preview that the app has made. The server fetches nothing. */
export type NewLink = {
  url: string;
  title: string;
  description?: string | null | undefined;
  /** An uploaded image. */
  media_id?: string | null | undefined;
};

export type NewPoll = {
  options: Array<string>;
  /** From the post's `created_at`. */
  closes_in_seconds: number;
  /** Whether a voter may choose several options. */
  multiple?: boolean | null | undefined;
};

export type NewPost = {
  text?: string | undefined;
  media_ids?: Array<string> | null | undefined;
  geo?: Geo | null | undefined;
  category?: string | null | undefined;
  custom?: Record<string, unknown> | null | undefined;
  /** Shown in place of the post until it is opened. */
  content_warning?: string | null | undefined;
  link?: NewLink | null | undefined;
  poll?: NewPoll | null | undefined;
  reply_to?: string | null | undefined;
  quote_of?: string | null | undefined;
  /** `public` by default. A reply has its root's. */
  visibility?: "public" | "followers" | "mentioned" | "self" | null | undefined;
  /** `everyone` by default. A reply has its root's. */
  reply_policy?: "everyone" | "following" | "mentioned" | "nobody" | null | undefined;
  /** A reply is in its root's group. */
  group_id?: string | null | undefined;
  /** For the server role: a time in the past. */
  created_at?: string | null | undefined;
  /** For the server role: its own id. There is one post for each author and id. */
  external_id?: string | null | undefined;
};

export type NewReport = {
  post_id?: string | null | undefined;
  user_id?: string | null | undefined;
  group_id?: string | null | undefined;
  /** Your app's own word for it, such as `spam`. */
  reason: string;
  comment?: string | null | undefined;
};

export type NewVote = {
  choices: Array<number>;
};

export type Notification = {
  /** Opaque. It holds the entry's position when it was listed, and may differ in a later list. */
  id: string;
  type: "like" | "repost" | "reply" | "quote" | "mention" | "follow" | "follow_request" | "follow_accepted" | "group_request" | "group_invitation" | "group_accepted";
  /** The post that was liked or reposted, or the reply, quote or mention. Null for a follow, a request, an invitation or an acceptance. */
  post_id: string | null;
  /** Null unless the type begins with `group_`. */
  group_id: string | null;
  /** Up to 3, the most recent first. */
  actors: Array<UserCard>;
  actor_count: number;
  /** The time of the most recent activity. */
  created_at: string;
  unread: boolean;
};

export type NotificationList = {
  items: Array<Notification>;
  /** Null only at the end of the list. An earlier page may still be short. */
  next_cursor: string | null;
  /** True if some items could not be read, and may be missing. */
  partial?: boolean | undefined;
};

/** The types that are off, each as false. */
export type NotificationSwitches = {
  like?: boolean | undefined;
  repost?: boolean | undefined;
  reply?: boolean | undefined;
  quote?: boolean | undefined;
  mention?: boolean | undefined;
  follow?: boolean | undefined;
  follow_request?: boolean | undefined;
  follow_accepted?: boolean | undefined;
  group_request?: boolean | undefined;
  group_invitation?: boolean | undefined;
  group_accepted?: boolean | undefined;
};

/** False turns a type off, and true turns it on again. */
export type NotificationSwitchesUpdate = {
  like?: boolean | undefined;
  repost?: boolean | undefined;
  reply?: boolean | undefined;
  quote?: boolean | undefined;
  mention?: boolean | undefined;
  follow?: boolean | undefined;
  follow_request?: boolean | undefined;
  follow_accepted?: boolean | undefined;
  group_request?: boolean | undefined;
  group_invitation?: boolean | undefined;
  group_accepted?: boolean | undefined;
};

export type Poll = {
  options: Array<PollOption>;
  voters: number;
  multiple: boolean;
  closes_at: string;
  closed: boolean;
  /** The indexes of the options that the viewer has voted for. */
  my_choices: Array<number>;
};

export type PollOption = {
  text: string;
  votes: number;
};

export type Post = {
  post_id: string;
  /** `post`, `reply` or `repost`. */
  kind: string;
  author: UserCard;
  text: string;
  hashtags: Array<string>;
  mentions: Array<Mention>;
  media: Array<Image>;
  geo: Geo | null;
  category: string | null;
  custom: Record<string, unknown> | null;
  /** Show it in place of all the post's content until that is opened. */
  content_warning: string | null;
  link: Link | null;
  poll: Poll | null;
  reply_to: string | null;
  /** The first post of its thread. Null unless it is a reply. */
  root_id: string | null;
  quote_of: string | null;
  /** A reply shows its root's. */
  visibility: "public" | "followers" | "mentioned" | "self";
  /** A reply shows its root's. */
  reply_policy: "everyone" | "following" | "mentioned" | "nobody";
  /** Whether the viewer may reply to it. */
  can_reply: boolean;
  /** Whether it is not public, for any reason. Then others cannot repost or quote it. */
  restricted: boolean;
  group_id: string | null;
  /** Also null for a viewer who has left its secret group. */
  group: GroupCard | null;
  created_at: string;
  edited_at: string | null;
  like_count: number;
  /** Every kind of like with its count, the plain one first. They add up to `like_count`. */
  reactions: Record<string, number>;
  reply_count: number;
  repost_count: number;
  liked: boolean;
  /** The kind of the viewer's like. */
  my_reaction: string | null;
  reposted: boolean;
  bookmarked: boolean;
  /** Whether the viewer has muted its author. */
  muted: boolean;
  /** Whether it, or its `original`, has one of the viewer's muted words. Never for their own post. */
  muted_by_word: boolean;
  /** Whether it is a reply that the author of its thread has hidden. */
  hidden: boolean;
  original: LinkedPost | null;
  /** Only where the post is read by its id: whether the viewer has muted its thread. */
  thread_muted?: boolean | undefined;
  /** Only in a ranked feed with explain=true. */
  score?: number | undefined;
  score_parts?: ScoreParts | undefined;
};

/** What is left out is kept, and null removes a field. */
export type PostEdit = {
  text?: string | undefined;
  /** All of its media in order: those that it keeps, and new uploads. */
  media_ids?: Array<string> | null | undefined;
  /** New alt texts, by media id. */
  alt?: Record<string, string | null> | undefined;
  geo?: Geo | null | undefined;
  category?: string | null | undefined;
  custom?: Record<string, unknown> | null | undefined;
  /** Shown in place of the post until it is opened. */
  content_warning?: string | null | undefined;
  link?: NewLink | null | undefined;
  poll?: RepeatedPoll | null | undefined;
  visibility?: "public" | "followers" | "mentioned" | "self" | undefined;
  reply_policy?: "everyone" | "following" | "mentioned" | "nobody" | undefined;
  /** It cannot be changed. */
  group_id?: string | null | undefined;
};

export type PostList = {
  items: Array<Post>;
  /** Null only at the end of the list. An earlier page may still be short. */
  next_cursor: string | null;
  /** True if some items could not be read, and may be missing. */
  partial?: boolean | undefined;
};

export type Preferences = {
  muted_words: Array<string>;
  notifications: NotificationSwitches;
  push: NotificationSwitches;
  custom: Record<string, unknown> | null;
};

/** A field or a type that is left out is kept, and null clears a field. */
export type PreferencesUpdate = {
  muted_words?: Array<string> | null | undefined;
  notifications?: NotificationSwitchesUpdate | null | undefined;
  push?: NotificationSwitchesUpdate | null | undefined;
  custom?: Record<string, unknown> | null | undefined;
};

export type Problem = {
  type: string;
  title: string;
  status: number;
  code: string;
  detail: string;
  request_id: string;
};

/** What is left out is kept, and null clears a field. */
export type ProfileUpdate = {
  name?: string | null | undefined;
  avatar_media_id?: string | null | undefined;
  handle?: string | null | undefined;
  bio?: string | null | undefined;
  custom?: Record<string, unknown> | null | undefined;
  /** For the server role. Anyone else may only send it back unchanged. */
  server_custom?: Record<string, unknown> | null | undefined;
  private?: boolean | null | undefined;
  signed_in_only?: boolean | null | undefined;
};

export type ReadMarkUpdate = {
  /** The `id` of a notification. */
  up_to: string;
};

export type RecommendedPost = {
  post_id: string;
  /** `post`, `reply` or `repost`. */
  kind: string;
  author: UserCard;
  text: string;
  hashtags: Array<string>;
  mentions: Array<Mention>;
  media: Array<Image>;
  geo: Geo | null;
  category: string | null;
  custom: Record<string, unknown> | null;
  /** Show it in place of all the post's content until that is opened. */
  content_warning: string | null;
  link: Link | null;
  poll: Poll | null;
  reply_to: string | null;
  /** The first post of its thread. Null unless it is a reply. */
  root_id: string | null;
  quote_of: string | null;
  /** A reply shows its root's. */
  visibility: "public" | "followers" | "mentioned" | "self";
  /** A reply shows its root's. */
  reply_policy: "everyone" | "following" | "mentioned" | "nobody";
  /** Whether the viewer may reply to it. */
  can_reply: boolean;
  /** Whether it is not public, for any reason. Then others cannot repost or quote it. */
  restricted: boolean;
  group_id: string | null;
  /** Also null for a viewer who has left its secret group. */
  group: GroupCard | null;
  created_at: string;
  edited_at: string | null;
  like_count: number;
  /** Every kind of like with its count, the plain one first. They add up to `like_count`. */
  reactions: Record<string, number>;
  reply_count: number;
  repost_count: number;
  liked: boolean;
  /** The kind of the viewer's like. */
  my_reaction: string | null;
  reposted: boolean;
  bookmarked: boolean;
  /** Whether the viewer has muted its author. */
  muted: boolean;
  /** Whether it, or its `original`, has one of the viewer's muted words. Never for their own post. */
  muted_by_word: boolean;
  /** Whether it is a reply that the author of its thread has hidden. */
  hidden: boolean;
  original: LinkedPost | null;
  /** Only where the post is read by its id: whether the viewer has muted its thread. */
  thread_muted?: boolean | undefined;
  /** Why it was chosen. */
  reason: "similar_likes" | "follows" | "popular";
};

/** It cannot be changed. */
export type RepeatedPoll = {
  options?: Array<unknown> | undefined;
  closes_in_seconds?: number | undefined;
  closes_at?: string | undefined;
  multiple?: boolean | null | undefined;
};

export type Report = {
  report_id: string;
  /** Null once the reporter is erased, as is the comment. */
  reporter_id: string | null;
  post_id: string | null;
  /** The user, or the post's author. Null once they are erased, as is the evidence. */
  user_id: string | null;
  /** Set only where the group itself is reported. `user_id` is then null. */
  group_id: string | null;
  /** It becomes `erased` once the reporter is erased. */
  reason: string;
  comment: string | null;
  /** The post, the profile or the group as it was when it was reported. Its images have signed addresses, which are null from 30 days after the report is resolved. */
  evidence: Record<string, unknown> | null;
  /** `open` or `resolved`. */
  status: string;
  created_at: string;
  resolved_at: string | null;
};

export type ReportList = {
  items: Array<Report>;
  /** Null only at the end of the list. An earlier page may still be short. */
  next_cursor: string | null;
  /** True if some items could not be read, and may be missing. */
  partial?: boolean | undefined;
};

export type ReportReceipt = {
  report_id: string;
};

export type RoleUpdate = {
  role: "owner" | "admin" | "member" | "invited" | "banned";
};

/** score = (recency + affinity + engagement) × diversity */
export type ScoreParts = {
  recency: number;
  affinity: number;
  engagement: number;
  diversity: number;
};

export type ThreadItem = {
  post_id: string;
  post: LinkedPost | null;
  /** With depth=2: its first 3 replies. */
  replies?: Array<NestedReply> | undefined;
  /** With depth=2: the cursor that continues its replies after those, or null if there are no more. */
  replies_cursor?: string | null | undefined;
};

export type ThreadPage = {
  items: Array<ThreadItem>;
  /** Null only at the end of the list. An earlier page may still be short. */
  next_cursor: string | null;
  /** True if some items could not be read, and may be missing. */
  partial?: boolean | undefined;
};

export type ThresholdOverride = {
  threshold: number;
  seconds: number;
};

export type Trend = {
  /** Folded, without the `#`. */
  tag: string;
  /** The tag as it is usually written. */
  display: string;
  posts: number;
  /** Distinct accounts: exact up to 64, and within about 2% beyond. */
  authors: number;
  /** What the list is ordered by. */
  score: number;
  /** Oldest first, by minute, 5 minutes, hour, 6 hours or day. The first and last steps may be partial. */
  series?: Array<TrendPoint> | undefined;
};

export type TrendList = {
  items: Array<Trend>;
  from: string;
  to: string;
  /** How fresh the counts are. */
  as_of: string;
  /** How far any `posts` figure, listed or left out, can be off. 0 means exact, and 2147483647 unknown. */
  max_error: number;
};

export type TrendPoint = {
  from: string;
  posts: number;
};

export type UnreadCount = {
  /** At most 100. */
  count: number;
};

export type Upload = {
  media_id: string;
  upload: UploadForm;
};

/** POST these fields, then `file`, as multipart/form-data. */
export type UploadForm = {
  url: string;
  fields: Record<string, string>;
};

export type UploadRequest = {
  content_type: "image/jpeg" | "image/png" | "image/webp" | "image/gif" | "video/mp4" | "video/quicktime";
  alt?: string | null | undefined;
  /** For a video: an image's upload, which becomes its thumbnail. */
  poster_media_id?: string | null | undefined;
};

export type User = {
  user_id: string;
  name: string;
  handle: string | null;
  avatar_url: string | null;
  /** Whether the viewer follows this user. */
  following: boolean;
  /** Whether the viewer has asked to follow this user, and waits for an answer. */
  requested: boolean;
  avatar: Avatar | null;
  bio: string | null;
  custom: Record<string, unknown> | null;
  /** Only the server role can set it, so it is fit for badges and roles. */
  server_custom: Record<string, unknown> | null;
  private: boolean;
  /** Whether the user is hidden from people who are signed out. */
  signed_in_only: boolean;
  suspended: boolean;
  follower_count: number;
  following_count: number;
  /** Whether this user follows the viewer. */
  followed_by: boolean;
  /** Whether the viewer has blocked this user. */
  blocked: boolean;
  /** Whether the viewer has muted this user. */
  muted: boolean;
};

export type UserCard = {
  user_id: string;
  name: string;
  handle: string | null;
  avatar_url: string | null;
  /** In a list of users: whether the viewer follows this one. */
  following?: boolean | undefined;
  /** In a list of users: whether the viewer has asked to follow. */
  requested?: boolean | undefined;
  /** In a list of a post's likers: the kind of their like. */
  reaction?: string | undefined;
};

export type UserList = {
  items: Array<UserCard>;
  /** Null only at the end of the list. An earlier page may still be short. */
  next_cursor: string | null;
  /** True if some items could not be read, and may be missing. */
  partial?: boolean | undefined;
};

export type ProblemCode =
  | "invalid_request"
  | "malformed_json"
  | "invalid_cursor"
  | "invalid_media"
  | "self_relation"
  | "invalid_token"
  | "account_erased"
  | "forbidden"
  | "blocked"
  | "replies_closed"
  | "account_suspended"
  | "not_found"
  | "idempotency_conflict"
  | "handle_taken"
  | "limit_reached"
  | "last_owner"
  | "access_cannot_widen"
  | "poll_is_fixed"
  | "poll_closed"
  | "erasure_in_progress"
  | "cursor_expired"
  | "body_too_large"
  | "content_refused"
  | "rate_limited"
  | "internal_error"
  | "not_enabled"
  | "unavailable";
