import type { Account } from "../accounts/profiles/account.ts";
import { noteFollowersOnlyPost } from "../accounts/profiles/account-store.ts";
import { randomToken } from "../contract/ids.ts";
import type { PostEdit } from "../contract/posts.ts";
import type { CleanCopy } from "../media/storage/clean-copies.ts";
import { detailsOf } from "../media/storage/clean-copies.ts";
import { mediaPath } from "../media/storage/media-paths.ts";
import { publishMedia } from "../media/storage/media-store.ts";
import { screenEdit } from "../moderation/screening.ts";
import type { Context } from "../platform/context.ts";
import { Problem } from "../platform/errors.ts";
import { schedule } from "../platform/messaging/tasks.ts";
import { withCleanAttachments, withholdsMedia } from "../posts/store/attach-media.ts";
import { attachedIdsOf, holderFor, mediaLeftOutOf } from "../posts/store/attachments.ts";
import { mentionFieldsAfterEdit } from "../posts/store/dropped-mentions.ts";
import { findMentionsAgain } from "../posts/store/mentions.ts";
import type { StoredPost, WrittenPost } from "../posts/store/post.ts";
import { type Edit, editBody } from "../posts/store/post-store.ts";
import { threadSettingsOf } from "../reading/reply-rule.ts";
import type { PostFacts } from "../reading/visibility.ts";
import { contentChangesOf, mediaChangesOf, settingChangesOf } from "./edit-changes.ts";
import type { PublishingContext } from "./prepare-post.ts";

/** How many other edits of the same post one may lose to. */
const MAX_ROUNDS = 4;

/** The clean copies of an edit's uploads, and the slot that they will be served from. */
interface Uploads {
  readonly copies: readonly CleanCopy[];
  readonly slot: string;
}

async function changesOf(
  ctx: Context,
  facts: PostFacts<WrittenPost>,
  edit: PostEdit,
  { copies, slot }: Uploads,
): Promise<Edit> {
  const { post } = facts;
  const content = contentChangesOf(post, edit);
  const added = new Map(copies.map((copy) => [copy.mediaId, { ...detailsOf(copy), slot }]));
  return {
    ...settingChangesOf(facts, edit),
    ...content,
    ...mediaChangesOf(post, content, edit, added),
    ...(content.text !== undefined &&
      mentionFieldsAfterEdit(post, await findMentionsAgain(ctx, post, content.text))),
  };
}

/** Screens and stores an edit until the post agrees with it. */
async function storeEdit(
  ctx: PublishingContext,
  author: Account,
  found: PostFacts<WrittenPost>,
  edit: PostEdit,
  uploads: Uploads,
): Promise<StoredPost | undefined> {
  let post: StoredPost | undefined = found.post;
  for (let round = 0; post && !post.deleted; round++) {
    const facts = { ...found, post };
    const changes = await changesOf(ctx, facts, edit, uploads);
    if (Object.keys(changes).length === 0) break;
    if (round === MAX_ROUNDS)
      throw new Problem("unavailable", "The post is being edited elsewhere; try again", 1);
    await screenEdit(ctx, { ...post, ...threadSettingsOf(facts) }, changes, uploads.copies);
    if (changes.visibility === "followers") await noteFollowersOnlyPost(ctx, author);
    if (round === 0) {
      const [holder, isWithheld] = [
        holderFor(post.id, uploads.slot),
        withholdsMedia({ ...post, ...changes }),
      ];
      await publishMedia(ctx, uploads.copies, { owner: author.key, holder, field: "media_ids", isWithheld });
    }
    post = await editBody(ctx, post, changes);
  }
  return post;
}

/** Returns the edited post, or its tombstone. */
export function applyEdit(
  ctx: PublishingContext,
  author: Account,
  found: PostFacts<WrittenPost>,
  edit: PostEdit,
): Promise<StoredPost | undefined> {
  const { post } = found;
  const body = { ...post, ...settingChangesOf(found, edit), ...contentChangesOf(post, edit) };
  return withCleanAttachments(
    ctx,
    { owner: author.key, body, except: attachedIdsOf(post) },
    async (copies) => {
      const slot = randomToken(8);
      const edited = await storeEdit(ctx, author, found, edit, { copies, slot });
      // A deletion, or a retry of the same edit, may have come first.
      const published = copies.map(({ mediaId }) => mediaPath(author.key, holderFor(post.id, slot), mediaId));
      const paths = mediaLeftOutOf(edited, published);
      if (paths.length > 0) await schedule(ctx, [{ type: "images.detached", paths }]);
      return edited;
    },
  );
}
