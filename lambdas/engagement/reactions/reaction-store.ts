import type { Account } from "../../accounts/profiles/account.ts";
import { idsForBus, type RowIds } from "../../accounts/profiles/row-ids.ts";
import {
  endUserRow,
  isInForce,
  REPEAT_WINDOW_MS,
  setUserRow,
  type UserRow,
  type Writer,
  wasRecentlyUndone,
} from "../../accounts/profiles/user-rows.ts";
import { asKind, newPostId, type PostId, type UserKey } from "../../contract/ids.ts";
import type { Context } from "../../platform/context.ts";
import { type Key, type Range, when } from "../../platform/dynamodb/expressions.ts";
import type { Consistency } from "../../platform/dynamodb/table.ts";
import { idRange } from "../../platform/paging/id-range.ts";
import type { Source } from "../../platform/paging/source.ts";
import { type Interactions, interactionKeys, interactionsPartition } from "./interaction-store.ts";

// The source records of a user's likes and reposts, which are the interactions that other users can see.

type ReactionType = "like" | "repost";

export interface Reaction {
  readonly type: ReactionType;
  readonly user: UserKey;
  readonly postId: PostId;
}

export interface ReactionRow extends UserRow, Pick<RowIds, "likerId"> {
  /** The id of the repost's own post, which feeds deliver. */
  readonly repostId?: PostId;
  /** When it was made. One that is soon made again keeps this time. An imported one has none. */
  readonly madeAt?: number;
  /** The kind of like, if the user named one. */
  readonly reaction?: string;
}

/** How many queries a list of likes makes to get past private rows, and the rows that one read unit holds. */
const PAST_PRIVATE = { queries: 3, rows: 32 };

export const reactionKeys = { like: interactionKeys(""), repost: interactionKeys("~repost") };

const isReaction = (row: Key): boolean => Object.values(reactionKeys).some((keys) => keys.matches(row));

const reactionKey = (reaction: Reaction): Key => reactionKeys[reaction.type].keyOf(reaction);

export function reactionOf(row: Key): Reaction {
  const type = reactionKeys.repost.matches(row) ? "repost" : "like";
  return { type, ...reactionKeys[type].parse(row) };
}

function likedPosts(rows: readonly ReactionRow[]): PostId[] {
  return rows
    .filter((row) => isInForce(row) && reactionKeys.like.matches(row))
    .map((row) => reactionOf(row).postId);
}

/** The like or the repost among a user's interactions with a post, if it is in force. */
export function reactionAmong(interactions: Interactions, type: ReactionType): ReactionRow | undefined {
  return interactions.find((row) => isInForce(row) && reactionKeys[type].matches(row));
}

export async function like(ctx: Context, liker: Account, postId: PostId, reaction?: string): Promise<void> {
  const key = reactionKey({ type: "like", user: liker.key, postId });
  const change = {
    kind: "like",
    inForce: true,
    fields: { reaction, ...idsForBus({ likerId: liker.userId }) },
  } as const;
  const madeAt = Date.now();
  const fields = { ...change.fields, madeAt, endedAt: undefined };
  const isNew = when`attribute_not_exists(#pk) OR #state = ${"ended"} AND (attribute_not_exists(#endedAt) OR #endedAt <= ${madeAt - REPEAT_WINDOW_MS})`;
  const row = await setUserRow<ReactionRow>(ctx, liker, key, { ...change, fields, onlyIf: isNew });
  // A repeated or recently undone like keeps its time. Write it even if it exists, so that a late unlike is refused.
  if (row?.madeAt !== madeAt || !isInForce(row)) await setUserRow(ctx, liker, key, change);
}

/**
 * Ends a reaction. If it caused a notification, its row stays for `REPEAT_WINDOW_MS`; otherwise only for late writes.
 */
async function undoReaction(ctx: Context, writer: Writer, reaction: Reaction): Promise<void> {
  const key = reactionKey(reaction);
  const change = { kind: reaction.type, inForce: false, fields: { likerId: undefined, reaction: undefined } };
  const endedAt = Date.now();
  const row = await setUserRow<ReactionRow>(ctx, writer, key, {
    ...change,
    fields: { ...change.fields, endedAt },
    keptMs: REPEAT_WINDOW_MS,
    onlyIf: when`attribute_exists(#madeAt)`,
  });
  if (row?.madeAt === undefined) await setUserRow(ctx, writer, key, change);
}

