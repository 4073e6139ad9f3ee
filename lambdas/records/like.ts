import { z } from "zod";
import { idsForBus } from "../accounts/profiles/row-ids.ts";
import { isInForce } from "../accounts/profiles/user-rows.ts";
import { userId } from "../contract/fields.ts";
import { draftEvent } from "../contract/outbox.ts";
import { kindOfLike } from "../contract/reactions.ts";
import { likeCount } from "../engagement/counts/counted-rows.ts";
import { activitiesOfReaction } from "../engagement/notifications/activities.ts";
import { type ReactionRow, reactionKeys, reactionOf } from "../engagement/reactions/reaction-store.ts";
import { versionOf } from "./effects.ts";
import type { Change } from "./record-type.ts";
import { isoIfKnown, originalReference, pastTime } from "./transfer/line-fields.ts";
import { userRow } from "./user-row.ts";

export const likeRecord = userRow({
  kind: "like",
  key: reactionKeys.like,
  notifies: activitiesOfReaction,
  counts: likeCount,

  publishes(change: Change<ReactionRow>) {
    const { before, after, row, at } = change;
    const { user: liker, postId } = reactionOf(row);
    const version = versionOf(change);
    const fields = { post_id: postId, version };
    const users = { user_id: { key: liker, id: after?.likerId ?? before?.likerId } };
    const draft = { cause: [liker, postId, version], at, fields, users };
    if (!isInForce(after)) return isInForce(before) ? [draftEvent("like.removed", draft)] : [];
    const withKind = { ...draft, fields: { ...fields, reaction: row.reaction ?? null } };
    if (!isInForce(before)) return [draftEvent("like.added", withKind)];
    return before?.reaction === row.reaction ? [] : [draftEvent("like.updated", withKind)];
  },

  file: {
    name: "likes",
    schema: z.strictObject({
      user_id: userId,
      post_id: originalReference,
      reaction: kindOfLike.nullish(),
      created_at: pastTime.nullish(),
    }),
    toLine: (row) => ({
      post_id: reactionOf(row).postId,
      reaction: row.reaction,
      created_at: isoIfKnown(row.madeAt ?? row.importedMadeAt),
    }),
    toRow: ({ user_id, post_id, reaction, created_at }, user, importer) => ({
      ...reactionKeys.like.keyOf({ user, postId: importer.postIdOf(post_id) }),
      reaction: reaction ?? undefined,
      importedMadeAt: created_at ?? undefined,
      ...idsForBus({ likerId: user_id }),
    }),
  },
});
