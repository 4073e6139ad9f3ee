import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { PostList } from "../../../lambdas/contract/posts.ts";
import { exploreKeys } from "../../../lambdas/feed/explore/explore-store.ts";
import type { Key } from "../../../lambdas/platform/dynamodb/expressions.ts";
import type { Progress } from "../../load/progress.ts";
import { untilIdle } from "../../load/replay/drain.ts";
import { importData } from "../../operate/transfer/import/import.ts";
import { operatorContext, resourcesOf } from "../../target/context.ts";
import { type Lab, type Metered, TEXT } from "../feed/lab.ts";
import { type Figure, sum } from "../figures.ts";
import { type Cut, type LoggedPost, sampleOf } from "./cut.ts";

/** How many readers get a new container for each request, which holds nothing in memory. Each takes a few seconds. */
const COLD_READERS = 20;
const IMPORT_TIMEOUT_MS = 6 * 3_600_000;

export const loggedUserId = (user: number): string => `user-${user}`;

function linesOf({ posts, likesOf }: Cut, now: number, postFields: object): Record<string, object[]> {
  const timeOf = (age: number): string => new Date(now - age).toISOString();
  const users = new Set([...posts.map(({ author }) => author), ...likesOf.keys()]);
  return {
    users: [...users].map((user) => ({ user_id: loggedUserId(user) })),
    posts: posts.map(({ number, author, age }) => ({
      post_id: String(number),
      author_id: loggedUserId(author),
      created_at: timeOf(age),
      text: `${number} ${TEXT}`,
      ...postFields,
    })),
    likes: posts
      .flatMap(({ likes }) => likes)
      .sort((a, b) => b.age - a.age)
      .map(({ user, post, age }) => ({
        user_id: loggedUserId(user),
        post_id: String(post.number),
        created_at: timeOf(age),
      })),
  };
}

/** Imports the log up to the cut, with its times moved so that the cut is now. */
export async function importCut(
  { target, stack }: Lab,
  cut: Cut,
  progress: Progress,
  postFields = {},
): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "fanfare-for-you-"));
  try {
    for (const [name, lines] of Object.entries(linesOf(cut, Date.now(), postFields)))
      await writeFile(
        join(folder, `${name}.jsonl`),
        lines.map((line) => `${JSON.stringify(line)}\n`),
      );
    await importData(target, {
      folder,
      encoding: "utf-8",
      maxBacklog: 20_000,
      cleaners: 1,
      progress,
      warn: console.error,
    });
    progress.begin("counting likes");
    await untilIdle(stack.url, IMPORT_TIMEOUT_MS);
    progress.end();
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** An import only adds such rows, and each is one write unit. */
async function exploreRowCount({ target }: Lab): Promise<number> {
  let rows = 0;
  for await (const items of operatorContext(target, resourcesOf(target)).core.scan<Key>(0, 1, 5000))
    rows += items.filter(exploreKeys.matches).length;
  return rows;
}

type Page = Metered<PostList>;

function costFigures(name: string, pages: readonly Page[], readUnits: number, roundTrips?: number): Figure[] {
  const mean = (field: "readUnits" | "writeUnits" | "roundTrips"): number =>
    sum(pages.map((page) => page[field])) / pages.length;
  if (pages.length === 0) return [];
  return [
    { name: `${name}: mean read units`, value: mean("readUnits"), atMost: readUnits },
    { name: "  most read units", value: Math.max(...pages.map((page) => page.readUnits)) },
    { name: "  mean round trips", value: mean("roundTrips"), atMost: roundTrips },
    { name: "  mean write units", value: mean("writeUnits") },
  ];
}

export interface Served {
  /** Each reader's first page. */
  readonly pages: ReadonlyMap<number, LoggedPost[]>;
  readonly costs: Figure[];
}

/** Asks a stack that holds the cut for each reader's For You, and meters it. */
export async function askReaders(lab: Lab, cut: Cut, progress: Progress): Promise<Served> {
  const { readers } = cut;
  const cold = new Set(sampleOf(readers, COLD_READERS));
  const pages = new Map<number, LoggedPost[]>();
  const metered = { all: [] as Page[], first: [] as Page[], later: [] as Page[], explore: [] as Page[] };
  progress.begin("asking for pages", readers.length);
  for (const reader of readers) {
    async function ask(path: string): Promise<Page> {
      if (cold.has(reader)) await lab.stack.recycleContainers("feed-api");
      const page = await lab.request<PostList>(loggedUserId(reader.user), "GET", path);
      if (page.body.partial) throw new Error(`${path} gave a partial page, so no figure would be true`);
      return page;
    }
    const first = await ask("/v1/feed/for-you");
    const { items, next_cursor } = first.body;
    pages.set(
      reader.user,
      items.flatMap(({ text }) => cut.posts[Number.parseInt(text, 10)] ?? []),
    );
    metered.all.push(first);
    if (cold.has(reader)) {
      metered.first.push(first);
      if (next_cursor) metered.later.push(await ask(`/v1/feed/for-you?cursor=${next_cursor}`));
      metered.explore.push(await ask("/v1/explore"));
    }
    progress.advance();
  }
  progress.end();

  const likes = sum(cut.posts.map((post) => post.likes.length));
  const costs = [
    ...costFigures("first page, all readers", metered.all, 80, 6),
    ...costFigures("first page, in a new container", metered.first, 80, 6),
    ...costFigures("second page, in a new container", metered.later, 30),
    ...costFigures("explore, in a new container", metered.explore, 35),
    { name: "explore's write units for each like", value: (await exploreRowCount(lab)) / likes, atMost: 0.5 },
  ];
  return { pages, costs };
}
