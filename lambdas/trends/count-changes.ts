import type { PostChanged } from "../contract/events.ts";
import { createdAtOf } from "../contract/ids.ts";
import { minuteOf, trendLimits } from "../contract/trending.ts";
import { inParallel } from "../platform/batching.ts";
import { type Envelope, reject } from "../platform/messaging/envelopes.ts";
import { recordMetric } from "../platform/telemetry.ts";
import type { TrendContext } from "./context.ts";
import { storedRevisionOf } from "./counting/revisions.ts";
import { sendTicks, TICK_SECONDS } from "./roll-up/ticks.ts";
import { bytesOf, SEGMENT_BYTES, stageRevisions } from "./store/segments.ts";

/**
 * Sends each partition a delayed tick, unless one that this container sent is still waiting out its delay:
 * that one will find the new revisions too.
 */
async function wake(ctx: TrendContext, partitions: readonly number[]): Promise<void> {
  const now = Date.now();
  const asleep = partitions.filter((partition) => (ctx.tickNotBefore.get(partition) ?? 0) <= now);
  await sendTicks(
    ctx,
    asleep.map((target) => ({ target })),
    TICK_SECONDS,
  );
  for (const partition of asleep) ctx.tickNotBefore.set(partition, now + TICK_SECONDS * 1000);
}

/** The counter: stages a batch of post changes for their partitions, and sends those partitions a tick. */
export async function countChanges(
  ctx: TrendContext,
  envelopes: readonly Envelope<PostChanged>[],
): Promise<undefined> {
  const now = Date.now();
  const isKept = ({ event }: Envelope<PostChanged>): boolean =>
    minuteOf(createdAtOf(event.post_id)) >= minuteOf(now) - trendLimits.keptMinutes;
  const counted = envelopes.filter(isKept).flatMap(({ event, record }) => {
    const revision = storedRevisionOf(event);
    return revision ? [{ revision, record, fits: bytesOf(revision) <= SEGMENT_BYTES }] : [];
  });
  await inParallel(
    counted.filter(({ fits }) => !fits),
    ({ record }) => reject(ctx, record, "tags: are longer than any post's can be"),
  );

  const revisions = counted.filter(({ fits }) => fits).map(({ revision }) => revision);
  await wake(ctx, await stageRevisions(ctx, revisions, now));

  const tooOld = envelopes.filter((each) => each.event.change === "created" && !isKept(each));
  if (tooOld.length > 0) recordMetric("PostsTooOldForTrends", tooOld.length);
}
