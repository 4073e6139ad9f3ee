import { InvokeCommand } from "@aws-sdk/client-lambda";
import { SendMessageBatchCommand } from "@aws-sdk/client-sqs";
import { BatchWriteCommand } from "@aws-sdk/lib-dynamodb";
import { headKeys } from "../../lambdas/accounts/activity/head-store.ts";
import { getMigration } from "../../lambdas/background/migrations/migration-store.ts";
import { repairTasksOf } from "../../lambdas/background/tasks/repair-tasks.ts";
import type { MigratorRequest } from "../../lambdas/contract/data-format.ts";
import { authorOf } from "../../lambdas/contract/ids.ts";
import { MESSAGE_VERSION } from "../../lambdas/contract/storage.ts";
import { chunk, inParallel, sendUntilDone } from "../../lambdas/platform/batching.ts";
import type { Context } from "../../lambdas/platform/context.ts";
import type { Key } from "../../lambdas/platform/dynamodb/expressions.ts";
import { addToGroupTimelines } from "../../lambdas/posts/groups/group-post-store.ts";
import { postChangedOf } from "../../lambdas/posts/store/post-changed.ts";
import { postOf } from "../../lambdas/posts/store/post-store.ts";
import type { Item } from "../../lambdas/records/record-type.ts";
import { removeIndexState } from "../../lambdas/search/index-state.ts";
import { operatorContext, resourcesOf } from "../target/context.ts";
import { askLocal } from "../target/local-routes.ts";
import { pagesOf } from "../target/scan.ts";
import { StreamWriter } from "../target/stream-writer.ts";
import type { Target } from "../target/target.ts";

/** Tombstones go too, in case it was a deletion that the trends missed. */
async function replayPosts(target: Target): Promise<number> {
  const writer = new StreamWriter(target);
  let posts = 0;
  for await (const page of pagesOf<Item>(target, "CoreTableName")) {
    for (const post of page.filter(({ kind }) => kind === "post").map(postOf)) {
      await writer.write(authorOf(post.id), postChangedOf(post, "replayed"), undefined);
      posts++;
    }
  }
  await writer.drain();
  return posts;
}

/** Feeds are reset next, and one that pulled a group's timeline before its rows were back would lack them for good. */
function restoreGroupTimelines(ctx: Context, items: readonly Item[]): Promise<void> {
  const posts = items
    .filter(({ kind }) => kind === "post")
    .map(postOf)
    .filter(({ deleted }) => !deleted);
  return addToGroupTimelines(
    ctx,
    posts.map(({ id }) => id),
  );
}

async function queueRepairs(target: Target): Promise<number> {
  const ctx = operatorContext(target, resourcesOf(target));
  const QueueUrl = target.output("UpkeepQueueUrl");
  let tasks = 0;
  for await (const page of pagesOf<Item>(target, "CoreTableName")) {
    await restoreGroupTimelines(ctx, page);
    const bodies = repairTasksOf(page).map((task) => JSON.stringify({ v: MESSAGE_VERSION, ...task }));
    await inParallel(chunk(bodies, 10), (batch) =>
      sendUntilDone(batch, async (pending) => {
        const Entries = pending.map((MessageBody, n) => ({ Id: String(n), MessageBody }));
        const { Failed = [] } = await target.sqs.send(new SendMessageBatchCommand({ QueueUrl, Entries }));
        return pending.filter((_, n) => Failed.some(({ Id }) => Id === String(n)));
      }),
    );
    tasks += bodies.length;
  }
  return tasks;
}

/**
 * One delete voids all that is kept for a reader, and the rest expires. Emptying the table row by
 * row would be unsafe under traffic: it could take rows that a reader had just rebuilt and relied on.
 */
async function resetReaders(target: Target): Promise<number> {
  const table = target.output("FeedTableName");
  let readers = 0;
  for await (const page of pagesOf<Key>(target, "FeedTableName")) {
    const deletes = page
      .filter(headKeys.matches)
      .map(({ pk, sk }) => ({ DeleteRequest: { Key: { pk, sk } } }));
    await inParallel(chunk<object>(deletes, 25), (batch) =>
      sendUntilDone(batch, async (pending) => {
        const result = await target.documents.send(
          new BatchWriteCommand({ RequestItems: { [table]: [...pending] } }),
        );
        return result.UnprocessedItems?.[table] ?? [];
      }),
    );
    readers += deletes.length;
  }
  return readers;
}

/** The migrator makes a new index when it finds no record of one. Returns 0 for a stack without search. */
async function resetSearch(target: Target): Promise<number> {
  if (!target.hasOutput("SearchDomainArn")) return 0;
  const ctx = operatorContext(target, resourcesOf(target));
  await removeIndexState(ctx);
  if (target.localUrl) {
    // This saves the wait for its schedule.
    const request: MigratorRequest = { stackId: (await askLocal(target.localUrl, "aws")).stack_name };
    const FunctionName = (await getMigration(ctx))?.migrator;
    await target.lambda.send(new InvokeCommand({ FunctionName, Payload: JSON.stringify(request) }));
  }
  return 1;
}

const rebuilders = { trends: replayPosts, counts: queueRepairs, feeds: resetReaders, search: resetSearch };

export type Part = keyof typeof rebuilders;

export const parts = Object.keys(rebuilders) as Part[];

/** Derives one part afresh from the core table. Returns how many posts, tasks, readers or indexes. */
export function rebuild(target: Target, part: Part): Promise<number> {
  return rebuilders[part](target);
}
