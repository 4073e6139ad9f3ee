import { createdAtOf } from "../../contract/ids.ts";
import { minuteOf, trendLimits } from "../../contract/trending.ts";
import { chargeForOpening } from "../../media/storage/media-costs.ts";
import { chargeUnits } from "../../platform/quotas/meter.ts";
import { mediaOf } from "./attachments.ts";
import { differInAudience } from "./audience.ts";
import { filedTagsOf, isPublic, type StoredPost } from "./post.ts";

/** The cost of the row checks that follow a post's write. */
const UNITS_PER_POST = 2;
/** The cost of a queued check of one user's notifications. */
const UNITS_PER_REVIEW = 10;
/** The cost of recounting one minute of trends. */
const UNITS_PER_TREND_MINUTE = 60;

export interface Revised {
  readonly before: StoredPost;
  readonly after: StoredPost | undefined;
}

/** Charges the running meter for reviewing the notifications that these posts may have caused. */
export function chargeForReviews(posts: readonly StoredPost[]): void {
  const notified = posts.flatMap((post) =>
    post.deleted ? [] : [post.replyTo, post.quoteOf, ...(post.mentions ?? [])],
  );
  chargeUnits(notified.filter(Boolean).length * UNITS_PER_REVIEW);
}

/** Charges the running meter for the downstream work of posts whose audience has changed. */
export function chargeForAudienceChanges(revised: readonly Revised[]): void {
  const changed = revised.flatMap(({ before, after }) => {
    if (before.deleted || !after || after.deleted) return [];
    return isPublic(before) !== isPublic(after) || differInAudience(before, after) ? [after] : [];
  });
  chargeForReviews(changed);
  const trendMinutes = changed
    .filter((post) => filedTagsOf(post).length > 0)
    .map(({ id }) => minuteOf(createdAtOf(id)))
    .filter((minute) => minute >= minuteOf(Date.now()) - trendLimits.keptMinutes);
  chargeUnits(changed.length * UNITS_PER_POST + new Set(trendMinutes).size * UNITS_PER_TREND_MINUTE);
  chargeForOpening(changed.filter(isPublic).flatMap(mediaOf).length);
}
