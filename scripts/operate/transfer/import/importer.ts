import type { Importer } from "../../../../lambdas/records/transfer/transfer.ts";
import { type Job, postIdOf, readAccounts } from "./job.ts";
import { importMediaTo } from "./media.ts";

/** What the declarations' files may ask of an import. */
export function importerOf(job: Job): Importer {
  return {
    ctx: job.ctx,
    postIdOf: (name) => postIdOf(job, name),
    readAccounts: (userIds) => readAccounts(job, userIds),
    placeMedia: (path, line, destination) => importMediaTo(job, path, line, destination),
  };
}
