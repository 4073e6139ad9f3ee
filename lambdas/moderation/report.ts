import type { StoredAccount } from "../accounts/profiles/account.ts";
import { type GroupId, type PostId, randomToken, type UserKey } from "../contract/ids.ts";
import { limits } from "../contract/limits.ts";
import { evidenceObjects } from "../contract/media.ts";
import type { Report } from "../contract/moderation.ts";
import { rawJson } from "../contract/raw-json.ts";
import { sortableTime } from "../contract/sortable-time.ts";
import {
  type MediaPath,
  mediaIdOf,
  mediaPath,
  ownerOf,
  signedMediaUrl,
  signedUrlOf,
} from "../media/storage/media-paths.ts";
import { contentOf, mediaInEvidence, withAddresses } from "./evidence.ts";

const DAY_MS = 86_400_000;

/** `r_`, the time in base 32 and a nonce, so that it sorts by time. */
export type ReportId = string;

export const REPORT_ID_PATTERN = /^r_[0-9a-v]{9}[\w-]{12}$/;

export function newReportId(createdAt: number, nonce = randomToken(12)): ReportId {
  return `r_${sortableTime(createdAt)}${nonce}`;
}

/** One side of a report. It is removed whole when that user is erased. */
export interface Party {
  readonly key: UserKey;
  readonly userId: string;
  /** Their account's revision at the time. An erasure raises the revision past every earlier one. */
  readonly revision: number;
}

/** A reported group. No erasure concerns it, and its evidence outlives its deletion. */
interface ReportedGroup {
  readonly key: GroupId;
  readonly userId?: undefined;
}

/** The user or the group that is reported, or the post's author. */
export type Subject = (Party | ReportedGroup) & Evidence;

interface Evidence {
  /** As JSON text. Its images have the plain addresses that they had then. */
  readonly evidence: string;
  /** Set once the report has its own copies of those images. */
  readonly hasCopies?: boolean;
}

/** Takes the place of an erased reporter's reason, which is free text. */
export const ERASED_REASON = "erased";

export interface StoredReport {
  readonly id: ReportId;
  readonly reporter?: Party & { readonly comment?: string };
  readonly subject?: Subject;
  readonly postId?: PostId;
  readonly reason: string;
  readonly createdAt: number;
  readonly resolvedAt?: number;
  /** `fanfare import` wrote it, so no event is published for it. */
  readonly imported?: boolean;
}

export const SIDES = ["reporter", "subject"] as const;

export function statusOf({ resolvedAt }: StoredReport): "open" | "resolved" {
  return resolvedAt === undefined ? "open" : "resolved";
}

export function asParty(side: Party | ReportedGroup | undefined): Party | undefined {
  return side?.userId === undefined ? undefined : side;
}

export function reportedGroupOf({ subject }: Pick<StoredReport, "subject">): GroupId | undefined {
  return subject?.userId === undefined ? subject?.key : undefined;
}

export function partiesOf(report: Omit<StoredReport, "id">): UserKey[] {
  return SIDES.flatMap((side) => asParty(report[side])?.key ?? []);
}

/** The sides whose users have been erased since the report was made. */
export function erasedSidesOf(
  report: Omit<StoredReport, "id">,
  accounts: ReadonlyMap<UserKey, StoredAccount>,
): (typeof SIDES)[number][] {
  return SIDES.filter((side) => {
    const party = asParty(report[side]);
    return party && party.revision < (accounts.get(party.key)?.erasedAt ?? 0);
  });
}

export function reasonOf({ reporter, reason }: Pick<StoredReport, "reporter" | "reason">): string {
  return reporter ? reason : ERASED_REASON;
}

/** Whether two reports by one user, on one subject, say the same. */
export function isRepeatOf(earlier: StoredReport, report: Omit<StoredReport, "id">): boolean {
  const [one, other] = [earlier, report].map(({ reason, reporter, subject }) =>
    JSON.stringify([reason, reporter?.comment, subject && contentOf(subject.evidence, subject.key)]),
  );
  return one === other;
}

export function mediaOfReport({ subject }: Pick<StoredReport, "subject">): MediaPath[] {
  return subject ? mediaInEvidence(subject.evidence, subject.key) : [];
}

/** Where a report keeps its copy of an image or a thumbnail. It lies under the image's owner, whose erasure finds it there. */
export function copyKeyOf(id: ReportId, path: MediaPath): string {
  return evidenceObjects.prefix + mediaPath(ownerOf(path), id, mediaIdOf(path));
}

export function keepsMedia({
  resolvedAt = Number.POSITIVE_INFINITY,
}: Pick<StoredReport, "resolvedAt">): boolean {
  return Date.now() < resolvedAt + limits.evidenceDays * DAY_MS;
}

function evidenceOf(report: StoredReport, { evidence, key, hasCopies }: Subject): string {
  return withAddresses(evidence, key, (path) => {
    if (!keepsMedia(report)) return null;
    return hasCopies ? signedUrlOf(copyKeyOf(report.id, path)) : signedMediaUrl(path);
  });
}

/** For operators alone: it holds signed addresses. */
export function presentReport(report: StoredReport): Report {
  const { id, reporter, subject, postId, createdAt, resolvedAt } = report;
  return {
    report_id: id,
    reporter_id: reporter?.userId ?? null,
    post_id: postId ?? null,
    user_id: subject?.userId ?? null,
    group_id: reportedGroupOf(report) ?? null,
    reason: reasonOf(report),
    comment: reporter?.comment ?? null,
    evidence: subject ? rawJson(evidenceOf(report, subject)) : null,
    status: statusOf(report),
    created_at: new Date(createdAt).toISOString(),
    resolved_at: resolvedAt === undefined ? null : new Date(resolvedAt).toISOString(),
  };
}
