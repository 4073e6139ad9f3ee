import { setTimeout as sleep } from "node:timers/promises";
import type { MigratorAnswer } from "../../lambdas/contract/data-format.ts";
import type { Functions } from "./lambda/functions.ts";
import type { Pool } from "./lambda/pool.ts";
import type { Deployment } from "./template/deployment.ts";

const PAUSE_MS = { first: 100, longest: 5000 };

/** Invokes the migrator as its schedule would, but without the minute's wait, until it has nothing left to do. */
export class LocalMigration {
  /** Filling a new search index counts as running. */
  state: MigratorAnswer["migration"];
  private readonly run?: { pool: Pool; input: unknown };

  constructor({ schedules }: Deployment, functions: Functions) {
    const schedule = schedules.find(({ functionName }) => functionName === "migrator");
    this.run = schedule && { pool: functions.get(schedule.functionName), input: schedule.input };
    this.state = schedule ? "waiting" : "done";
  }

  get isHeld(): boolean {
    return Boolean(this.run?.pool.held);
  }

  /** Resolves after the first invocation, which is all that a new or a migrated folder needs. */
  async start(signal: AbortSignal): Promise<void> {
    await this.invoke();
    void this.carryOn(signal);
  }

  private async carryOn(signal: AbortSignal): Promise<void> {
    for (let ms = PAUSE_MS.first; this.state !== "done"; ms = Math.min(2 * ms, PAUSE_MS.longest)) {
      await sleep(ms, undefined, { ref: false });
      if (signal.aborted) return;
      await this.invoke();
    }
  }

  private async invoke(): Promise<void> {
    if (!this.run || this.isHeld) return;
    const { result } = await this.run.pool.invoke(this.run.input);
    const { migration = this.state, search = "done" } = (result ?? {}) as Partial<MigratorAnswer>;
    this.state = search === "done" ? migration : "running";
  }
}
