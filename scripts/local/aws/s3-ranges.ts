import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Readable } from "node:stream";

// Video players ask for ranges of an object. S3rver gets two kinds wrong: the last bytes, and the first byte alone.

export interface ObjectStore {
  getResourcePath(bucket: string, key: string, type: string): string;
  getObject(
    bucket: string,
    key: string,
    range?: { start?: number; end?: number },
  ): Promise<{ content: Readable | null; range?: { start: number; end: number } } | null>;
}

/** Turns `bytes=-500` into the same range counted from the start of the file. */
export async function fromTheStart(range: string, file: string): Promise<string> {
  const [, last] = /^bytes=-(\d+)$/.exec(range) ?? [];
  const found = last && (await stat(file).catch(() => undefined));
  return found ? `bytes=${Math.max(0, found.size - Number(last))}-` : range;
}

export function serveFirstByte(store: ObjectStore): void {
  const getObject = store.getObject.bind(store);
  store.getObject = async (bucket, key, range) => {
    const object = await getObject(bucket, key, range);
    if (!object?.content || range?.end !== 0) return object;
    object.content.destroy();
    const first = { start: 0, end: 0 };
    const content = createReadStream(store.getResourcePath(bucket, key, "object"), first);
    return Object.assign(object, { content, range: first });
  };
}
