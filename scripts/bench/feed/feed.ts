import { type Figure, millisecondsOf, percentile } from "../figures.ts";
import { deliveries, plainPage, quietReader, rankedPages } from "./budgets.ts";
import { groupPages, groupPosts } from "./group-budgets.ts";
import { Lab } from "./lab.ts";
import { loneChoices, loneLikes, pageOfChoices } from "./like-budgets.ts";

const PAIRS = 200;
const WARM_UP_PAIRS = 20;

/** The two orders take turns, on the reader that `rankedPages` has set up. */
async function rankingTime(lab: Lab): Promise<Figure[]> {
  const latest: number[] = [];
  const ranked: number[] = [];
  for (let pair = 0; pair < WARM_UP_PAIRS + PAIRS; pair++) {
    latest.push(await millisecondsOf(() => lab.page("picky-reader")));
    ranked.push(await millisecondsOf(() => lab.page("picky-reader", "order=ranked")));
  }
  const median = (times: number[]): number => percentile(times.slice(WARM_UP_PAIRS), 0.5);
  return [
    { name: "chronological page: median ms", value: median(latest) },
    { name: "ranking adds: median ms", value: median(ranked) - median(latest), atMost: 30 },
  ];
}

async function deliveryTime(lab: Lab): Promise<Figure[]> {
  await lab.follow(["friend"], ["poster"]);
  const times: number[] = [];
  for (let n = 0; n < 30; n++) times.push(await lab.timeToDeliver("poster", "friend"));
  return [
    { name: "post to a follower's feed, idle stack: median ms", value: percentile(times, 0.5) },
    {
      name: "post to a follower's feed, idle stack: slowest of 30, ms",
      value: Math.max(...times),
      atMost: 2000,
    },
  ];
}

export function measureFeed(): Promise<Figure[]> {
  return Lab.run({}, async (lab) => {
    const figures: Figure[] = [];
    for (const measure of [
      deliveryTime,
      loneLikes,
      loneChoices,
      plainPage,
      pageOfChoices,
      quietReader,
      deliveries,
      rankedPages,
      rankingTime,
      groupPages,
      groupPosts,
    ]) {
      figures.push(...(await measure(lab)));
    }
    return figures;
  });
}
