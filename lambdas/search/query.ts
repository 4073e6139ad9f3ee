import { limits } from "../contract/limits.ts";
import { Problem } from "../platform/errors.ts";
import { extractHashtags } from "../posts/store/hashtags.ts";
import { type Content, tagsOf } from "./content.ts";
import { wordsOf } from "./words.ts";

/** A word or a phrase. A word with punctuation in it, such as `e-mail`, is a phrase too. */
export interface Term {
  readonly words: readonly string[];
  /** `#cats` finds only the hashtag, whereas `cats` finds the word with or without its `#`. */
  readonly tags: readonly string[];
}

export interface Query {
  readonly required: readonly Term[];
  readonly excluded: readonly Term[];
}

/** Phones type curly quotes, and some keyboards full-width ones. */
const QUOTES = /[“”„«»＂]/g;

/** A phrase that is never closed runs to the end. */
const TERM = /(?<minus>[-−－]?)(?<text>"[^"]*"?|[^\s"]+)/g;

export function wordCountOf({ required, excluded }: Query): number {
  return [...required, ...excluded].flatMap(({ words }) => words).length;
}

export function parseQuery(q: string): Query {
  const required: Term[] = [];
  const excluded: Term[] = [];
  for (const { groups: { minus, text = "" } = {} } of q.replace(QUOTES, '"').matchAll(TERM)) {
    const term = { words: wordsOf(text), tags: tagsOf(text, extractHashtags(text)) };
    if (term.words.length > 0) (minus ? excluded : required).push(term);
  }
  if (required.length === 0) throw new Problem("invalid_request", "q: must have a word to look for");
  if (wordCountOf({ required, excluded }) > limits.searchWords)
    throw new Problem("invalid_request", `q: must have at most ${limits.searchWords} words`);
  return { required, excluded };
}

/** Gives the engine's answer for one post, whose document may be out of date. */
export function matches({ required, excluded }: Query, content: Content): boolean {
  const has = ({ words, tags }: Term): boolean =>
    content.texts.some((text) => ` ${text} `.includes(` ${words.join(" ")} `)) &&
    tags.every((tag) => content.tags.includes(tag));
  return required.every(has) && !excluded.some(has);
}
