import { describe, expect, it } from "vitest";
import { button, expectUsable, link, PHONE, region, tabTo } from "../harness.ts";
import { composer, dialog, imageFile, open, stack, tab, write } from "./console.ts";

const MARKUP = '<img src=x onerror="document.title=1"> <b>bold</b>';

const topPost = (page) => page.getByRole("article").first();

describe("a newcomer", () => {
  it("carries a post with an image from one user to a follower, who likes it", async () => {
    const author = await open({ id: "author" });
    const reader = await open({ id: "reader" }, { screen: PHONE, at: "#user=author" });
    await button(region(reader, "Profile"), "Follow author").click();
    await button(region(reader, "Profile"), "Following author").waitFor();
    await button(reader, "Back").click();
    // A follow has Home read again a little later, which could show the post before its signal does.
    await reader.reload();
    await reader.getByText("Nothing here yet").waitFor();

    await author.locator("input[type=file]").setInputFiles(await imageFile(author, 40, 20));
    await write(composer(author), `${MARKUP} #Première`);
    await topPost(author).waitFor();

    await button(reader, "1 new post").click();
    expect(await topPost(reader).locator(".post-text").textContent()).toBe(`${MARKUP} #Première`);
    const image = topPost(reader).getByRole("img");
    await expect.poll(() => image.evaluate((element) => element.naturalWidth)).toBe(40);
    await button(topPost(reader), "Like, 0").click();
    await expect
      .poll(async () => (await stack.as("reader").get("/v1/feed")).body.items)
      .toMatchObject([{ liked: true, like_count: 1 }]);

    await stack.drained();
    await link(topPost(reader), "#Première").click();
    await reader.getByRole("heading", { name: "#première" }).waitFor();
    await topPost(reader).getByText("#Première").waitFor();
  });

  it("ranks the feed, and posts and deletes, by keyboard alone", async () => {
    await stack.as("a_typist").post("/v1/posts", { text: "Something to rank" });
    // A tab that names no user is the first that the stack lists.
    const page = await open();
    await tabTo(page, button(page, "Skip to the page"));
    await page.keyboard.press("Enter");
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowRight");
    await topPost(page).getByText("affinity").waitFor();

    await page.keyboard.press("Tab");
    await page.keyboard.type("No mouse needed");
    await page.keyboard.press("Control+Enter");
    await topPost(page).getByText("No mouse needed").waitFor();
    await tabTo(page, button(topPost(page), "More"));
    await page.keyboard.press("Enter");
    await tabTo(page, button(topPost(page), "Delete"));
    await page.keyboard.press("Space");
    await tabTo(page, button(dialog(page), "Delete"));
    await page.keyboard.press("Enter");
    await page.getByText("No mouse needed").waitFor({ state: "detached" });
  });

  it("fits the longest id and words on a phone, one view at a time", async () => {
    const id = "w".repeat(128);
    await stack.as(id).post("/v1/posts", { text: `${"w".repeat(800)} #${"w".repeat(100)}` });
    const page = await open({ id }, { screen: PHONE });
    const views = {
      Trends: "Trending",
      Explore: "For you",
      Search: "Suggestions",
      Pipeline: "Pipeline",
      Profile: "Profile",
      Home: "Posts",
    };
    for (const [name, content] of Object.entries(views)) {
      await tab(page, name).click();
      await region(page, content).waitFor();
      await page
        .getByText(/^Loading/)
        .first()
        .waitFor({ state: "detached" });
      await expectUsable(page);
    }
  });
});
