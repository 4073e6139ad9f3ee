import { type Command, InvalidArgumentError, Option } from "commander";
import { Info } from "luxon";
import { allColumns } from "../load/input/columns.ts";
import type { Files } from "../load/input/files.ts";
import type { ByField } from "../load/input/layout.ts";
import { MARKUPS, type Markup } from "../load/input/markup.ts";
import type { FileOptions } from "../load/input/rows.ts";
import type { ReplayOptions } from "../load/replay/run.ts";

export interface InputFlags extends Partial<Readonly<Record<`${keyof Files}Encoding`, string>>> {
  readonly follows?: string;
  readonly profiles?: string;
  readonly members?: string;
  readonly encoding: string;
  readonly column?: ByField;
  readonly fill?: ByField;
  readonly markup?: Markup;
  readonly foldIds?: true;
  readonly skipBadRows?: true;
  readonly zone?: string;
  readonly timeFormat?: string;
}

export function byField(
  what: "NAME" | "VALUE",
  fields = Object.keys(allColumns),
): (text: string, earlier?: ByField) => ByField {
  return (text, earlier) => {
    const [, field = "", value = ""] = /^(\w+)=(.*)$/.exec(text) ?? [];
    if (fields.includes(field)) return { ...earlier, [field]: value };
    throw new InvalidArgumentError(`It must be FIELD=${what}, where FIELD is one of ${fields.join(", ")}.`);
  };
}

function encodingOf(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new InvalidArgumentError("It must be an encoding such as utf-8, utf-16le or windows-1252.");
  }
}

export function encodingOption(): Option {
  return new Option("--encoding <name>", "the encoding of the files").argParser(encodingOf).default("utf-8");
}

export function zoneOf(text: string): string {
  const zone = /^[+-]/.test(text) ? `UTC${text}` : text;
  if (Info.normalizeZone(zone).isValid) return zone;
  throw new InvalidArgumentError("It must be UTC, an offset such as +02:00, or a name such as Europe/Paris.");
}

export function addInputFlags(command: Command): Command {
  return command
    .optionsGroup("Reading the files:")
    .option("--follows <file>", "follows to send first, as CSV or JSON")
    .option("--profiles <file>", "names, handles and bios to set first, as CSV or JSON")
    .option("--members <file>", "groups to create first, with a row for each member, as CSV or JSON")
    .option("--column <field=name>", "the column that holds a field; repeatable", byField("NAME"))
    .option("--fill <field=value>", "a field's value in every row; repeatable", byField("VALUE"))
    .addOption(new Option("--markup <kind>", "how the posts' text is written").choices(MARKUPS))
    .option("--fold-ids", "read user ids in lower case, and without a leading @")
    .option("--skip-bad-rows", "leave out and count the rows that cannot be read")
    .option("--zone <zone>", "the zone of times that name none", zoneOf)
    .option("--time-format <format>", "seconds, milliseconds, or a pattern such as 'd/M/yyyy H:mm'")
    .addOption(encodingOption())
    .option("--posts-encoding <name>", "the encoding of the posts, if it differs", encodingOf)
    .option("--follows-encoding <name>", "the same for the follows", encodingOf)
    .option("--profiles-encoding <name>", "the same for the profiles", encodingOf)
    .option("--members-encoding <name>", "the same for the members", encodingOf);
}

export function filesOf(posts: string, flags: InputFlags & Pick<ReplayOptions, "time" | "speed">): Files {
  const { follows, profiles, members, markup, zone, timeFormat } = flags;
  const use = {
    timed: flags.time !== "now",
    paced: Number.isFinite(flags.speed),
    distinctTimes: flags.time === "shift",
  };
  const optionsOf = (part: keyof Files, file: string): FileOptions & { file: string } => ({
    file,
    encoding: flags[`${part}Encoding`] ?? flags.encoding,
    encodingFlag: follows || profiles || members || flags.postsEncoding ? `--${part}-encoding` : "--encoding",
    columns: flags.column ?? {},
    fills: flags.fill,
    foldIds: flags.foldIds,
    skipBadRows: flags.skipBadRows,
  });
  return {
    posts: { ...optionsOf("posts", posts), markup, zone, timeFormat, ...use },
    follows: follows ? optionsOf("follows", follows) : undefined,
    profiles: profiles ? optionsOf("profiles", profiles) : undefined,
    members: members ? optionsOf("members", members) : undefined,
  };
}
