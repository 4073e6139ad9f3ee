import type { Account } from "../accounts/profiles/account.ts";
import type { PostId } from "../contract/ids.ts";
import type { CleaningContext } from "../media/storage/cleaner.ts";
import { mediaPath } from "../media/storage/media-paths.ts";
import { publishedKey } from "../media/storage/media-store.ts";
import type { ScreeningContext } from "../moderation/screening.ts";
import { screenPost } from "../moderation/screening.ts";
import type { CacheContext } from "../posts/cache/memory/cache-context.ts";
import { withCleanAttachments, withMediaAttached } from "../posts/store/attach-media.ts";
import type { NewPost, Root, WrittenPost } from "../posts/store/post.ts";
import { draftFor } from "./draft.ts";

export type PublishingContext = CacheContext & CleaningContext & ScreeningContext;

/**
 * A post that is ready to be stored, by the API or from the stream: it has passed the screening, its mentions are
 * found, and its images are in place. `takeId` is called only for a post that passes.
 */
export function preparePost(
  ctx: PublishingContext,
  author: Account,
  body: NewPost,
  takeId: () => Promise<PostId>,
): Promise<WrittenPost> {
  return screenPost(ctx, author, body, async (images) =>
    withMediaAttached(ctx, await draftFor(ctx, await takeId(), author, body), images),
  );
}

/**
 * Like `preparePost`, for a post that the API screened and then queued because the table was busy. Its images come from
 * the copies that the API published, since the uploads may have been replaced after the moderator saw them.
 */
export async function prepareQueuedPost(
  ctx: PublishingContext,
  id: PostId,
  author: Account,
  body: NewPost,
  root: Root | undefined,
): Promise<WrittenPost> {
  const draft = await draftFor(ctx, id, author, body, root);
  const sourceOf = (mediaId: string): string => publishedKey(mediaPath(author.key, id, mediaId));
  return withCleanAttachments(ctx, { owner: author.key, body, sourceOf }, (images) =>
    withMediaAttached(ctx, draft, images),
  );
}
