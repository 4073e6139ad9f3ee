import { isOnline, newToken } from "../../accounts/activity/head.ts";
import { usableVersionOf } from "../../accounts/activity/head-store.ts";
import { listFeedRelations } from "../../accounts/graph/relation-store.ts";
import { getAccount } from "../../accounts/profiles/account-store.ts";
import { mutingOf } from "../../accounts/profiles/muting.ts";
import type { UserKey } from "../../contract/ids.ts";
import { listJoinedGroups } from "../../groups/own-groups-store.ts";
import type { Context } from "../../platform/context.ts";
import { bestEffort } from "../../platform/degrade.ts";
import { recordMetric } from "../../platform/telemetry.ts";
import { reconcileSocketsSoon } from "../live/reconcile-soon.ts";
import { type ArchiveDepth, addToArchive, buildArchive, reusableArchive } from "./build-archive.ts";
import { keptMs } from "./inbox-store.ts";
import { withRebuildLease } from "./leases.ts";
import { planRefresh, subscriptionsOf } from "./refresh-plan.ts";
import { type ReaderState, reusableView, type View } from "./view.ts";
import { clearModeChanges, saveView } from "./view-store.ts";

/** A refresh of this many queries or fewer takes no lease, which would cost more than the queries. */
const UNLEASED_QUERIES = 8;

interface RefreshOptions {
  /** Also archive older posts, for a reader who has scrolled past the floor. */
  readonly archiveDepth?: ArchiveDepth;
  readonly maxQueries?: number;
  /** Do not build on the last view. */
  readonly fromScratch?: boolean;
}

/**
 * Brings an active reader's view up to date with their relations. It pulls only what the last view lacks: one source
 * after a follow or a join, or all after an absence or a lost table. Returns undefined if it has to wait.
 */
export async function refreshView(
  ctx: Context,
  reader: UserKey,
  state: ReaderState,
  { archiveDepth, fromScratch, maxQueries = Number.POSITIVE_INFINITY }: RefreshOptions = {},
): Promise<View | undefined> {
  const now = Date.now();
  const relationsVersion = await usableVersionOf(ctx, reader, state.head);
  // The version is read first. If this read misses a change, the saved view is out of date and is refreshed again.
  const [relations, memberships, account] = await Promise.all([
    listFeedRelations(ctx, reader),
    listJoinedGroups(ctx, reader),
    getAccount(ctx, reader, "strong"),
  ]);
  const subscriptions = subscriptionsOf(reader, relations, memberships);
  const base = fromScratch ? undefined : reusableView(state, keptMs(ctx));
  let plan = planRefresh(subscriptions, base, state.modeChanges);
  const identity = {
    revision: newToken(),
    relationsVersion,
    epoch: state.head.epoch ?? "",
    erasedAt: account?.erasedAt,
    muting: mutingOf(account),
    keptMs: keptMs(ctx),
  };

  async function save(view: View): Promise<View> {
    // If another refresh was saved first, this view is still right for the request that built it.
    if (await saveView(ctx, reader, view, state.view)) await clearModeChanges(ctx, reader, state.modeChanges);
    if (isOnline(state.head, now))
      await bestEffort("tell sockets of a view", reconcileSocketsSoon(ctx, [reader]));
    return view;
  }

  if (base && plan.added.size === 0 && !archiveDepth) {
    return save({ ...base, ...identity, pushed: plan.kept, pulled: plan.pulled });
  }
  // An archive of one chunk is rewritten instead. That costs the same, and leaves pages only one chunk to read.
  if (base && base.archive.length > 1 && plan.added.size <= UNLEASED_QUERIES && !archiveDepth) {
    const added = await addToArchive(ctx, reader, plan, base);
    if (added) return save({ ...identity, ...added });
  }
  // Once inbox rows have begun to expire there may be a gap above the archive, so it is rebuilt and not extended.
  const from =
    base && !(archiveDepth && now >= base.wholeUntil)
      ? await reusableArchive(ctx, reader, base, now)
      : undefined;
  if (!from) plan = { ...plan, kept: new Map(), added: new Map([...plan.kept, ...plan.added]) };

  const queries = plan.added.size + (archiveDepth ? plan.kept.size : 0);
  const rebuild = async (): Promise<View> =>
    save({ ...identity, ...(await buildArchive(ctx, reader, plan, from, archiveDepth)) });
  if (queries <= UNLEASED_QUERIES) return rebuild();
  if (queries > maxQueries) return undefined;
  return withRebuildLease(ctx, reader, queries, () => {
    recordMetric("Rebuilds", 1);
    return rebuild();
  });
}
