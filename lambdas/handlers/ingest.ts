import { streamEvent } from "../contract/events.ts";
import { createCleanerClient } from "../media/storage/cleaner.ts";
import { createMediaClient } from "../media/storage/media-client.ts";
import { withScreening } from "../moderation/screening.ts";
import { openContext } from "../platform/context.ts";
import { holdingIfAhead } from "../platform/messaging/held-records.ts";
import { streamConsumer } from "../platform/messaging/stream-consumer.ts";
import { instrumented } from "../platform/telemetry.ts";
import { withCaches } from "../posts/cache/memory/cache-context.ts";
import { ingest } from "../writing/ingest/ingest.ts";
import { unpack } from "../writing/ingest/packed-records.ts";

const ctx = withCaches({
  ...withScreening(await openContext("background")),
  s3: createMediaClient(),
  cleaner: createCleanerClient(),
});

export const handler = instrumented(
  holdingIfAhead(
    ctx,
    "ingest",
    streamConsumer(ctx, { schema: streamEvent, subscribers: { ingest }, unpack }),
  ),
);
