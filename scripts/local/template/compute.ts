import { join } from "node:path";
import { envNames } from "../../../lambdas/contract/env.ts";
import { type Settings, settingsSchema } from "../../../lambdas/contract/settings.ts";
import { describeIssues } from "../../../lambdas/platform/errors.ts";
import { bundleDirOf } from "../../../lib/package-root.ts";
import { Policy, type Statement } from "../aws/iam.ts";
import type { Resources } from "./resources.ts";

export interface FunctionSpec {
  readonly name: string;
  readonly arn: string;
  readonly file: string;
  readonly exportName: string;
  readonly timeoutMs: number;
  readonly memoryMb: number;
  readonly env: Readonly<Record<string, string>>;
  readonly policy: Policy;
}

/** An event source mapping, by CloudFormation's names. */
export interface Mapping {
  readonly FunctionName: string;
  readonly EventSourceArn: string;
  readonly Enabled?: boolean;
  readonly BatchSize?: number;
  readonly MaximumBatchingWindowInSeconds?: number;
  readonly ParallelizationFactor?: number;
  readonly BisectBatchOnFunctionError?: boolean;
  readonly MaximumRetryAttempts?: number;
  readonly MaximumRecordAgeInSeconds?: number;
  readonly FunctionResponseTypes?: string[];
  readonly FilterCriteria?: { Filters: { Pattern: string }[] };
  readonly DestinationConfig?: { OnFailure?: { Destination: string } };
  readonly ScalingConfig?: { MaximumConcurrency?: number };
}

export interface ScheduleSpec {
  readonly functionName: string;
  readonly everyMs: number;
  readonly input: unknown;
}

interface PolicyProperties {
  PolicyDocument: { Statement: Statement[] };
  Roles?: string[];
}

interface FunctionProperties {
  Handler: string;
  Role: string;
  Timeout?: number;
  MemorySize?: number;
  Environment?: { Variables: Record<string, string> };
}

interface ScheduleProperties {
  ScheduleExpression: string;
  State?: string;
  Target: { Arn: string; RoleArn: string; Input?: string };
}

const UNIT_MS: Record<string, number | undefined> = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };

export function functionNameIn(nameOrArn: string): string {
  return nameOrArn.replace(/.*:function:|:\$LATEST$/g, "");
}

function policyOf(resources: Resources, roleArn: string): Policy {
  const role = resources
    .ofType<{ Policies?: PolicyProperties[] }>("AWS::IAM::Role")
    .find(({ arn }) => arn === roleArn);
  const attached = resources
    .ofType<PolicyProperties>("AWS::IAM::Policy")
    .map(({ properties }) => properties)
    .filter(({ Roles }) => role && Roles?.includes(role.name));
  return new Policy(
    [...(role?.properties.Policies ?? []), ...attached].flatMap((each) => each.PolicyDocument.Statement),
  );
}

function withSettings(env: Record<string, string>, overrides: Partial<Settings>): Record<string, string> {
  const { data, error } = settingsSchema.safeParse({
    ...JSON.parse(env[envNames.settings] ?? "{}"),
    ...overrides,
  });
  if (error) throw new Error(describeIssues(error, "settings"));
  return { ...env, [envNames.settings]: JSON.stringify(data) };
}

/** The local stack stands in for every search domain, even one of the owner's. */
function withLocalSearch(env: Record<string, string>, url: string): Record<string, string> {
  return env[envNames.searchUrl] ? { ...env, [envNames.searchUrl]: url } : env;
}

/** Those with a bundle, or a folder of code in its place. Any other serves a custom resource of the CDK's. */
export function functionsOf(resources: Resources, settings: Partial<Settings>): FunctionSpec[] {
  return resources
    .ofType<FunctionProperties>("AWS::Lambda::Function")
    .filter(({ metadata }) => metadata["fanfare:directory"] ?? metadata["fanfare:bundle"])
    .map(({ name, arn, properties, metadata }) => {
      const [module, exportName = "handler"] = properties.Handler.split(".");
      const folder = metadata["fanfare:directory"] ?? bundleDirOf(metadata["fanfare:bundle"] ?? name);
      return {
        name,
        arn,
        file: join(folder, `${module}.mjs`),
        exportName,
        timeoutMs: (properties.Timeout ?? 3) * 1000,
        memoryMb: properties.MemorySize ?? 128,
        env: withSettings(withLocalSearch(properties.Environment?.Variables ?? {}, resources.url), settings),
        policy: policyOf(resources, properties.Role),
      };
    });
}

export function schedulesOf(resources: Resources): ScheduleSpec[] {
  return resources
    .ofType<ScheduleProperties>("AWS::Scheduler::Schedule")
    .filter(({ properties }) => properties.State !== "DISABLED")
    .map(({ name, properties: { ScheduleExpression, Target } }) => {
      const [, count, unit = ""] = /^rate\((\d+) (\w+?)s?\)$/.exec(ScheduleExpression) ?? [];
      const unitMs = UNIT_MS[unit];
      if (!unitMs) throw new Error(`${name}: the local stack runs only rate() schedules`);
      if (!policyOf(resources, Target.RoleArn).allows("lambda:InvokeFunction", Target.Arn)) {
        throw new Error(`${name}: its role may not invoke ${Target.Arn}`);
      }
      const scheduled = { source: "aws.scheduler", "detail-type": "Scheduled Event", detail: "{}" };
      const input = Target.Input ? JSON.parse(Target.Input) : scheduled;
      return { functionName: functionNameIn(Target.Arn), everyMs: Number(count) * unitMs, input };
    });
}
