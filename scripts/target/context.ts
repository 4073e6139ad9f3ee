import { type EnvKey, envNames } from "../../lambdas/contract/env.ts";
import type { CleaningContext } from "../../lambdas/media/storage/cleaner.ts";
import type { MediaContext } from "../../lambdas/media/storage/media-client.ts";
import { StoredFormat } from "../../lambdas/platform/dynamodb/stored-format.ts";
import { Table } from "../../lambdas/platform/dynamodb/table.ts";
import { Queues } from "../../lambdas/platform/messaging/queues.ts";
import { UnreportedUsages } from "../../lambdas/platform/quotas/unreported-usage.ts";
import type { StorageClients, Target } from "./target.ts";

/** The names of what a command may reach. */
export type Resources = Partial<Record<EnvKey, string>>;

export function resourcesOf(target: Target): Resources {
  return {
    coreTable: target.output("CoreTableName"),
    feedTable: target.output("FeedTableName"),
    mediaBucket: target.output("MediaBucketName"),
    upkeepQueue: target.output("UpkeepQueueUrl"),
    publishEvents: target.hasOutput("EventBusName") ? "true" : undefined,
  };
}

/**
 * A context in which a command runs the stores' own code, with the operator's credentials. That code finds
 * its resources in the environment, so a process works on one stack at a time.
 */
export function operatorContext({ dynamodb, s3, sqs }: StorageClients, resources: Resources): MediaContext {
  for (const [key, name] of Object.entries(envNames)) process.env[name] = resources[key as EnvKey] ?? "";
  const core = new Table(dynamodb, "coreTable");
  return {
    get settings(): never {
      throw new Error("A command does not know the stack's settings");
    },
    dynamodb,
    s3,
    core,
    feed: new Table(dynamodb, "feedTable"),
    queues: new Queues(sqs),
    unreportedUsage: new UnreportedUsages(),
    storedFormat: new StoredFormat(core),
  };
}

/** The same, for a command that has the stack clean images. */
export function cleaningContext(target: Target): CleaningContext {
  const resources = {
    ...resourcesOf(target),
    imageCleaner: target.output("ImageCleanerFunctionName"),
    publicUrl: target.output("Url"),
  };
  return Object.assign(operatorContext(target, resources), { cleaner: target.lambda });
}
