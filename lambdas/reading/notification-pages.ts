import { z } from "zod";
import type { Account } from "../accounts/profiles/account.ts";
import type { Muting } from "../accounts/profiles/muting.ts";
import type { StoredNotification } from "../contract/domain-events.ts";
import type { PageQuery } from "../contract/fields.ts";
import type { GroupId, UserKey } from "../contract/ids.ts";
import { type NotificationList, notificationLimits } from "../contract/notifications.ts";
import {
  causeOf,
  expiryOf,
  isFullAggregate,
  POSITION_PATTERN,
  type Position,
  positionOf,
} from "../engagement/notifications/notification.ts";
import { listNotifications, notificationsAt } from "../engagement/notifications/notification-store.ts";
import { isUnread, markAt, type ReadMark, unreadUnderMark } from "../engagement/notifications/read-state.ts";
import { readListTop } from "../engagement/notifications/read-state-store.ts";
import type { StoredGroup } from "../groups/group.ts";
import { getGroups } from "../groups/group-store.ts";
import { inParallel } from "../platform/batching.ts";
import type { Context } from "../platform/context.ts";
import { bestEffort } from "../platform/degrade.ts";
import { type CursorCodec, cursorCodec } from "../platform/http/cursor.ts";
import { schedule } from "../platform/messaging/tasks.ts";
import type { CacheContext } from "../posts/cache/memory/cache-context.ts";
import type { VisibleNotification } from "./filter.ts";
import { visibleNotifications } from "./find-notifications.ts";
import { NotificationLoader } from "./load-notifications.ts";
import { presentNotification } from "./present.ts";

const { crowding, scanned, shownActors, unreadCount } = notificationLimits;

/** If one request finds more hidden notifications than this, some part of the list must be crowded. */
const MAX_HIDDEN = (scanned / crowding.among) * crowding.hidden;

const position = z.string().regex(POSITION_PATTERN);

export function positionCodec(user: UserKey): CursorCodec<Position> {
  return cursorCodec(position, `notifications ${user}`);
}

/** A notification's `id` is a read mark. Most are bare positions, and any serves as a cursor. */
export function markCodec(user: UserKey): Omit<CursorCodec<ReadMark>, "seal" | "unseal"> {
  const codec = cursorCodec(
    z.union([position, z.tuple([position, z.int().positive()])]),
    `notifications ${user}`,
  );
  const markOf = (stored: Position | [Position, number]): ReadMark =>
    typeof stored === "string" ? { upTo: stored, seenAt: 0 } : { upTo: stored[0], seenAt: stored[1] };
  return {
    encode: ({ upTo, seenAt }) => codec.encode(seenAt > 0 ? [upTo, seenAt] : upTo),
    decode: (cursor) => markOf(codec.decode(cursor)),
    parse(cursor) {
      const stored = codec.parse(cursor);
      return stored === undefined ? undefined : markOf(stored);
    },
  };
}

/** Hidden notifications are normally parked when they become hidden. This queues parking for any that were missed. */
async function reportCrowding(
  ctx: Context,
  user: UserKey,
  below: Position | undefined,
  hidden: readonly StoredNotification[],
): Promise<void> {
  const oldest = hidden.at(-1);
  if (!oldest || (hidden.length <= MAX_HIDDEN && !hidden.some(isFullAggregate))) return;
  const task = {
    type: "notifications.crowded",
    user,
    below,
    through: positionOf(oldest),
    payer: user,
  } as const;
  await bestEffort("have hidden notifications parked", schedule(ctx, [task]));
}

/** Every member of a large group reads their notifications, so its item comes from the container's memory. */
function loaderFor(ctx: CacheContext, user: UserKey, muting: Muting | undefined): NotificationLoader {
  const { hotKeys } = ctx;
  async function readGroups(ids: readonly GroupId[]): Promise<Map<GroupId, StoredGroup>> {
    const isInSync = ids.length > 0 && (await hotKeys.sync()) && (await hotKeys.syncGroups(ids));
    return isInSync ? hotKeys.getGroups(ids) : getGroups(ctx, ids, "strong");
  }
  return new NotificationLoader(ctx, user, { muting, readGroups });
}

