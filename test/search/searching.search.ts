import { describe, expect, test } from "vitest";
import { userKeyOf } from "../../lambdas/contract/ids.ts";
import { limits } from "../../lambdas/contract/limits.ts";
import { getPost, postKey, revisePost } from "../../lambdas/posts/store/post-store.ts";
import { Engine } from "../../lambdas/search/engine.ts";
import { findHits } from "../../lambdas/search/find-hits.ts";
import { parseQuery } from "../../lambdas/search/query.ts";
import { groupWith } from "../lambdas/groups/support.ts";
import { matchingCases } from "./matching-cases.ts";
import { indexedWith, useSearchPipeline } from "./support.ts";

const { pipeline, searchers, drainBehindIndex, takeIndexJobs } = useSearchPipeline();

/** What the engine answers, before any hit is checked against its post. */
async function hitsOf(user, q, scope = {}) {
  const ctx = { ...pipeline.ctx, engine: new Engine("background") };
  const search = { query: parseQuery(q), viewer: userKeyOf(user.id), ...scope };
  return (await findHits(ctx, search, { by: "time", seen: [], closed: [], count: 100 })).map(({ id }) => id);
}

const setCount = ({ post_id }, count) => pipeline.ctx.core.update(postKey(post_id), { set: { count } });
const suspend = (user, operation = "suspendUser") =>
  pipeline.call("operator", operation, { params: { user_id: user.id }, admin: true });

describe("a query", () => {
  test("is answered by the engine as it is by the check of each hit, in every script", async () => {
    const [ann] = await searchers(1);
    const posts = [];
    for (const [text] of matchingCases) posts.push(await ann.post(text));
    await pipeline.drain();
    for (const [n, [text, found, missed]] of matchingCases.entries()) {
      const finding = [];
      for (const q of [...found, ...missed])
        if ((await hitsOf(ann, q)).includes(posts[n].post_id)) finding.push(q);
      expect(finding).toEqual(found);
      expect(await ann.search(found[0])).toContain(text);
    }
  });

  test("in quotes is a phrase, and a lone quote is refused", async () => {
    const [ann] = await searchers(1);
    for (const text of ["a red fox", "a fox, red", "a red old fox"]) await ann.post(text);
    await pipeline.drain();
    expect(await ann.search('"red fox"', { author_id: ann.id })).toEqual(["a red fox"]);
    expect(await ann.outcomeOf("searchPosts", { query: { q: '"' } })).toBe("400 invalid_request");
  });

  test("covers alt texts, each by itself, and follows a change to one", async () => {
    const [ann] = await searchers(1);
    const { post_id } = await ann.post("my grey");
    const setAlts = async (...alts) => {
      const images = alts.map((alt) => ({ width: 1, height: 1, alt }));
      await revisePost(pipeline.ctx, await getPost(pipeline.ctx, post_id), () => ({ images }));
      await pipeline.drain();
    };
    await setAlts("heron wading", "reeds");
    expect(await ann.search('grey reeds "heron wading"')).toEqual(["my grey"]);
    for (const q of ['"grey heron"', '"wading reeds"', "grey -reeds"])
      expect(await hitsOf(ann, q)).toEqual([]);
    await setAlts("egret");
    expect([await hitsOf(ann, "heron"), await hitsOf(ann, "egret")]).toEqual([[], [post_id]]);
  });

  test("finds replies and quotes by their own words, and no repost", async () => {
    const [ann, bob] = await searchers(2);
    const post = await ann.post("kiwi");
    await bob.repost(post);
    await bob.quote(post, "look");
    await bob.reply(post, "kiwi too");
    await ann.mute(bob);
    await pipeline.drain();
    const { items } = await ann.searchPage("kiwi");
    expect(items.map(({ text, muted }) => [text, muted])).toEqual([
      ["kiwi too", true],
      ["kiwi", false],
    ]);
    expect(await ann.search("kiwi", { author_id: ann.id })).toEqual(["kiwi"]);
    expect(await ann.search("kiwi", { author_id: "nobody" })).toEqual([]);
  });

  test("takes no cursor of another query, order or user", async () => {
    const [ann, bob] = await searchers(2);
    await ann.postMany("plum ", 2);
    await pipeline.drain();
    const { next_cursor: cursor } = await ann.searchPage("plum", { limit: "1" });
    for (const [user, query] of [
      [ann, { q: "pear" }],
      [ann, { q: "plum", order: "top" }],
      [bob, { q: "plum" }],
    ])
      expect(await user.outcomeOf("searchPosts", { query: { ...query, cursor } })).toBe("400 invalid_cursor");
  });
});

