// The cases that CI runs, written as `author/first+other/fault@call`. A call is named by as few parts as will do,
// such as the prefix of its partition key, and the case is run once for each call that fits. So a case outlives
// changes to the number and order of calls. When the sweep finds a fault, add its case to `regressions`.

/** Faults that the product has had. */
const regressions = [
  // A write that landed late undid a later one.
  "ordinary/like+unlike/late@likes",
  "ordinary/unlike+like/late@likes",
  "ordinary/block+unblock/late@people-api.ties",
  "ordinary/unblock+block/late@people-api.ties",
  "ordinary/mute+unmute/late@ties",
  "ordinary/unmute+mute/late@ties",
  "ordinary/marker+marker/late@marker",
  "ordinary/drop-tag+add-tag/late@posts-api.user",
  "ordinary/rename+rename/late@people-api.user",
  "ordinary/avatar+avatar/late@people-api.user",
  "ordinary/avatar+avatar/lost@people-api.user",
  "ordinary/suspend+restore/late@admin-api.user",
  "ordinary/restore+suspend/late@admin-api.user",

  // A derived row was written after its source had changed again.
  "ordinary/like+unlike/late@likers",
  "ordinary/unlike+like/late@likers",
  "ordinary/add-tag+erase-author/late@tag",
  "ordinary/unblock+block/late@upkeep.ties",
  "ordinary/unmute+import/late@upkeep.reader",

  // An import wrote over what users had decided meanwhile.
  "ordinary/import+follow-unfollow/held@ingest.ties",
  "ordinary/import+follow-unfollow/lost@ingest.ties",
  "ordinary/import+follow-unfollow/late@ingest",
  "ordinary/import+request/held@ingest.ties",
  "ordinary/go-public+import/held@upkeep.requests",

  // A request in flight outlived its user's erasure, or an erasure their return.
  "ordinary/like+erase-reader/held@likes",
  "ordinary/like+reader-returns/held@likes",
  "ordinary/like+erase-reader/late@likers",
  "ordinary/block+reader-returns/held@UpdateItem.ties",
  "ordinary/mute+reader-returns/held@UpdateItem.ties",
  "ordinary/marker+reader-returns/held@marker",
  "ordinary/follow+reader-returns/held@UpdateItem.ties",
  "ordinary/rename+author-returns/held@people-api.UpdateItem.user",
  "ordinary/rename+author-returns/late@people-api.user",
  "celebrity/suspend+erase-author/lost@admin-api.user",
  "ordinary/erase-author+author-returns/late@people-api.user",
  "ordinary/operator-erases+author-returns/held@admin-api.user",
  "ordinary/pin+return-and-pin/held@PutItem.pins",
  "ordinary/register+return-and-register/held@people-api.UpdateItem.device",
  "ordinary/remove-device+return-and-register/held@people-api.UpdateItem.device",

  // The SDK repeated a write that had landed, and the product took the refusal for a rival's win.
  "ordinary/unlike+nothing/lost@count,lost@count.2",
  "ordinary/repost+repost-again/lost@posts-api",
  "ordinary/report-post+erase-reader/lost@report",
  "ordinary/report-user+author-returns/lost@report",

  // A report was stored a second time where an erasure had redacted the first.
  "ordinary/report-post+operator-erases/held@posts-api.ties",

  // A slow read gave out a poll cursor that skipped a post.
  "celebrity/page+post/held@reader",
  "celebrity/poll+post/held@reader",

  // A follower who was removed just after the account went public was accepted afterwards.
  "ordinary/go-public+remove-follower/held@upkeep.requests",
  "ordinary/go-public+decline/held@upkeep.requests",

  // A user who had returned from an erasure kept their part in a thread's settings.
  "ordinary/close-replies+erase-author/none",
  "ordinary/reply-and-delete+mentioned-returns/none",

  // An erased admin's key stayed on the group, and on the memberships that they had changed.
  "ordinary/hand-over+erase-owner/none",
  "ordinary/close-replied+erase-owner/none",

  // A reply across a block was not marked as restricted for its writer.
  "ordinary/member-reply+block-reader/none",

  // A change of a membership that had lost a race was decided again on what no longer held.
  "ordinary/unban+join/lost@groups-api.PutItem.memberships",
  "ordinary/join+close-and-remove/lost@groups-api.PutItem.memberships",

  // An edit that was refused after it had copied its image left the copy in the bucket.
  "ordinary/add-image+remove-image/held@posts-api.UpdateItem.user",

  // A call that timed out created an endpoint after its device had been removed.
  "ordinary/first-push+register-and-remove/late@CreatePlatformEndpoint",
  "ordinary/remove-device+nothing/late@CreatePlatformEndpoint",
];

