import { setTimeout as sleep } from "node:timers/promises";
import type { Operations, Units } from "../../cost/units.ts";
import { noProgress } from "../../load/progress.ts";
import { startLocalStack } from "../../local/stack.ts";
import { connect } from "../../target/target.ts";
import { Lab } from "../feed/lab.ts";
import { fullWalk } from "../for-you/full-walk.ts";
import { importCut, loggedUserId } from "../for-you/through-api.ts";
import { metered, withBody } from "./metering.ts";

const REPEATS = 10;

/** Longer than a container holds anything of a small community's, so that each page pays for all its reads. */
const APART_MS = 1100;

/** The pages of a reader whose walk reaches its bounds, on a stack of their own. */
export async function measureDiscovery(): Promise<Operations<"for_you_page" | "explore_page">> {
  const stack = await startLocalStack();
  try {
    const lab = new Lab(stack, await connect({ url: stack.url }));
    const cut = fullWalk();
    await importCut(lab, cut, noProgress);
    const ask = (path: string) => lab.list(loggedUserId(cut.readers[0]?.user ?? 0), path);

    async function unitsOf(path: string): Promise<Units> {
      const { body } = await ask(path);
      const pages = await metered(stack, async () => {
        for (let n = 0; n < REPEATS; n++) await sleep(APART_MS).then(() => ask(path));
      });
      return withBody(
        pages.each(REPEATS, (name) => name === "feed-api"),
        body,
      );
    }
    return { for_you_page: await unitsOf("/v1/feed/for-you"), explore_page: await unitsOf("/v1/explore") };
  } finally {
    await stack.stop();
  }
}
