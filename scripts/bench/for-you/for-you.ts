import { walkParameters } from "../../../lambdas/feed/for-you/parameters.ts";
import { progressBar } from "../../cli/progress-bar.ts";
import { count } from "../../load/format.ts";
import { Lab } from "../feed/lab.ts";
import type { Figure } from "../figures.ts";
import { mostLikedLately, newest, unboundedWalk } from "./baselines.ts";
import {
  type Cut,
  cutLog,
  DAY_MS,
  defaultCuts,
  defaultHorizon,
  ENOUGH_READERS,
  HOUR_MS,
  recallOf,
  sampleOf,
  spanOf,
} from "./cut.ts";
import type { ForYouFlags } from "./flags.ts";
import { forYouInMemory } from "./in-memory.ts";
import { readLog } from "./read-log.ts";
import { askReaders, importCut } from "./through-api.ts";

const decimal = (value: number): string => String(Number(value.toPrecision(4)));

function baselineFigures(cut: Cut, { parameter }: ForYouFlags): { figures: Figure[]; unbounded: number } {
  const unbounded = recallOf(cut.readers, unboundedWalk(cut));
  const inMemory = forYouInMemory(cut, { ...walkParameters, ...parameter });
  const figures = [
    { name: "  recall at 20: newest", value: recallOf(cut.readers, newest(cut)) },
    { name: "  recall at 20: most liked lately", value: recallOf(cut.readers, mostLikedLately(cut)) },
    { name: "  recall at 20: the walk with no bounds", value: unbounded },
    { name: "  recall at 20: For You's rules, in memory", value: recallOf(cut.readers, inMemory) },
  ];
  return { figures, unbounded };
}

function apiFigures(cut: Cut, unbounded: number): Promise<Figure[]> {
  return Lab.run({}, async (lab) => {
    const progress = progressBar();
    // A post with both is in the most lists, so its likes cost the most.
    await importCut(lab, cut, progress, { geo: { country: "US" }, category: "links" });
    const { pages, costs } = await askReaders(lab, cut, progress);
    const recall = recallOf(cut.readers, (user) => pages.get(user) ?? []);
    const share = {
      name: "  the same, as a share of the walk with no bounds",
      value: recall / unbounded,
      atLeast: 0.9,
    };
    return [
      { name: "  recall at 20: For You, through the API", value: recall },
      ...(unbounded > 0 ? [share] : []),
      ...costs,
    ];
  });
}

/** Reports each cut in memory, and the last one through the API as well. */
export async function measureForYou(file: string, flags: ForYouFlags): Promise<Figure[]> {
  let skipped = 0;
  const log = await readLog(file, {
    ...flags,
    columns: flags.column ?? {},
    encodingFlag: "--encoding",
    warn: () => skipped++,
  });
  const days = decimal(spanOf(log) / DAY_MS);
  if (spanOf(log) === 0) throw new Error(`${file}: all its rows have the same time, so it cannot be cut.`);
  const horizon = flags.hours ? flags.hours * HOUR_MS : defaultHorizon(log);
  const hours = decimal(horizon / HOUR_MS);
  const distinct = (field: "user" | "post"): string => count(new Set(log.map((share) => share[field])).size);
  console.log(
    `${count(log.length)} shares of ${distinct("post")} posts by ${distinct("user")} users, over ${days} days.`,
  );
  if (skipped > 0) console.log(`Rows that could not be read, and were left out: ${count(skipped)}.`);
  console.log(
    `A reader has 3 likes before a cut, and within ${hours} hours after it likes a post from before it.\n`,
  );

  const times = flags.cut?.map((day) => day * DAY_MS) ?? defaultCuts(log, horizon);
  const figures: Figure[] = [];
  for (const [n, at] of times.entries()) {
    const name = `cut at ${decimal(at / DAY_MS)} days`;
    const whole = cutLog(log, at, horizon);
    const cut = { ...whole, readers: sampleOf(whole.readers, flags.readers) };
    const isLast = n === times.length - 1;
    if (isLast && cut.readers.length === 0)
      throw new Error(
        `${file}: the ${name} has no reader. Choose a --cut below ${days} or more --hours, or use a larger log.`,
      );
    figures.push({ name: `${name}: readers`, value: cut.readers.length });
    if (cut.readers.length === 0) continue;
    if (cut.readers.length < ENOUGH_READERS)
      console.error(`warning: the ${name} has too few readers to say much.`);
    const baselines = baselineFigures(cut, flags);
    figures.push(...baselines.figures);
    if (isLast && !flags.inMemory) figures.push(...(await apiFigures(cut, baselines.unbounded)));
  }
  return figures;
}
