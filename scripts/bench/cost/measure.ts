import { writeFile } from "node:fs/promises";
import type { Measurements, Operations } from "../../cost/units.ts";
import type { Contender } from "../comparison/contender.ts";
import { followOneMore, outlastPromptPosts, pollCursorsOf, pollEach } from "../comparison/everyday.ts";
import { startFanfare } from "../comparison/fanfare.ts";
import { likePosts, publishPosts } from "../comparison/posting.ts";
import { readAfterAbsence, readForADay, warmUp } from "../comparison/reading.ts";
import { follows, likes, posts, readers, returningReaders } from "../comparison/workload.ts";
import type { Figure } from "../figures.ts";
import { describeMachine } from "../machine.ts";
import { functionGroups } from "../usage.ts";
import { measureWithCache } from "./cache-units.ts";
import { measureDiscovery } from "./discovery-units.ts";
import { measureHotKeys } from "./hot-keys.ts";
import { measureBusEvent, measureSockets } from "./live-units.ts";
import { metered, storedBytes, withBody } from "./metering.ts";
import { measureSearchUnits } from "./search-units.ts";
import { measureTrends } from "./trend-units.ts";

async function measureReads(fanfare: Contender): Promise<Operations<"page" | "returning_page" | "poll">> {
  const { stack, as } = fanfare;
  const postedAt = Date.now();
  await warmUp([fanfare]);
  const day = await metered(stack, () => readForADay([fanfare]));
  const returning = await metered(stack, () => readAfterAbsence([fanfare]));

  const [reader = ""] = readers;
  const page = await as(reader).getFeed().page();
  await outlastPromptPosts(postedAt);
  const cursors = await pollCursorsOf(fanfare);
  const polls = await metered(stack, () => pollEach(fanfare, cursors));
  return {
    page: withBody(day.each(day.result[0]?.latencies.length ?? 0, functionGroups.feeds), page),
    returning_page: withBody(returning.each(returningReaders.length, functionGroups.feeds), page),
    poll: withBody(polls.each(readers.length, functionGroups.feeds), polls.result[0]),
  };
}

async function measure(fanfare: Contender): Promise<Omit<Measurements, "made_by">> {
  const { stack } = fanfare;
  const [core, feed] = [() => storedBytes(stack, "CoreTableName"), () => storedBytes(stack, "FeedTableName")];
  const imported = { core: await core(), feed: await feed() };
  const posting = await metered(stack, () => publishPosts(fanfare));
  const posted = { core: await core(), feed: await feed() };
  const liking = await metered(stack, () => likePosts(fanfare, posting.result.postIds));
  const liked = await core();

  const isFanOut = functionGroups.fanOut;
  const post = posting.each(posts.length, (name) => functionGroups.feeds(name) && !isFanOut(name));
  const operations = {
    post: withBody(post, await fanfare.as("loner").getPost(posting.result.postIds[0] ?? "")),
    // Each author posted once, so each follow was served once.
    follower: posting.eachOfFunctions(follows.length, isFanOut),
    like: liking.each(likes.length, functionGroups.feeds),
    ...(await measureReads(fanfare)),
    follow: (await metered(stack, () => followOneMore(fanfare))).each(readers.length, functionGroups.feeds),
  };
  const trends = await measureTrends(fanfare);
  const hot_keys = await measureHotKeys(fanfare);
  // Last, since an open socket adds to what a post costs.
  const sockets = await measureSockets(fanfare);
  const cached = await measureWithCache();
  return {
    ecpus_per_page: cached.ecpus_per_page,
    operations: {
      ...operations,
      ...trends.operations,
      ...cached.operations,
      ...sockets.operations,
      ...(await measureDiscovery()),
      ...(await measureSearchUnits()),
      bus_event: await measureBusEvent(),
    },
    trend_seconds: trends.trend_seconds,
    hot_keys,
    stored_bytes: {
      follow: imported.core / follows.length,
      post: (posted.core - imported.core) / posts.length,
      like: (liked - posted.core) / likes.length,
      follower: (posted.feed - imported.feed) / follows.length,
      socket: sockets.socketBytes,
      trend_post: trends.bytesPerPost,
    },
  };
}

/** Meters each kind of operation on the comparison's workload, and rewrites the file that `fanfare cost` reads. */
export async function measureUnits(): Promise<Figure[]> {
  const fanfare = await startFanfare();
  const measured = await measure(fanfare);
  await fanfare.stack.stop();

  const made_by = `npm run bench -- units, on the local stack's emulators and ${describeMachine()}`;
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === "number" ? Number(value.toPrecision(4)) : value;
  await writeFile(
    new URL("../../cost/measured.json", import.meta.url),
    `${JSON.stringify({ made_by, ...measured }, rounded, 2)}\n`,
  );
  return Object.entries(measured.operations).flatMap(([operation, units]) => [
    { name: `${operation}: read units`, value: units.read_units },
    { name: `${operation}: write units`, value: units.write_units },
  ]);
}
