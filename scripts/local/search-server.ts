import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chown, mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import type { Cloud } from "./aws/cloud.ts";
import { listenOnLoopback } from "./http.ts";

const HOW_TO_INSTALL =
  "search needs opensearch on the PATH: `micromamba create -n opensearch -c conda-forge opensearch && micromamba activate opensearch`";

/** OpenSearch refuses to run as root. */
const NOBODY = 65_534;

/** The server lives only as long as its input is open, so it never outlasts a stack that was killed. */
const RUN_SERVER = `
  "$0" 2>&1 &
  exec >&-
  read -r _
  kill -9 $! 2>/dev/null
  wait`;

/** A small heap, and only the quick compiler, so that it starts sooner. */
const JVM_OPTIONS = [
  "-Xms512m",
  "-Xmx512m",
  "-XX:+UseSerialGC",
  "-XX:TieredStopAtLevel=1",
  "-javaagent:agent/opensearch-agent.jar",
];

const LOG_TO_CONSOLE = [
  "appender.console.type = Console",
  "appender.console.name = console",
  "rootLogger.level = info",
  "rootLogger.appenderRef.console.ref = console",
];

export interface SearchOptions {
  /** For `search`: an OpenSearch on this machine to use. Tests share one, since it is slow to start. */
  readonly searchEngineUrl?: string;
}

interface Installation {
  readonly program: string;
  readonly javaHome?: string;
}

/** conda-forge's package keeps its Java beside it, and lacks a folder that OpenSearch needs. */
async function findInstallation(): Promise<Installation> {
  const folder = process.env.PATH?.split(delimiter).find((each) => existsSync(join(each, "opensearch")));
  if (!folder) throw new Error(HOW_TO_INSTALL);
  const program = await realpath(join(folder, "opensearch"));
  if (!existsSync(join(folder, "../conda-meta"))) return { program };
  await mkdir(join(program, "../../plugins"), { recursive: true });
  return { program, javaHome: await realpath(join(folder, "../lib/jvm")) };
}

async function writeConfiguration(folder: string, port: string): Promise<void> {
  const settings = {
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "http.port": port,
    "transport.port": 0,
    "path.data": join(folder, "data"),
    "path.logs": join(folder, "logs"),
    "path.repo": join(folder, "snapshots"),
    // A developer's disk is often fuller than OpenSearch allows.
    "cluster.routing.allocation.disk.threshold_enabled": false,
  };
  await writeFile(join(folder, "opensearch.yml"), JSON.stringify(settings, null, 2));
  await writeFile(join(folder, "jvm.options"), [...JVM_OPTIONS, `-Djava.io.tmpdir=${folder}`].join("\n"));
  await writeFile(join(folder, "log4j2.properties"), LOG_TO_CONSOLE.join("\n"));
}

/** A real OpenSearch 3, as one node on loopback. Its data is in a temporary folder. */
export class SearchServer {
  private shell?: ChildProcessWithoutNullStreams;

  private constructor(
    readonly url: string,
    private readonly folder: string,
    private readonly installation: Installation,
    private readonly user: number | undefined,
  ) {}

  /** Gives the template's search domain an engine, if it has one. It starts a server unless it is given a running one. */
  static async startFor(cloud: Cloud, { searchEngineUrl }: SearchOptions): Promise<SearchServer | undefined> {
    if (!cloud.deployment.outputs.SearchDomainArn) return undefined;
    const server = searchEngineUrl ? undefined : await SearchServer.start();
    cloud.searchEngineUrl = searchEngineUrl ?? server?.url;
    return server;
  }

  static async start(): Promise<SearchServer> {
    const installation = await findInstallation();
    const free = await listenOnLoopback(0);
    await free.close();
    const folder = await mkdtemp(join(tmpdir(), "fanfare-search-"));
    const user = process.getuid?.() === 0 ? NOBODY : undefined;
    if (user) await chown(folder, user, user);
    await writeConfiguration(folder, new URL(free.url).port);
    const server = new SearchServer(free.url, folder, installation, user);
    await server.run().catch((error: unknown) => server.stop().then(() => Promise.reject(error)));
    return server;
  }

  /** Starts the process, with the data that it had if it was killed. */
  async run(): Promise<void> {
    const { folder, installation, user } = this;
    const env = {
      ...process.env,
      OPENSEARCH_JAVA_HOME: installation.javaHome ?? process.env.OPENSEARCH_JAVA_HOME,
      OPENSEARCH_PATH_CONF: folder,
      OPENSEARCH_TMPDIR: folder,
    };
    // Ctrl-C must not reach the shell, which would end before it had killed the server.
    const options = { cwd: folder, env, uid: user, gid: user, detached: true };
    const shell = spawn("/bin/sh", ["-c", RUN_SERVER, installation.program], options);
    this.shell = shell;
    let cause = "";
    for await (const line of createInterface(shell.stdout)) {
      if (/^recovered \[\d+\] indices/.test(line)) return void shell.stdout.resume();
      if (/exception|error|denied|could not/i.test(line) && !/^\s/.test(line)) cause = line;
    }
    const asNobody = user ? ". Under root it runs as nobody, who must be able to read it" : "";
    throw new Error(`OpenSearch did not start: ${cause}${asNobody}`);
  }

  async kill(): Promise<void> {
    const { shell } = this;
    if (!shell || shell.exitCode !== null || shell.signalCode !== null) return;
    shell.stdin.on("error", () => {}).end();
    await once(shell, "exit");
  }

  async stop(): Promise<void> {
    await this.kill();
    await rm(this.folder, { recursive: true, force: true });
  }
}
