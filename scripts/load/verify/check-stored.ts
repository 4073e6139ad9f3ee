import { isDeepStrictEqual } from "node:util";
import { isPresent } from "../../../lambdas/accounts/profiles/account.ts";
import { createdAtOf, groupOf, type PostId, userKeyOf } from "../../../lambdas/contract/ids.ts";
import { stringifyJson } from "../../../lambdas/contract/raw-json.ts";
import { groupBy } from "../../../lambdas/platform/batching.ts";
import { isLive, type StoredPost, settingsOf, type WrittenPost } from "../../../lambdas/posts/store/post.ts";
import { unlessBlank } from "../../../lambdas/posts/store/post-body.ts";
import type { Group, Model } from "../../model/model.ts";
import { signatureIn, signatureOf } from "../../target/stored.ts";
import { quoted } from "../format.ts";
import type { GroupIds } from "../replay/send-groups.ts";
import type { Link, Submission } from "../replay/submissions.ts";
import type { UserWrite } from "../users/writes.ts";
import type { FollowRow, MemberRow, PostRow, ProfileRow, Survey } from "../workload.ts";
import { type Findings, fieldFaults } from "./findings.ts";
import type { SourceRecords } from "./source-records.ts";
import type { StoredModel } from "./stored-model.ts";

// Compares the core table with all that was sent. The other checks then compare the API with the table.

export interface RunIdentity {
  readonly runId: string;
  /** Left out where posts were stamped as they were sent. */
  readonly shiftMs?: number;
  readonly startedAt: number;
  readonly groupIds?: GroupIds;
  readonly writes?: readonly UserWrite[];
}

const CLOCK_SKEW_MS = 5000;
const PROFILE_FIELDS = ["name", "handle", "bio", "custom"] as const;

function contentKey({ text, geo, category }: Pick<PostRow, "text" | "geo" | "category">): string {
  return JSON.stringify([text, geo?.country, geo?.city, category]);
}

/** A link that was aimed at a repost is stored as one to its original. */
function isSameLink(stored: PostId | undefined, sent: Link | undefined, { posts }: SourceRecords): boolean {
  if (stored === undefined || sent === undefined) return stored === sent;
  if (typeof sent !== "string") return signatureIn(stored) === signatureOf(sent);
  return stored === ((posts.get(sent) as WrittenPost | undefined)?.repostOf ?? sent);
}

function hasItsContent(post: WrittenPost, row: Submission, records: SourceRecords): boolean {
  return (
    contentKey(post) === contentKey(row) &&
    post.custom === (row.custom ? stringifyJson(row.custom) : undefined) &&
    post.contentWarning === unlessBlank(row.content_warning) &&
    isSameLink(post.replyTo, row.links?.reply_to, records) &&
    isSameLink(post.quoteOf, row.links?.quote_of, records)
  );
}

/** A reply stores no settings. Its thread is checked by its link. */
function hasItsAudience(post: WrittenPost, row: Submission, { groupIds }: RunIdentity): boolean {
  const { visibility = "public", reply_policy = "everyone", group_id } = row;
  return (
    post.replyTo !== undefined ||
    (isDeepStrictEqual(settingsOf(post), { visibility, reply_policy }) &&
      groupOf(post.id) === (group_id && (groupIds?.get(group_id) ?? group_id)))
  );
}

function hasItsTime(post: StoredPost, row: Submission, { shiftMs, startedAt }: RunIdentity): boolean {
  if (shiftMs === undefined) return true;
  const [stored, sent] = [createdAtOf(post.id), (row.createdAt ?? 0) + shiftMs];
  // A time that was still in the future became the time of arrival.
  return stored === sent || (stored < sent && (sent > startedAt || sent - stored < CLOCK_SKEW_MS));
}

/** What is wrong with the `copies` that `rows`, which share an id, have made. */
function postFault(
  rows: Submission[],
  copies: StoredPost[],
  run: RunIdentity,
  records: SourceRecords,
): string | undefined {
  const [stored, ...repeats] = copies;
  if (!stored) return "was never stored";
  if (repeats.length > 0) return `is stored ${copies.length} times`;
  if (!isLive(stored)) return "is deleted or hidden";
  if (!rows.some((row) => hasItsContent(stored, row, records)))
    return `is stored with other content, as ${stored.id}`;
  if (!rows.some((row) => hasItsAudience(stored, row, run)))
    return `is stored for another audience, as ${stored.id}`;
  if (!rows.some((row) => hasItsTime(stored, row, run)))
    return `is stored with another time, as ${stored.id}`;
  return undefined;
}

