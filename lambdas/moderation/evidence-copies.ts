import { evidenceObjects } from "../contract/media.ts";
import type { Destination } from "../media/storage/clean-copies.ts";
import type { MediaContext } from "../media/storage/media-client.ts";
import { chargeForStoring } from "../media/storage/media-costs.ts";
import { type MediaPath, thumbnailOf } from "../media/storage/media-paths.ts";
import { publishedKey } from "../media/storage/media-store.ts";
import { copyObject, describeObject, LAST_LANDING_SECONDS, removeObjects } from "../media/storage/objects.ts";
import { inParallel } from "../platform/batching.ts";
import { schedule } from "../platform/messaging/tasks.ts";
import {
  copyKeyOf,
  keepsMedia,
  mediaOfReport,
  type ReportId,
  type StoredReport,
  statusOf,
} from "./report.ts";
import { getReports, markCopied } from "./report-store.ts";

export function destinationOfCopy(report: StoredReport, path: MediaPath): Destination {
  const tag = statusOf(report) === "resolved" ? evidenceObjects.expiringTag : undefined;
  return { to: copyKeyOf(report.id, path), tag };
}

/**
 * Copies an image or a thumbnail for a report, and returns how many attempts that took. S3 counts an object's age from
 * its last write, so a resolved report's copy is copied onto itself, with the tag that makes it expire.
 */
async function keepCopy(
  ctx: MediaContext,
  report: StoredReport,
  path: MediaPath,
): Promise<{ attempts?: number; bytes: number }> {
  const { to, tag } = destinationOfCopy(report, path);
  const kept = await describeObject(ctx, to);
  const from = kept ? to : publishedKey(path);
  const source = kept ?? (await describeObject(ctx, from));
  if (!source || (kept && !tag)) return { bytes: source?.bytes ?? 0 };
  return { attempts: await copyObject(ctx, { from, to, type: source.type, tag }), bytes: source.bytes };
}

/** Gives a report its own copies of the images in its evidence, and has them expire once it is resolved. */
export async function reconcileEvidence(
  ctx: MediaContext,
  { reportId }: { readonly reportId: ReportId },
): Promise<void> {
  const [report] = await getReports(ctx, [reportId]);
  if (!report?.subject || (report.subject.hasCopies && statusOf(report) === "open")) return;
  const paths = mediaOfReport(report);
  if (paths.length === 0) return;
  const objectsOf = (path: MediaPath): MediaPath[] => [path, thumbnailOf(path)];
  if (!keepsMedia(report))
    return removeObjects(
      ctx,
      paths.flatMap(objectsOf).map((path) => copyKeyOf(reportId, path)),
    );

  const attempts = await inParallel(paths, async (path) => {
    const copies = await inParallel(objectsOf(path), (each) => keepCopy(ctx, report, each));
    chargeForStoring(copies.reduce((sum, { bytes }) => sum + bytes, 0));
    return copies.map((copy) => copy.attempts ?? 1);
  });
  // An attempt that timed out may still land, without the tag that the copy has by then.
  if (attempts.flat().some((count) => count > 1))
    await schedule(ctx, [{ type: "evidence.changed", reportId }], LAST_LANDING_SECONDS);
  if (report.subject.hasCopies) return;
  // If it has been resolved meanwhile, these copies may have replaced ones that were to expire.
  const now = await markCopied(ctx, reportId, report.subject);
  if (now && statusOf(now) !== statusOf(report)) await reconcileEvidence(ctx, { reportId });
}
