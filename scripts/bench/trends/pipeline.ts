import { DeleteMessageBatchCommand, ReceiveMessageCommand, SQSClient } from "@aws-sdk/client-sqs";
import type { Context as Invocation } from "aws-lambda";
import { DATA_FORMAT, formatKey } from "../../../lambdas/contract/data-format.ts";
import type { PostChanged } from "../../../lambdas/contract/events.ts";
import { routeKeyOf } from "../../../lambdas/contract/route.ts";
import { routes } from "../../../lambdas/contract/routes.ts";
import type { Settings } from "../../../lambdas/contract/settings.ts";
import type { TrendList } from "../../../lambdas/contract/trending.ts";
import { createContext } from "../../../lambdas/platform/context.ts";
import { createTrendContext, type TrendContext } from "../../../lambdas/trends/context.ts";
import { type BareAws, startBareAws } from "../../local/bare-aws.ts";

export type Query = Record<string, string | number | boolean | undefined>;

export interface HttpAnswer {
  readonly statusCode: number;
  readonly headers: Record<string, string>;
  readonly body?: string;
}

type Handler = (event: unknown, invocation: Invocation) => Promise<unknown>;
type Failures = { batchItemFailures: { itemIdentifier: string }[] };

const SILENCE = { POWERTOOLS_LOG_LEVEL: "SILENT", POWERTOOLS_METRICS_DISABLED: "true" };
/** The clock stands still during a call, so this only sets how long a crashed tick keeps its lease. */
const invocation = { getRemainingTimeInMillis: () => 3000 } as Invocation;
const realNow = Date.now;

/** The real trend handlers on the emulators, called in this process, under a clock that the caller moves. */
export class TrendPipeline {
  now = Date.parse("2026-03-01T12:00:00Z");
  private readonly sqs = new SQSClient({ useQueueUrlAsEndpoint: false });
  readonly failedTicks: string[] = [];

  private constructor(
    readonly aws: BareAws,
    /** For calling the store directly. Each handler has a context of its own. */
    readonly ctx: TrendContext,
    private readonly handlers: Record<"counter" | "rollUp" | "api", Handler>,
  ) {
    Date.now = () => this.now;
  }

  /** Handlers keep their settings and clients, so a process can start only one. */
  static async start(
    settings: Partial<Settings> = {},
    env: Record<string, string> = {},
    { isMigrated = true } = {},
  ): Promise<TrendPipeline> {
    const aws = await startBareAws({ settings });
    Object.assign(process.env, aws.env, SILENCE, env);
    const ctx = createTrendContext(createContext("background"));
    if (isMigrated) await ctx.core.put({ ...formatKey, format: DATA_FORMAT, done: true });
    await ctx.storedFormat.isMigrated();
    return new TrendPipeline(aws, ctx, {
      counter: (await import("../../../lambdas/handlers/trend-counter.ts")).handler as Handler,
      rollUp: (await import("../../../lambdas/handlers/trend-rollup.ts")).handler as Handler,
      api: (await import("../../../lambdas/handlers/trends-api.ts")).handler as Handler,
    });
  }

  stop(): Promise<void> {
    Date.now = realNow;
    return this.aws.stop();
  }

  /** Gives the counter one batch, and returns the changes that Kinesis would deliver again. */
  async count(changes: readonly PostChanged[]): Promise<PostChanged[]> {
    const Records = changes.map((change, n) => ({
      kinesis: {
        data: Buffer.from(JSON.stringify(change)).toString("base64"),
        partitionKey: change.post_id,
        sequenceNumber: String(n),
        approximateArrivalTimestamp: this.now / 1000,
      },
    }));
    const fromTheFirst: Failures = { batchItemFailures: [{ itemIdentifier: "0" }] };
    const answer = await this.handlers.counter({ Records }, invocation).catch(() => fromTheFirst);
    const [failure] = (answer as Failures).batchItemFailures;
    return failure ? changes.slice(Number(failure.itemIdentifier)) : [];
  }

  async fireSchedule(): Promise<void> {
    await this.handlers.rollUp({}, invocation);
  }

  /** Takes the bodies of the ticks that are due off their queue, with those that failed before. */
  async takeTicks(): Promise<string[]> {
    const QueueUrl = this.aws.outputs.TickQueueUrl;
    const { Messages = [] } = await this.sqs.send(
      new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: 10, WaitTimeSeconds: 0 }),
    );
    if (Messages.length === 0) return this.failedTicks.splice(0);
    const Entries = Messages.map(({ ReceiptHandle }, n) => ({ Id: String(n), ReceiptHandle }));
    await this.sqs.send(new DeleteMessageBatchCommand({ QueueUrl, Entries }));
    return Messages.map(({ Body = "" }) => Body);
  }

  /** Runs ticks side by side, as one batch. */
  async runTicks(bodies: readonly string[]): Promise<void> {
    const Records = bodies.map((body, n) => ({ body, messageId: String(n) }));
    const { batchItemFailures } = (await this.handlers.rollUp({ Records }, invocation)) as Failures;
    this.failedTicks.push(
      ...batchItemFailures.flatMap(({ itemIdentifier }) => bodies[Number(itemIdentifier)] ?? []),
    );
  }

  /** Runs the ticks that are due, and those that they send with no delay. False if there were none. */
  async runDueTicks(run = (bodies: string[]): Promise<void> => this.runTicks(bodies)): Promise<boolean> {
    let batches = 0;
    for (let bodies = await this.takeTicks(); bodies.length > 0; bodies = await this.takeTicks()) {
      if (++batches > 5000) throw new Error("The ticks do not come to an end");
      await run(bodies);
    }
    return batches > 0;
  }

  /** Lets time pass, second by second, until the queue is empty and no container's cache is of use. */
  async drain(run?: (bodies: string[]) => Promise<void>): Promise<void> {
    await this.runDueTicks(run);
    do this.now += 1000;
    while (await this.runDueTicks(run));
  }

  async request(query: Query, headers: Record<string, string> = {}, sourceIp?: string): Promise<HttpAnswer> {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const event = {
      routeKey: routeKeyOf(routes.getTrending),
      headers,
      queryStringParameters: Object.fromEntries(given.map(([name, value]) => [name, String(value)])),
      requestContext: { requestId: "in-process", http: { sourceIp } },
    };
    return (await this.handlers.api(event, invocation)) as HttpAnswer;
  }

  async list(query: Query = {}): Promise<TrendList> {
    const { statusCode, body = "" } = await this.request(query);
    if (statusCode !== 200) throw new Error(`The list was refused: ${body}`);
    return JSON.parse(body);
  }
}
