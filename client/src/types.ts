import type { Member } from "./contract.ts";
import type { ImageFile } from "./images.ts";

export type * from "./contract.ts";

export interface CallOptions {
  readonly signal?: AbortSignal;
}

export interface UploadOptions extends CallOptions {
  /** Describes the image or video for those who cannot see it. Up to 1,500 characters. */
  readonly alt?: string;
}

export interface CreateUploadOptions extends UploadOptions {
  readonly poster_media_id?: string;
}

export interface VideoUploadOptions extends UploadOptions {
  /** The image that shows until the video plays. */
  readonly poster?: Blob | ImageFile;
}

export interface LikeOptions extends CallOptions {
  /** One of the kinds in a post's `reactions`. Default: the first. */
  readonly reaction?: string;
}

export interface ListOptions extends CallOptions {
  /** Items a page, from 1 to 100. Default 20. */
  readonly limit?: number;
}

export interface TimelineOptions extends ListOptions {
  readonly replies?: boolean;
  readonly reposts?: boolean;
}

export interface UserPostsOptions extends TimelineOptions {
  /** For the server role: lists only the post that was made under this id. */
  readonly external_id?: string;
}

export interface RepliesOptions extends ListOptions {
  /** With 2, each item has `replies`, its own first three. Default 1. */
  readonly depth?: 1 | 2;
}

export interface MemberOptions extends ListOptions {
  /** Default: members of any rank. Only admins may list `requested`, `invited` and `banned`. */
  readonly role?: Member["role"];
}

export interface CreateOptions extends CallOptions {
  /** Default: a random key, which covers this call's retries. Store your own to resend after a restart. */
  readonly idempotencyKey?: string;
}

export interface ReportOptions extends ListOptions {
  /** Default `open`. */
  readonly status?: "open" | "resolved";
}

export interface FeedOptions extends ListOptions {
  /** Includes reposts. */
  readonly reposts?: boolean;
  readonly order?: "latest" | "ranked";
  /** Adds each ranked post's `score` and `score_parts`. */
  readonly explain?: boolean;
}

export interface ExploreOptions extends ListOptions {
  readonly country?: string;
  readonly category?: string;
}

export interface SearchOptions extends ListOptions {
  /** Default `latest`. */
  readonly order?: "latest" | "top";
  readonly author_id?: string;
  /** Searches this group, in place of public posts and the user's own. */
  readonly group_id?: string;
}

export interface TrendingOptions extends CallOptions {
  /** From `1m` to `7d`. Default `1h`. */
  readonly window?: `${number}${"m" | "h" | "d"}`;
  readonly from?: Date | string;
  readonly to?: Date | string;
  readonly country?: string;
  readonly city?: string;
  readonly category?: string;
  /** Default `authors`. */
  readonly rank?: "posts" | "authors" | "rising";
  readonly limit?: number;
  readonly series?: boolean;
}
