import { stat } from "node:fs/promises";
import { isAbsolute, join, normalize, sep } from "node:path";
import { limits } from "../../../../lambdas/contract/limits.ts";
import type { CleaningAnswer } from "../../../../lambdas/contract/media.ts";
import type { CleaningContext } from "../../../../lambdas/media/storage/cleaner.ts";
import { cleanImported, type ImportedFile } from "../../../../lambdas/media/storage/imported-files.ts";
import type { MediaPath } from "../../../../lambdas/media/storage/media-paths.ts";
import { count } from "../../../load/format.ts";
import type { Input } from "./read-lines.ts";

async function faultOfFile({ folder }: Input, file: string): Promise<string | undefined> {
  if (/^\w+:\/\//.test(file)) return "is an address. Download it, and give its path inside the folder";
  if (isAbsolute(file) || normalize(file).split(sep)[0] === "..") return "must be a path inside the folder";
  const found = await stat(join(folder, file)).catch(() => undefined);
  if (!found?.isFile()) return "is no file in the folder";
  if (found.size === 0) return "is empty";
  if (found.size <= limits.importedFileBytes) return undefined;
  return `has ${count(found.size)} bytes, and may have ${count(limits.importedFileBytes)}`;
}

/** What is wrong with a file or its poster, as far as shows without opening them. */
export async function faultOfFiles(
  input: Input,
  { file, poster }: ImportedFile,
): Promise<string | undefined> {
  const ofPoster = poster && (await faultOfFile(input, poster));
  return (await faultOfFile(input, file)) ?? (ofPoster && `has a poster that ${ofPoster}`);
}

/** Hands a file to the stack's cleaner. Nothing is decoded on the operator's machine, and nothing is served yet. */
export function cleanFile(
  { ctx, input }: { readonly ctx: CleaningContext; readonly input: Input },
  path: MediaPath,
  { file, poster, acceptsVideo }: ImportedFile,
): Promise<CleaningAnswer> {
  const inFolder = (name: string): string => join(input.folder, name);
  return cleanImported(ctx, path, { file: inFolder(file), poster: poster && inFolder(poster), acceptsVideo });
}
