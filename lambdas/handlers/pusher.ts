import { withApplications } from "../background/push/platform-application.ts";
import { runPushMessage } from "../background/push/pusher.ts";
import { pushMessage } from "../contract/push.ts";
import { openContext } from "../platform/context.ts";
import { queueConsumer } from "../platform/messaging/queue-consumer.ts";
import { instrumented } from "../platform/telemetry.ts";
import { withCaches } from "../posts/cache/memory/cache-context.ts";

const ctx = withApplications(withCaches(await openContext("background")));

export const handler = instrumented(
  queueConsumer(ctx, { schema: pushMessage, queueOf: () => "pushQueue", handle: runPushMessage }),
);
