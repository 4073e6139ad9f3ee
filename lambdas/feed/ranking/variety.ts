import { authorOf, type PostId } from "../../contract/ids.ts";

/** An author gets a fifth of a page, and never more than four posts, while others' posts remain. */
export function authorCapOf(limit: number): number {
  return Math.min(4, Math.ceil(limit / 5));
}

/** Keeps the order, but moves each author's posts beyond the first `cap` behind everyone's first `cap`, and so on. */
export function spreadAuthors<Item extends { readonly id: PostId }>(
  items: readonly Item[],
  cap: number,
): Item[] {
  const counts = new Map<string, number>();
  const turns: Item[][] = [];
  for (const item of items) {
    const earlier = counts.get(authorOf(item.id)) ?? 0;
    counts.set(authorOf(item.id), earlier + 1);
    const turn = Math.floor(earlier / cap);
    turns[turn] ??= [];
    turns[turn].push(item);
  }
  return turns.flat();
}

/** The items that a scroll would serve first, in pages of 20, in their own order. */
export function firstOfScroll<Item extends { readonly id: PostId }>(
  items: readonly Item[],
  pages: number,
): Item[] {
  const limit = 20;
  let rest = items;
  for (let page = 0; page < pages; page++) {
    const taken = new Set(spreadAuthors(rest, authorCapOf(limit)).slice(0, limit));
    rest = rest.filter((item) => !taken.has(item));
  }
  const left = new Set(rest);
  return items.filter((item) => !left.has(item));
}
