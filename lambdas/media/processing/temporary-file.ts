import { randomUUID } from "node:crypto";
import { readSync } from "node:fs";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface LocalFile {
  readonly file: FileHandle;
  readonly bytes: number;
}

/** Lambda keeps its disk after a timeout. The file has no name, so it goes even if the process is killed. */
export async function withTemporaryFile<Result>(use: (file: FileHandle) => Promise<Result>): Promise<Result> {
  const path = join(tmpdir(), `fanfare-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  try {
    await unlink(path);
    return await use(file);
  } finally {
    await file.close();
  }
}

/** It blocks, which is far quicker for many small reads. A function has no other request to serve meanwhile. */
export function readBytes({ fd }: FileHandle, start: number, end: number): Buffer {
  const bytes = Buffer.alloc(end - start);
  readSync(fd, bytes, 0, bytes.length, start);
  return bytes;
}
