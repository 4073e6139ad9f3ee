import { accountKey } from "../../../accounts/profiles/account-store.ts";
import { reconcileEvidence } from "../../../moderation/evidence-copies.ts";
import {
  asParty,
  keepsMedia,
  mediaOfReport,
  reasonOf,
  type StoredReport,
} from "../../../moderation/report.ts";
import { redactReports } from "../../../moderation/report-store.ts";
import { postKey } from "../../../posts/store/post-store.ts";
import type { Item } from "../../../records/record-type.ts";
import type { MigrationContext } from "../step.ts";
import { migrateImages } from "./images.ts";

/** Before 2.0.0 a report kept an erased reporter's reason, and had no copies of its images. */
export async function migrateReports(ctx: MigrationContext, item: Item): Promise<void> {
  if (item.kind !== "report") return;
  const report = item as Item & StoredReport;
  const { id: reportId, postId } = report;
  const subject = asParty(report.subject);
  if (reasonOf(report) !== report.reason) await redactReports(ctx, [reportId]);
  if (!subject || report.subject?.hasCopies || !keepsMedia(report) || mediaOfReport(report).length === 0)
    return;
  // The scan may come to the report first, and a copy of an image that is not yet clean would keep its position.
  const holder = await ctx.core.get<Item>(postId ? postKey(postId) : accountKey(subject.key), "strong");
  if (holder) await migrateImages(ctx, holder);
  await reconcileEvidence(ctx, { reportId });
}
