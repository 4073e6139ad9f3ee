import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { ACCOUNT, arnOf, REGION } from "../account.ts";
import type { Faults } from "../faults.ts";
import type { Meter } from "../meter.ts";
import type { Storage } from "../storage.ts";
import type { BusSpec } from "../template/buses.ts";
import { AwsError, type Call, type CallTargets, type JsonService } from "./call.ts";

const PREFIX = "event~";
const KEPT_EVENTS = 10_000;
const CALL_LIMITS = { entries: 10, bytes: 256 * 1024 };

interface PutEntry {
  EventBusName?: string;
  Source?: string;
  DetailType?: string;
  Detail?: string;
}

interface PutRequest {
  Entries?: PutEntry[];
}

type EntryResult = { EventId: string } | { ErrorCode: string; ErrorMessage: string };

/** An event that a bus has taken. */
export interface BusEvent {
  readonly busArn: string;
  readonly type: string;
  /** All that a target gets but the detail. */
  readonly envelope: object;
  /** Kept as text, since parsing would round a large number. */
  readonly detailJson: string;
}

/** The JSON of `fields`, which must not be empty, with the event's detail added as it was put. */
export function withDetail(fields: object, { detailJson }: BusEvent): string {
  return `${JSON.stringify(fields).slice(0, -1)},"detail":${detailJson}}`;
}

function busArnOf({ EventBusName = "default" }: PutEntry): string {
  return EventBusName.startsWith("arn:") ? EventBusName : arnOf("events", `event-bus/${EventBusName}`);
}

function sizeOf({ Source = "", DetailType = "", Detail = "" }: PutEntry): number {
  return Buffer.byteLength(Source + DetailType + Detail);
}

function isJsonObject(text: string): boolean {
  try {
    return JSON.parse(text) !== null && text.trimStart().startsWith("{");
  } catch {
    return false;
  }
}

const keyOf = (sequence: number): string => PREFIX + String(sequence).padStart(15, "0");

/** PutEvents, on the template's buses. The latest events are kept, across restarts too, for a developer to see. */
export class EventBridge implements JsonService<PutRequest> {
  readonly arrivals = new EventEmitter<{ event: [BusEvent] }>();
  private next = 0;

  constructor(
    private readonly buses: readonly BusSpec[],
    private readonly storage: Storage,
    private readonly faults: Faults,
    private readonly meter: Meter,
  ) {}

  async resume(): Promise<void> {
    const [lastKey] = (await this.storage.list(PREFIX)).at(-1) ?? [];
    if (lastKey) this.next = Number(lastKey.slice(-15)) + 1;
  }

  /** Oldest first. */
  async latest(): Promise<BusEvent[]> {
    return (await this.storage.list<BusEvent>(PREFIX)).map(([, event]) => event);
  }

  describe({ Entries = [] }: PutRequest): CallTargets {
    const entries = Entries.map(({ DetailType, Detail }) => ({ text: () => `${DetailType} ${Detail}` }));
    return { arns: [...new Set(Entries.map(busArnOf))], entries };
  }

  async run(call: Call, { Entries = [] }: PutRequest): Promise<object> {
    if (call.operation !== "PutEvents") throw AwsError.unsupported(call.operation);
    if (Entries.length === 0 || Entries.length > CALL_LIMITS.entries)
      throw new AwsError(400, "ValidationException", `Entries must number 1 to ${CALL_LIMITS.entries}`);
    if (Entries.reduce((sum, entry) => sum + sizeOf(entry), 0) >= CALL_LIMITS.bytes)
      throw new AwsError(400, "ValidationException", "The entries together are too large");

    const throttled = this.faults.refusals(call, true);
    const results = await Promise.all(
      Entries.map((entry, n): EntryResult | Promise<EntryResult> => {
        if (throttled[n]) return { ErrorCode: "ThrottlingException", ErrorMessage: "Rate exceeded" };
        if (this.faults.strike("poison", { ...call, entries: call.entries.slice(n, n + 1) }))
          return { ErrorCode: "InjectedFault", ErrorMessage: "An injected fault refused the entry" };
        return this.put(entry);
      }),
    );
    return { Entries: results, FailedEntryCount: results.filter((each) => "ErrorCode" in each).length };
  }

  private async put(entry: PutEntry): Promise<EntryResult> {
    const { Source: source, DetailType: type, Detail: detailJson } = entry;
    if (!source || !type || !detailJson)
      return { ErrorCode: "InvalidArgument", ErrorMessage: "Source, DetailType and Detail are required" };
    if (!isJsonObject(detailJson))
      return { ErrorCode: "MalformedDetail", ErrorMessage: "Detail is not a JSON object" };
    const id = randomUUID();
    const busArn = busArnOf(entry);
    // AWS too reports success for a bus that does not exist.
    if (!this.buses.some(({ arn }) => arn === busArn)) return { EventId: id };

    const time = new Date().toISOString().replace(/\.\d+/, "");
    const place = { account: ACCOUNT, region: REGION, resources: [] };
    const envelope = { version: "0", id, "detail-type": type, source, time, ...place };
    const event: BusEvent = { busArn, type, envelope, detailJson };
    const sequence = this.next++;
    this.meter.busEvent(sizeOf(entry));
    await this.storage.write(
      { type: "put", key: keyOf(sequence), value: event },
      ...(sequence >= KEPT_EVENTS ? [{ type: "del" as const, key: keyOf(sequence - KEPT_EVENTS) }] : []),
    );
    this.arrivals.emit("event", event);
    return { EventId: id };
  }
}
