import { isDeepStrictEqual } from "node:util";
import { followerIdAttribute } from "../../../lambdas/contract/storage.ts";
import { unsupported } from "./unsupported.ts";

/** A queue's name is its key in `envNames`. Nothing consumes the rejected queue. */
const QUEUE_CONSUMERS = {
  smallLaneQueue: "fan-out",
  largeLaneQueue: "fan-out",
  upkeepQueue: "upkeep",
  signalQueue: "signals",
  pushQueue: "pusher",
};

const plain = (item) => item && JSON.parse(JSON.stringify(item));

/** The table's stream, Kinesis and the queues, as one list of the records that wait for a consumer. */
export class Events {
  pending = [];
  /** The events for the owner's bus, which no publisher takes here. */
  outbox = [];
  /** The highest revision of each post that the stream has carried, which is the one that trends count. */
  latestChanges = new Map();
  #sequence = 0;

  #add(consumer, record, { delaySeconds = 0, batched = true } = {}) {
    this.pending.push({ consumer, record, batched, dueAt: Date.now() + delaySeconds * 1000, deliveries: 0 });
  }

  /** Removes and returns the earliest event, with the rest of its batch if it is a stream's. */
  takeBatch() {
    const first = this.pending.reduce((earliest, each) => (each.dueAt < earliest.dueAt ? each : earliest));
    const batch = first.batched ? this.pending.filter((each) => each.consumer === first.consumer) : [first];
    this.pending = this.pending.filter((each) => !batch.includes(each));
    return batch;
  }

  tableChanged(before, after) {
    const hasKind = [after, before].some((item) => item?.kind);
    if (!hasKind && !after?.[followerIdAttribute]) return;
    const [OldImage, NewImage] = [plain(before), plain(after)];
    if (isDeepStrictEqual(OldImage, NewImage)) return;
    const { pk, sk } = NewImage ?? OldImage;
    this.#add("relay", {
      eventName: before ? (after ? "MODIFY" : "REMOVE") : "INSERT",
      dynamodb: {
        Keys: { pk, sk },
        OldImage,
        NewImage,
        SequenceNumber: String(++this.#sequence),
        ApproximateCreationDateTime: Math.floor(Date.now() / 1000),
      },
    });
  }

  PutRecords({ Records }) {
    for (const { PartitionKey, Data } of Records) {
      const data = Buffer.from(Data);
      const kinesis = {
        data: data.toString("base64"),
        partitionKey: PartitionKey,
        sequenceNumber: String(++this.#sequence),
        approximateArrivalTimestamp: Date.now() / 1000,
      };
      const event = JSON.parse(data);
      const isChange = event.type === "post.changed";
      if (isChange && event.revision > (this.latestChanges.get(event.post_id)?.revision ?? 0))
        this.latestChanges.set(event.post_id, event);
      this.#add(isChange ? "planner" : "ingest", { kinesis });
    }
    return { FailedRecordCount: 0, Records: Records.map(() => ({})) };
  }

  SendMessage({ QueueUrl, MessageBody, DelaySeconds }) {
    if (QueueUrl === "rejectedQueue") return {};
    if (QueueUrl === "outboxQueue") {
      this.outbox.push(...JSON.parse(MessageBody).events);
      return {};
    }
    const consumer = QUEUE_CONSUMERS[QueueUrl];
    if (!consumer) unsupported(`the queue ${QueueUrl}`);
    const attributes = { ApproximateReceiveCount: "1", SentTimestamp: String(Date.now()) };
    const record = { body: MessageBody, messageId: String(++this.#sequence), attributes };
    this.#add(consumer, record, { delaySeconds: DelaySeconds, batched: false });
    return {};
  }

  SendMessageBatch({ QueueUrl, Entries }) {
    for (const entry of Entries) this.SendMessage({ QueueUrl, ...entry });
    return { Successful: Entries.map(({ Id }) => ({ Id })) };
  }
}
