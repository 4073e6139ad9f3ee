import { limits } from "../../../lambdas/contract/limits.ts";
import { quoted } from "../../load/format.ts";
import type { Columns } from "../../load/input/columns.ts";
import { Finding, message, Refusal } from "../../load/input/errors.ts";
import { idOf, userIdOf } from "../../load/input/fields.ts";
import type { Content } from "../../load/input/row.ts";
import { type FileOptions, readRows } from "../../load/input/rows.ts";
import { type TimeOptions, timeOf } from "../../load/input/times.ts";

export const logColumns = {
  user: {
    required: true,
    ranks: [
      "user_id",
      "user",
      "liker liker_id account account_id actor actor_id uid username screen_name did",
    ],
  },
  post: {
    required: true,
    ranks: [
      "post_id",
      "post link",
      "link_id url item item_id tweet_id status_id cascade cascade_id subject uri",
    ],
  },
  // A column that is named for its unit may count from any moment.
  seconds: { ranks: ["seconds", "second secs"] },
  milliseconds: { ranks: ["milliseconds", "ms millis"] },
  created_at: { ranks: ["created_at", "timestamp time date datetime created liked_at shared_at ts epoch"] },
} as const satisfies Columns<string>;

export type LogOptions = FileOptions & TimeOptions;

/** One row of a log. */
export interface Share {
  readonly user: string;
  readonly post: string;
  readonly at: number;
}

type Values = Content<keyof typeof logColumns>["values"];

const NUMBER = /^\d+([.,]\d+)?$/;
/** Such as `4,608` or `4.608`, which may be four seconds or over an hour. */
const MAYBE_GROUPED = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** A time in a column that is named for its unit. */
function offsetOf(unit: string, value: string): number {
  if (!NUMBER.test(value))
    throw new Refusal(message("badValue", unit, `${quoted(value)} is not a plain number of 0 or more`, true));
  if (MAYBE_GROUPED.test(value))
    throw new Refusal({
      ...message(
        "badValue",
        unit,
        `${quoted(value)} may have a fraction, or its digits may be grouped`,
        true,
      ),
      advice: [`if it is a fraction, pass --time-format ${unit}`, "save the numbers without grouping"],
    });
  return timeOf(value, { timeFormat: unit });
}

function timeIn(values: Values, options: LogOptions): number {
  const field = (["created_at", "seconds", "milliseconds"] as const).find((each) => each in values);
  if (!field)
    throw new Refusal({ ...message("noTime"), advice: ["name its column with --column created_at=NAME"] });
  const value = values[field]?.trim() ?? "";
  if (value === "") throw new Refusal(message("badValue", field, "is empty", true));
  return field === "created_at" || options.timeFormat ? timeOf(value, options) : offsetOf(field, value);
}

/** A link may be longer than an id may. */
function postIn({ post = "" }: Values): string {
  return post.trim().length > limits.userIdLength ? post.trim() : idOf("post", post);
}

/** Every field of a log is needed, and differs from row to row. So some of the usual advice does not apply. */
function withoutIdleAdvice({ reason, place }: Finding): Finding {
  const advice = reason.advice.filter((each) => !/--fill|^ignore the field/.test(each));
  return new Finding({ ...reason, advice }, place);
}

const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** A log's shares, oldest first, with only the first of a user's shares of one post. The rows may be in any order. */
export async function readLog(file: string, options: LogOptions): Promise<Share[]> {
  const convert = ({ values }: { values: Values }): Share => ({
    user: userIdOf("user", values.user, options.foldIds),
    post: postIn(values),
    at: timeIn(values, options),
  });
  const firsts = new Map<string, Share>();
  try {
    for await (const share of readRows(file, { columns: logColumns, translators: [], convert }, options)) {
      const key = JSON.stringify([share.user, share.post]);
      if (share.at < (firsts.get(key)?.at ?? Number.POSITIVE_INFINITY)) firsts.set(key, share);
    }
  } catch (error) {
    throw error instanceof Finding ? withoutIdleAdvice(error) : error;
  }
  if (firsts.size === 0) throw new Finding(message("noRows"), { file });
  return [...firsts.values()].sort((a, b) => a.at - b.at || byText(a.post, b.post) || byText(a.user, b.user));
}
