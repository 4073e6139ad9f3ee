import { LRUCache } from "lru-cache";
import type { MemberState } from "../../contract/domain-events.ts";
import type { Population } from "../../contract/tasks.ts";
import type { Context } from "../../platform/context.ts";
import { childrenOf, FAN, pathOf, type RangePath } from "../../platform/dynamodb/key-ranges.ts";
import type { Consistency } from "../../platform/dynamodb/table.ts";
import { debounce, schedule } from "../../platform/messaging/tasks.ts";
import {
  getChildCounts,
  getRangeCount,
  type RangeCount,
  readMembers,
  saveDueTime,
  saveRangeCount,
} from "./count-store.ts";
import { type Membership, writeMember } from "./member-store.ts";
import { totalOfMembers, totalOfRanges } from "./totals.ts";

/** A range with more members is split, which bounds what one recount reads. */
export const MAX_RANGE_SIZE = 512;

/**
 * The least time between two sums of a range. Each sum of a post moves its notification with a put and a delete, so
 * this keeps that to one write a second.
 */
const SUM_INTERVAL_SECONDS = 2;

/**
 * Saves a count, and counts again if another was saved meanwhile. Two attempts with a strong read of the version are
 * enough: whoever beats the second began after the first, and so has counted our change. Callers must still pass the
 * result up, because the winner may be this very call, repeated by the SDK after a lost response.
 */
async function countUntilSaved<Attempt extends { saved: boolean } | undefined>(
  reads: readonly Consistency[],
  attempt: (consistency: Consistency) => Promise<Attempt>,
): Promise<Attempt | undefined> {
  let outcome: Attempt | undefined;
  for (const consistency of reads) {
    outcome = await attempt(consistency);
    if (!outcome || outcome.saved) break;
  }
  return outcome;
}

export interface CountContext extends Context {
  /** The ranges known to be split. They never merge again, so this saves a viral post several reads for each like. */
  readonly splitRanges: LRUCache<string, true>;
}

export function withCounts<Ctx extends Context>(ctx: Ctx): Ctx & CountContext {
  return { ...ctx, splitRanges: new LRUCache({ max: 10_000 }) };
}

/** A post's or a group's members are in eight partitions from the start, so their total is always a sum. */
function isAlwaysSplit(population: Population, path: RangePath): boolean {
  return population.of !== "followers" && path === "";
}

async function getIfUnsplit(
  ctx: CountContext,
  population: Population,
  path: RangePath,
  consistency: Consistency,
): Promise<RangeCount | undefined> {
  const key = `${population.of}#${population.id}#${path}`;
  if (isAlwaysSplit(population, path) || ctx.splitRanges.has(key)) return undefined;
  const rangeCount = await getRangeCount(ctx, population, path, consistency);
  if (!rangeCount.countSplit) return rangeCount;
  ctx.splitRanges.set(key, true);
  return undefined;
}

function recountChildren(ctx: Context, population: Population, path: RangePath): Promise<void> {
  return schedule(
    ctx,
    childrenOf(path).map((child) => ({ type: "count.recount", population, path: child })),
  );
}

/** Returns undefined in the middle of a split, when the sum would be too low. The last child to count sums again. */
async function trySum(
  ctx: Context,
  population: Population,
  path: RangePath,
  seen: RangeCount,
): Promise<{ saved: boolean } | undefined> {
  const children = (await getChildCounts(ctx, population, path)).filter(({ count }) => count !== undefined);
  if (!isAlwaysSplit(population, path) && !(seen.countSplit && children.length === FAN)) return undefined;
  return { saved: await saveRangeCount(ctx, population, path, seen, totalOfRanges(children)) };
}

/** Sums a range now, or queues a delayed sum if it was summed very recently. So larger counts lag more. */
async function sumSoon(ctx: Context, population: Population, path: RangePath): Promise<void> {
  // A stale read can only lose the race to save, and then the task does the sum.
  const seen = await getRangeCount(ctx, population, path, "eventual");
  const { countVersion: summedAt = 0, sumDueAt: dueAt = 0 } = seen;
  const now = Date.now();
  if (dueAt > now) return;
  if (now >= summedAt + SUM_INTERVAL_SECONDS * 1000 && (await trySum(ctx, population, path, seen))?.saved)
    return passUp(ctx, population, path);
  await debounce(
    ctx,
    { type: "count.sum", population, path },
    {
      delaySeconds: SUM_INTERVAL_SECONDS,
      dueAt,
      remember: (at) => saveDueTime(ctx, population, path, { sumDueAt: at }),
    },
  );
}

async function passUp(ctx: Context, population: Population, path: RangePath): Promise<void> {
  if (path !== "") await sumSoon(ctx, population, path.slice(0, -1));
}

/** Counts a range's members, or splits it if they are too many. False if it was split already. */
async function recountIfUnsplit(
  ctx: CountContext,
  population: Population,
  path: RangePath,
): Promise<boolean> {
  // Most ranges are quiet, so try a cheap read of the version first. If it is stale, the save fails and is retried.
  const outcome = await countUntilSaved(["eventual", "strong", "strong"], async (consistency) => {
    const seen = await getIfUnsplit(ctx, population, path, consistency);
    if (!seen) return undefined;
    const members = await readMembers(ctx, population, path, MAX_RANGE_SIZE + 1);
    const splits = members.length > MAX_RANGE_SIZE;
    // Queue the children's counts first, so that no crash leaves a split range without them.
    if (splits) await recountChildren(ctx, population, path);
    const change = splits ? { countSplit: true } : totalOfMembers(population, members);
    return { splits, saved: await saveRangeCount(ctx, population, path, seen, change) };
  });
  if (!outcome) return false;
  await (outcome.splits ? sumSoon : passUp)(ctx, population, path);
  return true;
}

export async function recountAround(
  ctx: CountContext,
  population: Population,
  member: string,
): Promise<void> {
  let depth = 0;
  while (!(await recountIfUnsplit(ctx, population, pathOf(member, depth)))) depth++;
}

/** Adds a member to a post's population, or removes it if `state` is undefined, and recounts. */
export async function setMember(
  ctx: CountContext,
  membership: Membership,
  state: MemberState | undefined,
): Promise<void> {
  await writeMember(ctx, membership, state);
  await recountAround(ctx, membership.population, membership.member);
}

export async function recountRange(
  ctx: CountContext,
  population: Population,
  path: RangePath,
): Promise<void> {
  if (!(await recountIfUnsplit(ctx, population, path))) await recountChildren(ctx, population, path);
}

export async function sumRange(ctx: Context, population: Population, path: RangePath): Promise<void> {
  const outcome = await countUntilSaved(["strong", "strong"], async (consistency) =>
    trySum(ctx, population, path, await getRangeCount(ctx, population, path, consistency)),
  );
  if (outcome) await passUp(ctx, population, path);
}
