import { Token } from "aws-cdk-lib";
import type { IUserPool } from "aws-cdk-lib/aws-cognito";
import type { IVpc } from "aws-cdk-lib/aws-ec2";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { RetentionDays } from "aws-cdk-lib/aws-logs";
import { z } from "zod";
import { type Settings, settingsSchema } from "../lambdas/contract/settings.ts";
import { functionNames } from "./function-names.ts";
import type { FanfareProps } from "./props.ts";

/** A value that is only known at deploy time, such as another resource's ARN, passes unchecked. */
function text(pattern: RegExp, expected: string): z.ZodString {
  return z
    .string()
    .refine((value) => Token.isUnresolved(value) || pattern.test(value), `must be ${expected}`);
}

const keyArn = text(/^arn:[\w-]+:kms:[\w-]+:\d{12}:key\/[\w-]+$/, "a KMS key or its ARN");
const retentionPeriods = Object.values(RetentionDays).filter(
  (days) => typeof days === "number" && days !== RetentionDays.INFINITE,
);
const memory = z.int().min(128).max(10_240).optional();
const concurrency = z.int().min(2).max(1000);
const warmReads = z.int().min(12_000).optional();
const warmWrites = z.int().min(4000).optional();

const platformApplication = (service: string) =>
  text(
    new RegExp(`^arn:[\\w-]+:sns:[\\w-]+:\\d{12}:app/(${service})/[\\w.-]+$`),
    `the ARN of an SNS platform application for ${service.replace("|", " or ")}`,
  ).optional();
const NO_APPLICATION = "must give the ARN of an SNS platform application as apns, fcm or both";

const searchSize = z.strictObject({
  instanceType: text(/^\w+\.\w+\.search$/, "an instance type such as m7g.large.search").optional(),
  instances: z.int().min(1).max(10).optional(),
  volumeGb: z.int().min(10).optional(),
});
const searchDomain = z.object({
  domainArn: text(/^arn:[\w-]+:es:[\w-]+:\d{12}:domain\/[a-z0-9-]+$/, "the ARN of an OpenSearch domain"),
  domainEndpoint: text(/^(?!vpc-)([a-z0-9-]+\.)+[a-z0-9-]+$/, "the host name of a domain outside a VPC"),
});

