import type { IUserPool } from "aws-cdk-lib/aws-cognito";
import type { IVpc } from "aws-cdk-lib/aws-ec2";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import type { IDomain } from "aws-cdk-lib/aws-opensearchservice";
import type { FunctionName } from "./function-names.ts";
import type { FanfareSettings } from "./settings.ts";

/** The size of the search domain. Each value can be changed on a deployed stack. */
export interface SearchSize {
  /** @default "t3.small.search" */
  readonly instanceType?: string;

  /**
   * From 1 to 10. With more than one, each post is stored twice, in different zones.
   * @default 1
   */
  readonly instances?: number;

  /**
   * The storage of each instance.
   * @default 10
   */
  readonly volumeGb?: number;
}

/** Every prop is optional, and is also a `cdk deploy -c name=value` value in a checkout. */
export interface FanfareProps extends FanfareSettings {
  /**
   * The URL of your own OpenID Connect issuer, exactly as its tokens give it in `iss`. Needs `audience`.
   * @default - a new Cognito user pool
   */
  readonly issuer?: string;

  /**
   * Your own Cognito user pool, or its id, in the stack's account and region.
   * @default - a new pool
   */
  readonly userPool?: IUserPool | string;

  /**
   * The values of `aud` (or of `client_id`, in a token with no `aud`) to accept from `issuer`.
   * With `userPool`, the ids of its clients whose tokens are accepted.
   * @default - a new client of the pool
   */
  readonly audience?: readonly string[];

  /**
   * Lets anyone with an email address sign up to the new user pool.
   * @default false
   */
  readonly selfSignUp?: boolean;

  /**
   * Adds a client with a secret to the user pool, whose tokens let your backend act as any user.
   * @default false
   */
  readonly backendClient?: boolean;

  /**
   * The web origins that may call the API and upload images, such as `https://app.example.com`.
   * An empty list admits no browser on another origin.
   * @default ["*"]
   */
  readonly corsOrigins?: readonly string[];

  /**
   * Makes `GET /v1/trending` need a token. CloudFront then no longer caches it.
   * @default false
   */
  readonly privateTrending?: boolean;

  /**
   * Lets anyone read public posts, profiles and groups with no token, under `/v1/public`, and serves a web page for
   * each public post at `/p/{post_id}`. CloudFront caches both for up to 30 seconds.
   * @default false
   */
  readonly publicReads?: boolean;

  /**
   * The host name to serve from. Needs `certificateArn`, and a DNS record that you add.
   * @default - CloudFront's own name
   */
  readonly domainName?: string;

  /**
   * A certificate for `domainName`, issued in us-east-1.
   * @default - none
   */
  readonly certificateArn?: string;

  /**
   * A WAFv2 web ACL of scope CLOUDFRONT. The API then refuses requests that did not come through CloudFront.
   * @default - none
   */
  readonly webAclArn?: string;

  /**
   * A symmetric KMS key in the stack's region, or its ARN, for all that the stack stores. A key that is
   * not defined in this app needs the statements of docs/deploying.md in its policy.
   * @default - AWS's own keys
   */
  readonly encryptionKey?: IKey | string;

  /**
   * How long logs are kept. It must be a period that CloudWatch Logs offers, such as 7, 90 or 365.
   * @default 30
   */
  readonly logRetentionDays?: number;

  /**
   * The memory of the functions that it names, from 128 to 10240 MB, such as `{ images: 3008 }`.
   * @default - from 256 to 2048, by the function
   */
  readonly memoryMb?: Partial<Record<FunctionName, number>>;

  /**
   * The SNS topic that is told when an alarm starts and ends.
   * @default - alarms notify nobody
   */
  readonly alarmTopicArn?: string;

  /**
   * Adds `eventBus`, an EventBridge bus with an event for each post, like, follow and change to an account.
   * @default false
   */
  readonly publishEvents?: boolean;

