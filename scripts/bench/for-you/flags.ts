import { Command, InvalidArgumentError, Option } from "commander";
import { type WalkParameters, walkParameters } from "../../../lambdas/feed/for-you/parameters.ts";
import { byField, encodingOption, type InputFlags, zoneOf } from "../../cli/input-flags.ts";
import { numberFrom } from "../../cli/options.ts";
import { logColumns } from "./read-log.ts";

export interface ForYouFlags
  extends Pick<InputFlags, "column" | "encoding" | "foldIds" | "skipBadRows" | "timeFormat" | "zone"> {
  readonly cut?: number[];
  readonly hours?: number;
  readonly readers: number;
  readonly inMemory?: true;
  readonly parameter?: Partial<WalkParameters>;
}

function addCut(text: string, earlier: number[] = []): number[] {
  return [...earlier, numberFrom(0, 100_000, "number")(text)];
}

function addParameter(text: string, earlier?: Partial<WalkParameters>): Partial<WalkParameters> {
  const [name = "", value = ""] = text.split("=");
  const names = Object.keys(walkParameters);
  if (names.includes(name)) return { ...earlier, [name]: numberFrom(0, 1e6, "number")(value) };
  throw new InvalidArgumentError(`It must be NAME=NUMBER, where NAME is one of ${names.join(", ")}.`);
}

export function forYouCommand(): Command {
  return new Command("for-you")
    .description("Measure For You on a log of who shared or liked what, and when.")
    .argument("<file>", "CSV or JSON rows, each with a user, a post and a time")
    .option(
      "--cut <days>",
      "where to cut, from the first row; repeatable, and the last goes through the API",
      addCut,
    )
    .option(
      "--hours <n>",
      "how long after a cut a like counts; by default about 6",
      numberFrom(0.001, 1e6, "number"),
    )
    .option("--readers <n>", "the most readers to ask", numberFrom(1, 1e6, "whole number"), 1000)
    .option("--in-memory", "start no stack, and run only the ranking rules")
    .addOption(
      new Option("--parameter <name=value>", "try another value, in memory; repeatable")
        .argParser(addParameter)
        .implies({ inMemory: true }),
    )
    .optionsGroup("Reading the file:")
    .option(
      "--column <field=name>",
      "the column of user, post or created_at; repeatable",
      byField("NAME", Object.keys(logColumns)),
    )
    .option("--fold-ids", "read user ids in lower case, and without a leading @")
    .option("--skip-bad-rows", "leave out and count the rows that cannot be read")
    .option("--zone <zone>", "the zone of times that name none", zoneOf)
    .option("--time-format <format>", "seconds, milliseconds, or a pattern such as 'd/M/yyyy H:mm'")
    .addOption(encodingOption());
}
