import { indexNames } from "../../accounts/discovery/search-store.ts";
import { reconcileBlock } from "../../accounts/graph/blocks.ts";
import { reconcileAllRequests } from "../../accounts/graph/follow-requests.ts";
import { followOf, reconcileFollow } from "../../accounts/graph/follows.ts";
import { reconcileHandles } from "../../accounts/profiles/handles.ts";
import type { EventOf, QueuedEvent } from "../../contract/domain-events.ts";
import { countReaction, countRow } from "../../engagement/counts/member-checks.ts";
import { type CountContext, recountAround } from "../../engagement/counts/recount.ts";
import { reconcileRepost } from "../../engagement/reactions/reposts.ts";
import { syncReposts, syncRepostsAfterBlock } from "../../engagement/reactions/sync-reposts.ts";
import { reconcileReply } from "../../engagement/threads/reconcile-reply.ts";
import { syncDescendantsSoon } from "../../engagement/threads/sync-descendants.ts";
import { syncThreadsAcross, syncThreadsSoon } from "../../engagement/threads/sync-threads.ts";
import { promoteGroup } from "../../feed/fan-out/promote-group.ts";
import { relationsChanged } from "../../feed/home/refresh-task.ts";
import { reconcileSocketsSoon } from "../../feed/live/reconcile-soon.ts";
import { signalNotifications } from "../../feed/live/signals.ts";
import { ensureOwner } from "../../groups/ownership.ts";
import { relistMembership } from "../../groups/reconcile-membership.ts";
import type { MediaContext } from "../../media/storage/media-client.ts";
import { removeMedia } from "../../media/storage/media-store.ts";
import { reconcileEvidence } from "../../moderation/evidence-copies.ts";
import { syncPostsAfterRevision } from "../../posts/author-sync/sync-posts.ts";
import { reconcileWithholding } from "../../posts/author-sync/withhold-media.ts";
import { logChanges } from "../../posts/cache/memory/change-log.ts";
import { outdateCachedGroup } from "../../posts/cache/memory/outdate-posts.ts";
import { removePinsIfDeleted } from "../../posts/pins/pin-store.ts";
import { mediaLeftOutOf } from "../../posts/store/attachments.ts";
import { getPost } from "../../posts/store/post-store.ts";
import { reconcileMuting } from "../../preferences/copy-muting.ts";
import { eraseAccount } from "../erasure/erase-account.ts";
import { undoIfErased } from "../erasure/late-rows.ts";
import {
  afterGroupRevision,
  afterMembershipChange,
  reviewInvitationsAcross,
  walkGroup,
} from "../groups/follow-up.ts";
import {
  parkCrowdedList,
  reviewActor,
  reviewFollow,
  reviewGroup,
  reviewSuspension,
} from "../notifications/actor-visibility.ts";
import { fileActivities, fileAggregate, publishActivities } from "../notifications/file-activities.ts";
import { reviewEdit, reviewMuting, reviewThreadMute } from "../notifications/muting-changes.ts";
import { checkParked } from "../notifications/unpark.ts";
import { forgetDevice, pushActivities, pushAggregate } from "../push/queue-pushes.ts";
import { checkDerivedRows } from "../relay/row-checks.ts";

export type UpkeepContext = MediaContext & CountContext;

type Subscriber<Type extends QueuedEvent["type"]> = (
  ctx: UpkeepContext,
  event: EventOf<Type>,
) => Promise<unknown>;

