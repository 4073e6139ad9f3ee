import { authorOf } from "../../contract/ids.ts";
import type { CleanCopy } from "../../media/storage/clean-copies.ts";
import { type Attachments, withCleanCopies } from "../../media/storage/clean-copies.ts";
import type { CleaningContext } from "../../media/storage/cleaner.ts";
import type { MediaContext } from "../../media/storage/media-client.ts";
import { publishMedia } from "../../media/storage/media-store.ts";
import type { Context } from "../../platform/context.ts";
import { Problem } from "../../platform/errors.ts";
import { schedule } from "../../platform/messaging/tasks.ts";
import { attachedIdsOf, attachmentsOf, mediaLeftOutOf, mediaOf } from "./attachments.ts";
import { isPublic, type PostBody, type WrittenPost } from "./post.ts";
import { getPost } from "./post-store.ts";

/** Whether a post's images are served only at signed addresses: it is not public, or its author is suspended. */
export function withholdsMedia(post: WrittenPost): boolean {
  return Boolean(post.hidden) || !isPublic(post);
}

interface Uploads extends Pick<Attachments, "owner" | "sourceOf"> {
  readonly body: Pick<PostBody, "mediaIds" | "link">;
  /** Those that are attached already. */
  readonly except?: readonly string[];
}

/** Calls `use` with clean copies of a post's media and then of its link's image, if all of them pass. */
export function withCleanAttachments<Result>(
  ctx: CleaningContext,
  { body, except = [], ...source }: Uploads,
  use: (copies: readonly CleanCopy[]) => Promise<Result>,
): Promise<Result> {
  const { mediaIds = [], link } = body;
  if (link?.mediaId && mediaIds.includes(link.mediaId))
    throw new Problem("invalid_request", "link.media_id: must not also be in media_ids");
  const uploadsIn = (field: string, ids: readonly string[]): Attachments => ({
    ...source,
    field,
    mediaIds: ids.filter((id) => !except.includes(id)),
  });
  return withCleanCopies(ctx, { ...uploadsIn("media_ids", mediaIds), acceptsVideo: true }, (media) =>
    withCleanCopies(ctx, uploadsIn("link.media_id", attachedIdsOf({ link })), (ofLink) =>
      use([...media, ...ofLink]),
    ),
  );
}

/** Publishes a draft's images, unless the post is already stored, in which case they are in place or deleted. */
export async function withMediaAttached(
  ctx: MediaContext,
  draft: WrittenPost,
  copies: readonly CleanCopy[],
): Promise<WrittenPost> {
  if (copies.length === 0) return draft;
  const stored = await getPost(ctx, draft.id);
  if (stored) {
    const attached = stored.deleted ? [] : attachmentsOf(stored);
    const storedDetailsOf = (id: string) => attached.find(({ mediaId }) => mediaId === id)?.details ?? null;
    return { ...draft, images: attachedIdsOf(draft).map(storedDetailsOf) };
  }
  const placement = { owner: authorOf(draft.id), holder: draft.id, field: "media_ids" };
  const images = await publishMedia(ctx, copies, { ...placement, isWithheld: withholdsMedia(draft) });
  return { ...draft, images };
}

/**
 * Call it when a draft's images were published but another attempt stored the post first. This attempt's copies may
 * have overwritten withheld images, or restored some that a deletion or an edit had removed.
 */
export async function recheckMedia(ctx: Context, draft: WrittenPost): Promise<void> {
  if (attachedIdsOf(draft).length === 0) return;
  const stored = await getPost(ctx, draft.id);
  const paths = stored ? mediaLeftOutOf(stored, mediaOf(draft)) : [];
  await schedule(ctx, [
    ...(paths.length > 0 ? [{ type: "images.detached" as const, paths }] : []),
    ...(stored?.deleted
      ? []
      : [{ type: "image-access.changed" as const, user: authorOf(draft.id), postId: draft.id }]),
  ]);
}
