import pMap from "p-map";
import type { StoredAccount } from "../../../../lambdas/accounts/profiles/account.ts";
import { getAccount } from "../../../../lambdas/accounts/profiles/account-store.ts";
import { userKeyOf } from "../../../../lambdas/contract/ids.ts";
import { tableThreadSource } from "../../../../lambdas/engagement/threads/find-roots.ts";
import type { MediaContext } from "../../../../lambdas/media/storage/media-client.ts";
import type { Key } from "../../../../lambdas/platform/dynamodb/expressions.ts";
import { accountRecord } from "../../../../lambdas/records/account.ts";
import { recordOf, records } from "../../../../lambdas/records/all-records.ts";
import { type RecordType, transferOf } from "../../../../lambdas/records/record-type.ts";
import { quoted } from "../../../load/format.ts";
import type { Progress } from "../../../load/progress.ts";
import { operatorContext, type Resources } from "../../../target/context.ts";
import type { StorageClients } from "../../../target/target.ts";
import { dataFiles } from "../files.ts";
import { writeManifest } from "../manifest.ts";
import { waitingOutThrottles } from "../throttles.ts";
import { Folder, type Line } from "./folder.ts";
import { itemsOfUser } from "./items-of-user.ts";
import { lineOfErasure } from "./line-of-user.ts";
import { MediaSaver } from "./media-saver.ts";
import { People } from "./people.ts";
import type { Sources } from "./sources.ts";

/** The table is scanned in this many parts at once, each a page at a time. That is what bounds the memory. */
const SEGMENTS = 4;
const PAGE_ITEMS = 500;

/** Of one page. Their users are looked up together, and each may have an image file open. */
const ITEMS_AT_ONCE = 50;

export interface ExportOptions {
  readonly folder: string;
  /** Only what is held on this user. */
  readonly userId?: string;
  /** Only which accounts have been erased, and when. */
  readonly erasures?: boolean;
  readonly progress: Progress;
}

export interface ExportOutcome {
  readonly lines: Record<string, number>;
  readonly images: number;
  readonly missingImages: number;
  /** How the keys begin of items that this code does not know, and so has left out. */
  readonly unknownKinds: string[];
}

async function pagesToExport(ctx: MediaContext, userId: string | undefined): Promise<AsyncIterator<Key[]>[]> {
  const user = userKeyOf(userId ?? "");
  // For a whole export, this only finds out whether the table can be read, before a folder is made.
  const account = await waitingOutThrottles(() => getAccount(ctx, user, "strong"));
  if (userId === undefined)
    return Array.from({ length: SEGMENTS }, (_, n) => ctx.core.scan<Key>(n, SEGMENTS, PAGE_ITEMS));
  if (!account) throw new Error(`There is no user with the id ${quoted(userId)}.`);
  return [itemsOfUser(ctx, user, PAGE_ITEMS)];
}

/** Writes the source records in a core table, and the images that it names, to a new folder. */
export async function exportData(
  clients: StorageClients,
  resources: Resources,
  { folder: path, userId, erasures, progress }: ExportOptions,
): Promise<ExportOutcome> {
  const ctx = operatorContext(clients, resources);
  const readers = await pagesToExport(ctx, userId);
  const folder = await Folder.create(path);
  const facts = { started_at: new Date().toISOString(), user_id: userId };
  await writeManifest(path, { complete: false, ...facts });
  const images = new MediaSaver(ctx, resources.mediaBucket, path);
  const people = new People(ctx);
  const sources: Sources = {
    user: userId === undefined ? undefined : userKeyOf(userId),
    images,
    threads: tableThreadSource(ctx),
    personOf: (key) => people.get(key),
    saveObject: (key) => images.saveObject(key),
  };
  const unknownKinds = new Set<string>();

  async function linesOf(item: Key, record = recordOf(item)): Promise<Line[]> {
    if (erasures) {
      const line = record === accountRecord && lineOfErasure(item as Key & StoredAccount);
      return line ? [["users", line]] : [];
    }
    if (!record) unknownKinds.add(item.pk.replace(/#.*/s, "#"));
    const lines: Line[] = [];
    for (const file of dataFiles.filter((each) => each.record === record)) {
      const line = await file.lineOf(item, sources);
      if (line) lines.push([file.name, line]);
    }
    return lines;
  }

  async function append(items: Key[], record?: RecordType): Promise<void> {
    const lines = await pMap(items, (item) => linesOf(item, record), { concurrency: ITEMS_AT_ONCE });
    await folder.append(lines.flat());
  }

  async function copyPage(reader: AsyncIterator<Key[]>): Promise<boolean> {
    const page = await reader.next();
    if (page.done) return false;
    await append(page.value);
    progress.advance(page.value.length);
    return true;
  }

  progress.begin("reading items");
  await pMap(readers, async (reader) => {
    while (await waitingOutThrottles(() => copyPage(reader)));
  });
  if (userId === undefined && !erasures && resources.feedTable) {
    for (const record of records)
      await waitingOutThrottles(async () => append((await transferOf(record)?.readAll?.(ctx)) ?? [], record));
  }
  await folder.close();
  await writeManifest(path, { complete: true, ...facts, lines: folder.counts });
  return {
    lines: folder.counts,
    images: images.saved,
    missingImages: images.missing,
    unknownKinds: [...unknownKinds],
  };
}
