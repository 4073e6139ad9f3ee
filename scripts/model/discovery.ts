import { feedOf } from "./lists.ts";
import { DAY_MS, type Model, type Post, type User } from "./model.ts";
import { isActive, isBlockedEitherWay, isLive, isPublic, maySeeAsMember } from "./visibility.ts";
import { isMutedByWord } from "./words.ts";

// For You and explore promise no order. These say what they may hold, and what they must in a small community.

const EXPLORE_MS = 2 * DAY_MS;
const MIN_ENGAGED = 2;

/** For You draws on the newest 40 entries of the home feed, but some of those may be reposts or hidden. */
const SURELY_NEWEST = 10;

export interface ExploreFilter {
  readonly country?: string;
  readonly category?: string;
}

const firstThatHolds = (objections: Record<string, boolean>): string | undefined =>
  Object.keys(objections).find((name) => objections[name]);

/** Why neither list may show the post to the viewer, if there is a reason. */
function objectionTo(model: Model, viewer: User, post: Post): string | undefined {
  return firstThatHolds({
    "not public": !isPublic(model, post),
    blocked: !maySeeAsMember(model, viewer, post),
    "a reply": post.replyTo !== undefined,
    "a repost": post.repostOf !== undefined,
    "a muted author": model.mutes.has(viewer, post.author),
    "a muted word": isMutedByWord(model, viewer, post),
  });
}

export function objectionInForYou(model: Model, viewer: User, post: Post): string | undefined {
  return (
    objectionTo(model, viewer, post) ??
    firstThatHolds({
      own: post.author === viewer,
      liked: model.likes.has(viewer, post),
      reposted: model.reposts.has(viewer, post),
      dismissed: model.dismissals.has(viewer, post),
    })
  );
}

export function objectionInExplore(
  model: Model,
  viewer: User,
  post: Post,
  { country, category }: ExploreFilter = {},
): string | undefined {
  return (
    objectionTo(model, viewer, post) ??
    firstThatHolds({
      "another country": country !== undefined && country !== post.geo?.country,
      "another category": category !== undefined && category !== post.category,
    })
  );
}

/** The accounts other than its author that like the post, repost it or have replied to it. */
export function engagedWith(model: Model, post: Post): User[] {
  const repliers = model.replies.from(post).flatMap((reply) => (isLive(model, reply) ? reply.author : []));
  const engaged = new Set([...model.likes.to(post), ...model.reposts.to(post), ...repliers]);
  return [...engaged].filter((user) => user !== post.author);
}

/** One account cannot make a post popular. */
export function isPopular(model: Model, post: Post): boolean {
  return engagedWith(model, post).length >= MIN_ENGAGED;
}

/** In no order. */
export function exploreOf(model: Model, viewer: User, filter?: ExploreFilter): Post[] {
  return model.posts.filter(
    (post) =>
      post.createdAt > model.now - EXPLORE_MS &&
      isPopular(model, post) &&
      !objectionInExplore(model, viewer, post, filter),
  );
}

/** Those who like a public post that the viewer likes. A private or blocked liker is none, or For You would tell what they like. */
function neighboursOf(model: Model, viewer: User): User[] {
  const isWelcome = (user: User): boolean =>
    user !== viewer && !isBlockedEitherWay(model, viewer, user) && !model.mutes.has(viewer, user);
  return model.likes
    .from(viewer)
    .filter((post) => isPublic(model, post) && isWelcome(post.author))
    .flatMap((post) => model.likes.to(post).filter((liker) => liker !== post.author))
    .filter((liker) => isWelcome(liker) && isActive(model, liker) && !model.private.has(liker));
}

/** Every `reason` that For You could truly give for the post. */
export function reasonsFor(model: Model, viewer: User, post: Post): string[] {
  const reasons = {
    similar_likes: neighboursOf(model, viewer).some((neighbour) => model.likes.has(neighbour, post)),
    follows: model.follows.has(viewer, post.author),
    popular: isPopular(model, post),
  };
  return Object.entries(reasons).flatMap(([reason, holds]) => (holds ? reason : []));
}

/** The posts that For You must have unless there is an objection to them, where all are recent. */
export function candidatesFor(model: Model, viewer: User): Post[] {
  const followed = feedOf(model, viewer).slice(0, SURELY_NEWEST);
  return model.posts.filter((post) =>
    reasonsFor(model, viewer, post).some(
      (reason) => reason !== "follows" || (!post.group && followed.includes(post)),
    ),
  );
}

/** How many posts of one author a page has at most, while those of others remain. */
export function mostOfOneAuthor(limit: number): number {
  return Math.min(4, Math.ceil(limit / 5));
}
