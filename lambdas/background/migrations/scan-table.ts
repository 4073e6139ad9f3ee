import type { Context } from "../../platform/context.ts";
import { withRetryDeadline } from "../../platform/retry-deadline.ts";
import type { Item } from "../../records/record-type.ts";
import { advanceSegment, getSegments, type Scan, SEGMENTS, type Segment } from "./migration-store.ts";

/** A page waits for a throttled table for half of this. */
export const PAGE_RETRY_DEADLINE = { getRemainingTimeInMillis: () => 60_000 };

interface ScanWork extends Scan {
  /** Progress is stored after each page, so a kill repeats no more than this. */
  readonly pageItems: number;
  mayBeginPage(): Promise<boolean>;
  /** Called at least once with every item. */
  visit(items: Item[]): Promise<unknown>;
}

async function scanPage(ctx: Context, work: ScanWork, segment: Segment): Promise<Segment | undefined> {
  const { items, last } = await ctx.core.scanPage<Item>(
    segment.number,
    SEGMENTS,
    work.pageItems,
    segment.after,
  );
  await work.visit(items);
  return advanceSegment(ctx, segment, last);
}

/**
 * Carries on a scan of the core table, and returns true once every segment is done. An invocation takes the segment
 * that has waited longest, so overlapping ones spread out with no lease. If two meet on a segment, the one that is
 * second to finish the page stops.
 */
export async function scanTable(ctx: Context, work: ScanWork): Promise<boolean> {
  for (;;) {
    const unfinished = (await getSegments(ctx, work)).filter(({ done }) => !done);
    let [segment] = unfinished.toSorted((a, b) => a.advancedAt - b.advancedAt);
    if (!segment) return true;
    while (!segment.done) {
      if (!(await work.mayBeginPage())) return false;
      const current: Segment = segment;
      segment = await withRetryDeadline(PAGE_RETRY_DEADLINE, () => scanPage(ctx, work, current));
      if (!segment) return false;
    }
  }
}
