import { existedAt } from "../../accounts/profiles/account.ts";
import { getAccounts } from "../../accounts/profiles/account-store.ts";
import type { Activity, EventOf, StoredNotification, WrittenRow } from "../../contract/domain-events.ts";
import { aggregatedTypes } from "../../contract/notifications.ts";
import { groupBy, inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import {
  type DerivedRows,
  rowsToChange,
  writeDerivedRows,
  wrongRows,
} from "../../platform/dynamodb/derived-rows.ts";
import { getPosts } from "../../posts/store/post-store.ts";
import { isAmong } from "./activities.ts";
import { aggregateOf } from "./aggregates.ts";
import { readActivities } from "./current-activities.ts";
import {
  causeOf,
  expiryOf,
  isAggregated,
  latestActivityOf,
  notificationOfOne,
  positionOf,
  wholeActivityOf,
} from "./notification.ts";
import { insertNotification, notificationKey, notificationOf, storedAmong } from "./notification-store.ts";
import { readParked } from "./parked-store.ts";

type ShouldExist = (notification: StoredNotification) => boolean;

async function readSourcesOfSingles(
  ctx: Context,
  singles: readonly StoredNotification[],
): Promise<ShouldExist> {
  const recipients = singles.map(({ recipient }) => recipient);
  const [stillExists, accounts] = await Promise.all([
    readActivities(ctx, singles.map(latestActivityOf)),
    getAccounts(ctx, recipients, "strong"),
  ]);
  return (single) =>
    existedAt(accounts.get(single.recipient), single.at) && stillExists(latestActivityOf(single));
}

/** The recipient's account is not read, since erasing it deletes their posts. */
async function readSourcesOfAggregates(
  ctx: Context,
  aggregates: readonly StoredNotification[],
): Promise<ShouldExist> {
  const posts = await getPosts(
    ctx,
    aggregates.flatMap(({ postId }) => postId ?? []),
    "strong",
  );
  const expected = posts.flatMap((post) => aggregatedTypes.flatMap((type) => aggregateOf(post, type) ?? []));
  const keys = new Set(expected.map((each) => notificationKey(each).sk));
  return (aggregate) => keys.has(notificationKey(aggregate).sk);
}

export const notificationRows: DerivedRows = {
  kind: "notification",
  expiryOf: (row) => expiryOf(notificationOf(row)),
  async readSources(ctx, rows) {
    const all = rows.map(notificationOf);
    const [singleShouldExist, aggregateShouldExist] = await Promise.all([
      readSourcesOfSingles(
        ctx,
        all.filter((each) => !isAggregated(each)),
      ),
      readSourcesOfAggregates(ctx, all.filter(isAggregated)),
    ]);
    return (row) => {
      const notification = notificationOf(row);
      const shouldExist = isAggregated(notification) ? aggregateShouldExist : singleShouldExist;
      return expiryOf(notification) > Date.now() && shouldExist(notification);
    };
  },
};

/** The written rows that disagree with their source records. A parked notification is rightly missing. */
export async function wrongNotifications(
  ctx: Context,
  written: readonly WrittenRow[],
): Promise<WrittenRow[]> {
  const wrong = await wrongRows(ctx, notificationRows, written);
  function missingActivity(row: WrittenRow): Activity[] {
    if (row.present) return [];
    const notification = notificationOf(row);
    return [isAggregated(notification) ? wholeActivityOf(notification) : latestActivityOf(notification)];
  }
  const isParked = await readParked(ctx, wrong.flatMap(missingActivity));
  return wrong.filter((row) => !missingActivity(row).some(isParked));
}

/** Undoes each wrong write, and returns the notifications that this added to their lists. */
export async function checkNotifications(
  ctx: Context,
  written: readonly WrittenRow[],
): Promise<StoredNotification[]> {
  const byPresence = groupBy(await wrongNotifications(ctx, written), ({ present }) => present);
  const [added = [], removed = []] = [false, true].map((present) =>
    byPresence.get(present)?.map(notificationOf),
  );
  await writeNotifications(ctx, added, removed);
  return added;
}

function writeNotifications(
  ctx: Context,
  added: readonly StoredNotification[],
  removed: readonly StoredNotification[],
): Promise<void> {
  const { kind, expiryOf: expiryOfRow } = notificationRows;
  return writeDerivedRows(ctx, kind, added.map(notificationKey), removed.map(notificationKey), expiryOfRow);
}

export interface Arrival {
  readonly notification: StoredNotification;
  /** When this attempt's write began, and when it finished. */
  readonly filedAt: number;
  readonly landedAt: number;
  /** An earlier attempt had written it. */
  readonly wasThere: boolean;
}

export interface Filed {
  readonly added: readonly StoredNotification[];
  /** The added notifications that the user has not had before. */
  readonly arrivals: readonly Arrival[];
  readonly removed: readonly StoredNotification[];
  /** The removed notifications that were replaced by one with the same cause. */
  readonly replaced: readonly StoredNotification[];
}

/** Writes the oldest first, so that no list shows one of them without the older ones. */
async function insertInOrder(ctx: Context, notifications: readonly StoredNotification[]): Promise<Arrival[]> {
  const arrivals: Arrival[] = [];
  for (const notification of notifications.toSorted((a, b) => (positionOf(a) < positionOf(b) ? -1 : 1))) {
    const filedAt = Date.now();
    const wasThere = !(await insertNotification(ctx, notification, filedAt));
    arrivals.push({ notification, filedAt, landedAt: Date.now(), wasThere });
  }
  return arrivals;
}

async function file(
  ctx: Context,
  change: Omit<Filed, "arrivals">,
  isNew: (notification: StoredNotification) => boolean,
): Promise<Filed> {
  const byUser = groupBy(change.added.filter(isNew), ({ recipient }) => recipient);
  const arrivals = (await inParallel(byUser.values(), (fresh) => insertInOrder(ctx, fresh))).flat();
  await writeNotifications(
    ctx,
    change.added.filter((each) => !isNew(each)),
    change.removed,
  );
  return { ...change, arrivals };
}

/** Adds and removes the notifications of single activities, where their source records still agree. */
export async function fileSingles(
  ctx: Context,
  made: readonly Activity[],
  undone: readonly Activity[],
): Promise<Filed> {
  const [toAdd = [], toRemove = []] = [made, undone].map((activities) => activities.map(notificationOfOne));
  const causes = new Set(toAdd.map(causeOf));
  const [replaced, wrong] = await Promise.all([
    storedAmong(
      ctx,
      toRemove.filter((each) => causes.has(causeOf(each))),
    ),
    wrongRows(ctx, notificationRows, rowsToChange(toAdd.map(notificationKey), toRemove.map(notificationKey))),
  ]);
  const [added = [], removed = []] = [false, true].map((present) =>
    wrong.filter((row) => row.present === present).map(notificationOf),
  );
  // Accepting a request undoes it and makes a follow with the same time, which is not a new notification.
  const isMade = isAmong(made);
  const isAccepted = isAmong(
    undone
      .filter((activity) => activity.type === "follow_request" && !isMade(activity))
      .map((activity) => ({ ...activity, type: "follow" })),
  );
  const isFirst = isAmong(made.filter((activity) => !activity.repeated && !isAccepted(activity)));
  return file(ctx, { added, removed, replaced }, (each) => isFirst(latestActivityOf(each)));
}

/** Moves an aggregate, trusting the event to save reads. If it is stale, the row checks undo the move. */
export function moveAggregate(ctx: Context, { before, after }: EventOf<"group.changed">): Promise<Filed> {
  const added = after && expiryOf(after) > Date.now() ? [after] : [];
  const removed = before ? [before] : [];
  return file(ctx, { added, removed, replaced: removed }, ({ at }) => at > (before?.at ?? 0));
}
