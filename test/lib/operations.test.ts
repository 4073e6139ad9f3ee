import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { METRIC_NAMESPACE } from "../../lambdas/contract/metrics.ts";
import { outputNames } from "../../lib/outputs.ts";
import { synth, synthTwoInOneStack } from "./synth.ts";

const TOPIC = "arn:aws:sns:us-east-1:111122223333:alarms";

const plain = synth();
const tuned = synth({
  throwaway: true,
  alarmTopicArn: TOPIC,
  streamShards: 4,
  enhancedFanOut: true,
  publishEvents: true,
  publicReads: true,
  search: true,
  push: { fcm: "arn:aws:sns:us-east-1:111122223333:app/GCM/club" },
  warmWritesPerSecond: 30_000,
  largeLaneConcurrency: 7,
  celebrityThreshold: 5,
});

const retainedOf = (template) =>
  template.resources.filter(({ DeletionPolicy }) => DeletionPolicy?.startsWith("Retain"));

describe("what cannot be rebuilt", () => {
  it("keeps its logical id, since a new one would replace it with an empty resource", () => {
    expect(retainedOf(plain).map(({ logicalId }) => logicalId)).toEqual([
      "FanfareAuthUserPool736AD9C6",
      "FanfareMediaBucket4D0ECCAE",
      "FanfareTablesCoreD0A80166",
      "FanfareEventsFailures9FE2CBDF",
    ]);
    expect(retainedOf(plain).map((each) => each.UpdateReplacePolicy)).toEqual(Array(4).fill("Retain"));
  });

  it("includes work in flight, so the stream and the queues keep theirs too", () => {
    const inFlight = [...plain.all("Kinesis::Stream"), ...plain.all("SQS::Queue")];
    expect(inFlight.map(({ logicalId }) => logicalId)).toEqual([
      "FanfareEventsStream72208239",
      "FanfareEventsRejectedE9DFE5E7",
      "FanfareUpkeepTasksDeadLetters372BB683",
      "FanfareUpkeepTasksQueue11800F55",
      "FanfareLiveSignalsDeadLettersF9CF5692",
      "FanfareLiveSignalsQueue4E0F60BD",
      "FanfareFanOutLargeLaneDeadLetters838DD4B2",
      "FanfareFanOutLargeLaneQueue655D457E",
      "FanfareFanOutSmallLaneDeadLettersA118385E",
      "FanfareFanOutSmallLaneQueue1740B13C",
      "FanfareTrendsTicksDeadLettersF09D7DAC",
      "FanfareTrendsTicksQueue2F2B9427",
      "FanfareOverflowRecordsDeadLetters7DB23513",
      "FanfareOverflowRecordsQueueCA9E4EA7",
    ]);
  });

  it("is backed up and protected from deletion", () => {
    expect(plain.one("DynamoDB::Table", /Core/)).toMatchObject({
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      DeletionProtectionEnabled: true,
    });
    expect(plain.one("Cognito::UserPool").DeletionProtection).toBe("ACTIVE");
  });

  it("goes with a first deployment that is rolled back, unless its protection would fail the rollback", () => {
    expect(
      Object.fromEntries(retainedOf(plain).map(({ id, DeletionPolicy }) => [id, DeletionPolicy])),
    ).toEqual({
      FanfareMediaBucket: "RetainExceptOnCreate",
      FanfareEventsFailures: "RetainExceptOnCreate",
      FanfareAuthUserPool: "Retain",
      FanfareTablesCore: "Retain",
    });
  });

  it("is protected only once the account has been allowed a stream and a distribution", () => {
    const refusable = ["Kinesis::Stream", "CloudFront::Distribution"].map(
      (type) => plain.find(type, /./).logicalId,
    );
    for (const { DependsOn } of [
      plain.find("DynamoDB::Table", /Core/),
      plain.find("Cognito::UserPool", /./),
    ]) {
      expect(DependsOn).toEqual(expect.arrayContaining(refusable));
    }
  });

  it("goes with a throwaway stack", () => {
    expect(retainedOf(tuned)).toEqual([]);
    expect(tuned.one("DynamoDB::Table", /Core/).DeletionProtectionEnabled).toBe(false);
    expect(tuned.one("Cognito::UserPool").DeletionProtection).toBe("INACTIVE");
    expect(tuned.resources.filter(({ Type }) => Type === "Custom::S3AutoDeleteObjects")).toHaveLength(2);
  });
});

