import { describe, expect, it } from "vitest";
import { PHONE, region } from "../harness.ts";
import { authorAndFollower, newUser, open, post, stack } from "./console.ts";

/** Runs in the page: whatever spills out of its own box or off the screen, and so runs into its neighbour. */
function spills() {
  return [...document.querySelectorAll("a, button, label, h2, dt, dd")]
    .filter((element) => element.checkVisibility() && getComputedStyle(element).overflow === "visible")
    .filter(
      (element) =>
        element.scrollWidth > element.clientWidth + 1 || element.getBoundingClientRect().right > innerWidth,
    )
    .map((element) => element.outerHTML);
}

describe("what is hard to show", () => {
  it("gives the year of a post from another year", async () => {
    const author = await newUser("Ann");
    const { created_at } = await author.api.createPost({ text: "Long ago" });
    const year = new Date(created_at).getFullYear();
    const page = await open(author, {
      prepare: (page) => page.clock.install({ time: new Date(year + 2, 5) }),
    });
    expect(await post(page, "Long ago").locator("time").textContent()).toMatch(
      new RegExp(`^\\w+ \\d+, ${year}$`),
    );
  });

  it.each([16, 32])("fits every page into 320 pixels, with the browser's text at %i", async (standard) => {
    const [author, reader] = await authorAndFollower();
    const { post_id } = await author.api.createPost({
      text: "A #squeeze",
      link: { url: `https://${"w".repeat(60)}.example/`, title: "w".repeat(200) },
      poll: { options: ["w".repeat(100), "No"], closes_in_seconds: 3600 },
    });
    const reply = await reader.api.createPost({ text: "Indeed", reply_to: post_id });
    await author.api.createPost({ text: "Below", reply_to: reply.post_id, content_warning: "w".repeat(200) });
    const { group_id } = await author.api.createGroup({ name: "The harriers", access: "closed" });
    await author.api.createPost({ text: "Club night", group_id });
    await reader.api.joinGroup(group_id);
    await stack.idle();
    const prepare = async (page) =>
      (await page.context().newCDPSession(page)).send("Page.setFontSizes", { fontSizes: { standard } });
    const page = await open(author, { screen: { ...PHONE, width: 320 }, prepare });
    expect(await page.evaluate(() => getComputedStyle(document.body).fontSize)).toBe(
      `${(standard * 15) / 16}px`,
    );

    const pages = {
      home: post(page, "squeeze"),
      [`post=${post_id}`]: post(page, "Indeed"),
      [`user=${author.id}`]: post(page, "squeeze"),
      [`followers=${author.id}`]: region(page, "Followers").getByText("Ben", { exact: true }),
      [`group=${group_id}`]: post(page, "Club night"),
      [`manage=${group_id}`]: region(page, "Requests").getByText("Ben", { exact: true }),
      notifications: post(page, "Indeed"),
      "notification-settings": page.getByLabel("Push: Likes"),
      "explore&tab=popular": page.getByLabel("Category"),
      settings: page.getByLabel("Bio"),
      moderation: page.getByText("No reports are waiting."),
      trends: page.getByText("#squeeze"),
      pipeline: page.getByText(/read and/),
    };
    for (const [address, content] of Object.entries(pages)) {
      await page.goto(`${stack.url}/#${address}`);
      await page.reload();
      await content.waitFor();
      expect(await page.evaluate(spills), address).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), address).toBe(320);
    }
  });
});
