import type { AttributeValue } from "@aws-sdk/client-dynamodb";
import { unmarshall } from "@aws-sdk/util-dynamodb";
import type { DynamoDBBatchResponse, DynamoDBRecord, DynamoDBStreamEvent, StreamRecord } from "aws-lambda";
import type { PostChanged } from "../../contract/events.ts";
import { authorOf, type PostId } from "../../contract/ids.ts";
import { isGranted, publishesEvents } from "../../platform/config.ts";
import { UnprocessedError } from "../../platform/errors.ts";
import { dataOf, type Envelope, type Unfinished } from "../../platform/messaging/envelopes.ts";
import { overflow } from "../../platform/messaging/overflow.ts";
import type { StreamContext } from "../../platform/messaging/stream.ts";
import { withRetryDeadline } from "../../platform/retry-deadline.ts";
import type { Invocation } from "../../platform/telemetry.ts";
import { logRevisions } from "../../posts/cache/valkey/revision-log.ts";
import { postOf } from "../../posts/store/post-store.ts";
import type { Change, Item } from "../../records/record-type.ts";
import { queueForBus } from "../eventbridge/outbox.ts";
import { queueForIndex } from "../search/queue-changes.ts";
import { packEvents } from "./pack-events.ts";
import { failedAmong, isQuickCheck } from "./row-checks.ts";
import { busEventsOf, eventsOf } from "./table-changes.ts";

function itemOf(image: StreamRecord["NewImage"]): Item | undefined {
  return image && (unmarshall(image as Record<string, AttributeValue>) as Item);
}

function changesOf({ dynamodb, userIdentity }: DynamoDBRecord): Change[] {
  const isExpiry = userIdentity?.type === "Service";
  const [before, after] = [itemOf(dynamodb?.OldImage), itemOf(dynamodb?.NewImage)];
  const row = after ?? before;
  const at = Math.round((dynamodb?.ApproximateCreationDateTime ?? 0) * 1000);
  return row && !isExpiry ? [{ before, after, row, at }] : [];
}

/** Any change to a post that existed already, since the shared cache holds the whole item. */
function revisedPostOf({ before }: Change): PostId[] {
  return before?.kind === "post" ? [postOf(before).id] : [];
}

/** The event as the record that it is to become, which is how the overflow queue would hold it. */
function envelopeOf(event: PostChanged): Envelope<PostChanged> {
  const record = {
    data: dataOf(event),
    partitionKey: authorOf(event.post_id),
    sequenceNumber: "",
    approximateArrivalTimestamp: event.changed_at / 1000,
  };
  return { event, arrivedAt: event.changed_at, record };
}

export async function publishPosts(
  ctx: StreamContext,
  envelopes: readonly Envelope<PostChanged>[],
): Promise<Unfinished[]> {
  const unsent = await ctx.stream.publishReturningUnsent(
    envelopes.map(({ event, record }) => ({ key: record.partitionKey, event, record })),
  );
  return unsent.map(({ record }) => ({ record, error: new UnprocessedError("The stream is full") }));
}

/**
 * The core table's one stream consumer. It sends each change on as domain events: posts' to Kinesis, others to the
 * upkeep queue. A failure is thrown, so that Lambda halves the batch until the record at fault is alone.
 */
export async function relay(
  ctx: StreamContext,
  { Records }: DynamoDBStreamEvent,
  invocation: Invocation,
): Promise<DynamoDBBatchResponse> {
  const changes = Records.flatMap(changesOf);
  const events = changes.flatMap(eventsOf);
  const ofPosts = events.filter((event) => event.type === "post.changed");
  const queued = packEvents(events.filter((event) => event.type !== "post.changed"));
  const others = queued.filter((event) => !isQuickCheck(event));
  const [failedChecks, [unsent]] = await Promise.all([
    failedAmong(ctx, queued.filter(isQuickCheck)),
    withRetryDeadline(invocation, () =>
      Promise.all([
        publishPosts(ctx, ofPosts.map(envelopeOf)),
        ctx.queues.send("upkeepQueue", others),
        logRevisions(ctx, changes.flatMap(revisedPostOf)),
        isGranted("searchQueue") && queueForIndex(ctx, changes),
        publishesEvents() && queueForBus(ctx, changes.flatMap(busEventsOf)),
      ]),
    ),
  ]);
  await withRetryDeadline(invocation, () => ctx.queues.send("upkeepQueue", failedChecks));
  await overflow(ctx, invocation, { subscriber: "relay", records: unsent.map(({ record }) => record) });
  return { batchItemFailures: [] };
}