describe("the audience", () => {
  test("is public posts and the caller's own, and the engine returns no others", async () => {
    const [ann, fan, hermit] = await searchers(3);
    await fan.update({ handle: "fig_fan" });
    await fan.follow(ann);
    await hermit.update({ private: true });
    const open = await ann.post("fig public");
    const restricted = await ann.post("fig followers", { visibility: "followers" });
    await ann.post("fig @fig_fan", { visibility: "mentioned" });
    await ann.post("fig self", { visibility: "self" });
    await fan.reply(restricted, "fig reply");
    await hermit.post("fig private");
    await pipeline.drain();
    expect(await ann.search("fig")).toEqual(["fig self", "fig @fig_fan", "fig followers", "fig public"]);
    expect(await fan.search("fig")).toEqual(["fig reply", "fig public"]);
    expect(await hermit.search("fig")).toEqual(["fig private", "fig public"]);
    expect(await hitsOf({ id: "stranger" }, "fig")).toEqual([open.post_id]);
  });

  test("of a closed group has no side door", async () => {
    const [ann, member, xavi] = await searchers(3);
    await xavi.update({ handle: "xavi" });
    const [closed, secret] = [await groupWith(ann, "closed", [member]), await groupWith(ann, "secret", [])];
    await ann.postIn(closed, "secret #t @xavi");
    await pipeline.drain();
    const { group_id } = closed;
    for (const q of ["secret", "#t", "@xavi"])
      for (const query of [{}, { group_id }, { author_id: ann.id }, { group_id, order: "top" }])
        expect(await xavi.searchPage(q, query)).toEqual({ items: [], texts: [], next_cursor: null });
    const inSecret = { query: { q: "secret", group_id: secret.group_id } };
    expect(await xavi.outcomeOf("searchPosts", inSecret)).toBe("404 not_found");
    expect([await member.search("secret"), await member.search("secret", { group_id })]).toEqual([
      [],
      ["secret #t @xavi"],
    ]);

    await ann.postIn(closed, "secret again");
    await pipeline.drain();
    const { next_cursor: cursor } = await member.searchPage("secret", { group_id, limit: "1" });
    await ann.dismiss(closed, member);
    expect(await member.search("secret", { group_id, cursor })).toEqual([]);
  });

  test("of a reply that is hidden in a group is its writer, the root's author and the admins", async () => {
    const [admin, ann, bob, cat] = await searchers(4);
    const group = await groupWith(admin, "closed", [ann, bob, cat]);
    await ann.hide(await bob.reply(await ann.postIn(group, "root"), "quince"));
    await pipeline.drain();
    const found = [];
    for (const user of [admin, ann, bob, cat])
      found.push(await user.search("quince", { group_id: group.group_id }));
    expect(found).toEqual([["quince"], ["quince"], ["quince"], []]);
    expect(await hitsOf(cat, "quince", { group: { id: group.group_id, isAdmin: false } })).toEqual([]);
  });

  const narrowings = {
    edit: ({ ann, post }) => ann.edit(post, "something else"),
    deletion: ({ ann, post }) => ann.remove(post),
    visibility: ({ ann, post }) =>
      ann.succeed("editPost", { params: post, body: { visibility: "followers" } }),
    privacy: ({ ann }) => ann.update({ private: true }),
    group: ({ ann, group }) => ann.revise(group, { access: "closed" }),
    suspension: ({ ann }) => suspend(ann),
    erasure: ({ ann }) => ann.succeed("eraseMe"),
  };

  test.for(Object.keys(narrowings))(
    "narrows by %s before the index does, and no page or cursor shows it",
    async (word) => {
      const [ann, bob, fan] = await searchers(3);
      await fan.follow(ann);
      const group = word === "group" ? await groupWith(ann, "open", [fan]) : undefined;
      const post = await ann.post(`${word} gone`, { group_id: group?.group_id });
      await bob.post(`${word} stays`);
      await fan.like(post);
      await pipeline.drain();
      expect(await fan.search(word)).toEqual([`${word} stays`, `${word} gone`]);

      await narrowings[word]({ ann, post, group });
      await drainBehindIndex();
      expect(await hitsOf(fan, word)).toContain(post.post_id);
      for (const order of ["latest", "top"]) {
        expect(await fan.searchPages(word, { order, limit: "1" })).toEqual([[`${word} stays`]]);
        expect(await fan.searchPages(`${word} gone`, { order })).toEqual([[]]);
      }
      await pipeline.drain();
      expect(await hitsOf(fan, word)).not.toContain(post.post_id);
      if (["edit", "deletion", "suspension", "erasure"].includes(word))
        expect(await indexedWith(word)).toHaveLength(1);
    },
  );

  test("widens again when an account goes public or is restored", async () => {
    const [ann, bob, reader] = await searchers(3);
    await ann.update({ private: true });
    for (const user of [ann, bob]) await user.post("lime");
    await suspend(bob);
    await pipeline.drain();
    expect(await reader.search("lime")).toEqual([]);
    await ann.update({ private: false });
    await suspend(bob, "restoreUser");
    await pipeline.drain();
    expect(await reader.search("lime")).toEqual(["lime", "lime"]);
  });

  test("leaves out a blocked account, but not from its group's admins", async () => {
    const [admin, ann, troll] = await searchers(3);
    const group = await groupWith(admin, "open", [troll]);
    await troll.postIn(group, "date in the group");
    await troll.postMany("date ", 3);
    for (const user of [admin, ann]) await troll.block(user);
    await pipeline.drain();
    expect(await ann.searchPages("date", { limit: "1" })).toEqual([[]]);
    expect(await admin.searchPages("date", { limit: "1" })).toEqual([["date in the group"]]);
  });
});

