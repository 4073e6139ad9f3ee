import { z } from "zod";
import {
  earlierMessage,
  isEarlierMessage,
  runEarlierMessage,
} from "../background/migrations/earlier-messages.ts";
import { runUpkeep, upkeepMessage } from "../background/tasks/run-upkeep.ts";
import { withCounts } from "../engagement/counts/recount.ts";
import { createMediaClient } from "../media/storage/media-client.ts";
import { openContext } from "../platform/context.ts";
import { queueConsumer } from "../platform/messaging/queue-consumer.ts";
import { instrumented } from "../platform/telemetry.ts";

const ctx = withCounts({ ...(await openContext("background")), s3: createMediaClient() });

export const handler = instrumented(
  queueConsumer(ctx, {
    schema: z.union([upkeepMessage, earlierMessage]),
    queueOf: () => "upkeepQueue",
    handle: (ctx, message) =>
      isEarlierMessage(message) ? runEarlierMessage(ctx, message) : runUpkeep(ctx, message),
  }),
);
