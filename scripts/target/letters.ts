import { paginateListObjectsV2 } from "@aws-sdk/client-s3";
import { depthOf, workQueues } from "./queues.ts";
import type { Target } from "./target.ts";

// Where a stack keeps what its pipeline gave up on.

/** Some queues come only with a prop. */
export function hasSource(target: Target, source: string): boolean {
  return Object.entries(workQueues).every(
    ([name, { deadLetters }]) => name !== source || target.hasOutput(deadLetters),
  );
}

/** The keys of the batches that a stream's consumer gave up on. */
export async function* failedBatchKeys(target: Target): AsyncGenerator<string> {
  const input = { Bucket: target.output("FailureBucketName"), Prefix: "aws/lambda/" };
  for await (const { Contents = [] } of paginateListObjectsV2({ client: target.s3 }, input)) {
    for (const { Key } of Contents) if (Key) yield Key;
  }
}

/** How many dead letters each of redrive's sources holds, without reading any. */
export async function lettersBySource(target: Target): Promise<Record<string, number>> {
  const counts = { rejected: await depthOf(target, ["RejectedQueueUrl"]), streams: 0 };
  for await (const _ of failedBatchKeys(target)) counts.streams++;
  const queues = Object.entries(workQueues).filter(([source]) => hasSource(target, source));
  const depths = queues.map(async ([source, { deadLetters }]) => [
    source,
    await depthOf(target, [deadLetters]),
  ]);
  return { ...counts, ...Object.fromEntries(await Promise.all(depths)) };
}

export async function countLetters(target: Target): Promise<number> {
  return Object.values(await lettersBySource(target)).reduce((sum, count) => sum + count, 0);
}
