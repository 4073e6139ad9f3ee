import { open } from "node:fs/promises";
import { digest, randomToken } from "../../contract/ids.ts";
import { limits } from "../../contract/limits.ts";
import type { CleaningAnswer } from "../../contract/media.ts";
import { retryOnOverload } from "../../platform/retry-deadline.ts";
import { type CleaningContext, invokeCleaner } from "./cleaner.ts";
import { type MediaPath, mediaIdOf, ownerOf } from "./media-paths.ts";
import { removeObjects } from "./objects.ts";
import { putFile } from "./put-file.ts";
import { cleanCopyKey } from "./upload-store.ts";

/** Files on the importer's machine. */
export interface ImportedFile {
  readonly file: string;
  readonly poster?: string;
  readonly acceptsVideo?: boolean;
}

/** Where an imported file's clean copy waits, from the check until it is written. It expires like an upload. */
export function importedCopyKey(path: MediaPath): string {
  return cleanCopyKey(ownerOf(path), mediaIdOf(path), digest(path, 12));
}

async function upload(ctx: CleaningContext, key: string, path: string): Promise<void> {
  const file = await open(path);
  await retryOnOverload(() => putFile(ctx, key, file)).finally(() => file.close());
}

export async function cleanImported(
  ctx: CleaningContext,
  path: MediaPath,
  imported: ImportedFile,
): Promise<CleaningAnswer> {
  const target = importedCopyKey(path);
  // A key of its own, so that two imports at once do not remove each other's.
  const source = `${target}.${randomToken(8)}`;
  const poster = `${source}.poster`;
  const request = {
    source,
    target,
    acceptsVideo: imported.acceptsVideo,
    maxBytes: limits.importedFileBytes,
  };
  try {
    await upload(ctx, source, imported.file);
    if (imported.poster) await upload(ctx, poster, imported.poster);
    return await retryOnOverload(() =>
      invokeCleaner(ctx, imported.poster ? { ...request, poster } : request),
    );
  } finally {
    await retryOnOverload(() => removeObjects(ctx, imported.poster ? [source, poster] : [source]));
  }
}
