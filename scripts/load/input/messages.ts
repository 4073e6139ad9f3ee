import { limits } from "../../../lambdas/contract/limits.ts";
import { count, quoted } from "../format.ts";

/** What is the matter with a file or a row, and each way to resolve it. */
export interface Wording {
  readonly cause: string;
  readonly advice: readonly string[];
}

const MAX_NAMES_SHOWN = 30;
const SKIP = "leave such rows out with --skip-bad-rows";

function says(cause: string, ...advice: (string | false)[]): Wording {
  return { cause, advice: advice.filter((each) => each !== false) };
}

function listed(names: readonly string[]): string {
  const shown = names.slice(0, MAX_NAMES_SHOWN).map((name) => quoted(name));
  const rest = names.length - shown.length;
  return shown.join(", ") + (rest > 0 ? ` and ${count(rest)} more` : "");
}

const choices = (fields: readonly string[], name: string): string =>
  fields.map((field) => `--column ${field}=${name}`).join(" ");
const ignore = (field: string, required: boolean): string | false =>
  !required && `ignore the field with --column ${field}=`;
const fill = ([field, ...others]: readonly string[]): string | false =>
  others.length === 0 && field !== "text" && `give all rows one with --fill ${field}=VALUE`;
const time = (value: string): string => `created_at ${quoted(value)}`;

