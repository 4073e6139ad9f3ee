import { loadavg } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { Command } from "commander";
import { packageRoot } from "../../../lib/package-root.ts";
import { table } from "../../cli/table.ts";
import { shown } from "../figures.ts";
import { describeMachine } from "../machine.ts";
import { type Replayed, startCheckout } from "./checkout.ts";

const measures: Record<string, (run: Replayed) => number> = {
  seconds: (run) => run.seconds,
  "of which for follows": (run) => run.summary.seconds.follows ?? Number.NaN,
  "seconds of CPU": (run) => run.cpuSeconds,
  "background DynamoDB calls": (run) => run.usage.background.calls,
  "their read units": (run) => run.usage.background.read_units,
  "their write units": (run) => run.usage.background.write_units,
};

/** What a replay must come to, however fast. */
function outcomeOf({ summary: { posts, follows, set_aside, feeds, trending } }: Replayed): object {
  return { posts, follows, set_aside, feeds, tags: trending.map(({ tag, posts }) => [tag, posts]) };
}

async function replayOn(checkout: string, args: readonly string[]): Promise<Replayed> {
  const stack = await startCheckout(checkout);
  return stack.replay(args).finally(stack.stop);
}

async function compare(other: string, args: string[], { inTurn }: { inTurn?: true }): Promise<void> {
  console.log(`On emulators, not on AWS. ${describeMachine()}.\n`);
  const runs = inTurn
    ? ([await replayOn(other, args), await replayOn(packageRoot, args)] as const)
    : await Promise.all([replayOn(other, args), replayOn(packageRoot, args)]);
  const rows = Object.entries(measures).map(([name, of]) => {
    const [before, now] = [of(runs[0]), of(runs[1])];
    return [name, shown(before), shown(now), shown(before / now)];
  });
  console.log(table([["", "the other", "this one", "ratio"], ...rows]));
  console.log(`\nLoad over the last 1, 5 and 15 minutes: ${loadavg().map(shown).join(", ")}.`);
  const [expected, found] = runs.map(outcomeOf);
  const agree = isDeepStrictEqual(expected, found);
  console.log(agree ? "Both came to:" : `The other came to:\n${JSON.stringify(expected)}\nbut this one to:`);
  console.log(JSON.stringify(found));
  process.exitCode = agree ? 0 : 1;
}

await new Command("npm run bench:replay --")
  .description("Replay the same files on another checkout and on this one, at the same moment.")
  .argument("<checkout>", "the other checkout, built")
  .argument("<arguments...>", "for `fanfare replay`")
  .option("--in-turn", "run the other first, and then this one")
  .passThroughOptions()
  .action(compare)
  .parseAsync();
