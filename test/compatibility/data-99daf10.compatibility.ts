import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { FanfareClient } from "../../client/src/index.ts";
import { bytesAt } from "../support/images.ts";
import { RECORDED_AT } from "./clock.ts";
import { earlierHandlers, stubEnvironment } from "./earlier-handlers.ts";
import { look, namesFound } from "./look.mjs";
import { useRecordedFolder } from "./recorded-folder.ts";

// releases/99daf10/scenario.mjs tells what the folder holds, and so why these are the right answers.

const contents = JSON.parse(readFileSync(new URL("releases/99daf10/contents.json", import.meta.url), "utf8"));
const { posts, images, shown, viewers } = contents;
const folder = useRecordedFolder("99daf10", RECORDED_AT + 5 * 60_000, ["--set", "publishEvents=true"]);

const PUBLIC = [
  ...["photo with a position", "reopened root", "public root", "reply to public", "nested under public"],
  ...["reply to deleted public", "signalled", "in a lane", "overflowed"],
  ...["star's first", "star's second", "star's third", "star's fourth"],
];
const FOR_HERMITS_FOLLOWERS = [
  ...["photo from before going private", "private root", "private, on the stream", "reply to private"],
  ...["nested under private", "reply to deleted private", "reply not yet listed"],
  ...["submitted reply to private", "unrelayed reply to private"],
];
/** The audience of an erased author's root is unknown, and going public opens no earlier reply. */
const ALSO_FOR_THEIR_WRITER = [
  "reply to erased private",
  "reply to erased public",
  "reply from before reopening",
];

let inFlight;
/** By moment, and then by viewer, the names that were found. */
const found = {};

async function as(user_id, admin = false) {
  const body = JSON.stringify({ user_id, admin });
  const { access_token } = await folder.json("/local/token", { method: "POST", body });
  return new FanfareClient({ url: folder.url, token: access_token, retries: 0 });
}
const itemsOf = async (pager) => (await pager.page()).items;
const idsOf = async (pager) => (await itemsOf(pager)).map((user) => user.user_id).sort();
const hasExif = async (bytes) => (await sharp(bytes).metadata()).exif !== undefined;

beforeAll(async () => {
  inFlight = await folder.workInFlight();
  await folder.startUnmigrated();
  found["at the start"] = await look(folder.url, contents);
  await folder.finishOldWork();
  found["before the migration"] = await look(folder.url, contents);
  expect(await hasExif(await bytesAt(folder.url + images["photo with a position"]))).toBe(true);

  const [meanwhile] = await Promise.all([look(folder.url, contents), folder.migrateHalf()]);
  found["during the first half"] = meanwhile;
  await folder.killAndRestart();
  found["after the kill"] = await look(folder.url, contents);
  await folder.idle();
  found["at the end"] = await look(folder.url, contents);
}, 400_000);

it("begins with every type of message in flight", () => {
  const upkeep = [
    ...["count.recount", "count.sum", "feed.refresh", "requests.settle", "post.restamp", "author.restamp"],
    ...["account.erase", "account.revised", "names.changed", "account.opened", "account.erased"],
    ...["follow.changed", "follow.overwritten", "block.changed", "mute.changed", "like.changed"],
    ...["repost.changed", "reply.changed", "acts.changed", "group.changed", "images.detached"],
    ...[
      "image-access.changed",
      "user-row.written",
      "followers.imported",
      "derived-rows.written",
      "affinity.found",
    ],
  ];
  const signals = [
    "signal.send",
    "sockets.settle",
    "socket.close",
    "celebrity.posted",
    "round.close",
    "round.sweep",
  ];
  const records = ["INSERT", "MODIFY", "post.changed", "post.submitted", "follows.submitted"];
  const queues = ["push", "mark", "Ticks", "Overflow", "Outbox", "Rejected"];
  const missing = [...upkeep, ...signals, ...records, ...queues].filter(
    (type) => !inFlight.some((each) => each === type || (each.startsWith("Fanfare") && each.includes(type))),
  );
  expect(missing).toEqual([]);
});

it("finishes that work and the migration with no failure, and closes the folder to earlier releases", async () => {
  expect(await folder.status()).toMatchObject({
    migration: "done",
    dead_letters: 0,
    discarded: 0,
    rejected: 1,
  });
  expect(folder.errors()).toEqual([]);
  expect(JSON.parse(readFileSync(join(folder.dataDir, "fanfare-data.json"), "utf8"))).toEqual({ format: 2 });
});

