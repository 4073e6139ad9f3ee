import { ACT_AS_HEADER } from "../../lambdas/contract/roles.ts";
import { routes } from "../../lambdas/contract/routes.ts";
import { inParallel } from "../../lambdas/platform/batching.ts";
import { Api } from "../target/api.ts";
import { connect } from "../target/target.ts";
import { throughUrl } from "../target/url-transport.ts";
import { demoAudiencePosts, demoMembers } from "./generator/demo-clubs.ts";
import { demoConversations, demoFollows, demoProfiles, demoUserIds } from "./generator/demo-community.ts";
import { badges, type Showpiece, showpieces } from "./generator/demo-showcase.ts";
import type { Traffic } from "./generator/posts.ts";
import { Random } from "./generator/random.ts";
import { followRecordsOf, sendFollows } from "./replay/send-follows.ts";
import { sendGroups } from "./replay/send-groups.ts";
import { sendPosts } from "./replay/send-posts.ts";
import { sendProfiles } from "./replay/send-profiles.ts";
import { submissionsOf } from "./replay/submissions.ts";
import { surveyOf } from "./workload.ts";

const SECONDS = 90 * 60;
const LIKES_PER_USER = 3;
const PRIVATE_USER = "coral_lynx";

/** What seeding needs of a local stack. */
interface DemoStack {
  readonly url: string;
  idle(): Promise<void>;
  token(userId: string, roles: { server: boolean }): Promise<string>;
}

async function likeAndRepost(api: Api, as: string, random: Random): Promise<void> {
  const { items } = await api.call(routes.getFeed, { as });
  const others = items.filter(({ author }) => ![as, PRIVATE_USER].includes(author.user_id));
  if (others.length === 0) return;
  const choose = (): { post_id: string } => ({ post_id: random.favour(others, 3).post_id });
  for (let like = 0; like < LIKES_PER_USER; like++) await api.call(routes.likePost, { as, params: choose() });
  const shareable = others.filter(({ visibility, group_id }) => visibility === "public" && !group_id);
  if (shareable.length > 0)
    await api.call(routes.repostPost, { as, params: { post_id: random.favour(shareable, 3).post_id } });
}

/** Ingested posts and follows notify nobody, so each user also replies to the previous user through the API. */
async function greet(api: Api, as: string, user_id: string): Promise<void> {
  const { items } = await api.call(routes.listUserPosts, { as, params: { user_id } });
  const body = {
    text: `Good to see you here, @${user_id}.`,
    reply_to: items.find(({ can_reply }) => can_reply)?.post_id,
  };
  await api.call(routes.createPost, { as, headers: { "idempotency-key": "greeting" }, body });
}

/** Each is liked by another run of users, so that everyone has some left to find in For You. */
async function showOff(
  api: Api,
  { author, post, likes, votes = [], isPinned }: Showpiece,
  n: number,
): Promise<void> {
  const headers = { "idempotency-key": `showpiece-${n}` };
  const { post_id } = await api.call(routes.createPost, { as: author, headers, body: post });
  const params = { post_id };
  const others = demoUserIds.filter((userId) => userId !== author);
  const nth = (index: number): string | undefined => others[(2 * n + index) % others.length];
  await Promise.all([
    ...likes.map((reaction, index) =>
      api.call(routes.likePost, { as: nth(index), params, body: { reaction } }),
    ),
    ...votes.map((choices, index) => api.call(routes.vote, { as: nth(index), params, body: { choices } })),
    api.call(routes.bookmarkPost, { as: nth(1), params }),
    isPinned && api.call(routes.pinPost, { as: author, params }),
  ]);
}

/** The server's token is in the user's own name, since the stack lists everyone who got one as a user. */
async function grantBadges(stack: DemoStack): Promise<void> {
  const asServer = async (userId: string) => ({
    authorization: `Bearer ${await stack.token(userId, { server: true })}`,
    [ACT_AS_HEADER]: userId,
  });
  const api = new Api(throughUrl(stack.url, asServer));
  for (const [as, badge] of Object.entries(badges))
    await api.call(routes.updateMe, { as, body: { server_custom: { badge } } });
}

/** This must come after the posts, since strangers could not reply to a private account. */
async function goPrivateWithRequest(api: Api): Promise<void> {
  await api.call(routes.updateMe, { as: PRIVATE_USER, body: { private: true } });
  const followers = [...demoFollows()].filter(({ followee }) => followee === PRIVATE_USER);
  const as = demoUserIds.find((user) => !followers.some(({ follower }) => follower === user));
  await api.call(routes.followUser, { as, params: { user_id: PRIVATE_USER } });
}

/** Fills a local stack with a small community, through the stream and the API like anyone else. */
export async function seedDemo(stack: DemoStack): Promise<{ userIds: string[] }> {
  const target = await connect({ url: stack.url });
  const { api } = target;
  await sendProfiles(api, demoProfiles());
  await sendFollows(target, followRecordsOf(demoFollows()));

  // The live event comes last, so that its tags are rising when the console is opened.
  const from = Date.now() - SECONDS * 1000;
  const traffic: Traffic = { posts: 120, from, seconds: SECONDS, burst: 5, event: { from: 0.92, to: 1 } };
  const posts = [
    ...demoAudiencePosts(from + SECONDS * 700, from + SECONDS * 920),
    ...demoConversations(traffic),
  ];
  const survey = await surveyOf({ posts: () => posts, follows: () => [], members: demoMembers });
  const groupIds = await sendGroups(api, "demo", survey.groups, demoMembers());
  await sendPosts(target, submissionsOf("demo", posts, survey), {
    speed: Number.POSITIVE_INFINITY,
    shiftMs: 0,
    groupIds,
  });
  await stack.idle();

  await inParallel(demoUserIds.entries(), ([n, userId]) => likeAndRepost(api, userId, new Random(n)));
  await inParallel(demoUserIds.entries(), ([n, userId]) =>
    greet(api, userId, demoUserIds.at(n - 1) ?? userId),
  );
  await inParallel(showpieces.entries(), ([n, showpiece]) => showOff(api, showpiece, n));
  await grantBadges(stack);
  await goPrivateWithRequest(api);
  return { userIds: demoUserIds };
}
