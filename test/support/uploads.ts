import { GetObjectTaggingCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { userKeyOf } from "../../lambdas/contract/ids.ts";
import { createMediaClient } from "../../lambdas/media/storage/media-client.ts";
import { listObjects } from "../../lambdas/media/storage/objects.ts";
import { env } from "../../lambdas/platform/config.ts";
import { GIF } from "../flows/steps.ts";

// The media bucket of an in-process pipeline.

let client;
const s3 = () => (client ??= createMediaClient());

export const inBucket = (Command, input) => s3().send(new Command({ Bucket: env("mediaBucket"), ...input }));
export const put = (Key, Body) => inBucket(PutObjectCommand, { Key, Body });
export const tagsOf = async (Key) =>
  ((await inBucket(GetObjectTaggingCommand, { Key })).TagSet ?? []).map((tag) => tag.Key);
export const keyAt = (url) => new URL(url).pathname.replace(/^(\/signed)?\//, "");
export const keysUnder = (prefix, user) => listObjects({ s3: s3() }, `${prefix}/${userKeyOf(user.id)}/`);

export async function upload(user, bytes = GIF, alt = undefined) {
  const { media_id, upload } = await user.succeed("createUpload", {
    body: { content_type: "image/gif", alt },
  });
  await put(upload.fields.key, bytes);
  return media_id;
}
