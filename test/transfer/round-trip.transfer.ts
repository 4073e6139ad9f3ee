import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { DynamoDBDocumentClient, paginateScan } from "@aws-sdk/lib-dynamodb";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { records } from "../../lambdas/records/all-records.ts";
import { useScratch } from "../load/scratch.ts";
import { propertyRuns } from "../support/factories.ts";
import { useStack } from "../support/stack.ts";
import { figuresOf, linesIn, run } from "./folders.ts";
import { playHistory } from "./history.ts";
import { answersOf, everyRead, imagesIn } from "./reads.ts";

/** The other two parts of a score fall as a post ages, and a copy is read minutes after its source. */
const BY_AFFINITY = { rankRecencyWeight: 0, rankEngagementWeight: 0 };
const options = {
  settings: { writesPerMinute: 0, unitsPerMinute: 0, celebrityThreshold: 2, ...BY_AFFINITY },
};
const { seed } = propertyRuns(1, 20261226);
const source = useStack(options);
const scratch = useScratch();
const exported = join(scratch.folder, "first");

let reads;
let expected;
let images;
let stored;

const TABLES = {
  core: "CoreTableName",
  feed: "FeedTableName",
  buckets: "BucketTableName",
  topK: "TopKTableName",
};

async function everyItem(stack) {
  const client = DynamoDBDocumentClient.from(new DynamoDBClient(stack.awsConfig()));
  const items = [];
  for (const [table, output] of Object.entries(TABLES))
    for await (const { Items } of paginateScan({ client }, { TableName: stack.outputs[output] }))
      items.push(...Items.map(({ pk, sk }) => ({ table, pk, sk })));
  return items;
}

beforeAll(async () => {
  reads = everyRead(await playHistory(source, { length: 100, seed }));
  await run(source, "export", exported);
  // A container may show a celebrity's counts as they were 15 seconds ago.
  await source.recycleContainers();
  expected = await answersOf(source, reads);
  images = await imagesIn(source, expected);
  stored = await everyItem(source);
  await source.stop();
  console.log(`Comparing ${reads.length} reads. To repeat: PROPERTY_SEED=${seed} npm run test:transfer`);
});

async function expectTheSameAnswers(copy) {
  for (const [n, answer] of (await answersOf(copy, reads)).entries())
    expect(answer, JSON.stringify(answer.read)).toEqual(expected[n]);
  expect(await imagesIn(copy, expected)).toEqual(images);
}

test("every item of every table is claimed by exactly one declaration", () => {
  const claimsOf = (item) =>
    records.filter(
      ({ table = "core", keys }) => table === item.table && keys.some((format) => format.matches(item)),
    );
  expect(stored.filter((item) => claimsOf(item).length !== 1)).toEqual([]);
  expect(new Set(stored.map(({ table }) => table))).toEqual(new Set(Object.keys(TABLES)));
});

test("the history leaves something for every route to show", () => {
  const isFull = ({ status, items }) => status === 200 && items?.length !== 0;
  const operationsOf = (answers) => new Set(answers.map(({ read }) => read.operation));
  expect(operationsOf(expected.filter(({ pages }) => pages.some(isFull)))).toEqual(operationsOf(expected));
  expect(new Set(images.map(({ status }) => status)), "served and withheld").toEqual(new Set([200, 403]));
});

describe("an empty stack that imports the export", () => {
  const copy = useStack(options);
  beforeAll(() => run(copy, "import", exported));

  test("answers every read as the first did", () => expectTheSameAnswers(copy));

  test("exports the same lines", async () => {
    const again = join(scratch.folder, "second");
    await run(copy, "export", again);
    expect(linesIn(again)).toEqual(linesIn(exported));
  });
});

describe("an import that is killed", () => {
  const copy = useStack(options);

  /** An export's lines are in no fixed order. This lets the import come to the groups' posts before the replies. */
  beforeAll(() => {
    const file = join(exported, "posts.jsonl");
    const lines = readFileSync(file, "utf8").trimEnd().split("\n");
    const isInGroup = (line) => Number(Boolean(JSON.parse(line).group_id));
    writeFileSync(file, `${lines.toSorted((a, b) => isInGroup(b) - isInGroup(a)).join("\n")}\n`);
  });

  /**
   * Lets three such items be written, turns the next away, and then kills the command as it waits. Its other writes go on
   * until then, so the same limit holds for the items that are `keptForLater` kills.
   */
  async function killAmong(items, ...keptForLater) {
    const throttled = () => copy.status().faults.throttle ?? 0;
    const before = throttled();
    copy.setFaults({
      rules: [items, ...keptForLater].map((each) => ({ kind: "throttle", after: 3, ...each })),
    });
    const args = ["--import", "tsx", "scripts/cli/main.ts", "import", exported, "--url", copy.url];
    const command = spawn(process.execPath, args, {
      env: { ...process.env, TMPDIR: scratch.folder },
      stdio: "ignore",
    });
    const ended = once(command, "exit");
    await vi.waitUntil(() => throttled() > before || command.exitCode !== null, { timeout: 120_000 });
    command.kill("SIGKILL");
    expect(await ended).toEqual([null, "SIGKILL"]);
    copy.setFaults();
  }

  test("among the images, the profiles, the posts and the follows is finished by the next run", async () => {
    const [groupPosts, replies] = ["group-posts#", "replies#"].map((pk) => ({ operation: "PutItem", pk }));
    await killAmong({ function: "operator", operation: "DeleteObject" });
    await killAmong({ operation: "UpdateItem", sk: "~account" });
    await killAmong({ function: "operator", operation: "CopyObject" }, groupPosts, replies);
    await killAmong(groupPosts, replies);
    await killAmong(replies);
    await killAmong({ operation: "PutItem", sk: "follow#" });
    const [, added, present] = figuresOf("follows", await run(copy, "import", exported));
    expect(Math.min(added, present)).toBeGreaterThan(0);
    await expectTheSameAnswers(copy);
  });
});
