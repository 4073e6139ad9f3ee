import type { MemberState, QueuedEvent, WrittenRow } from "../contract/domain-events.ts";
import { onlyState } from "../engagement/counts/member-store.ts";
import type { CountContext } from "../engagement/counts/recount.ts";
import { correctRows, type DerivedRows } from "../platform/dynamodb/derived-rows.ts";
import type { Key } from "../platform/dynamodb/expressions.ts";
import { isAmongKeys } from "../platform/dynamodb/expressions.ts";
import { rowChecks } from "./effects.ts";
import type { Change, Index, Item, RecordType } from "./record-type.ts";

/** Has a derived row checked after each write, since a write that timed out may land after a later one. */
export function checkOfWrite(
  kind: string,
  { row: { pk, sk }, after }: Change<Item & MemberState>,
): QueuedEvent[] {
  return rowChecks(kind, [{ pk, sk, present: after !== undefined, ...onlyState(after) }]);
}

interface DerivedRowType extends Partial<Pick<RecordType, "erasure">> {
  readonly key: { matches(key: Key): boolean };
  readonly rows: DerivedRows;
  /** For work that finds items by these rows, and may have passed before they were written. */
  afterCheck?(ctx: CountContext, rows: readonly WrittenRow[]): Promise<unknown>;
}

/** Declares a row that only repeats a source record under another key. */
export function derivedRow({ key, rows, afterCheck, erasure }: DerivedRowType): RecordType {
  return {
    kind: rows.kind,
    keys: [key],
    erasure: erasure ?? "goes with another record",
    transfer: "derived",
    changed: (change) => checkOfWrite(rows.kind, change),
    reconciler: {
      async correct(ctx, written) {
        await correctRows(ctx, rows, written);
        await afterCheck?.(ctx, written);
      },
    },
  };
}

interface SimpleIndex<Row> extends Pick<Index<Row>, "keysOf"> {
  readonly kind: string;
  readonly key: DerivedRowType["key"];
  /** The key of the item that one of these rows lists. */
  sourceOf(row: Key): Key;
}

/** Declares an index whose rows each depend on one item alone. */
export function indexOf<Row extends Key>({ kind, key, keysOf, sourceOf }: SimpleIndex<Row>): Index<Row> {
  const readSources: DerivedRows["readSources"] = async (ctx, rows) =>
    isAmongKeys((await ctx.core.getAll<Row>(rows.map(sourceOf), "strong")).flatMap(keysOf));
  return { keysOf, record: derivedRow({ key, rows: { kind, readSources } }) };
}
