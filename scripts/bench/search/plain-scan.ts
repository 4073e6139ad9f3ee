import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

// What a search should find, worked out by regular expressions. It shares no code with the product.

/** Each entry is a word or a phrase. */
export interface PlainQuery {
  readonly required: readonly string[];
  readonly excluded: readonly string[];
}

/** Part of a word. A character of Chinese, Japanese, Korean or Thai is a word by itself. */
const LETTER = "(?![\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{scx=Hang}\\p{scx=Thai}])[\\p{L}\\p{N}]";
const BETWEEN_WORDS = "[^\\p{L}\\p{N}\\p{ExtPict}\\p{RI}]+";

function simplify(text: string): string {
  return text
    .replace(/n['’‘`´]t\b/gi, "nt")
    .normalize("NFKD")
    .replace(/\p{M}|\p{DI}/gu, "")
    .toLowerCase()
    .replaceAll("ı", "i");
}

function patternOf(phrase: string): RegExp {
  return new RegExp(`(?<!${LETTER})${simplify(phrase).replaceAll(" ", BETWEEN_WORDS)}(?!${LETTER})`, "u");
}

export function textOf({ required, excluded }: PlainQuery): string {
  const quoted = (phrase: string): string => (phrase.includes(" ") ? `"${phrase}"` : phrase);
  return [...required.map(quoted), ...excluded.map((phrase) => `-${quoted(phrase)}`)].join(" ");
}

/** For each query, the ids of the texts that match it, newest first. */
export function scan(texts: ReadonlyMap<string, string>, queries: readonly PlainQuery[]): string[][] {
  const simple = [...texts].map(([id, text]) => ({ id, text: simplify(text) }));
  return queries.map((query) => {
    const [required, excluded] = [query.required.map(patternOf), query.excluded.map(patternOf)];
    return simple
      .filter(
        ({ text }) => required.every((each) => each.test(text)) && !excluded.some((each) => each.test(text)),
      )
      .map(({ id }) => id)
      .sort()
      .reverse();
  });
}

/** Words, pairs, phrases and exclusions, in turn. Each is taken from some text, so common words come up often. */
export function queriesFrom(texts: readonly string[], count: number): PlainQuery[] {
  const random = xoroshiro128plus(1);
  const pick = <Item>(items: readonly Item[]): Item => items[uniformInt(random, 0, items.length - 1)] as Item;
  const runs = texts.flatMap((text) => text.match(/(?<=^| )(?:\p{sc=Latn}+ ){2}\p{sc=Latn}+(?= |$)/gu) ?? []);
  if (runs.length === 0) throw new Error("No text has three words in Latin letters to make a query of");
  return Array.from({ length: count }, (_, n) => {
    const [a = "", b = "", c = ""] = pick(runs).split(" ");
    const shapes = [
      { required: [a], excluded: [] },
      { required: [c.toUpperCase(), a], excluded: [] },
      { required: [`${a} ${b}`], excluded: [] },
      { required: [a], excluded: [b] },
      { required: [b], excluded: [`${b} ${c}`] },
    ];
    return shapes[n % shapes.length] as PlainQuery;
  });
}
