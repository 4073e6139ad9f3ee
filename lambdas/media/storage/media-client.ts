import { S3Client } from "@aws-sdk/client-s3";
import { httpOptions } from "../../platform/clients.ts";
import type { Context } from "../../platform/context.ts";

export interface MediaContext extends Context {
  readonly s3: S3Client;
}

export function createMediaClient(): S3Client {
  return new S3Client({ requestHandler: httpOptions });
}
