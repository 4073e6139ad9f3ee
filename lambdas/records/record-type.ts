import type { UserRow } from "../accounts/profiles/user-rows.ts";
import type { Activity, DomainEvent, QueuedEvent, WrittenRow } from "../contract/domain-events.ts";
import type { PendingEvent } from "../contract/outbox.ts";
import type { Task } from "../contract/tasks.ts";
import type { Count } from "../engagement/counts/counted-rows.ts";
import type { CountContext } from "../engagement/counts/recount.ts";
import type { Context } from "../platform/context.ts";
import type { Key } from "../platform/dynamodb/expressions.ts";
import type { ErasureStep } from "./erasure-step.ts";
import type { Transfer } from "./transfer/transfer.ts";

/** Any item of a table. `relayFilters` says which of their changes the relay is shown. */
export interface Item extends UserRow {
  readonly kind?: string;
}

/** One write to the core table. */
export interface Change<Row = Item> {
  readonly before?: Row;
  readonly after?: Row;
  /** `after`, or `before` where the item was deleted. */
  readonly row: Row;
  readonly at: number;
}

export type UpkeepMessage = Task | QueuedEvent;

/** Derived rows that list an item under other keys. The relay adds and removes them as the item changes. */
export interface Index<Row> {
  /** The rows' own declaration, made with `derivedRow`. */
  readonly record: RecordType;
  keysOf(row: Row): Key[];
}

/** What follows from an item of one kind. All of these are pure, and may be asked again for the same change. */
export interface Effects<Row> {
  /** The background work that a change calls for. */
  changed?(change: Change<Row>): DomainEvent[];
  /** The work that `fanfare rebuild` queues for an item, where that is not what a new one would call for. */
  repairs?(row: Row): UpkeepMessage[];
  readonly indexes?: readonly Index<Row>[];
  /** How it is counted on its post. */
  readonly counts?: Count<Row>;
  notifies?(row: Row): Activity[];
  /** The events for the owner's bus. */
  publishes?(change: Change<Row>): PendingEvent[];
}

/** Checks derived rows that have just been written against their source, so that the last write of each is right. */
export interface Reconciler {
  correct(ctx: CountContext, rows: readonly WrittenRow[]): Promise<unknown>;
  /** For rows that are many, and nearly always right: the relay reads them itself, and queues only what is wrong. */
  findWrong?(ctx: Context, rows: readonly WrittenRow[]): Promise<readonly unknown[]>;
}

interface Declaration<Row> extends Effects<Row> {
  readonly kind: string;
  /** The core table, if it is left out. */
  readonly table?: "feed" | "buckets" | "topK";
  readonly keys: readonly { matches(key: Key): boolean }[];
  /** How a user's erasure removes it, or why it need not. */
  readonly erasure: ErasureStep | "goes with another record" | "expires" | "holds no personal data";
}

/** All that the relay, erasure, `rebuild`, export and import know of one kind of stored record. */
export type RecordType<Row extends Key = Item> = Declaration<Row> &
  (
    | { readonly transfer: Transfer<Row> | "not exported"; readonly reconciler?: never }
    | { readonly transfer: "derived"; readonly reconciler: Reconciler | "its source's" }
  );

export function transferOf({ transfer }: RecordType): Transfer<Item> | undefined {
  return typeof transfer === "object" ? transfer : undefined;
}
