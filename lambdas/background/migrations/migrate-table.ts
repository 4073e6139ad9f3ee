import { setTimeout as sleep } from "node:timers/promises";
import { isAmongKeys } from "../../platform/dynamodb/expressions.ts";
import { withRetryDeadline } from "../../platform/retry-deadline.ts";
import type { Invocation } from "../../platform/telemetry.ts";
import type { Item } from "../../records/record-type.ts";
import { migrateItems } from "./migrate-items.ts";
import { getFailures, type Migration, putFailures, removeFailures, scanOf } from "./migration-store.ts";
import { PAGE_RETRY_DEADLINE, scanTable } from "./scan-table.ts";
import type { MigrationContext } from "./step.ts";

const PAGE_ITEMS = 100;

/** No page is begun with less time left. It is enough for a page of posts that are full of images. */
const PAGE_MS = 5 * 60_000;

/** Users' own counts and erasures share the upkeep queue, so the migration stands back while it is longer. */
const MAX_BACKLOG = 1000;
const BACKLOG_CHECKS = 10;

async function mayBeginPage(ctx: MigrationContext, invocation: Invocation): Promise<boolean> {
  if (invocation.getRemainingTimeInMillis() < PAGE_MS) return false;
  for (let checks = 0; checks < BACKLOG_CHECKS; checks++) {
    if ((await ctx.queues.backlog("upkeepQueue")) <= MAX_BACKLOG) return true;
    await sleep(500);
  }
  return false;
}

async function migratePage(ctx: MigrationContext, items: readonly Item[]): Promise<void> {
  const failed = await migrateItems(ctx, items);
  await putFailures(
    ctx,
    failed.map((item) => ({ item, attempts: 1 })),
  );
}

/** True once no failure is left. It goes on only while it mends some, so a lasting fault costs a page a minute. */
async function retryFailures(ctx: MigrationContext, invocation: Invocation): Promise<boolean> {
  for (;;) {
    const failures = await getFailures(ctx, PAGE_ITEMS);
    if (failures.length === 0) return true;
    if (!(await mayBeginPage(ctx, invocation))) return false;
    const keys = failures.map(({ item }) => item);
    const failed = await withRetryDeadline(PAGE_RETRY_DEADLINE, async () =>
      migrateItems(ctx, await ctx.core.getAll<Item>(keys, "strong")),
    );
    const hasFailed = isAmongKeys(failed);
    const again = failures
      .filter(({ item }) => hasFailed(item))
      .map(({ item, attempts }) => ({ item, attempts: attempts + 1 }));
    // The new rows come first, so that a crash in between forgets nothing.
    const kept = await putFailures(ctx, again);
    const isKept = isAmongKeys(kept);
    await removeFailures(
      ctx,
      failures.filter((row) => !isKept(row)),
    );
    if (again.length === failures.length) return false;
  }
}

/** Carries the migration on for as long as this invocation can. True if every item has been migrated. */
export async function migrateTable(
  ctx: MigrationContext,
  migration: Migration,
  invocation: Invocation,
): Promise<boolean> {
  const isScanned = await scanTable(ctx, {
    ...scanOf(migration),
    pageItems: PAGE_ITEMS,
    mayBeginPage: () => mayBeginPage(ctx, invocation),
    visit: (items) => migratePage(ctx, items),
  });
  return isScanned && retryFailures(ctx, invocation);
}
