import { createUpload } from "../api/media/create-upload.ts";
import { createPost } from "../api/posts/create-post.ts";
import { deletePost } from "../api/posts/delete-post.ts";
import { editPost } from "../api/posts/edit-post.ts";
import { listHashtagPosts } from "../api/posts/list-hashtag-posts.ts";
import { getPost, getPostsByIds, listUserPosts } from "../api/posts/read-posts.ts";
import { muteThread, unmuteThread } from "../api/preferences/mute-thread.ts";
import { bookmarkPost, listBookmarks, unbookmarkPost } from "../api/reactions/bookmarks.ts";
import { listLikers, listMyLikes, listReposters } from "../api/reactions/list-reactions.ts";
import { listGroupPins, listUserPins, pinPost, unpinPost } from "../api/reactions/pins.ts";
import { likePost, repostPost, unlikePost, unrepostPost } from "../api/reactions/react.ts";
import { vote, withdrawVote } from "../api/reactions/vote.ts";
import { createReport } from "../api/reports/create-report.ts";
import { searchPosts } from "../api/search/search-posts.ts";
import { hideReply, unhideReply } from "../api/threads/hide-reply.ts";
import { listAncestors, listReplies } from "../api/threads/list-threads.ts";
import { createCleanerClient } from "../media/storage/cleaner.ts";
import { createMediaClient } from "../media/storage/media-client.ts";
import { withScreening } from "../moderation/screening.ts";
import { openContext } from "../platform/context.ts";
import { httpHandler } from "../platform/http/handler.ts";
import { Stream } from "../platform/messaging/stream.ts";
import { withCaches } from "../posts/cache/memory/cache-context.ts";
import { withSearch } from "../search/context.ts";

const ctx = withCaches({
  ...withSearch(withScreening(await openContext("interactive"))),
  s3: createMediaClient(),
  cleaner: createCleanerClient(),
  stream: new Stream(),
});

export const handler = httpHandler(ctx, [
  createPost,
  getPost,
  getPostsByIds,
  editPost,
  deletePost,
  likePost,
  unlikePost,
  repostPost,
  unrepostPost,
  listLikers,
  listReposters,
  listMyLikes,
  bookmarkPost,
  unbookmarkPost,
  listBookmarks,
  vote,
  withdrawVote,
  pinPost,
  unpinPost,
  listUserPins,
  listGroupPins,
  listReplies,
  listAncestors,
  hideReply,
  unhideReply,
  muteThread,
  unmuteThread,
  createUpload,
  createReport,
  listUserPosts,
  listHashtagPosts,
  searchPosts,
]);
