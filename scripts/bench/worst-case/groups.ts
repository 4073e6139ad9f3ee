import type { GroupAccess, GroupRole } from "../../../lambdas/contract/audiences.ts";
import {
  asKind,
  type GroupId,
  newGroupId,
  newPostId,
  type PostId,
  userKeyOf,
} from "../../../lambdas/contract/ids.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import type { Group } from "../../../lambdas/groups/group.ts";
import { insertGroup } from "../../../lambdas/groups/group-store.ts";
import { groupTermRows, termRowsOf } from "../../../lambdas/groups/group-terms.ts";
import type { Membership } from "../../../lambdas/groups/membership.ts";
import { withRole } from "../../../lambdas/groups/membership.ts";
import { putMembership } from "../../../lambdas/groups/membership-store.ts";
import { relistMembership } from "../../../lambdas/groups/reconcile-membership.ts";
import { inParallel } from "../../../lambdas/platform/batching.ts";
import type { Context } from "../../../lambdas/platform/context.ts";
import { writeDerivedRows } from "../../../lambdas/platform/dynamodb/derived-rows.ts";
import { groupPostRows, groupTimelineKeys } from "../../../lambdas/posts/groups/group-post-store.ts";
import { pin } from "../../../lambdas/posts/pins/pin-store.ts";
import { largestBody, largestProfile, storePosts, widest } from "./items.ts";

export interface CrowdedGroups {
  /** An open group that the author owns. Its members, its requests and its posts are all by accounts that the reader has blocked. */
  readonly open: GroupId;
  /** The groups that the reader owns, all secret, which are one short of the limit. */
  readonly owned: readonly GroupId[];
}

interface Cast {
  readonly reader: string;
  readonly author: string;
  readonly blocked: readonly string[];
  /** The largest posts of other blocked accounts, one for each of `blocked` to quote. */
  readonly originals: readonly PostId[];
}

function largestGroup(access: GroupAccess): Group {
  const { bio: description } = largestProfile;
  return {
    id: newGroupId(),
    revision: 1,
    name: widest(limits.labelLength),
    access,
    description,
    custom: largestBody.custom,
  };
}

/** Writes the largest groups straight to the table, with their members and posts. */
export async function gatherGroups(
  ctx: Context,
  { reader, author, blocked, originals }: Cast,
): Promise<CrowdedGroups> {
  const many = (length: number, access: GroupAccess): Group[] =>
    Array.from({ length }, () => largestGroup(access));
  const open = largestGroup("open");
  const [owned, inviting, listed] = [
    many(limits.groups - 1, "secret"),
    many(limits.pageSize, "secret"),
    many(2 * limits.pageSize, "closed"),
  ];
  await inParallel([open, ...owned, ...inviting, ...listed], (group) => insertGroup(ctx, group));
  await writeDerivedRows(
    ctx,
    groupTermRows.kind,
    listed.flatMap((group) => termRowsOf(group).slice(0, 1)),
    [],
  );

  const sponsor = { key: userKeyOf(author) };
  const role = (user: string, { id: group }: Group, given: GroupRole): Membership =>
    withRole({ user: userKeyOf(user), group, version: 0 }, given, { admin: sponsor });
  const memberships = [
    role(author, open, "owner"),
    ...blocked.map((user) => role(user, open, "member")),
    ...owned.map((group) => role(reader, group, "owner")),
    ...inviting.map((group) => role(reader, group, "invited")),
  ];
  await inParallel(memberships, async (membership) => {
    await putMembership(ctx, membership, 0);
    await relistMembership(ctx, membership);
  });

  const start = Date.now() - blocked.length * 1000;
  const posts = blocked.map((user, n) =>
    asKind(newPostId(userKeyOf(user), start + n * 1000), "post", open.id),
  );
  await storePosts(ctx, posts, (n) => ({ ...largestBody, quoteOf: originals[n] }));
  await writeDerivedRows(
    ctx,
    groupPostRows.kind,
    posts.map((postId) => groupTimelineKeys.keyOf({ group: open.id, postId })),
    [],
  );
  for (const id of posts.slice(0, limits.pins)) await pin(ctx, sponsor, id);
  return { open: open.id, owned: owned.map(({ id }) => id) };
}
