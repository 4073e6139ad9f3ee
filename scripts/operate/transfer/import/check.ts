import { isGroupId, isPostId } from "../../../../lambdas/contract/ids.ts";
import { getGroups } from "../../../../lambdas/groups/group-store.ts";
import { batchesOf } from "../../../../lambdas/platform/paging/pages.ts";
import { groupIdOf } from "../../../../lambdas/records/transfer/line-fields.ts";
import { count, counted, quoted } from "../../../load/format.ts";
import type { Progress } from "../../../load/progress.ts";
import { type DataFile, dataFiles } from "../files.ts";
import { MANIFEST } from "../manifest.ts";
import { waitingOutThrottles } from "../throttles.ts";
import type { Check } from "./check-lines.ts";
import { checkMedia, type ImageOptions } from "./check-media.ts";
import { describePlace, type Input, readLines } from "./read-lines.ts";

const BATCH_LINES = 500;

async function checkFile(check: Check, file: DataFile, progress: Progress): Promise<number> {
  const { input, ledger, findings } = check;
  await file.survey?.(check, file);
  let total = 0;
  for await (const lines of batchesOf(readLines(input, file, findings.add), BATCH_LINES)) {
    await waitingOutThrottles(() => file.check(check, lines));
    await ledger.save();
    total += lines.length;
    progress.advance(lines.length);
  }
  const most = file.maxLines ?? total;
  if (total > most) findings.add({ file: file.name, cause: `may have at most ${counted(most, "line")}` });
  return total;
}

/** A copy that was cut short at the end of a line, or has lost a file, shows in no other way. */
function requireAllLines({ exportedLines = {} }: Input, totals: ReadonlyMap<string, number>): void {
  for (const [file, exported] of Object.entries(exportedLines)) {
    const found = totals.get(file) ?? 0;
    if (found >= exported) continue;
    throw new Error(
      `Nothing was imported. ${file}.jsonl has ${counted(found, "line")}, but was exported with ${count(exported)}. ` +
        `If you removed lines on purpose, remove ${MANIFEST} too.`,
    );
  }
}

/** An id of Fanfare's may name a post that the stack has, or that is long gone. Any other id must be in the files. */
async function checkReferences({ ledger, findings }: Check): Promise<void> {
  for await (const [name, { field, ...place }] of ledger.entries("reference")) {
    if (isPostId(name) || ledger.get("post", name)) continue;
    const advice = 'If it was deleted, add it with "deleted": true';
    findings.add({ ...place, cause: `${field} ${quoted(name)} is no post_id in posts.jsonl. ${advice}` });
  }
}

/** An export may have missed a group that was made while it ran, and one user's lacks the groups that they have left. */
async function checkGroups({ ctx, input, ledger, findings, warn }: Check): Promise<void> {
  let lacking = 0;
  for await (const entries of batchesOf(ledger.entries("group"), BATCH_LINES)) {
    const unlisted = entries
      .map(([, place]) => place)
      .filter(({ name }) => !ledger.get("id", `groups ${groupIdOf(name)}`));
    const ids = unlisted.map(({ name }) => groupIdOf(name));
    const stored = await waitingOutThrottles(() => getGroups(ctx, ids, "strong"));
    for (const { name, ...place } of unlisted.filter(({ name }) => !stored.has(groupIdOf(name)))) {
      if (input.exportedLines && isGroupId(name)) lacking++;
      else
        findings.add({
          ...place,
          cause: `group_id ${quoted(name)} is neither in groups.jsonl nor in the stack`,
        });
    }
  }
  if (lacking > 0)
    warn(
      `The export names ${counted(lacking, "group")} that neither it nor the stack has. Their lines are skipped.`,
    );
}

async function checkNeeds({ ledger, findings }: Check): Promise<void> {
  for await (const [name, fault] of ledger.entries("needed"))
    if (!ledger.get("provided", name)) findings.add(fault);
}

async function checkRelationLimit({ ledger, findings }: Check): Promise<void> {
  let run = { owner: "", length: 0 };
  for await (const [key, { limit, ...place }] of ledger.entries("relation")) {
    const owner = key.slice(0, key.lastIndexOf(" "));
    run = { owner, length: owner === run.owner ? run.length + 1 : 1 };
    if (run.length === limit + 1)
      findings.add({ ...place, cause: `is one of more than ${count(limit)} by the same user` });
  }
}

/** They are often misspelt ids, such as `annlee` for `AnnLee`. */
async function warnOfUnlisted({ ledger, warn }: Check): Promise<void> {
  const examples: string[] = [];
  let total = 0;
  for await (const [, { id, ...place }] of ledger.entries("unlisted"))
    if (total++ < 3) examples.push(`${quoted(id)} (${describePlace(place)})`);
  if (total === 0) return;
  warn(
    `users.jsonl lacks ${counted(total, "user")} that other files name, such as ${examples.join(", ")}. ` +
      "One whom the stack lacks too gets an account with no profile.",
  );
}

/** Reads every line and image, changes nothing that the stack shows, and throws at any fault. Returns how many lines each file has. */
export async function checkInput(
  check: Check,
  options: ImageOptions,
  progress: Progress,
): Promise<Map<string, number>> {
  progress.begin("checking lines");
  const totals = new Map<string, number>();
  for (const file of dataFiles.filter(({ name }) => check.input.files.includes(name)))
    totals.set(file.name, await checkFile(check, file, progress));
  // A bad line is missing from the ledger, and would make each line that refers to it look bad too.
  check.findings.throwIfAny();
  requireAllLines(check.input, totals);
  for (const checkWhole of [checkReferences, checkGroups, checkNeeds, checkRelationLimit])
    await checkWhole(check);
  check.findings.throwIfAny();
  progress.end();
  await warnOfUnlisted(check);
  await checkMedia(check, options, progress);
  return totals;
}