describe.each([
  "at the start",
  "before the migration",
  "during the first half",
  "after the kill",
  "at the end",
])("%s", (moment) => {
  it.each(viewers)("%s finds nothing that the earlier release kept from them", (viewer) => {
    const earlier = [...shown.atKill[viewer], ...shown.finished[viewer]];
    expect(found[moment][viewer].filter((name) => !earlier.includes(name))).toEqual([]);
  });

  it("a stranger finds no reply under a private root, and all that is public", () => {
    // Its author's suspension is among the work in flight.
    const names = found[moment].stranger.filter(
      (name) => name !== "suspended image" || moment !== "at the start",
    );
    expect(names).toEqual(PUBLIC.toSorted());
  });

  it("a follower finds the private conversation", () => {
    const stored = FOR_HERMITS_FOLLOWERS.filter((name) => name in posts);
    expect(found[moment].friend).toEqual(expect.arrayContaining(stored));
  });
});

it("ends with each viewer finding exactly what is theirs to see", () => {
  expect(found["at the end"]).toEqual({
    stranger: PUBLIC.toSorted(),
    // A private user's earlier reply does not reach the author whom it answers.
    host: PUBLIC.toSorted(),
    hermit: [...PUBLIC, ...FOR_HERMITS_FOLLOWERS].sort(),
    friend: [...PUBLIC, ...FOR_HERMITS_FOLLOWERS, ...ALSO_FOR_THEIR_WRITER].sort(),
  });
});

it("gives replies their root, and takes private conversations out of the trends", async () => {
  const friend = await as("friend");
  expect((await friend.getPost(posts["nested under private"])).root_id).toBe(posts["private root"]);
  for (const window of ["1h", "7d"]) {
    const { items } = await friend.getTrending({ window });
    expect(items.map(({ tag, posts }) => [tag, posts])).toEqual([["picnic", 2]]);
  }
});

it("strips the first release's photos of their position", async () => {
  const friend = await as("friend");
  for (const name of ["photo with a position", "photo from before going private"]) {
    const [image] = (await friend.getPost(posts[name])).media;
    expect([image.width, await hasExif(await bytesAt(image.url))], name).toEqual([8, false]);
  }
});

it("serves at their old addresses only the images that are public", async () => {
  const served = [];
  for (const [name, path] of Object.entries(images))
    if ((await fetch(folder.url + path)).ok) served.push(name);
  expect(served).toEqual(["photo with a position", "reply to public"]);

  const friend = await as("friend");
  for (const name of ["private root", "reply to private", "unrelayed reply to private"])
    expect((await fetch((await friend.getPost(posts[name])).media[0].url)).status, name).toBe(200);
});

it("keeps nothing of an erased user in mentions and reports", async () => {
  const { mentions } = await (await as("stranger")).getPost(posts["public root"]);
  expect(mentions.map(({ user_id }) => user_id)).toEqual(["friend"]);
  const reports = await itemsOf((await as("operator", true)).listReports());
  expect(reports.map(({ reporter_id }) => reporter_id).sort()).toEqual([null, "pal"]);
  expect(JSON.stringify(reports)).not.toContain("leaver's");
});

it("keeps follow requests and imported follows, and counts likes and reposts", async () => {
  const hermit = await as("hermit");
  expect(await idsOf(hermit.listFollowRequests())).toContain("asker");
  expect(await idsOf(hermit.listFollowers("late"))).toEqual(["asker"]);
  expect(await idsOf(hermit.listFollowers("star"))).toEqual(["friend", "host", "pal", "veteran"]);
  expect(await idsOf(hermit.listFollowers("veteran"))).toEqual(["asker", "friend", "host"]);
  expect(await hermit.getPost(posts["public root"])).toMatchObject({
    author: { name: "The host" },
    like_count: 2,
    repost_count: 1,
  });
});

it.each(["5788dbd", "99daf10"])(
  "shows a stranger nothing restricted if %s is deployed again",
  async (commit) => {
    onTestFinished(await stubEnvironment(await folder.json("/local/aws")));
    vi.useFakeTimers({ toFake: ["Date"], now: folder.now(), shouldAdvanceTime: true });
    onTestFinished(() => {
      vi.useRealTimers();
    });

    const { request } = await earlierHandlers(commit);
    const names = await namesFound((path) => request("stranger", path), contents);
    expect(names.filter((name) => !PUBLIC.includes(name))).toEqual([]);
    expect(names).toContain("public root");
  },
);
