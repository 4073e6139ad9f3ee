import { describe, expect, it } from "vitest";
import { button, expectUsable, link, on, PHONE, region } from "../harness.ts";
import { authorAndFollower, expectTexts, open, pickFromMenu, post, stack, tab } from "./console.ts";

describe.each(on(PHONE))("preferences on a $name", (screen) => {
  it("keep a muted word out of Home, fold it on a profile, and mute a thread", async () => {
    const [author, reader] = await authorAndFollower();
    await author.api.createPost({ text: "What a finale" });
    const { post_id } = await author.api.createPost({ text: "Nice weather" });
    await stack.idle();
    const page = await open(reader, { screen, at: "#settings" });
    await link(page, "Muted words").click();
    await page.getByLabel("Word or phrase").fill("Finale");
    await button(page, "Mute").click();
    await expect.poll(() => page.getByLabel("Word or phrase").inputValue()).toBe("");
    await button(page, "Unmute Finale").waitFor();
    await expectUsable(page);
    await tab(page, "Home").click();
    await expectTexts(page, ["Nice weather"]);

    await page.goto(`${stack.url}/#user=${author.id}`);
    await page.getByText("Has a word that you muted").waitFor();
    await expectTexts(page, ["Nice weather"]);
    await button(page, "Show").click();
    await expectTexts(page, ["Nice weather", "What a finale"]);

    await pickFromMenu(post(page, "Nice weather"), "More", "Mute thread");
    await expect.poll(async () => (await reader.api.getPost(post_id)).thread_muted).toBe(true);
    await pickFromMenu(post(page, "Nice weather"), "More", "Unmute thread");
    await expect.poll(async () => (await reader.api.getPost(post_id)).thread_muted).toBe(false);
  });

  it("decide what is pushed to the pretend phone", async () => {
    const [author, reader] = await authorAndFollower();
    const { post_id } = await author.api.createPost({ text: "Race day" });
    await stack.idle();
    const page = await open(author, { screen, at: "#notification-settings" });
    const phone = region(page, "Pretend phone");
    await button(phone, "Register the pretend phone").click();
    await button(phone, "Remove the pretend phone").waitFor();
    await page.getByLabel("Push: Likes").uncheck();
    await expect.poll(async () => (await author.api.getPreferences()).push).toEqual({ like: false });

    await reader.api.likePost(post_id);
    await stack.idle();
    await reader.api.createPost({ text: "Good luck", reply_to: post_id });
    await phone.getByText("Good luck").first().waitFor();
    expect(await phone.getByText(/liked/).count()).toBe(0);
    await expectUsable(page);
  });
});
