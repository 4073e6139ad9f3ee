import type { PostId } from "../../contract/ids.ts";
import type { IndexJob } from "../../contract/search.ts";
import { chunk } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import { postOf } from "../../posts/store/post-store.ts";
import type { Change } from "../../records/record-type.ts";
import { changesDocument } from "../../search/document.ts";

/** What one batch read can fetch. */
const POSTS_PER_JOB = 100;

function changedPostOf({ before, after }: Change): PostId[] {
  if (after?.kind !== "post") return [];
  const post = postOf(after);
  return changesDocument(before && postOf(before), post) ? [post.id] : [];
}

/** Queues the posts whose documents these changes have outdated. A job holds ids, and never a post's words. */
export function queueForIndex(ctx: Context, changes: readonly Change[]): Promise<void> {
  const ids = [...new Set(changes.flatMap(changedPostOf))];
  const jobs = chunk(ids, POSTS_PER_JOB).map((postIds): IndexJob => ({ postIds, queuedAt: Date.now() }));
  return ctx.queues.send("searchQueue", jobs);
}
