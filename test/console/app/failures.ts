import { describe, expect, it } from "vitest";
import { button, DESKTOP, expectUsable, holdRequests, on } from "../harness.ts";
import {
  authorAndFollower,
  comeBack,
  composer,
  expectTexts,
  newUser,
  open,
  post,
  refusal,
  textsBy,
  write,
} from "./console.ts";

const NEW_POST = "**/v1/posts";

describe.each(on(DESKTOP))("failures on a $name", (screen) => {
  it("puts each refusal of a post in plain words, and keeps the draft", async () => {
    const page = await open(await newUser("Ann"), { screen });
    const form = composer(page);
    const notAnImage = { name: "a.png", mimeType: "image/png", buffer: Buffer.from("not an image") };
    await page.locator("input[type=file]").setInputFiles(notAnImage);
    await write(form, "Still here");
    await form.getByText(/^A file .* Choose another\./).waitFor();
    await button(form, "Remove image 1").click();

    for (const [answer, words] of [
      [refusal(429, "rate_limited", { "retry-after": "40" }), "Try again in 40 seconds."],
      [refusal(400, "invalid_request"), "That was not accepted."],
      [{ status: 502, body: "<h1>for_developers</h1>" }, "Something went wrong on the server."],
      [{ status: 401, json: { message: "for_developers" } }, "Your sign-in has ended."],
    ]) {
      await page.route(NEW_POST, (route) => route.fulfill(answer));
      await button(form, "Post").click();
      await form.getByRole("alert").getByText(words).waitFor();
      expect(await form.textContent()).not.toContain("for_developers");
    }
    await expectUsable(page);

    await page.unrouteAll();
    await Promise.all([page.waitForEvent("load"), button(form, "Sign in again").click()]);
    await button(form, "Post").click();
    await expectTexts(page, ["Still here"]);
  });

  it("frees the composer from a hung request, at once on Cancel and in time by itself", async () => {
    const author = await newUser("Ann");
    const page = await open(author, { screen, prepare: (page) => page.clock.install() });
    const form = composer(page);
    const release = await holdRequests(page, NEW_POST);
    await write(form, "Slow");
    await button(form, "Cancel").click();
    expect(await form.getByLabel("Text").isEditable()).toBe(true);

    await button(form, "Post").click();
    await expect
      .poll(async () => {
        await page.clock.fastForward(16_000);
        return form.textContent();
      })
      .toContain("The server took too long to answer.");
    release();
    await button(form, "Post").click();
    await expectTexts(page, ["Slow"]);
    expect(await textsBy(author)).toEqual(["Slow"]);
  });

  it("warns that a thread may be out of date while it cannot be read", async () => {
    const author = await newUser("Ann");
    const { post_id } = await author.api.createPost({ text: "Last seen" });
    const page = await open(author, { screen, at: `#post=${post_id}` });
    await expectTexts(page, ["Last seen"]);
    const warning = page.getByText("What you see may be out of date.");
    await page.route(`**/v1/posts/${post_id}`, (route) => route.abort());
    await comeBack(page);
    await warning.waitFor();
    await page.unrouteAll();
    await comeBack(page, "online");
    await warning.waitFor({ state: "detached" });
  });

  it("takes back a like that did not land, and drops a post that has gone", async () => {
    const [author, reader] = await authorAndFollower();
    const { post_id } = await author.api.createPost({ text: "Fleeting" });
    const page = await open(reader, { screen, at: `#user=${author.id}` });
    await page.route(/\/like$/, (route) => route.abort());
    await button(post(page, "Fleeting"), "Like, 0").click();
    await page.getByRole("alert").getByText("The local stack does not answer.").waitFor();

    await page.unrouteAll();
    // Only once the like is on its way, or the page might drop the post by itself first.
    await page.route(/\/like$/, (route) => author.api.deletePost(post_id).then(() => route.fallback()), {
      times: 1,
    });
    await button(post(page, "Fleeting"), "Like, 0").click();
    await page.getByRole("alert").getByText("That is no longer there").waitFor();
    await expectTexts(page, []);
  });
});
