import { fold } from "../contract/folding.ts";
import { UNSPACED } from "../contract/unspaced-scripts.ts";

// Text is split into words here, and not by the engine. So the engine needs no plugin, and a hit can be checked against
// the post by the same rule. A change to that rule must raise `INDEX_FORMAT`.

const APOSTROPHES = /[\u2018\u2019\u02BB\u02BC\u00B4`]/g;

/** Marks are optional in these scripts. In others, such as Devanagari, Thai or kana, they make another word. */
const ACCENTS = /(?<=[\p{sc=Latn}\p{sc=Grek}\p{sc=Cyrl}\p{sc=Hebr}\p{sc=Arab}\d])\p{M}+|[\u0300-\u036F]/gu;

/** Joiners, and the stroke that stretches an Arabic word. */
const FILLERS = /\u200C|\u200D|\u0640/g;

/** Letters that Unicode does not take apart into a letter and an accent. */
const SPELLINGS: Readonly<Record<string, string>> = {
  æ: "ae",
  œ: "oe",
  ø: "o",
  ð: "d",
  đ: "d",
  ħ: "h",
  ı: "i",
  ł: "l",
  þ: "th",
  ŧ: "t",
};
const SPELT_OUT = new RegExp(`[${Object.keys(SPELLINGS).join("")}]`, "g");

/** Korean has spaces, but its particles are attached to the word before them. */
const JOINED = `[${UNSPACED}\\p{scx=Hang}]`;

/** One character of a script without spaces, a word of any other, a flag, or an emoji without its skin tone. */
const WORD = new RegExp(
  `(?<character>(?=[\\p{L}\\p{N}])${JOINED}\\p{M}*)|(?:(?!${JOINED})[\\p{L}\\p{N}]\\p{M}*)+|\\p{RI}{2}|\\p{ExtPict}`,
  "gu",
);

/** Stands for a space or punctuation between two such characters, so that no word is found across it. */
const GAP = "_";

/** The engine would split a much longer word. */
const WORD_LENGTH = 64;

/** A text without case, accents or differences of width. */
export function plainOf(text: string): string {
  // Without the spaces, folding would turn ™ into two more letters of the word before it.
  return fold(text.replace(APOSTROPHES, "'").replace(/\p{ExtPict}/gu, " $& "))
    .replace(FILLERS, "")
    .normalize("NFD")
    .replace(ACCENTS, "")
    .replace(SPELT_OUT, (letter) => SPELLINGS[letter] ?? letter)
    .normalize("NFC");
}

/** A text's words, in order. An apostrophe ends a word, except in `n't`: `won` should not find `won't`. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  let endOfCharacter: number | undefined;
  for (const { 0: word, index, groups } of plainOf(text).replace(/n't\b/g, "nt").matchAll(WORD)) {
    if (groups?.character && index > (endOfCharacter ?? index)) words.push(GAP);
    endOfCharacter = groups?.character ? index + word.length : undefined;
    words.push(word.length > WORD_LENGTH ? [...word].slice(0, WORD_LENGTH).join("") : word);
  }
  return words;
}
