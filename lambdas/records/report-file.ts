import { z } from "zod";
import type { Account } from "../accounts/profiles/account.ts";
import * as fields from "../contract/fields.ts";
import { userId } from "../contract/fields.ts";
import { digest, userKeyOf } from "../contract/ids.ts";
import { limits } from "../contract/limits.ts";
import { type CustomData, stringifyJson } from "../contract/raw-json.ts";
import {
  type MediaOwner,
  type MediaPath,
  mediaIdOf,
  mediaPath,
  thumbnailOf,
} from "../media/storage/media-paths.ts";
import { mediaInEvidence } from "../moderation/evidence.ts";
import { destinationOfCopy } from "../moderation/evidence-copies.ts";
import type { Subject } from "../moderation/report.ts";
import {
  asParty,
  copyKeyOf,
  ERASED_REASON,
  keepsMedia,
  mediaOfReport,
  newReportId,
  type Party,
  REPORT_ID_PATTERN,
  type ReportId,
  reasonOf,
  reportedGroupOf,
  type StoredReport,
} from "../moderation/report.ts";
import { claimImportedReport, latestReportKey, reportKey } from "../moderation/report-store.ts";
import { inParallel } from "../platform/batching.ts";
import { isAbsent, type Key } from "../platform/dynamodb/expressions.ts";
import { addMissing } from "./transfer/add-missing.ts";
import {
  customOf,
  groupIdOf,
  groupReference,
  iso,
  isoIfKnown,
  type MediaLine,
  mediaLine,
  type Only,
  pastTime,
  postReference,
  rule,
} from "./transfer/line-fields.ts";
import { type Exporter, type FindAccount, type Importer, transferFile } from "./transfer/transfer.ts";

/** Several times the largest post with its author's card. */
const EVIDENCE_BYTES = 64 * 1024;

/** A post's media, and its link's image. */
const MAX_COPIES = limits.mediaPerPost + 1;

const evidence = z.custom<CustomData>((value) => {
  const json = stringifyJson(value);
  return json.startsWith("{") && Buffer.byteLength(json) <= EVIDENCE_BYTES;
}, `must be a JSON object of at most ${EVIDENCE_BYTES} bytes`);

const reportLine = z
  .strictObject({
    report_id: fields.idempotencyKey,
    reporter_id: userId.nullable(),
    user_id: userId.nullable(),
    post_id: postReference.nullish(),
    group_id: groupReference.nullish(),
    reason: fields.label,
    comment: fields.postText.nullish(),
    evidence: evidence.nullish(),
    images: z.array(mediaLine).max(MAX_COPIES, `must have at most ${MAX_COPIES} images`).nullish(),
    created_at: pastTime,
    resolved_at: pastTime.nullish(),
  })
  .check(
    rule(
      "comment",
      "needs a reporter_id, with whom it is erased",
      (line) => line.reporter_id || !line.comment,
    ),
    rule(
      "evidence",
      "needs a user_id, with whom it is erased",
      (line) => line.user_id || line.group_id || !line.evidence,
    ),
    rule(
      "group_id",
      "cannot be given with a user_id or a post_id",
      (line) => !line.group_id || !(line.user_id || line.post_id),
    ),
  );

type ReportLine = z.output<typeof reportLine>;

async function unlessErased<Side extends Party | Subject>(
  side: Side | undefined,
  exporter: Exporter,
): Promise<Side | undefined> {
  const party = asParty(side);
  return party && party.revision < (await exporter.personOf(party.key)).erasedAt ? undefined : side;
}

/** Where a report has no copies yet, the stack that imports it makes them from the post or the avatar. */
async function saveCopies(report: StoredReport, exporter: Exporter): Promise<MediaLine[] | undefined> {
  const lines: MediaLine[] = [];
  for (const path of keepsMedia(report) ? mediaOfReport(report) : []) {
    const key = copyKeyOf(report.id, path);
    const file = await exporter.saveObject(key);
    const poster = file?.endsWith(".mp4") ? await exporter.saveObject(thumbnailOf(key)) : undefined;
    if (file) lines.push({ file, media_id: mediaIdOf(path), poster });
  }
  return lines.length > 0 ? lines : undefined;
}

function reportIdOf({ report_id: name, created_at }: ReportLine): ReportId {
  return REPORT_ID_PATTERN.test(name) ? name : newReportId(created_at, digest(name, 12));
}

