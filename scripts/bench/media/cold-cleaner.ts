import { fileURLToPath } from "node:url";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import { CLEANING_SECONDS, type CleaningAnswer } from "../../../lambdas/contract/media.ts";
import { mediaPrefixes } from "../../../lambdas/contract/storage.ts";
import { OPERATOR, sdkEnv } from "../../local/account.ts";
import { planDeployment } from "../../local/template/deployment.ts";
import type { Lab } from "../feed/lab.ts";
import type { Figure } from "../figures.ts";
import { runMeasured } from "../measured-process.ts";

/** How long API Gateway waits for an answer. */
export const GATEWAY_MS = 30_000;

const RUNNER = fileURLToPath(new URL("./run-cleaner.mjs", import.meta.url));

/** The local stack runs a function in a thread, whose memory cannot be told from the rest. */
export async function aloneInAProcess(
  lab: Lab,
  name: string,
  Body: Buffer,
  outcome: CleaningAnswer["outcome"],
): Promise<[memory: Figure, cpu: Figure]> {
  const { functions } = await planDeployment(lab.stack.url, {});
  const cleaner = functions.find((each) => each.name === lab.target.output("ImageCleanerFunctionName"));
  if (!cleaner) throw new Error("The template has no cleaner");
  const source = `${mediaPrefixes.uploads}bench/file`;
  await lab.target.s3.send(
    new PutObjectCommand({ Bucket: lab.target.output("MediaBucketName"), Key: source, Body }),
  );
  const stdout = await runMeasured(
    [RUNNER, cleaner.file, JSON.stringify({ source, target: `${source}.clean`, acceptsVideo: true })],
    { ...cleaner.env, ...sdkEnv(lab.stack.url, OPERATOR) },
  );
  const { answer, peakMb, cpuMs }: { answer: CleaningAnswer; peakMb: number; cpuMs: number } =
    JSON.parse(stdout);
  if (answer.outcome !== outcome) throw new Error(`${name}: ${JSON.stringify(answer)}`);
  const label = `${name}, ${(Body.length / 2 ** 20).toFixed(1)} MB, in a cold cleaner`;
  return [
    { name: `${label}: peak MB`, value: peakMb, atMost: cleaner.memoryMb },
    { name: "the same: CPU ms", value: cpuMs, atMost: CLEANING_SECONDS * 1000 },
  ];
}
