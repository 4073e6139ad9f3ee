import { Duration } from "aws-cdk-lib";
import { Certificate } from "aws-cdk-lib/aws-certificatemanager";
import {
  AllowedMethods,
  type BehaviorOptions,
  CacheHeaderBehavior,
  CachePolicy,
  CacheQueryStringBehavior,
  Distribution,
  HttpVersion,
  OriginRequestHeaderBehavior,
  OriginRequestPolicy,
  SecurityPolicyProtocol,
  ViewerProtocolPolicy,
} from "aws-cdk-lib/aws-cloudfront";
import { HttpOrigin } from "aws-cdk-lib/aws-cloudfront-origins";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import { Construct } from "constructs";
import { ORIGIN_SECRET_HEADER, VIEWER_ADDRESS_HEADER } from "../../lambdas/contract/env.ts";
import { routes } from "../../lambdas/contract/routes.ts";
import type { Access } from "../blocks/access.ts";
import { exempt } from "../blocks/exempt.ts";
import { uniqueName } from "../blocks/unique-name.ts";
import type { Gateway } from "./gateway.ts";
import { allowMediaReads, mediaBehaviors } from "./media-delivery.ts";
import { publicBehaviors } from "./public-behaviors.ts";
import type { Stores } from "./stores.ts";

/** CloudFront would otherwise cache each of these errors for 10 seconds. */
const UNCACHED_ERRORS = [400, 403, 404, 405, 414, 500, 501, 502, 503, 504];

/** CloudFront, in front of the API and the images. Only images, public trends and signed-out reads are cached. */
export class Edge extends Construct {
  readonly distribution: Distribution;
  readonly url: string;
  readonly publicUrl: Access;
  /** Used to sign image URLs, and to check that a viewer's address really comes from CloudFront. */
  readonly secret: Access;
  /** What the API's functions need to refuse requests that bypass CloudFront. Empty without a web ACL. */
  readonly proof: readonly Access[];

  constructor(scope: Construct, id: string, props: Stores & { gateway: Gateway }) {
    super(scope, id);
    const { config, media, gateway } = props;
    const secret = this.originSecret(props);
    this.secret = { env: "edgeSecret", value: secret, grants: [] };
    this.proof = config.webAclArn ? [{ ...this.secret, env: "originSecret" }] : [];

    const api: BehaviorOptions = {
      origin: new HttpOrigin(gateway.hostName, {
        customHeaders: { [ORIGIN_SECRET_HEADER]: secret },
        keepaliveTimeout: Duration.seconds(60),
      }),
      // A redirect would come too late for a token that was sent in the clear.
      viewerProtocolPolicy: ViewerProtocolPolicy.HTTPS_ONLY,
      allowedMethods: AllowedMethods.ALLOW_ALL,
      cachePolicy: CachePolicy.CACHING_DISABLED,
      // API Gateway finds the API by its own host name.
      originRequestPolicy: OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
    };

    this.distribution = new Distribution(this, "Distribution", {
      comment: this.node.path.slice(-128),
      httpVersion: HttpVersion.HTTP2_AND_3,
      webAclId: config.webAclArn,
      domainNames: config.domainName ? [config.domainName] : undefined,
      certificate: config.certificateArn
        ? Certificate.fromCertificateArn(this, "Certificate", config.certificateArn)
        : undefined,
      minimumProtocolVersion: config.domainName ? SecurityPolicyProtocol.TLS_V1_2_2021 : undefined,
      errorResponses: UNCACHED_ERRORS.map((httpStatus) => ({ httpStatus, ttl: Duration.seconds(0) })),
      defaultBehavior: api,
      additionalBehaviors: {
        ...mediaBehaviors(this, media.bucket, secret),
        ...(config.privateTrending ? {} : { [routes.getTrending.path]: this.trending(api) }),
        ...(config.publicReads ? publicBehaviors(this, this.anonymous(api, "public")) : {}),
      },
    });
    exempt(this.distribution, {
      CFR1: "Which countries to serve is the owner's choice, made in a web ACL.",
      CFR3: "The API keeps an access log, without the addresses and URLs that CloudFront's would hold.",
      ...(config.webAclArn
        ? {}
        : { CFR2: "A web ACL must be made in us-east-1, and is given as webAclArn." }),
      ...(config.domainName
        ? {}
        : { CFR4: "CloudFront's own name allows no choice. domainName sets TLS 1.2." }),
    });
    allowMediaReads(media.bucket, this.distribution.distributionArn);

    this.url = `https://${config.domainName ?? this.distribution.distributionDomainName}`;
    this.publicUrl = { env: "publicUrl", value: this.url, grants: [] };
  }

  /** The template holds only a reference, which CloudFormation resolves as it deploys. */
  private originSecret({ encryptionKey }: Stores): string {
    const secret = new Secret(this, "OriginSecret", {
      description: "Shows Fanfare's API that a request came through CloudFront and its web ACL",
      generateSecretString: { excludePunctuation: true, passwordLength: 48 },
      encryptionKey,
    });
    exempt(secret, {
      SMG4: "CloudFront and the functions get their copies at deployment, so it cannot rotate alone.",
    });
    return secret.secretValue.unsafeUnwrap();
  }

  /** The handler's Cache-Control decides: a minimum above 0 would override its `no-store`. */
  private trending(api: BehaviorOptions): BehaviorOptions {
    const cachePolicy = new CachePolicy(this, "TrendingCache", {
      cachePolicyName: uniqueName(this, "trending"),
      minTtl: Duration.seconds(0),
      defaultTtl: Duration.seconds(0),
      maxTtl: Duration.minutes(1),
      queryStringBehavior: CacheQueryStringBehavior.allowList(...Object.keys(routes.getTrending.query.shape)),
      // The CORS headers of an answer depend on who asked. A client's own ETag is in the key so that
      // it reaches the handler, instead of being replaced by CloudFront's when that refreshes its copy.
      headerBehavior: CacheHeaderBehavior.allowList("Origin", "If-None-Match"),
      enableAcceptEncodingGzip: true,
      enableAcceptEncodingBrotli: true,
    });
    return { ...this.anonymous(api, "trending"), cachePolicy };
  }

  /**
   * Forwards no token or cookie, and only the query parameters in the cache key. Otherwise a name that only API Gateway
   * decodes, such as `%63ity`, would poison the cache for everyone.
   */
  private anonymous(api: BehaviorOptions, purpose: "trending" | "public"): BehaviorOptions {
    const id = { trending: "TrendingRequests", public: "PublicRequests" }[purpose];
    const originRequestPolicy = new OriginRequestPolicy(this, id, {
      originRequestPolicyName: uniqueName(this, purpose),
      // A preflight's headers, and the viewer's address, by which anonymous callers' quota is counted.
      headerBehavior: OriginRequestHeaderBehavior.allowList(
        "Origin",
        "Access-Control-Request-Headers",
        "Access-Control-Request-Method",
        VIEWER_ADDRESS_HEADER,
      ),
    });
    return { ...api, originRequestPolicy };
  }
}
