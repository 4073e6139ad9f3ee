import { isDeepStrictEqual } from "node:util";
import { isInForce } from "../../accounts/profiles/user-rows.ts";
import type { DomainEvent, QueuedEvent } from "../../contract/domain-events.ts";
import type { PendingEvent } from "../../contract/outbox.ts";
import { countEventOf, memberStateOf } from "../../engagement/counts/counted-rows.ts";
import { isAmong } from "../../engagement/notifications/activities.ts";
import { rowsToChange } from "../../platform/dynamodb/derived-rows.ts";
import { keysWithout } from "../../platform/dynamodb/expressions.ts";
import { recordOf } from "../../records/all-records.ts";
import { erasureCheckOf, rowChecks } from "../../records/effects.ts";
import type { Change, RecordType } from "../../records/record-type.ts";

function indexEvents({ indexes = [] }: RecordType, { before, after }: Change): QueuedEvent[] {
  return indexes.flatMap((index) => {
    const [had = [], has = []] = [before, after].map((row) => row && index.keysOf(row));
    return rowChecks(index.record.kind, rowsToChange(keysWithout(has, had), keysWithout(had, has)));
  });
}

function countEvents({ counts }: RecordType, { before, after, row }: Change): QueuedEvent[] {
  if (!counts || isDeepStrictEqual(memberStateOf(counts, before), memberStateOf(counts, after))) return [];
  return [countEventOf(counts, row, after)];
}

function activityEvents(type: RecordType, { before, after }: Change): QueuedEvent[] {
  const [earlier = [], later = []] = [before, after].map((row) => row && type.notifies?.(row));
  const [was, is] = [isAmong(earlier), isAmong(later)];
  const [made, undone] = [later.filter((each) => !was(each)), earlier.filter((each) => !is(each))];
  return made.length + undone.length > 0 ? [{ type: "acts.changed", made, undone }] : [];
}

/** A row that was in force already, under the same account, has been checked, or will be met by the erasure itself. */
function erasureEvents({ before, after }: Change): QueuedEvent[] {
  if (after?.lastErasure === undefined) return [];
  return isInForce(before) && before?.lastErasure === after.lastErasure ? [] : [erasureCheckOf(after)];
}

/** The background work that one change of the core table calls for. */
export function eventsOf(change: Change): DomainEvent[] {
  const type = recordOf(change.row);
  // Ingest writes follows with no `kind`, and does their background work itself. The relay sees them only for the bus.
  if (!type || !(change.before?.kind ?? change.after?.kind)) return [];
  return [
    ...(type.changed?.(change) ?? []),
    ...countEvents(type, change),
    ...indexEvents(type, change),
    ...erasureEvents(change),
    ...activityEvents(type, change),
  ];
}

/** What the owner's bus is told of it. A change that is relayed again gives the same events. */
export function busEventsOf(change: Change): PendingEvent[] {
  return recordOf(change.row)?.publishes?.(change) ?? [];
}
