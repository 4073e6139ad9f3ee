import { describe, expect, it } from "vitest";
import { button, expectUsable, holdRequests, link, on, PHONE } from "../harness.ts";
import {
  authorAndFollower,
  composer,
  dialog,
  expectTexts,
  imageFile,
  newUser,
  open,
  otherThan,
  pickFromMenu,
  post,
  stack,
  textsBy,
  write,
} from "./console.ts";

describe.each(on(PHONE))("writing on a $name", (screen) => {
  it("deletes one post after a confirmation, however the buttons are double-clicked", async () => {
    const author = await newUser("Ann");
    for (const text of ["First", "Second"]) await author.api.createPost({ text });
    const page = await open(author, { screen });
    await button(post(page, "Second"), "More").click();
    await button(post(page, "Second"), "Delete").dblclick();
    await button(dialog(page), "Cancel").click();
    expect(await textsBy(author)).toEqual(["Second", "First"]);

    await button(post(page, "Second"), "More").click();
    await button(post(page, "Second"), "Delete").dblclick();
    await button(dialog(page), "Delete").dblclick();
    await page.getByText("Your post is deleted.").waitFor();
    await expectTexts(page, ["First"]);
    expect(await textsBy(author)).toEqual(["First"]);
    expect(await dialog(page).count()).toBe(0);
  });

  it("edits one's own post, and nobody else's", async () => {
    const [author, reader] = await authorAndFollower();
    const { post_id } = await author.api.createPost({ text: "Helo" });
    const page = await open(author, { screen });
    const other = await open(reader, { screen: otherThan(screen), at: `#post=${post_id}` });
    await button(post(other, "Helo"), "More").click();
    await button(other, "Report post").waitFor();
    expect(await button(other, /^(Edit|Delete)$/).count()).toBe(0);

    await pickFromMenu(post(page, "Helo"), "More", "Edit");
    expect(await dialog(page).getByLabel("Text").inputValue()).toBe("Helo");
    await expectUsable(page);
    await dialog(page).getByLabel("Text").fill("Hello #again");
    await page.keyboard.press("Control+Enter");
    for (const each of [page, other]) {
      await link(post(each, "Hello"), "#again").waitFor();
      await post(each, "Hello").getByText("edited").waitFor();
    }
  });

  it("posts once when Post is pressed again after a lost answer and a reload", async () => {
    const author = await newUser("Ann");
    const page = await open(author, { screen });
    await page.route("**/v1/posts", async (route) => {
      await route.fetch();
      await route.abort();
    });
    await page.locator("input[type=file]").setInputFiles(await imageFile(page, 20, 20));
    await write(composer(page), "Only once");
    await composer(page).getByText("it will not be posted twice").waitFor();
    expect(await textsBy(author)).toEqual(["Only once"]);

    await page.unrouteAll();
    await page.reload();
    await button(page, "Remove image 1").waitFor();
    await button(composer(page), "Post").click();
    await expect.poll(() => composer(page).getByLabel("Text").inputValue()).toBe("");
    await expectTexts(page, ["Only once"]);
    expect(await textsBy(author)).toEqual(["Only once"]);
  });

  it("publishes an image's description whole, whatever is pressed before and while it is sent", async () => {
    const author = await newUser("Ann");
    const page = await open(author, { screen });
    await page.locator("input[type=file]").setInputFiles(await imageFile(page, 20, 20));
    const description = page.getByLabel("Description of image 1");
    const release = await holdRequests(page, "**/v1/posts");
    await description.pressSequentially("A red\n door");
    await write(composer(page), "Home");
    await button(composer(page), "Sending…").waitFor();
    expect(await description.isEditable()).toBe(false);
    release();
    await expectTexts(page, ["Home"]);
    expect(await author.api.listUserPosts(author.id).toArray()).toMatchObject([
      { media: [{ alt: "A red door" }] },
    ]);
  });

  it("keeps each tab's draft, and hands a closed tab's to the next", async () => {
    const author = await newUser("Ann");
    const textOf = (page) => composer(page).getByLabel("Text");
    const first = await open(author, { screen });
    const second = await open(author, { beside: first });
    await textOf(first).fill("In the first");
    await textOf(second).fill("In the second");
    await second.reload();
    await button(composer(second), "Post").click();
    await expectTexts(second, ["In the second"]);
    await first.reload();
    expect(await textOf(first).inputValue()).toBe("In the first");

    await first.close();
    await expect
      .poll(() => second.evaluate(async () => (await navigator.locks.query()).held))
      .toHaveLength(1);
    expect(await textOf(await open(author, { beside: second })).inputValue()).toBe("In the first");
  });

  it("keeps an edit over a tap outside it, until it is saved or discarded", async () => {
    const author = await newUser("Ann");
    await author.api.createPost({ text: "Helo" });
    const page = await open(author, { screen });
    const field = dialog(page).getByLabel("Text");
    await pickFromMenu(post(page, "Helo"), "More", "Edit");
    await field.fill("Hello at length");
    await page.mouse.click(2, 2);
    await dialog(page).waitFor({ state: "hidden" });
    await pickFromMenu(post(page, "Helo"), "More", "Edit");
    expect(await field.inputValue()).toBe("Hello at length");
    await button(dialog(page), "Discard them").click();
    expect(await field.inputValue()).toBe("Helo");
  });

  it("shows addresses, tags and mentions as links, and a tall image whole", async () => {
    const [author, friend] = await Promise.all([newUser("Ann"), newUser("Ben")]);
    const page = await open(author, { screen });
    const text = `See https://example.com/a?b=1#c, (www.example.org) README.md #ハッシュ・タグ。 @${friend.id} #1 javascript:void(0)`;
    await page.locator("input[type=file]").setInputFiles(await imageFile(page, 300, 1500));
    await page.getByLabel("Description of image 1").fill("A tower");
    await write(composer(page), text);
    await expectTexts(page, [text]);
    const links = await page
      .locator(".post-text a")
      .evaluateAll((all) => all.map((each) => [each.text, decodeURI(each.getAttribute("href"))]));
    expect(links).toEqual([
      ["https://example.com/a?b=1#c", "https://example.com/a?b=1#c"],
      ["www.example.org", "https://www.example.org"],
      ["#ハッシュ・タグ", "#tag=ハッシュ・タグ"],
      [`@${friend.id}`, `#user=${friend.id}`],
    ]);

    const image = page.getByRole("img", { name: "A tower" });
    await expect.poll(() => image.evaluate((element) => element.naturalHeight)).toBe(1500);
    expect(await image.evaluate((element) => getComputedStyle(element).objectFit)).toBe("scale-down");
    const [box, frame] = [await image.boundingBox(), await image.locator("..").boundingBox()];
    expect(box.height).toBeLessThanOrEqual(Math.min(frame.height, screen.height));
    await expectUsable(page);

    await stack.drained();
    await link(post(page, "See"), "#ハッシュ・タグ").click();
    await page.getByRole("heading", { name: "#ハッシュ・タグ" }).waitFor();
    await post(page, `@${friend.id}`).waitFor();
  });
});