describe("a scroll", () => {
  /** Posts that come by the stream, which is quicker. */
  async function submitPosts(author, prefix, count) {
    for (let n = 0; n < count; n++)
      await pipeline.submit({
        type: "post.submitted",
        id: `${prefix}${n}`,
        author_id: author.id,
        text: `${prefix} ${n}`,
      });
    await pipeline.drain();
  }

  test("has full pages past any number of a blocked account's posts, and stops past 500 other hidden ones", async () => {
    const [ann, troll, reader, other] = await searchers(4);
    await ann.postMany("pear ", 3);
    pipeline.advance(1000);
    await submitPosts(troll, "pear", 620);
    await troll.block(reader);
    await pipeline.drain();
    expect(await reader.searchPages("pear", { limit: "2" })).toEqual([["pear 3", "pear 2"], ["pear 1"]]);
    expect(await reader.searchPages("pear", { author_id: troll.id })).toEqual([[]]);

    await suspend(troll);
    await drainBehindIndex();
    for (const order of ["latest", "top"])
      expect(await other.searchPages("pear", { order, limit: "2" })).toEqual([
        [],
        ["pear 3", "pear 2"],
        ["pear 1"],
      ]);
    takeIndexJobs();
  });

  test("by top has the most liked and reposted first, and each post once although the counts change", async () => {
    const [ann, ...fans] = await searchers(4);
    const [six, five, four, three, two, one] = await ann.postMany("yuzu ", 6);
    for (const fan of fans) await fan.like(one);
    await fans[0].like(four);
    await fans[0].repost(four);
    await fans[0].like(two);
    await pipeline.drain();
    const query = { order: "top", limit: "2" };
    const texts = (...posts) => posts.map(({ text }) => text);
    expect(await ann.searchPages("yuzu", query)).toEqual([
      texts(one, four),
      texts(two, six),
      texts(five, three),
    ]);

    const { next_cursor: cursor } = await ann.searchPage("yuzu", query);
    for (const fan of fans) await fan.unlike(one);
    await setCount(three, 100);
    await pipeline.drain();
    const second = await ann.searchPage("yuzu", { ...query, cursor });
    const third = await ann.searchPage("yuzu", { ...query, limit: "1", cursor: second.next_cursor });
    await setCount(five, 100);
    await pipeline.drain();
    const rest = await ann.search("yuzu", { ...query, cursor: third.next_cursor });
    expect([second.texts, third.texts, rest]).toEqual([texts(three, two), texts(six), texts(five)]);
  });

  test("by top ranks 200 posts, lists the others by time, and keeps its cursor short enough", async () => {
    const [ann] = await searchers(1);
    await submitPosts(ann, "sloe", 205);
    const posts = await ann.list("listUserPosts", { params: { user_id: ann.id }, query: { limit: "100" } });
    for (const [n, post] of posts.entries()) await setCount(post, n < 5 ? 1 : 2);
    await pipeline.drain();
    const query = { order: "top", limit: "67" };
    expect(await ann.search("sloe", query)).toEqual(
      [...posts.slice(5), ...posts.slice(0, 5)].map(({ text }) => text),
    );
    let cursor;
    for (let page = 0; page < 3; page++)
      cursor = (await ann.searchPage("sloe", { ...query, cursor })).next_cursor;
    // A reply in a group has an id that is 18 characters longer.
    expect(cursor.length + 32).toBeLessThanOrEqual(limits.cursorLength);
  });
});
