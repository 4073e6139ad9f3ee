import { describe, expect, it } from "vitest";
import { button, expectUsable, link, on, PHONE, region } from "../harness.ts";
import {
  authorAndFollower,
  dialog,
  expectInView,
  expectNames,
  expectTexts,
  newUser,
  open,
  otherThan,
  pickFromMenu,
  post,
  stack,
  tab,
  write,
} from "./console.ts";

describe.each(on(PHONE))("conversations on a $name", (screen) => {
  it("carries a thread between two users, and holds it together over a deleted post", async () => {
    const [author, reader] = await authorAndFollower();
    const { post_id } = await author.api.createPost({ text: "Tea or coffee?" });
    const page = await open(reader, { screen, at: `#user=${author.id}` });
    const other = await open(author, { screen: otherThan(screen), at: `#post=${post_id}` });
    await other.getByText("No replies yet.").waitFor();

    await button(post(page, "Tea or coffee?"), "Reply, 0").click();
    await write(dialog(page), "Water", "Reply");
    await button(post(page, "Tea or coffee?"), "Reply, 1").waitFor();
    await button(page, "View").click();
    await expectTexts(region(page, "Conversation"), ["Tea or coffee?", "Water"]);

    await region(other, "Replies").getByText("Water").click();
    await expectTexts(region(other, "Conversation"), ["Tea or coffee?", "Water"]);
    await write(other.getByRole("form", { name: "Your reply" }), "Still or sparkling?", "Reply");
    for (const each of [other, page]) await expectTexts(region(each, "Replies"), ["Still or sparkling?"]);
    await expectUsable(page);

    await pickFromMenu(post(page, "Water"), "More", "Delete");
    await button(dialog(page), "Delete").click();
    await page.getByText("Your post is deleted.").waitFor();
    await link(post(page, "Still or sparkling?"), /^Thread/).click();
    await expectTexts(region(page, "Conversation"), ["Tea or coffee?", "Still or sparkling?"]);
    await region(page, "Conversation").getByText("This post is deleted").waitFor();
  });

  it("follows edits and deletes in an open thread, and keeps a way down past a deleted reply", async () => {
    const [host, guest] = await authorAndFollower();
    const top = await host.api.createPost({ text: "Top" });
    const middle = await host.api.createPost({ text: "Middle", reply_to: top.post_id });
    const reply = await guest.api.createPost({ text: "Helo", reply_to: middle.post_id });
    const page = await open(await newUser("Cat"), { screen, at: `#post=${middle.post_id}` });
    await expectTexts(page, ["Top", "Middle", "Helo"]);
    await guest.api.editPost(reply.post_id, "Hello");
    await expectTexts(page, ["Top", "Middle", "Hello"]);

    await host.api.createPost({ text: "Below", reply_to: reply.post_id });
    await stack.drained();
    await guest.api.deletePost(reply.post_id);
    await link(region(page, "Replies"), "Show its replies").click();
    await expectTexts(page, ["Top", "Middle", "Below"]);
    await host.api.deletePost(top.post_id);
    await expectTexts(page, ["Middle", "Below"]);
  });

  it("brings into view the reply that was opened, and the one that was written", async () => {
    const [host, guest] = await authorAndFollower();
    let reply_to;
    for (let depth = 0; depth <= 5; depth++)
      reply_to = (await host.api.createPost({ text: `Depth ${depth}${"\nla".repeat(6)}`, reply_to })).post_id;
    await Promise.all(
      Array.from({ length: 25 }, (_, n) => host.api.createPost({ text: `Other ${n}`, reply_to })),
    );
    await stack.drained();
    const page = await open(guest, { screen, at: `#post=${reply_to}` });
    await post(page, "Depth 0").waitFor();
    await expectInView(post(page, "Depth 5"));

    await write(page.getByRole("form", { name: "Your reply" }), "Mine", "Reply");
    await expect.poll(() => region(page, "Replies").locator(".post").count()).toBe(26);
    await expectInView(post(page, "Mine"));
  });

  it("lets a thread's author hide a reply, and show it again", async () => {
    const [[host, writer], stranger] = await Promise.all([authorAndFollower(), newUser("Cat")]);
    const { post_id } = await host.api.createPost({ text: "New personal best" });
    await writer.api.createPost({ text: "Slow", reply_to: post_id });
    const shownToStranger = async () => (await stranger.api.listReplies(post_id).toArray()).length;
    const page = await open(host, { screen, at: `#post=${post_id}` });
    const notice = post(page, "Slow").getByText("Hidden by the thread’s author");

    await pickFromMenu(post(page, "Slow"), "More", "Hide reply");
    await notice.waitFor();
    await expectUsable(page);
    expect(await shownToStranger()).toBe(0);

    await pickFromMenu(post(page, "Slow"), "More", "Show reply to others");
    await notice.waitFor({ state: "detached" });
    expect(await shownToStranger()).toBe(1);
  });

  it("reposts, quotes and likes, lists who did, and takes a repost back", async () => {
    const [[sharer, follower], stranger] = await Promise.all([authorAndFollower(), newUser("Cat")]);
    const { post_id } = await stranger.api.createPost({ text: "Worth sharing" });
    const page = await open(sharer, { screen, at: `#post=${post_id}` });
    const other = await open(follower, { screen: otherThan(screen) });
    await other.getByText("Nothing here yet").waitFor();

    const original = post(page, "Worth sharing");
    await button(original, "Like, 0").click();
    await pickFromMenu(original, "Repost or quote, 0", "Repost");
    await pickFromMenu(original, "Reposted, 1", "Quote");
    await dialog(page).getByText("Worth sharing").waitFor();
    await expectUsable(page);
    await write(dialog(page), "Look at this");

    await button(other, "2 new posts").click();
    await expectTexts(other, ["Look at this", "Worth sharing"]);
    await link(other, "Ann reposted").waitFor();
    await post(other, "Look at this").getByRole("blockquote").getByText("Worth sharing").click();
    for (const [tally, list] of [
      ["1 like", "Liked by"],
      ["1 repost", "Reposted by"],
    ]) {
      await link(other, tally).click();
      await expectNames(region(other, list), ["Ann"]);
      await button(other, "Back").click();
    }

    await tab(page, "Profile").click();
    await expectTexts(page, ["Look at this", "Worth sharing"]);
    await pickFromMenu(original, /^Reposted/, "Undo repost");
    await expectTexts(page, ["Look at this"]);
    await page.getByLabel("Likes").check();
    await expectTexts(page, ["Worth sharing"]);

    await stranger.api.deletePost(post_id);
    await tab(page, "Home").click();
    await page.reload();
    await post(page, "Look at this").getByText("This post is deleted").waitFor();
  });
});
