import { CfnOutput, Stack } from "aws-cdk-lib";
import type { IDistribution } from "aws-cdk-lib/aws-cloudfront";
import type { Alarm } from "aws-cdk-lib/aws-cloudwatch";
import type {
  UserPool,
  UserPoolClient,
  UserPoolClientOptions,
  UserPoolDomain,
} from "aws-cdk-lib/aws-cognito";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import type { IEventBus } from "aws-cdk-lib/aws-events";
import type { IRole } from "aws-cdk-lib/aws-iam";
import type { IStream } from "aws-cdk-lib/aws-kinesis";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import { Construct } from "constructs";
import { deployInOrder } from "./blocks/deployment-order.ts";
import { encryptionKeyOf } from "./blocks/encryption.ts";
import { Handler } from "./blocks/handler.ts";
import { askModerator } from "./blocks/moderator.ts";
import { Monitoring } from "./blocks/monitoring.ts";
import { keepUntilCleanup } from "./blocks/optional-grant.ts";
import { templateHashOf } from "./blocks/unique-name.ts";
import { configOf } from "./config.ts";
import type { Outputs } from "./outputs.ts";
import { Api } from "./parts/api.ts";
import { Auth } from "./parts/auth.ts";
import { Edge } from "./parts/edge.ts";
import { EventBridge } from "./parts/eventbridge.ts";
import { FanOut } from "./parts/fan-out.ts";
import { Gateway } from "./parts/gateway.ts";
import { ImageCleaner } from "./parts/image-cleaner.ts";
import { IngestAndRelay } from "./parts/ingest-and-relay.ts";
import { Live } from "./parts/live.ts";
import { Media } from "./parts/media.ts";
import { Migrator } from "./parts/migrator.ts";
import { Overflow } from "./parts/overflow.ts";
import { Push } from "./parts/push.ts";
import { Search } from "./parts/search.ts";
import { SharedCache } from "./parts/shared-cache.ts";
import { Stream } from "./parts/stream.ts";
import { Tables } from "./parts/tables.ts";
import { Tasks } from "./parts/tasks.ts";
import { Trends } from "./parts/trends.ts";
import type { FanfareProps } from "./props.ts";

/** Home feeds and trending hashtags: the API, its storage and the pipeline between them. */
export class Fanfare extends Construct {
  /** Where clients find the API and images, with no trailing slash. */
  readonly url: string;
  /** The same API without CloudFront and its fee for each call. Absent where `webAclArn` is set. */
  readonly gatewayUrl?: string;
  readonly distribution: IDistribution;
  /** The new pool. Absent where `issuer` or `userPool` is set. */
  readonly userPool?: UserPool;
  /** Absent where `audience` is set. */
  readonly userPoolClient?: UserPoolClient;
  /** Present where `backendClient` is set, as is the domain of a new pool. */
  readonly backendClient?: UserPoolClient;
  readonly userPoolDomain?: UserPoolDomain;
  /** Takes `post.submitted` and `follows.submitted` from any producer that you grant write access. */
  readonly stream: IStream;
  /** Present where `publishEvents` is set. Add your own rules to it. */
  readonly eventBus?: IEventBus;
  /** With the media bucket and the user pool, all that a backup needs. */
  readonly coreTable: ITable;
  readonly mediaBucket: IBucket;
  /** With `search`, the roles that call the domain. Your own domain's access control may need to name them. */
  readonly searchRoles: readonly IRole[];
  readonly alarms: readonly Alarm[];
  private readonly auth: Auth;
  private readonly outputs: Outputs;

