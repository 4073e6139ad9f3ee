import { z } from "zod";
import { withPopular } from "../accounts/discovery/popular.ts";
import { postSubscribers } from "../background/relay/post-subscribers.ts";
import { publishPosts, relay } from "../background/relay/relay.ts";
import { postChanged, streamEvent } from "../contract/events.ts";
import { type HeldRecords, heldRecords, overflowMessage } from "../contract/overflow.ts";
import { createCleanerClient } from "../media/storage/cleaner.ts";
import { createMediaClient } from "../media/storage/media-client.ts";
import { withScreening } from "../moderation/screening.ts";
import { openContext } from "../platform/context.ts";
import { type BatchHandler, handleHeld } from "../platform/messaging/held-records.ts";
import { resumersOf } from "../platform/messaging/overflow.ts";
import { queueConsumer } from "../platform/messaging/queue-consumer.ts";
import { Stream } from "../platform/messaging/stream.ts";
import { streamConsumer } from "../platform/messaging/stream-consumer.ts";
import { instrumented } from "../platform/telemetry.ts";
import { withCaches } from "../posts/cache/memory/cache-context.ts";
import { createTrendContext } from "../trends/context.ts";
import { countChanges } from "../trends/count-changes.ts";
import { ingest } from "../writing/ingest/ingest.ts";
import { unpack } from "../writing/ingest/packed-records.ts";

const context = {
  ...withScreening(withCaches(withPopular(createTrendContext(await openContext("background"))))),
  s3: createMediaClient(),
  cleaner: createCleanerClient(),
  stream: new Stream(),
};

/** Every subscriber of every stream. */
const resumers = {
  ...resumersOf(streamEvent, { ingest }),
  ...resumersOf(postChanged, { relay: publishPosts }),
  ...resumersOf(postChanged, postSubscribers),
  ...resumersOf(postChanged, { trends: countChanges }),
};

/** Every stream's consumer, for records that were held unread. */
const consumers: Record<HeldRecords["heldFor"], BatchHandler<never>> = {
  relay: (event, invocation) => relay(context, event, invocation),
  ingest: streamConsumer(context, { schema: streamEvent, subscribers: { ingest }, unpack }),
  planner: streamConsumer(context, { schema: postChanged, subscribers: postSubscribers }),
  "trend-counter": streamConsumer(context, { schema: postChanged, subscribers: { trends: countChanges } }),
};

export const handler = instrumented(
  queueConsumer(context, {
    schema: z.union([overflowMessage, heldRecords]),
    queueOf: () => "overflowQueue",
    async handle(ctx, message, invocation) {
      if ("heldFor" in message) return handleHeld(consumers[message.heldFor], message, invocation);
      const { subscriber, records } = message;
      const resume = resumers[subscriber];
      if (!resume) throw new Error(`No stream has a subscriber named ${subscriber}`);
      await resume(ctx, records);
    },
  }),
);
