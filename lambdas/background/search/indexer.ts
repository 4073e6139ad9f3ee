import type { IndexJob } from "../../contract/search.ts";
import { getPosts } from "../../posts/store/post-store.ts";
import { type EngineContext, EngineError } from "../../search/engine.ts";
import { indexPosts } from "../../search/index-store.ts";

/** The longest that SQS delays a message. */
const MAX_DELAY_SECONDS = 900;

/**
 * Indexes posts as they are now. If the engine fails, the job is queued again and waits half as long as it has already,
 * which uses up no attempt. So an outage of any length costs little, and leaves no dead letter.
 */
export async function runIndexJob(ctx: EngineContext, job: IndexJob): Promise<void> {
  try {
    await indexPosts(ctx, await getPosts(ctx, job.postIds, "strong"));
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    const delaySeconds = Math.ceil(Math.max(1, Date.now() - job.queuedAt) / 2000);
    await ctx.queues.send("searchQueue", [job], Math.min(delaySeconds, MAX_DELAY_SECONDS));
  }
}
