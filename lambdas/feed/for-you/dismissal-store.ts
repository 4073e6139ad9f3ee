import { isInForce, setUserRow, type UserRow, type Writer } from "../../accounts/profiles/user-rows.ts";
import type { PostId, UserKey } from "../../contract/ids.ts";
import type { Context } from "../../platform/context.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";

export const dismissalKeys = keyFormat("dismissals#{user:user}", "{postId:post}");

/** Those of the newest posts lower their authors. About three read units' worth. */
const RECENT_DISMISSALS = 100;

export async function setDismissal(
  ctx: Context,
  writer: Writer,
  postId: PostId,
  inForce: boolean,
): Promise<void> {
  const key = dismissalKeys.keyOf({ user: writer.key, postId });
  await setUserRow(ctx, writer, key, { kind: "dismissal", inForce });
}

export interface Dismissals {
  readonly recent: readonly PostId[];
  /** Which of these posts are dismissed. It reads nothing unless the user has more dismissals than `recent`. */
  among(ids: readonly PostId[]): Promise<PostId[]>;
}

function dismissedIn(rows: readonly UserRow[]): PostId[] {
  return rows.filter(isInForce).map((row) => dismissalKeys.parse(row).postId);
}

/** The reads are strong, because an app often reloads straight after a dismissal. */
export async function readDismissals(ctx: Context, user: UserKey): Promise<Dismissals> {
  const range = { ...dismissalKeys.rangeOf({ user }), descending: true, limit: RECENT_DISMISSALS };
  const { items, last = "" } = await ctx.core.query<UserRow>(range, "strong");
  const recent = dismissedIn(items);
  return {
    recent,
    async among(ids) {
      const older = ids.filter((id) => id < last).map((postId) => dismissalKeys.keyOf({ user, postId }));
      const found = [...recent, ...dismissedIn(await ctx.core.getAll<UserRow>(older, "strong"))];
      return ids.filter((id) => found.includes(id));
    },
  };
}
