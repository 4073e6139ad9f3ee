import type { DynamoDBRecord, KinesisStreamRecord } from "aws-lambda";
import type { Outputs } from "../../lib/outputs.ts";
import { OPERATOR, sdkEnv } from "./account.ts";
import { type Cloud, provision } from "./aws/cloud.ts";
import { AwsEndpoint } from "./aws/endpoint.ts";
import type { BusEvent } from "./aws/eventbridge.ts";
import type { RecordStream } from "./aws/record-stream.ts";
import type { LocalPush, SnsEndpoint } from "./aws/sns.ts";
import { CacheServer } from "./cache-server.ts";
import type { FaultPlan } from "./fault-plan.ts";
import { listenOnLoopback } from "./http.ts";
import { Functions } from "./lambda/functions.ts";
import { printProblems } from "./lambda/logs.ts";
import type { Usage } from "./meter.ts";
import { type SearchOptions, SearchServer } from "./search-server.ts";
import { Storage } from "./storage.ts";
import { type DeploymentOptions, planDeployment } from "./template/deployment.ts";

export interface BareAws {
  readonly awsEndpoint: string;
  /** Every function's variables together, with the endpoint and the operator's credentials. */
  readonly env: Record<string, string>;
  readonly outputs: Outputs;
  readonly cache?: CacheServer;
  /** The core table's stream records since the last call, before any mapping's filter. */
  takeTableChanges(): DynamoDBRecord[];
  /** The Kinesis stream's records since the last call, in the order that they arrived. */
  takeStreamRecords(): KinesisStreamRecord[];
  /** Whether a receive would get a message now. It costs far less than trying. */
  hasMessages(queueUrl: string): boolean;
  /** What has been put on the owner's bus, oldest first. */
  events(): Promise<BusEvent[]>;
  pushes(): Promise<LocalPush[]>;
  snsEndpoints(): SnsEndpoint[];
  /** Every call here is the operator's, so read `total` or `tables`. */
  usage(): Usage;
  /** Replaces the faults in force; no argument lifts them. */
  setFaults(plan?: FaultPlan): void;
  /** How often each kind of fault has struck since the start. */
  faultsInjected(): Cloud["faults"]["injected"];
  /** Sets what CloudFormation says of the stack. */
  setStackStatus(status: Cloud["stackStatus"]): void;
  stop(): Promise<void>;
}

/** Returns a function that takes the stream's records since its last call. */
function tap<Each>(stream: RecordStream | undefined): () => Each[] {
  const records: Each[] = [];
  stream?.subscribe({
    wants: () => true,
    take: (record, done) => {
      records.push(JSON.parse(JSON.stringify(record)));
      done();
    },
  });
  return () => records.splice(0);
}

/**
 * The template's tables, stream, queues and buckets in memory, for calling handlers in process.
 * A function runs only if one of those invokes it.
 */
export async function startBareAws(options: DeploymentOptions & SearchOptions = {}): Promise<BareAws> {
  const [server, storage] = await Promise.all([listenOnLoopback(0), Storage.open()]);
  const close = async (): Promise<void> => {
    await server.close();
    await storage.close();
  };
  const cloud = await planDeployment(server.url, options)
    .then((deployment) => provision(deployment, storage))
    .catch((error: unknown) => close().then(() => Promise.reject(error)));
  const { functions, outputs } = cloud.deployment;
  const cache = await CacheServer.startFor(cloud.deployment);
  const searchServer = await SearchServer.startFor(cloud, options);
  const compute = new Functions(cloud, { endpoint: server.url, log: printProblems });
  const endpoint = new AwsEndpoint(cloud, compute);
  server.serve((request, response) => endpoint.answer(request, response));

  return {
    awsEndpoint: server.url,
    env: Object.assign({}, ...functions.map(({ env }) => env), sdkEnv(server.url, OPERATOR)),
    outputs,
    cache,
    takeTableChanges: tap(cloud.tables.streams.get(outputs.CoreTableName)),
    takeStreamRecords: tap(cloud.kinesis.streams.get(outputs.StreamName)),
    hasMessages: (queueUrl) => {
      const queue = cloud.sqs.queues.find(({ name }) => queueUrl.endsWith(`/${name}`));
      queue?.processTimers();
      return Boolean(queue?.messages.length);
    },
    events: () => cloud.eventBridge.latest(),
    pushes: () => cloud.sns.latest(),
    snsEndpoints: () => [...cloud.sns.endpoints.values()],
    usage: () => structuredClone(cloud.meter.totals),
    setFaults: (plan = {}) => cloud.faults.set(plan),
    faultsInjected: () => ({ ...cloud.faults.injected }),
    setStackStatus: (status) => {
      cloud.stackStatus = status;
    },
    stop: async () => {
      await Promise.all(compute.pools.map((pool) => pool.stop()));
      cloud.sqs.store.shutdown();
      await cache?.stop();
      await searchServer?.stop();
      return close();
    },
  };
}