  constructor(scope: Construct, id: string, props: FanfareProps = {}) {
    super(scope, id);
    const config = configOf(props, this.node.path);
    const monitoring = new Monitoring(this, "Monitoring", config);
    const common = { config, monitoring, encryptionKey: encryptionKeyOf(this, config) };

    // These ids make the logical ids. Changing one replaces the resources under it.
    const auth = new Auth(this, "Auth", common);
    const media = new Media(this, "Media", common);
    const tables = new Tables(this, "Tables", common);
    const stream = new Stream(this, "Events", common);
    const cleaner = new ImageCleaner(this, "ImageCleaner", { ...common, media });
    const stores = { ...common, media, cleaner, tables, stream };
    const upkeep = new Tasks(this, "Upkeep", stores);
    const live = new Live(this, "Live", { ...stores, upkeep });
    const ingestAndRelay = new IngestAndRelay(this, "Intake", { ...stores, upkeep, live });
    const fanOut = new FanOut(this, "FanOut", { ...stores, upkeep, live });
    const trends = new Trends(this, "Trends", stores);
    const overflow = new Overflow(this, "Overflow", common);
    const senders = [ingestAndRelay.relay, upkeep.tasks.worker, overflow.records.worker];
    const eventBridge = config.publishEvents
      ? new EventBridge(this, "Publishing", { ...stores, senders })
      : undefined;
    const push = config.push && new Push(this, "Push", { ...stores, upkeep, applications: config.push });
    const gateway = new Gateway(this, "Gateway", common);
    const edge = new Edge(this, "Edge", { ...stores, gateway });
    const cache = config.sharedCache ? new SharedCache(this, "SharedCache", common) : undefined;
    const api = new Api(this, "Api", { ...stores, auth, gateway, edge, upkeep, trends, live, cache });
    const migrator = new Migrator(this, "Migrator", { ...stores, upkeep, scheduleRole: trends.scheduleRole });
    const search = config.search
      ? new Search(this, "Search", {
          ...stores,
          senders: [ingestAndRelay.relay, overflow.records.worker],
          api: api.handlers["posts-api"],
          migrator: migrator.worker,
        })
      : undefined;

    // Deploy readers before writers, so that no new row meets old code, and nothing is cached before it is logged.
    const handlers = this.node.findAll().filter((each) => each instanceof Handler);
    const front = [...Object.values(api.handlers), api.publicReads ?? [], live.sockets].flat();
    const workers = handlers.filter((each) => each !== ingestAndRelay.relay && !front.includes(each));
    deployInOrder(workers, [ingestAndRelay.relay], front);

    api.handlers["feed-api"].allowLeavingVpc();
    for (const { value, grants } of askModerator(config)) {
      const askers = handlers.filter(({ given }) => given.has("moderator"));
      keepUntilCleanup(this, `Moderator${templateHashOf(this, value)}`, askers, grants);
    }

    // A rollback cannot delete these two, so create them after the resources that are most likely to fail.
    for (const resource of [tables.core.table, auth.newPool]) {
      resource?.node.defaultChild?.node.addDependency(stream.kinesis, edge.distribution);
    }

    this.auth = auth;
    this.url = edge.url;
    this.gatewayUrl = config.webAclArn ? undefined : `https://${gateway.hostName}`;
    this.distribution = edge.distribution;
    this.userPool = auth.newPool;
    this.userPoolClient = auth.userPoolClient;
    this.backendClient = auth.backend?.client;
    this.userPoolDomain = auth.backend?.domain;
    this.stream = stream.kinesis;
    this.eventBus = eventBridge?.bus;
    this.coreTable = tables.core.table;
    this.mediaBucket = media.bucket;
    this.searchRoles = search?.roles ?? [];
    this.alarms = monitoring.alarms;
    this.outputs = {
      Url: edge.url,
      GatewayUrl: this.gatewayUrl,
      SocketUrl: live.socketUrl.value,
      DistributionDomainName: edge.distribution.distributionDomainName,
      UserPoolId: auth.pool?.userPoolId,
      UserPoolClientId: auth.userPoolClient?.userPoolClientId,
      BackendClientId: auth.backend?.client.userPoolClientId,
      TokenUrl: auth.backend?.tokenUrl,
      StreamName: stream.kinesis.streamName,
      CoreTableName: tables.core.table.tableName,
      FeedTableName: tables.feed.table.tableName,
      BucketTableName: tables.bucket.table.tableName,
      TopKTableName: tables.topK.table.tableName,
      MediaBucketName: media.bucket.bucketName,
      FailureBucketName: stream.failureBucket.bucketName,
      RejectedQueueUrl: stream.rejectedQueue.queueUrl,
      SmallLaneQueueUrl: fanOut.smallLane.queue.queueUrl,
      LargeLaneQueueUrl: fanOut.largeLane.queue.queueUrl,
      UpkeepQueueUrl: upkeep.tasks.queue.queueUrl,
      TickQueueUrl: trends.ticks.queue.queueUrl,
      OverflowQueueUrl: overflow.records.queue.queueUrl,
      SignalQueueUrl: live.signals.queue.queueUrl,
      SmallLaneDeadLetterQueueUrl: fanOut.smallLane.deadLetters.queueUrl,
      LargeLaneDeadLetterQueueUrl: fanOut.largeLane.deadLetters.queueUrl,
      UpkeepDeadLetterQueueUrl: upkeep.tasks.deadLetters.queueUrl,
      TickDeadLetterQueueUrl: trends.ticks.deadLetters.queueUrl,
      OverflowDeadLetterQueueUrl: overflow.records.deadLetters.queueUrl,
      SignalDeadLetterQueueUrl: live.signals.deadLetters.queueUrl,
      EventBusName: eventBridge?.bus.eventBusName,
      OutboxQueueUrl: eventBridge?.outbox.queue.queueUrl,
      OutboxDeadLetterQueueUrl: eventBridge?.outbox.deadLetters.queueUrl,
      PushQueueUrl: push?.pushes.queue.queueUrl,
      PushDeadLetterQueueUrl: push?.pushes.deadLetters.queueUrl,
      SearchDomainArn: search?.domainArn,
      SearchQueueUrl: search?.jobs.queue.queueUrl,
      SearchDeadLetterQueueUrl: search?.jobs.deadLetters.queueUrl,
      ImageCleanerFunctionName: cleaner.invoke.value,
      PostsApiFunctionName: api.handlers["posts-api"].lambda.functionName,
      PeopleApiFunctionName: api.handlers["people-api"].lambda.functionName,
      GroupsApiFunctionName: api.handlers["groups-api"].lambda.functionName,
      FeedApiFunctionName: api.handlers["feed-api"].lambda.functionName,
      TrendsApiFunctionName: api.handlers["trends-api"].lambda.functionName,
    };
  }

  /** Adds a client to the user pool, such as one for Apple's and Google's sign-in, and has the API accept its tokens. */
  addClient(id: string, options?: UserPoolClientOptions): UserPoolClient {
    return this.auth.addClient(id, options);
  }

  /** Adds the outputs that `fanfare … --stack NAME` reads. Their names are fixed, so call it once a stack. */
  addOutputs(): void {
    for (const [name, value] of Object.entries(this.outputs)) {
      if (value !== undefined) new CfnOutput(Stack.of(this), name, { value });
    }
  }
}
