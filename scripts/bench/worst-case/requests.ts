import { latestCursors } from "../../../lambdas/api/feed/latest.ts";
import type { allRoutes } from "../../../lambdas/contract/all-routes.ts";
import { deviceLimits } from "../../../lambdas/contract/devices.ts";
import { boundAt, userKeyOf } from "../../../lambdas/contract/ids.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { preferenceLimits } from "../../../lambdas/contract/preferences.ts";
import { positionOf } from "../../../lambdas/engagement/notifications/notification.ts";
import { positionCodec } from "../../../lambdas/reading/notification-pages.ts";
import type { Call } from "./bare-api.ts";
import { mentioningText } from "./crowd.ts";
import { discoveryCases } from "./discovery.ts";
import { largestContent, largestProfile, largestText, widest } from "./items.ts";
import type { World } from "./world.ts";

/** A way to make a route expensive. The caller is the world's reader, unless the call says otherwise. */
export interface DearRequest {
  readonly what?: string;
  /** In units, where that is more than a plain request's. */
  readonly atMost?: number;
  readonly call: (world: World) => Call | Promise<Call>;
}

const fullPage = { limit: String(limits.pageSize) };
const hoursAgo = (hours: number): string => new Date(Date.now() - hours * 3_600_000).toISOString();

const longestBlocklist = Array.from({ length: limits.blockedWords }, (_, n) => `blocked${n}`.padEnd(23, "x"));

const largestPreferences = {
  muted_words: Array.from({ length: preferenceLimits.mutedWords }, () => widest(limits.labelLength)),
  custom: largestProfile.custom,
};
const longestToken = { token: "t".repeat(deviceLimits.tokenLength) };

const bare: DearRequest = { call: () => ({}) };
const onStranger: DearRequest = { call: (world) => ({ params: { user_id: world.stranger } }) };
const onLargestPost: DearRequest = { call: (world) => ({ params: world.nextPost() }) };
const onTag: DearRequest = {
  what: "1,000 are hidden",
  atMost: 150,
  call: () => ({ params: { tag: "spam" } }),
};
const atLimit: DearRequest = { ...onStranger, what: "the 10,000th", atMost: 700 };
const ofAuthor = (world: World): Call => ({ params: { user_id: world.author }, query: fullPage });
const pastBlocked = { what: "past 500 blocked accounts", atMost: 2500, call: ofAuthor };
const pastUnknown = {
  what: "past 500 accounts that are gone",
  atMost: 2500,
  call: () => ({ query: fullPage }),
};

const ofPost = (which: "popular" | "deepest") => (world: World) => ({
  params: { post_id: world.crowded[which] },
  query: fullPage,
});
const pastQuotes = { what: "past 600 of the largest quotes, by blocked accounts", atMost: 9000 };
const pastShy = (count: number) => ({
  what: `past ${count} of the largest quotes, by accounts that are signed_in_only`,
  atMost: 8 * count,
});
const repostsOfReposter = ({ reposter }: World): Call => ({
  params: { user_id: reposter },
  query: { ...fullPage, reposts: "true" },
});
const pastReactors = { ...pastBlocked, call: ofPost("popular") };
const onReply: DearRequest = {
  what: "the largest reply",
  atMost: 150,
  call: ({ author, crowded }) => ({ as: author, params: { post_id: crowded.deepest } }),
};
const onRequest: DearRequest = { call: (world) => world.askHermit() };
const withMentions = { what: "with 200 handles that were given up", atMost: 900 };

const pastSuspended = {
  what: "past 200 groups of 10 suspended accounts, with 30,000 relations",
  atMost: 8000,
  call: () => ({ query: fullPage }),
};

function afterChange(atMost: number, call: DearRequest["call"]): DearRequest {
  const what = "after a change among 10,000 follows";
  return { what, atMost, call: (world) => world.outdateReader().then(() => call(world)) };
}

