import type { UserKey } from "../contract/ids.ts";
import { idsForBus, type RowIds } from "../people/row-ids.ts";
import { setUserRow, type UserRow, type Writer, writerOf } from "../people/user-rows.ts";
import type { Context } from "../platform/context.ts";
import { type Key, removing, when } from "../platform/expressions.ts";
import { type Consistency, type Page, ttlAt } from "../platform/table.ts";

/** `blocker` mirrors another user's block, so that checking one reads only the viewer's own partition. */
export type RelationType = "follow" | "mute" | "block" | "blocker";

export interface Link {
  readonly type: RelationType;
  readonly from: UserKey;
  readonly to: UserKey;
  /** For a follow that is about to be written. */
  readonly ids?: RowIds;
}

export interface Relation extends Link, Pick<UserRow, "version" | "lastErasure"> {
  /**
   * A follow of a private account is `requested` until it is accepted. Any is then `pending` until it is in the
   * followee's list, and then `active`. Other relations only end.
   */
  readonly state?: "requested" | "pending" | "active" | "ended";
  /** When it was last made. It stays on an ended row. A follow has none if an import or release 1 made it. */
  readonly madeAt?: number;
  /** Whether it is a follow that nothing but an import has written. */
  readonly imported?: boolean;
}

type RelationItem = UserRow & Pick<Relation, "state" | "madeAt"> & { readonly kind?: string };

export type FollowState = NonNullable<Relation["state"]>;

export type Restriction = Link & { readonly type: "block" | "mute" };

/** Outlasts every stream and queue, so that a replayed import cannot undo an unfollow. */
const ENDED_FOLLOW_MS = 30 * 86_400_000;

const partitionOf = (user: UserKey): string => `ties#${user}`;

export function relationKey({ type, from, to }: Link): Key {
  return { pk: partitionOf(from), sk: `${type}#${to}` };
}

/** Tells links apart, as the key of a map. */
export const nameOfLink = ({ type, from, to }: Link): string => `${type} ${from} ${to}`;

export function isRelationRow({ pk }: Key): boolean {
  return pk.startsWith(partitionOf(""));
}

export function relationOf(item: Key): Relation {
  const { sk, version, state, lastErasure, madeAt, kind } = item as RelationItem;
  const [type, to = ""] = sk.split("#");
  return {
    type: type as RelationType,
    from: writerOf(item),
    to,
    version,
    state,
    lastErasure,
    madeAt,
    imported: !kind,
  };
}

/** A request is in force, and so counts towards the limit, but it is not a follow. */
export function isFollow(relation: Relation | undefined): boolean {
  return relation?.state === "pending" || relation?.state === "active";
}

export async function getRelation(ctx: Context, link: Link): Promise<Relation | undefined> {
  const item = await ctx.core.get<RelationItem>(relationKey(link), "strong");
  return item && relationOf(item);
}

export async function getRelations(
  ctx: Context,
  links: readonly Link[],
  consistency: Consistency,
): Promise<Relation[]> {
  return (await ctx.core.getAll<RelationItem>(links.map(relationKey), consistency)).map(relationOf);
}

/** In the order of the other user's key, which is also what `after` and `last` hold. */
export async function listRelations(
  ctx: Context,
  from: UserKey,
  type: RelationType,
  { after, limit }: { after?: UserKey; limit?: number } = {},
  consistency: Consistency = "strong",
): Promise<Page<Relation>> {
  const { items, last } = await ctx.core.query<RelationItem>(
    { pk: partitionOf(from), between: [`${type}#`, `${type}#~`], after: after && `${type}#${after}`, limit },
    consistency,
  );
  return { items: items.map(relationOf), last: last?.slice(`${type}#`.length) };
}

export interface RelationRun {
  readonly relations: Relation[];
  /** Whether the link would be among them if it existed. */
  reaches(link: Link): boolean;
}

/** The first of a user's relations: of all types, of mutes, or of blocks in both directions. */
export async function listFirstRelations(
  ctx: Context,
  from: UserKey,
  limit: number,
  prefix?: "mute" | "block",
): Promise<RelationRun> {
  const between = prefix && ([prefix, `${prefix}~`] as const);
  const { items, last } = await ctx.core.query<RelationItem>(
    { pk: partitionOf(from), between, limit },
    "strong",
  );
  return {
    relations: items.map(relationOf),
    reaches: (link) =>
      link.type.startsWith(prefix ?? "") && (last === undefined || relationKey(link).sk <= last),
  };
}

/** Follows and mutes, which sort next to each other. */
export async function listFeedRelations(ctx: Context, from: UserKey): Promise<Relation[]> {
  const range = { pk: partitionOf(from), between: ["follow#", "mute#~"] } as const;
  return (await ctx.core.query<RelationItem>(range, "strong")).items.map(relationOf);
}

export async function setRestriction(
  ctx: Context,
  writer: Writer,
  link: Restriction,
  inForce: boolean,
): Promise<void> {
  const fields = inForce ? { madeAt: Date.now() } : {};
  await setUserRow(ctx, writer, relationKey(link), { kind: link.type, inForce, fields });
}

/** The blocked user's side of a block. */
export async function setBlockerRow(
  ctx: Context,
  blocker: UserKey,
  blocked: UserKey,
  present: boolean,
): Promise<void> {
  const key = relationKey({ type: "blocker", from: blocked, to: blocker });
  await (present ? ctx.core.put({ ...key, kind: "blocker" }) : ctx.core.delete(key));
}

function followAttributes(state: FollowState, version: number): Record<string, unknown> {
  return {
    kind: "follow",
    state,
    version,
    ttl: state === "ended" ? ttlAt(Date.now() + ENDED_FOLLOW_MS) : undefined,
    ...(state === "ended" && removing(["followerId", "followeeId"])),
  };
}

/** Moves a follow on from the version that was `seen`. False if it has changed since. `writer` is for the follower's own act. */
export async function changeFollow(
  ctx: Context,
  seen: Relation,
  state: FollowState,
  writer?: Writer,
): Promise<boolean> {
  const previous = seen.version ?? 0;
  const version = state === "active" ? previous : Math.max(Date.now(), previous + 1);
  const isNew = (seen.state ?? "ended") === "ended" && state !== "ended";
  const item = await ctx.core.update(relationKey(seen), {
    set: {
      ...idsForBus(seen.ids),
      ...followAttributes(state, version),
      ...(isNew && { madeAt: version }),
      ...(writer && { lastErasure: writer.erasedAt ?? 0 }),
    },
    condition: when`attribute_not_exists(#pk) OR #version = ${previous}`,
  });
  return item !== undefined;
}

/** Puts back the version of a follow that an import wrote over, unless there is a later one by now. */
export async function restoreFollow(
  ctx: Context,
  link: Link,
  { version, state, madeAt }: { version: number; state: FollowState; madeAt?: number },
): Promise<void> {
  await ctx.core.update(relationKey(link), {
    set: { ...followAttributes(state === "active" ? "pending" : state, version), madeAt },
    condition: when`#version < ${version}`,
  });
}

/** The rows carry no `kind`, so the relay sees one only where it replaces another: an import does its own upkeep, in bulk. */
export function putImportedFollows(ctx: Context, follows: readonly Relation[]): Promise<void> {
  return ctx.core.putAll(
    follows.map((follow) => ({
      ...relationKey(follow),
      ...idsForBus(follow.ids),
      state: "active",
      version: follow.version,
    })),
  );
}
