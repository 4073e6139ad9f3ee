import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { GetObjectCommand } from "@aws-sdk/client-s3";
import type { MediaDetails } from "../../../../lambdas/contract/media.ts";
import { QUARANTINE_PREFIX } from "../../../../lambdas/contract/media.ts";
import type { MediaContext } from "../../../../lambdas/media/storage/media-client.ts";
import { type MediaPath, mediaIdOf, thumbnailOf } from "../../../../lambdas/media/storage/media-paths.ts";
import { publishedKey } from "../../../../lambdas/media/storage/media-store.ts";
import { unlessMissing } from "../../../../lambdas/media/storage/objects.ts";
import { retryOnOverload } from "../../../../lambdas/platform/retry-deadline.ts";
import type { MediaLine } from "../../../../lambdas/records/transfer/line-fields.ts";

/** Copies images and videos from the bucket into an export. */
export class MediaSaver {
  saved = 0;
  /** Deleted since the table was read or restored, or out of reach for want of a bucket. */
  missing = 0;

  constructor(
    private readonly ctx: MediaContext,
    private readonly bucket: string | undefined,
    private readonly folder: string,
  ) {}

  private async fetch(Key: string): Promise<{ bytes: Readable; type: string } | undefined> {
    if (!this.bucket) return undefined;
    const get = new GetObjectCommand({ Bucket: this.bucket, Key });
    const { Body, ContentType = "" } =
      (await unlessMissing(retryOnOverload(() => this.ctx.s3.send(get)))) ?? {};
    return Body && { bytes: Body as Readable, type: ContentType };
  }

  /** Returns the file's path in the folder, which is `name` and an extension. Undefined if there is no such object. */
  private async download(key: string, name: string): Promise<string | undefined> {
    const image = await this.fetch(key);
    if (!image) return undefined;
    const file = `${name}.${/^(?:image|video)\/(\w+)$/.exec(image.type)?.[1] ?? "bin"}`;
    await mkdir(dirname(join(this.folder, file)), { recursive: true });
    await writeFile(join(this.folder, file), image.bytes);
    this.saved++;
    return file;
  }

  /** Undefined if the image is gone. One in quarantine is saved too, but no line names it, since an import would refuse it. */
  async save(path: MediaPath, details?: MediaDetails | null): Promise<MediaLine | undefined> {
    const file = await this.download(publishedKey(path), `images/${path}`);
    if (file) {
      const poster =
        details?.video?.hasPoster &&
        (await this.download(publishedKey(thumbnailOf(path)), `images/${path}.poster`));
      return { file, media_id: mediaIdOf(path), alt: details?.alt, poster };
    }
    if (!(await this.download(QUARANTINE_PREFIX + path, QUARANTINE_PREFIX + path))) this.missing++;
    return undefined;
  }

  saveObject(key: string): Promise<string | undefined> {
    return this.download(key, `images/${key}`);
  }
}
