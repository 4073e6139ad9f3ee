import { authorOf, createdAtOf } from "../../../contract/ids.ts";
import { minuteOf, trendLimits } from "../../../contract/trending.ts";
import type { StreamContext } from "../../../platform/messaging/stream.ts";
import { postChangedOf } from "../../../posts/store/post-changed.ts";
import { postOf } from "../../../posts/store/post-store.ts";
import type { Item } from "../../../records/record-type.ts";
import { storedRevisionOf } from "../../../trends/counting/revisions.ts";

/**
 * Has the week's posts counted again, since version 1 kept two days of trends. Deleted posts go too, because it ignored
 * a deletion after those two days.
 */
export async function recountInTrends(ctx: StreamContext, item: Item): Promise<void> {
  if (item.kind !== "post") return;
  const post = postOf(item);
  if (minuteOf(createdAtOf(post.id)) < minuteOf(Date.now()) - trendLimits.keptMinutes) return;
  const event = postChangedOf(post, "replayed");
  if (storedRevisionOf(event)) await ctx.stream.publish([{ key: authorOf(post.id), event }]);
}
