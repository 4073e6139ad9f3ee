import type { Settings } from "../../../lambdas/contract/settings.ts";
import type { Outputs } from "../../../lib/outputs.ts";
import type { TableDescription } from "../aws/dynalite.ts";
import { type BusSpec, busesOf } from "./buses.ts";
import { type FunctionSpec, functionsOf, type Mapping, type ScheduleSpec, schedulesOf } from "./compute.ts";
import { type ApiSpec, apiOf, type Behaviour, behavioursOf } from "./front.ts";
import type { Template } from "./intrinsics.ts";
import { keysOf } from "./keys.ts";
import { moderatorOf } from "./moderator.ts";
import { type LocalProps, withLocalApplications } from "./push.ts";
import { Resources } from "./resources.ts";
import { type SocketApiSpec, socketApiOf } from "./socket-api.ts";
import { synthesise } from "./synthesise.ts";
import { TOKEN_PATH, type UserPoolSpec, userPoolOf } from "./user-pool.ts";

/** As many as a new on-demand stream has. */
const ON_DEMAND_SHARDS = 4;

export interface DeploymentOptions {
  /** These change only an environment variable, so they cost no synthesis. */
  readonly settings?: Partial<Settings>;
  /** The construct's other props. Each new set is synthesised once. */
  readonly props?: LocalProps;
  /** The path of a module whose `handler` stands in for the `moderator` function. */
  readonly moderator?: string;
  /** Changes the template in place before it is run. */
  readonly editTemplate?: (template: Template) => void;
}

export interface TableSpec {
  readonly name: string;
  readonly description: TableDescription;
  readonly stream?: { arn: string; view: "KEYS_ONLY" | "NEW_IMAGE" | "OLD_IMAGE" | "NEW_AND_OLD_IMAGES" };
  readonly expiryAttribute?: string;
}

export interface StreamSpec {
  readonly name: string;
  readonly arn: string;
  readonly shards: number;
  /** Those of its enhanced fan-out consumers. */
  readonly consumerArns: string[];
}

export interface QueueSpec {
  readonly name: string;
  readonly url: string;
  readonly arn: string;
  readonly attributes: Record<string, string>;
  readonly deadLetterArn?: string;
}

/** Everything that the local stack runs, all of it read from the template. */
export interface Deployment {
  readonly tables: TableSpec[];
  readonly streams: StreamSpec[];
  readonly queues: QueueSpec[];
  readonly buses: BusSpec[];
  readonly buckets: string[];
  readonly keys: ReadonlyMap<string, string>;
  readonly functions: FunctionSpec[];
  readonly mappings: Mapping[];
  readonly schedules: ScheduleSpec[];
  readonly userPool?: UserPoolSpec;
  readonly api: ApiSpec;
  readonly socketApi?: SocketApiSpec;
  readonly behaviours: Behaviour[];
  readonly outputs: Outputs;
}

interface TableProperties extends TableDescription {
  StreamSpecification?: { StreamViewType: NonNullable<TableSpec["stream"]>["view"] };
  TimeToLiveSpecification?: { AttributeName: string; Enabled: boolean };
}

interface QueueProperties {
  VisibilityTimeout?: number;
  DelaySeconds?: number;
  RedrivePolicy?: { deadLetterTargetArn: string };
}

function tablesOf(resources: Resources): TableSpec[] {
  return resources.ofType<TableProperties>("AWS::DynamoDB::Table").map(({ name, identity, properties }) => {
    const { StreamSpecification: stream, TimeToLiveSpecification: expiry } = properties;
    return {
      name,
      description: { ...properties, TableName: name },
      stream: stream && { arn: identity.StreamArn ?? "", view: stream.StreamViewType },
      expiryAttribute: expiry?.Enabled ? expiry.AttributeName : undefined,
    };
  });
}

function streamsOf(resources: Resources): StreamSpec[] {
  const consumers = resources.ofType<{ StreamARN: string }>("AWS::Kinesis::StreamConsumer");
  return resources
    .ofType<{ ShardCount?: number }>("AWS::Kinesis::Stream")
    .map(({ name, arn, properties }) => ({
      name,
      arn,
      shards: properties.ShardCount ?? ON_DEMAND_SHARDS,
      consumerArns: consumers.filter((each) => each.properties.StreamARN === arn).map((each) => each.arn),
    }));
}

function queuesOf(resources: Resources): QueueSpec[] {
  return resources.ofType<QueueProperties>("AWS::SQS::Queue").map(({ identity, arn, properties }) => {
    const { VisibilityTimeout = 30, DelaySeconds = 0, RedrivePolicy } = properties;
    const attributes = {
      VisibilityTimeout: String(VisibilityTimeout),
      DelaySeconds: String(DelaySeconds),
      ...(RedrivePolicy && { RedrivePolicy: JSON.stringify(RedrivePolicy) }),
    };
    const deadLetterArn = RedrivePolicy?.deadLetterTargetArn;
    return { name: identity.QueueName ?? "", url: identity.Ref, arn, attributes, deadLetterArn };
  });
}

/** The functions that a client waits for. */
export function apiFunctionsOf({ api, socketApi }: Deployment): Set<string> {
  return new Set(
    [...api.routes, ...Object.values(socketApi?.routes ?? {})].map((route) => route.functionName),
  );
}

/** Synthesises the stack and reads its template, as if AWS and CloudFront were both at `url`. */
export async function planDeployment(url: string, options: DeploymentOptions): Promise<Deployment> {
  const moderator = options.moderator === undefined ? undefined : moderatorOf(options.moderator);
  const template = await synthesise({
    ...withLocalApplications(options.props),
    ...(moderator && { moderator: moderator.arn }),
  });
  options.editTemplate?.(template);
  const resources = new Resources(template, url);
  const mappings = resources
    .ofType<Mapping>("AWS::Lambda::EventSourceMapping")
    .map(({ properties }) => properties);
  return {
    tables: tablesOf(resources),
    streams: streamsOf(resources),
    queues: queuesOf(resources),
    buses: busesOf(resources),
    buckets: resources.ofType("AWS::S3::Bucket").map(({ name }) => name),
    keys: keysOf(resources),
    functions: [...functionsOf(resources, options.settings ?? {}), ...(moderator ? [moderator] : [])],
    mappings: mappings.filter(({ Enabled }) => Enabled !== false),
    schedules: schedulesOf(resources),
    userPool: userPoolOf(resources),
    api: apiOf(resources),
    socketApi: socketApiOf(resources),
    behaviours: behavioursOf(resources),
    outputs: {
      ...resources.outputs,
      ...(resources.outputs.TokenUrl && { TokenUrl: url + TOKEN_PATH }),
    } as Outputs,
  };
}
