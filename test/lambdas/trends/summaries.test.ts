import { describe, expect, test } from "vitest";
import { countUnion, exactAuthors } from "../../../lambdas/trends/counting/author-sketch.ts";
import { stepOf, tileInterval } from "../../../lambdas/trends/counting/buckets.ts";
import { pack, unpack } from "../../../lambdas/trends/counting/packing.ts";
import { combineSummaries, summarise } from "../../../lambdas/trends/counting/summary.ts";
import { Random } from "../../../scripts/load/generator/random.ts";

const random = new Random(1);
const hashes = (length: number) => Array.from({ length }, () => random.below(2 ** 31));
const authors = hashes(50_000);
const zipfPosts = (length: number) =>
  Array.from({ length }, () => ({
    author: random.favour(authors, 200),
    tags: [`tag${random.rank(200_000)}`],
  }));

describe("a stored summary", () => {
  test("is one item, and whole, while it is small", () => {
    const summary = summarise([...zipfPosts(100), { author: 0, tags: [["straße🎉", "Straße🎉"]] }]);
    expect(pack(summary).map(unpack)).toEqual([summary]);
  });

  test("keeps within its sizes however long or many the tags", () => {
    const long = hashes(2000).map((author) => ({ author, tags: [`${"𝒳".repeat(1500)}${author}`] }));
    const packed = pack(summarise(long));
    expect(packed.map(({ data }) => Math.ceil(data.length / 1024))).toEqual([0, 48, 253]);
    expect(packed.map(({ maxError }) => maxError)).toEqual([1, 1, 1]);
  });

  test("gives up authors of a huge tag before any post, and keeps a small tag's whole", () => {
    const viral = hashes(150_000).map((author) => ({ author, tags: ["viral"] }));
    const summary = summarise([...viral, ...hashes(64).map((author) => ({ author, tags: ["small"] }))]);
    for (const { tagCounts, maxError } of pack(summary).map(unpack)) {
      expect(maxError).toBe(0);
      expect(tagCounts[0]).toMatchObject({ posts: 150_000, authors: summary.tagCounts[0].authors });
      expect(tagCounts[1]).toEqual(summary.tagCounts[1]);
    }
  });
});

describe("a roll-up of trimmed summaries", () => {
  const minutes = Array.from({ length: 5 }, () => zipfPosts(40_000));
  const reference = summarise(minutes.flat()).tagCounts;
  const packed = minutes.map((posts) => pack(summarise(posts)));
  const rolledUp = (size: number) =>
    unpack(pack(combineSummaries(packed.map((sizes) => unpack(sizes[size]))))[size]);

  test.each([0, 1, 2])("of size %i is never off by more than it says", (size) => {
    const { tagCounts, maxError } = rolledUp(size);
    const counted = new Map(tagCounts.map(({ tag, posts }) => [tag, posts]));
    const errors = reference.map(({ tag, posts }) => posts - (counted.get(tag) ?? 0));
    expect(errors.filter((error) => error < 0 || error > maxError)).toEqual([]);
    expect(errors.slice(0, 20)).toEqual(Array(20).fill(0));
    expect(errors.some((error) => error > 0)).toBe(true);
  });

  test("has the authors of the top tags within 2%", () => {
    const counted = new Map(rolledUp(2).tagCounts.map(({ tag, authors }) => [tag, authors]));
    const errors = reference.slice(0, 100).map(({ tag, authors }) => counted.get(tag) / authors - 1);
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.02);
  });
});

test("a union of whole sets of authors is exact", () => {
  const sets = [authors.slice(0, 40), authors.slice(20, 62), [0, 2 ** 31 - 1], [0]].map(exactAuthors);
  expect(countUnion(sets)).toBe(64);
});

test("any interval is tiled by at most 52 buckets, which a request's read budget relies on", () => {
  // The most are needed from just after a boundary to just before one.
  const near = (step, offsets) =>
    Array.from({ length: 10_080 / step + 1 }, (_, n) => offsets.map((by) => n * step + by)).flat();
  for (const from of near(60, [0, 1, 7, 59]).filter((minute) => minute < 1440)) {
    for (const to of near(60, [0, 1, 14, 59]).filter((minute) => minute > from)) {
      const buckets = tileInterval({ from, to }, stepOf({ from, to }), () => to);
      const end = buckets.reduce((at, { start, size }) => (at === start ? start + size : Number.NaN), from);
      if (end !== to || buckets.length > 52) expect.fail(`${from} to ${to} takes ${buckets.length} buckets`);
    }
  }
});
