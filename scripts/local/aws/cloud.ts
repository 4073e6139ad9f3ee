import type { StackStatus } from "@aws-sdk/client-cloudformation";
import { OPERATOR } from "../account.ts";
import { Faults } from "../faults.ts";
import { Meter } from "../meter.ts";
import type { Storage } from "../storage.ts";
import { apiFunctionsOf, type Deployment } from "../template/deployment.ts";
import { Connections } from "./connections.ts";
import { DynamoDb } from "./dynamodb.ts";
import { EventBridge } from "./eventbridge.ts";
import { Iam } from "./iam.ts";
import { Kinesis } from "./kinesis.ts";
import { S3 } from "./s3.ts";
import { Sns } from "./sns.ts";
import { Sqs } from "./sqs.ts";
import { Tables } from "./tables.ts";

/** The emulated services, provisioned from a template. */
export interface Cloud {
  readonly deployment: Deployment;
  /** As CloudFormation would tell it. A start on stored data counts as an update. */
  stackStatus: StackStatus;
  /** Where the search domain's engine listens, once it does. */
  searchEngineUrl?: string;
  readonly iam: Iam;
  readonly faults: Faults;
  readonly meter: Meter;
  readonly tables: Tables;
  readonly dynamodb: DynamoDb;
  readonly kinesis: Kinesis;
  readonly sqs: Sqs;
  readonly eventBridge: EventBridge;
  readonly sns: Sns;
  readonly s3: S3;
  readonly connections: Connections;
}

export async function provision(deployment: Deployment, storage: Storage): Promise<Cloud> {
  const { functions } = deployment;
  const faults = new Faults({
    functions: [...functions.map(({ name }) => name), OPERATOR],
    tables: deployment.tables.map(({ name }) => name),
  });
  const meter = new Meter(apiFunctionsOf(deployment));
  const tables = new Tables(deployment.tables, storage, faults);
  const kinesis = new Kinesis(deployment.streams, storage, faults, meter);
  const sqs = new Sqs(deployment.queues, storage, faults, meter);
  const eventBridge = new EventBridge(deployment.buses, storage, faults, meter);
  const sns = new Sns(storage, faults);
  await Promise.all([tables.create(), kinesis.create(), sqs.resume(), eventBridge.resume(), sns.resume()]);
  return {
    deployment,
    stackStatus: (await tables.isEmpty(deployment.outputs.CoreTableName))
      ? "CREATE_COMPLETE"
      : "UPDATE_COMPLETE",
    iam: new Iam(new Map(functions.map(({ name, policy }) => [name, policy])), deployment.keys),
    faults,
    meter,
    tables,
    dynamodb: new DynamoDb(tables, storage, faults, meter),
    kinesis,
    sqs,
    eventBridge,
    sns,
    s3: new S3(deployment.buckets, storage.objectFolder),
    connections: new Connections(faults, meter),
  };
}
