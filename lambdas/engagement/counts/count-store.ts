import { followersIn } from "../../accounts/graph/follower-store.ts";
import { accountKey } from "../../accounts/profiles/account-store.ts";
import type { MemberState } from "../../contract/domain-events.ts";
import type { UserKey } from "../../contract/ids.ts";
import type { Population } from "../../contract/tasks.ts";
import { groupKeys } from "../../groups/group-store.ts";
import { groupMembersIn } from "../../groups/member-list-store.ts";
import type { Context } from "../../platform/context.ts";
import type { Range } from "../../platform/dynamodb/expressions.ts";
import { allOf, type Condition, isAtMost, type Key, when } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import type { RangePath } from "../../platform/dynamodb/key-ranges.ts";
import type { Consistency } from "../../platform/dynamodb/table.ts";
import { postKey } from "../../posts/store/post-store.ts";
import { type Member, membersIn, onlyState } from "./member-store.ts";
import type { Total } from "./totals.ts";

/** The count of one range of members. The count of the whole is stored on the account, group or post itself. */
export interface RangeCount extends Total {
  /** Rises with each count. It is usually the time of the count, but may be a small number. */
  readonly countVersion?: number;
  /** A split range's count is the sum of its children's. Ranges never merge again. */
  readonly countSplit?: boolean;
  readonly sumDueAt?: number;
  readonly recountDueAt?: number;
}

const FIELDS = [
  "count",
  "countChoices",
  "countRecent",
  "countImported",
  "countHasAuthor",
  "countWriters",
  "countRepliedAt",
  "countVersion",
  "countSplit",
  "sumDueAt",
  "recountDueAt",
] as const;

/** A post carries several counts, so all but its likes have a prefix: `replyCount`, `replyCountVersion` and so on. */
const PREFIXES: Record<Population["of"], string> = {
  followers: "",
  members: "",
  likes: "",
  reposts: "repost",
  replies: "reply",
  votes: "vote",
};

function attributeOf({ of }: Population, path: RangePath, field: keyof RangeCount): string {
  const prefix = path === "" ? PREFIXES[of] : "";
  return prefix ? prefix + field.charAt(0).toUpperCase() + field.slice(1) : field;
}

function attributesFor(population: Population, path: RangePath, change: RangeCount): Record<string, unknown> {
  return Object.fromEntries(
    FIELDS.filter((field) => field in change).map((field) => [
      attributeOf(population, path, field),
      change[field],
    ]),
  );
}

/** Siblings share a partition, so one query sums them, and no partition holds more than eight. */
export const rangeCountKeys = keyFormat("count#{of}#{id}#{parent}", "{path}");

function keyOf(population: Population, path: RangePath): Key {
  if (path !== "") return rangeCountKeys.keyOf({ ...population, parent: path.slice(0, -1), path });
  if (population.of === "members") return groupKeys.keyOf({ group: population.id });
  return population.of === "followers" ? accountKey(population.id) : postKey(population.id);
}

export function rangeCountOf(item: object, population: Population, path: RangePath): RangeCount {
  return Object.fromEntries(
    FIELDS.map((field) => [field, Reflect.get(item, attributeOf(population, path, field))]),
  );
}

export async function getRangeCount(
  ctx: Context,
  population: Population,
  path: RangePath,
  consistency: Consistency = "strong",
): Promise<RangeCount> {
  return rangeCountOf(
    (await ctx.core.get<object>(keyOf(population, path), consistency)) ?? {},
    population,
    path,
  );
}

export async function getChildCounts(
  ctx: Context,
  population: Population,
  path: RangePath,
): Promise<RangeCount[]> {
  return (await ctx.core.query<RangeCount>(rangeCountKeys.rangeOf({ ...population, parent: path }), "strong"))
    .items;
}

function rangeOf(population: Population, path: RangePath): Range {
  if (population.of === "members") return groupMembersIn(population.id, path);
  return population.of === "followers" ? followersIn(population.id, path) : membersIn(population, path);
}

export async function readMembers(
  ctx: Context,
  population: Population,
  path: RangePath,
  limit: number,
): Promise<Member[]> {
  const range = rangeOf(population, path);
  const { items } = await ctx.core.query<Key & MemberState>({ ...range, limit }, "strong");
  return items.map(({ sk, ...state }) => ({ member: sk, ...onlyState(state) }));
}

/** Updates a range's count. It never creates the post, group or account that holds the total. */
function update(
  ctx: Context,
  population: Population,
  path: RangePath,
  change: RangeCount,
  ...conditions: Condition[]
): Promise<unknown> {
  const all = path === "" ? [when`attribute_exists(#pk)`, ...conditions] : conditions;
  return ctx.core.update(keyOf(population, path), {
    set: attributesFor(population, path, change),
    condition: all.length > 0 ? allOf(...all) : undefined,
  });
}

/** False if another count has landed since `seen` was read. */
export async function saveRangeCount(
  ctx: Context,
  population: Population,
  path: RangePath,
  seen: RangeCount,
  change: Total | Pick<RangeCount, "countSplit">,
): Promise<boolean> {
  const version = seen.countVersion ?? 0;
  const isUnchanged = isAtMost(attributeOf(population, path, "countVersion"), version);
  const countVersion = Math.max(Date.now(), version + 1);
  return (await update(ctx, population, path, { ...change, countVersion }, isUnchanged)) !== undefined;
}

/** Saves counts for accounts that have never been counted. Returns true for each that is known to be saved. */
export function trySaveFirstCounts(
  ctx: Context,
  counts: readonly { followee: UserKey; count: number }[],
): Promise<boolean[]> {
  const countVersion = Date.now();
  const changes = counts.map(({ followee, count }) => ({ ...accountKey(followee), count, countVersion }));
  return ctx.core.fillOrSkipAll(changes, "countVersion");
}

export async function saveDueTime(
  ctx: Context,
  population: Population,
  path: RangePath,
  due: Pick<RangeCount, "sumDueAt" | "recountDueAt">,
): Promise<void> {
  await update(ctx, population, path, due);
}
