/** A stack's outputs, which the `fanfare` commands use to find a deployment's resources. */
export const outputNames = [
  "Url",
  "SocketUrl",
  "StreamName",
  "CoreTableName",
  "FeedTableName",
  "BucketTableName",
  "TopKTableName",
  "MediaBucketName",
  "FailureBucketName",
  "RejectedQueueUrl",
  "SmallLaneQueueUrl",
  "LargeLaneQueueUrl",
  "UpkeepQueueUrl",
  "TickQueueUrl",
  "OverflowQueueUrl",
  "SignalQueueUrl",
  "SmallLaneDeadLetterQueueUrl",
  "LargeLaneDeadLetterQueueUrl",
  "UpkeepDeadLetterQueueUrl",
  "TickDeadLetterQueueUrl",
  "OverflowDeadLetterQueueUrl",
  "SignalDeadLetterQueueUrl",
  "ImageCleanerFunctionName",
  "PostsApiFunctionName",
  "PeopleApiFunctionName",
  "GroupsApiFunctionName",
  "FeedApiFunctionName",
  "TrendsApiFunctionName",
] as const;

export type OutputName = (typeof outputNames)[number];

export type Outputs = Record<OutputName, string> & {
  /** What the DNS record for `domainName` points at. */
  DistributionDomainName: string;
  /** The API without CloudFront and its fee. Absent behind a web ACL, which closes it. */
  GatewayUrl?: string;
  /** Absent where tokens come from another issuer. */
  UserPoolId?: string;
  /** Absent where `audience` names the clients. */
  UserPoolClientId?: string;
  /** These two come with `backendClient`, the second only for a new pool. */
  BackendClientId?: string;
  TokenUrl?: string;
  /** These three come with `publishEvents`. */
  EventBusName?: string;
  OutboxQueueUrl?: string;
  OutboxDeadLetterQueueUrl?: string;
  /** These two come with `push`. */
  PushQueueUrl?: string;
  PushDeadLetterQueueUrl?: string;
  /** These three come with `search`. */
  SearchDomainArn?: string;
  SearchQueueUrl?: string;
  SearchDeadLetterQueueUrl?: string;
};
