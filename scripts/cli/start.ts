import { once } from "node:events";
import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { z } from "zod";
import { settingsSchema } from "../../lambdas/contract/settings.ts";
import { type FaultPlan, parseFaultPlan } from "../local/fault-plan.ts";
import { loopbackUrl } from "../local/forward-events.ts";
import type { LocalStack, LocalStackOptions } from "../local/stack.ts";
import { ensureDemo } from "./demo.ts";
import { numberFrom } from "./options.ts";

interface Flags {
  port: number;
  data: string;
  demo: boolean;
  set?: Record<string, string>;
  containers?: number;
  faultRate?: number;
  faultSeed?: number;
  faults?: FaultPlan;
  limits?: boolean;
  capacity?: FaultPlan["capacity"];
  retrySeconds?: number;
  eventsTo?: string;
  moderator?: string;
  verbose?: boolean;
}

function assignment(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (!name || value === undefined) throw new InvalidArgumentError("It must have the form name=value.");
  return { ...earlier, [name]: value };
}

function tableCapacity(text: string, earlier: FaultPlan["capacity"]): FaultPlan["capacity"] {
  const [, table, write, read] = /^(\w+)=([1-9]\d*)(?:,([1-9]\d*))?$/.exec(text) ?? [];
  if (!table) {
    throw new InvalidArgumentError(
      "It must have the form table=writes or table=writes,reads, such as feed=200.",
    );
  }
  return { ...earlier, [table]: { write: Number(write), read: read ? Number(read) : undefined } };
}

function faultPlan(text: string): FaultPlan {
  try {
    const plan = JSON.parse(text);
    parseFaultPlan(plan);
    return plan;
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

function eventsUrl(text: string): string {
  try {
    return loopbackUrl(text).href;
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

/** Settings are set on the functions as they are. Any other prop changes the template, and needs the CDK. */
async function deploymentOf(assigned: Record<string, string>): Promise<LocalStackOptions> {
  if (Object.keys(assigned).length === 0) return {};
  const { propsFromContext } = await import("../../lib/context.ts");
  const push = z.stringbool().safeParse(assigned.push).data;
  const values = Object.entries({ ...propsFromContext(assigned), ...(push !== undefined && { push }) });
  const isSetting = ([name]: [string, unknown]): boolean => Object.hasOwn(settingsSchema.shape, name);
  return {
    settings: Object.fromEntries(values.filter(isSetting)),
    props: Object.fromEntries(values.filter((entry) => !isSetting(entry))),
  };
}

async function announce(stack: LocalStack, dataDir: string): Promise<void> {
  const [reader] = await stack.users();
  const example = reader
    ? `curl -H "Authorization: Bearer ${await stack.token(reader)}" "${stack.url}/v1/feed?limit=3"`
    : `curl -d '{"user_id":"u_1"}' ${stack.url}/local/token`;
  console.log(`\nFanfare is running at ${stack.url}, with its data in ${dataDir}. Ctrl-C stops it.`);
  console.log(
    `Open that address for the console, or ${reader ? "read a feed" : "get a token"}:\n\n  ${example}\n`,
  );
}

async function start(flags: Flags): Promise<void> {
  const { startLocalStack } = await import("../local/stack.ts");
  const dataDir = resolve(flags.data);
  const stack = await startLocalStack({
    ...(await deploymentOf({ ...flags.set, ...(flags.eventsTo && { publishEvents: "true" }) })),
    eventsTo: flags.eventsTo,
    moderator: flags.moderator,
    port: flags.port,
    dataDir,
    startsUnready: true,
    containers: flags.containers,
    retrySeconds: flags.retrySeconds,
    faults: {
      rate: flags.faultRate,
      seed: flags.faultSeed,
      limits: flags.limits,
      capacity: flags.capacity,
      ...flags.faults,
    },
    onLog: flags.verbose ? (name, line) => console.log(`[${name}] ${line}`) : undefined,
  });
  const interrupted = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const serve = async (): Promise<void> => {
    await stack.warmContainers();
    if (flags.demo) await ensureDemo(stack, dataDir);
    stack.markReady();
    await announce(stack, dataDir);
    await interrupted;
  };
  await Promise.race([serve(), interrupted]).finally(() => stack.stop());
  // The demo or a burst may still be sending, and would go on retrying.
  process.exit();
}

export const startCommand = new Command("start")
  .description("Run the whole system on 127.0.0.1, with no AWS account.")
  .option("--port <n>", "the port to listen on; 0 takes any", numberFrom(0, 65_535, "whole number"), 4400)
  .option("--data <dir>", "the folder that keeps the data across restarts", ".fanfare")
  .option("--no-demo", "do not seed a new data folder with a demo community")
  .option("--set <name=value>", "a setting or another prop of the construct; may be repeated", assignment)
  .option(
    "--containers <n>",
    "the most containers that a function may have",
    numberFrom(1, 256, "whole number"),
  )
  .option(
    "--fault-rate <share>",
    "fault this share of all calls to AWS, such as 0.1",
    numberFrom(0, 1, "number"),
  )
  .option(
    "--fault-seed <n>",
    "the seed that picks the calls to fault",
    numberFrom(0, 2 ** 31 - 1, "whole number"),
  )
  .option("--limits", "hold partitions and shards to AWS's throughput limits")
  .option(
    "--capacity <table=writes,reads>",
    "the units a second that a table gives; may be repeated",
    tableCapacity,
  )
  .option("--faults <json>", "a fault plan, as for PUT /local/faults", faultPlan)
  .option(
    "--retry-seconds <n>",
    "how soon a failed queue message comes back",
    numberFrom(0, 43_200, "number"),
  )
  .option("--events-to <url>", "publish events, and post each to this server on this machine", eventsUrl)
  .option("--moderator <module>", "a JavaScript module whose handler stands in for the moderator function")
  .option("--verbose", "show all that the functions print, not only warnings and errors")
  .action(start);