/** Every message about a file. A test follows each piece of advice, and fails for one that it has no case for. */
export const messages = {
  noFile: () => says("does not exist", "check its path"),
  notAFile: () =>
    says("is not a regular file, and so cannot be checked whole and then read again", "save it as one"),
  packed: (format: string) =>
    says(`is a ${format} archive`, "unpack it, and name the file that has the rows"),
  binary: (format: string) => says(`is in the ${format} format`, "save its rows as CSV or JSON"),
  repository: () =>
    says("is a Bluesky repository", "save its records as JSON, as com.atproto.repo.listRecords gives them"),
  brokenGzip: (cause: string) => says(`is a damaged gzip file: ${cause}`, "fetch or compress it again"),
  notText: (encoding: string, flag: string) =>
    says(
      `is not text in ${encoding}`,
      `name its encoding, such as ${flag} windows-1252`,
      `${flag} utf-16le`,
      `save it in ${encoding}`,
    ),
  longRow: (max: number) => says(`is longer than ${count(max)} characters`, "shorten or remove that row"),
  noRows: () => says("has no rows, or only rows that were left out", "check that it was saved whole"),

  noHeader: (fields: readonly string[], cells: readonly string[], example: string) =>
    says(
      `has no column for ${fields.join(" or ")}. Its first row is ${listed(cells)}`,
      `if those are the columns' names, choose with ${choices(fields, "NAME")}`,
      `if the file has no header, count from 1 with ${choices(fields, "#N")}`,
      `add a first line such as ${example}`,
    ),
  noColumn: (fields: readonly string[], names: readonly string[]) =>
    says(
      `has no ${fields.join(" or ")} column. Its columns are ${listed(names)}`,
      `choose with ${choices(fields, "NAME")}`,
      fill(fields),
    ),
  oneAccount: (field: string) =>
    says(
      `has no ${field} column, since it is the export of one account`,
      `name that account with --fill ${field}=ID`,
    ),
  secondHeader: () =>
    says(
      "is the header of a Mastodon export, which has no follower column",
      "remove the header above it, and name the account with --fill follower=ID",
    ),
  unknownColumn: (field: string, name: string, names: readonly string[]) =>
    says(
      `has no column ${quoted(name)}. Its columns are ${listed(names)}`,
      `choose with --column ${field}=NAME`,
    ),
  ambiguousColumns: (field: string, names: readonly string[]) =>
    says(
      `${field} could be ${names.map((name) => quoted(name)).join(" or ")}, which differ`,
      new Set(names).size === names.length && `choose with --column ${field}=NAME`,
      "rename one",
    ),
  strayQuote: () =>
    says("has a quote that is never closed", 'put the field in quotes, and write each " inside as ""'),
  manyFields: (found: number, width: number, delimiter: string) =>
    says(
      `has ${found} fields, but the header has ${width}`,
      `put quotes around a field that holds ${JSON.stringify(delimiter)}`,
      SKIP,
    ),
  fewFields: (field: string, found: number, width: number) =>
    says(`ends before its ${field}: it has ${found} of the ${width} fields`, "complete it", SKIP),

  notJson: (cause: string, rowLine?: number) =>
    says(
      `is not JSON${rowLine ? `, in what began on line ${rowLine}` : ""}: ${cause}`,
      "mend it; JSON has no comments, and no comma before a closing bracket",
    ),
  cutShort: () => says("begins JSON that the file ends in the middle of", "complete or remove it"),
  notAnObject: () => says("is not a JSON object", "write each row as one", SKIP),
  lostKey: (field: string) => says(`has no ${field}, though rows above it have`, "add one", SKIP),
  buriedRows: (path: string) =>
    says(`has its rows in ${quoted(path)}, too deep to be read`, "save that list as a file of its own"),
  notAValue: (field: string, required: boolean) =>
    says(
      `${field} must be a string or a number`,
      `choose another with --column ${field}=NAME`,
      ignore(field, required),
    ),

  badValue: (field: string, cause: string, required: boolean) =>
    says(`${field}: ${cause}`, "mend it", ignore(field, required), SKIP),
  roundedId: (field: string, id: string, required: boolean) =>
    says(
      `${field} ${quoted(id)} is a rounded number, so two ids may have become one`,
      "export the column as text",
      ignore(field, required),
    ),
  groupedId: (field: string, id: string, required: boolean) =>
    says(
      `${field} ${quoted(id)} is a number with its digits grouped`,
      "export the column as text",
      ignore(field, required),
    ),
  cityAlone: () =>
    says(
      "has a city but no country",
      "give all rows one with --fill country=CODE",
      "ignore cities with --column city=",
    ),

  unknownGroup: (group: string) =>
    says(
      `is in the group ${quoted(group)}, which no file of members has`,
      "give the group a row in that file",
      "if the column means something else, ignore it with --column group_id=",
    ),
  visibilityInGroup: (value: string) =>
    says(
      `is in a group, which decides who sees it, but its visibility is ${quoted(value)}`,
      "leave the visibility empty",
      SKIP,
    ),
  noAccess: (group: string) =>
    says(
      `is the first row of the group ${quoted(group)}, but has no access`,
      "write open, closed or secret under access",
      "give all groups one with --fill access=VALUE",
    ),
  twoAccesses: (group: string, earlier: string) =>
    says(
      `has another access than an earlier row, by which ${quoted(group)} is ${earlier}`,
      "make them agree",
    ),
  needlessRequest: (access: string) =>
    says(
      `has the role requested, but its group is ${access}, and takes no requests`,
      "give it another role",
      SKIP,
    ),
  noMember: (group: string) =>
    says(`has no member of the group ${quoted(group)} who could create it`, "add its owner"),

  noTime: () =>
    says(
      "has no created_at",
      "name its column with --column created_at=NAME",
      "do without times, with --time now --speed max",
    ),
  disorder: () =>
    says("is over a minute older than a row above it", "sort the rows oldest first", "pass --speed max"),
  unclearUnit: (value: string) =>
    says(
      `${time(value)} is a number of unclear unit`,
      "pass --time-format seconds",
      "--time-format milliseconds",
      "a pattern and a zone, such as --time-format yyyyMMdd --zone UTC",
    ),
  unknownTime: (value: string) =>
    says(
      `${time(value)} is not an ISO 8601 or epoch time`,
      'give its pattern, such as --time-format "d/M/yyyy H:mm"',
      SKIP,
    ),
  otherPattern: (value: string, pattern: string) =>
    says(
      `${time(value)} does not match the pattern ${quoted(pattern)}`,
      "give its own with --time-format PATTERN",
      SKIP,
    ),
  impossibleTime: (value: string) =>
    says(`${time(value)} is not a time on the calendar from 1970 to 9999`, "mend it", SKIP),
  noZone: (value: string) =>
    says(`${time(value)} has no time zone`, "name it, such as --zone UTC", "--zone Europe/Paris"),
  repeatedHour: (value: string, zone: string) =>
    says(
      `${time(value)} came twice in ${zone}, as the clocks went back`,
      "give the offset, such as --zone UTC+2",
    ),

  skipped: (cause: string) => says(`left out, the first for this cause: ${cause}`),
  repost: () => says("left out, as reposts cannot be replayed"),
  protected: () => says("left out, as its author is protected"),
  unknownVisibility: (value: string) =>
    says(
      `is sent for its author alone, since the visibility ${quoted(value)} is unknown`,
      "write public, followers, mentioned or self",
    ),
  ownAudience: () => says("is sent as a post of its own, since a reply in Fanfare has its thread's audience"),
  unlisted: () => says("is unlisted, but is sent as a public post, whose tags count in trends"),
  contentWarning: () =>
    says(`is sent with only the first ${limits.contentWarningLength} characters of its content warning`),
  noText: () => says("left out, having no text"),
  otherEvent: () => says("left out, as another kind of record"),
  markup: (sample: string, markup: string) =>
    says(
      `has ${quoted(sample)}, which is sent as it stands`,
      `read it as markup with --markup ${markup}`,
      "say that it is text with --markup none",
    ),
  cutText: () =>
    says(
      "has only the start of its text, which is sent as it stands",
      "fetch the tweets with tweet_mode=extended",
    ),
  cutLongTweet: () =>
    says(
      "seems to be only the start of a long tweet, and is sent as it stands",
      "put the archive's note-tweet.js in the same folder",
      "fetch the tweets with tweet.fields=note_tweet",
    ),
  cutRetweet: () => says("is a retweet that Twitter cut short, and is sent as it stands"),
  wholeTooLong: () =>
    says(`is sent cut short, since the whole tweet has over ${count(limits.textLength)} characters`),
  twoSpellings: (id: string, other: string, otherFile: string) =>
    says(
      `has ${quoted(id)} and ${otherFile} has ${quoted(other)}, which are two accounts`,
      "spell them alike",
      "make them one with --fold-ids",
    ),
  hiddenCharacter: (id: string, character: string) =>
    says(`has the id ${quoted(id)}, with the invisible character ${character} in it`, "remove it"),
  noSharedAccounts: (author: string, followee: string) =>
    says(
      `has no author that the follows name: it has such as ${quoted(author)}, and they ${quoted(followee)}`,
      "choose the ids that match with --column author=NAME",
    ),
} satisfies Record<string, (...details: never[]) => Wording>;

export type MessageKind = keyof typeof messages;
