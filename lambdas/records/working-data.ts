import { headKeys } from "../accounts/activity/head-store.ts";
import { pressureKeys } from "../feed/fan-out/delivery-store.ts";
import { archiveKeys } from "../feed/home/archive-store.ts";
import { inboxKeys } from "../feed/home/inbox-store.ts";
import { modeChangeKeys, viewKeys } from "../feed/home/view-store.ts";
import { roundKeys } from "../feed/live/round-store.ts";
import { socketKeys } from "../feed/live/socket-store.ts";
import { ticketKeys } from "../feed/live/ticket-store.ts";
import { orderKeys } from "../feed/ranking/order-store.ts";
import { attachmentKeys } from "../media/storage/attachment-store.ts";
import { attachedBytesKeys } from "../media/storage/daily-limit.ts";
import { blocklistVersionKeys } from "../moderation/blocklist-store.ts";
import { leaseKeys } from "../platform/dynamodb/lease.ts";
import { formatKeys, migrationKeys } from "../platform/dynamodb/stored-format.ts";
import { usageKeys } from "../platform/quotas/usage-store.ts";
import { changeKeys } from "../posts/cache/time-log.ts";
import { lastPushKeys, pushWindowKeys } from "../preferences/push-log-store.ts";
import { bucketUpdateKeys } from "../trends/store/bucket-updates.ts";
import { demandKeys, queryQuotaKeys } from "../trends/store/demand.ts";
import { listKeys } from "../trends/store/lists.ts";
import { progressKeys } from "../trends/store/progress.ts";
import { ledgerKeys, stagingKeys } from "../trends/store/segments.ts";
import { summaryKeys } from "../trends/store/summaries.ts";
import type { RecordType } from "./record-type.ts";

// What a stack keeps for its own work. Nothing follows from these items, and no export holds them.

type Erasure = Extract<RecordType["erasure"], string>;

function kinds(
  table: RecordType["table"],
  erasure: Erasure,
  formats: Record<string, RecordType["keys"][number]>,
): RecordType[] {
  return Object.entries(formats).map(([kind, key]) => ({
    kind,
    table,
    keys: [key],
    erasure,
    transfer: "not exported",
  }));
}

export const workingData = [
  ...kinds(undefined, "expires", { "logged-change": changeKeys }),
  ...kinds(undefined, "holds no personal data", {
    "blocklist-version": blocklistVersionKeys,
    format: formatKeys,
    migration: migrationKeys,
  }),
  // The account's last step of erasure removes these.
  ...kinds("feed", "goes with another record", {
    head: headKeys,
    view: viewKeys,
    "mode-change": modeChangeKeys,
  }),
  ...kinds("feed", "expires", {
    inbox: inboxKeys.posts,
    "repost-inbox": inboxKeys.reposts,
    archive: archiveKeys,
    "ranked-order": orderKeys,
    usage: usageKeys,
    attachment: attachmentKeys,
    "attached-bytes": attachedBytesKeys,
    lease: leaseKeys,
    ticket: ticketKeys,
    socket: socketKeys,
    round: roundKeys,
    "last-push": lastPushKeys,
    "push-window": pushWindowKeys,
  }),
  ...kinds("feed", "holds no personal data", { "lane-pressure": pressureKeys }),
  ...kinds("buckets", "expires", {
    "staged-revisions": stagingKeys,
    ledger: ledgerKeys,
    "bucket-update": bucketUpdateKeys,
    summary: summaryKeys,
  }),
  ...kinds("buckets", "holds no personal data", { "trend-progress": progressKeys, "trend-lease": leaseKeys }),
  ...kinds("topK", "expires", { "trend-list": listKeys, demand: demandKeys, "query-quota": queryQuotaKeys }),
];
