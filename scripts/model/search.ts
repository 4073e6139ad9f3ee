import { maySeeInside } from "./groups.ts";
import { visiblePosts } from "./lists.ts";
import type { Group, Model, Post, User } from "./model.ts";
import { isPublic } from "./visibility.ts";
import { altsOf } from "./words.ts";

export interface Search {
  /** Words or phrases. A post must have all of these, and none of those that it is to be `without`. */
  readonly phrases: readonly string[];
  readonly without?: readonly string[];
  readonly author?: User;
  readonly group?: Group;
}

/** Newest first. A search covers public posts and the viewer's own, or else one group's. Muting hides nothing here. */
export function postsFound(model: Model, viewer: User, search: Search): Post[] {
  const { phrases, without = [], author, group } = search;
  const isCovered = (post: Post): boolean =>
    group
      ? post.group === group && maySeeInside(viewer, group)
      : post.author === viewer || isPublic(model, post);
  function matches(post: Post): boolean {
    const texts = [post.text, ...altsOf(post)];
    const has = (phrase: string): boolean => texts.some((each) => model.hasPhrase(each, phrase));
    return phrases.every(has) && !without.some(has);
  }
  const found = model.posts.filter(
    (post) => (author ?? post.author) === post.author && isCovered(post) && matches(post),
  );
  return visiblePosts(model, viewer, found);
}
