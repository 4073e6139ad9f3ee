import type { MemberState } from "../../contract/domain-events.ts";
import type { PostId, UserKey } from "../../contract/ids.ts";
import { digest } from "../../contract/ids.ts";
import type { AggregatedType } from "../../contract/notifications.ts";
import type { Population } from "../../contract/tasks.ts";
import type { Context } from "../../platform/context.ts";
import type { Key, Range } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import { boundsOf, pathOf, type RangePath, shardsFrom } from "../../platform/dynamodb/key-ranges.ts";
import { queryShards } from "../../platform/dynamodb/sharded-query.ts";
import type { Page } from "../../platform/dynamodb/table.ts";

// What a count counts: a post's likes, reposts, votes or live replies. Each is a member, with one row. A post's members are
// spread over eight partitions, in the order of their keys.

export type PostPopulation = Exclude<Population, { of: "followers" | "members" }>;

export interface Member extends MemberState {
  /** A user's key, or any other string whose first characters are evenly distributed. */
  readonly member: string;
}

export interface Membership extends Pick<Member, "member"> {
  readonly population: PostPopulation;
}

/** These fields of a row or a message, and no others. */
export function onlyState({ madeAt, importedAt, choices }: MemberState = {}): MemberState {
  return { madeAt, importedAt, choices };
}

/** The length of the hash that spreads a post's replies over the ranges that are counted. */
const SPREAD_LENGTH = 6;

export function memberOfReply(replyId: PostId): string {
  return digest(replyId, SPREAD_LENGTH) + replyId;
}

export function replyOfMember(member: string): PostId {
  return member.slice(SPREAD_LENGTH) as PostId;
}

export function populationOf(type: AggregatedType, id: PostId): PostPopulation & { of: "likes" | "reposts" } {
  return { of: type === "like" ? "likes" : "reposts", id };
}

const formatOf = <Prefix extends string>(prefix: Prefix) =>
  keyFormat(`${prefix}#{id:post}#{shard}`, "{member}");

export const memberKeys = {
  likes: formatOf("likers"),
  reposts: formatOf("reposters"),
  replies: formatOf("repliers"),
  votes: formatOf("voters"),
};

function partitionOf({ of, id }: PostPopulation, shard: string): string {
  return memberKeys[of].partitionOf({ id, shard });
}

/** `path` has at least one digit. */
export function membersIn(population: PostPopulation, path: RangePath): Range {
  return {
    pk: partitionOf(population, path.charAt(0)),
    between: boundsOf(path),
    only: "sk,madeAt,importedAt,choices",
  };
}

export function memberKey({ population: { of, id }, member }: Membership): Key {
  return memberKeys[of].keyOf({ id, shard: pathOf(member, 1), member });
}

export async function writeMember(
  ctx: Context,
  membership: Membership,
  state: MemberState | undefined,
): Promise<void> {
  const key = memberKey(membership);
  await (state ? ctx.core.put({ ...key, kind: "member", ...onlyState(state) }) : ctx.core.delete(key));
}

/** Undefined for a row of any other kind. */
export function membershipOf(row: Key): Membership | undefined {
  const of = (Object.keys(memberKeys) as PostPopulation["of"][]).find((each) =>
    memberKeys[each].matches(row),
  );
  return of && { population: { of, id: memberKeys[of].parse(row).id }, member: row.sk };
}

export async function listReactors(
  ctx: Context,
  population: PostPopulation & { of: "likes" | "reposts" },
  span: { after?: string; limit: number },
): Promise<Page<Member & { member: UserKey }>> {
  const shards = shardsFrom(span.after);
  const { items, last } = await queryShards<Key & MemberState>(
    ctx.core,
    shards.map((shard) => partitionOf(population, shard)),
    span,
  );
  return { items: items.map(({ sk, choices }) => ({ member: sk as UserKey, choices })), last };
}
