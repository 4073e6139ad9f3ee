import type { TrendList } from "../../../lambdas/contract/trending.ts";
import { total } from "../../../lambdas/trends/counting/summary.ts";
import type { Figure } from "../figures.ts";
import type { TrueCount } from "./brute-force.ts";

/** The true counts of a list's period and scope, in the order of a rank. */
export type CountOf = (list: TrendList, rank: "posts" | "authors") => TrueCount[];

/** The most that a listed tag is off by, or that a tag left out is ahead of the last one listed. */
function trueError({ items }: TrendList, counts: readonly TrueCount[]): number {
  const listed = new Map(items.map(({ tag, posts }) => [tag, posts]));
  const last = items.at(-1)?.posts ?? 0;
  return counts.reduce((most, { tag, posts }) => {
    const shown = listed.get(tag);
    return Math.max(most, shown === undefined ? posts - last : Math.abs(posts - shown));
  }, 0);
}

export function judge(
  name: string,
  lists: readonly TrendList[],
  countOf: CountOf,
  exactTop?: number,
): Figure[] {
  const pairs = lists.map((list) => ({ list, counts: countOf(list, "posts") }));
  const rightInTop50 = pairs.map(({ list, counts }) =>
    total(
      counts
        .slice(0, 50)
        .map(({ tag, posts }, n) => list.items[n]?.tag === tag && list.items[n].posts === posts),
      Number,
    ),
  );
  const authorErrors = pairs.flatMap(({ list, counts }) => {
    const authors = new Map(counts.map((each) => [each.tag, each.authors]));
    return list.items
      .slice(0, 50)
      .map((item) => 100 * Math.abs(item.authors / (authors.get(item.tag) ?? 0) - 1));
  });
  const rms = Math.sqrt(total(authorErrors, (error) => error ** 2) / authorErrors.length);
  const errors = pairs.map(({ list, counts }) => ({
    found: trueError(list, counts),
    stated: list.max_error,
  }));
  return [
    {
      name: `${name}: fewest of the top 50 with the right place and count`,
      value: Math.min(...rightInTop50),
      atLeast: exactTop,
    },
    { name: `${name}: largest true error in posts`, value: Math.max(...errors.map(({ found }) => found)) },
    { name: `${name}: largest max_error`, value: Math.max(...errors.map(({ stated }) => stated)) },
    {
      name: `${name}: lists whose true error is above max_error`,
      value: total(errors, ({ found, stated }) => Number(found > stated)),
      atMost: 0,
    },
    { name: `${name}: error in authors, top 50, root mean square %`, value: rms, atMost: 2 },
    { name: `${name}: error in authors, top 50, largest %`, value: Math.max(...authorErrors) },
  ];
}

/** Counts of authors are estimates, so near ties may change places. What is judged is who is listed. */
export function judgeByAuthors(name: string, lists: readonly TrendList[], countOf: CountOf): Figure {
  const found = lists.map((list) => {
    const listed = new Set(list.items.slice(0, 50).map(({ tag }) => tag));
    return total(countOf(list, "authors").slice(0, 50), ({ tag }) => Number(listed.has(tag)));
  });
  return {
    name: `${name}, by authors: fewest of the true top 50 in the listed top 50`,
    value: Math.min(...found),
  };
}