describe("storage", () => {
  it("is four on-demand tables with a TTL and no index", () => {
    const tables = plain.all("DynamoDB::Table").map(({ Properties }) => Properties);
    expect(tables).toHaveLength(4);
    for (const table of tables) {
      expect(table.BillingMode).toBe("PAY_PER_REQUEST");
      expect(table.TimeToLiveSpecification).toEqual({ AttributeName: "ttl", Enabled: true });
      expect(table.GlobalSecondaryIndexes).toBeUndefined();
    }
  });

  it("is encrypted, private and reached only over TLS", () => {
    expect(plain.one("Kinesis::Stream").StreamEncryption).toMatchObject({ EncryptionType: "KMS" });
    for (const { Properties } of plain.all("SQS::Queue")) expect(Properties.SqsManagedSseEnabled).toBe(true);
    for (const { Properties } of plain.all("S3::Bucket")) {
      expect(Properties.BucketEncryption).toBeDefined();
      expect(Object.values(Properties.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
    }
    const policies = [...plain.all("SQS::QueuePolicy"), ...plain.all("S3::BucketPolicy")];
    expect(policies).toHaveLength(plain.all("SQS::Queue").length + plain.all("S3::Bucket").length);
    for (const { Properties } of policies) {
      expect(Properties.PolicyDocument.Statement[0]).toMatchObject({
        Effect: "Deny",
        Condition: { Bool: { "aws:SecureTransport": "false" } },
      });
    }
  });

  it("lets unattached uploads and resolved reports' images expire, and keeps no old version of a deleted image", () => {
    const bucket = plain.one("S3::Bucket", /Media/);
    expect(bucket.LifecycleConfiguration.Rules).toEqual([
      { Prefix: "uploads/", ExpirationInDays: 1, Status: "Enabled" },
      {
        Prefix: "evidence/",
        TagFilters: [{ Key: "resolved", Value: "yes" }],
        ExpirationInDays: 30,
        Status: "Enabled",
      },
    ]);
    expect(bucket.VersioningConfiguration).toBeUndefined();
  });

  it("keeps logs for a month", () => {
    const days = plain.all("Logs::LogGroup").map(({ Properties }) => Properties.RetentionInDays);
    expect(days).toEqual(Array(plain.all("Lambda::Function").length + 1).fill(30));
  });
});

describe("capacity and settings", () => {
  it("keep Lambda's own lines out of the logs, unless an invocation fails", () => {
    for (const { Properties } of plain.all("Lambda::Function"))
      expect(Properties.LoggingConfig).toMatchObject({ LogFormat: "JSON", SystemLogLevel: "WARN" });
  });

  it("give the stream shards on demand, or as many as asked", () => {
    expect(plain.one("Kinesis::Stream").StreamModeDetails.StreamMode).toBe("ON_DEMAND");
    expect(tuned.one("Kinesis::Stream")).toMatchObject({
      ShardCount: 4,
      StreamModeDetails: { StreamMode: "PROVISIONED" },
    });
    // Under another id, the change would replace the stream and lose its records.
    expect(tuned.find("Kinesis::Stream", /./).logicalId).toBe(plain.find("Kinesis::Stream", /./).logicalId);
  });

  it("give each consumer its own pipe with enhanced fan-out", () => {
    const sources = [/IntakeIngest/, /FanOutPlanner/, /TrendsCounter/].map(
      (consumer) => tuned.one("Lambda::EventSourceMapping", consumer).EventSourceArn,
    );
    expect(sources).toEqual(tuned.all("Kinesis::StreamConsumer").map(({ id }) => `<${id}.ConsumerARN>`));
    expect(plain.all("Kinesis::StreamConsumer")).toEqual([]);
  });

  it("warm the core and feed tables", () => {
    const warmed = tuned.all("DynamoDB::Table").filter(({ Properties }) => Properties.WarmThroughput);
    expect(warmed.map(({ id, Properties }) => [id, Properties.WarmThroughput])).toEqual([
      ["FanfareTablesCore", { WriteUnitsPerSecond: 30_000 }],
      ["FanfareTablesFeed", { WriteUnitsPerSecond: 30_000 }],
    ]);
  });

  it("warm one table further, and leave the other's figures as they were", () => {
    const raised = synth({
      warmWritesPerSecond: 30_000,
      feedWarmWritesPerSecond: 50_000,
      feedWarmReadsPerSecond: 20_000,
    });
    const warmthOf = (template, table: RegExp) => template.one("DynamoDB::Table", table).WarmThroughput;
    expect(warmthOf(raised, /Feed/)).toEqual({ ReadUnitsPerSecond: 20_000, WriteUnitsPerSecond: 50_000 });
    expect(warmthOf(raised, /Core/)).toEqual(warmthOf(tuned, /Core/));
    expect(warmthOf(plain, /Core/)).toBeUndefined();
  });

  it("cap one lane without touching the other", () => {
    const capOf = (lane: RegExp) => tuned.one("Lambda::EventSourceMapping", lane).ScalingConfig;
    expect(capOf(/^FanfareFanOutLarge/)).toEqual({ MaximumConcurrency: 7 });
    expect(capOf(/^FanfareFanOutSmall/)).toEqual({ MaximumConcurrency: 100 });
  });

  it("reach every handler, with the defaults filled in and nothing else", () => {
    const handlers = tuned.all("Lambda::Function").filter(({ id }) => id.startsWith("Fanfare"));
    const texts = new Set(
      handlers.map(({ Properties }) => Properties.Environment.Variables.FANFARE_SETTINGS),
    );
    expect(texts.size).toBe(1);
    const settings = JSON.parse([...texts][0]);
    expect(settings).toMatchObject({ celebrityThreshold: 5, feedDepth: 500, writesPerMinute: 600 });
    expect(settings).not.toHaveProperty("throwaway");
  });
});

describe("alarms", () => {
  const alarms = plain.all("CloudWatch::Alarm").map(({ Properties }) => Properties);

  it("each have an entry in the runbook, which has no others", () => {
    const runbook = readFileSync(new URL("../../docs/runbook.md", import.meta.url), "utf8");
    const entries = [...runbook.matchAll(/^### (\w+)\n\n- \*\*Meaning.+?- \*\*Look.+?- \*\*Fix/gms)];
    const kinds = tuned
      .all("CloudWatch::Alarm")
      .map(({ Properties }) => Properties.AlarmDescription.match(/See (\w+) in/)[1]);
    expect(new Set(entries.map(([, kind]) => kind))).toEqual(new Set(kinds));
  });

  it("watch every queue, table, stream consumer and function", () => {
    const watched = JSON.stringify(alarms);
    const types = ["SQS::Queue", "DynamoDB::Table", "Kinesis::Stream", "Lambda::Function"];
    const streamMappings = plain
      .all("Lambda::EventSourceMapping")
      .filter(({ Properties }) => Properties.StartingPosition);
    for (const { id } of [...types.flatMap(plain.all), ...streamMappings]) {
      // The migrator is watched by its own metric, whose absence raises the alarm.
      if (id === "FanfareMigratorWorkerFunction") continue;
      expect(watched, id).toMatch(new RegExp(`<${id}[.>]`));
    }
  });

  it("read the handlers' metrics under the names that the handlers write them by", () => {
    const writerOf = (service: string) =>
      plain
        .all("Lambda::Function")
        .find(({ Properties }) => Properties.Environment.Variables.POWERTOOLS_SERVICE_NAME === service)?.id;
    const own = alarms.filter(({ Namespace }) => Namespace === METRIC_NAMESPACE);
    expect(
      own.map(({ MetricName, Dimensions: [{ Name, Value }] }) => [MetricName, Name, writerOf(Value)]),
    ).toEqual([
      ["FanOutLag", "service", "FanfareFanOutLargeLaneWorkerFunction"],
      ["FanOutLag", "service", "FanfareFanOutSmallLaneWorkerFunction"],
      ["TrendStaleness", "service", "FanfareTrendsTicksWorkerFunction"],
      ["MigrationStall", "service", "FanfareMigratorWorkerFunction"],
      ["FormatsAhead", "service", "FanfareMigratorWorkerFunction"],
    ]);
  });

  it("notice a migrator that does not run", () => {
    expect(plain.one("CloudWatch::Alarm", /MigrationStalled/).TreatMissingData).toBe("breaching");
  });

  it("each keep within CloudWatch's ten metrics", () => {
    for (const { id, Properties } of tuned.all("CloudWatch::Alarm"))
      expect(
        (Properties.Metrics ?? []).filter(({ MetricStat }) => MetricStat).length,
        id,
      ).toBeLessThanOrEqual(10);
  });

  it("tell the topic when they start and end", () => {
    const actions = tuned.all("CloudWatch::Alarm").map(({ Properties: p }) => [p.AlarmActions, p.OKActions]);
    expect(actions.length).toBeGreaterThanOrEqual(alarms.length);
    expect(actions).toEqual(actions.map(() => [[TOPIC], [TOPIC]]));
  });
});

it("gives the commands every output that they read", () => {
  expect(Object.keys(plain.json.Outputs).sort()).toEqual(
    [...outputNames, "DistributionDomainName", "GatewayUrl", "UserPoolId", "UserPoolClientId"].sort(),
  );
});

it("needs no custom resource by default", () => {
  expect(plain.resources.filter(({ Type }) => !Type.startsWith("AWS::") || /Custom/.test(Type))).toEqual([]);
});

it("leaves the owner 100 of a stack's 500 resources", () => {
  expect(tuned.resources.length).toBeLessThanOrEqual(400);
});

describe("two instances", () => {
  const both = synthTwoInOneStack();

  it("share no resource", () => {
    expect(both.resources).toHaveLength(2 * plain.resources.length);
  });

  it("leave names to CloudFormation, but for the access logs, which go by their API's id", () => {
    const nameOf = /^(Table|Queue|Bucket|Function|Role|LogGroup|Alarm|Dashboard|UserPool)Name$/;
    const named = both.resources.filter(
      ({ Type, Properties = {} }) =>
        !/Permission|Mapping/.test(Type) && Object.keys(Properties).some((key) => nameOf.test(key)),
    );
    expect(named.map(({ Properties }) => Properties.LogGroupName)).toEqual([
      "/aws/vendedlogs/fanfare/<BuyersGatewayHttp>",
      "/aws/vendedlogs/fanfare/<SellersGatewayHttp>",
    ]);
    for (const { Properties } of [...both.all("Kinesis::Stream"), ...both.all("Scheduler::Schedule")]) {
      expect(Properties.Name).toBeUndefined();
    }
  });

  it("name CloudFront's account-wide resources by instance and by stack", () => {
    const names = [
      ...both.all("CloudFront::CachePolicy").map(({ Properties }) => Properties.CachePolicyConfig.Name),
      ...both
        .all("CloudFront::OriginAccessControl")
        .map(({ Properties: p }) => `oac ${p.OriginAccessControlConfig.Name}`),
    ];
    expect(new Set(names).size).toBe(8);
    for (const name of names) expect(name).toContain("<AWS::StackId>");
  });

  it("keep their metrics apart", () => {
    const services = both
      .all("Lambda::Function")
      .map(({ Properties }) => Properties.Environment.Variables.POWERTOOLS_SERVICE_NAME);
    expect(new Set(services).size).toBe(40);
    expect(services).toContain("Shop/Sellers/FanOut/SmallLane/Worker");
  });
});
