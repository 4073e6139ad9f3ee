import { createdAtOf } from "../../contract/ids.ts";
import { minuteOf, trendLimits } from "../../contract/trending.ts";
import { postChangedOf } from "../../posts/store/post-changed.ts";
import { postOf } from "../../posts/store/post-store.ts";
import type { Item } from "../../records/record-type.ts";
import type { TrendContext } from "../../trends/context.ts";
import { storedRevisionOf } from "../../trends/counting/revisions.ts";
import { stageRevisions } from "../../trends/store/segments.ts";

/**
 * Has the week's posts among `items` counted again, since version 1 kept two days of trends. Deleted posts go too, because
 * it ignored a deletion after those two days. They bypass Kinesis, so that all are staged once the migration is done.
 */
export async function recountInTrends(ctx: TrendContext, items: readonly Item[]): Promise<void> {
  const now = Date.now();
  const revisions = items
    .filter(({ kind }) => kind === "post")
    .map(postOf)
    .filter(({ id }) => minuteOf(createdAtOf(id)) >= minuteOf(now) - trendLimits.keptMinutes)
    .flatMap((post) => {
      const revision = storedRevisionOf(postChangedOf(post, "replayed"));
      return revision ? [revision] : [];
    });
  await stageRevisions(ctx, revisions, now);
}
