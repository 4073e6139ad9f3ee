import type { ReportStatus } from "../contract/moderation.ts";
import { draftEvent } from "../contract/outbox.ts";
import { mediaOfReport, type StoredReport, statusOf } from "../moderation/report.ts";
import {
  getReports,
  listReportIds,
  redactReports,
  reportClaimKeys,
  reportKey,
  reportKeys,
  reportRowKeys,
  reportRows,
  rowsOfReport,
} from "../moderation/report-store.ts";
import type { Key } from "../platform/dynamodb/expressions.ts";
import { pagesFrom } from "../platform/paging/pages.ts";
import { derivedRow } from "./derived-row.ts";
import { pageByPage } from "./erasure-step.ts";
import type { RecordType } from "./record-type.ts";
import { reportFile } from "./report-file.ts";

type ReportItem = Key & StoredReport;

/** A report keeps copies of the images in its evidence, until some time after it is resolved. */
function statusOfCopies(report: StoredReport | undefined): ReportStatus | undefined {
  return report && mediaOfReport(report).length > 0 ? statusOf(report) : undefined;
}

/** The evidence is another user's words, which they may have deleted since. */
function withoutEvidence({ subject, ...report }: StoredReport): ReportItem {
  return { ...reportKey(report.id), ...report, subject: subject && { ...subject, evidence: "null" } };
}

/** A report in the review queue, or under a user whom it names. An erasure finds reports by the latter. */
const reportRowRecord = derivedRow({
  key: reportRowKeys,
  rows: reportRows,
  afterCheck: (ctx, rows) =>
    redactReports(
      ctx,
      rows.map((row) => reportRowKeys.parse(row).id),
    ),
});

export const reportRecord: RecordType<ReportItem> = {
  kind: "report",
  keys: [reportKeys],
  // A report by the user, or about them, stays in the queue without their side.
  erasure: pageByPage({ list: listReportIds, erase: redactReports }),
  transfer: {
    files: [reportFile],
    ofUser: {
      /** Reports about the user are left out whole, since a comment or a time can tell who made one. */
      async *find(ctx, user, limit) {
        for await (const ids of pagesFrom((after) => listReportIds(ctx, user, { after, limit })))
          yield (await getReports(ctx, ids))
            .filter(({ reporter }) => reporter?.key === user)
            .map(withoutEvidence);
      },
    },
  },
  indexes: [{ record: reportRowRecord, keysOf: rowsOfReport }],

  changed: ({ before, after, row }) =>
    statusOfCopies(after) && statusOfCopies(after) !== statusOfCopies(before)
      ? [{ type: "evidence.changed", reportId: row.id }]
      : [],

  publishes: ({ before, row: { id, imported }, at }) =>
    before || imported
      ? []
      : [draftEvent("report.created", { cause: [id], at, fields: { report_id: id }, users: {} })],
};

/** A reporter's latest reports on one subject, under a hash that an erasure changes. */
export const reportClaimRecord: RecordType = {
  kind: "latest-report",
  keys: [reportClaimKeys],
  erasure: "holds no personal data",
  transfer: "derived",
  reconciler: "its source's",
};
