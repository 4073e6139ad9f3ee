import { z } from "zod";
import { userId } from "../contract/fields.ts";
import { correctExploreRows, exploreKeys, wrongExploreRows } from "../feed/explore/explore-store.ts";
import { dismissalKeys } from "../feed/for-you/dismissal-store.ts";
import { listHistory, scrollKeys, servedKeys } from "../feed/for-you/history-store.ts";
import type { Key } from "../platform/dynamodb/expressions.ts";
import { checkOfWrite } from "./derived-row.ts";
import { pageByPage } from "./erasure-step.ts";
import type { RecordType } from "./record-type.ts";
import { originalReference } from "./transfer/line-fields.ts";
import { userRow } from "./user-row.ts";
/** A post that a user does not want in For You. It is private, so nothing follows from it. */
export const dismissalRecord = userRow({
  kind: "dismissal",
  key: dismissalKeys,
  file: {
    name: "dismissals",
    schema: z.strictObject({ user_id: userId, post_id: originalReference }),
    toLine: (row) => ({ post_id: dismissalKeys.parse(row).postId }),
    toRow: ({ post_id }, user, importer) => dismissalKeys.keyOf({ user, postId: importer.postIdOf(post_id) }),
  },
});

/** What For You has served a user in the last day, and their scrolls. */
export const forYouHistoryRecord: RecordType = {
  kind: "for-you-history",
  table: "feed",
  keys: [servedKeys, scrollKeys],
  erasure: pageByPage<Key>({ list: listHistory, erase: (ctx, rows) => ctx.feed.deleteAll(rows) }),
  transfer: "not exported",
};

/** A popular post's place in one of explore's lists. */
export const exploreRecord: RecordType = {
  kind: "explore",
  keys: [exploreKeys],
  erasure: "goes with another record",
  transfer: "derived",
  changed: (change) => checkOfWrite("explore", change),
  reconciler: {
    correct: correctExploreRows,
    // An absent row is nearly always one that is still to be added, which the relay need not read to find out.
    findWrong: async (ctx, rows) =>
      rows.every(({ present }) => present) ? wrongExploreRows(ctx, rows) : rows,
  },
};
