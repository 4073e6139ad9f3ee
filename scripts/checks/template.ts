/** Synthesises the stack in several ways. Any finding of CloudFormation's rules or cdk-nag's, even a warning, fails. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, Stack, Validations } from "aws-cdk-lib";
import { Key } from "aws-cdk-lib/aws-kms";
import { AwsSolutionsChecks } from "cdk-nag";
import { FanfareStack } from "../../lib/index.ts";
import { ensureBuilt } from "../build/ensure-built.ts";

interface Report {
  readonly pluginReports: { readonly violations: { readonly ruleName: string }[] }[];
}

await ensureBuilt();
const outdir = mkdtempSync(join(tmpdir(), "fanfare-template-"));
process.on("exit", () => rmSync(outdir, { recursive: true }));

const app = new App({ outdir, context: { "@aws-cdk/core:validateAgainstDefaultRules": true } });
const everyOption = {
  backendClient: true,
  publishEvents: true,
  moderator: "arn:aws:lambda:us-east-1:111122223333:function:moderator",
  push: {
    apns: "arn:aws:sns:us-east-1:111122223333:app/APNS/example",
    fcm: "arn:aws:sns:us-east-1:111122223333:app/GCM/example",
  },
  sharedCache: true,
  search: true,
  publicReads: true,
  logRetentionDays: 365,
  memoryMb: { images: 3008, "feed-api": 1769 },
};
new FanfareStack(app, "Defaults");
new FanfareStack(app, "Throwaway", {
  ...everyOption,
  throwaway: true,
  selfSignUp: true,
  corsOrigins: [],
  encryptionKey: new Key(new Stack(app, "Keys"), "Key", { enableKeyRotation: true }),
});
new FanfareStack(app, "Tailored", {
  issuer: "https://login.example.com/",
  audience: ["fanfare"],
  corsOrigins: ["https://app.example.com"],
  privateTrending: true,
  publicReads: true,
  domainName: "feed.example.com",
  certificateArn: "arn:aws:acm:us-east-1:111122223333:certificate/example",
  webAclArn: "arn:aws:wafv2:us-east-1:111122223333:global/webacl/example/1",
  alarmTopicArn: "arn:aws:sns:us-east-1:111122223333:alarms",
  search: { instanceType: "m7g.large.search", instances: 3, volumeGb: 100 },
  streamShards: 4,
  enhancedFanOut: true,
  publishEvents: true,
  moderator: "arn:aws:lambda:us-east-1:111122223333:function:moderator",
  warmReadsPerSecond: 40_000,
  warmWritesPerSecond: 40_000,
});
new FanfareStack(app, "OwnersPool", {
  ...everyOption,
  userPool: "us-east-1_Example",
  audience: ["mobile"],
  search: {
    domainArn: "arn:aws:es:us-east-1:111122223333:domain/example",
    domainEndpoint: "search-example.us-east-1.es.amazonaws.com",
  },
  encryptionKey: "arn:aws:kms:us-east-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab",
  enhancedFanOut: true,
});
Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
const { stacks } = app.synth();

const report: Report = JSON.parse(readFileSync(join(outdir, "validation-report.json"), "utf8"));
const findings = report.pluginReports.flatMap(({ violations }) => violations.map(({ ruleName }) => ruleName));
if (findings.length > 0) throw new Error(`The templates break these rules: ${findings.join(", ")}`);
console.log(`${stacks.length} templates are valid and pass cdk-nag's AwsSolutions pack`);