  /**
   * Keeps the last week's posts in ElastiCache Serverless for Valkey, for home feeds. `fanfare cost` says from how many users that pays.
   * @default false
   */
  readonly sharedCache?: boolean;

  /**
   * The VPC for `sharedCache`. Its private subnets must reach DynamoDB and SQS.
   * @default A new one, with endpoints for those two and no NAT gateway.
   */
  readonly vpc?: IVpc;

  /**
   * Lets users search posts. `true` makes an OpenSearch domain of one small instance, and a size makes a larger one.
   * Your own domain must be outside a VPC. The posts that are already there are indexed after the deployment.
   * @default false
   */
  readonly search?: boolean | SearchSize | Pick<IDomain, "domainArn" | "domainEndpoint">;

  /**
   * With `search`, the number of the index's shards. Changing it makes the index again.
   * @default 5
   */
  readonly searchShards?: number;

  /**
   * Your own function, or its ARN, which is asked before a post, an edit or a profile is stored, and may refuse it.
   * @default - none
   */
  readonly moderator?: IFunction | string;

  /**
   * The ARNs of your SNS platform applications for Apple's and Google's push services. Give either, or both.
   * @default - nothing is pushed to phones
   */
  readonly push?: { readonly apns?: string; readonly fcm?: string };

  /**
   * A fixed number of Kinesis shards, which is cheaper under steady load. On a deployed stack, it must be
   * from half to double the shards that the stream has, which on demand are four or more.
   * @default - on-demand capacity
   */
  readonly streamShards?: number;

  /**
   * Gives each of the stream's three consumers its own throughput, and has records pushed to them.
   * @default false
   */
  readonly enhancedFanOut?: boolean;

  /**
   * The read units a second that the core and feed tables can serve from the start. At least 12000.
   * @default - DynamoDB's 12000
   */
  readonly warmReadsPerSecond?: number;

  /**
   * The write units a second that the core and feed tables can take from the start. At least 4000.
   * @default - DynamoDB's 4000
   */
  readonly warmWritesPerSecond?: number;

  /**
   * The warm read units a second of the core table alone. DynamoDB refuses less than the table has reached.
   * @default - `warmReadsPerSecond`
   */
  readonly coreWarmReadsPerSecond?: number;

  /**
   * The warm write units a second of the core table alone. DynamoDB refuses less than the table has reached.
   * @default - `warmWritesPerSecond`
   */
  readonly coreWarmWritesPerSecond?: number;

  /**
   * The warm read units a second of the feed table alone. DynamoDB refuses less than the table has reached.
   * @default - `warmReadsPerSecond`
   */
  readonly feedWarmReadsPerSecond?: number;

  /**
   * The warm write units a second of the feed table alone. DynamoDB refuses less than the table has reached.
   * @default - `warmWritesPerSecond`
   */
  readonly feedWarmWritesPerSecond?: number;

  /**
   * How many workers may deliver the posts of small authors at once, from 2 to 1000.
   * @default 100
   */
  readonly smallLaneConcurrency?: number;

  /**
   * How many workers may deliver the posts of large authors at once, from 2 to 1000.
   * @default 20
   */
  readonly largeLaneConcurrency?: number;

  /**
   * How many workers may send signals to sockets at once, from 2 to 1000. Their calls count towards the account's API Gateway quota.
   * @default 10
   */
  readonly signalConcurrency?: number;

  /**
   * With `push`, how many workers may send pushes at once, from 2 to 1000. Each sends up to ten at a time.
   * @default 20
   */
  readonly pushConcurrency?: number;

  /**
   * With `publicReads`, how many signed-out reads may run at once, from 2 to 1000. It is reserved from the region's
   * Lambda concurrency.
   * @default 10
   */
  readonly publicConcurrency?: number;

  /**
   * Turns off backups and deletion protection, so that removing the stack removes every post, image and user.
   * @default false
   */
  readonly throwaway?: boolean;
}
