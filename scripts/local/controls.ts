import type { Outputs } from "../../lib/outputs.ts";
import type { BusEvent } from "./aws/eventbridge.ts";
import type { LocalPush } from "./aws/sns.ts";
import type { CacheServer } from "./cache-server.ts";
import type { FaultPlan } from "./fault-plan.ts";
import type { TokenOptions } from "./gateway/issuer.ts";
import type { Usage } from "./meter.ts";
import type { Status } from "./progress.ts";
import type { SearchServer } from "./search-server.ts";

/**
 * What can be asked of a running local stack, and done to it.
 * Wherever a function is named, the start of a name will do: `fan-out` is both lanes.
 */
export interface LocalStack {
  readonly url: string;
  /** For AWS_ENDPOINT_URL, with `operatorCredentials`. */
  readonly awsEndpoint: string;
  readonly outputs: Outputs;
  /** Present with `sharedCache`. */
  readonly cache?: CacheServer;
  /** Present with `search`, unless the stack was given a running engine. */
  readonly searchServer?: SearchServer;
  /** Whether the core table was empty at the start. */
  readonly isNew: boolean;
  token(userId: string, options?: TokenOptions): Promise<string>;
  /** Those who were seeded or given a token, in this run or an earlier one. */
  users(): Promise<string[]>;
  addUsers(userIds: readonly string[]): Promise<void>;
  /** Ends the wait that `startsUnready` asked for. */
  markReady(): void;
  status(): Status;
  /** These two wait for the state of that name, ignoring work that waits for a held function. */
  drained(): Promise<void>;
  idle(): Promise<void>;
  usage(): Usage;
  /** The last 10,000 events on the owner's bus, oldest first. */
  events(): Promise<BusEvent[]>;
  /** The last 10,000 pushes that SNS would have sent to phones, oldest first. */
  pushes(): Promise<LocalPush[]>;
  /** Stops a function's event sources and schedule until it is released. */
  hold(functionName: string): void;
  release(functionName: string): void;
  /** Replaces the faults in force; no argument lifts them. */
  setFaults(plan?: FaultPlan): void;
  /** Cuts every open socket, as a lost network would. */
  dropSockets(): void;
  /** Starts one container for each function, or for those named, ahead of the first invocation. */
  warmContainers(functionName?: string): Promise<void>;
  /** Ends the containers of every function, or of those named, and with them whatever they hold in memory. */
  recycleContainers(functionName?: string): Promise<void>;
  /** Deletes now the items whose time to live ends before `time`. */
  expireItems(time?: number): Promise<void>;
  stop(): Promise<void>;
}
