import { createdAtOf } from "../../contract/ids.ts";
import { minuteOf } from "../../contract/trending.ts";
import { groupBy } from "../../platform/batching.ts";
import type { TrendContext } from "../context.ts";
import type { Minute } from "../counting/buckets.ts";
import type { StoredRevision } from "../counting/revisions.ts";
import { readBacklog, saveBacklog } from "../store/backlog.ts";
import { addToLedgers, clearStaged, readStaged, type Staged } from "../store/segments.ts";
import { type Backlog, withChanges } from "./backlog.ts";

/** A tick that drains no more than this is quiet: it recounts every dirty minute that it has time for. */
const QUIET_CHANGES = 8;

/** What one tick moved from the staging area into the ledgers. */
export interface Drained {
  readonly staged: Staged;
  /** The backlog with these revisions added. */
  readonly backlog: Backlog;
  /** The revisions, by the minute that their posts were created in. */
  readonly minutes: ReadonlyMap<Minute, readonly StoredRevision[]>;
  readonly changes: number;
  /** Whether so much is arriving that work on closed minutes must be rationed. */
  readonly busy: boolean;
  /** Set if more may still be staged: when the last revision drained had reached the counter. */
  readonly behindSince?: number;
}

/** Copies staged revisions into their minutes' ledgers. They stay staged until `finishDraining`, so a crash loses nothing. */
export async function drainStaging(
  ctx: TrendContext,
  partition: number,
  pass: number,
  now: number,
): Promise<Drained> {
  const [staged, before] = await Promise.all([readStaged(ctx, partition), readBacklog(ctx, partition)]);
  const { revisions, since = now, behindSince } = staged;
  const byMinute = groupBy(revisions, ([postId]) => minuteOf(createdAtOf(postId)));
  const backlog = withChanges(before, byMinute, pass, since);
  await addToLedgers(ctx, partition, pass, byMinute);
  const busy = revisions.length > QUIET_CHANGES || behindSince !== undefined;
  return { staged, backlog, minutes: byMinute, changes: revisions.length, busy, behindSince };
}

/** Stores the `backlog` of what is still to be done for the drained revisions, and clears them from the staging area. */
export async function finishDraining(
  ctx: TrendContext,
  partition: number,
  { staged, changes }: Drained,
  backlog: Backlog,
): Promise<void> {
  if (changes === 0) return;
  await saveBacklog(ctx, partition, backlog);
  await clearStaged(ctx, staged);
}
