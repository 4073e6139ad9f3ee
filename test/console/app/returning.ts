import { describe, expect, it } from "vitest";
import { button, DESKTOP, link, on, PHONE, region } from "../harness.ts";
import {
  authorAndFollower,
  comeBack,
  dialog,
  expectTexts,
  newUser,
  open,
  pickFromMenu,
  post,
  stack,
  tab,
  textsIn,
} from "./console.ts";

const TALL = "\nla".repeat(12);

describe.each(on(PHONE))("lists that have changed on the server, on a $name", (screen) => {
  it("has every post at Home after a follow, a scroll, another follow and a reload", async () => {
    const [[first, reader], second] = await Promise.all([authorAndFollower(), newUser("Cat")]);
    const texts = Array.from({ length: 6 }, (_, n) => `Number ${n}${TALL}`);
    for (const [n, text] of texts.entries()) await (n % 2 ? first : second).api.createPost({ text });
    await stack.drained();
    const page = await open(reader, { screen });
    await post(page, "Number 1").scrollIntoViewIfNeeded();
    await reader.api.followUser(second.id);
    await page.reload();
    await expectTexts(page, texts.toReversed());
  });

  it("drops from Home an erased account on return, a remover on focus, and a deleted post when online", async () => {
    const [reader, ...authors] = await Promise.all(
      ["Ben", "Erased", "Remover", "Deleter"].map((name) => newUser(name)),
    );
    const [erased, remover, deleter] = authors;
    let last;
    for (const { id, name, api } of authors) {
      await reader.api.followUser(id);
      last = await api.createPost({ text: name });
    }
    await stack.idle();
    const page = await open(reader, { screen });
    await expectTexts(page, ["Deleter", "Remover", "Erased"]);

    await tab(page, "Search").click();
    await region(page, "Suggestions").waitFor();
    await erased.api.eraseMe();
    await stack.idle();
    await tab(page, "Home").click();
    await expectTexts(page, ["Deleter", "Remover"]);

    await remover.api.removeFollower(reader.id);
    await stack.idle();
    await comeBack(page);
    await expectTexts(page, ["Deleter"]);

    await deleter.api.deletePost(last.post_id);
    await stack.idle();
    await comeBack(page, "online");
    await expectTexts(page, []);
  });

  it("has a profile's posts after a block is undone, and its new one after a reload further down", async () => {
    const [author, reader] = await Promise.all([newUser("Ann"), newUser("Ben")]);
    for (const text of ["One", "Two", "Three"]) await author.api.createPost({ text: text + TALL });
    const page = await open(reader, { screen, at: `#user=${author.id}` });
    await post(page, "One").waitFor();
    const shown = await textsIn(page);
    await pickFromMenu(region(page, "Profile"), "More about Ann", "Block account");
    await button(dialog(page), "Block").click();
    await button(page, "Unblock Ann").click();
    await expectTexts(page, shown);

    await post(page, "One").scrollIntoViewIfNeeded();
    await author.api.createPost({ text: "Four" });
    await stack.idle();
    await page.reload();
    await expectTexts(page, ["Four", ...shown]);
  });
});

describe.each(on(DESKTOP))("relationships that have changed on the server, on a $name", (screen) => {
  it("says what came of answering a request that was accepted or withdrawn elsewhere", async () => {
    const [owner, accepted, withdrawn] = await Promise.all([
      newUser("Ann", { private: true }),
      newUser("Ben"),
      newUser("Cat"),
    ]);
    for (const { api } of [accepted, withdrawn]) await api.followUser(owner.id);
    await stack.idle();
    const page = await open(owner, { screen, at: "#requests" });
    await button(page, "Accept Cat").waitFor();

    // Each changes just before the answer reaches the server, so the page cannot have known.
    const justBefore = (change) =>
      page.route(/follow-requests\/./, (route) => change().then(() => route.fallback()), { times: 1 });
    await justBefore(() => owner.api.acceptFollowRequest(accepted.id));
    await button(page, "Decline Ben").click();
    await page.getByText("Ben was already accepted, and follows you.").waitFor();
    await button(page, "Accept Ben").waitFor({ state: "detached" });
    await justBefore(() => withdrawn.api.unfollowUser(owner.id));
    await button(page, "Accept Cat").click();
    await page.getByText("Cat is no longer asking to follow you.").waitFor();
    await page.getByText("Nobody is waiting.").waitFor();
  });

  it("shows in Settings that the account has gone public elsewhere", async () => {
    const owner = await newUser("Ann", { private: true });
    const page = await open(owner, { screen, at: "#notifications" });
    await link(page, "Follow requests").waitFor();
    await owner.api.updateMe({ private: false });
    await page.goto(`${stack.url}/#settings`);
    await expect.poll(() => page.getByLabel("Private account").isChecked()).toBe(false);
  });

  it("knows of a pending request and a mute from before the page was loaded", async () => {
    const [viewer, guarded, noisy] = await Promise.all([
      newUser("Ben"),
      newUser("Ann", { private: true }),
      newUser("Cat"),
    ]);
    const { post_id } = await noisy.api.createPost({ text: "Noise" });
    await viewer.api.followUser(guarded.id);
    await viewer.api.muteUser(noisy.id);
    await stack.idle();
    const page = await open(viewer, { screen, at: `#search=${guarded.id}` });
    await button(region(page, /^People who match/), "Requested Ann").waitFor();
    await page.goto(`${stack.url}/#post=${post_id}`);
    await pickFromMenu(post(page, "Noise"), "More", "Unmute account");
    await expect.poll(() => viewer.api.getUser(noisy.id)).toMatchObject({ muted: false });
  });
});
