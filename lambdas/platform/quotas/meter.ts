import { AsyncLocalStorage } from "node:async_hooks";
import type { ConsumedCapacity, DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { quotas } from "../../contract/quotas.ts";

/** Adds up what DynamoDB charges for one piece of work, however deep in it the calls are made. */
export interface Meter {
  /** Read units, with write units converted by their price. */
  units: number;
  /** May delay or refuse the next read. Writes are never delayed, so that work can always clean up. */
  beforeRead?(): Promise<void> | undefined;
  /** May refuse work that is known to be expensive before it begins. */
  reserve?(units: number): Promise<void>;
}

const READS = new Set(["GetItemCommand", "BatchGetItemCommand", "QueryCommand"]);

const running = new AsyncLocalStorage<Meter | undefined>();

/** Runs `work` on a meter, or unmetered if `meter` is undefined. */
export function onMeter<Result>(meter: Meter | undefined, work: () => Promise<Result>): Promise<Result> {
  return running.run(meter, work);
}

export function chargeUnits(units: number): void {
  const meter = running.getStore();
  if (meter) meter.units += Math.ceil(units);
}

/** Charges for a read outside DynamoDB before it is made, so that it is delayed or refused like any other read. */
export async function chargeBeforeRead(units: number): Promise<void> {
  chargeUnits(units);
  await running.getStore()?.beforeRead?.();
}

/** Reserves units of the user's quota until their request ends. Throws `rate_limited` if the quota is spent. */
export async function reserveUnits(units: number): Promise<void> {
  await running.getStore()?.reserve?.(units);
}

/** Makes a client report its calls to whichever meter is running. */
export function withMetering(client: DynamoDBClient): DynamoDBClient {
  client.middlewareStack.add(
    (next, { commandName = "" }) =>
      async (call) => {
        const meter = running.getStore();
        if (!meter) return next(call);
        const isRead = READS.has(commandName);
        if (isRead) await meter.beforeRead?.();
        const result = await next({ ...call, input: { ...call.input, ReturnConsumedCapacity: "TOTAL" } });
        const output = result.output as { ConsumedCapacity?: ConsumedCapacity | ConsumedCapacity[] };
        for (const { CapacityUnits = 0 } of [output.ConsumedCapacity ?? []].flat()) {
          meter.units += CapacityUnits * (isRead ? 1 : quotas.unitsPerWrite);
        }
        return result;
      },
    { step: "initialize", name: "meter" },
  );
  return client;
}
