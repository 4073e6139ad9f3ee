import { isPresent, type StoredAccount } from "../../../accounts/profiles/account.ts";
import { setAvatarDetails } from "../../../accounts/profiles/account-store.ts";
import type { MediaHolder } from "../../../contract/domain-events.ts";
import { authorOf, randomToken } from "../../../contract/ids.ts";
import { type MediaDetails, QUARANTINE_PREFIX } from "../../../contract/media.ts";
import { removeCleanCopies } from "../../../media/storage/clean-copies.ts";
import { invokeCleaner } from "../../../media/storage/cleaner.ts";
import { type MediaPath, mediaIdOf, ownerOf } from "../../../media/storage/media-paths.ts";
import { publishedKey, removeMedia, serveCleanCopy } from "../../../media/storage/media-store.ts";
import { copyObject, describeObject, removeObjects } from "../../../media/storage/objects.ts";
import { cleanCopyKey } from "../../../media/storage/upload-store.ts";
import { inParallel } from "../../../platform/batching.ts";
import { logger } from "../../../platform/telemetry.ts";
import { currentMediaOf, reconcileWithholding } from "../../../posts/author-sync/withhold-media.ts";
import { withholdsMedia } from "../../../posts/store/attach-media.ts";
import { mediaLeftOutOf, mediaOf } from "../../../posts/store/attachments.ts";
import { addImageDetails, postOf } from "../../../posts/store/post-store.ts";
import type { Item } from "../../../records/record-type.ts";
import type { MigrationContext } from "../step.ts";

// The first release served images as they were uploaded, GPS position and all. Those are the ones with no details.
// No release before 2.0.0 withheld the images of a post that is not public.

type Details = readonly (MediaDetails | null)[];

interface ItemImages {
  readonly holder: MediaHolder;
  readonly paths: readonly MediaPath[];
  readonly details?: Details;
  readonly isWithheld: boolean;
  /** Returns the paths that the item no longer has. */
  store(details: Details): Promise<readonly MediaPath[]>;
}

function imagesOfItem(ctx: MigrationContext, item: Item): ItemImages | undefined {
  if (item.kind === "post") {
    const post = postOf(item);
    if (post.deleted || !post.mediaIds) return undefined;
    const paths = mediaOf(post);
    return {
      holder: { user: authorOf(post.id), postId: post.id },
      paths,
      details: post.images,
      isWithheld: withholdsMedia(post),
      async store(all) {
        const found = new Map(paths.map((path, n) => [path, all[n] ?? null]));
        return mediaLeftOutOf(await addImageDetails(ctx, post.id, found), paths);
      },
    };
  }
  const account = item as Item & StoredAccount;
  if (item.kind !== "account" || !isPresent(account) || !account.avatar) return undefined;
  const { key, avatar, avatarDetails = null, suspended = false } = account;
  return {
    holder: { user: key },
    paths: [avatar],
    details: [avatarDetails],
    isWithheld: suspended,
    store: async ([one]) => ((await setAvatarDetails(ctx, key, avatar, one ?? undefined)) ? [] : [avatar]),
  };
}

/** A file that cannot be cleaned may hold a position, so it is no longer served. It is kept, and exported, until its holder goes. */
async function quarantine(ctx: MigrationContext, path: MediaPath, cause: string): Promise<void> {
  const [from, to] = [publishedKey(path), QUARANTINE_PREFIX + path];
  await copyObject(ctx, { from, to, type: (await describeObject(ctx, from))?.type });
  await removeObjects(ctx, [from]);
  logger.warn("An image could not be cleaned, and is in quarantine", { key: to, cause });
}

/** Replaces an image with a clean one at the same address. Null if there is none to serve. */
async function cleanInPlace(
  ctx: MigrationContext,
  holder: MediaHolder,
  path: MediaPath,
): Promise<MediaDetails | null> {
  const key = cleanCopyKey(ownerOf(path), mediaIdOf(path), randomToken(12));
  try {
    const answer = await invokeCleaner(ctx, { source: publishedKey(path), target: key, acceptsDamage: true });
    if (answer.outcome === "refused") await quarantine(ctx, path, answer.cause);
    if (answer.outcome !== "cleaned") return null;
    // Read now, because cleaning takes seconds, and the copy replaces the tag that withholds the image.
    const { isWithheld = true } = (await currentMediaOf(ctx, holder)) ?? {};
    const isServed = await serveCleanCopy(ctx, { key, type: answer.type }, path, isWithheld);
    return isServed ? { width: answer.width, height: answer.height } : null;
  } finally {
    await removeCleanCopies(ctx, [key]);
  }
}

/** Cleans those images of a post or an account that never were, and withholds those that a stranger may not see. */
export async function migrateImages(ctx: MigrationContext, item: Item): Promise<void> {
  const images = imagesOfItem(ctx, item);
  if (!images) return;
  const { holder, paths } = images;
  // First, so that this does not wait for a cleaner that fails.
  if (images.isWithheld) await reconcileWithholding(ctx, holder);
  if (paths.every((_, n) => images.details?.[n])) return;

  const details = await inParallel(
    paths.entries(),
    async ([n, path]) => images.details?.[n] ?? cleanInPlace(ctx, holder, path),
  );
  // Before the details are stored, so that a run that is cut short here does both again.
  await reconcileWithholding(ctx, holder);
  await removeMedia(ctx, await images.store(details));
}
