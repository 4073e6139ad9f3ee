import type { CleaningRequest } from "../contract/media.ts";
import { cleanObject } from "../media/processing/clean-object.ts";
import { createMediaClient } from "../media/storage/media-client.ts";
import { instrumented } from "../platform/telemetry.ts";

const ctx = { s3: createMediaClient() };

export const handler = instrumented((request: CleaningRequest) => cleanObject(ctx, request));
