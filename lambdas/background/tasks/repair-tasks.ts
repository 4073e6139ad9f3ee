import { isInForce } from "../../accounts/profiles/user-rows.ts";
import { countEventOf } from "../../engagement/counts/counted-rows.ts";
import { isAggregated, notificationOfOne } from "../../engagement/notifications/notification.ts";
import { notificationKey } from "../../engagement/notifications/notification-store.ts";
import { rowsToChange } from "../../platform/dynamodb/derived-rows.ts";
import { recordOf } from "../../records/all-records.ts";
import { erasureCheckOf, repairsOf, rowChecks } from "../../records/effects.ts";
import type { Item, RecordType, UpkeepMessage } from "../../records/record-type.ts";
import { packEvents } from "../relay/pack-events.ts";

function tasksFor(type: RecordType, item: Item): UpkeepMessage[] {
  const indexChecks = (type.indexes ?? []).flatMap(({ record, keysOf }) =>
    rowChecks(record.kind, rowsToChange(keysOf(item), [])),
  );
  // A missing notification is put back without telling anyone again.
  const notifications = (type.notifies?.(item) ?? []).filter((activity) => !isAggregated(activity));
  return [
    ...repairsOf(type, item),
    ...(type.counts && isInForce(item) ? [countEventOf(type.counts, item, item)] : []),
    ...indexChecks,
    ...rowChecks("notification", rowsToChange(notifications.map(notificationOfOne).map(notificationKey), [])),
    ...(item.lastErasure === undefined ? [] : [erasureCheckOf(item)]),
  ];
}

/** The upkeep messages that check everything that derives from these core items, for `fanfare rebuild` and migrations. */
export function repairTasksOf(items: readonly Item[]): UpkeepMessage[] {
  return packEvents(
    items.flatMap((item) => {
      const type = recordOf(item);
      return type ? tasksFor(type, item) : [];
    }),
  );
}
