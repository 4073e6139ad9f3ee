import { walkParameters } from "../../../lambdas/feed/for-you/parameters.ts";
import { noProgress } from "../../load/progress.ts";
import type { Lab } from "../feed/lab.ts";
import type { Figure } from "../figures.ts";
import { type Cut, cutLog, HOUR_MS, recallOf } from "./cut.ts";
import type { Share } from "./read-log.ts";
import { askReaders, importCut } from "./through-api.ts";

const OTHER_POSTS = 45;

/** A log whose one reader takes the walk to its bounds, and gets pages in which every post has another author. */
export function fullWalk(): Cut {
  const { seeds, neighbours } = walkParameters;
  const log: Share[] = [];
  const share = (user: string, post: string): number => log.push({ user, post, at: log.length * 1000 });
  for (let n = 0; n < seeds + OTHER_POSTS; n++) share(`author ${n}`, `post ${n}`);
  for (let n = 0; n < seeds; n++) share("reader", `post ${n}`);
  for (let n = 0; n < neighbours; n++) {
    share(`neighbour ${n}`, `post ${n % seeds}`);
    for (const other of [0, 1, 2]) share(`neighbour ${n}`, `post ${seeds + ((3 * n + other) % OTHER_POSTS)}`);
  }
  // One that more neighbours like than any other, and that the reader goes on to like.
  for (const n of [1, 2, 3]) share(`neighbour ${n}`, `post ${seeds}`);
  const at = log.length * 1000;
  share("reader", `post ${seeds}`);
  return cutLog(log, at, HOUR_MS);
}

export async function discoveryPages(lab: Lab): Promise<Figure[]> {
  const cut = fullWalk();
  await importCut(lab, cut, noProgress);
  const { pages, costs } = await askReaders(lab, cut, noProgress);
  const recall = recallOf(cut.readers, (user) => pages.get(user) ?? []);
  return [{ name: "For You's recall", value: recall, atLeast: 1 }, ...costs];
}