/** The subscribers to each event, run in this order. If one fails they all run again, so each is idempotent. */
const subscribers: { readonly [Type in QueuedEvent["type"]]: readonly Subscriber<Type>[] } = {
  "account.revised": [(ctx, { user }) => reconcileSocketsSoon(ctx, [user]), syncPostsAfterRevision],
  "names.changed": [reconcileHandles, indexNames],
  "privacy.changed": [syncThreadsSoon],
  "account.opened": [(ctx, { user }) => reconcileAllRequests(ctx, { user, hops: 0 })],
  "signed-in-only.changed": [(ctx, { user }) => logChanges(ctx, [user])],
  "account.erased": [
    (ctx, { user }) => reconcileSocketsSoon(ctx, [user]),
    (ctx, { user, erasedAt }) => eraseAccount(ctx, { user, erasedAt, hops: 0 }),
  ],
  "follow.changed": [
    (ctx, { follower, followee }) => reconcileFollow(ctx, followOf(follower, followee)),
    async (ctx, { follower, side }) => side !== "followee" && relationsChanged(ctx, follower),
    async (ctx, { follower, followee, side }) =>
      side !== "follower" && recountAround(ctx, { of: "followers", id: followee }, follower),
    async (ctx, { follower, followee, side }) => side === "follower" && reviewFollow(ctx, follower, followee),
  ],
  "block.changed": [
    (ctx, { blocker, blocked }) => reconcileBlock(ctx, blocker, blocked),
    syncRepostsAfterBlock,
    syncThreadsAcross,
    reviewInvitationsAcross,
  ],
  "mute.changed": [(ctx, { muter }) => relationsChanged(ctx, muter)],
  "counted-row.changed": [countRow],
  "repost.changed": [
    reconcileRepost,
    (ctx, { repostId }) => syncReposts(ctx, [repostId]),
    (ctx, { reposter, postId }) => countReaction(ctx, { type: "repost", user: reposter, postId }),
  ],
  "reply.changed": [(ctx, { replyId }) => reconcileReply(ctx, replyId)],
  "audience.changed": [syncDescendantsSoon],
  "group.revised": [(ctx, { group }) => outdateCachedGroup(ctx, group), afterGroupRevision],
  "group.grown": [(ctx, { group }) => promoteGroup(ctx, group)],
  "group.narrowed": [walkGroup],
  "group-pins.written": [removePinsIfDeleted],
  "membership.changed": [afterMembershipChange],
  "member-list.written": [
    (ctx, { user, group }) => relistMembership(ctx, { user, group }),
    (ctx, { user, group }) => recountAround(ctx, { of: "members", id: group }, user),
  ],
  "own-groups.written": [
    (ctx, { user, group }) => relistMembership(ctx, { user, group }),
    (ctx, { user }) => relationsChanged(ctx, user),
  ],
  "owner.left": [(ctx, { group }) => ensureOwner(ctx, group)],
  "acts.changed": [fileActivities, publishActivities, pushActivities],
  "group.changed": [fileAggregate, pushAggregate],
  "read-mark.raised": [(ctx, { user }) => signalNotifications(ctx, user)],
  "actor-visibility.changed": [reviewActor],
  "group-visibility.changed": [reviewGroup],
  "preferences.changed": [(ctx, { user }) => reconcileMuting(ctx, user)],
  "thread-mute.changed": [reviewThreadMute],
  "muting.changed": [reviewMuting],
  "account-muting.written": [(ctx, { user }) => relationsChanged(ctx, user)],
  "notifying-post.edited": [reviewEdit],
  "device.removed": [forgetDevice],
  "suspension.changed": [reviewSuspension],
  "notifications.crowded": [parkCrowdedList],
  "edit.failed": [
    async (ctx, { postId, paths }) => removeMedia(ctx, mediaLeftOutOf(await getPost(ctx, postId), paths)),
  ],
  "images.detached": [(ctx, { paths }) => removeMedia(ctx, paths)],
  "image-access.changed": [reconcileWithholding],
  "evidence.changed": [reconcileEvidence],
  "user-row.written": [undoIfErased],

  "derived-rows.written": [checkDerivedRows],
  "parked-notifications.written": [checkParked],
};

export async function dispatch(ctx: UpkeepContext, event: QueuedEvent): Promise<void> {
  const ofThisType = subscribers[event.type] as readonly Subscriber<QueuedEvent["type"]>[];
  for (const subscriber of ofThisType) await subscriber(ctx, event);
}