/** Returns how many posts the rows are, and the ids of those that are stored. */
export function checkPosts(
  submissions: readonly Submission[],
  run: RunIdentity,
  records: SourceRecords,
  findings: Findings,
): { posts: number; ids: Set<PostId> } {
  const sent = groupBy(submissions, signatureOf);
  const stored = groupBy(records.posts.values(), ({ id }) => signatureIn(id));
  const ids = new Set<PostId>();
  for (const [signature, rows] of sent) {
    const copies = stored.get(signature) ?? [];
    const fault = postFault(rows, copies, run, records);
    if (fault)
      findings.add(`The post ${quoted(rows[0]?.text ?? "")} by ${quoted(rows[0]?.author ?? "")} ${fault}.`);
    for (const { id } of copies) ids.add(id);
  }
  return { posts: sent.size, ids };
}

export function checkFollows(follows: readonly FollowRow[], model: Model, findings: Findings): void {
  for (const { follower, followee } of follows) {
    if (!model.follows.has(follower, followee))
      findings.add(`${quoted(follower)} does not follow ${quoted(followee)}.`);
  }
}

/** Returns the run's groups. Where rows name one user twice in a group, either may have won. */
export function checkMembers(
  members: readonly MemberRow[],
  { groups }: Survey,
  storedAs: (group: string) => Group | undefined,
  findings: Findings,
): Group[] {
  return [...groupBy(members, ({ group }) => group)].flatMap(([id, rows]) => {
    const [given, stored] = [groups.get(id), storedAs(id)];
    const subject = `The group ${quoted(id)}`;
    if (!stored || stored.deleted) {
      findings.add(`${subject} is not stored.`);
      return [];
    }
    const roles = [...groupBy(rows, ({ user }) => user)].flatMap(([user, own]) => {
      const wanted = user === given?.owner ? ["owner"] : own.map(({ role }) => role);
      return wanted.includes(stored.roles.get(user) ?? "")
        ? []
        : [`does not have ${quoted(user)} as ${wanted[0]}`];
    });
    findings.addFaults(subject, [
      ...fieldFaults(stored, { name: given?.name, access: given?.access }),
      ...roles,
    ]);
    return [stored];
  });
}

/** Profiles are set many at a time, so where rows name one user twice, either may have won. */
export function checkProfiles(
  profiles: readonly ProfileRow[],
  records: SourceRecords,
  findings: Findings,
): void {
  for (const [user, rows] of groupBy(profiles, (row) => row.user)) {
    const stored = records.accounts.get(userKeyOf(user));
    const account = isPresent(stored) && !stored.suspended ? stored : undefined;
    for (const field of PROFILE_FIELDS) {
      const given = rows.flatMap(({ [field]: value }) => value ?? []);
      const texts = given.map((value) => (typeof value === "string" ? value : stringifyJson(value)));
      if (texts.length > 0 && !texts.includes(account?.[field] ?? ""))
        findings.add(`The profile of ${quoted(user)} lacks the ${field} that it was given.`);
    }
  }
}

function isStored(write: UserWrite, records: SourceRecords, model: StoredModel): boolean {
  const { user } = write;
  if (write.type === "follow")
    return model.follows.has(user, write.followee) || model.requests.has(user, write.followee);
  if (write.type !== "post")
    return (write.type === "like" ? model.likes : model.reposts).has(user, model.post(write.postId));
  const post = records.posts.get(write.postId);
  return (
    isLive(post) &&
    post.text === write.text &&
    post.replyTo === write.replyTo &&
    post.quoteOf === write.quoteOf
  );
}

export function checkWrites(
  writes: readonly UserWrite[],
  records: SourceRecords,
  model: StoredModel,
  findings: Findings,
): void {
  for (const write of writes.filter((each) => !isStored(each, records, model))) {
    const subject = write.type === "follow" ? quoted(write.followee) : write.postId;
    findings.add(
      `A ${write.type} by ${quoted(write.user)} (${subject}) was acknowledged, but is not stored.`,
    );
  }
}
