import { runIndexJob } from "../background/search/indexer.ts";
import { indexJob } from "../contract/search.ts";
import { openContext } from "../platform/context.ts";
import { queueConsumer } from "../platform/messaging/queue-consumer.ts";
import { instrumented } from "../platform/telemetry.ts";
import { Engine } from "../search/engine.ts";

const ctx = { ...(await openContext("background")), engine: new Engine("background") };

export const handler = instrumented(
  queueConsumer(ctx, { schema: indexJob, queueOf: () => "searchQueue", handle: runIndexJob }),
);
