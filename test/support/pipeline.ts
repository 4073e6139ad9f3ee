import { DynamoDBClient, paginateScan } from "@aws-sdk/client-dynamodb";
import { KinesisClient, PutRecordCommand } from "@aws-sdk/client-kinesis";
import { DeleteMessageBatchCommand, ReceiveMessageCommand, SQSClient } from "@aws-sdk/client-sqs";
import { unmarshall } from "@aws-sdk/util-dynamodb";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { afterAll, beforeAll, expect, vi } from "vitest";
import { allRoutes } from "../../lambdas/contract/all-routes.ts";
import { envNames } from "../../lambdas/contract/env.ts";
import { routeKeyOf } from "../../lambdas/contract/route.ts";
import { followerIdAttribute } from "../../lambdas/contract/storage.ts";
import { STACK_ID } from "../../scripts/local/account.ts";
import { startBareAws } from "../../scripts/local/bare-aws.ts";
import { searchEngineUrl } from "./search-engine.ts";
import { cacheProps } from "./shared-cache.ts";

const HANDLERS = [
  "posts-api",
  "people-api",
  "groups-api",
  "feed-api",
  "admin-api",
  "relay",
  "ingest",
  "planner",
  "fan-out",
  "upkeep",
  "overflow",
  "sockets",
  "signals",
  "publisher",
];
const QUEUES = {
  SmallLaneQueueUrl: "fan-out",
  LargeLaneQueueUrl: "fan-out",
  UpkeepQueueUrl: "upkeep",
  OverflowQueueUrl: "overflow",
  SignalQueueUrl: "signals",
  OutboxQueueUrl: "publisher",
  PushQueueUrl: "pusher",
  SearchQueueUrl: "search-indexer",
};

/** Longer than a debounce or a yield on a small account, and than containers' caches may lag. */
const LULL_MS = 2100;

/** Minutes, hours and days then turn at the same point of a test in every run. The emulators' time cannot go back. */
const tomorrowAtNoon = () => new Date().setUTCHours(36, 0, 0, 0);

/**
 * The real handlers on the emulators, in this process, under a clock that the test moves. Nothing
 * runs by itself: every event becomes a step that the test takes when, and as often as, it likes.
 */
