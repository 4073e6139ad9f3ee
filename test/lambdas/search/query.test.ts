import { expect, test } from "vitest";
import { tagFieldsOf } from "../../../lambdas/posts/store/post.ts";
import { contentOf } from "../../../lambdas/search/content.ts";
import { changesDocument } from "../../../lambdas/search/document.ts";
import { matches, parseQuery } from "../../../lambdas/search/query.ts";
import { matchingCases } from "../../search/matching-cases.ts";

const postOf = (text, fields = {}) => ({ id: `p_${"0".repeat(31)}`, text, ...tagFieldsOf(text), ...fields });
const finds = (post) => (q) => matches(parseQuery(q), contentOf(post));

test.for(matchingCases)("what finds %s", ([text, found, missed]) => {
  expect([...found, ...missed].filter(finds(postOf(text)))).toEqual(found);
});

test("words may be in the text or in any alt, but a phrase is within one of them", () => {
  const post = postOf("a red", { images: [{ alt: "fox cub" }, null, { alt: "asleep" }] });
  const queries = ["red fox asleep", '"fox cub"', '"red fox"', '"cub asleep"', "red -asleep"];
  expect(queries.filter(finds(post))).toEqual(queries.slice(0, 2));
});

test.for(['"', '""', " ", "-fox", '-"red fox"', "?!", "#", "\u200B"])("%j has no word to look for", (q) => {
  expect(() => parseQuery(q)).toThrow("q: must have a word to look for");
});

test("a query has at most 50 words, in whatever script", () => {
  expect(parseQuery("字".repeat(50)).required).toHaveLength(1);
  for (const q of ["字".repeat(51), `a ${"-b ".repeat(50)}`, "ﷺ ".repeat(13)])
    expect(() => parseQuery(q)).toThrow("q: must have at most 50 words");
});

test("a million likes change a post's document twenty times", () => {
  const post = postOf("viral");
  const counts = Array.from({ length: 21 }, (_, n) => [
    2 ** n - 1,
    2 ** n,
    2 ** n + 1,
    2 ** (n + 1) - 1,
  ]).flat();
  const rising = [...new Set(counts)].filter((count) => count <= 1e6).sort((a, b) => a - b);
  const changes = rising
    .slice(1)
    .filter((count, n) => changesDocument({ ...post, count: rising[n] }, { ...post, count }));
  expect(changes).toEqual(Array.from({ length: 20 }, (_, n) => 2 ** n));
});
