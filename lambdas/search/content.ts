import type { Hashtag } from "../posts/store/hashtags.ts";
import { handlesIn } from "../posts/store/mentions.ts";
import type { WrittenPost } from "../posts/store/post.ts";
import { plainOf, wordsOf } from "./words.ts";

/** What a post can be found by. */
export interface Content {
  /** Each text as its words, with one space between them. A phrase lies within one text. */
  readonly texts: readonly string[];
  /** Its hashtags and the handles that it names, each with its `#` or `@`. */
  readonly tags: readonly string[];
}

export function searchedTextsOf({ text, images = [] }: WrittenPost): string[] {
  return [text, ...images.flatMap((image) => image?.alt ?? [])];
}

export function tagsOf(text: string, hashtags: readonly Hashtag[]): string[] {
  return [...hashtags.map(({ tag }) => `#${plainOf(tag)}`), ...handlesIn(text).map((handle) => `@${handle}`)];
}

export function contentOf(post: WrittenPost): Content {
  return {
    texts: searchedTextsOf(post).map((text) => wordsOf(text).join(" ")),
    tags: tagsOf(post.text, post.tags),
  };
}
