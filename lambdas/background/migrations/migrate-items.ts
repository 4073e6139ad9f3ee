import pMap from "p-map";
import { schedule } from "../../platform/messaging/tasks.ts";
import { logger, recordMetric } from "../../platform/telemetry.ts";
import type { Item } from "../../records/record-type.ts";
import { repairTasksOf } from "../tasks/repair-tasks.ts";
import { recountInTrends } from "./recount-trends.ts";
import type { MigrationContext } from "./step.ts";
import { steps } from "./steps.ts";

/** Each may have an image cleaned. These are few enough to leave a new account's Lambda quota to its users. */
const ITEMS_AT_ONCE = 8;

/** Runs every step on each item, has upkeep check all that derives from them, and returns the items that failed. */
export async function migrateItems(ctx: MigrationContext, items: readonly Item[]): Promise<Item[]> {
  const failed = new Set<Item>();

  async function succeeds(item: Item, work: () => unknown): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      logger.error("An item could not be migrated", { pk: item.pk, sk: item.sk, error });
      failed.add(item);
      return false;
    }
  }

  /** A step that fails does not keep the later ones from running: an image must not hold up a post's privacy. */
  async function migrate(item: Item): Promise<Item[]> {
    for (const step of steps) await succeeds(item, () => step(ctx, item));
    // Tried alone first, so that a malformed item cannot fail the tasks of the whole page.
    return (await succeeds(item, () => repairTasksOf([item]))) ? [item] : [];
  }

  const repairable = await pMap(items, migrate, { concurrency: ITEMS_AT_ONCE });
  await schedule(ctx, repairTasksOf(repairable.flat()));
  await recountInTrends(ctx, repairable.flat());
  recordMetric("MigratedItems", items.length - failed.size);
  if (failed.size > 0) recordMetric("MigrationFailures", failed.size);
  return [...failed];
}
