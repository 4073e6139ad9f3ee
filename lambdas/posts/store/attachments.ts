import { authorOf, type PostId } from "../../contract/ids.ts";
import { type MediaPath, mediaPath } from "../../media/storage/media-paths.ts";
import type { AttachedMedia, PostBody, StoredPost, WrittenPost } from "./post.ts";

/** One of a post's media, or its link's image. */
export interface Attachment {
  readonly mediaId: string;
  readonly path: MediaPath;
  /** Absent while it has not been processed. */
  readonly details?: AttachedMedia;
}

type Attaching = Pick<PostBody, "mediaIds" | "link">;

/** The post's media, and then its link's image. */
export function attachedIdsOf({ mediaIds = [], link }: Attaching): string[] {
  return link?.mediaId ? [...mediaIds, link.mediaId] : [...mediaIds];
}

export function holderFor(postId: PostId, slot: string | null | undefined): string {
  return slot ? `${postId}_${slot}` : postId;
}

export function attachmentsOf(post: Attaching & Pick<WrittenPost, "id" | "images">): Attachment[] {
  return attachedIdsOf(post).map((mediaId, n) => {
    const details = post.images?.[n] ?? undefined;
    return {
      mediaId,
      details,
      path: mediaPath(authorOf(post.id), holderFor(post.id, details?.slot), mediaId),
    };
  });
}

export function mediaOf(post: WrittenPost): MediaPath[] {
  return attachmentsOf(post).map(({ path }) => path);
}

/** Those of `paths` that the post does not have. */
export function mediaLeftOutOf(post: StoredPost | undefined, paths: readonly MediaPath[]): MediaPath[] {
  const held = post && !post.deleted ? mediaOf(post) : [];
  return paths.filter((path) => !held.includes(path));
}
