import type { Readable } from "node:stream";
import {
  CopyObjectCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  type S3Client,
} from "@aws-sdk/client-s3";
import { inParallel } from "../../platform/batching.ts";
import { env } from "../../platform/config.ts";
import { hasName } from "../../platform/errors.ts";

export interface BucketContext {
  readonly s3: S3Client;
}

/** Undefined if the object that the call names is not there. */
export function unlessMissing<Result>(call: Promise<Result>): Promise<Result | undefined> {
  return call.catch((error: unknown) => {
    if (hasName(error, "NoSuchKey") || hasName(error, "NotFound")) return undefined;
    throw error;
  });
}

export async function getObject(ctx: BucketContext, Key: string): Promise<Buffer | undefined> {
  const object = await unlessMissing(ctx.s3.send(new GetObjectCommand({ Bucket: env("mediaBucket"), Key })));
  return object?.Body && Buffer.from(await object.Body.transformToByteArray());
}

/** Undefined if there is no such object. One of more than `maxBytes` has no body. */
export async function openObject(
  ctx: BucketContext,
  Key: string,
  maxBytes: number,
): Promise<{ body?: Readable; bytes: number } | undefined> {
  const object = await unlessMissing(ctx.s3.send(new GetObjectCommand({ Bucket: env("mediaBucket"), Key })));
  if (!object) return undefined;
  const [body, bytes] = [object.Body as Readable, object.ContentLength ?? 0];
  if (bytes <= maxBytes) return { body, bytes };
  body.destroy();
  return { bytes };
}

export interface ObjectDescription {
  readonly type?: string;
  readonly bytes: number;
  readonly metadata?: Readonly<Record<string, string>>;
}

/** Undefined if there is no such object. */
export async function describeObject(
  ctx: BucketContext,
  Key: string,
): Promise<ObjectDescription | undefined> {
  const head = await unlessMissing(ctx.s3.send(new HeadObjectCommand({ Bucket: env("mediaBucket"), Key })));
  return head && { type: head.ContentType, bytes: head.ContentLength ?? 0, metadata: head.Metadata };
}

export function hasObject(ctx: BucketContext, Key: string): Promise<boolean> {
  return describeObject(ctx, Key).then(Boolean);
}

export async function listObjects(ctx: BucketContext, Prefix: string, MaxKeys?: number): Promise<string[]> {
  const { Contents = [] } = await ctx.s3.send(
    new ListObjectsV2Command({ Bucket: env("mediaBucket"), Prefix, MaxKeys }),
  );
  return Contents.flatMap(({ Key }) => Key ?? []);
}

/** Also how long a removed image may live on devices. */
const CACHE_CONTROL = "public, max-age=3600";

export interface Copy {
  readonly from: string;
  readonly to: string;
  readonly type: string | undefined;
  /** Written atomically with the copy. The source's tags are not copied. */
  readonly tag?: { readonly key: string; readonly value: string };
}

/** How many attempts it took, or undefined if there is nothing to copy. */
export async function copyObject(
  ctx: BucketContext,
  { from, to, type, tag }: Copy,
): Promise<number | undefined> {
  const Bucket = env("mediaBucket");
  const command = new CopyObjectCommand({
    Bucket,
    Key: to,
    CopySource: `${Bucket}/${from}`,
    MetadataDirective: "REPLACE",
    ContentType: type,
    CacheControl: CACHE_CONTROL,
    TaggingDirective: "REPLACE",
    Tagging: tag && `${tag.key}=${tag.value}`,
  });
  const answer = await unlessMissing(ctx.s3.send(command));
  return answer && (answer.$metadata.attempts ?? 1);
}

export async function removeObjects(ctx: BucketContext, keys: readonly string[]): Promise<void> {
  await inParallel(keys, (Key) => ctx.s3.send(new DeleteObjectCommand({ Bucket: env("mediaBucket"), Key })));
}

/** AWS refuses a call this long after it was signed, so by then an attempt that timed out has landed or never will. */
export const LAST_LANDING_SECONDS = 15 * 60;
