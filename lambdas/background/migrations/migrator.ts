import { DATA_FORMAT, type MigratorAnswer, type MigratorRequest } from "../../contract/data-format.ts";
import { flushMetrics, type Invocation, logger, recordMetric } from "../../platform/telemetry.ts";
import { type DeploymentContext, latestDeployment } from "./deployment.ts";
import { migrateTable } from "./migrate-table.ts";
import {
  beginMigration,
  finishMigration,
  getMigration,
  getSegments,
  type Migration,
  scanOf,
} from "./migration-store.ts";
import type { MigrationContext } from "./step.ts";

type MigratorContext = MigrationContext & DeploymentContext;

type State = MigratorAnswer["migration"];

/** The alarm needs this each minute, and an invocation may last for many. */
function reportStall(since = Date.now()): void {
  recordMetric("MigrationStall", Math.max(0, Math.round((Date.now() - since) / 1000)));
  flushMetrics();
}

/** Nothing is written while the deployment may still roll back to code that needs the data as it is. */
async function begin(ctx: MigratorContext, stackId: string, migrator: string): Promise<State> {
  const { isComplete, isFirst, startedAt } = await latestDeployment(ctx.cloudFormation, stackId);
  reportStall(isComplete ? undefined : startedAt);
  if (!isComplete) return "waiting";
  await beginMigration(ctx, migrator, isFirst);
  if (isFirst) return "done";
  // The scan is left to the next minute's invocation. By then the old code's last requests have ended.
  logger.info("A migration has begun", { format: DATA_FORMAT });
  return "running";
}

async function carryOn(ctx: MigratorContext, migration: Migration, invocation: Invocation): Promise<State> {
  reportStall(Math.max(...(await getSegments(ctx, scanOf(migration))).map(({ advancedAt }) => advancedAt)));
  if (!(await migrateTable(ctx, migration, invocation))) return "running";
  await finishMigration(ctx, migration);
  logger.info("The migration is done", { format: DATA_FORMAT });
  return "done";
}

/** Runs each minute. Once the data is in the code's format, that is one read. */
export async function runMigrator(
  ctx: MigratorContext,
  { stackId }: MigratorRequest,
  invocation: Invocation,
): Promise<State> {
  const migration = await getMigration(ctx);
  if (migration && migration.format > DATA_FORMAT) {
    recordMetric("FormatsAhead", migration.format - DATA_FORMAT);
    reportStall();
    return "ahead";
  }
  // A release that knows nothing of formats has no migrator, so deploying it deletes this function. A new name thus
  // means that such a release has run since the last migration, and what it wrote needs another.
  if (migration?.format !== DATA_FORMAT || migration.migrator !== invocation.functionName)
    return begin(ctx, stackId, invocation.functionName);
  if (!migration.done) return carryOn(ctx, migration, invocation);
  reportStall();
  return "done";
}
