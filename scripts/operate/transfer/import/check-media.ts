import { pMapIterable } from "p-map";
import { getAccounts } from "../../../../lambdas/accounts/profiles/account-store.ts";
import { isGroupId, type UserKey } from "../../../../lambdas/contract/ids.ts";
import type { CleanedMedia } from "../../../../lambdas/contract/media.ts";
import { getGroups } from "../../../../lambdas/groups/group-store.ts";
import type { MediaPath } from "../../../../lambdas/media/storage/media-paths.ts";
import { holderOf } from "../../../../lambdas/media/storage/media-paths.ts";
import { getReports } from "../../../../lambdas/moderation/report-store.ts";
import { batchesOf } from "../../../../lambdas/platform/paging/pages.ts";
import { getPosts } from "../../../../lambdas/posts/store/post-store.ts";
import { quoted } from "../../../load/format.ts";
import type { Progress } from "../../../load/progress.ts";
import { waitingOutThrottles } from "../throttles.ts";
import type { Check } from "./check-lines.ts";
import type { NotedMedia } from "./ledger.ts";
import { cleanFile, faultOfFiles } from "./media-files.ts";
import { describePlace } from "./read-lines.ts";
import { isErasedSince, takesProfile } from "./write-users.ts";

// Only decoding an image shows that it is good, so the check has each one cleaned, and the import serves that copy.

export interface ImageOptions {
  /** How many images are cleaned at once. */
  readonly cleaners: number;
  readonly skipBadImages?: boolean;
}

type Entry = [MediaPath, NotedMedia];

const BATCH_IMAGES = 100;

/** Those that the import will write. So a second run cleans nothing twice, and what the stack has deleted is not sent to it. */
async function lackedByStack({ ctx, ledger }: Check, entries: readonly Entry[]): Promise<Entry[]> {
  const owners = entries.map(([, { owner }]) => owner);
  const accounts = await getAccounts(ctx, owners.filter((owner) => !isGroupId(owner)) as UserKey[], "strong");
  const groups = await getGroups(ctx, [...new Set(owners.filter(isGroupId))], "strong");
  const postIds = new Set(entries.flatMap(([, { postId }]) => postId ?? []));
  const stored = new Set<string>((await getPosts(ctx, [...postIds], "strong")).map(({ id }) => id));
  const ofReports = entries.filter(([, { place }]) => place.file === "reports");
  const reports = await getReports(ctx, [...new Set(ofReports.map(([path]) => holderOf(path)))]);
  for (const { id } of reports) stored.add(id);
  return entries.filter(([path, { owner, place, postId }]) => {
    if (isGroupId(owner)) return !groups.has(owner);
    const [account, user] = [accounts.get(owner), { erased_at: ledger.get("user", owner)?.erasedAt }];
    if (place.file === "users") return takesProfile(account, user);
    return !stored.has(postId ?? holderOf(path)) && !isErasedSince(account, user);
  });
}

async function* mediaToImport(check: Check): AsyncGenerator<Entry> {
  for await (const entries of batchesOf(check.ledger.entries("image"), BATCH_IMAGES))
    yield* await waitingOutThrottles(() => lackedByStack(check, entries));
}

/** Only its bytes tell that a file is a video, so these faults show once it is cleaned. */
function faultOfKind(
  { ledger }: Check,
  { poster, postId }: NotedMedia,
  { video }: CleanedMedia,
): string | undefined {
  if (!video) return poster && "has a poster, but is not a video";
  return postId && ledger.add("video", postId, {}) && "is a second video, and a post may have one";
}

export async function checkMedia(check: Check, options: ImageOptions, progress: Progress): Promise<void> {
  const { input, ledger, findings } = check;

  async function refuse([path, { place, field, file }]: Entry, cause: string): Promise<void> {
    const fault = { ...place, cause: `${field} ${quoted(file, 200)} ${cause}` };
    if (!options.skipBadImages) return findings.add(fault, "To leave bad images out, add --skip-bad-images.");
    check.warn(`${describePlace(place)}: ${fault.cause}; it is left out`);
    ledger.set("cleaning", path, { outcome: "refused", cause });
    await ledger.save();
  }

  // A missing file is found before any time is spent on cleaning.
  let total = 0;
  for await (const entry of mediaToImport(check)) {
    const cause = await faultOfFiles(input, entry[1]);
    if (cause) await refuse(entry, cause);
    else total++;
  }
  findings.throwIfAny();
  if (total === 0) return;

  async function* withGoodFiles(): AsyncGenerator<Entry> {
    for await (const entry of mediaToImport(check)) if (!ledger.get("cleaning", entry[0])) yield entry;
  }

  async function clean(entry: Entry) {
    return { entry, answer: await waitingOutThrottles(() => cleanFile(check, ...entry)) };
  }

  progress.begin("checking images", total);
  const cleanings = pMapIterable(withGoodFiles(), clean, { concurrency: options.cleaners });
  for await (const { entry, answer } of cleanings) {
    const cause = answer.outcome === "cleaned" ? faultOfKind(check, entry[1], answer) : answer.cause;
    if (cause) await refuse(entry, cause);
    else ledger.set("cleaning", entry[0], answer);
    await ledger.save();
    progress.advance();
  }
  findings.throwIfAny();
}