export function usePipeline(settings = {}, props = {}) {
  const handlers = {};
  let aws;
  let kinesis;
  let sqs;
  let ctx;

  /** Events that have been emitted and not yet handled, each as `{ consumer, event }`. */
  const pending = [];
  const advance = (ms) => vi.setSystemTime(Date.now() + ms);

  async function loadHandlers() {
    const optional = [
      props.publicReads && "public-api",
      props.push && "pusher",
      props.search && "search-indexer",
    ].filter(Boolean);
    for (const name of [...HANDLERS, ...optional])
      handlers[name] = (await import(`../../lambdas/handlers/${name}.ts`)).handler;
  }

  beforeAll(async () => {
    aws = await startBareAws({ settings, props: { ...cacheProps, ...props }, searchEngineUrl });
    Object.assign(process.env, aws.env, {
      POWERTOOLS_LOG_LEVEL: "SILENT",
      POWERTOOLS_METRICS_DISABLED: "true",
    });
    expect(JSON.parse(process.env[envNames.settings])).toMatchObject(settings);
    kinesis = new KinesisClient({ requestHandler: new NodeHttpHandler() });
    sqs = new SQSClient({ useQueueUrlAsEndpoint: false });
    await loadHandlers();
    ctx = (await import("../../lambdas/platform/context.ts")).createContext("background");
    vi.useFakeTimers({ toFake: ["Date"], now: tomorrowAtNoon() });
    advance(2000);
  });
  afterAll(() => {
    vi.useRealTimers();
    return aws?.stop();
  });

  /** The handler's own result, with its headers and its body as text. */
  function invoke(userId, operation, { params, query, body, headers = {}, admin, server, sourceIp } = {}) {
    advance(1);
    const route = allRoutes[operation];
    const scope = [admin && "admin", server && "server"].filter(Boolean).join(" ");
    const claims = { sub: userId, iat: String(Date.now() / 1000), scope };
    const event = {
      routeKey: routeKeyOf(route),
      headers,
      pathParameters: params,
      queryStringParameters: query,
      body: body && JSON.stringify(body),
      requestContext: { requestId: "test", http: { sourceIp }, authorizer: { jwt: { claims } } },
    };
    return handlers[route.servedBy](event, {});
  }

  async function call(userId, operation, request) {
    const result = await invoke(userId, operation, request);
    const retryAfter = result.headers["retry-after"];
    return { status: result.statusCode, body: result.body && JSON.parse(result.body), retryAfter };
  }

  function collectTableChanges() {
    const isRelayed = ({ dynamodb }) =>
      [dynamodb.NewImage, dynamodb.OldImage].some((image) => image?.kind) ||
      dynamodb.NewImage?.[followerIdAttribute];
    for (const event of aws.takeTableChanges().filter(isRelayed)) pending.push({ consumer: "relay", event });
  }

  function collectStreamRecords() {
    const shardOf = ({ eventID }) => eventID.split(":")[0];
    for (const event of aws.takeStreamRecords().sort((a, b) => shardOf(a).localeCompare(shardOf(b)))) {
      const isChange = atob(event.kinesis.data).includes('"post.changed"');
      pending.push({ consumer: isChange ? "planner" : "ingest", event });
    }
  }

  async function receive(output) {
    const QueueUrl = aws.outputs[output];
    if (!aws.hasMessages(QueueUrl)) return [];
    const { Messages } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: 10 }));
    const Entries = Messages.map(({ ReceiptHandle }, n) => ({ Id: String(n), ReceiptHandle }));
    await sqs.send(new DeleteMessageBatchCommand({ QueueUrl, Entries }));
    return [...Messages, ...(await receive(output))];
  }

  async function collect() {
    collectTableChanges();
    collectStreamRecords();
    for (const [output, consumer] of Object.entries(QUEUES).filter(([name]) => aws.outputs[name])) {
      for (const { Body, MessageId } of await receive(output)) {
        pending.push({ consumer, event: { body: Body, messageId: MessageId } });
      }
    }
  }

  /** Hands steps of one consumer to it as a batch, with `ms` until its timeout. False if it threw or reported a failure. */
  async function run(steps, ms = 60_000) {
    advance(1);
    const batch = { Records: steps.map(({ event }) => event) };
    return handlers[steps[0].consumer](batch, { getRemainingTimeInMillis: () => ms }).then(
      ({ batchItemFailures }) => batchItemFailures.length === 0,
      () => false,
    );
  }

  /** Runs everything, delayed messages too, until only what `held` picks is left. */
  async function drain(held = () => false) {
    for (let lulls = 0; lulls < 2; ) {
      await collect();
      const first = pending.find((step) => !held(step));
      if (!first) {
        if (++lulls < 2) advance(LULL_MS);
        continue;
      }
      lulls = 0;
      const batch = pending.filter((step) => step.consumer === first.consumer && !held(step));
      for (const step of batch) pending.splice(pending.indexOf(step), 1);
      expect(await run(batch), `${first.consumer} failed`).toBe(true);
    }
  }

  /** One invocation of the migrator, with `ms` until its timeout. It returns the migration's state, or else the search index's. */
  async function runMigrator({ functionName = "migrator", ms = () => 900_000 } = {}) {
    advance(1);
    const { handler } = await import("../../lambdas/handlers/migrator.ts");
    const answer = await handler({ stackId: STACK_ID }, { functionName, getRemainingTimeInMillis: ms });
    return answer.search ?? answer.migration;
  }

  /** Migrates the whole table, as after a deployment that follows an earlier release. */
  async function migrate() {
    aws.setStackStatus("UPDATE_COMPLETE");
    const functionName = `migrator-${Date.now()}`;
    expect([await runMigrator({ functionName }), await runMigrator({ functionName })]).toEqual([
      "running",
      "done",
    ]);
    await drain();
  }

  async function put(PartitionKey, Data) {
    advance(1);
    await kinesis.send(new PutRecordCommand({ StreamName: aws.outputs.StreamName, PartitionKey, Data }));
  }

  const submit = (record) =>
    put(record.author_id ?? record.followee_id, Buffer.from(JSON.stringify({ v: 1, ...record })));

  async function scan(output) {
    const items = [];
    for await (const page of paginateScan(
      { client: new DynamoDBClient() },
      { TableName: aws.outputs[output] },
    )) {
      items.push(...page.Items.map((item) => unmarshall(item)));
    }
    return items;
  }

  /** Deletes the feed table's items, all of them or those that `lost` picks. */
  async function loseFeedItems(lost = () => true) {
    await ctx.feed.deleteAll((await scan("FeedTableName")).filter(lost));
  }

  /** Lets time pass, and with it every feed item whose TTL is up. */
  async function wait(ms) {
    advance(ms);
    await loseFeedItems(({ ttl }) => ttl * 1000 <= Date.now());
  }

  return {
    get ctx() {
      return ctx;
    },
    get cache() {
      return aws.cache;
    },
    handlers,
    loadHandlers,
    invoke,
    call,
    put,
    submit,
    pending,
    collect,
    run,
    drain,
    runMigrator,
    migrate,
    setStackStatus: (status) => aws.setStackStatus(status),
    advance,
    outlastCaches: () => advance(LULL_MS),
    wait,
    scan,
    loseFeedItems,
    receive,
    setFaults: (plan) => aws.setFaults(plan),
    events: async () =>
      (await aws.events()).map(({ type, detailJson }) => ({
        type,
        detail: JSON.parse(detailJson),
        detailJson,
      })),
    pushes: () => aws.pushes(),
    snsEndpoints: () => aws.snsEndpoints(),
    usage: () => aws.usage(),
  };
}
