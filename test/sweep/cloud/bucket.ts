import { NoSuchKey, NotFound } from "@aws-sdk/client-s3";
import { SIGNED_PATH } from "../../../lambdas/contract/media.ts";
import { mediaPrefixes, withheldTag } from "../../../lambdas/contract/storage.ts";
import { thumbnailOf } from "../../../lambdas/media/storage/media-paths.ts";
import { unsupported } from "./unsupported.ts";

const SIGNED = new RegExp(`^${SIGNED_PATH.slice(1)}/(.*)\\?until=\\d+&sig=`);

/** The image bucket. Every object is the same small PNG, so only the keys and the names of their tags are kept. */
export class Bucket {
  keys = new Set();
  tags = new Map();

  /**
   * Whether CloudFront answers an address, given without its origin. Users get a signed one only for a post that
   * is not public, so it counts only if the plain one is refused.
   */
  serves(address) {
    const [, signedKey] = SIGNED.exec(address) ?? [];
    if (signedKey) return this.keys.has(signedKey) && !this.serves(signedKey);
    const isOpen = address.startsWith(mediaPrefixes.published) && this.tags.get(address) !== withheldTag.key;
    return isOpen && this.keys.has(address);
  }

  #require(key, Missing) {
    if (!this.keys.has(key)) throw new Missing({ message: key, $metadata: { httpStatusCode: 404 } });
  }

  HeadObject({ Key }) {
    this.#require(Key, NotFound);
    return { ContentType: "image/png", ContentLength: 1 };
  }

  /** Only alt text is read, and no upload here has any. */
  GetObject({ Key }) {
    this.#require(Key, NoSuchKey);
    return unsupported("S3's GetObject of an image");
  }

  /** The image cleaner, as one step. */
  Invoke({ Payload }) {
    const { source, target } = JSON.parse(Payload);
    const isThere = this.keys.has(source);
    if (isThere) this.keys.add(target).add(thumbnailOf(target));
    const answer = isThere
      ? { outcome: "cleaned", type: "image/png", width: 1, height: 1, storedBytes: 2 }
      : { outcome: "missing" };
    return { Payload: Buffer.from(JSON.stringify(answer)) };
  }

  PutObjectTagging({ Key, Tagging }) {
    this.#require(Key, NoSuchKey);
    this.tags.set(Key, Tagging.TagSet[0]?.Key);
    return {};
  }

  CopyObject({ CopySource, Key, Tagging }) {
    this.#require(CopySource.slice(CopySource.indexOf("/") + 1), NoSuchKey);
    this.keys.add(Key);
    this.tags.set(Key, Tagging?.split("=")[0]);
    return {};
  }

  DeleteObject({ Key }) {
    this.keys.delete(Key);
    this.tags.delete(Key);
    return {};
  }

  ListObjectsV2({ Prefix, MaxKeys }) {
    const keys = [...this.keys].filter((key) => key.startsWith(Prefix)).sort();
    return { Contents: keys.slice(0, MaxKeys).map((Key) => ({ Key })) };
  }
}
