import { z } from "zod";
import { userId } from "../contract/fields.ts";
import { createdAtOf } from "../contract/ids.ts";
import { type BookmarkRow, bookmarkKeys, bookmarkList } from "../engagement/reactions/bookmark-store.ts";
import { indexOf } from "./derived-row.ts";
import { isoIfKnown, originalReference, pastTime } from "./transfer/line-fields.ts";
import { userRow } from "./user-row.ts";

/** It is private, so it notifies nobody, and is neither counted nor published. */
export const bookmarkRecord = userRow({
  kind: "bookmark",
  key: bookmarkKeys,
  indexes: [indexOf<BookmarkRow>(bookmarkList)],
  file: {
    name: "bookmarks",
    schema: z.strictObject({ user_id: userId, post_id: originalReference, created_at: pastTime.nullish() }),
    toLine: (row) => ({ post_id: bookmarkKeys.parse(row).postId, created_at: isoIfKnown(row.savedAt) }),
    toRow({ post_id, created_at }, user, importer) {
      const postId = importer.postIdOf(post_id);
      return { ...bookmarkKeys.keyOf({ user, postId }), savedAt: created_at ?? createdAtOf(postId) };
    },
  },
});