export function unlike(ctx: Context, liker: Writer, postId: PostId): Promise<void> {
  return undoReaction(ctx, liker, { type: "like", user: liker.key, postId });
}

/**
 * Returns the repost's id. An attempt that seemed to fail may have landed and been undone, leaving a permanent
 * tombstone for its id. So each attempt uses a new id, unless it finds a repost in force.
 */
export async function startRepostRow(
  ctx: Context,
  reposter: Writer,
  postId: PostId,
  last: ReactionRow | undefined,
): Promise<PostId> {
  const key = reactionKey({ type: "repost", user: reposter.key, postId });
  const isRepeat = last?.madeAt !== undefined && wasRecentlyUndone(last);
  const times = isRepeat
    ? { madeAt: last.madeAt, endedAt: last.endedAt }
    : { madeAt: Date.now(), endedAt: undefined };
  const newRepostId = (): PostId => asKind(newPostId(reposter.key, Date.now()), "repost");
  let repostId = newRepostId();
  await setUserRow<ReactionRow>(ctx, reposter, key, (refusedBy) => {
    const existing = isInForce(refusedBy) ? refusedBy?.repostId : undefined;
    repostId = existing ?? newRepostId();
    return { kind: "repost", inForce: true, fields: { repostId, ...times } };
  });
  return repostId;
}

export function undoRepostRow(ctx: Context, reposter: Writer, postId: PostId): Promise<void> {
  return undoReaction(ctx, reposter, { type: "repost", user: reposter.key, postId });
}

/** Flags a reaction as a repeat, so that unparking it does not make its notification unread again. */
export async function markAsRepeat(ctx: Context, reaction: Reaction, madeAt: number): Promise<void> {
  const condition = when`#madeAt = ${madeAt} AND attribute_not_exists(#endedAt)`;
  await ctx.core.update(reactionKey(reaction), { set: { endedAt: madeAt }, condition });
}

export function endRepostRow(ctx: Context, reaction: Reaction, repostId: PostId): Promise<void> {
  return endUserRow(ctx, reactionKey(reaction), when`#repostId = ${repostId}`);
}

/** The row, if it is in force. */
export async function getReaction(ctx: Context, reaction: Reaction): Promise<ReactionRow | undefined> {
  const row = await ctx.core.get<ReactionRow>(reactionKey(reaction), "strong");
  return isInForce(row) ? row : undefined;
}

/** The rows that exist, those that have ended included. */
export function getReactionRows(ctx: Context, reactions: readonly Reaction[]): Promise<ReactionRow[]> {
  return ctx.core.getAll<ReactionRow>(reactions.map(reactionKey), "strong");
}

/** A user's interactions of every kind with the newest posts, those that have ended included. */
export async function listReactionRows(
  ctx: Context,
  user: UserKey,
  limit: number,
  after?: string,
): Promise<ReactionRow[]> {
  const range = { pk: interactionsPartition(user), descending: true, limit, after };
  return (await ctx.core.query<ReactionRow>(range, "strong")).items;
}

/** Those in force among a user's `limit` likes and reposts of the newest posts. Their private rows take up none of those. */
export async function listReactions(
  ctx: Context,
  liker: UserKey,
  limit: number,
  consistency: Consistency,
): Promise<ReactionRow[]> {
  const rows: ReactionRow[] = [];
  let range: Range = { pk: interactionsPartition(liker), descending: true, limit };
  for (let query = 0; query < PAST_PRIVATE.queries && rows.length < limit; query++) {
    const { items, last } = await ctx.core.query<ReactionRow>(range, consistency);
    rows.push(...items.filter(isReaction));
    if (last === undefined) break;
    range = { ...range, after: last, limit: Math.max(PAST_PRIVATE.rows, 3 * (limit - rows.length)) };
  }
  return rows.slice(0, limit).filter(isInForce);
}

export async function listLikes(ctx: Context, liker: UserKey, limit: number): Promise<PostId[]> {
  return likedPosts(await listReactions(ctx, liker, limit, "eventual"));
}

export function likedPostsSource(ctx: Context, liker: UserKey): Source {
  return {
    async read(span, count) {
      const { items, last } = await ctx.core.query<ReactionRow>(
        idRange(interactionsPartition(liker), span, count),
        "strong",
      );
      // A run that stops at another kind of row goes on with the like of the same post.
      return {
        entries: likedPosts(items).map((id) => ({ id, arrivedAt: 0 })),
        next: last?.replace(/~.*/, "~"),
      };
    },
  };
}
