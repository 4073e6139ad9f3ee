import { blockOf } from "../../accounts/graph/block-state.ts";
import { blocksBetween } from "../../accounts/graph/follows.ts";
import type { EventOf } from "../../contract/domain-events.ts";
import type { TaskOf } from "../../contract/tasks.ts";
import { removeGroupImages } from "../../groups/avatars.ts";
import { forgetGroupChanger, getGroup } from "../../groups/group-store.ts";
import { listMembers } from "../../groups/member-list-store.ts";
import { blockedInvitations, forgetChanger, getMemberships } from "../../groups/membership-store.ts";
import { finishFounding } from "../../groups/ownership.ts";
import { reconcileMembership } from "../../groups/reconcile-membership.ts";
import { listSponsored, listWithRole } from "../../groups/role-list-store.ts";
import type { MediaContext } from "../../media/storage/media-client.ts";
import { inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import { nextHop, schedule } from "../../platform/messaging/tasks.ts";
import { chargeUnits } from "../../platform/quotas/meter.ts";
import { takeStep } from "../../posts/author-sync/pacing.ts";
import { syncSomeGroupPosts } from "../../posts/groups/sync-group-posts.ts";
import { removePinsIfDeleted } from "../../posts/pins/pin-store.ts";

// The background work that follows a change of a group or a membership, or a block between an admin and a user whom they invited.

const MEMBERSHIPS_PER_STEP = 100;

/** What the table's stream then spends on each ended membership: its checks, its recount and its user's feed. */
const UNITS_PER_MEMBERSHIP = 40;

type Walk = EventOf<"group.narrowed">;

export async function afterGroupRevision(
  ctx: MediaContext,
  { group: id }: EventOf<"group.revised">,
): Promise<void> {
  const group = await getGroup(ctx, id);
  if (!group) return;
  await (group.deleted ? removeGroupImages(ctx, id) : finishFounding(ctx, group));
  if (group.deleted) await removePinsIfDeleted(ctx, { group: id });
  await forgetGroupChanger(ctx, group);
}

export async function afterMembershipChange(
  ctx: Context,
  { user, group }: EventOf<"membership.changed">,
): Promise<void> {
  await forgetChanger(ctx, await reconcileMembership(ctx, { user, group }));
}

async function reconcileSomeMemberships(
  ctx: Context,
  { group, after }: Walk,
  list: Exclude<Walk["list"], "posts">,
): Promise<string | undefined> {
  const page = { after, limit: MEMBERSHIPS_PER_STEP };
  const { items, last } = await (list === "members"
    ? listMembers(ctx, group, page)
    : listWithRole(ctx, group, list, page));
  await inParallel(items, (user) => reconcileMembership(ctx, { user, group }));
  chargeUnits(items.length * UNITS_PER_MEMBERSHIP);
  return last;
}

/** Brings one page of one of a group's lists in line with its narrowing or its deletion, and queues the next. */
export async function walkGroup(ctx: Context, walk: Walk): Promise<void> {
  const { group, list, payer, after, hops = 0 } = walk;
  const continueFrom = (from: string | undefined, delaySeconds = 0): Promise<void> =>
    schedule(ctx, [{ ...walk, after: from, hops: nextHop(hops) }], delaySeconds);
  const step = async (): Promise<void> => {
    const next = await (list === "posts"
      ? syncSomeGroupPosts(ctx, group, after)
      : reconcileSomeMemberships(ctx, walk, list));
    if (next) await continueFrom(next);
  };
  if (!payer) return step();
  await takeStep(
    ctx,
    { payer, isClosing: list === "posts", postpone: (delay) => continueFrom(after, delay) },
    step,
  );
}

/** Ends one page of an admin's invitations of a user, if a block has come between them, and queues the next. */
export async function reviewInvitations(
  ctx: Context,
  walk: Omit<TaskOf<"invitations.review">, "type">,
): Promise<void> {
  const { sponsor, user, after, hops } = walk;
  const { items, last } = await listSponsored(ctx, sponsor, { user, after, limit: MEMBERSHIPS_PER_STEP });
  const blocked = await blockedInvitations(ctx, await getMemberships(ctx, items));
  await inParallel(blocked, (invitation) => reconcileMembership(ctx, invitation));
  if (last) await schedule(ctx, [{ ...walk, type: "invitations.review", after: last, hops: nextHop(hops) }]);
}

export async function reviewInvitationsAcross(ctx: Context, event: EventOf<"block.changed">): Promise<void> {
  if (!blockOf(event)) return;
  await inParallel(blocksBetween(event.blocker, event.blocked), ({ from: sponsor, to: user }) =>
    reviewInvitations(ctx, { sponsor, user, hops: 0 }),
  );
}
