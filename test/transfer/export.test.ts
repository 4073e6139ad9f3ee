import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  CreateTableCommand,
  DescribeTableCommand,
  DynamoDBClient,
  PutItemCommand,
} from "@aws-sdk/client-dynamodb";
import { beforeAll, describe, expect, test } from "vitest";
import { userKeyOf } from "../../lambdas/contract/ids.ts";
import { fanfare } from "../cli/fanfare.ts";
import { dumpCoreTable, publish, signUp } from "../flows/steps.ts";
import { useScratch } from "../load/scratch.ts";
import { useStack } from "../support/stack.ts";
import { folderOf, importFolder, linesIn, run } from "./folders.ts";

const stack = useStack();
const replacement = useStack({ props: { publicReads: true } });
const scratch = useScratch();
const newFolder = () => folderOf(scratch, {});

describe("an export of one user", () => {
  const HOSTILE = ["the-blocker", "the-muter", "the-reporter"];
  const preferences = { muted_words: ["soup"], notifications: { quote: false }, custom: { c: 3 } };
  const folder = newFolder();
  let posts;

  beforeAll(async () => {
    const ids = ["me", "friend", "locked", "fan", "asker", "pest", ...HOSTILE];
    const [me, friend, locked, fan, asker, pest, blocker, muter, reporter] = await signUp(
      stack,
      ids.length,
      ids,
    );
    await me.put("/v1/me", { name: "Me", handle: "myself", bio: "hi", custom: { a: 1 } });
    await locked.put("/v1/me", { private: true });
    const theirs = await publish(friend, "their words");
    const own = await publish(me, "mine", { geo: { country: "DE" }, custom: { b: 2 } });
    const reply = await publish(me, "my reply", { reply_to: theirs.post_id });
    const deleted = await publish(me, "regretted");
    posts = { theirs, own, reply, deleted };
    await publish(friend, "their words", { reply_to: own.post_id });
    await me.delete(deleted.path);
    const paths = [
      `${theirs.path}/like`,
      `${theirs.path}/repost`,
      `${friend.path}/follow`,
      `${locked.path}/follow`,
    ];
    for (const path of [...paths, `${pest.path}/block`, `${fan.path}/mute`]) await me.post(path);
    await me.put("/v1/feed/marker", { post_id: theirs.post_id });
    await me.put("/v1/me/preferences", preferences);
    await me.post(`${theirs.path}/mute`);
    await me.put("/v1/me/devices/phone-token", { platform: "apns" });
    await me.post("/v1/reports", { post_id: theirs.post_id, reason: "rude", comment: "my comment" });
    await fan.post(`${me.path}/follow`);
    await reporter.post("/v1/reports", { post_id: own.post_id, reason: "spam", comment: "their words" });
    await reporter.post("/v1/reports", { user_id: me.id, reason: "spam" });
    await muter.post(`${me.path}/mute`);
    await blocker.post(`${me.path}/follow`);
    await blocker.post(`${me.path}/block`);
    await me.put("/v1/me", { private: true });
    await asker.post(`${me.path}/follow`);
    await stack.drained();
    await me.put("/v1/notifications/read", { up_to: (await me.get("/v1/notifications")).body.items[0].id });
    await run(stack, "export", folder, "--user", me.id);
  });

  test("holds everything that the user made", () => {
    const { theirs, own, reply, deleted } = posts;
    const onTheirs = [{ user_id: "me", post_id: theirs.post_id }];
    const expected = {
      users: [{ user_id: "me", name: "Me", handle: "myself", bio: "hi", custom: { a: 1 }, private: true }],
      posts: [
        {
          post_id: own.post_id,
          text: "mine",
          geo: { country: "DE" },
          custom: { b: 2 },
          created_at: own.created_at,
        },
        { post_id: reply.post_id, text: "my reply", reply_to: theirs.post_id },
        { post_id: deleted.post_id, deleted: true },
      ],
      likes: onTheirs,
      reposts: onTheirs,
      markers: onTheirs,
      preferences: [{ user_id: "me", ...preferences }],
      "muted-threads": onTheirs,
      follows: [
        { follower_id: "fan", followee_id: "me" },
        { follower_id: "me", followee_id: "friend" },
      ],
      requests: [
        { follower_id: "asker", followee_id: "me" },
        { follower_id: "me", followee_id: "locked" },
      ],
      blocks: [{ user_id: "me", target_id: "pest" }],
      mutes: [{ user_id: "me", target_id: "fan" }],
      reports: [{ reporter_id: "me", post_id: theirs.post_id, reason: "rude", comment: "my comment" }],
      "read-marks": [{ user_id: "me" }],
    };
    expect(linesIn(folder)).toMatchObject(expected);
    expect(Object.keys(linesIn(folder)).sort()).toEqual(Object.keys(expected).sort());
  });

  test("holds nothing of who blocked, muted or reported them, and nobody else's words", () => {
    const all = readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), "utf8"))
      .join();
    for (const secret of [...HOSTILE, ...HOSTILE.map(userKeyOf), "their words", "spam", "phone-token"])
      expect(all).not.toContain(secret);
  });

  test("can be imported", () => run(stack, "import", folder, "--check"));
});

