import { provision } from "./aws/cloud.ts";
import { AwsEndpoint } from "./aws/endpoint.ts";
import { CacheServer } from "./cache-server.ts";
import type { LocalStack } from "./controls.ts";
import { raiseFormat } from "./data-folder.ts";
import type { FaultPlan } from "./fault-plan.ts";
import type { Entry } from "./faults.ts";
import { forwardEvents, loopbackUrl } from "./forward-events.ts";
import { edgeOf } from "./gateway/edge.ts";
import { HttpApi } from "./gateway/http-api.ts";
import { Issuer } from "./gateway/issuer.ts";
import { LOCAL_PATH, localRoutesOf } from "./gateway/local-routes.ts";
import { SocketApi, type SocketLimits } from "./gateway/socket-api.ts";
import { tokenEndpointOf } from "./gateway/token-endpoint.ts";
import { listenOnLoopback, sendJson } from "./http.ts";
import { startEventSources } from "./lambda/event-sources.ts";
import { type ContainerLimits, Functions } from "./lambda/functions.ts";
import { type LogSink, Logs, printProblems } from "./lambda/logs.ts";
import { LocalMigration } from "./migration.ts";
import { Progress } from "./progress.ts";
import { type SearchOptions, SearchServer } from "./search-server.ts";
import { Storage } from "./storage.ts";
import { type DeploymentOptions, planDeployment } from "./template/deployment.ts";

export type { LocalStack };

const USER_PREFIX = "local~user~";
const HEALTH_PATH = /^\/health(\?|$)/;

export interface LocalStackOptions extends DeploymentOptions, SearchOptions {
  /** 0, the default, takes any free port. */
  readonly port?: number;
  /** Without one, everything is kept in memory. */
  readonly dataDir?: string;
  /** For a caller that seeds the stack first. Until `markReady`, `/health` answers 503 and the status is not idle. */
  readonly startsUnready?: boolean;
  readonly faults?: FaultPlan;
  readonly containers?: ContainerLimits;
  /** How soon a failed queue message comes back. The default is 1 under faults, else the visibility timeout. */
  readonly retrySeconds?: number;
  /** Shorter ones than API Gateway's, to see what an app does when its socket is ended. */
  readonly socketLimits?: Partial<SocketLimits>;
  /** A server on this machine that is posted each event of the bus. */
  readonly eventsTo?: string;
  /** Takes each line that a function prints. By default, only warnings and errors are shown. */
  readonly onLog?: LogSink;
  /** Takes the key of each item that a call writes or deletes, even if its condition then fails. */
  readonly onTableWrite?: (item: Entry) => void;
}

type Closer = () => unknown;

async function assemble(
  options: LocalStackOptions,
  closers: Closer[],
  stop: () => Promise<void>,
): Promise<LocalStack> {
  const server = await listenOnLoopback(options.port ?? 0);
  closers.push(() => server.close());
  const storage = await Storage.open(options.dataDir);
  closers.push(() => storage.close());

  const cloud = await provision(await planDeployment(server.url, options), storage);
  const { api, socketApi, outputs } = cloud.deployment;
  const cache = await CacheServer.startFor(cloud.deployment);
  closers.push(() => cache?.stop());
  const searchServer = await SearchServer.startFor(cloud, options);
  closers.push(() => searchServer?.stop());
  cloud.faults.set(options.faults ?? {});
  cloud.dynamodb.onWrite = options.onTableWrite;
  const issuer = await Issuer.open(storage, api.routes.find((route) => route.authorizer)?.authorizer);
  const logs = new Logs(cloud.meter, options.onLog ?? printProblems);
  const functions = new Functions(
    cloud,
    { endpoint: server.url, log: (...line) => logs.write(...line) },
    options.containers,
  );
  closers.unshift(() => Promise.all(functions.pools.map((pool) => pool.stop())));
  const running = new AbortController();
  if (options.eventsTo) void forwardEvents(cloud.eventBridge, loopbackUrl(options.eventsTo), running.signal);
  // No function has run so far, so a start that failed has left the folder readable by the code that wrote it.
  if (options.dataDir) await raiseFormat(options.dataDir);
  const sources = await startEventSources(cloud, functions, options.retrySeconds);
  closers.unshift(
    sources.stop,
    () => running.abort(new Error("The stack was stopped")),
    () => cloud.sqs.store.shutdown(),
  );

  if (socketApi) {
    const sockets = new SocketApi(socketApi, cloud, functions, options.socketLimits);
    server.serveSockets((...upgrade) => sockets.answer(...upgrade));
    closers.unshift(() => sockets.stop());
  }

  const migration = new LocalMigration(cloud.deployment, functions);
  const progress = new Progress(cloud, functions, sources.pollers, logs, migration);
  let isReady = !options.startsUnready;
  const stack: LocalStack = {
    url: server.url,
    awsEndpoint: server.url,
    outputs,
    cache,
    searchServer,
    isNew: cloud.stackStatus === "CREATE_COMPLETE",
    token: async (userId, tokenOptions) => {
      await stack.addUsers([userId]);
      return issuer.token(userId, tokenOptions);
    },
    users: async () => (await storage.list<string>(USER_PREFIX)).map(([, userId]) => userId),
    addUsers: (userIds) =>
      storage.write(...userIds.map((id) => ({ type: "put" as const, key: USER_PREFIX + id, value: id }))),
    markReady: () => {
      isReady = true;
    },
    status: () => ({ ...progress.status(), ...(!isReady && { idle: false }) }),
    drained: () => progress.reach("drained", running.signal),
    idle: () => progress.reach("idle", running.signal),
    usage: () => structuredClone(cloud.meter.totals),
    events: () => cloud.eventBridge.latest(),
    pushes: () => cloud.sns.latest(),
    hold: (name) => {
      for (const pool of functions.matching(name)) pool.held = true;
    },
    release: (name) => {
      for (const pool of functions.matching(name)) pool.release();
    },
    setFaults: (plan = {}) => cloud.faults.set(plan),
    dropSockets: () => cloud.connections.dropAll(),
    warmContainers: async (name = "") => {
      await Promise.all(functions.matching(name).map((pool) => pool.warm()));
    },
    recycleContainers: async (name = "") => {
      await Promise.all(functions.matching(name).map((pool) => pool.recycle()));
    },
    expireItems: (time = Date.now()) => cloud.tables.expire(time),
    stop,
  };

  const aws = new AwsEndpoint(cloud, functions, issuer);
  const local = localRoutesOf(stack, tokenEndpointOf(cloud.deployment.userPool, issuer));
  const edge = edgeOf(cloud, new HttpApi(cloud, functions, issuer));
  server.serve(async (request, response) => {
    if (aws.serves(request)) return aws.answer(request, response);
    if (!isReady && HEALTH_PATH.test(request.url ?? "")) {
      return sendJson(response, 503, { message: "The stack is still starting" });
    }
    return (LOCAL_PATH.test(request.url ?? "") ? local : edge)(request, response);
  });
  await migration.start(running.signal);
  return stack;
}

/** Runs the synthesised template on this machine. One port serves the API, the console and the emulated AWS. */
export async function startLocalStack(options: LocalStackOptions = {}): Promise<LocalStack> {
  const closers: Closer[] = [];
  const stop = async (): Promise<void> => {
    for (const close of closers.splice(0)) await close();
  };
  try {
    return await assemble(options, closers, stop);
  } catch (error) {
    await stop();
    throw error;
  }
}