const infrastructure = {
  issuer: text(/^https:\/\/[^\s?#]+$/, "an https URL with no query").optional(),
  userPool: z
    .preprocess(
      (given) => (given as Partial<IUserPool> | undefined)?.userPoolId ?? given,
      text(/^[\w-]+_[0-9a-zA-Z]+$/, "a user pool or its id, such as us-east-1_AbC123"),
    )
    .optional(),
  audience: z.array(z.string().min(1)).min(1).max(50).readonly().optional(),
  selfSignUp: z.boolean().default(false),
  backendClient: z.boolean().default(false),
  corsOrigins: z
    .array(
      text(/^(\*|https?:\/\/[^\s/*?#]+)$/, "* or an origin with no path, such as https://app.example.com"),
    )
    .readonly()
    .default(["*"]),
  privateTrending: z.boolean().default(false),
  publicReads: z.boolean().default(false),
  domainName: text(/^([a-z0-9-]+\.)+[a-z0-9-]+$/, "a host name in lower case").optional(),
  certificateArn: text(
    /^arn:aws:acm:us-east-1:\d{12}:certificate\/.+/,
    "the ARN of a certificate in us-east-1",
  ).optional(),
  webAclArn: text(
    /^arn:aws:wafv2:us-east-1:\d{12}:global\/webacl\/.+/,
    "the ARN of a WAFv2 web ACL of scope CLOUDFRONT",
  ).optional(),
  encryptionKey: z
    .custom<IKey | string>(
      (given) => keyArn.safeParse((given as Partial<IKey> | null)?.keyArn ?? given).success,
      "must be a KMS key or its ARN, and not an alias",
    )
    .optional(),
  logRetentionDays: z
    .int()
    .refine((days) => retentionPeriods.includes(days), `must be one of ${retentionPeriods.join(", ")}`)
    .default(30),
  memoryMb: z
    .strictObject(
      Object.fromEntries(functionNames.map((name) => [name, memory])),
      `must give megabytes by function, of ${functionNames.join(", ")}`,
    )
    .optional(),
  alarmTopicArn: text(/^arn:[\w-]+:sns:[\w-]+:\d{12}:[\w-]+$/, "the ARN of a standard SNS topic").optional(),
  publishEvents: z.boolean().default(false),
  moderator: z
    .preprocess(
      (given) => (given as Partial<IFunction> | undefined)?.functionArn ?? given,
      text(/^arn:[\w-]+:lambda:[\w-]+:\d{12}:function:[\w:$-]+$/, "a Lambda function or its ARN"),
    )
    .optional(),
  push: z
    .strictObject(
      { apns: platformApplication("APNS|APNS_SANDBOX"), fcm: platformApplication("GCM") },
      NO_APPLICATION,
    )
    .refine(({ apns, fcm }) => apns ?? fcm, NO_APPLICATION)
    .optional(),
  sharedCache: z.boolean().default(false),
  vpc: z
    .custom<IVpc>((given) => (given as Partial<IVpc> | null)?.vpcId !== undefined, "must be a VPC")
    .optional(),
  search: z
    .union(
      [z.boolean(), searchSize, searchDomain],
      "must be true, { instanceType, instances, volumeGb }, or { domainArn, domainEndpoint } with the host name of a domain outside a VPC",
    )
    .default(false),
  searchShards: z.int().min(1).max(1000).default(5),
  streamShards: z.int().min(1).optional(),
  enhancedFanOut: z.boolean().default(false),
  warmReadsPerSecond: warmReads,
  warmWritesPerSecond: warmWrites,
  coreWarmReadsPerSecond: warmReads,
  coreWarmWritesPerSecond: warmWrites,
  feedWarmReadsPerSecond: warmReads,
  feedWarmWritesPerSecond: warmWrites,
  smallLaneConcurrency: concurrency.default(100),
  largeLaneConcurrency: concurrency.default(20),
  signalConcurrency: concurrency.default(10),
  pushConcurrency: concurrency.default(20),
  publicConcurrency: concurrency.default(10),
  throwaway: z.boolean().default(false),
};

/** `satisfies` keeps the documented props and the checked ones the same. */
export const propSchemas = { ...settingsSchema.shape, ...infrastructure } satisfies Record<
  keyof FanfareProps,
  z.ZodType
>;

const propsSchema = z.strictObject(propSchemas).superRefine((props, context) => {
  const complain = (name: string, message: string): void =>
    context.addIssue({ code: "custom", path: [name], message });
  if (props.domainName && !props.certificateArn) complain("certificateArn", "is needed with domainName");
  if (props.certificateArn && !props.domainName) complain("domainName", "is needed with certificateArn");
  if (props.vpc && !props.sharedCache) complain("vpc", "applies only with sharedCache");
  if (props.issuer && !props.audience) complain("audience", "is needed with issuer");
  if (props.audience && !props.issuer && !props.userPool)
    complain("issuer", "is needed with audience, unless userPool is set");
  if (props.issuer && props.userPool) complain("userPool", "cannot be set with issuer");
  if (props.userPool && props.selfSignUp)
    complain("selfSignUp", "applies only to a new pool, and userPool is set");
  for (const name of ["selfSignUp", "backendClient"] as const) {
    if (props.issuer && props[name]) complain(name, "has no user pool to apply to, as issuer is set");
  }
});

/** The props, checked and with their defaults. */
export type Config = z.output<typeof propsSchema>;

export function noSuchProp(name: string): string {
  return `${name}: no such prop. The props are ${Object.keys(propSchemas).join(", ")}`;
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys" && issue.path.length === 0) return noSuchProp(issue.keys.join(", "));
  const given = typeof issue.input === "object" ? undefined : JSON.stringify(issue.input);
  return `${z.core.toDotPath(issue.path)}: ${issue.message}${given ? ` (got ${given})` : ""}`;
}

export function configOf(props: FanfareProps, owner: string): Config {
  const parsed = propsSchema.safeParse(props, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw new Error([`Invalid props for ${owner}:`, ...parsed.error.issues.map(describe)].join("\n  "));
}

export function settingsOf(config: Config): Settings {
  return z.object(settingsSchema.shape).parse(config);
}
