import { Duration } from "aws-cdk-lib";
import {
  type BehaviorOptions,
  CachePolicy,
  CacheQueryStringBehavior,
  Function as EdgeFunction,
  FunctionCode,
  FunctionEventType,
  FunctionRuntime,
  ResponseHeadersPolicy,
  S3OriginAccessControl,
  ViewerProtocolPolicy,
} from "aws-cdk-lib/aws-cloudfront";
import { S3BucketOrigin } from "aws-cdk-lib/aws-cloudfront-origins";
import { PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { Construct } from "constructs";
import { evidenceObjects, SIGNED_PATH } from "../../lambdas/contract/media.ts";
import { mediaPrefixes, withheldTag } from "../../lambdas/contract/storage.ts";
import { uniqueName } from "../blocks/unique-name.ts";
import { signatureCheck } from "./signature-check.ts";

/** Half of the hour within which a deleted or withheld image stops being served. Upkeep has the other half. */
const IMAGE_TTL = Duration.minutes(30);
const PUBLISHED_IMAGES = `${mediaPrefixes.published}*`;

/**
 * CloudFront sends this to the bucket only for a URL whose signature it has checked. `Referer` is one of the few
 * headers that a bucket policy can test. It need not be secret, since no viewer's header reaches the bucket.
 */
const SIGNED_REFERER = "fanfare-signed-address";

/** The distribution's two behaviours for images: one for plain URLs and one for signed ones. */
export function mediaBehaviors(
  scope: Construct,
  bucket: IBucket,
  secret: string,
): Record<string, BehaviorOptions> {
  // `withOriginAccessControl` would open the whole bucket, unchecked uploads included.
  const { originAccessControlId } = new S3OriginAccessControl(scope, "ImageAccess", {
    originAccessControlName: uniqueName(scope, "images"),
  });
  const ttls = { defaultTtl: IMAGE_TTL, maxTtl: IMAGE_TTL };
  const responseHeadersPolicy = ResponseHeadersPolicy.CORS_ALLOW_ALL_ORIGINS_AND_SECURITY_HEADERS;
  const check = new EdgeFunction(scope, "SignatureCheck", {
    functionName: uniqueName(scope, "signed"),
    comment: "Refuses an image's signed address if it is forged or has expired",
    runtime: FunctionRuntime.JS_2_0,
    code: FunctionCode.fromInline(signatureCheck(secret)),
  });
  return {
    [`/${PUBLISHED_IMAGES}`]: {
      origin: S3BucketOrigin.withBucketDefaults(bucket, { originAccessControlId }),
      viewerProtocolPolicy: ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
      responseHeadersPolicy,
      cachePolicy: new CachePolicy(scope, "ImageCache", {
        cachePolicyName: uniqueName(scope, "images"),
        ...ttls,
      }),
    },
    [`${SIGNED_PATH}/*`]: {
      origin: S3BucketOrigin.withBucketDefaults(bucket, {
        originAccessControlId,
        customHeaders: { Referer: SIGNED_REFERER },
      }),
      viewerProtocolPolicy: ViewerProtocolPolicy.HTTPS_ONLY,
      responseHeadersPolicy,
      functionAssociations: [{ eventType: FunctionEventType.VIEWER_REQUEST, function: check }],
      // The check rewrites the path to the plain one, so the signature must be in the cache key to keep the two apart.
      cachePolicy: new CachePolicy(scope, "SignedImageCache", {
        cachePolicyName: uniqueName(scope, "signed"),
        queryStringBehavior: CacheQueryStringBehavior.allowList("sig"),
        ...ttls,
      }),
    },
  };
}

/** Any URL can read an image that is not withheld. Only a signed one can read the others, and reports' copies. */
export function allowMediaReads(bucket: IBucket, distributionArn: string): void {
  const reading = {
    principals: [new ServicePrincipal("cloudfront.amazonaws.com")],
    actions: ["s3:GetObject"],
  };
  const byDistribution = { "AWS:SourceArn": distributionArn };
  bucket.addToResourcePolicy(
    new PolicyStatement({
      ...reading,
      resources: [bucket.arnForObjects(PUBLISHED_IMAGES)],
      conditions: {
        StringEquals: byDistribution,
        StringNotEquals: { [`s3:ExistingObjectTag/${withheldTag.key}`]: withheldTag.value },
      },
    }),
  );
  bucket.addToResourcePolicy(
    new PolicyStatement({
      ...reading,
      resources: [PUBLISHED_IMAGES, `${evidenceObjects.prefix}*`].map((keys) => bucket.arnForObjects(keys)),
      conditions: { StringEquals: { ...byDistribution, "aws:Referer": SIGNED_REFERER } },
    }),
  );
}
