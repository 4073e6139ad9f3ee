import { describe, expect, it } from "vitest";
import { button, DESKTOP, expectUsable, link, on, PHONE, region, signOut } from "../harness.ts";
import { expectTexts, newUser, open, post, refusal, stack } from "./console.ts";

describe.each(on(PHONE))("a newcomer on a $name", (screen) => {
  it("goes from an empty feed to For You, dismisses and undoes, and explores, also signed out", async () => {
    const [author, newcomer, ...fans] = await Promise.all(
      ["Ann", "Ben", "Cat", "Dan"].map((name) => newUser(name)),
    );
    const category = author.id;
    for (const country of ["NO", "PE"]) {
      const { post_id } = await author.api.createPost({
        text: `A view of ${country}`,
        geo: { country },
        category,
      });
      for (const { api } of fans) await api.likePost(post_id);
    }
    await stack.idle();
    const page = await open(newcomer, { screen });
    await link(page, "See posts for you").click();
    const row = page.locator(".recommendation").filter({ has: post(page, "A view of NO") });
    await row.getByText("Popular now").waitFor();
    await expectUsable(page);

    const answered = (method) =>
      page.waitForResponse(
        (response) =>
          response.request().method() === method && response.url().endsWith("/dismiss") && response.ok(),
      );
    await Promise.all([answered("POST"), button(row, "Not interested").press("Enter")]);
    await button(page, "Undo").waitFor();
    expect(await post(page, "A view of NO").count()).toBe(0);
    await Promise.all([answered("DELETE"), page.keyboard.press("Enter")]);
    await row.waitFor();

    await page.getByLabel("Popular").check();
    const main = page.getByRole("main");
    await main.getByLabel("Category").fill(category);
    await main.getByLabel("Country").fill("Peru");
    await expectTexts(main, ["A view of PE"]);
    await signOut(page);
    await main.getByLabel("Country").fill("Norway");
    await expectTexts(main, ["A view of NO"]);
    await expectUsable(page);
  });
});

describe.each(on(DESKTOP))("a search for posts on a $name", (screen) => {
  it("says that the stack has no search or that it is down, and else lists what it finds", async () => {
    const author = await newUser("Ann");
    const { group_id } = await author.api.createGroup({ name: "Harriers", access: "open" });
    const found = await author.api.createPost({ text: "Hill repeats", group_id });
    await stack.idle();
    const page = await open(author, { screen, at: "#search=hill&tab=top" });
    const results = region(page, "Posts that match");
    await results.getByText("Start it with --set search=true.").waitFor();
    expect(await button(results, "Try again").count()).toBe(0);

    // These tests run without OpenSearch, so from here on its route is answered for it.
    let answer = refusal(503, "unavailable");
    const asked = [];
    await page.route("**/v1/search/posts?*", (route) => {
      asked.push(Object.fromEntries(new URL(route.request().url()).searchParams));
      return route.fulfill(answer);
    });
    await page.goto(`${stack.url}/#group=${group_id}&tab=search`);
    await page.getByLabel("Search this group").fill('"hill repeats" -rain');
    await page.getByLabel("Top", { exact: true }).check();
    await results.getByText("Search is down just now.").waitFor();
    answer = { json: { items: [found], next_cursor: null } };
    await button(results, "Try again").click();
    await expectTexts(results, ["Hill repeats"]);
    expect(asked).toContainEqual(
      expect.objectContaining({ q: '"hill repeats" -rain', order: "top", group_id }),
    );
    await expectUsable(page);
  });
});
