import { describe, expect, it } from "vitest";
import { button, DESKTOP, expectUsable, on, PHONE, region, signOut } from "../harness.ts";
import {
  authorAndFollower,
  composer,
  dialog,
  expectTexts,
  newUser,
  open,
  pickFromMenu,
  post,
  stack,
} from "./console.ts";

describe.each(on(PHONE))("a post's audience on a $name", (screen) => {
  it("is kept with the draft, marked, enforced with a reason, and changed afterwards", async () => {
    const [author, reader] = await authorAndFollower();
    const first = await open(author, { screen });
    await first.getByLabel("Who can see it").selectOption("Followers");
    await first.reload();
    await composer(first).getByLabel("Text").fill("From my door");
    await first.getByLabel("Who can reply").selectOption("Nobody can reply");

    const other = await open(reader, { beside: first, at: `#user=${author.id}` });
    await first.close();
    await expect.poll(() => other.evaluate(async () => (await navigator.locks.query()).held)).toHaveLength(1);
    const page = await open(author, { beside: other });
    await button(composer(page), "Post").click();
    await post(page, "From my door").getByText("Followers only").waitFor();
    await expectUsable(page);
    const [sent] = await author.api.listUserPosts(author.id).toArray();
    expect(sent).toMatchObject({ visibility: "followers", reply_policy: "nobody" });

    await other.goto(`${stack.url}/#post=${sent.post_id}`);
    const shown = post(other, "From my door");
    await other.getByText("The thread’s author has turned replies off.").waitFor();
    await button(shown, "Repost or quote, 0").click();
    await shown.getByText("Only a public post can be reposted or quoted.").waitFor();
    expect(await button(other, /^(Reply.*|Repost|Quote)$/).count()).toBe(0);
    await other.keyboard.press("Escape");
    await button(shown, "More").click();
    await button(shown, "Report post").waitFor();
    expect(await button(other, "Share a link").count()).toBe(0);

    await pickFromMenu(post(page, "From my door"), "More", "Edit");
    await dialog(page).getByLabel("Who can see it").selectOption("Public");
    await dialog(page).getByLabel("Who can reply").selectOption("Anyone can reply");
    await button(dialog(page), "Save").click();
    await button(shown, "Share a link").waitFor();
    await other.keyboard.press("Escape");
    const reply = other.getByRole("form", { name: "Your reply" });
    await reply.getByLabel("Text").fill("Half a thought");

    await author.api.editPost(sent.post_id, { reply_policy: "mentioned" });
    await reply.getByText("mentioned can reply. Your draft is kept.").waitFor();
    expect(await reply.getByLabel("Text").inputValue()).toBe("Half a thought");
  });
});

describe.each(on(DESKTOP))("people who are signed out, on a $name", (screen) => {
  it("see a shared post, a profile, a tag and a group, and nothing of a user who opted out", async () => {
    const [author, shy] = await Promise.all([newUser("Ann"), newUser("Ben")]);
    const { group_id } = await author.api.createGroup({ name: "Harriers", access: "open" });
    const { post_id } = await author.api.createPost({ text: `Race day #${author.id}` });
    await author.api.createPost({ text: `Not for all #${author.id}`, visibility: "followers" });
    await author.api.createPost({ text: "Club night", group_id });
    await author.api.createPost({ text: "See you there", reply_to: post_id });
    await shy.api.createPost({ text: "Keep me out", reply_to: post_id });

    const page = await open(shy, { screen, at: "#settings" });
    await page.getByLabel("Signed-in people only").check();
    await button(page, "Save").click();
    await page.getByText("Your profile is saved.").waitFor();
    await stack.idle();
    await page.goto(`${stack.url}/#post=${post_id}`);
    // The post moves its replies when it comes.
    await post(page, "Race day").waitFor();
    await pickFromMenu(post(page, "Keep me out"), "More", "Share a link");
    await dialog(page).getByText("There is no link").waitFor();
    await button(dialog(page), "Close").click();
    await pickFromMenu(post(page, "Race day"), "More", "Share a link");
    const link = await dialog(page).getByRole("textbox").inputValue();
    expect(await (await fetch(link)).text()).toContain("Race day");
    await button(dialog(page), "Close").click();

    await signOut(page);
    const withToken = [];
    page.on("request", (request) => request.headers().authorization && withToken.push(request.url()));
    await expectTexts(page, [`Race day #${author.id}`, "See you there"]);
    await expectUsable(page);
    const pages = {
      [`user=${author.id}`]: [`Race day #${author.id}`],
      [`group=${group_id}`]: ["Club night"],
      [`tag=${author.id}`]: [`Race day #${author.id}`],
    };
    for (const [address, texts] of Object.entries(pages)) {
      await page.goto(`${stack.url}/#${address}`);
      await expectTexts(region(page, "Posts"), texts);
    }
    await page.goto(`${stack.url}/#user=${shy.id}`);
    await page.getByText("This account does not exist, or is not shown").waitFor();
    expect(withToken).toEqual([]);

    await button(page, "Sign in").click();
    await dialog(page).getByLabel("Name, handle or id").fill(author.id);
    await page.keyboard.press("Enter");
    await button(region(page, "Profile"), "Follow Ben").waitFor();
  });
});
