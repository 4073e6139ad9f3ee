import { join } from "node:path";
import { expect, test } from "vitest";
import { textsAt } from "../flows/steps.ts";
import { useScratch } from "../load/scratch.ts";
import { useStack } from "../support/stack.ts";
import { folderOf, importFolder, linesIn, run } from "./folders.ts";

const stack = useStack();
const scratch = useScratch();
const [ann, bob] = ["ann", "bob"].map((id) => stack.as(id));

const at = (day) => `2020-01-0${day}T12:00:00.000Z`;
const postBy = (author_id, post_id, fields) => ({
  post_id,
  author_id,
  created_at: at(1),
  text: post_id,
  ...fields,
});
const base = {
  groups: [{ group_id: "club", name: "Club", access: "open" }],
  members: [{ group_id: "club", user_id: "ann", role: "owner" }],
  posts: [
    postBy("ann", "poll", { poll: { options: ["a", "b"], closes_in_seconds: 300 } }),
    postBy("ann", "plain"),
    postBy("ann", "rules", { group_id: "club" }),
  ],
};

test.each([
  [{ votes: [{ user_id: "bob", post_id: "plain", choices: [0] }] }, "post_id is a post with no poll"],
  [{ votes: [{ user_id: "bob", post_id: "poll", choices: [2] }] }, "choices must be from 0 to 1"],
  [{ votes: [{ user_id: "bob", post_id: "poll", choices: [0, 1] }] }, "choices must name only one option"],
  [
    { votes: [0, 1].map((n) => ({ user_id: "bob", post_id: "poll", choices: [n] })) },
    "same user and post as line 1",
  ],
  [{ pins: [{ user_id: "bob", post_ids: ["plain"] }] }, "post_ids.0 is not this user's"],
  [
    { pins: [{ user_id: "ann", post_ids: ["plain", "rules"] }] },
    "post_ids.1 is not this user's, or is in a group",
  ],
  [{ "group-pins": [{ group_id: "club", post_ids: ["plain"] }] }, "post_ids.0 is not in this group"],
])("%j is refused", async (files, cause) => {
  await expect(importFolder(stack, folderOf(scratch, { ...base, ...files }))).rejects.toThrow(cause);
});

test("kinds, votes, bookmarks and pins are imported and exported", async () => {
  const files = {
    likes: [
      { user_id: "bob", post_id: "poll", reaction: "🔥", created_at: at(2) },
      { user_id: "cara", post_id: "poll", reaction: "constructor", created_at: at(3) },
      { user_id: "dan", post_id: "poll" },
    ],
    votes: [
      { user_id: "bob", post_id: "poll", choices: [1], created_at: at(1) },
      { user_id: "cara", post_id: "poll", choices: [1] },
    ],
    bookmarks: [
      { user_id: "bob", post_id: "plain", created_at: at(2) },
      { user_id: "bob", post_id: "poll", created_at: at(3) },
    ],
    pins: [{ user_id: "ann", post_ids: ["plain", "poll"] }],
    "group-pins": [{ group_id: "club", post_ids: ["rules"] }],
  };
  await importFolder(stack, folderOf(scratch, { ...base, ...files }));
  const [{ group_id }] = (await ann.get("/v1/me/groups")).body.items;
  const [poll, plain] = (await bob.get("/v1/me/bookmarks")).body.items;
  expect(poll).toMatchObject({
    reactions: { "❤️": 2, "🔥": 1 },
    my_reaction: "🔥",
    poll: { options: [{ votes: 0 }, { votes: 2 }], voters: 2, closed: true, my_choices: [1] },
  });
  expect(await textsAt(bob, "/v1/users/ann/pins")).toEqual(["plain", "poll"]);
  const [rules] = (await bob.get(`/v1/groups/${group_id}/pins`)).body.items;
  expect((await ann.get("/v1/notifications")).body.items).toEqual([]);

  const names = {
    [poll.post_id]: "poll",
    [plain.post_id]: "plain",
    [rules.post_id]: "rules",
    [group_id]: "club",
  };
  async function exported(name, ...flags) {
    const folder = join(scratch.folder, name);
    await run(stack, "export", folder, ...flags);
    return JSON.parse(JSON.stringify(linesIn(folder)), (_, value) =>
      typeof value === "string" && Object.hasOwn(names, value) ? names[value] : value,
    );
  }
  const whole = await exported("whole");
  for (const [file, lines] of Object.entries(files))
    expect(new Set(whole[file]), file).toEqual(new Set(lines));
  const { votes, bookmarks, pins } = await exported("bob", "--user", "bob");
  expect([votes, bookmarks.length, pins]).toEqual([[files.votes[0]], 2, undefined]);
});
