import { marshall } from "@aws-sdk/util-dynamodb";
import { DATA_FORMAT, formatKey } from "../../../lambdas/contract/data-format.ts";
import { envNames } from "../../../lambdas/contract/env.ts";
import { routes } from "../../../lambdas/contract/routes.ts";
import { OPERATOR, sdkEnv } from "../../../scripts/local/account.ts";
import { Bucket } from "./bucket.ts";
import { seedChance } from "./chance.ts";
import { Clock } from "./clock.ts";
import { Events } from "./events.ts";
import { interceptSdk } from "./sdk.ts";
import { PUSH_APPLICATIONS, Sns } from "./sns.ts";
import { Tables } from "./tables.ts";
import { unsupported } from "./unsupported.ts";

const APIS = Object.values(routes).flatMap(({ access, servedBy }) => (access === "public" ? [] : servedBy));
const CONSUMERS = ["relay", "ingest", "planner", "fan-out", "upkeep", "signals", "pusher"];
const HOUR_MS = 3_600_000;

/** Never contacted. It begins the URLs of images and upload forms. */
export const ORIGIN = "http://127.0.0.1";

/** These turn on parts that this cloud does not have. */
const UNSET = ["originSecret", "moderator", "sharedCache", "cacheUrl", "searchQueue", "searchUrl"];

function environment(settings, publishEvents) {
  const keys = Object.keys(envNames).filter((key) => !UNSET.includes(key));
  return {
    ...sdkEnv(ORIGIN, OPERATOR),
    ...Object.fromEntries(keys.map((key) => [envNames[key], key])),
    [envNames.settings]: JSON.stringify(settings),
    [envNames.publishEvents]: publishEvents ? "true" : "",
    [envNames.pushApplications]: JSON.stringify(PUSH_APPLICATIONS),
    [envNames.publicUrl]: ORIGIN,
    POWERTOOLS_LOG_LEVEL: process.env.POWERTOOLS_LOG_LEVEL ?? "SILENT",
    POWERTOOLS_METRICS_DISABLED: "true",
    // With these set the SDK reads no file, whose timing could change the order of calls.
    AWS_DEFAULTS_MODE: "legacy",
    AWS_RETRY_MODE: "standard",
    AWS_MAX_ATTEMPTS: "3",
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
  };
}

/** The real handlers, and in memory all of AWS that they call. A resource's name is its key in `envNames`. */
export class Cloud {
  clock = new Clock();
  handlers = {};
  tables = new Tables((table, before, after) => {
    if (table === "coreTable") this.events.tableChanged(before, after);
  });

  /** There can be one in a process, whose clock and SDK it takes over. */
  static async start(settings, { publishEvents, seed }) {
    const cloud = Object.assign(new Cloud(), { publishEvents, seed });
    Object.assign(process.env, environment(settings, publishEvents));
    // A container reads the data's format as it starts, which belongs to no run.
    cloud.reset((call) => async () => cloud.tables.answer(call.operation, call.input));
    const Item = marshall({ ...formatKey, format: DATA_FORMAT, done: true });
    await cloud.tables.answer("PutItem", { TableName: "coreTable", Item });
    interceptSdk((call) => cloud.onCall(call));
    for (const name of new Set([...APIS, ...CONSUMERS])) {
      cloud.handlers[name] = (await import(`../../../lambdas/handlers/${name}.ts`)).handler;
    }
    cloud.clock.install();
    return cloud;
  }

  /** Empties everything, and lets enough time pass for the handlers' caches to empty too. */
  reset(onCall) {
    this.onCall = onCall;
    seedChance(this.seed);
    this.tables.clear();
    this.events = new Events();
    this.bucket = new Bucket();
    this.sns = new Sns();
    this.clock.advanceTo((Math.ceil(this.clock.now / HOUR_MS) + 1) * HOUR_MS);
  }

  /** Lets a call take effect, and returns its answer. */
  async land({ service, operation, input }) {
    this.clock.advance(1);
    if (service === "DynamoDB") return this.tables.answer(operation, input);
    const target = { S3: this.bucket, Lambda: this.bucket, SNS: this.sns }[service] ?? this.events;
    if (!target[operation]) unsupported(`${service}'s ${operation}`);
    return target[operation](input);
  }
}
