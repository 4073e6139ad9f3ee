import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { walkParameters } from "../../lambdas/feed/for-you/parameters.ts";
import { mostLikedLately, newest, unboundedWalk } from "../../scripts/bench/for-you/baselines.ts";
import {
  cutLog,
  DAY_MS,
  defaultCuts,
  defaultHorizon,
  HOUR_MS,
  recallOf,
} from "../../scripts/bench/for-you/cut.ts";
import { forYouInMemory } from "../../scripts/bench/for-you/in-memory.ts";
import { readLog } from "../../scripts/bench/for-you/read-log.ts";

const folder = mkdtempSync(join(tmpdir(), "fanfare-log-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(text, options = {}) {
  const file = join(folder, "log");
  writeFileSync(file, text);
  return readLog(file, { columns: {}, encoding: "utf-8", ...options });
}

test.for([
  ["seconds from the start", "seconds,user,link\n0,ann,a\n90,bob,a\n"],
  ["unsorted and repeated rows", "link;seconds;user\na;500;bob\na;90;bob\na;0;ann\na;700;ann\n"],
  ["epoch times", "user_id\titem_id\ttimestamp\nann\ta\t1700000000000\nbob\ta\t1700000090000\n"],
  [
    "JSON",
    '{"user":"ann","post":"a","time":"2026-03-01T00:00:00Z"}\n{"user":"bob","post":"a","time":"2026-03-01T00:01:30Z"}',
  ],
  [
    "no header",
    "ann a 5\nbob a 95\n",
    { columns: { user: "#1", post: "#2", created_at: "#3" }, timeFormat: "seconds" },
  ],
  ["fractions", "seconds,user,link\n1.500,ann,a\n91.500,bob,a\n", { timeFormat: "seconds" }],
])("a log is read with %s", async ([, text, options]) => {
  const log = await read(text, options);
  expect(log.map(({ user, post, at }) => `${user} ${post} ${at - log[0].at}`)).toEqual([
    "ann a 0",
    "bob a 90000",
  ]);
});

test.for([
  ["seconds,user\n0,ann\n", /has no post column.*--column post=NAME\.$/],
  ["user,link\nann,a\n", /line 2: has no created_at.*--column created_at=NAME\.$/],
  ["time,user,link\n90,ann,a\n", /unclear unit.*--time-format seconds/],
  ["seconds;user;link\n4.608;ann;a\n", /line 2: seconds: "4.608" may have a fraction/],
  ["seconds,user,link\nsoon,ann,a\n", /line 2: seconds: "soon" is not a plain number/],
  ["seconds,user,link\n", /has no rows/],
])("%j is refused", async ([text, cause]) => {
  await expect(read(text)).rejects.toThrow(cause);
});

test("the default cuts suit a log's span", () => {
  const cutsOf = (span) => {
    const log = [0, span].map((at) => ({ user: "ann", post: `${at}`, at }));
    return [defaultHorizon(log) / span, ...defaultCuts(log, 6 * HOUR_MS).map((at) => at / DAY_MS)];
  };
  expect(cutsOf(3.75 * DAY_MS)).toEqual([1 / 8, 2.5, 3.5]);
  expect(cutsOf(HOUR_MS)[0]).toBe(1 / 8);
});

test("the walks find what a reader's own circle likes, which the newest and the most liked posts miss", () => {
  const log = [];
  const share = (post, ...users) => log.push(...users.map((user, n) => ({ user, post, at: log.length + n })));
  for (const post of ["a", "b", "c"]) share(post, `author ${post}`, "reader", "friend");
  share("niche", "author", "friend");
  for (let n = 0; n < 20; n++) share(`hit ${n}`, `star ${n}`, "one fan", "another", "a third");
  const at = log.length;
  share("made after the cut", "author", "reader");
  share("niche", "reader", "newcomer");
  share("hit 19", "reader");

  const cut = cutLog(log, at, HOUR_MS);
  expect(cut.readers.map(({ wanted }) => wanted.size)).toEqual([2]);
  const rankers = [
    newest(cut),
    mostLikedLately(cut),
    unboundedWalk(cut),
    forYouInMemory(cut, walkParameters),
  ];
  expect(rankers.map((ranker) => recallOf(cut.readers, ranker))).toEqual([0.5, 0.5, 0.5, 1]);
});
