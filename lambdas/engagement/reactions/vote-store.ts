import { isDeepStrictEqual } from "node:util";
import { setUserRow, type UserRow, type Writer } from "../../accounts/profiles/user-rows.ts";
import type { PostId } from "../../contract/ids.ts";
import type { Context } from "../../platform/context.ts";
import type { Poll } from "../../posts/store/post.ts";
import { type Interactions, interactionKeys } from "./interaction-store.ts";

// A user's vote in a poll is one row, so a new vote replaces the last in one write.

interface Ballot {
  /** The indexes of options, in order. A withdrawn vote has none. */
  readonly choices?: readonly number[];
  /** When the choices last changed. An imported vote has no such time. */
  readonly votedAt?: number;
}

export interface VoteRow extends UserRow, Ballot {
  /** The last few that it replaced, oldest first. A count that lags may still hold one of them. */
  readonly replaced?: readonly Ballot[];
}

const REPLACED_KEPT = 3;

export const voteKeys = interactionKeys("~vote");

/** Why these choices are no vote in this poll, if they are not. */
export function faultOfVote(
  poll: Pick<Poll, "options" | "multiple">,
  choices: readonly number[],
): string | undefined {
  if (choices.length > 1 && !poll.multiple) return "must name only one option in this poll";
  const { length } = poll.options;
  return choices.some((index) => index >= length)
    ? `must be from 0 to ${length - 1} in this poll`
    : undefined;
}

/** Replaces a user's vote. With no choices, it withdraws the vote. */
export async function setVote(
  ctx: Context,
  voter: Writer,
  postId: PostId,
  given?: readonly number[],
): Promise<void> {
  const key = voteKeys.keyOf({ user: voter.key, postId });
  const choices = given?.toSorted((one, other) => one - other);
  const last = await ctx.core.get<VoteRow>(key, "strong");
  const { votedAt, replaced } = last ?? {};
  const earlier = last && [...(replaced ?? []), { choices: last.choices, votedAt }].slice(-REPLACED_KEPT);
  // A repeat is written too, so that an earlier vote which lands late is refused.
  const fields = isDeepStrictEqual(choices, last?.choices)
    ? { choices, votedAt, replaced }
    : { choices, votedAt: Date.now(), replaced: earlier };
  await setUserRow(ctx, voter, key, { kind: "vote", inForce: choices !== undefined, fields });
}

/** The user's choices, and those that a count from `countedAt` can hold for them. */
export function choicesAmong(
  interactions: Interactions,
  countedAt: number,
): { current: readonly number[]; counted: readonly number[] } {
  const row: VoteRow | undefined = interactions.find(voteKeys.matches);
  const ballots = row ? [...(row.replaced ?? []), row] : [];
  const counted = ballots.findLast(({ votedAt = 0 }) => votedAt <= countedAt);
  return { current: row?.choices ?? [], counted: counted?.choices ?? [] };
}
