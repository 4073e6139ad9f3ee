import type { MigratorAnswer } from "../../contract/data-format.ts";
import { digest } from "../../contract/ids.ts";
import { env } from "../../platform/config.ts";
import { type Invocation, logger, recordMetric } from "../../platform/telemetry.ts";
import { postOf } from "../../posts/store/post-store.ts";
import { INDEX_FORMAT } from "../../search/document.ts";
import { type EngineContext, EngineError } from "../../search/engine.ts";
import {
  beginIndexState,
  getIndexState,
  type IndexState,
  markFilled,
  saveHeartbeat,
} from "../../search/index-state.ts";
import { indexPosts, readHeartbeat, resetIndex, writeHeartbeat } from "../../search/index-store.ts";
import { type DeploymentContext, latestDeployment } from "../migrations/deployment.ts";
import { scanTable } from "../migrations/scan-table.ts";

// The index is whole because it is made before the table is scanned. The scan finds each post that was written
// earlier, and the indexer each that is written later.

type State = NonNullable<MigratorAnswer["search"]>;

const PAGE_ITEMS = 500;

/** No page is begun with less time left. */
const PAGE_MS = 3 * 60_000;

/** Turning search off deletes its queue. So a new queue means that changes may have gone unindexed. */
function currentSetup(): string {
  return digest(JSON.stringify([INDEX_FORMAT, env("searchShards"), env("searchQueue")]), 22);
}

/** The index's state if the index is whole. An index that was lost has no heartbeat, and one from a snapshot an old one. */
async function checkIndex(ctx: EngineContext): Promise<IndexState | undefined> {
  const state = await getIndexState(ctx, "strong");
  if (state?.setup !== currentSetup() || (await readHeartbeat(ctx)) < state.heartbeat) return undefined;
  const now = Date.now();
  await writeHeartbeat(ctx, now);
  await saveHeartbeat(ctx, state, now);
  return state;
}

/** The state is written first. If this stops half-way, the heartbeat is then too old, and the next check starts again. */
async function makeIndex(ctx: EngineContext): Promise<IndexState> {
  const state = await beginIndexState(ctx, currentSetup(), Date.now());
  await resetIndex(ctx);
  await writeHeartbeat(ctx, state.heartbeat);
  logger.info("A new search index is being filled");
  return state;
}

async function fillIndex(ctx: EngineContext, state: IndexState, invocation: Invocation): Promise<State> {
  const isScanned = await scanTable(ctx, {
    name: "search-segment",
    startedAt: state.startedAt,
    pageItems: PAGE_ITEMS,
    mayBeginPage: async () => invocation.getRemainingTimeInMillis() >= PAGE_MS,
    async visit(items) {
      // Tombstones are indexed too, to refuse a write that was meant for the previous index.
      const posts = items.filter(({ kind }) => kind === "post").map(postOf);
      await indexPosts(ctx, posts);
      recordMetric("BackfilledPosts", posts.length);
    },
  });
  if (!isScanned) return "filling";
  await markFilled(ctx, state);
  logger.info("The search index is filled");
  return "done";
}

/** Runs each minute. It checks the index, makes a new one if need be, and fills that for as long as the invocation can. */
export async function keepIndex(
  ctx: EngineContext & DeploymentContext,
  stackId: string,
  invocation: Invocation,
): Promise<State> {
  try {
    let state = await checkIndex(ctx);
    // Until the deployment is complete, the relay may not yet queue the posts that the scan has passed.
    if (!state && !(await latestDeployment(ctx.cloudFormation, stackId)).isComplete) return "waiting";
    state ??= await makeIndex(ctx);
    return state.isFilled ? "done" : await fillIndex(ctx, state, invocation);
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    return "waiting";
  }
}
