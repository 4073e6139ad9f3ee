import type { Client } from "@opensearch-project/opensearch";
import type { Urgency } from "../platform/clients.ts";
import { env } from "../platform/config.ts";
import type { Context } from "../platform/context.ts";
import { hasName } from "../platform/errors.ts";
import { logger, recordMetric } from "../platform/telemetry.ts";

/** The bundles hold only these operations of the client. */
type Operations = Pick<Client, "bulk" | "get" | "index" | "search"> & {
  readonly indices: Pick<Client["indices"], "create" | "delete">;
};

export const TIMEOUT_MS: Record<Urgency, number> = { interactive: 3000, background: 10_000 };

/** After so many timeouts in a row, calls fail at once for a while. Waiting would use up the concurrency of all functions. */
const REST = { afterTimeouts: 3, ms: 10_000 };

export class EngineError extends Error {
  override readonly name = "EngineError";
}

export interface EngineContext extends Context {
  readonly engine: Engine;
}

/** Logs and counts a failure of the engine, and returns the error to throw. */
export function engineFailure(cause: string): EngineError {
  logger.warn("The search engine failed", { cause });
  recordMetric("SearchFailures", 1);
  return new EngineError(cause);
}

/** The client is loaded on first use, so a stack without search never runs its code. */
async function connect(urgency: Urgency): Promise<Operations> {
  const { createClient } = await import("./client.ts");
  return createClient(env("searchUrl"), TIMEOUT_MS[urgency]);
}

/** The stack's OpenSearch domain. */
export class Engine {
  private client?: Promise<Operations>;
  private timeouts = 0;
  private restsUntil = 0;

  constructor(private readonly urgency: Urgency) {}

  /** Makes a call that is safe to repeat. Whatever goes wrong with it is thrown as an `EngineError`. */
  async call<Body>(request: (client: Operations) => PromiseLike<{ body: Body }>): Promise<Body> {
    if (Date.now() < this.restsUntil) throw engineFailure("Its last calls timed out");
    this.client ??= connect(this.urgency);
    const client = await this.client;
    const attempt = async (): Promise<Body> => (await request(client)).body;
    try {
      // A connection may have been closed while the container was frozen.
      const body = await attempt().catch((error: unknown) =>
        hasName(error, "ConnectionError") ? attempt() : Promise.reject(error),
      );
      this.timeouts = 0;
      return body;
    } catch (error) {
      if (hasName(error, "TimeoutError") && ++this.timeouts >= REST.afterTimeouts)
        this.restsUntil = Date.now() + REST.ms;
      // Only the message is kept. The client's errors also hold the request, and with it users' words.
      throw engineFailure(String(error));
    }
  }
}
