import { isDeepStrictEqual } from "node:util";
import type { UserRow, Writer } from "../../accounts/profiles/user-rows.ts";
import { type FeedSource, feedSourceOf, type GroupId, isGroupId, type PostId } from "../../contract/ids.ts";
import { limits } from "../../contract/limits.ts";
import { getGroup } from "../../groups/group-store.ts";
import type { Context } from "../../platform/context.ts";
import { isAbsent, type Key, when } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import { LATEST_LANDING_MS } from "../../platform/dynamodb/ordered-update.ts";
import { ttlAt } from "../../platform/dynamodb/table.ts";
import { Problem, UnprocessedError } from "../../platform/errors.ts";
import { isLive, postsById } from "../store/post.ts";
import { getPosts } from "../store/post-store.ts";

// All the pins of a user or a group are one item, which is changed only from the version that was read. So the limit
// is exact, and a write that lands late is refused.

export interface Pin {
  readonly postId: PostId;
  readonly pinnedAt: number;
}

export interface PinList extends UserRow {
  /** The latest first. */
  readonly pins?: readonly Pin[];
}

export const pinKeys = {
  user: keyFormat("pins#{user:user}", "list"),
  group: keyFormat("group-pins#{group:group}", "list"),
};

/** A change that loses this many races is refused, as on an overload. */
const MAX_ROUNDS = 12;

function keyOf(owner: FeedSource): Key {
  return isGroupId(owner) ? pinKeys.group.keyOf({ group: owner }) : pinKeys.user.keyOf({ user: owner });
}

export async function getPins(ctx: Context, owner: FeedSource): Promise<readonly Pin[]> {
  return (await ctx.core.get<PinList>(keyOf(owner), "strong"))?.pins ?? [];
}

async function changePins(
  ctx: Context,
  writer: Writer,
  owner: FeedSource,
  change: (pins: readonly Pin[]) => Promise<readonly Pin[]>,
): Promise<void> {
  const key = keyOf(owner);
  // A group's pins are the group's, so they hold nothing of the admin who changed them.
  const ownership = isGroupId(owner)
    ? { kind: "group-pins" }
    : { kind: "pins", lastErasure: writer.erasedAt ?? 0 };
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const seen = await ctx.core.get<PinList>(key, "strong");
    // The writer was erased during this request, and these are the pins of their next account.
    if ((seen?.lastErasure ?? 0) > (writer.erasedAt ?? 0)) return;
    const pins = await change(seen?.pins ?? []);
    // The version must move even if the pins do not, so that no earlier change can land afterwards.
    if (round > 0 && isDeepStrictEqual(pins, seen?.pins)) return;
    const version = Math.max(Date.now(), (seen?.version ?? 0) + 1);
    const ending = pins.length === 0 && { state: "ended", ttl: ttlAt(version + LATEST_LANDING_MS) };
    const isUnchanged = seen ? when`#version = ${seen.version}` : isAbsent;
    if (await ctx.core.put({ ...key, ...ownership, ...ending, pins, version }, isUnchanged)) return;
  }
  throw new UnprocessedError("The pins kept changing");
}

/** Drops deleted posts from a full list. Failing that, a group's drops a suspended user's, which no admin can see. */
async function withRoom(ctx: Context, owner: FeedSource, pins: readonly Pin[]): Promise<readonly Pin[]> {
  if (pins.length < limits.pins) return pins;
  const posts = postsById(
    await getPosts(
      ctx,
      pins.map(({ postId }) => postId),
      "strong",
    ),
  );
  const existing = pins.filter(({ postId }) => posts.has(postId) && !posts.get(postId)?.deleted);
  if (existing.length < limits.pins) return existing;
  const hidden = isGroupId(owner) && pins.findLast(({ postId }) => !isLive(posts.get(postId)));
  if (!hidden) throw new Problem("limit_reached", `post_id: at most ${limits.pins} posts can be pinned`);
  return pins.filter((each) => each !== hidden);
}

/** Pins a post to its group, or else to its author's profile. One that is pinned already keeps its place. */
export function pin(ctx: Context, writer: Writer, postId: PostId): Promise<void> {
  const owner = feedSourceOf(postId);
  return changePins(ctx, writer, owner, async (pins) => {
    if (pins.some((each) => each.postId === postId)) return pins;
    const pinnedAt = Math.max(Date.now(), (pins[0]?.pinnedAt ?? 0) + 1);
    return [{ postId, pinnedAt }, ...(await withRoom(ctx, owner, pins))];
  });
}

export function unpin(ctx: Context, writer: Writer, postId: PostId): Promise<void> {
  return changePins(ctx, writer, feedSourceOf(postId), async (pins) =>
    pins.filter((each) => each.postId !== postId),
  );
}

export async function removePinsIfDeleted(ctx: Context, { group }: { group: GroupId }): Promise<void> {
  if ((await getGroup(ctx, group))?.deleted) await ctx.core.delete(keyOf(group));
}
