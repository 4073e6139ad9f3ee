import { GetQueueAttributesCommand } from "@aws-sdk/client-sqs";
import type { Outputs } from "../../lib/outputs.ts";
import type { Target } from "./target.ts";

/** The work queues, by the names that the command line knows them by. */
export const workQueues = {
  "small-lane": { queue: "SmallLaneQueueUrl", deadLetters: "SmallLaneDeadLetterQueueUrl" },
  "large-lane": { queue: "LargeLaneQueueUrl", deadLetters: "LargeLaneDeadLetterQueueUrl" },
  upkeep: { queue: "UpkeepQueueUrl", deadLetters: "UpkeepDeadLetterQueueUrl" },
  tick: { queue: "TickQueueUrl", deadLetters: "TickDeadLetterQueueUrl" },
  overflow: { queue: "OverflowQueueUrl", deadLetters: "OverflowDeadLetterQueueUrl" },
  signal: { queue: "SignalQueueUrl", deadLetters: "SignalDeadLetterQueueUrl" },
  outbox: { queue: "OutboxQueueUrl", deadLetters: "OutboxDeadLetterQueueUrl" },
  push: { queue: "PushQueueUrl", deadLetters: "PushDeadLetterQueueUrl" },
  search: { queue: "SearchQueueUrl", deadLetters: "SearchDeadLetterQueueUrl" },
} as const satisfies Record<string, Record<string, keyof Outputs>>;

/** How many messages the queues hold, whether waiting, delayed or being worked on. */
export async function depthOf(target: Target, queues: readonly (keyof Outputs)[]): Promise<number> {
  const AttributeNames = [
    "ApproximateNumberOfMessages",
    "ApproximateNumberOfMessagesDelayed",
    "ApproximateNumberOfMessagesNotVisible",
  ] as const;
  const counts = await Promise.all(
    queues.map(async (queue) => {
      const { Attributes } = await target.sqs.send(
        new GetQueueAttributesCommand({
          QueueUrl: target.output(queue),
          AttributeNames: [...AttributeNames],
        }),
      );
      return AttributeNames.map((name) => Number(Attributes?.[name] ?? 0));
    }),
  );
  return counts.flat().reduce((sum, count) => sum + count, 0);
}
