import { isInForce, type UserRow } from "../../accounts/profiles/user-rows.ts";
import type { EventOf, MemberState } from "../../contract/domain-events.ts";
import { createdAtOf } from "../../contract/ids.ts";
import type { Key } from "../../platform/dynamodb/expressions.ts";
import { type ReactionRow, reactionKeys, reactionOf } from "../reactions/reaction-store.ts";
import { type VoteRow, voteKeys } from "../reactions/vote-store.ts";

/** One user's row that is counted on one post. */
export type CountedRow = Pick<EventOf<"counted-row.changed">, "of" | "user" | "postId">;

/** How one kind of row is counted. */
export interface Count<Row> {
  readonly of: CountedRow["of"];
  readonly keys: {
    keyOf(parts: Omit<CountedRow, "of">): Key;
    parse(key: Key): Omit<CountedRow, "of">;
  };
  /** What a row that is in force adds to the count, beside itself. */
  stateOf(row: Row): MemberState;
}

function timesOf({ madeAt }: ReactionRow, importedAt: number): MemberState {
  return madeAt === undefined ? { importedAt } : { madeAt };
}

export const likeCount: Count<ReactionRow> = {
  of: "likes",
  keys: reactionKeys.like,
  stateOf: (row) => ({
    ...timesOf(row, row.importedMadeAt ?? createdAtOf(reactionOf(row).postId)),
    choices: row.reaction === undefined ? undefined : [row.reaction],
  }),
};

const repostCount: Count<ReactionRow> = {
  of: "reposts",
  keys: reactionKeys.repost,
  stateOf: (row) => timesOf(row, createdAtOf(row.repostId ?? reactionOf(row).postId)),
};

export const voteCount: Count<VoteRow> = {
  of: "votes",
  keys: voteKeys,
  stateOf: ({ choices }) => ({ choices }),
};

export const counts: Record<CountedRow["of"], Count<Key>> = {
  likes: likeCount,
  reposts: repostCount,
  votes: voteCount,
};

/** Undefined for a row that is not to be counted. */
export function memberStateOf<Row extends UserRow>(
  count: Count<Row>,
  row: Row | undefined,
): MemberState | undefined {
  return row && isInForce(row) ? count.stateOf(row) : undefined;
}

export function countEventOf<Row extends UserRow>(
  count: Count<Row>,
  key: Key,
  row: Row | undefined,
): EventOf<"counted-row.changed"> {
  return {
    type: "counted-row.changed",
    of: count.of,
    ...count.keys.parse(key),
    state: memberStateOf(count, row) ?? null,
  };
}
