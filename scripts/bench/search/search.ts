import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { PostList } from "../../../lambdas/contract/posts.ts";
import { inParallel } from "../../../lambdas/platform/batching.ts";
import type { StoredPost } from "../../../lambdas/posts/store/post.ts";
import { postOf } from "../../../lambdas/posts/store/post-store.ts";
import type { Item } from "../../../lambdas/records/record-type.ts";
import { sendPosts } from "../../load/replay/send-posts.ts";
import { newRunId, submissionsOf } from "../../load/replay/submissions.ts";
import { pagesOf } from "../../target/scan.ts";
import { Lab } from "../feed/lab.ts";
import { type Figure, millisecondsOf, percentile, sum } from "../figures.ts";
import { differencesFrom, indexBytesOf } from "./engine.ts";
import { type PlainQuery, queriesFrom, scan, textOf } from "./plain-scan.ts";

const QUERIES = 50;
/** One post in so many is edited, and another deleted. */
const CHANGE_EVERY = 25;
const TIMED_POSTS = 20;

const row = z.object({ author: z.string(), text: z.string(), created_at: z.iso.datetime({ offset: true }) });
type Row = z.output<typeof row>;

/** The relay's records and the indexer's jobs repeat and overtake each other, and some writes to the engine land late. */
const DISORDER = [
  ...["relay", "search-indexer"].flatMap((name) => [
    { kind: "duplicate", function: name, rate: 0.2 } as const,
    { kind: "reorder", function: name, rate: 0.2 } as const,
  ]),
  { kind: "delay", service: "search", function: "search-indexer", rate: 0.2, ms: 1000 } as const,
];

const searchPath = (q: string, more: object = {}): string =>
  `/v1/search/posts?${new URLSearchParams({ q, ...more })}`;

async function storedPosts({ target }: Lab): Promise<StoredPost[]> {
  const posts: StoredPost[] = [];
  for await (const page of pagesOf<Item>(target, "CoreTableName"))
    posts.push(...page.filter(({ kind }) => kind === "post").map(postOf));
  return posts.sort((a, b) => (a.id < b.id ? -1 : 1));
}

async function submit({ target }: Lab, rows: readonly Row[]): Promise<void> {
  const posts = rows.map(({ author, text, created_at }) => ({
    author,
    text,
    createdAt: Date.parse(created_at),
  }));
  await sendPosts(target, submissionsOf(newRunId(), posts), { speed: Number.POSITIVE_INFINITY, shiftMs: 0 });
}

async function idsFound(lab: Lab, q: string, cursor?: string): Promise<string[]> {
  const path = searchPath(q, { limit: "100", ...(cursor && { cursor }) });
  const { items, next_cursor } = (await lab.request<PostList>("searcher", "GET", path)).body;
  return [
    ...items.map(({ post_id }) => post_id),
    ...(next_cursor ? await idsFound(lab, q, next_cursor) : []),
  ];
}

async function compare(lab: Lab, when: string, queries: readonly PlainQuery[]): Promise<Figure[]> {
  const posts = await storedPosts(lab);
  const expected = scan(
    new Map(posts.flatMap((post) => (post.deleted ? [] : [[post.id, post.text]]))),
    queries,
  );
  let wrong = 0;
  for (const [n, q] of queries.map(textOf).entries()) {
    const found = await idsFound(lab, q);
    if (found.join() === expected[n]?.join()) continue;
    console.log(`${q}: found ${found.length} posts, and the scan ${expected[n]?.length}`);
    wrong++;
  }
  return [
    { name: `${when}: posts that ${QUERIES} queries should find`, value: expected.flat().length, atLeast: 1 },
    { name: `${when}: queries that differ from a plain scan`, value: wrong, atMost: 0 },
    {
      name: `${when}: documents that differ from the table`,
      value: await differencesFrom(lab.stack, posts),
      atMost: 0,
    },
  ];
}

/** Edits some posts to another's text, and deletes as many. Halfway through, the engine is killed and started again. */
async function changeThroughOutage(lab: Lab): Promise<Figure[]> {
  const posts = (await storedPosts(lab)).flatMap((post) => (post.deleted ? [] : [post]));
  const changes = [...posts.entries()].filter(([n]) => n % CHANGE_EVERY < 2);
  const change = (some: typeof changes) =>
    inParallel(some, ([n, { id, author }]) =>
      n % CHANGE_EVERY === 0
        ? lab.request(author.userId, "DELETE", `/v1/posts/${id}`)
        : lab.request(author.userId, "PATCH", `/v1/posts/${id}`, { text: posts.at(-n)?.text }),
    );
  const half = Math.floor(changes.length / 2);
  await change(changes.slice(0, half));
  await lab.stack.searchServer?.kill();
  // Any of these that failed would end the run.
  await change(changes.slice(half));
  await lab.request("searcher", "GET", "/v1/feed");
  const headers = { authorization: `Bearer ${await lab.stack.token("searcher")}` };
  const { status } = await fetch(lab.stack.url + searchPath("anything"), { headers });
  await lab.stack.searchServer?.run();
  await lab.stack.idle();
  return [
    { name: "posts edited or deleted", value: changes.length },
    { name: "a search's status while the engine is down", value: status, atLeast: 503, atMost: 503 },
    { name: "dead letters", value: lab.stack.status().dead_letters, atMost: 0 },
  ];
}

async function timeToBeFound(lab: Lab): Promise<Figure[]> {
  const times: number[] = [];
  for (let n = 0; n < TIMED_POSTS; n++) {
    const text = `timed${n}x`;
    const postAndFind = async (): Promise<void> => {
      await lab.post("timer", { text });
      while ((await idsFound(lab, text)).length === 0) await sleep(20);
    };
    times.push(await millisecondsOf(postAndFind));
  }
  return [
    { name: "ms until a new post is found, median", value: percentile(times, 0.5) },
    // The local stack refreshes the index after each write, and AWS once a second.
    {
      name: `the slowest of ${TIMED_POSTS}, plus 1,000 for a refresh`,
      value: Math.max(...times) + 1000,
      atMost: 5000,
    },
  ];
}

/** Loads a file of posts, and compares searches with a plain scan before and after edits, deletions and an outage. */
export async function measureSearch(file: string): Promise<Figure[]> {
  const lines = (await readFile(file, "utf8")).split("\n").filter(Boolean);
  const rows = lines.map((line) => row.parse(JSON.parse(line)));
  const queries = queriesFrom(
    rows.map(({ text }) => text),
    QUERIES,
  );
  // The outage would fill the screen with warnings.
  const options = {
    onLog() {},
    props: { search: true },
    settings: { writesPerMinute: 0 },
    faults: { rules: DISORDER },
  };
  return Lab.run(options, async (lab) => {
    await submit(lab, rows);
    await lab.stack.idle();
    const figures = [
      { name: "posts", value: rows.length },
      ...(await compare(lab, "as loaded", queries)),
      { name: "bytes of index for each post", value: (await indexBytesOf(lab.stack)) / rows.length },
      ...(await changeThroughOutage(lab)),
      ...(await compare(lab, "after the changes", queries)),
      { name: "faults injected", value: sum(Object.values(lab.stack.status().faults)), atLeast: 1 },
    ];
    lab.stack.setFaults();
    return [...figures, ...(await timeToBeFound(lab))];
  });
}
