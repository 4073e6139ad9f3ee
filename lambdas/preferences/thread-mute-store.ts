import { isInForce, setUserRow, type UserRow, type Writer } from "../accounts/profiles/user-rows.ts";
import type { PostId, UserKey } from "../contract/ids.ts";
import type { Context } from "../platform/context.ts";
import { keyFormat } from "../platform/dynamodb/key-format.ts";

/** About three read units' worth, which is all the muted threads of most users. */
const MAX_RANGE_ROWS = 80;

/** A thread is named by its first post, which every reply stores, so deleting a post between them changes nothing. */
export const threadMuteKeys = keyFormat("muted-threads#{user:user}", "{rootId:post}");

export async function setThreadMuted(
  ctx: Context,
  writer: Writer,
  rootId: PostId,
  inForce: boolean,
): Promise<void> {
  const key = threadMuteKeys.keyOf({ user: writer.key, rootId });
  await setUserRow(ctx, writer, key, { kind: "thread-mute", inForce });
}

/** Those of these threads that the user has muted. */
export async function mutedThreadsAmong(
  ctx: Context,
  user: UserKey,
  rootIds: readonly PostId[],
): Promise<Set<PostId>> {
  const sorted = rootIds.toSorted();
  const [oldest, newest] = [sorted.at(0), sorted.at(-1)];
  if (!oldest || !newest) return new Set();
  const pk = threadMuteKeys.partitionOf({ user });
  const range = { pk, between: [oldest, newest], descending: true, limit: MAX_RANGE_ROWS } as const;
  const { items, last = oldest } = await ctx.core.query<UserRow>(range, "strong");
  const unreached = sorted.filter((id) => id < last).map((rootId) => threadMuteKeys.keyOf({ user, rootId }));
  const rows = [...items, ...(await ctx.core.getAll<UserRow>(unreached, "strong"))];
  return new Set(rows.filter(isInForce).map((row) => threadMuteKeys.parse(row).rootId));
}
