import { pMapIterable } from "p-map";
import { batchesOf } from "../../../../lambdas/platform/paging/pages.ts";
import type { Outcome } from "../../../../lambdas/records/transfer/transfer.ts";
import type { Progress } from "../../../load/progress.ts";
import { cleaningContext } from "../../../target/context.ts";
import type { Target } from "../../../target/target.ts";
import { type DataFile, dataFiles, stages } from "../files.ts";
import { waitingOutThrottles } from "../throttles.ts";
import { outdateFeeds, sumReplies } from "./after-posts.ts";
import { checkInput } from "./check.ts";
import type { ImageOptions } from "./check-media.ts";
import { Findings } from "./findings.ts";
import { importerOf } from "./importer.ts";
import type { Job } from "./job.ts";
import { Ledger } from "./ledger.ts";
import { paceByBacklog } from "./pace.ts";
import { describePlace, type Fault, openInput, readLines } from "./read-lines.ts";
import { writeUsers } from "./write-users.ts";

/** What one batch read can look up. Each batch keeps 16 writes in flight. */
const BATCH_LINES = 100;
const BATCHES_AT_ONCE = 4;

export interface ImportOptions extends ImageOptions {
  readonly folder: string;
  readonly encoding: string;
  /** Only check the files. */
  readonly check?: boolean;
  readonly maxBacklog: number;
  readonly progress: Progress;
  /** Told of what is odd but allowed, before anything is written. */
  readonly warn: (warning: string) => void;
}

export type Tally = Record<"lines" | Outcome, number>;

function refuseChanged(fault: Fault): never {
  throw new Error(`${describePlace(fault)} has changed since it was checked: ${fault.cause}`);
}

async function write(
  job: Job,
  tallies: ReadonlyMap<string, Tally>,
  pace: () => Promise<void>,
  progress: Progress,
): Promise<void> {
  const { input, ledger } = job;

  async function inBatches<Item>(items: AsyncIterable<Item>, work: (batch: Item[]) => Promise<unknown>) {
    async function* paced(): AsyncGenerator<Item[]> {
      for await (const batch of batchesOf(items, BATCH_LINES)) yield await pace().then(() => batch);
    }
    const run = (batch: Item[]): Promise<unknown> => waitingOutThrottles(() => work(batch));
    for await (const _ of pMapIterable(paced(), run, { concurrency: BATCHES_AT_ONCE }));
  }

  async function* linesOf(file: DataFile, picks: (line: object) => boolean): AsyncGenerator<object> {
    for await (const line of readLines(input, file, refuseChanged)) if (picks(line)) yield line;
  }

  async function writeFiles(files: readonly DataFile[]): Promise<void> {
    for (const file of files) {
      const tally = tallies.get(file.name);
      if (!tally) continue;
      progress.begin(`importing ${file.name}`, tally.lines);
      for (const { picks } of file.passes ?? [{ picks: () => true }]) {
        await inBatches(linesOf(file, picks), async (lines) => {
          for (const outcome of await file.write(job, lines)) tally[outcome]++;
          progress.advance(lines.length);
        });
      }
    }
  }

  await writeFiles(stages.users);
  await inBatches(ledger.entries("unlisted"), (entries) =>
    writeUsers(
      job,
      entries.map(([, { id }]) => ({ user_id: id })),
    ),
  );
  await writeFiles(stages.posts);
  progress.begin("linking posts");
  await inBatches(ledger.entries("parent"), (entries) =>
    sumReplies(
      job,
      entries.map(([name]) => name),
    ),
  );
  await inBatches(ledger.entries("source"), (entries) =>
    outdateFeeds(
      job,
      entries.map(([, { source }]) => source),
    ),
  );
  await writeFiles(stages.rest);
  for (const file of dataFiles.filter(({ name, finish }) => finish && tallies.has(name)))
    await inBatches(readLines(input, file, refuseChanged), async (lines) =>
      file.finish?.(lines, importerOf(job)),
    );
}

/** Checks a folder, and then adds to the stack whatever of it the stack lacks. Returns what became of each file's lines. */
export async function importData(target: Target, options: ImportOptions): Promise<Map<string, Tally>> {
  const { folder, progress, warn } = options;
  const input = await openInput(
    folder,
    options.encoding,
    dataFiles.map(({ name }) => name),
  );
  const ledger = await Ledger.open();
  try {
    const job = { ctx: cleaningContext(target), input, ledger };
    const check = { ...job, findings: new Findings(input.files), warn };
    const totals = [...(await checkInput(check, options, progress))].filter(([, lines]) => lines > 0);
    progress.end();
    if (totals.length === 0 && !input.exportedLines)
      throw new Error(`${folder} has no lines to import, in users.jsonl, posts.jsonl or any other file.`);

    const tallies = new Map(
      totals.map(([file, lines]) => [file, { lines, added: 0, present: 0, skipped: 0 }]),
    );
    if (!options.check) await write(job, tallies, paceByBacklog(target, options.maxBacklog), progress);
    return tallies;
  } finally {
    progress.end();
    await ledger.discard();
  }
}
