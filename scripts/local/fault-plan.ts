import { z } from "zod";
import { describeIssues } from "../../lambdas/platform/errors.ts";

const share = z.number().min(0).max(1);

const ruleSchema = z.strictObject({
  kind: z.enum([
    "throttle",
    "partial",
    "error",
    "timeout",
    "delay",
    "kill",
    "stale",
    "duplicate",
    "reorder",
    "poison",
    "lose",
    "drop",
  ]),
  /** The share of matching calls or records that fail. */
  rate: share.default(1),
  /** Skip this many matches first. */
  after: z.int().min(0).default(0),
  /** Inject the fault this many times, then stop. */
  times: z.int().min(1).optional(),
  /** How long a `delay` lasts, a `stale` read lags and a `reorder` or `duplicate` comes late. */
  ms: z.int().min(0).max(900_000).default(300),
  /** A function's name, or the start of several, such as `fan-out`. */
  function: z.string().optional(),
  service: z
    .enum(["dynamodb", "kinesis", "sqs", "sns", "s3", "events", "lambda", "gateway", "sockets", "search"])
    .optional(),
  operation: z.string().optional(),
  /** Part of a table's name, in any case, such as `core`. */
  table: z.string().optional(),
  /** Prefixes of the partition key and the sort key. */
  pk: z.string().optional(),
  sk: z.string().optional(),
  /** Text in a stream record, a queue message or a device token. */
  contains: z.string().optional(),
});

const unitsPerSecond = z.number().min(1).optional();
const capacitySchema = z.strictObject({ write: unitsPerSecond, read: unitsPerSecond });

const planSchema = z.strictObject({
  seed: z.int().default(1),
  /** Injects a mix of every transient kind of fault into this share of all calls. */
  rate: share.default(0),
  /** Holds partitions and shards to AWS's throughput limits. */
  limits: z.boolean().default(false),
  /** By part of a table's name: the units a second that the whole table gives. */
  capacity: z.record(z.string().min(1), capacitySchema).default({}),
  rules: z.array(ruleSchema).default([]),
});

export type FaultRule = z.output<typeof ruleSchema>;
export type Capacity = z.output<typeof capacitySchema>;
export type FaultKind = FaultRule["kind"];
export type FaultPlan = z.input<typeof planSchema>;

/** A kill costs a cold start and a whole batch, so it is far rarer than the rest. */
const MIX = {
  throttle: 0.8,
  timeout: 0.2,
  partial: 1,
  stale: 1,
  duplicate: 1,
  reorder: 1,
  lose: 1,
  drop: 0.2,
  kill: 0.01,
};

/** Validates a plan, and expands its `rate` into rules. */
export function parseFaultPlan(input: unknown): z.output<typeof planSchema> {
  const { data: plan, error } = planSchema.safeParse(input);
  if (error) throw new Error(describeIssues(error, "faults"));
  const mix = Object.entries(MIX).map(([kind, weight]) =>
    ruleSchema.parse({ kind, rate: plan.rate * weight }),
  );
  return { ...plan, rules: [...plan.rules, ...mix].filter((rule) => rule.rate > 0) };
}
