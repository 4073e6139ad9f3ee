import { digest } from "../../contract/ids.ts";
import { limits } from "../../contract/limits.ts";
import type { Context } from "../../platform/context.ts";
import { bestEffort } from "../../platform/degrade.ts";
import { when } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import { ttlAt } from "../../platform/dynamodb/table.ts";
import { Problem } from "../../platform/errors.ts";
import { type MediaPath, mediaIdOf } from "./media-paths.ts";

export const attachmentKeys = keyFormat("upload#{mediaId}", "copies");

/** Outlasts an upload, which S3 may remove some days after it has expired. */
const KEPT_MS = 7 * 86_400_000;

/**
 * Records that an upload is about to be copied to `path`, and throws if that is one copy too many. The paths are a set,
 * so a retry is not counted again. If the write fails, the copy is allowed.
 */
export async function noteAttachment(ctx: Context, path: MediaPath, field: string): Promise<void> {
  const [mediaId, copy, most] = [mediaIdOf(path), digest(path, 12), limits.attachmentsPerUpload];
  const noted = ctx.feed.update(attachmentKeys.keyOf({ mediaId }), {
    add: { copies: new Set([copy]) },
    set: { ttl: ttlAt(Date.now() + KEPT_MS) },
    condition: when`attribute_not_exists(#copies) OR contains(#copies, ${copy}) OR size(#copies) < ${most}`,
  });
  if ((await bestEffort("note an attachment", noted.then(Boolean))) === false) {
    throw new Problem(
      "invalid_media",
      `${field}: ${mediaId} has been attached ${most} times; upload it again`,
    );
  }
}
