import type { Model, Post, User } from "./model.ts";
import { originalOf } from "./visibility.ts";

// The words of a post, and what muting one of them does.

export function altsOf({ media = [], link }: Post): string[] {
  return [...media, link?.image].flatMap((each) => each?.alt ?? []);
}

/** Every text that a reader of the post may be shown. */
export function textsOf(post: Post): string[] {
  const { text, contentWarning, poll, link } = post;
  const texts = [text, contentWarning, poll?.options, link?.title, link?.description, altsOf(post)];
  return texts.flatMap((each) => each ?? []);
}

/** A post is never muted for its own author. Words that the viewer may not see do not count, or muting would reveal them. */
export function isMutedByWord(model: Model, viewer: User, post: Post): boolean {
  const muted = model.preferences.get(viewer)?.muted_words ?? [];
  if (muted.length === 0 || post.author === viewer) return false;
  return [post, originalOf(model, viewer, post)]
    .flatMap((each) => (each && each.author !== viewer ? textsOf(each) : []))
    .some((text) => muted.some((phrase) => model.hasPhrase(text, phrase)));
}
