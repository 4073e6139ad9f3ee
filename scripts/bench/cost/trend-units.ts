import { setTimeout as sleep } from "node:timers/promises";
import type { Measurements, Operations, Units } from "../../cost/units.ts";
import { generatePosts } from "../../load/generator/posts.ts";
import { sendPosts } from "../../load/replay/send-posts.ts";
import { submissionsOf } from "../../load/replay/submissions.ts";
import type { Contender } from "../comparison/contender.ts";
import { functionGroups } from "../usage.ts";
import { metered, storedBytes, withBody } from "./metering.ts";

/** The highest comes first, so that the others rewrite lists that are full. */
const POSTS_PER_SECOND = [100, 10, 1];
const SECONDS = 30;
const REPEATS = 4;
const HOUR_MS = 3_600_000;
const POSTS_AN_HOUR = 3600;
/** These authors have no followers, so the machine's time goes to the counting. */
const LONERS = { seed: 1, users: 1000, meanFollows: 0, inactiveShare: 0 };
/** Longer than any container keeps a trending list, so that each request reads the table. */
const PAST_CACHE_MS = 1500;

type TrendSecond = Measurements["trend_seconds"][number];

async function measureSecond({ stack, target }: Contender, posts_per_second: number): Promise<TrendSecond> {
  const rows = generatePosts(LONERS, {
    posts: posts_per_second * SECONDS,
    from: 0,
    seconds: SECONDS,
    burst: 1,
  });
  const submissions = submissionsOf(`rate-${posts_per_second}`, rows);
  const { eachOfFunctions } = await metered(stack, () => sendPosts(target, submissions, { speed: 1 }));
  return { posts_per_second, ...eachOfFunctions(SECONDS, functionGroups.trends) };
}

/**
 * Sends an hour of posts from two days ago, so that every size of bucket is built at once. It is an upper bound: it
 * counts their minutes too, and no other hour shares their 6 hours and their day.
 */
async function measureRollUps({ stack, target }: Contender): Promise<{ units: Units; bytes: number }> {
  const from = Date.now() - (Date.now() % HOUR_MS) - 48 * HOUR_MS;
  const rows = generatePosts(LONERS, { posts: POSTS_AN_HOUR, from, seconds: HOUR_MS / 1000, burst: 1 });
  const before = await storedBytes(stack, "BucketTableName");
  const { eachOfFunctions } = await metered(stack, () =>
    sendPosts(target, submissionsOf("earlier", rows), { speed: Number.POSITIVE_INFINITY, shiftMs: 0 }),
  );
  const bytes = (await storedBytes(stack, "BucketTableName")) - before;
  return { units: eachOfFunctions(POSTS_AN_HOUR, functionGroups.trends), bytes: bytes / POSTS_AN_HOUR };
}

export async function measureTrends(fanfare: Contender): Promise<{
  operations: Operations<"trend_list" | "trends_lone_post" | "trend_roll_ups">;
  bytesPerPost: number;
  trend_seconds: TrendSecond[];
}> {
  const { stack } = fanfare;
  const loner = fanfare.as("loner");
  const lone = await metered(stack, async () => {
    for (let post = 0; post < REPEATS; post++) {
      await loner.createPost({ text: "#quiet", geo: { country: "US", city: "Austin" }, category: "tech" });
      await stack.idle();
    }
  });
  const trend_seconds: TrendSecond[] = [];
  for (const rate of POSTS_PER_SECOND) trend_seconds.push(await measureSecond(fanfare, rate));
  const rollUps = await measureRollUps(fanfare);
  const list = await loner.getTrending();
  const lists = await metered(stack, async () => {
    for (let request = 0; request < REPEATS; request++)
      await sleep(PAST_CACHE_MS).then(() => loner.getTrending());
  });
  // A precomputed list queues nothing. What was queued meanwhile is the roll-up's own ticks.
  const perList = { ...lists.each(REPEATS, (name) => name === "trends-api"), queue_requests: 0 };
  return {
    operations: {
      trend_list: withBody(perList, list),
      trends_lone_post: lone.eachOfFunctions(REPEATS, functionGroups.trends),
      trend_roll_ups: rollUps.units,
    },
    bytesPerPost: rollUps.bytes,
    trend_seconds,
  };
}