/** Each fails if a read of relations, followers or memberships that must be strongly consistent is not. */
const strongReads = [
  "ordinary/follow+nothing/stale@ties",
  "ordinary/unfollow+nothing/stale@ties",
  "ordinary/mute+nothing/stale@ties",
  "ordinary/follow+post/stale@followers",
  "ordinary/follow+page-and-post/stale@followers,held@upkeep.UpdateItem.user",
  "ordinary/follow+block/stale@ties,held@ties",
  "ordinary/follow+erase-author/stale@people-api.ties",
  "ordinary/block+follow/stale@people-api.ties",
  "ordinary/block+import/stale@people-api.ties",
  "ordinary/import+block/stale@ties,held@ties",
  "ordinary/block-reader+nothing/stale@people-api.ties",
  "ordinary/block-reader+like/stale@people-api.ties",
  "ordinary/unblock+nothing/stale@people-api.ties",
  "ordinary/request+go-public/stale@requests,held@requests",
  "ordinary/join+group-post/stale@groups-api.PutItem.members",
  "ordinary/join+delete-group/stale@groups-api.PutItem.memberships.2,held@groups-api.PutItem.memberships.2",
  "ordinary/remove+find-in-feed/stale@groups-api.PutItem.memberships",
  "ordinary/remove+member-post/stale@groups-api.PutItem.memberships",
  "ordinary/ask+hide-group/stale@groups-api.PutItem.memberships.1,held@groups-api.PutItem.memberships.1",
  "ordinary/invite+block/stale@groups-api.PutItem.memberships.1,held@groups-api.PutItem.memberships.1",
  "ordinary/owner-leaves+co-owner-leaves/stale@groups-api.PutItem.memberships.1,held@groups-api.PutItem.memberships.1",
  "ordinary/member-post+close-replied/stale@posts-api.PutItem.group-posts.1,held@posts-api.PutItem.group-posts.1",
  "ordinary/reply+narrow/stale@posts-api.PutItem.replies.1,held@posts-api.PutItem.replies.1",
];

