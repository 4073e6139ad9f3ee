import { describe, expect, test } from "vitest";
import { newActors } from "../../support/factories.ts";
import { usePipeline } from "../../support/pipeline.ts";
import { upload } from "../../support/uploads.ts";

const pipeline = usePipeline({ writesPerMinute: 0 }, { publicReads: true });
const users = (count) => newActors(pipeline, count);

describe("reading posts by their ids", () => {
  const read = (user, ids) => pipeline.call(user.id, "getPosts", { query: { ids: ids?.join() } });

  test("gives each visible one once, in the order asked", async () => {
    const [ann, bob] = await users(2);
    const [c, b, a] = await ann.postMany("post", 3);
    const [hidden, gone] = [await ann.post("mine", { visibility: "self" }), await ann.post("gone")];
    await ann.remove(gone);
    await bob.like(a);
    const ids = [b, hidden, c, gone, { post_id: "nonsense" }, a, b].map(({ post_id }) => post_id);
    const { body } = await read(bob, ids);
    expect(body).toEqual({
      items: [await bob.read(b), await bob.read(c), await bob.read(a)],
      next_cursor: null,
    });
  });

  test("takes 100, and says what is wrong with none or more", async () => {
    const [ann] = await users(1);
    const ids = Array.from({ length: 101 }, (_, n) => `p_${n}`);
    const answers = [await read(ann, ids.slice(1)), await read(ann, ids), await read(ann)];
    expect(answers.map(({ body }) => body.detail ?? body.items)).toEqual([
      [],
      "ids: must have at most 100 ids",
      "ids: is needed: post ids with commas between them",
    ]);
  });
});

describe("a thread two levels deep", () => {
  const textOf = ({ post }) => post?.text ?? null;
  const outlineOf = ({ items }) => items.map((item) => [textOf(item), item.replies.map(textOf)]);
  const deep = ({ post_id }) => ({ params: { post_id }, query: { depth: "2" } });

  test("has the first three replies that the viewer may see, and a cursor for the rest", async () => {
    const [ann, bob, troll, viewer] = await users(4);
    const root = await ann.post("root");
    const [busy, gone] = [await bob.reply(root, "busy"), await bob.reply(root, "gone")];
    await bob.reply(root, "quiet");
    for (const n of [1, 2, 3, 4, 5]) {
      await troll.reply(busy, "bait");
      await ann.reply(busy, `answer${n}`);
    }
    await ann.reply(await ann.reply(gone, "orphan"), "too deep");
    await bob.remove(gone);
    await viewer.block(troll);
    await pipeline.drain();
    const page = await viewer.succeed("listReplies", deep(root));
    expect(outlineOf(page)).toEqual([
      ["busy", ["answer1", "answer2", "answer3"]],
      [null, ["orphan"]],
      ["quiet", []],
    ]);
    const [cursor, ...none] = page.items.map(({ replies_cursor }) => replies_cursor);
    const rest = await viewer.succeed("listReplies", { params: busy, query: { cursor } });
    expect([rest.items.map(textOf), none]).toEqual([
      ["answer4", "answer5"],
      [null, null],
    ]);
    expect(Object.keys(rest.items[0])).toEqual(["post_id", "post"]);
  });

  test("shows someone who has left its audience only their own replies", async () => {
    const [ann, bob] = await users(2);
    const root = await ann.post("root");
    const own = await bob.reply(root, "mine");
    for (const text of ["a", "b", "c", "d"]) await ann.reply(own, text);
    await bob.reply(own, "mine too");
    await ann.succeed("editPost", { params: root, body: { visibility: "self" } });
    await pipeline.drain();
    const page = await bob.succeed("listReplies", deep(root));
    expect([outlineOf(page), page.items[0].replies_cursor]).toEqual([[["mine", ["mine too"]]], null]);
  });

  test("names nobody who is signed_in_only to a viewer who is signed out", async () => {
    const [ann, shy] = await users(2);
    await shy.update({ handle: "shy_one", signed_in_only: true });
    const root = await ann.post("root");
    const reply = await ann.reply(root, "reply");
    await ann.reply(reply, "ask @shy_one");
    await shy.reply(reply, "psst");
    await ann.reply(await shy.reply(root, "psst"), "under a hidden one");
    await pipeline.drain();
    const { body } = await pipeline.call(undefined, "listPublicReplies", deep(root));
    expect(outlineOf(body)).toEqual([["reply", ["ask @shy_one"]]]);
    expect(body.items[0].replies[0].post.mentions).toEqual([]);
  });
});

describe("a shared link's page", () => {
  const pageOf = async ({ post_id }) =>
    (await pipeline.invoke(undefined, "getPostPage", { params: { post_id } })).body;

  test("previews only a post's warning, and folds all the rest away", async () => {
    const [ann] = await users(1);
    const quoted = await ann.post("butler");
    const link = { url: "https://example.org/butler", title: "butler", media_id: await upload(ann) };
    const content = {
      content_warning: "<b>film</b>",
      media_ids: [await upload(ann, undefined, "butler")],
      link,
    };
    const page = await pageOf(await ann.post("butler", { ...content, quote_of: quoted.post_id }));
    const outside = page.replace(/<details>.*<\/details>/s, "");
    expect(page).toContain("butler");
    expect(outside).not.toMatch(/butler|\/media\//);
    expect(outside).toContain('content="Content warning: &lt;b&gt;film&lt;/b&gt;"');
  });

  test("shows a poll's results", async () => {
    const [ann, bob] = await users(2);
    const post = await ann.post("How far?", { poll: { options: ["<5 km", "more"], closes_in_seconds: 300 } });
    await bob.succeed("vote", { params: { post_id: post.post_id }, body: { choices: [0] } });
    await pipeline.drain();
    expect((await pageOf(post)).replace(/<[^>]+>|\s+/g, " ").replace(/ +/g, " ")).toContain(
      "&lt;5 km 1 vote more 0 votes 1 voter · Open",
    );
  });

  test("keeps a link's address and title as text, beside its real host", async () => {
    const [ann] = await users(1);
    const link = { url: 'https://bank.example@evil.example/"><script>', title: "<script>" };
    const page = await pageOf(await ann.post("", { link }));
    expect(page).not.toContain("<script");
    expect(page).toContain('<span class="note">evil.example</span>');
  });
});
