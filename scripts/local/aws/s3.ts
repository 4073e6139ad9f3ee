import { existsSync, readdirSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { arnOf } from "../account.ts";
import { queryStringOf, segmentsOf } from "../http.ts";
import { AwsError } from "./call.ts";
import { requireModule } from "./emulator.ts";
import { fromTheStart, type ObjectStore, serveFirstByte } from "./s3-ranges.ts";

type Tag = { Key: string; Value: string };
type Tagging = { Tagging: { TagSet: { Tag?: Tag | Tag[] } } };

interface S3rver {
  configureBuckets(): Promise<void>;
  callback(): (request: object, response: ServerResponse) => Promise<void>;
  store: ObjectStore & {
    existsObject(bucket: string, key: string): Promise<boolean>;
    getSubresource(bucket: string, key: string, type: "tagging"): Promise<{ toJSON(): Tagging } | null>;
    putSubresource(bucket: string, key: string, tagging: { type: "tagging"; toXML(): string }): Promise<void>;
    deleteSubresource(bucket: string, key: string, type: "tagging"): Promise<void>;
    putObject(object: { bucket: string; key: string; content: Buffer; metadata: object }): Promise<unknown>;
  };
}

export type Permission = [action: string, arn: string, context?: Record<string, string>];

const OBJECT_OPERATIONS: Record<string, [operation: string, action: string]> = {
  GET: ["GetObject", "s3:GetObject"],
  HEAD: ["HeadObject", "s3:GetObject"],
  PUT: ["PutObject", "s3:PutObject"],
  DELETE: ["DeleteObject", "s3:DeleteObject"],
};

/** S3rver keeps objects as files, so a key that a file system would resolve could leave its prefix. */
export function isPlainKey(key: string): boolean {
  return !key.split(/[/\\]/).some((part) => part === "." || part === ".." || part.includes("\0"));
}

export function objectArnOf(bucket: string, key: string): string {
  if (!isPlainKey(key))
    throw new AwsError(400, "InvalidArgument", "The local stack takes no key with . or .. as a part");
  return arnOf("s3", `${bucket}/${key}`);
}

function copySourceOf({ headers }: IncomingMessage): [bucket: string, key: string] | undefined {
  const source = headers["x-amz-copy-source"];
  if (typeof source !== "string") return undefined;
  const [bucket = "", ...path] = decodeURIComponent(source).replace(/^\//, "").split("/");
  return [bucket, path.join("/")];
}

/** The tags that a put or a copy gives its object. */
function tagsSentWith({ headers }: IncomingMessage): Tag[] {
  const sent = new URLSearchParams(String(headers["x-amz-tagging"] ?? ""));
  return [...sent].map(([Key, Value]) => ({ Key, Value }));
}

/** The operation that a path-style request asks for, the keys that it touches, and the permissions it needs. */
export function describeS3(
  request: IncomingMessage,
  body: Buffer,
): { operation: string; bucket: string; keys: string[]; needs: Permission[] } {
  const [bucket = "", ...path] = segmentsOf(request) ?? [];
  const key = path.join("/");
  const query = new URLSearchParams(queryStringOf(request));
  if (!key && request.method === "GET") {
    const prefix = query.get("prefix") ?? "";
    const needs: Permission[] = [["s3:ListBucket", arnOf("s3", bucket), { "s3:prefix": prefix }]];
    return { operation: "ListObjectsV2", bucket, keys: [prefix], needs };
  }
  if (!key && query.has("delete")) {
    const keys = [...body.toString().matchAll(/<Key>(.*?)<\/Key>/gs)].map(([, each = ""]) => each);
    const needs = keys.map((each): Permission => ["s3:DeleteObject", objectArnOf(bucket, each)]);
    return { operation: "DeleteObjects", bucket, keys, needs };
  }
  const [operation, action] = (key && OBJECT_OPERATIONS[request.method ?? ""]) || [];
  if (!operation || !action) throw AwsError.unsupported(`this ${request.method} to S3`);
  const part = query.has("tagging") ? "Tagging" : "";
  const needs: Permission[] = [[action + part, objectArnOf(bucket, key)]];
  if (tagsSentWith(request).length > 0) needs.push(["s3:PutObjectTagging", objectArnOf(bucket, key)]);
  const source = copySourceOf(request);
  if (!source) return { operation: operation + part, bucket, keys: [key], needs };
  needs.push(["s3:GetObject", objectArnOf(...source)]);
  return { operation: "CopyObject", bucket, keys: [key], needs };
}

/** S3rver, called in process. It loads slowly, so it waits for the first call. */
export class S3 {
  private server?: Promise<S3rver>;

  constructor(
    readonly buckets: readonly string[],
    private readonly directory: string,
  ) {}

  private started(): Promise<S3rver> {
    this.server ??= (async () => {
      const configureBuckets = this.buckets.map((name) => ({ name }));
      const Server = requireModule("@20minutes/s3rver");
      const server: S3rver = new Server({ directory: this.directory, silent: true, configureBuckets });
      await server.configureBuckets();
      serveFirstByte(server.store);
      return server;
    })();
    return this.server;
  }

  /** Answers a request whose body has been read and whose caller has been checked. */
  async answer(
    request: IncomingMessage,
    response: ServerResponse,
    body: Buffer,
    url = request.url,
  ): Promise<void> {
    const { authorization: _checked, origin: _answered, ...headers } = request.headers;
    const copy = Object.assign(Readable.from([body]), {
      method: request.method,
      url,
      headers,
      socket: request.socket,
    });
    const server = await this.started();
    const [bucket = "", ...path] = segmentsOf({ url }) ?? [];
    headers.range &&= await fromTheStart(
      headers.range,
      server.store.getResourcePath(bucket, path.join("/"), "object"),
    );
    await server.callback()(copy, response);
  }

  /** Counts S3rver's files, so that it need not be loaded. */
  countObjects(bucket: string): number {
    const folder = join(this.directory, bucket);
    const files = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
    return files.filter((file) => file.endsWith("._S3rver_object")).length;
  }

  async has(bucket: string, key: string): Promise<boolean> {
    return (await this.started()).store.existsObject(bucket, key);
  }

  async tagsOf(bucket: string, key: string): Promise<Tag[]> {
    const tagging = await (await this.started()).store.getSubresource(bucket, key, "tagging");
    return [tagging?.toJSON().Tagging.TagSet.Tag ?? []].flat();
  }

  /**
   * S3rver ignores the tags that come with a put or a copy, and leaves an object's tags for the next one at its key.
   * This runs before the write, so that an object is never there without its tags.
   */
  async setTagsFor(request: IncomingMessage, bucket: string, key: string): Promise<void> {
    const source = copySourceOf(request);
    if (source && !(await this.has(...source))) return;
    const keepsTags = source && request.headers["x-amz-tagging-directive"] !== "REPLACE";
    const tags = keepsTags ? await this.tagsOf(...source) : tagsSentWith(request);
    if (tags.length === 0) return this.forgetTags(bucket, key);
    const { store } = await this.started();
    const set = tags.map(({ Key, Value }) => `<Tag><Key>${Key}</Key><Value>${Value}</Value></Tag>`).join("");
    const toXML = (): string => `<Tagging><TagSet>${set}</TagSet></Tagging>`;
    await mkdir(dirname(store.getResourcePath(bucket, key, "object")), { recursive: true });
    await store.putSubresource(bucket, key, { type: "tagging", toXML });
  }

  /** S3rver would leave an object's tags for the next object at its key. */
  async forgetTags(bucket: string, key: string): Promise<void> {
    await (await this.started()).store.deleteSubresource(bucket, key, "tagging");
  }

  async putJson(bucket: string, key: string, value: object): Promise<void> {
    const content = Buffer.from(JSON.stringify(value));
    const metadata = { "content-type": "application/json" };
    await (await this.started()).store.putObject({ bucket, key, content, metadata });
  }
}