/** Every kind of fault in every topic. */
const spread = [
  // Feeds
  "ordinary/like+unlike/held@PutItem.likers",
  "ordinary/like+nothing/lost@count,lost@count",
  "ordinary/add-tag+drop-tag/late@tag",
  "ordinary/delete+nothing/lost@posts-api.user",
  "ordinary/follow+unfollow/late@followers",
  "ordinary/follow+author-returns/held@UpdateItem.ties",
  "ordinary/avatar+erase-author/held@people-api.UpdateItem.user",
  "ordinary/post+unfollow/held@fan-out",
  "celebrity/follow+post/held@people-api.followers",
  "rising/post+follow/held@planner",
  "rising/post+unfollow/killed@planner",
  "ordinary/post+rename/held@posts-api.user",
  "ordinary/post+suspend/late@posts-api.user",
  "ordinary/post+nothing/lost@stream",
  "ordinary/post-image+erase-author/late@images",
  "ordinary/submit-post+nothing/killed@ingest",
  "ordinary/follow+block-reader/killed@people-api.ties",
  "ordinary/like+other-like/lost@upkeep",
  "ordinary/like+other-like/stale@upkeep",
  "celebrity/add-tag+page/stale@user",
  "celebrity/delete+poll/killed@user",
  "ordinary/erase-reader+unfollow/killed@upkeep.ties",
  "ordinary/erase-author+post/lost@upkeep.user",

  // Edits
  "ordinary/edit-custom+add-tag/held@posts-api.user",
  "ordinary/edit-custom+rename/lost@user",
  "ordinary/edit-custom+delete/late@user",
  "ordinary/edit-custom+like/killed@user",
  "ordinary/edit-custom+add-tag/stale@user",

  // Threads
  "ordinary/reply+close-thread/held@root-replies",
  "ordinary/reply+block-reader/held@posts-api.PutItem.replies",
  "ordinary/answer+delete-reply/lost@thread",
  "ordinary/delete-reply+answer/late@thread",
  "ordinary/hide-reply+unhide-reply/late@replies",
  "ordinary/close-thread+open-thread/late@upkeep.images",
  "ordinary/reply+erase-replier/killed@posts-api.replies",
  "ordinary/close-thread+reply/stale@user",

  // Reposts
  "ordinary/repost+unrepost/held@posts-api.user",
  "ordinary/repost+other-repost/lost@count",
  "ordinary/unrepost+repost/late@posts-api",
  "ordinary/quote+delete/late@posts-api.user",
  "ordinary/repost+go-private/killed@posts-api",
  "ordinary/repost+delete-repost/stale@likes",

  // Profiles
  "ordinary/set-handle+same-handle/held@handle",
  "ordinary/change-handle+former-handle/lost@handle",
  "ordinary/change-handle+handle-and-back/late@handle",
  "ordinary/describe+describe/late@user",
  "ordinary/set-handle+erase-author/killed@people-api",
  "ordinary/set-handle+same-handle/stale@people-api",

  // Privacy
  "ordinary/accept+withdraw/held@UpdateItem.ties",
  "ordinary/decline+request-again/lost@ties",
  "ordinary/request+withdraw/late@requests",
  "ordinary/go-public+go-private/late@people-api.user",
  "ordinary/accept+block/killed@people-api.ties",
  "ordinary/go-private+request/stale@people-api.user",

  // Notifications
  "ordinary/mark-read+like-and-mark/late@notifications",
  "ordinary/add-mention+drop-mention/held@notifications",
  "ordinary/like+follow-and-mark/held@PutItem.notifications",
  "ordinary/unlike+like-again/lost@notifications",
  "ordinary/mention+erase-reader/late@mentions",
  "ordinary/mention+nothing/killed@upkeep",
  "ordinary/mention+mute/stale@posts-api.user",

  // Reports, the blocklist and external ids
  "ordinary/report-post+delete/held@images",
  "ordinary/report-post+report-post/lost@latest-report",
  "ordinary/report-further+resolve-report/late@reports",
  "ordinary/resolve-report+operator-erases/killed@report",
  "ordinary/report-user+report-user/stale@posts-api",
  "ordinary/set-blocklist+set-blocklist/held@settings",
  "ordinary/set-blocklist+set-blocklist/lost@settings",
  "ordinary/set-blocklist+set-blocklist/late@settings",
  "ordinary/set-blocklist+set-blocklist/killed@settings",
  "ordinary/set-blocklist+set-blocklist/stale@settings",
  "ordinary/post-as-server+submit-named/held@claim",
  "ordinary/submit-named+post-as-server/lost@ingest",
  "ordinary/post-as-server+erase-author/late@posts-api.user",
  "ordinary/post-as-server+submit-named/killed@posts-api",
  "ordinary/submit-named+post-as-server/stale@claim",

  // Visibility and reply policies
  "ordinary/answer+keep-to-self/held@posts-api.PutItem.replies",
  "ordinary/narrow+widen/late@upkeep.UpdateItem.replies",
  "ordinary/widen+narrow/lost@posts-api.UpdateItem.user",
  "ordinary/close-replies+narrow/held@posts-api.UpdateItem.user",
  "ordinary/share-draft+poll/held@fan-out.inbox",
  "celebrity/share-draft+poll/killed@planner.changes",

  // Groups
  "ordinary/create-group+erase-owner/killed@groups-api.PutItem.group",
  "ordinary/group-avatar+hide-group/held@groups-api.UpdateItem.group",
  "ordinary/join+ban/held@groups-api.PutItem.memberships",
  "ordinary/join+leave/late@groups-api.PutItem.members",
  "ordinary/join+member-returns/held@groups-api.PutItem.memberships",
  "ordinary/leave+rejoin/late@groups-api.DeleteItem.members",
  "ordinary/admit+stop-asking/held@groups-api.PutItem.memberships",
  "ordinary/owner-leaves+co-owner-steps-down/lost@groups-api.PutItem.memberships",
  "ordinary/erase-owner+leave/held@upkeep.PutItem.memberships",
  "ordinary/member-reply+delete-replied/held@posts-api.PutItem.group-posts",
  "celebrity/group-post+join/held@planner.BatchWriteItem.changes",
  "rising/group-post+join/held@planner.UpdateItem.group",
  "fading/group-post+page/killed@planner.UpdateItem.group",

  // Edits of media
  "ordinary/add-image+narrow/held@posts-api.UpdateItem.user",
  "ordinary/replace-image+delete/late@CopyObject.1",
  "ordinary/remove-image+replace-image/lost@posts-api.UpdateItem.user",

  // Bookmarks, votes and kinds of like
  "ordinary/bookmark+unbookmark/late@posts-api.UpdateItem.likes",
  "ordinary/unbookmark+bookmark-again/late@posts-api.bookmarks",
  "ordinary/bookmark+reader-returns/held@UpdateItem.likes",
  "ordinary/vote+change-vote/late@UpdateItem.likes",
  "ordinary/change-vote+withdraw-vote/late@PutItem.voters",
  "ordinary/vote+erase-voter/held@UpdateItem.likes",
  "ordinary/change-reaction+plain-reaction/late@PutItem.likers",
  "ordinary/react+undo-reaction/lost@UpdateItem.likes",

  // Pins
  "ordinary/pin+unpin/late@pins",
  "ordinary/take-last-pin+want-last-pin/held@PutItem.pins",
  "ordinary/group-pin+delete-group/held@PutItem.group-pins",

  // Dismissals and explore
  "ordinary/dismiss+undismiss/late@dismissals",
  "ordinary/dismiss+reader-returns/held@dismissals",
  "ordinary/become-popular+go-private/late@explore",
  "ordinary/change-category+category-and-back/late@explore",

  // Muting
  "ordinary/mute-word+mute-type/held@PutItem.preferences",
  "ordinary/mute-word+unmute-word/late@people-api.UpdateItem.user",
  "ordinary/mute-type+nothing/killed@PutItem.preferences",
  "ordinary/mute-thread+unmute-thread/late@muted-threads",
  "ordinary/mute-thread+answer/killed@muted-threads",

  // Devices
  "ordinary/register+take-token/late@people-api.device",
  "ordinary/register+erase-device-owner/held@people-api.UpdateItem.device",
  "ordinary/first-push+remove-device/held@CreatePlatformEndpoint",
  "ordinary/one-device-too-many+nothing/killed@people-api.device",
];

export const fixedCases = [...regressions, ...strongReads, ...spread];
