import { z } from "zod";
import { idsForBus } from "../accounts/profiles/row-ids.ts";
import { isInForce } from "../accounts/profiles/user-rows.ts";
import { userId } from "../contract/fields.ts";
import { draftEvent } from "../contract/outbox.ts";
import { likeCount } from "../engagement/counts/counted-rows.ts";
import { activitiesOfReaction } from "../engagement/notifications/activities.ts";
import { type ReactionRow, reactionKeys, reactionOf } from "../engagement/reactions/reaction-store.ts";
import { hasSwitched, versionOf } from "./effects.ts";
import type { Change } from "./record-type.ts";
import { isoIfKnown, originalReference, pastTime } from "./transfer/line-fields.ts";
import { userRow } from "./user-row.ts";

export const likeRecord = userRow({
  kind: "like",
  key: reactionKeys.like,
  notifies: activitiesOfReaction,
  counts: likeCount,

  publishes(change: Change<ReactionRow>) {
    if (!hasSwitched(change)) return [];
    const { user: liker, postId } = reactionOf(change.row);
    const version = versionOf(change);
    return [
      draftEvent(isInForce(change.after) ? "like.added" : "like.removed", {
        cause: [liker, postId, version],
        at: change.at,
        fields: { post_id: postId, version },
        users: { user_id: { key: liker, id: change.after?.likerId ?? change.before?.likerId } },
      }),
    ];
  },

  file: {
    name: "likes",
    schema: z.strictObject({ user_id: userId, post_id: originalReference, created_at: pastTime.nullish() }),
    toLine: (row) => ({
      post_id: reactionOf(row).postId,
      created_at: isoIfKnown(row.madeAt ?? row.importedMadeAt),
    }),
    toRow: ({ user_id, post_id, created_at }, user, importer) => ({
      ...reactionKeys.like.keyOf({ user, postId: importer.postIdOf(post_id) }),
      importedMadeAt: created_at ?? undefined,
      ...idsForBus({ likerId: user_id }),
    }),
  },
});