test("an export refuses a folder in use, an unknown user and an unknown table", async () => {
  const errorOf = async (...args) => {
    const { status, stderr } = await fanfare(stack.awsEndpoint, "export", ...args, "--url", stack.url);
    expect(status).toBe(1);
    return stderr;
  };
  expect(await errorOf(folderOf(scratch, { "notes.txt": "" }))).toContain("is not empty");
  expect(await errorOf(newFolder(), "--user", "nobody")).toContain('no user with the id "nobody"');
  expect(await errorOf(newFolder(), "--table", "Missing")).toContain("no table Missing");
});

test("an export keeps the threads of an erased user from signed-out readers, if they were before", async () => {
  const [guest, ...hosts] = await signUp(stack, 3);
  const replies = [];
  for (const [n, host] of hosts.entries()) {
    await host.put("/v1/me", { signed_in_only: n === 0 });
    replies.push(await publish(guest, "reply", { reply_to: (await publish(host, "root")).post_id }));
    await host.delete("/v1/me");
  }
  await stack.drained();
  const folder = newFolder();
  await run(stack, "export", folder);
  await importFolder(replacement, folder);

  const statusesAt = (reader, path) =>
    Promise.all(replies.map(async ({ post_id }) => (await reader.get(`${path}/${post_id}`)).status));
  expect(await statusesAt(replacement.as("reader"), "/v1/posts")).toEqual([200, 200]);
  expect(await statusesAt(replacement.as(), "/v1/public/posts")).toEqual([404, 200]);
});

const client = () => new DynamoDBClient(stack.awsConfig());

/** Like a restored table, it has the items under another name, with no stream and in no stack. */
async function copyTableAs(TableName, change = (item) => item) {
  const { Table } = await client().send(new DescribeTableCommand({ TableName: stack.outputs.CoreTableName }));
  const { KeySchema, AttributeDefinitions } = Table;
  await client().send(
    new CreateTableCommand({ TableName, KeySchema, AttributeDefinitions, BillingMode: "PAY_PER_REQUEST" }),
  );
  for (const Item of JSON.parse(await dumpCoreTable(stack)))
    await client().send(new PutItemCommand({ TableName, Item: change(Item) }));
}

test("an export gives a reply its root though the migration has yet to", async () => {
  const [host, guest] = await signUp(stack, 2);
  await guest.post(`${host.path}/follow`);
  await host.put("/v1/me", { private: true });
  const root = await publish(host, "root");
  const reply = await publish(guest, "reply", { reply_to: root.post_id });
  await stack.drained();
  await copyTableAs("Unmigrated", ({ root: _, ...item }) => item);

  const folder = newFolder();
  await run(stack, "export", folder, "--table", "Unmigrated");
  expect(linesIn(folder).posts.find(({ post_id }) => post_id === reply.post_id).root).toEqual({
    post_id: root.post_id,
    audience: "followers",
  });
});

describe("a table that point-in-time recovery has restored", () => {
  test("is exported as the stack was then, with no stack named", async () => {
    const [author] = await signUp(stack, 1);
    const post = await publish(author, "lost later");
    await stack.drained();
    const [then, restored] = [newFolder(), newFolder()];
    await run(stack, "export", then);
    await copyTableAs("Restored");
    await author.delete(post.path);

    const { status, stderr } = await fanfare(stack.awsEndpoint, "export", restored, "--table", "Restored");

    expect(status, stderr).toBe(0);
    const { "popular-users": fromFeedTable, ...fromCoreTable } = linesIn(then);
    expect(linesIn(restored)).toEqual(fromCoreTable);
    expect(linesIn(restored).posts).toContainEqual(expect.objectContaining({ text: "lost later" }));
  });

  test("does not bring back an account that was erased since, once the erasures are imported", async () => {
    const [stays, leaves] = await signUp(stack, 2);
    const [kept, erased] = [await publish(stays, "kept"), await publish(leaves, "erased since")];
    await stack.drained();
    const [then, erasures] = [newFolder(), newFolder()];
    await run(stack, "export", then);
    await leaves.delete("/v1/me");
    await stack.drained();
    await run(stack, "export", erasures, "--erasures");

    await run(replacement, "import", erasures);
    await run(replacement, "import", then);

    const reader = replacement.as("reader");
    expect(Object.keys(linesIn(erasures))).toEqual(["users"]);
    expect((await reader.get(kept.path)).body.text).toBe("kept");
    expect((await reader.get(erased.path)).status).toBe(404);
  });

  test("is not passed off as whole if it has items of a later release", async () => {
    await client().send(
      new PutItemCommand({ TableName: "Restored", Item: { pk: { S: "poll#1" }, sk: { S: "x" } } }),
    );
    const { status, stderr } = await fanfare(stack.awsEndpoint, "export", newFolder(), "--table", "Restored");
    expect(status).toBe(1);
    expect(stderr).toContain('"poll#"');
  });
});
