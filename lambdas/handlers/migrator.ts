import { createStackClient } from "../background/migrations/deployment.ts";
import { runMigrator } from "../background/migrations/migrator.ts";
import type { MigratorAnswer, MigratorRequest } from "../contract/data-format.ts";
import { createCleanerClient } from "../media/storage/cleaner.ts";
import { createMediaClient } from "../media/storage/media-client.ts";
import { createContext } from "../platform/context.ts";
import { Stream } from "../platform/messaging/stream.ts";
import { instrumented } from "../platform/telemetry.ts";

const ctx = {
  ...createContext("background"),
  s3: createMediaClient(),
  cleaner: createCleanerClient(),
  stream: new Stream(),
  cloudFormation: createStackClient(),
};

export const handler = instrumented(
  async (request: MigratorRequest, invocation): Promise<MigratorAnswer> => ({
    migration: await runMigrator(ctx, request, invocation),
  }),
);