const ofOpenGroup = ({ groups }: World): Call => ({ params: { group_id: groups.open } });
const pageOfOpenGroup = (world: World): Call => ({ ...ofOpenGroup(world), query: fullPage });
const ofOwnGroup =
  (n: number) =>
  ({ groups }: World): Call => ({ params: { group_id: groups.owned[n] ?? "" } });
const onOwnMember = (world: World): Call => ({
  params: { ...ofOwnGroup(0)(world).params, user_id: world.stranger },
});

async function largestGroupBody(world: World, nameLength: number): Promise<object> {
  const { bio: description, custom } = largestProfile;
  const [avatar_media_id] = await world.upload(world.reader, 1);
  return { name: widest(nameLength), access: "secret", description, custom, avatar_media_id };
}

/** The most expensive requests that we know for every route, made in this order. The compiler asks for a new route's. */
export const worstCases: Record<keyof typeof allRoutes, DearRequest | DearRequest[]> = {
  getHealth: bare,
  getFeed: [
    {
      what: "the deepest page of 10,000 follows, with nothing archived",
      atMost: 30_000,
      call: ({ reader }) => ({
        query: {
          ...fullPage,
          cursor: latestCursors(userKeyOf(reader)).encode(boundAt(Date.parse(hoursAgo(2)))),
        },
      }),
    },
    afterChange(3000, () => ({ query: { ...fullPage, order: "ranked" } })),
  ],
  createLiveAddress: afterChange(3000, () => ({})),
  listNotifications: pastSuspended,
  getUnreadCount: { ...pastSuspended, call: () => ({}) },
  markNotificationsRead: {
    call({ reader, stranger }) {
      const recipient = userKeyOf(reader);
      const position = positionOf({
        type: "follow",
        recipient,
        actors: [userKeyOf(stranger)],
        at: Date.now(),
      });
      return { body: { up_to: positionCodec(recipient).encode(position) } };
    },
  },
  ...discoveryCases,
  updatePreferences: {
    what: "200 of the longest words",
    atMost: 700,
    call: ({ stranger }) => ({ as: stranger, body: largestPreferences }),
  },
  getPreferences: { call: ({ stranger }) => ({ as: stranger }) },
  muteThread: { ...onLargestPost, atMost: 150 },
  unmuteThread: onLargestPost,
  registerDevice: { call: () => ({ params: longestToken, body: { platform: "fcm" } }) },
  removeDevice: { call: () => ({ params: longestToken }) },
  getMarker: bare,
  setMarker: { call: (world) => ({ body: world.nextPost() }) },

  listUserPosts: [
    { what: "100 of the largest posts", atMost: 900, call: ofAuthor },
    {
      what: "past 600 reposts of the largest quotes, by blocked accounts",
      atMost: 12_000,
      call: repostsOfReposter,
    },
  ],
  listHashtagPosts: {
    ...pastQuotes,
    call: ({ tag }) => ({ params: { tag }, query: fullPage }),
  },
  searchPosts: {
    what: "the longest query by top, past 500 of the largest quotes that an outdated index still has",
    atMost: 14_000,
    call: () => ({ query: { ...fullPage, q: "字".repeat(limits.searchWords), order: "top" } }),
  },
  createPost: [
    {
      what: "the largest, with four images and a key",
      atMost: 150,
      call: async (world) => ({
        headers: { "idempotency-key": "k" },
        body: { ...largestContent, media_ids: await world.upload(world.reader, limits.mediaPerPost) },
      }),
    },
    {
      ...withMentions,
      call: (world) => ({
        body: {
          ...largestContent,
          text: mentioningText,
          reply_to: world.nextPost().post_id,
          quote_of: world.nextPost().post_id,
        },
      }),
    },
  ],
  getPost: onLargestPost,
  getPosts: {
    what: "100 of the largest quotes, by blocked accounts",
    atMost: 2500,
    call: ({ crowded }) => ({ query: { ids: crowded.quotes.slice(0, limits.pageSize).join() } }),
  },
  editPost: [
    {
      what: "the largest",
      atMost: 150,
      call: (world) => ({ as: world.author, params: world.nextPost(), body: { text: largestText(500) } }),
    },
    {
      ...withMentions,
      call: (world) => ({ as: world.author, params: world.nextPost(), body: { text: mentioningText } }),
    },
  ],
  deletePost: { call: (world) => ({ as: world.author, params: world.nextPost() }) },
  likePost: onLargestPost,
  unlikePost: onLargestPost,
  repostPost: onLargestPost,
  unrepostPost: onLargestPost,
  listLikers: pastReactors,
  listReposters: pastReactors,
  bookmarkPost: onLargestPost,
  unbookmarkPost: onLargestPost,
  listBookmarks: { ...pastQuotes, call: () => ({ query: fullPage }) },
  vote: { call: ({ crowded }) => ({ params: { post_id: crowded.poll }, body: { choices: [0] } }) },
  withdrawVote: { call: ({ crowded }) => ({ params: { post_id: crowded.poll } }) },
  pinPost: {
    what: "in place of a deleted one, beside four of the largest",
    atMost: 150,
    call: (world) => world.fillPins(),
  },
  listUserPins: { what: "five of the largest", call: ofAuthor },
  listPublicUserPins: { what: "five of the largest", call: ofAuthor },
  unpinPost: { call: (world) => ({ as: world.author, params: world.nextPost() }) },
  listGroupPins: { what: "five of the largest quotes", atMost: 150, call: pageOfOpenGroup },
  listPublicGroupPins: { what: "five of the largest quotes", atMost: 150, call: pageOfOpenGroup },
  listMyLikes: { ...pastQuotes, call: () => ({ query: fullPage }) },
  listReplies: [
    { what: "past 300 of the largest quotes, by blocked accounts", atMost: 7000, call: ofPost("popular") },
    {
      what: "two levels, past 1,000 of the same",
      atMost: 20_000,
      call: ({ crowded }) => ({ params: { post_id: crowded.forked }, query: { ...fullPage, depth: "2" } }),
    },
  ],
  listAncestors: { what: "100 of the largest quotes", atMost: 2500, call: ofPost("deepest") },
  hideReply: onReply,
  unhideReply: onReply,
  getUserByHandle: afterChange(400, ({ reader, stranger }) => ({ as: stranger, params: { handle: reader } })),
  searchUsers: {
    what: "100 of the largest profiles",
    atMost: 600,
    call: () => ({ query: { ...fullPage, q: widest(1) } }),
  },
  listSuggestions: {
    what: "50 of the largest profiles",
    atMost: 400,
    call: ({ author }) => ({ as: author, query: fullPage }),
  },
  listFollowRequests: { ...pastBlocked, call: () => ({ query: fullPage }) },
  declineFollowRequest: onRequest,
  acceptFollowRequest: onRequest,
  removeFollower: { call: ({ hermit, stranger }) => ({ as: hermit, params: { user_id: stranger } }) },
  createUpload: { call: () => ({ body: { content_type: "image/png" } }) },

  getPublicPost: onLargestPost,
  getPostPage: onLargestPost,
  listPublicReplies: { ...pastShy(300), call: ofPost("popular") },
  listPublicAncestors: { ...pastShy(100), call: ofPost("deepest") },
  listPublicHashtagPosts: { ...pastShy(600), call: ({ tag }) => ({ params: { tag }, query: fullPage }) },
  listPublicUserPosts: { ...pastShy(600), call: repostsOfReposter },
  getPublicUser: afterChange(400, ({ reader }) => ({ params: { user_id: reader } })),
  getPublicUserByHandle: afterChange(400, ({ reader }) => ({ params: { handle: reader } })),

  getMe: afterChange(400, () => ({})),
  getUser: afterChange(400, ({ reader, stranger }) => ({ as: stranger, params: { user_id: reader } })),
  updateMe: afterChange(400, async (world) => ({
    body: {
      ...largestProfile,
      handle: "another",
      name: widest(limits.labelLength - 1),
      avatar_media_id: (await world.upload(world.reader, 1))[0],
    },
  })),
  listFollowers: pastBlocked,
  listFollowing: pastBlocked,
  listBlocks: pastUnknown,
  listMutes: pastUnknown,
  followUser: atLimit,
  unfollowUser: onStranger,
  muteUser: atLimit,
  unmuteUser: onStranger,
  blockUser: atLimit,
  unblockUser: onStranger,

  getGroup: { call: ofOpenGroup },
  searchGroups: {
    what: "200 of the largest, by a user with 300 of their own",
    atMost: 2500,
    call: () => ({ query: { ...fullPage, q: widest(1) } }),
  },
  listMyGroups: { what: "100 of the largest", atMost: 400, call: () => ({ query: fullPage }) },
  listGroupPosts: { ...pastQuotes, call: pageOfOpenGroup },
  getPublicGroup: { call: ofOpenGroup },
  listPublicGroupPosts: { ...pastShy(600), call: pageOfOpenGroup },
  listGroupMembers: { ...pastBlocked, call: pageOfOpenGroup },
  createGroup: {
    what: "the largest, with an avatar and a key",
    atMost: 300,
    call: async (world) => ({
      headers: { "idempotency-key": "k" },
      body: await largestGroupBody(world, limits.labelLength),
    }),
  },
  updateGroup: {
    what: "the largest, with an avatar",
    atMost: 150,
    call: async (world) => ({
      ...ofOwnGroup(0)(world),
      body: await largestGroupBody(world, limits.labelLength - 1),
    }),
  },
  deleteGroup: { call: ofOwnGroup(1) },
  joinGroup: { what: "at the limit, with a deleted group to clear", atMost: 800, call: ofOpenGroup },
  leaveGroup: { what: "one of 200", atMost: 200, call: ofOpenGroup },
  setGroupMember: { call: (world) => ({ ...onOwnMember(world), body: { role: "invited" } }) },
  removeGroupMember: { call: onOwnMember },
  inspectGroup: { call: ofOpenGroup },
  inspectGroupPosts: { what: "100 of the largest quotes", atMost: 2500, call: pageOfOpenGroup },
  removeGroup: { call: ofOpenGroup },

  createReport: {
    what: "of the largest post, with the longest comment",
    atMost: 150,
    call: (world) => ({ body: { ...world.nextPost(), reason: "spam", comment: widest(limits.textLength) } }),
  },
  listReports: {
    what: "100 of the largest",
    atMost: 700,
    call: (world) => world.report(limits.pageSize).then(() => ({ query: fullPage })),
  },
  resolveReport: { call: async (world) => ({ params: { report_id: await world.report(1) } }) },
  setBlocklist: { what: "the longest", atMost: 1400, call: () => ({ body: { words: longestBlocklist } }) },
  getBlocklist: bare,
  inspectPost: onLargestPost,
  inspectUser: afterChange(400, ({ reader }) => ({ params: { user_id: reader } })),
  inspectUserPosts: { what: "100 of the largest posts", atMost: 700, call: ofAuthor },
  listSuspensions: { call: () => ({ query: fullPage }) },

  hideHashtag: onTag,
  listHiddenHashtags: { ...onTag, call: () => ({ query: fullPage }) },
  getTrending: {
    what: "a week with few posts, while 1,000 tags are hidden",
    call: () => ({ query: { from: hoursAgo(167), to: hoursAgo(1.1), rank: "rising" } }),
    atMost: 200,
  },
  unhideHashtag: onTag,
  suspendUser: onStranger,
  restoreUser: onStranger,
  removePost: onLargestPost,
  overrideThreshold: { call: () => ({ body: { threshold: 5, seconds: 60 } }) },
  resetThreshold: bare,
  eraseUser: onStranger,
  eraseMe: bare,
};
