import { createHash } from "node:crypto";
import type { FileHandle } from "node:fs/promises";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { PutObjectCommand, type PutObjectCommandInput } from "@aws-sdk/client-s3";
import pRetry from "p-retry";
import { limits } from "../../contract/limits.ts";
import { env } from "../../platform/config.ts";
import type { BucketContext } from "./objects.ts";

const CHUNK_BYTES = 256 * 1024;

/** A file's own stream would close it on a failure, and so rule out another attempt. */
async function* chunksOf(file: FileHandle): AsyncGenerator<Buffer> {
  for (let position = 0; ; ) {
    const { buffer: chunk, bytesRead } = await file.read({
      buffer: Buffer.allocUnsafe(CHUNK_BYTES),
      position,
    });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield chunk.subarray(0, bytesRead);
  }
}

async function putStream(ctx: BucketContext, object: PutObjectCommandInput, file: FileHandle): Promise<void> {
  // Without a checksum, the SDK computes one as it sends, and reads ahead of the network without limit.
  const hash = createHash("sha256");
  for await (const chunk of chunksOf(file)) hash.update(chunk);
  const ChecksumSHA256 = hash.digest("base64");
  function attempt(): Promise<unknown> {
    const Body = Readable.from(chunksOf(file), { objectMode: false });
    return ctx.s3.send(new PutObjectCommand({ ...object, ChecksumSHA256, Body }));
  }
  // The SDK does not retry a stream.
  await pRetry(attempt, { retries: 2, minTimeout: 100 });
}

/** Writes a file to the bucket, without holding a large one in memory. Returns its size. */
export async function putFile(
  ctx: BucketContext,
  Key: string,
  file: FileHandle,
  type?: string,
): Promise<number> {
  const { size } = await file.stat();
  const object = { Bucket: env("mediaBucket"), Key, ContentType: type, ContentLength: size };
  if (size > limits.imageBytes) await putStream(ctx, object, file);
  else await ctx.s3.send(new PutObjectCommand({ ...object, Body: await buffer(chunksOf(file)) }));
  return size;
}
