import { Argument } from "commander";
import { counted } from "../load/format.ts";
import { untilIdle } from "../load/replay/drain.ts";
import { type Part, parts, rebuild } from "../operate/rebuild.ts";
import { connect } from "../target/target.ts";
import { type AddressFlags, addressOf, stackCommand, timeoutOption } from "./options.ts";

const outcomes: Record<Part, (count: number) => string> = {
  trends: (posts) => `announced ${counted(posts, "post")} again, for trends and hashtag timelines`,
  counts: (tasks) => `queued ${counted(tasks, "task")}, for counts and the other derived rows`,
  feeds: (readers) => `${counted(readers, "reader")} will pull their feed afresh on their next read`,
  search: (indexes) => (indexes > 0 ? "the index is emptied and filled again" : "the stack has no search"),
};

export const rebuildCommand = stackCommand("rebuild")
  .description("Derive trends, counts, feeds or the search index afresh from the core table.")
  .addArgument(new Argument("[parts...]", "what to rebuild").choices(parts).default(parts, "all"))
  .addOption(timeoutOption("how long to wait for a local stack to finish"))
  .action(async (chosen: Part[], flags: AddressFlags & { timeout: number }) => {
    const target = await connect(addressOf(flags));
    for (const part of new Set(chosen))
      console.log(`${part}: ${outcomes[part](await rebuild(target, part))}`);
    if (target.localUrl) await untilIdle(target.localUrl, flags.timeout * 1000);
    console.log(target.localUrl ? "Done." : "The stack does the rest in the background.");
  });
