import type { Account } from "../accounts/profiles/account.ts";
import { noteFollowersOnlyPost } from "../accounts/profiles/account-store.ts";
import { randomToken } from "../contract/ids.ts";
import type { PostEdit } from "../contract/posts.ts";
import type { CleanCopy } from "../media/storage/clean-copies.ts";
import { detailsOf } from "../media/storage/clean-copies.ts";
import { mediaPath } from "../media/storage/media-paths.ts";
import { publishMedia } from "../media/storage/media-store.ts";
import { LAST_LANDING_SECONDS } from "../media/storage/objects.ts";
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
  /** Serves the copies, the first time that it is called. */
  publish(isWithheld: boolean): Promise<unknown>;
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
    await uploads.publish(withholdsMedia({ ...post, ...changes }));
    post = await editBody(ctx, post, changes);
  }
  return post;
}

/** Stores an edit, and removes those of its copies that the post does not end up with. */
async function storeWithCopies(
  ctx: PublishingContext,
  author: Account,
  found: PostFacts<WrittenPost>,
  edit: PostEdit,
  copies: readonly CleanCopy[],
): Promise<StoredPost | undefined> {
  const [postId, slot] = [found.post.id, randomToken(8)];
  const placement = { owner: author.key, holder: holderFor(postId, slot), field: "media_ids" };
  const paths = copies.map(({ mediaId }) => mediaPath(author.key, placement.holder, mediaId));
  let publishing: Promise<unknown> | undefined;
  const publish = (isWithheld: boolean): Promise<unknown> =>
    (publishing ??= publishMedia(ctx, copies, { ...placement, isWithheld }));
  try {
    const edited = await storeEdit(ctx, author, found, edit, { copies, slot, publish });
    // A deletion, or a retry of the same edit, may have come first.
    const unused = mediaLeftOutOf(edited, paths);
    if (unused.length > 0) await schedule(ctx, [{ type: "images.detached", paths: unused }]);
    return edited;
  } catch (error) {
    // The write may yet land, and a retry needs the uploads. So this is judged later.
    if (publishing && paths.length > 0)
      await schedule(ctx, [{ type: "edit.failed", postId, paths }], LAST_LANDING_SECONDS);
    throw error;
  }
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
  const uploads = { owner: author.key, body, except: attachedIdsOf(post) };
  return withCleanAttachments(ctx, uploads, (copies) => storeWithCopies(ctx, author, found, edit, copies));
}
