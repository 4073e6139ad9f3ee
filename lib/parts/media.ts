import { Duration } from "aws-cdk-lib";
import { type Bucket, HttpMethods } from "aws-cdk-lib/aws-s3";
import { Construct } from "constructs";
import { limits } from "../../lambdas/contract/limits.ts";
import { evidenceObjects, QUARANTINE_PREFIX } from "../../lambdas/contract/media.ts";
import { mediaPrefixes } from "../../lambdas/contract/storage.ts";
import type { Access } from "../blocks/access.ts";
import type { PartProps } from "../blocks/part.ts";
import { privateBucket } from "../blocks/private-bucket.ts";

/** The images. The bucket keeps no old versions, so that a deleted image is gone. */
export class Media extends Construct {
  readonly bucket: Bucket;
  /** To sign an upload, and to serve its clean copy when it is attached. */
  readonly publish: Access;
  /** To write clean copies, which are not served, from uploads or from published images. */
  readonly clean: Access;
  /** To remove images, and to withhold them. */
  readonly erase: Access;
  /** To make a report's copies of images, and to have them expire. */
  readonly keepEvidence: Access;
  /** All that the other functions may do, and to put a file in quarantine. */
  readonly migrate: Access;

  constructor(scope: Construct, id: string, part: PartProps) {
    super(scope, id);
    const allowedOrigins = [...part.config.corsOrigins];
    this.bucket = privateBucket(this, "Bucket", part, {
      lifecycleRules: [
        { prefix: mediaPrefixes.uploads, expiration: Duration.days(1) },
        {
          prefix: evidenceObjects.prefix,
          tagFilters: { [evidenceObjects.expiringTag.key]: evidenceObjects.expiringTag.value },
          expiration: Duration.days(limits.evidenceDays),
        },
      ],
      cors: allowedOrigins.length
        ? [{ allowedOrigins, allowedMethods: [HttpMethods.POST], allowedHeaders: ["*"] }]
        : undefined,
    });

    const uploads = this.bucket.arnForObjects(`${mediaPrefixes.uploads}*`);
    const published = this.bucket.arnForObjects(`${mediaPrefixes.published}*`);
    const evidence = this.bucket.arnForObjects(`${evidenceObjects.prefix}*`);
    const quarantine = this.bucket.arnForObjects(`${QUARANTINE_PREFIX}*`);
    // Without the right to list, S3 answers 403 for a missing key, which looks like a fault.
    const list = { actions: ["s3:ListBucket"], resource: this.bucket.bucketArn };
    const named = { env: "mediaBucket", value: this.bucket.bucketName } as const;
    this.publish = {
      ...named,
      grants: [
        list,
        { actions: ["s3:GetObject", "s3:PutObject", "s3:DeleteObject"], resource: uploads },
        { actions: ["s3:GetObject", "s3:PutObject", "s3:PutObjectTagging"], resource: published },
      ],
    };
    this.clean = {
      ...named,
      grants: [
        list,
        { actions: ["s3:GetObject", "s3:PutObject", "s3:DeleteObject"], resource: uploads },
        { actions: ["s3:GetObject"], resource: published },
      ],
    };
    this.erase = {
      ...named,
      grants: [
        list,
        { actions: ["s3:DeleteObject"], resource: uploads },
        { actions: ["s3:DeleteObject", "s3:PutObjectTagging"], resource: published },
        { actions: ["s3:DeleteObject"], resource: evidence },
        { actions: ["s3:DeleteObject"], resource: quarantine },
      ],
    };
    this.keepEvidence = {
      ...named,
      grants: [
        list,
        { actions: ["s3:GetObject", "s3:GetObjectTagging"], resource: published },
        {
          actions: ["s3:GetObject", "s3:GetObjectTagging", "s3:PutObject", "s3:PutObjectTagging"],
          resource: evidence,
        },
      ],
    };
    this.migrate = {
      ...named,
      grants: [
        ...[this.publish, this.erase, this.keepEvidence].flatMap(({ grants }) => grants),
        { actions: ["s3:PutObject", "s3:PutObjectTagging"], resource: quarantine },
      ],
    };
  }
}
