import type { PostId, UserKey } from "../../../../lambdas/contract/ids.ts";
import type { CleanedImage, ImageDetails } from "../../../../lambdas/contract/images.ts";
import { withheldTag } from "../../../../lambdas/contract/storage.ts";
import { isBlank } from "../../../../lambdas/contract/visible-text.ts";
import {
  type Destination,
  detailsOf,
  placeCleanCopy,
} from "../../../../lambdas/media/storage/clean-copies.ts";
import { type ImagePath, imagePath } from "../../../../lambdas/media/storage/image-paths.ts";
import { publishedKey } from "../../../../lambdas/media/storage/image-store.ts";
import { importedCopyKey } from "../../../../lambdas/media/storage/imported-files.ts";
import { retryOnOverload } from "../../../../lambdas/platform/retry-deadline.ts";
import { holderFor } from "../../../../lambdas/posts/store/attachments.ts";
import { mediaIdOfLine } from "../../../../lambdas/records/transfer/avatar-line.ts";
import type { ImageLine } from "../../../../lambdas/records/transfer/line-fields.ts";
import { quoted } from "../../../load/format.ts";
import type { PostImageLine } from "../schemas.ts";
import { cleanFile } from "./image-files.ts";
import type { Job } from "./job.ts";

export function pathOfPostImage(author: UserKey, post: PostId, image: PostImageLine): ImagePath {
  return imagePath(author, holderFor(post, image.slot), mediaIdOfLine(image));
}

/** Serves the clean copy that the check had made. Undefined for a bad image that is to be left out. */
export function importImage(
  job: Job,
  path: ImagePath,
  line: ImageLine,
  isWithheld = false,
): Promise<ImageDetails | undefined> {
  return importImageTo(job, path, line, {
    to: publishedKey(path),
    tag: isWithheld ? withheldTag : undefined,
  });
}

/** The same, for an image that is kept elsewhere. */
export async function importImageTo(
  job: Job,
  path: ImagePath,
  { file, alt }: ImageLine,
  destination: Destination,
): Promise<ImageDetails | undefined> {
  const serve = (cleaned: CleanedImage): Promise<boolean> =>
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
