import { createHash } from "node:crypto";
import type { FileHandle } from "node:fs/promises";
import { Readable } from "node:stream";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import pRetry from "p-retry";
import { env } from "../../platform/config.ts";
import type { BucketContext } from "./objects.ts";

const CHUNK_BYTES = 256 * 1024;

/** A file's own stream would close it on a failure, and so rule out another attempt. */
async function* chunksOf(file: FileHandle): AsyncGenerator<Buffer> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(CHUNK_BYTES), position });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

/** Streams a file into the bucket, and returns its size. */
export async function putFile(
  ctx: BucketContext,
  Key: string,
  file: FileHandle,
  type?: string,
): Promise<number> {
  // Without a checksum, the SDK computes one as it sends, and reads ahead of the network without limit.
  const hash = createHash("sha256");
  for await (const chunk of chunksOf(file)) hash.update(chunk);
  const { size } = await file.stat();
  const object = {
    Bucket: env("mediaBucket"),
    Key,
    ContentType: type,
    ContentLength: size,
    ChecksumSHA256: hash.digest("base64"),
  };
  // The SDK does not retry a stream.
  await pRetry(
    () =>
      ctx.s3.send(
        new PutObjectCommand({ ...object, Body: Readable.from(chunksOf(file), { objectMode: false }) }),
      ),
    { retries: 2, minTimeout: 100 },
  );
  return size;
}