function ownerOfEvidence({ user_id, group_id }: ReportLine): MediaOwner {
  return group_id ? groupIdOf(group_id) : userKeyOf(user_id ?? "");
}

/** They are checked and cleaned like any other image, with the report as their holder. */
function copiesIn(line: ReportLine): { path: MediaPath; image: MediaLine }[] {
  const owner = ownerOfEvidence(line);
  const images = keepsMedia({ resolvedAt: line.resolved_at ?? undefined }) ? (line.images ?? []) : [];
  return images.map((image) => ({ path: mediaPath(owner, reportIdOf(line), image.media_id ?? ""), image }));
}

const partyOf = ({ key, userId, revision }: Account): Party => ({ key, userId, revision });

/** It lacks the side of a user whom the stack has erased, as it would if it had been there then. */
function reportOf(line: ReportLine, importer: Importer, accountOf: FindAccount): StoredReport {
  const [reporter, user] = [line.reporter_id, line.user_id].map((id) => (id ? accountOf(id) : undefined));
  const subject = line.group_id ? { key: groupIdOf(line.group_id) } : user && partyOf(user);
  const hasCopies = copiesIn(line).length > 0 || undefined;
  return {
    id: reportIdOf(line),
    reporter: reporter && { ...partyOf(reporter), comment: line.comment || undefined },
    subject: subject && { ...subject, evidence: stringifyJson(line.evidence ?? null), hasCopies },
    postId: line.post_id ? importer.postIdOf(line.post_id) : undefined,
    reason: reporter ? line.reason : ERASED_REASON,
    createdAt: line.created_at,
    resolvedAt: line.resolved_at ?? undefined,
    imported: true,
  };
}

export const reportFile = transferFile({
  name: "reports",
  schema: reportLine,

  async lineOf(report: Key & StoredReport, exporter) {
    const { id, postId, reason, createdAt, resolvedAt, ...rest } = report;
    rest satisfies Only<"reporter" | "subject" | "imported", typeof rest>;
    const reporter = await unlessErased(report.reporter, exporter);
    const subject = await unlessErased(report.subject, exporter);
    return {
      report_id: id,
      reporter_id: reporter?.userId ?? null,
      user_id: subject?.userId ?? null,
      post_id: postId,
      group_id: reportedGroupOf(report),
      reason: reasonOf({ reporter, reason }),
      comment: reporter?.comment,
      evidence: customOf(subject?.evidence),
      images: await saveCopies({ ...report, subject }, exporter),
      created_at: iso(createdAt),
      resolved_at: isoIfKnown(resolvedAt),
    };
  },

  check(line, check) {
    const shown = mediaInEvidence(stringifyJson(line.evidence ?? null), ownerOfEvidence(line)).map(mediaIdOf);
    for (const [n, { path, image }] of copiesIn(line).entries()) {
      const files = {
        file: image.file,
        poster: image.poster ?? undefined,
        acceptsVideo: Boolean(line.post_id),
      };
      if (shown.includes(mediaIdOf(path))) check.namesMedia(path, `images.${n}.file`, files);
      else check.refuse(`images.${n}.media_id names no image of the evidence`);
    }
    check.namesUser(line.reporter_id);
    check.namesUser(line.user_id);
    check.namesPost(line.post_id);
    const twin = check.takesId(line.report_id);
    if (twin) check.refuse(`is the same report as line ${twin.line}`);
  },

  async write(lines, importer) {
    const { ctx } = importer;
    const userIds = lines.flatMap(({ reporter_id, user_id }) => [reporter_id ?? [], user_id ?? []].flat());
    const accountOf = await importer.readAccounts(userIds);
    const wanted = lines.map((line) => ({
      ...reportKey(reportIdOf(line)),
      line,
      report: reportOf(line, importer, accountOf),
    }));
    const outcomes = await addMissing(ctx.core, wanted, async ({ line, report, ...key }) => {
      for (const { path, image } of report.subject ? copiesIn(line) : [])
        await importer.placeMedia(path, image, destinationOfCopy(report, path));
      return ctx.core.put({ ...key, kind: "report", ...report }, isAbsent);
    });
    // These keep a reporter from repeating an open report.
    await inParallel(wanted, async ({ report: { id, reporter, subject, postId, resolvedAt } }) => {
      const [account, about] = [reporter && accountOf(reporter.userId), postId ?? subject?.key];
      if (account && about && !resolvedAt)
        await claimImportedReport(ctx, latestReportKey(account, about), id);
    });
    return outcomes;
  },
});
