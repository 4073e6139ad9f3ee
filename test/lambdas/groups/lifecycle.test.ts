import { GetObjectTaggingCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { describe, expect, test } from "vitest";
import { repairTasksOf } from "../../../lambdas/background/tasks/repair-tasks.ts";
import { userKeyOf } from "../../../lambdas/contract/ids.ts";
import { createMediaClient } from "../../../lambdas/media/storage/media-client.ts";
import { listObjects } from "../../../lambdas/media/storage/objects.ts";
import { env } from "../../../lambdas/platform/config.ts";
import { schedule } from "../../../lambdas/platform/messaging/tasks.ts";
import { addUsage, minuteEndOf } from "../../../lambdas/platform/quotas/usage-store.ts";
import { isPublic } from "../../../lambdas/posts/store/post.ts";
import { getPost } from "../../../lambdas/posts/store/post-store.ts";
import { GIF } from "../../flows/steps.ts";
import { allItems } from "../../support/factories.ts";
import { usePipeline } from "../../support/pipeline.ts";
import { about, groupActors, groupWith } from "./support.ts";

const pipeline = usePipeline();
const users = (count) => groupActors(pipeline, count);
const asOperator = (operation, request) => pipeline.call("operator", operation, { ...request, admin: true });
const namesOf = (groups) => groups.map(({ name }) => name);

const inBucket = (Command, input) =>
  createMediaClient().send(new Command({ Bucket: env("mediaBucket"), ...input }));
const objectsUnder = (prefix, { group_id }) =>
  listObjects({ s3: createMediaClient() }, `${prefix}/${group_id}/`);
const keyAt = (url) => new URL(url).pathname.replace(/^(\/signed)?\//, "");
const isWithheld = async (url) =>
  Boolean((await inBucket(GetObjectTaggingCommand, { Key: keyAt(url) })).TagSet?.length);

async function upload(user) {
  const { media_id, upload } = await user.succeed("createUpload", { body: { content_type: "image/gif" } });
  await inBucket(PutObjectCommand, { Key: upload.fields.key, Body: GIF });
  return media_id;
}

async function itemsOf({ group_id }) {
  return (await pipeline.scan("CoreTableName")).filter(({ pk, sk }) =>
    `${pk} ${sk}`.includes(group_id.slice(2)),
  );
}

describe("editing", () => {
  test("keeps what is left out, clears what is null, takes back what was read, and never widens", async () => {
    const [owner] = await users(1);
    const group = await owner.create("open", { description: "Sundays", custom: { km: 5 } });
    const post = await owner.postIn(group, "hello");
    const closed = await owner.revise(group, { ...group, access: "closed", custom: null });
    expect(closed).toEqual({ ...group, access: "closed", custom: null });
    expect(await owner.outcomeOf("updateGroup", about(group, { body: { access: "open", name: "x" } }))).toBe(
      "409 access_cannot_widen",
    );
    await pipeline.drain();
    expect([await owner.group(group), isPublic(await getPost(pipeline.ctx, post.post_id))]).toEqual([
      closed,
      false,
    ]);
  });

  test("refuses bad input and blocked words, and names the field", async () => {
    const [owner] = await users(1);
    const group = await owner.create("open");
    await asOperator("setBlocklist", { body: { words: ["scam"] } });
    const refusals = [
      [{ name: " " }, 400, "name"],
      [{ name: null }, 400, "name"],
      [{ access: "private" }, 400, "access"],
      [{ description: "x".repeat(501) }, 400, "description"],
      [{ acess: "secret" }, 400, "acess"],
      [{ avatar_media_id: `m_${"x".repeat(22)}` }, 400, "avatar_media_id"],
      [{ name: "ScamClub" }, 422, "name"],
      [{ description: "a scam" }, 422, "description"],
      [{ custom: { motto: "scam" } }, 422, "custom"],
    ];
    for (const [fields, status, field] of refusals) {
      const refused = { status, body: { detail: expect.stringMatching(`^${field}: `) } };
      expect(
        await pipeline.call(owner.id, "createGroup", { body: { name: "Club", access: "open", ...fields } }),
      ).toMatchObject(refused);
      expect(await pipeline.call(owner.id, "updateGroup", about(group, { body: fields }))).toMatchObject(
        refused,
      );
    }
    expect(await owner.myGroups()).toEqual([group]);
  });
});

test("an avatar outlives its uploader, is withheld once the group is secret, and goes when it is replaced", async () => {
  const [owner, admin] = await users(2);
  const group = await groupWith(owner, "open", [admin]);
  await owner.give(group, admin, "admin");
  const { avatar_url: plain } = await admin.revise(group, { avatar_media_id: await upload(admin) });
  await admin.succeed("eraseMe");
  await pipeline.drain();
  expect([(await owner.group(group)).avatar_url, await isWithheld(plain)]).toEqual([plain, false]);

  expect((await owner.revise(group, { access: "secret" })).avatar_url).toContain(`/signed/${keyAt(plain)}?`);
  await pipeline.drain();
  expect(await isWithheld(plain)).toBe(true);
  const { avatar_url: next } = await owner.revise(group, { avatar_media_id: await upload(owner) });
  expect(await isWithheld(next)).toBe(true);
  await pipeline.drain();
  expect(await objectsUnder("media", group)).toEqual([keyAt(next), `${keyAt(next)}.thumbnail`]);
});

test("search finds each group once by any word of its present name, and a secret one only for those inside", async () => {
  const [owner, guest, stranger] = await users(3);
  await owner.create("open", { name: "Zürich Zebras" });
  await owner.create("closed", { name: "Old Zebra Runners" });
  const [renamed, hidden] = [
    await owner.create("open", { name: "Zebu" }),
    await owner.create("open", { name: "Zebedee" }),
  ];
  await owner.give(await owner.create("secret", { name: "Zebra Lodge" }), guest, "invited");
  await pipeline.drain();
  await owner.revise(renamed, { name: "Oxen" });
  await owner.revise(hidden, { access: "secret" });

  for (const _ of ["before the index follows", "after"]) {
    expect(namesOf(await stranger.find("zeb", "1"))).toEqual(["Old Zebra Runners", "Zürich Zebras"]);
    expect(namesOf(await guest.find("ZEB", "1"))).toEqual([
      "Zebra Lodge",
      "Old Zebra Runners",
      "Zürich Zebras",
    ]);
    expect(namesOf(await owner.find("z", "2"))).toEqual([
      "Zebedee",
      "Zebra Lodge",
      "Old Zebra Runners",
      "Zürich Zebras",
    ]);
    await pipeline.drain();
  }
  expect([
    namesOf(await stranger.find("zurich z")),
    namesOf(await stranger.find("oxen")),
    await owner.find("!"),
  ]).toEqual([["Zürich Zebras"], ["Oxen"], []]);
});

test("a deletion holds at once, waits for its owner's quota, and leaves only tombstones and the evidence of a report", async () => {
  const [owner, member, asker, guest, banned] = await users(5);
  const fields = {
    name: "Doomed",
    description: "Doomed",
    custom: { a: "Doomed" },
    avatar_media_id: await upload(owner),
  };
  const group = await groupWith(owner, "closed", [member], fields);
  await asker.join(group);
  await owner.give(group, guest, "invited");
  await owner.give(group, banned, "banned");
  const post = await member.postIn(group, "Doomed");
  await owner.reply(post, "Doomed");
  const { report_id } = await asker.succeed("createReport", {
    body: { group_id: group.group_id, reason: "spam" },
  });
  await pipeline.drain();

  pipeline.advance(minuteEndOf(Date.now()) - Date.now());
  await addUsage(pipeline.ctx, userKeyOf(owner.id), Date.now(), {
    background: pipeline.ctx.settings.unitsPerMinute,
  });
  await owner.dissolve(group);
  expect([
    await member.outcomeOf("getPost", { params: { post_id: post.post_id } }),
    await member.myGroups(),
    await asker.find("doomed"),
  ]).toEqual(["404 not_found", [], []]);
  const kindsLeft = async () => {
    await pipeline.drain();
    return [...new Set((await itemsOf(group)).map(({ kind, role }) => role ?? kind))]
      .filter(Boolean)
      .toSorted();
  };
  expect(await kindsLeft()).toEqual(expect.arrayContaining(["banned", "member"]));
  pipeline.advance(60_000);
  expect(await kindsLeft()).toEqual(["group", "membership", "post"]);
  expect([
    JSON.stringify(await itemsOf(group)).includes("Doomed"),
    await objectsUnder("media", group),
  ]).toEqual([false, []]);

  const report = (await allItems(pipeline, "operator", "listReports", { admin: true })).find(
    (each) => each.report_id === report_id,
  );
  expect(report).toMatchObject({
    group_id: group.group_id,
    user_id: null,
    post_id: null,
    evidence: { name: "Doomed", custom: { a: "Doomed" } },
  });
  expect(await objectsUnder("evidence", group)).toContain(keyAt(report.evidence.avatar_url));
});

test("operators read a secret group and its posts, and delete it", async () => {
  const [owner] = await users(1);
  const group = await owner.create("secret");
  await owner.postIn(group, "hello");
  expect((await asOperator("inspectGroup", about(group))).body).toEqual({ ...group, role: null });
  expect((await asOperator("inspectGroupPosts", about(group))).body.items).toMatchObject([{ text: "hello" }]);
  expect(await owner.outcomeOf("removeGroup", about(group))).toBe("403 forbidden");
  expect([
    (await asOperator("removeGroup", about(group))).status,
    (await asOperator("removeGroup", about(group))).status,
  ]).toEqual([202, 404]);
  expect(await owner.myGroups()).toEqual([]);
});

test("invitations and bans leave their victim's feed untouched, and come after their own groups", async () => {
  const [hostile, victim] = await users(2);
  const own = await victim.create("open");
  await pipeline.drain();
  const feedItems = async () =>
    (await pipeline.scan("FeedTableName")).filter(({ pk }) => pk.includes(userKeyOf(victim.id)));
  await victim.page();
  const before = await feedItems();
  for (const role of ["invited", "invited", "banned", "invited"])
    await hostile.give(await hostile.create("secret"), victim, role);
  await pipeline.drain();
  expect(await feedItems()).toEqual(before);
  expect((await victim.myGroups("1")).map(({ role }) => role)).toEqual([
    own.role,
    "invited",
    "invited",
    "invited",
  ]);
});

test("a rebuild restores a group's lists, its count and its search terms", async () => {
  const [owner, member, guest] = await users(3);
  const group = await groupWith(owner, "closed", [member], { name: "Phoenix" });
  await owner.give(group, guest, "invited");
  await pipeline.drain();
  const state = async () => [
    await owner.membersOf(group),
    await owner.membersOf(group, { role: "owner" }),
    await guest.find("phoenix"),
    await guest.myGroups(),
    await member.myGroups(),
  ];
  const before = await state();
  const items = await itemsOf(group);
  const sources = items.filter(({ kind }) => ["group", "membership"].includes(kind));
  await pipeline.ctx.core.deleteAll([
    ...items.filter((item) => !sources.includes(item)),
    { pk: `groups#${userKeyOf(member.id)}`, sk: "list" },
  ]);
  await pipeline.ctx.core.update(
    sources.find(({ kind }) => kind === "group"),
    { set: { count: 7 } },
  );
  await pipeline.collect();
  pipeline.pending.length = 0;

  await schedule(pipeline.ctx, repairTasksOf(sources));
  await pipeline.drain();
  expect(await state()).toEqual(before);
});
