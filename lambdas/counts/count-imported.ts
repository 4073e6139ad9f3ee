import type { Population } from "../contract/tasks.ts";
import { groupBy, inParallel } from "../platform/batching.ts";
import type { Context } from "../platform/context.ts";
import { debounce, schedule } from "../platform/tasks.ts";
import { getRangeCount, rememberDue, saveRangeCount } from "./count-store.ts";
import { MAX_RANGE_SIZE } from "./recount.ts";

/** A population whose members have come in bulk. */
export interface Growth {
  readonly population: Population;
  /** Its count before, if it has ever been counted. */
  readonly before: number | undefined;
  readonly added: number;
  /** Whether every one of those is known to have been written just now. */
  readonly isExact: boolean;
}

const expectedOf = ({ before = 0, added }: Growth): number => before + added;
const isSmall = (growth: Growth): boolean => expectedOf(growth) <= MAX_RANGE_SIZE;
const taskFor = ({ population }: Growth) => ({ type: "count.recount", population, path: "" }) as const;

/**
 * The first count ever needs no read: it is the number just added. Whoever else adds or removes a member counts
 * afterwards, so their count either comes later and replaces this one, or came first and has it refused.
 */
async function trySaveFirstCount(ctx: Context, growth: Growth): Promise<boolean> {
  const { population, before, added, isExact } = growth;
  if (before !== undefined || !isExact || !isSmall(growth)) return false;
  return saveRangeCount(ctx, population, "", {}, { count: added });
}

/** The wait grows with the count, so that an import stays linear. */
async function recountLater(ctx: Context, growth: Growth): Promise<void> {
  const { population } = growth;
  await debounce(ctx, taskFor(growth), {
    delaySeconds: Math.min(900, 2 + Math.floor(expectedOf(growth) / 5000)),
    dueAt: (await getRangeCount(ctx, population, "")).recountDueAt,
    remember: (at) => rememberDue(ctx, population, "", { recountDueAt: at }),
  });
}

export async function countImported(ctx: Context, growths: readonly Growth[]): Promise<void> {
  const saved = await inParallel(growths, (growth) => trySaveFirstCount(ctx, growth));
  const bySmallness = groupBy(
    growths.filter((_, n) => !saved[n]),
    isSmall,
  );
  await schedule(ctx, (bySmallness.get(true) ?? []).map(taskFor));
  await inParallel(bySmallness.get(false) ?? [], (growth) => recountLater(ctx, growth));
}
