import type { GroupAccess, GroupRole, ReplyPolicy, Visibility } from "../../lambdas/contract/audiences.ts";
import type { PostSubmitted } from "../../lambdas/contract/events.ts";
import type { ProfileUpdate } from "../../lambdas/contract/people.ts";
import { isMember } from "../../lambdas/groups/roles.ts";

export const LINK_FIELDS = ["reply_to", "quote_of"] as const;
export type LinkField = (typeof LINK_FIELDS)[number];

/** Each link is the `id` of an earlier row, or the id of a post that the stack already has. */
export interface PostRow
  extends Pick<PostSubmitted, "text" | "geo" | "category" | "custom" | "content_warning">,
    Partial<Readonly<Record<LinkField, string>>> {
  /** Rows with the same author, id and text are one post. Without an id, every row is a post. */
  readonly id?: string;
  readonly author: string;
  /** In epoch milliseconds. */
  readonly createdAt?: number;
  /** Each is absent if the row does not say. */
  readonly visibility?: Visibility;
  readonly reply_policy?: ReplyPolicy;
  /** The `group` of some rows of members. */
  readonly group_id?: string;
}

/** Whether a post is not simply its author's to everyone. */
export function hasOwnAudience({ visibility = "public", group_id }: PostRow): boolean {
  return visibility !== "public" || group_id !== undefined;
}

export interface GroupRow {
  /** Its id in the files. */
  readonly group: string;
  readonly name: string;
  readonly description?: string;
  readonly access: GroupAccess;
}

export interface MemberRow extends GroupRow {
  readonly user: string;
  readonly role: GroupRole;
}

export interface FollowRow {
  readonly follower: string;
  readonly followee: string;
  /** False records the follower as a reader who has been away. */
  readonly active: boolean;
}

export interface ProfileRow extends Pick<ProfileUpdate, "name" | "handle" | "bio" | "custom"> {
  readonly user: string;
}

export type Rows<Row> = Iterable<Row> | AsyncIterable<Row>;

/** What a replay sends. Each call gives the same rows afresh, so that no pass has to hold them. */
export interface Workload {
  posts(): Rows<PostRow>;
  follows(): Rows<FollowRow>;
  profiles?(): Rows<ProfileRow>;
  members?(): Rows<MemberRow>;
}

/** What a first pass over a workload found. */
export interface Survey {
  readonly posts: number;
  readonly follows: number;
  /** Follows of oneself, which are left out. */
  readonly selfFollows: number;
  readonly profiles: number;
  readonly members: number;
  /** By their ids in the files, each with the member who is to create it. */
  readonly groups: ReadonlyMap<string, GroupRow & { readonly owner: string }>;
  /** Whether any post is in a group, or has a visibility other than public. */
  readonly hasAudiences: boolean;
  /** The ids that some row replies to or quotes. */
  readonly linkedIds: ReadonlySet<string>;
  /** The earliest and latest time, if any post has one. */
  readonly span?: { readonly first: number; readonly last: number };
}

/** A group is created by its first owner. If the rows name none, its first member becomes one. */
export async function surveyGroups(rows: Rows<MemberRow>): Promise<Pick<Survey, "members" | "groups">> {
  const groups = new Map<string, GroupRow & { owner: string }>();
  const owned = new Set<string>();
  let members = 0;
  for await (const { user, role, ...details } of rows) {
    const { group } = details;
    members++;
    if (role === "owner" ? !owned.has(group) : isMember(role) && !groups.has(group))
      groups.set(group, { ...details, owner: user });
    if (role === "owner") owned.add(group);
  }
  return { members, groups };
}

/** Reads every row once, so that a bad one is found before anything is sent. */
export async function surveyOf(workload: Workload): Promise<Survey> {
  const counts = { posts: 0, follows: 0, selfFollows: 0, profiles: 0 };
  const linkedIds = new Set<string>();
  let span: Survey["span"];
  let hasAudiences = false;
  for await (const post of workload.posts()) {
    const { createdAt, reply_to, quote_of } = post;
    counts.posts++;
    hasAudiences ||= hasOwnAudience(post);
    for (const link of [reply_to, quote_of]) if (link) linkedIds.add(link);
    if (createdAt === undefined) continue;
    span = {
      first: Math.min(span?.first ?? createdAt, createdAt),
      last: Math.max(span?.last ?? createdAt, createdAt),
    };
  }
  for await (const { follower, followee } of workload.follows()) {
    counts[follower === followee ? "selfFollows" : "follows"]++;
  }
  for await (const _ of workload.profiles?.() ?? []) counts.profiles++;
  return { ...counts, ...(await surveyGroups(workload.members?.() ?? [])), hasAudiences, linkedIds, span };
}

/** A larger offset would move a post out of its second. */
const MAX_OFFSET_MS = 999;

/** Spaces posts with equal times a millisecond apart, since feeds would otherwise order them by a hash. */
export async function* withDistinctTimes(posts: Rows<PostRow>): AsyncGenerator<PostRow> {
  let previous = { given: Number.POSITIVE_INFINITY, adjusted: 0 };
  for await (const post of posts) {
    const given = post.createdAt ?? 0;
    const earliest = given < previous.given ? given : Math.min(previous.adjusted + 1, given + MAX_OFFSET_MS);
    previous = { given, adjusted: Math.max(given, earliest) };
    yield { ...post, createdAt: previous.adjusted };
  }
}
