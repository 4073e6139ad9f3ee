import { DATA_FORMAT, formatKey } from "../../contract/data-format.ts";
import { logger } from "../telemetry.ts";
import { keyFormat } from "./key-format.ts";
import type { Table } from "./table.ts";

export const formatKeys = keyFormat(formatKey.pk, formatKey.sk);
export const migrationKeys = keyFormat("migration", "{name:any}");

/** How long a container that has found the data ahead goes without looking again. */
const RECHECK_MS = 10_000;

/** Tells how the data's format stands to the code's. */
export class StoredFormat {
  private knownUntil = 0;
  private ahead = false;
  private migrated = false;

  constructor(private readonly core: Table) {}

  /**
   * Whether the data is of a later format than the code. One read settles that for a container's whole life:
   * the format rises only after a deployment has completed, and so has replaced every container.
   */
  async isAhead(): Promise<boolean> {
    if (Date.now() >= this.knownUntil) await this.read();
    return this.ahead;
  }

  /** Whether every item is in the code's format. Until that is so, each call reads again. */
  async isMigrated(): Promise<boolean> {
    if (!this.migrated) await this.read();
    return this.migrated;
  }

  /** The same as of the last read, at no cost. */
  get wasMigrated(): boolean {
    return this.migrated;
  }

  private async read(): Promise<void> {
    const stored = await this.core.get<{ format: number; done: boolean }>(formatKey, "eventual");
    this.ahead = (stored?.format ?? 0) > DATA_FORMAT;
    this.migrated = stored?.format === DATA_FORMAT && stored.done;
    this.knownUntil = this.ahead ? Date.now() + RECHECK_MS : Number.POSITIVE_INFINITY;
    if (this.ahead)
      logger.error("The data is ahead of the code", { data: stored?.format, code: DATA_FORMAT });
  }
}
