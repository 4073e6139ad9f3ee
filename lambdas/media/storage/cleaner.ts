import { InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { CLEANING_SECONDS, type CleaningAnswer, type CleaningRequest } from "../../contract/media.ts";
import { httpOptions } from "../../platform/clients.ts";
import { env } from "../../platform/config.ts";
import type { MediaContext } from "./media-client.ts";
import { chargeForCleaning } from "./media-costs.ts";

/** For attaching media. Only the cleaner, a function of its own, carries the image and video libraries. */
export interface CleaningContext extends MediaContext {
  readonly cleaner: LambdaClient;
}

export function createCleanerClient(): LambdaClient {
  const requestTimeout = (CLEANING_SECONDS + 2) * 1000;
  return new LambdaClient({ requestHandler: { ...httpOptions, requestTimeout } });
}

export async function invokeCleaner(ctx: CleaningContext, request: CleaningRequest): Promise<CleaningAnswer> {
  const startedAt = Date.now();
  // Charge even if the file is refused or the cleaner times out, since that costs as much.
  const { FunctionError, Payload } = await ctx.cleaner
    .send(new InvokeCommand({ FunctionName: env("imageCleaner"), Payload: JSON.stringify(request) }))
    .finally(() => chargeForCleaning(Date.now() - startedAt));
  const answer = new TextDecoder().decode(Payload);
  if (FunctionError) throw new Error(`The image cleaner failed: ${answer}`);
  return JSON.parse(answer);
}
