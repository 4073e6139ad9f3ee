import { createStackClient } from "../background/migrations/deployment.ts";
import { runMigrator } from "../background/migrations/migrator.ts";
import { keepIndex } from "../background/search/keep-index.ts";
import type { MigratorAnswer, MigratorRequest } from "../contract/data-format.ts";
import { createCleanerClient } from "../media/storage/cleaner.ts";
import { createMediaClient } from "../media/storage/media-client.ts";
import { isGranted } from "../platform/config.ts";
import { createContext } from "../platform/context.ts";
import { instrumented } from "../platform/telemetry.ts";
import { Engine } from "../search/engine.ts";
import { createTrendContext } from "../trends/context.ts";

const ctx = {
  ...createTrendContext(createContext("background")),
  s3: createMediaClient(),
  cleaner: createCleanerClient(),
  cloudFormation: createStackClient(),
  engine: new Engine("background"),
};

export const handler = instrumented(async (request: MigratorRequest, invocation): Promise<MigratorAnswer> => {
  const migration = await runMigrator(ctx, request, invocation);
  if (migration !== "done" || !isGranted("searchUrl")) return { migration };
  return { migration, search: await keepIndex(ctx, request.stackId, invocation) };
});
