import { hash } from "node:crypto";
import { fold } from "../contract/folding.ts";
import { UNSPACED } from "../contract/unspaced-scripts.ts";

/**
 * A word, or one character that is no space. An apostrophe ends a word, as in `scam's` and `l'arnaque`, except in
 * `don't` and its like. In a script with no spaces each character is a token, and `splitsWord` finds the words.
 */
const TOKEN = new RegExp(
  `(?:(?![${UNSPACED}])[\\p{L}\\p{N}]\\p{M}*)+(?:(?<=n)'t(?![\\p{L}\\p{N}]))?|\\S\\p{M}*`,
  "gu",
);

const PUNCTUATION = /^\p{P}/u;
const APOSTROPHES = /[\u2018\u2019\u02BC]/g;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\u2800]|(?!\s)\p{Cc}/gu;

/** Some fonts draw these as a gap, and others as nothing. */
const FILLERS = /[\u115F\u1160\u2800\u3164\uFFA0]/g;

/** Where words meet that are written as one: `Scam|King`, `SCAM|King`, `scam|99`. */
const JOINT = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/gu;
const HASHTAG = /(?<![\p{L}\p{N}/])#[\p{L}\p{M}\p{N}_]+/gu;

const BETWEEN_UNSPACED = new RegExp(`(?<=[${UNSPACED}])[${UNSPACED}]`, "uy");

/** It has a dictionary for each script with no spaces, whatever the locale. */
const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/** One way to split a text into tokens. */
interface Reading {
  readonly tokens: readonly RegExpExecArray[];
  /** Whether a place in the text is inside a word of a script with no spaces. */
  splitsWord(place: number): boolean;
}

function readingOf(written: string): Reading {
  const text = fold(written.replace(INVISIBLE, ""))
    .replace(APOSTROPHES, "'")
    // Folding takes the Thai and Lao vowel "am" apart, and the dictionaries have it whole.
    .replaceAll("\u0E4D\u0E32", "\u0E33")
    .replaceAll("\u0ECD\u0EB2", "\u0EB3");
  let words: Intl.Segments | undefined;
  return {
    tokens: [...text.matchAll(TOKEN)],
    splitsWord(place) {
      BETWEEN_UNSPACED.lastIndex = place;
      if (!BETWEEN_UNSPACED.test(text)) return false;
      words ??= segmenter.segment(text);
      return words.containing(place)?.index !== place;
    },
  };
}

/** The ways to read a text, so that the phrase `bad word` matches `bad-word`, `#BadWord` and the name `BadWord`. */
function readingsOf(text: string, isName: boolean): Reading[] {
  const visible = text.replace(INVISIBLE, "").normalize("NFKC");
  const parted = (words: string): string => words.replace(JOINT, " ");
  const spellings = [
    visible,
    text.replace(FILLERS, " "),
    isName ? parted(visible) : visible.replace(HASHTAG, parted),
  ];
  return [...new Set(spellings)]
    .map(readingOf)
    .flatMap((reading) => [
      reading,
      { ...reading, tokens: reading.tokens.filter(([token]) => !PUNCTUATION.test(token)) },
    ]);
}

// A phrase is kept as a fingerprint: 48 bits of the hash of its tokens, 16 bits of its first token's, and their number.
const FINGERPRINT = { bytes: 10, firstAt: 6, lengthAt: 8 };
const HASH_BYTES = 6;
const LARGEST_48_BIT_PRIME = 2 ** 48 - 59;

const hashOfToken = (token: string): number => hash("sha256", token, "buffer").readUIntBE(0, HASH_BYTES);
const shortened = (tokenHash: number): number => tokenHash % 2 ** 16;

/** The hash of a phrase with one more token. The sum stays below 2^53, so it is exact. */
const extended = (phraseHash: number, tokenHash: number): number =>
  (phraseHash * 31 + tokenHash) % LARGEST_48_BIT_PRIME;

/** All that a matcher needs of these phrases, in ten bytes each, however long they are. */
export function fingerprintsOf(phrases: readonly string[]): Uint8Array {
  const bytes = Buffer.alloc(phrases.length * FINGERPRINT.bytes);
  for (const [n, phrase] of phrases.entries()) {
    const hashes = readingOf(phrase.replace(FILLERS, " ")).tokens.map(([token]) => hashOfToken(token));
    const at = n * FINGERPRINT.bytes;
    bytes.writeUIntBE(hashes.reduce(extended, 0), at, HASH_BYTES);
    bytes.writeUInt16BE(shortened(hashes[0] ?? 0), at + FINGERPRINT.firstAt);
    bytes.writeUInt16BE(hashes.length, at + FINGERPRINT.lengthAt);
  }
  return new Uint8Array(bytes);
}

/** Finds whole words and phrases, whatever their case, Unicode form or invisible characters. */
export class WordMatcher {
  private readonly phraseHashes = new Set<number>();
  /** By a first token's short hash, the most tokens of a phrase that starts with it. */
  private readonly longest = new Map<number, number>();

  constructor(fingerprints: Uint8Array) {
    const bytes = Buffer.from(fingerprints);
    for (let at = 0; at < bytes.length; at += FINGERPRINT.bytes) {
      const first = bytes.readUInt16BE(at + FINGERPRINT.firstAt);
      const length = bytes.readUInt16BE(at + FINGERPRINT.lengthAt);
      this.phraseHashes.add(bytes.readUIntBE(at, HASH_BYTES));
      this.longest.set(first, Math.max(length, this.longest.get(first) ?? 0));
    }
  }

  /** In a name or a handle, as in a hashtag, a capital or a digit starts a word too. Elsewhere that would find words in ids and links. */
  isFoundIn(text: string, { isName = false } = {}): boolean {
    if (this.phraseHashes.size === 0) return false;
    const known = new Map<string, number>();
    function hashOnce([token]: RegExpExecArray): number {
      const tokenHash = known.get(token) ?? hashOfToken(token);
      known.set(token, tokenHash);
      return tokenHash;
    }
    return readingsOf(text, isName).some((reading) => this.isIn(reading, reading.tokens.map(hashOnce)));
  }

  private isIn({ tokens, splitsWord }: Reading, hashes: readonly number[]): boolean {
    return tokens.some((first, start) => {
      const length = this.longest.get(shortened(hashes[start] as number)) ?? 0;
      let phraseHash = 0;
      return tokens.slice(start, start + length).some((last, n) => {
        phraseHash = extended(phraseHash, hashes[start + n] as number);
        return (
          this.phraseHashes.has(phraseHash) &&
          !splitsWord(first.index) &&
          !splitsWord(last.index + last[0].length)
        );
      });
    });
  }
}
