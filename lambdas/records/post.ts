import { z } from "zod";
import type { WrittenRow } from "../contract/domain-events.ts";
import * as fields from "../contract/fields.ts";
import { authorOf, type PostId } from "../contract/ids.ts";
import { activitiesOfPost } from "../engagement/notifications/activities.ts";
import { reconcileDeletedParents } from "../engagement/threads/reconcile-reply.ts";
import { rootReplyKeys, rootReplyRows, rootReplyRowsOf } from "../engagement/threads/root-reply-store.ts";
import { syncRepliesWithRoots } from "../engagement/threads/sync-roots.ts";
import { threadKeys, threadRows } from "../engagement/threads/thread-store.ts";
import { exploreRowsOf } from "../feed/explore/explore-store.ts";
import type { Key } from "../platform/dynamodb/expressions.ts";
import { syncSomePosts } from "../posts/author-sync/sync-posts.ts";
import { groupPostKeys, groupPostRows, groupRowsOf } from "../posts/groups/group-post-store.ts";
import { syncWithGroups } from "../posts/groups/sync-group-posts.ts";
import { tagKeys } from "../posts/hashtags/hashtag-store.ts";
import { tagRows } from "../posts/hashtags/index-hashtags.ts";
import { claimKeys } from "../posts/store/claim-store.ts";
import {
  listPostsMentioning,
  mentionKeys,
  mentionRows,
  mentionRowsOf,
  redactMentions,
} from "../posts/store/mention-store.ts";
import { postKeys, postOf } from "../posts/store/post-store.ts";
import { derivedRow } from "./derived-row.ts";
import { exploreRecord } from "./discovery.ts";
import { pageByPage } from "./erasure-step.ts";
import { busEventsOfPost } from "./post-bus-events.ts";
import { eventsOfPost, repairsOfPost } from "./post-events.ts";
import type { RecordType } from "./record-type.ts";
import { addMissing } from "./transfer/add-missing.ts";
import { exportedHash } from "./transfer/line-fields.ts";
import { transferFile } from "./transfer/transfer.ts";

function postsOfPresent(
  rows: readonly WrittenRow[],
  keys: { parse(row: Key): { postId: PostId } },
): PostId[] {
  return rows.filter(({ present }) => present).map((row) => keys.parse(row).postId);
}

/** A change of privacy or visibility finds the replies that it concerns by these rows. */
const rootReplyRecord = derivedRow({
  key: rootReplyKeys,
  rows: rootReplyRows,
  afterCheck: (ctx, rows) => syncRepliesWithRoots(ctx, postsOfPresent(rows, rootReplyKeys)),
});

/** A group's timeline. Narrowing or deleting a group finds its posts and replies by these rows too. */
const groupPostRecord = derivedRow({
  key: groupPostKeys,
  rows: groupPostRows,
  afterCheck: (ctx, rows) => syncWithGroups(ctx, postsOfPresent(rows, groupPostKeys)),
});

/** An erasure finds the posts that hold a user's id by these rows. */
const mentionRecord = derivedRow({
  key: mentionKeys,
  rows: mentionRows,
  erasure: pageByPage({ list: listPostsMentioning, erase: redactMentions }),
  afterCheck: (ctx, rows) => redactMentions(ctx, postsOfPresent(rows, mentionKeys)),
});

/** A post, a reply, the post that stands for a repost, or the tombstone of any of them. None is ever deleted outright. */
export const postRecord: RecordType = {
  kind: "post",
  keys: Object.values(postKeys),
  erasure: async (ctx, _, after) => (account) => syncSomePosts(ctx, account, after),
  transfer: {
    files: "in the tools",
    ofUser: { rangesOf: (author) => Object.values(postKeys).map((keys) => keys.rangeOf({ author })) },
  },
  indexes: [
    { record: mentionRecord, keysOf: (item) => mentionRowsOf(postOf(item)) },
    { record: rootReplyRecord, keysOf: (item) => rootReplyRowsOf(postOf(item)) },
    { record: groupPostRecord, keysOf: (item) => groupRowsOf(postOf(item)) },
    { record: exploreRecord, keysOf: (item) => exploreRowsOf(postOf(item)) },
  ],
  notifies: (item) => activitiesOfPost(postOf(item)),
  changed: ({ before, after, at }) =>
    after ? eventsOfPost(before && postOf(before), postOf(after), at) : [],
  repairs: (item) => repairsOfPost(postOf(item)),
  publishes: ({ before, after, at }) =>
    after ? busEventsOfPost(before && postOf(before), postOf(after), at) : [],
};

export const tagRecord = derivedRow({ key: tagKeys, rows: tagRows });

export const threadRecord = derivedRow({
  key: threadKeys,
  rows: threadRows,
  afterCheck: reconcileDeletedParents,
});

const externalIds = transferFile({
  name: "external-ids",
  stage: "before posts",
  schema: z.strictObject({ post_id: fields.postId, hash: exportedHash }),
  lineOf: async (claim: Key & { postId: PostId }) => ({
    post_id: claim.postId,
    hash: claimKeys.id.parse(claim).hash,
  }),
  write: (lines, { ctx }) =>
    addMissing(
      ctx.core,
      lines.map(({ post_id: postId, hash }) => ({
        ...claimKeys.id.keyOf({ author: authorOf(postId), hash }),
        postId,
      })),
    ),
});

/** The post that another system's id stands for. It outlives an erasure, so that a replay cannot bring the post back. */
export const externalIdRecord: RecordType<Key & { postId: PostId }> = {
  kind: "external-id",
  keys: [claimKeys.id],
  erasure: "holds no personal data",
  transfer: { files: [externalIds], ofUser: "left out" },
};

export const idempotencyKeyRecord: RecordType = {
  kind: "idempotency-key",
  keys: [claimKeys.key],
  erasure: "expires",
  transfer: "not exported",
};
