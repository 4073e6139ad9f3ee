import { isDeepStrictEqual } from "node:util";
import type { UserRow } from "../../accounts/profiles/user-rows.ts";
import type { Activity, EventOf, MemberState, WrittenRow } from "../../contract/domain-events.ts";
import type { UserKey } from "../../contract/ids.ts";
import { inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import type { Key } from "../../platform/dynamodb/expressions.ts";
import { nameOfKey } from "../../platform/dynamodb/expressions.ts";
import { isLive, postsById } from "../../posts/store/post.ts";
import { getPosts } from "../../posts/store/post-store.ts";
import { activitiesOfReaction } from "../notifications/activities.ts";
import { readParked } from "../notifications/parked-store.ts";
import { type Reaction, type ReactionRow, reactionOf } from "../reactions/reaction-store.ts";
import { counts, memberStateOf } from "./counted-rows.ts";
import { type Membership, membershipOf, onlyState, populationOf, replyOfMember } from "./member-store.ts";
import { type CountContext, setMember } from "./recount.ts";

interface Check {
  readonly membership: Membership & WrittenRow;
  /** What its row should hold, or undefined if there should be no row. */
  readonly state: MemberState | undefined;
  /** The activities of its source record. */
  readonly activities: readonly Activity[];
}

function sourceKeyOf({ population: { of, id }, member }: Membership): Key | undefined {
  return of === "replies" ? undefined : counts[of].keys.keyOf({ user: member as UserKey, postId: id });
}

async function readChecks(ctx: Context, written: readonly Check["membership"][]): Promise<Check[]> {
  const keys = written.flatMap((each) => sourceKeyOf(each) ?? []);
  const replyIds = written.flatMap((each) => (sourceKeyOf(each) ? [] : [replyOfMember(each.member)]));
  const [rows, replies] = await Promise.all([
    ctx.core.getAll<UserRow>(keys, "strong"),
    getPosts(ctx, replyIds, "strong").then(postsById),
  ]);
  const byKey = new Map(rows.map((row) => [nameOfKey(row), row]));
  return written.map((membership) => {
    const { of } = membership.population;
    if (of === "replies") {
      const reply = replies.get(replyOfMember(membership.member));
      return { membership, state: isLive(reply) ? {} : undefined, activities: [] };
    }
    const key = sourceKeyOf(membership);
    const row = key && byKey.get(nameOfKey(key));
    return {
      membership,
      state: memberStateOf(counts[of], row),
      activities: row ? activitiesOfReaction(row) : [],
    };
  });
}

function isWrong({ membership, state }: Check): boolean {
  return (
    membership.present !== (state !== undefined) ||
    !isDeepStrictEqual(onlyState(membership), onlyState(state))
  );
}

/** The member rows that disagree with their source records, each with what it should hold. */
export async function wrongMembers(ctx: Context, rows: readonly WrittenRow[]): Promise<Check[]> {
  const written = rows.flatMap((row) => {
    const membership = membershipOf(row);
    return membership ? [{ ...row, ...membership }] : [];
  });
  const wrong = (await readChecks(ctx, written)).filter(isWrong);
  // A member whose activity is parked has no time, which keeps them out of the post's recent actors.
  const untimedActivities = ({ membership, activities }: Check): readonly Activity[] =>
    membership.present && membership.madeAt === undefined ? activities : [];
  const isParked = await readParked(ctx, wrong.flatMap(untimedActivities));
  return wrong
    .map((each) =>
      untimedActivities(each).some(isParked)
        ? { ...each, state: { ...each.state, madeAt: undefined } }
        : each,
    )
    .filter(isWrong);
}

export async function checkMembers(ctx: CountContext, rows: readonly WrittenRow[]): Promise<void> {
  await inParallel(await wrongMembers(ctx, rows), ({ membership, state }) =>
    setMember(ctx, membership, state),
  );
}

/** Counts a user's row. A `state` from its event saves a read; if that is out of date, `checkMembers` corrects it. */
export async function countRow(
  ctx: CountContext,
  { of, user, postId, state }: Omit<EventOf<"counted-row.changed">, "type">,
): Promise<void> {
  const count = counts[of];
  const current =
    state === undefined
      ? memberStateOf(count, await ctx.core.get<UserRow>(count.keys.keyOf({ user, postId }), "strong"))
      : state;
  await setMember(ctx, { population: { of, id: postId }, member: user }, current ?? undefined);
}

export function countReaction(ctx: CountContext, { type, user, postId }: Reaction): Promise<void> {
  return countRow(ctx, { of: populationOf(type, postId).of, user, postId });
}

/** Counts a like or a repost whose activity has been parked. */
export function countParked(ctx: CountContext, row: ReactionRow): Promise<void> {
  const { type, user, postId } = reactionOf(row);
  const { of } = populationOf(type, postId);
  return countRow(ctx, { of, user, postId, state: { ...counts[of].stateOf(row), madeAt: undefined } });
}