interface Scan {
  readonly above?: Position;
  readonly below?: Position;
  readonly limit: number;
  readonly actorsWanted: number;
}

/** Reads until it has `limit` visible notifications, or has scanned as many as a request may. */
async function scan(
  ctx: Context,
  user: UserKey,
  loader: NotificationLoader,
  { above, below, limit, actorsWanted }: Scan,
  now: number,
): Promise<{ shown: VisibleNotification[]; next?: Position }> {
  const judged: StoredNotification[] = [];
  const shown: VisibleNotification[] = [];
  const causes = new Set<string>();
  // A notification that moves is in two places for a moment.
  function isFirst(notification: StoredNotification): boolean {
    const isNew = !causes.has(causeOf(notification));
    causes.add(causeOf(notification));
    return isNew;
  }
  let next = below;
  for (let round = 0, left: number = scanned; left > 0 && shown.length < limit; round++) {
    // A run of hidden notifications is likely to go on, so each round reads more.
    const wanted = Math.min((limit - shown.length) * 2 ** round, left);
    // One more than is wanted tells whether the list goes on.
    const stored = await listNotifications(ctx, user, { above, below: next, limit: wanted + 1 }, now);
    const chosen = stored.slice(0, wanted);
    const distinct = chosen.filter(isFirst);
    judged.push(...distinct);
    shown.push(...(await visibleNotifications(loader, distinct, actorsWanted)));
    const last = stored.length > wanted ? chosen.at(-1) : undefined;
    next = last && positionOf(last);
    if (next === undefined) break;
    left -= wanted;
  }
  const isShown = new Set(shown.map(({ item }) => item.notification));
  await reportCrowding(
    ctx,
    user,
    below,
    judged.filter((each) => !isShown.has(each)),
  );
  const cut = shown.length > limit ? shown[limit - 1] : undefined;
  return { shown: shown.slice(0, limit), next: cut ? positionOf(cut.item.notification) : next };
}

export async function pageOfNotifications(
  ctx: CacheContext,
  account: Account,
  { limit, cursor }: PageQuery,
  now: number,
): Promise<NotificationList> {
  const user = account.key;
  const marks = markCodec(user);
  const below = cursor === undefined ? undefined : marks.decode(cursor).upTo;
  const [state, { shown, next }] = await Promise.all([
    readListTop(ctx, user),
    scan(ctx, user, loaderFor(ctx, user, account), { below, limit, actorsWanted: shownActors }, now),
  ]);
  const page = shown.map(({ item }) => item.notification);
  // A position names a post or a group, which the user may not know of unless it is shown.
  const { encode, seal } = positionCodec(user);
  const write = page.some((each) => positionOf(each) === next) ? encode : seal;
  return {
    items: shown.map((visible) => {
      const { notification } = visible.item;
      const id = marks.encode(markAt(notification, page, state, now));
      return presentNotification(visible, { id, unread: isUnread(notification, state) });
    }),
    next_cursor: next ? write(next) : null,
  };
}

export async function countUnread(
  ctx: CacheContext,
  user: UserKey,
  now: number,
  muting: Muting | undefined,
): Promise<number> {
  const top = await readListTop(ctx, user);
  const loader = loaderFor(ctx, user, muting);
  const range = { above: top.upTo, limit: unreadCount, actorsWanted: 1 };
  const hasNewer = top.newest.some((each) => positionOf(each) > top.upTo);
  const newer = hasNewer ? (await scan(ctx, user, loader, range, now)).shown : [];
  const positions = newer.length < unreadCount ? unreadUnderMark(top) : [];
  const late = (await inParallel(positions, (each) => notificationsAt(ctx, user, each))).flat();
  const unread = [
    ...newer,
    ...(await visibleNotifications(
      loader,
      late.filter((each) => expiryOf(each) > now),
    )),
  ];
  return Math.min(new Set(unread.map(({ item }) => causeOf(item.notification))).size, unreadCount);
}
