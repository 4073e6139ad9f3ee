import { DynamoDBClient, paginateScan } from "@aws-sdk/client-dynamodb";
import { compressed } from "../../../lambdas/platform/http/compression.ts";
import type { Units } from "../../cost/units.ts";
import { operatorCredentials, REGION } from "../../local/account.ts";
import type { Item } from "../../local/aws/dynalite.ts";
import { itemBytes } from "../../local/aws/item-size.ts";
import type { LocalStack } from "../../local/stack.ts";
import { usedBetween } from "../usage.ts";

/** DynamoDB bills this much for each item beyond its own size. */
const ITEM_OVERHEAD_BYTES = 100;

export interface Metered<Result> {
  readonly result: Result;
  /** What the chosen functions and the shared services used, for each of `count` operations. */
  each(count: number, isChosen: (name: string) => boolean): Units;
  /** The same, without the shared services. */
  eachOfFunctions(count: number, isChosen: (name: string) => boolean): Units;
}

/** Meters some work, and whatever it sets off until the stack is idle again. */
export async function metered<Result>(
  stack: LocalStack,
  work: () => Promise<Result>,
): Promise<Metered<Result>> {
  const before = stack.usage();
  const result = await work();
  await stack.idle();
  const after = stack.usage();
  const eachOfFunctions: Metered<Result>["each"] = (count, isChosen) => ({
    ...usedBetween(before, after, isChosen, count),
    api_requests: 0,
    response_bytes: 0,
    queue_requests: 0,
    stream_records: 0,
  });
  return {
    result,
    eachOfFunctions,
    each: (count, isChosen) => ({
      ...eachOfFunctions(count, isChosen),
      api_requests: (after.gateway.requests - before.gateway.requests) / count,
      queue_requests: (after.sqs.requests - before.sqs.requests) / count,
      stream_records: (after.kinesis.records - before.kinesis.records) / count,
    }),
  };
}

/** As it is sent to a client that accepts gzip, as phones' and browsers' do. */
export function withBody(units: Units, body: unknown): Units {
  const plain = { statusCode: 200, headers: { "cache-control": "no-store" }, body: JSON.stringify(body) };
  const { body: sent = "", isBase64Encoded } = compressed(plain, "gzip");
  return { ...units, response_bytes: Buffer.byteLength(sent, isBase64Encoded ? "base64" : "utf8") };
}

/** Of all a table's items, or of those whose partition key starts with `prefix`. */
export async function storedBytes(
  stack: LocalStack,
  table: "CoreTableName" | "FeedTableName" | "BucketTableName",
  prefix = "",
): Promise<number> {
  const client = new DynamoDBClient({
    endpoint: stack.awsEndpoint,
    region: REGION,
    credentials: operatorCredentials,
  });
  let bytes = 0;
  for await (const { Items = [] } of paginateScan({ client }, { TableName: stack.outputs[table] })) {
    for (const item of Items)
      if (item.pk?.S?.startsWith(prefix)) bytes += itemBytes(item as Item) + ITEM_OVERHEAD_BYTES;
  }
  return bytes;
}
