import type { PostId, UserKey } from "../../../../lambdas/contract/ids.ts";
import type { CleanedMedia, MediaDetails } from "../../../../lambdas/contract/media.ts";
import { withheldTag } from "../../../../lambdas/contract/storage.ts";
import { isBlank } from "../../../../lambdas/contract/visible-text.ts";
import {
  type Destination,
  detailsOf,
  placeCleanCopy,
} from "../../../../lambdas/media/storage/clean-copies.ts";
import { importedCopyKey } from "../../../../lambdas/media/storage/imported-files.ts";
import { type MediaPath, mediaPath } from "../../../../lambdas/media/storage/media-paths.ts";
import { publishedKey } from "../../../../lambdas/media/storage/media-store.ts";
import { retryOnOverload } from "../../../../lambdas/platform/retry-deadline.ts";
import { holderFor } from "../../../../lambdas/posts/store/attachments.ts";
import { mediaIdOfLine } from "../../../../lambdas/records/transfer/avatar-line.ts";
import type { MediaLine } from "../../../../lambdas/records/transfer/line-fields.ts";
import { quoted } from "../../../load/format.ts";
import type { PostMediaLine } from "../schemas.ts";
import type { Job } from "./job.ts";
import { cleanFile } from "./media-files.ts";

export function pathOfPostMedia(author: UserKey, post: PostId, image: PostMediaLine): MediaPath {
  return mediaPath(author, holderFor(post, image.slot), mediaIdOfLine(image));
}

/** Serves the clean copy that the check had made. Undefined for a bad image that is to be left out. */
export function importMedia(
  job: Job,
  path: MediaPath,
  line: MediaLine,
  isWithheld = false,
): Promise<MediaDetails | undefined> {
  return importMediaTo(job, path, line, {
    to: publishedKey(path),
    tag: isWithheld ? withheldTag : undefined,
  });
}

/** The same, for an image that is kept elsewhere. */
export async function importMediaTo(
  job: Job,
  path: MediaPath,
  { file, alt }: MediaLine,
  destination: Destination,
): Promise<MediaDetails | undefined> {
  const serve = (cleaned: CleanedMedia): Promise<boolean> =>
    retryOnOverload(() => placeCleanCopy(job.ctx, { ...cleaned, key: importedCopyKey(path) }, destination));
  let answer = job.ledger.get("cleaning", path);
  if (answer?.outcome === "refused") return undefined;
  if (answer?.outcome !== "cleaned" || !(await serve(answer))) {
    // In an import that lasts days, the copy has expired.
    answer = await cleanFile(job, path, job.ledger.get("image", path) ?? { file });
    if (answer.outcome !== "cleaned" || !(await serve(answer)))
      throw new Error(`${quoted(file, 200)} or its owner has changed since the check. Run the import again.`);
  }
  return detailsOf({ ...answer, alt: alt && !isBlank(alt) ? alt : undefined });
}
