import {
  endUserRow,
  isInForce,
  setUserRow,
  type UserRow,
  type Writer,
} from "../../accounts/profiles/user-rows.ts";
import type { PostId, UserKey } from "../../contract/ids.ts";
import { sortableTime } from "../../contract/sortable-time.ts";
import { inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import { writeDerivedRows } from "../../platform/dynamodb/derived-rows.ts";
import { type Key, keysWithout, when } from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import { idRange } from "../../platform/paging/id-range.ts";
import type { Source } from "../../platform/paging/source.ts";
import { type Interactions, interactionKeys } from "./interaction-store.ts";

// A bookmark's source record is sorted by post, like every interaction. A derived row lists it by when it was saved.

export interface BookmarkRow extends UserRow {
  readonly savedAt?: number;
}

export const bookmarkKeys = interactionKeys("~bookmark");

export const bookmarkList = {
  kind: "bookmark-row",
  key: keyFormat("bookmarks#{user:user}", "p_{savedAt:time}{postId:post}"),
  keysOf: (row: BookmarkRow | undefined): Key[] =>
    row && isInForce(row)
      ? [bookmarkList.key.keyOf({ ...bookmarkKeys.parse(row), savedAt: sortableTime(row.savedAt ?? 0) })]
      : [],
  sourceOf: (row: Key): Key => bookmarkKeys.keyOf(bookmarkList.key.parse(row)),
};

/** Bounds the writes of one read of the list. */
const PRUNED_AT_ONCE = 20;

export function isBookmarked(interactions: Interactions): boolean {
  return isInForce(interactions.find(bookmarkKeys.matches));
}

/** Saves a post, or takes that back. One that is saved already keeps its place. */
export async function setBookmark(
  ctx: Context,
  user: Writer,
  postId: PostId,
  inForce: boolean,
): Promise<void> {
  const key = bookmarkKeys.keyOf({ user: user.key, postId });
  const before = await ctx.core.get<BookmarkRow>(key, "strong");
  const savedAt = isInForce(before) ? before?.savedAt : Date.now();
  const after = await setUserRow<BookmarkRow>(ctx, user, key, {
    kind: "bookmark",
    inForce,
    fields: { savedAt },
  });
  // The table's stream does this too, but the user may open their list at once.
  const listed = bookmarkList.keysOf(after);
  await writeDerivedRows(ctx, bookmarkList.kind, listed, keysWithout(bookmarkList.keysOf(before), listed));
}

/** Ends some of a user's bookmarks of deleted posts, so that their list does not pay to pass them again. */
export async function pruneBookmarks(ctx: Context, user: UserKey, deleted: readonly PostId[]): Promise<void> {
  await inParallel(deleted.slice(0, PRUNED_AT_ONCE), (postId) =>
    endUserRow(
      ctx,
      bookmarkKeys.keyOf({ user, postId }),
      when`attribute_exists(#pk) AND attribute_not_exists(#state)`,
    ),
  );
}

export function bookmarksSource(ctx: Context, user: UserKey): Source {
  return {
    async read(span, count) {
      const range = idRange(bookmarkList.key.partitionOf({ user }), span, count);
      const { items, last } = await ctx.core.query<Key>(range, "strong");
      const entries = items.map((row) => ({
        id: bookmarkList.key.parse(row).postId,
        arrivedAt: 0,
        position: row.sk,
      }));
      return { entries, next: last };
    },
  };
}
