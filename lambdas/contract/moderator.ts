import type { PostExtras } from "./bus-events.ts";

// What the owner's `moderator` function is asked, and what it answers.

type Custom = Readonly<Record<string, unknown>> | null;

/** The exact file that would be served. It is in the construct's `mediaBucket` until the moderator has answered. */
export interface ModeratedImage {
  /** A video is an MP4. Its poster follows it, as an image. */
  readonly type: "image" | "video";
  readonly bucket: string;
  readonly key: string;
  readonly alt: string | null;
}

/** A post as it would be stored. */
export interface ModeratedPost extends PostExtras {
  /** Null for a new post. */
  readonly post_id: string | null;
  readonly text: string;
  readonly custom: Custom;
  readonly category: string | null;
  readonly geo: { readonly country: string; readonly city?: string } | null;
  readonly reply_to: string | null;
  readonly quote_of: string | null;
  /** A reply has its root's, as it has the next two. */
  readonly visibility: "public" | "followers" | "mentioned" | "self";
  readonly reply_policy: "everyone" | "following" | "mentioned" | "nobody";
  readonly group_id: string | null;
}

/** A profile as it would be stored. */
interface ModeratedProfile {
  readonly name: string | null;
  readonly handle: string | null;
  readonly bio: string | null;
  readonly custom: Custom;
}

/** A group as it would be stored. */
interface ModeratedGroup {
  /** Null for a new group. */
  readonly group_id: string | null;
  readonly name: string;
  readonly description: string | null;
  readonly custom: Custom;
  readonly access: "open" | "closed" | "secret";
}

interface CommonRequest {
  /** The format's version. New fields and new types of request keep it. */
  readonly v: 1;
  readonly user_id: string;
  /** A new avatar, or a post's images and its link's. An edit has them only if it changes one, or may widen the post. */
  readonly images: readonly ModeratedImage[];
}

export type ModerationRequest =
  | (CommonRequest & { readonly type: "post" | "edit"; readonly post: ModeratedPost })
  | (CommonRequest & { readonly type: "profile"; readonly profile: ModeratedProfile })
  | (CommonRequest & { readonly type: "group"; readonly group: ModeratedGroup });

export interface ModerationVerdict {
  readonly allow: boolean;
  /** Why not. The user is shown it. */
  readonly reason?: string;
}
