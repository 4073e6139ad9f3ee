import { resolve } from "node:path";
import { Argument, Command } from "commander";
import { table } from "../cli/table.ts";
import { type Figure, passes, shown, verdictOn } from "./figures.ts";
import { type ForYouFlags, forYouCommand } from "./for-you/flags.ts";
import { describeMachine } from "./machine.ts";

/** Each is loaded on demand, because some set up AWS clients for their own emulators as they load. */
const suites: Record<string, () => Promise<Figure[]>> = {
  comparison: async () => (await import("./comparison/comparison.ts")).compareDesigns(),
  feed: async () => (await import("./feed/feed.ts")).measureFeed(),
  celebrities: async () => (await import("./feed/celebrities.ts")).measureCelebrities(),
  social: async () => (await import("./feed/social.ts")).measureSocial(),
  quiet: async () => (await import("./quiet.ts")).measureQuietStack(),
  viral: async () => (await import("./viral.ts")).measureViral(),
  choices: async () => (await import("./choices.ts")).measureChoices(),
  images: async () => (await import("./media/images.ts")).measureImages(),
  videos: async () => (await import("./media/videos.ts")).measureVideos(),
  live: async () => (await import("./live/live.ts")).measureLive(),
  transfer: async () => (await import("./transfer/transfer.ts")).measureTransfer(),
  scaling: async () => (await import("./scaling/scaling.ts")).measureScaling(),
  units: async () => (await import("./cost/measure.ts")).measureUnits(),
  "worst-case": async () => (await import("./worst-case/worst-case.ts")).measureWorstCases(),
  extremes: async () => (await import("./cost/extremes.ts")).workOutExtremes(),
  trends: async () => (await import("./trends/throughput.ts")).measureTrendThroughput(),
  "trend-accuracy": async () => (await import("./trends/accuracy.ts")).measureTrendAccuracy(),
  "trend-week": async () => (await import("./trends/week.ts")).measureTrendWeek(),
  "trend-freshness": async () => (await import("./trends/freshness.ts")).measureTrendFreshness(),
  rising: async () => (await import("./trends/rising.ts")).measureRising(),
};

async function report(suite: string, measure?: () => Promise<Figure[]>): Promise<void> {
  console.log(`${suite}: on emulators, not on AWS. ${describeMachine()}.\n`);
  const figures = (await measure?.()) ?? [];
  const rows = figures.map((figure) => [figure.name, shown(figure.value), verdictOn(figure)]);
  console.log(table([["figure", "value", "target"], ...rows]));
  process.exitCode = figures.every(passes) ? 0 : 1;
}

function reportOnFile(
  command: Command,
  file: string,
  measure: (path: string) => Promise<Figure[]>,
): Promise<void> {
  // npm runs a script in the package's folder, but the path is the caller's.
  const path = resolve(process.env.INIT_CWD ?? "", file);
  return report(command.name(), () => measure(path)).catch(({ message }: Error) =>
    command.error(`error: ${message}`),
  );
}

const forYou = forYouCommand().action(async (file: string, flags: ForYouFlags, command: Command) => {
  const { measureForYou } = await import("./for-you/for-you.ts");
  await reportOnFile(command, file, (path) => measureForYou(path, flags));
});

const search = new Command("search")
  .description("Compare searches with a plain scan of some posts. It needs opensearch.")
  .argument("<file>", "JSON lines, each with author, text and created_at")
  .action(async (file: string, _, command: Command) =>
    reportOnFile(command, file, (await import("./search/search.ts")).measureSearch),
  );

await new Command("npm run bench --")
  .description("Run one benchmark on the emulators, and fail if a figure misses its target.")
  .addArgument(new Argument("[suite]").choices(Object.keys(suites)).default("comparison"))
  .action((suite: string) => report(suite, suites[suite]))
  .addCommand(forYou)
  .addCommand(search)
  .parseAsync();
