import type { Model, Post, User } from "./model.ts";
import { isActive, isBlockedEitherWay, isPublic, maySeeAsMember } from "./visibility.ts";
import { isMutedByWord } from "./words.ts";

// For You and explore promise no order. These say what they may hold.

export interface ExploreFilter {
  readonly country?: string;
  readonly category?: string;
}

/** Why neither list may show the post to the viewer, if there is a reason. */
function objectionTo(model: Model, viewer: User, post: Post): string | undefined {
  if (!isPublic(model, post)) return "not public";
  if (!maySeeAsMember(model, viewer, post)) return "blocked";
  if (post.repostOf) return "a repost";
  if (model.mutes.has(viewer, post.author)) return "a muted author";
  return isMutedByWord(model, viewer, post) ? "a muted word" : undefined;
}

export function objectionInForYou(model: Model, viewer: User, post: Post): string | undefined {
  const objections = {
    own: post.author === viewer,
    liked: model.likes.has(viewer, post),
    reposted: model.reposts.has(viewer, post),
    dismissed: model.dismissals.has(viewer, post),
    "a reply": post.replyTo !== undefined,
  };
  return objectionTo(model, viewer, post) ?? Object.entries(objections).find(([, holds]) => holds)?.[0];
}

export function objectionInExplore(
  model: Model,
  viewer: User,
  post: Post,
  { country, category }: ExploreFilter = {},
): string | undefined {
  const isElsewhere = (country && country !== post.geo?.country) || (category && category !== post.category);
  return objectionTo(model, viewer, post) ?? (isElsewhere ? "filtered out" : undefined);
}

/** Whether For You may give that reason for the post. One private or blocked liker is not enough, since it would tell what they like. */
export function isTrueReason(model: Model, viewer: User, post: Post, reason: string): boolean {
  if (reason === "follows") return model.follows.has(viewer, post.author);
  if (reason !== "similar_likes") return reason === "popular";
  const similar = model.likes
    .to(post)
    .filter((liker) => model.likes.from(viewer).some((liked) => model.likes.has(liker, liked)));
  const isOpen = (liker: User): boolean =>
    isActive(model, liker) && !model.private.has(liker) && !isBlockedEitherWay(model, viewer, liker);
  return similar.length > 1 || similar.some(isOpen);
}
