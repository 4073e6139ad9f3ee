import { EventEmitter } from "node:events";
import { arnOf } from "../account.ts";
import type { Faults } from "../faults.ts";
import type { Meter } from "../meter.ts";
import type { Storage } from "../storage.ts";
import type { QueueSpec } from "../template/deployment.ts";
import { AwsError, type Call, type CallTargets, type JsonService } from "./call.ts";
import { type Message, type Queue, runFauxqs, SqsStore } from "./fauxqs.ts";

const PREFIX = "message~";

interface QueueRequest {
  QueueUrl?: string;
  MessageBody?: string;
  Entries?: { Id: string; MessageBody?: string }[];
}

interface QueueResult {
  Failed?: object[];
  Attributes?: Record<string, string>;
}

function queueNameIn({ QueueUrl }: QueueRequest): string {
  return QueueUrl?.split("/").at(-1) ?? "";
}

function inFlightIn(queue: Queue): Message[] {
  return [...queue.inflightMessages.values()].map(({ message }) => message);
}

export function messagesIn(queue: Queue): Message[] {
  return [...inFlightIn(queue), ...queue.messages, ...queue.delayedMessages];
}

/** Fauxqs's queues, with each message also stored until it is deleted, so that a restart finds them all. */
export class Sqs implements JsonService<QueueRequest> {
  readonly store = new SqsStore();
  readonly queues: Queue[];
  /** Emits a queue's ARN when a message arrives on it. */
  readonly arrivals = new EventEmitter();

  constructor(
    specs: readonly QueueSpec[],
    private readonly storage: Storage,
    private readonly faults: Faults,
    private readonly meter: Meter,
  ) {
    this.queues = specs.map(({ name, url, arn, attributes }) =>
      this.store.createQueue(name, url, arn, attributes),
    );
    for (const queue of this.queues) this.keep(queue);
  }

  async resume(): Promise<void> {
    const stored = (await this.storage.list<{ queue: string; message: Message }>(PREFIX)).map(
      ([, value]) => value,
    );
    stored.sort((a, b) => a.message.sentTimestamp - b.message.sentTimestamp);
    for (const { queue, message } of stored) this.store.getQueueByName(queue)?.enqueue(message);
  }

  describe(request: QueueRequest): CallTargets {
    const entries = (request.Entries ?? [request]).map(({ MessageBody = "" }) => ({
      text: () => MessageBody,
    }));
    return { arns: [arnOf("sqs", queueNameIn(request))], entries };
  }

  async run(call: Call, request: QueueRequest): Promise<object> {
    const { Entries = [] } = request;
    const refused = this.faults.refusals(call, Entries.length > 0);
    if (refused.length > 0 && refused.every(Boolean))
      throw new AwsError(400, "RequestThrottled", "Rate exceeded");
    this.meter.queueRequest(
      call.entries.reduce((sum, { text }) => sum + Buffer.byteLength(text?.() ?? ""), 0),
    );

    const admitted = request.Entries && Entries.filter((_, n) => !refused[n]);
    const result: QueueResult = await runFauxqs(this.store, call.operation, {
      ...request,
      Entries: admitted,
    });
    await this.storage.settled();
    const lag = call.operation === "GetQueueAttributes" && this.faults.strike("stale", call);
    if (lag) return this.withLaggingCounts(result, request, lag.ms);
    const failed = Entries.filter((_, n) => refused[n]).map(({ Id }) => ({
      Id,
      Code: "InternalError",
      SenderFault: false,
    }));
    return failed.length > 0 ? { ...result, Failed: [...(result.Failed ?? []), ...failed] } : result;
  }

  /** A queue's attributes, with counts that have yet to learn of the messages of the last `ms`. */
  private withLaggingCounts(
    { Attributes = {} }: QueueResult,
    request: QueueRequest,
    ms: number,
  ): QueueResult {
    const queue = this.store.getQueueByName(queueNameIn(request));
    const known = (messages: Message[] = []): string =>
      String(messages.filter(({ sentTimestamp }) => sentTimestamp <= Date.now() - ms).length);
    const counts: Record<string, string> = {
      ApproximateNumberOfMessages: known(queue?.messages),
      ApproximateNumberOfMessagesDelayed: known(queue?.delayedMessages),
      ApproximateNumberOfMessagesNotVisible: known(queue && inFlightIn(queue)),
    };
    const asked = Object.entries(Attributes).map(([name, value]) => [name, counts[name] ?? value]);
    return { Attributes: Object.fromEntries(asked) };
  }

  /** Messages are stored by id, so a move to a dead-letter queue replaces the old copy in one write. */
  private keep(queue: Queue): void {
    const forget = ({ messageId }: Message): void =>
      void this.storage.write({ type: "del", key: PREFIX + messageId });
    const { enqueue, deleteMessage, purge } = queue;
    queue.enqueue = (message) => {
      void this.storage.write({
        type: "put",
        key: PREFIX + message.messageId,
        value: { queue: queue.name, message },
      });
      enqueue.call(queue, message);
      this.arrivals.emit(queue.arn);
    };
    queue.deleteMessage = (receiptHandle) => {
      const received = queue.inflightMessages.get(receiptHandle);
      if (received) forget(received.message);
      return deleteMessage.call(queue, receiptHandle);
    };
    queue.purge = () => {
      messagesIn(queue).forEach(forget);
      purge.call(queue);
    };
  }
}
