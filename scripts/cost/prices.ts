const MILLION = 1e6;

/** AWS's list prices in US dollars: us-east-1, on demand, first tier, with no free allowance. */
export const prices = {
  dynamoDb: { readUnit: 0.125 / MILLION, writeUnit: 0.625 / MILLION, gigabyteMonth: 0.25 },
  /** On demand, each record put counts as whole kilobytes. */
  kinesisOnDemand: { streamHour: 0.04, gigabyteIn: 0.08, gigabyteOut: 0.04, gigabyteFanOut: 0.05 },
  /** A payload unit is 25 KB of one record. */
  kinesisProvisioned: { shardHour: 0.015, payloadUnit: 0.014 / MILLION },
  /** Each 64 KB of a call counts as one request. */
  sqs: { request: 0.4 / MILLION },
  lambda: { request: 0.2 / MILLION, gigabyteSecond: 0.0000133334 },
  httpApi: { request: 1 / MILLION, gigabyteOut: 0.09 },
  /** Serverless, for Valkey. An ECPU is a simple command, or a kilobyte that one carries. */
  elastiCache: { gigabyteHour: 0.084, leastGigabytes: 0.1, ecpu: 0.0023 / MILLION },
  /** In each zone. DynamoDB's gateway endpoint is free. */
  interfaceEndpoint: { hour: 0.01 },
  /** A t3.small.search, and gp3 storage. */
  openSearch: { smallInstanceHour: 0.036, gigabyteMonth: 0.122 },
  webSocket: { message: 1 / MILLION, minute: 0.25 / MILLION },
  eventBridge: { event: 1 / MILLION },
  cloudFront: { request: 1 / MILLION, gigabyteOut: 0.085 },
  cloudWatch: { logGigabyteIn: 0.5, logGigabyteMonth: 0.03, metricMonth: 0.3 },
} as const;

export function dynamoDbDollars(units: { read_units: number; write_units: number }): number {
  return units.read_units * prices.dynamoDb.readUnit + units.write_units * prices.dynamoDb.writeUnit;
}
