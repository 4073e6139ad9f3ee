import { describe, expect, it } from "vitest";
import { metadataInVideo, video, videoPath } from "../../support/videos.ts";
import { button, DESKTOP, expectUsable, link, on, PHONE, region } from "../harness.ts";
import {
  authorAndFollower,
  composer,
  dialog,
  expectTexts,
  imageFile,
  newUser,
  open,
  pickFromMenu,
  post,
  stack,
  tab,
  write,
} from "./console.ts";

const DAY = 86_400;
const poll = { options: ["Tea", "Coffee"], closes_in_seconds: DAY };

/** Runs in the page: plays a video to its end, and tells its size and the strongest colour of its top and bottom. */
async function playThrough(element) {
  element.muted = true;
  await element.play();
  if (!element.ended) await new Promise((resolve) => element.addEventListener("ended", resolve));
  const { videoWidth: width, videoHeight: height } = element;
  const canvas = new OffscreenCanvas(width, height).getContext("2d");
  canvas.drawImage(element, 0, 0);
  const colours = [4, height - 4].map((y) => {
    const [red, , blue] = canvas.getImageData(4, y, 1, 1).data;
    return red > blue ? "red" : "blue";
  });
  return { width, height, colours };
}

describe.each(on(PHONE))("a post's parts on a $name", (screen) => {
  it("takes a phone's video, plays it upright with no location, and says when it cannot", async () => {
    const author = await newUser("Ann");
    const page = await open(author, { screen });
    expect(metadataInVideo(video())).toContain("position");
    await page.locator("input[type=file]").setInputFiles(videoPath());
    await page.getByLabel("Description of the video").fill("A dot falls");
    await write(composer(page), "From my phone");

    const player = post(page, "From my phone").getByLabel("A dot falls");
    expect(await player.evaluate(playThrough)).toEqual({ width: 64, height: 96, colours: ["red", "blue"] });
    const served = await fetch(await player.getAttribute("src"));
    expect(metadataInVideo(Buffer.from(await served.arrayBuffer()))).toEqual([]);
    expect((await fetch(await player.getAttribute("poster"))).headers.get("content-type")).toMatch(/^image/);
    await expectUsable(page);

    await page.route(await player.getAttribute("src"), (route) => route.fulfill({ status: 404 }));
    await page.reload();
    await player.evaluate((element) => void element.play().catch(() => {}));
    await page.getByText("The video could not be loaded").waitFor();
    await page.unrouteAll();
    await button(post(page, "From my phone"), "Try again").click();
    expect(await player.evaluate(playThrough)).toMatchObject({ height: 96 });
  });

  it("takes a poll, in which a reader votes, changes their mind and withdraws, until it closes", async () => {
    const [author, reader] = await authorAndFollower();
    const first = await open(author, { screen });
    await button(first, "Add a poll").click();
    await button(first, "Add an option").click();
    for (const [n, option] of ["Tea", "Coffee", "Water"].entries())
      await first.getByRole("textbox", { name: `Option ${n + 1}` }).fill(option);
    await first.getByLabel("Open for").selectOption("3 days");
    await expectUsable(first);
    await write(composer(first), "What to drink?");
    await first.getByText("0 voters · 3 days left").waitFor();
    const [{ post_id }] = await author.api.listUserPosts(author.id).toArray();

    const page = await open(reader, { screen, at: `#post=${post_id}` });
    const expectStored = (choices) =>
      expect.poll(async () => (await reader.api.getPost(post_id)).poll.my_choices).toEqual(choices);
    await button(page, "Tea 0%").click();
    await expectStored([0]);
    await button(page, "Withdraw vote").click();
    await expectStored([]);
    await button(page, /^Tea/).click();
    await button(page, /^Water/).click();
    await expectStored([2]);
    await page.getByRole("button", { name: "Water 100%", pressed: true }).waitFor();
    await expectUsable(page);

    await page.clock.setFixedTime(Date.now() + 4 * DAY * 1000);
    await page.reload();
    await page.getByText("1 voter · Closed").waitFor();
    expect(await button(page, /^Tea/).isDisabled()).toBe(true);
    expect(await button(page, "Withdraw vote").count()).toBe(0);
  });

  it("shows nothing behind a warning until it is opened, except to a moderator", async () => {
    const [author, reader] = await authorAndFollower();
    const quoted = await reader.api.createPost({ text: "Hidden quote", content_warning: "Also a spoiler" });
    const { post_id } = await author.api.createPost({
      text: `Hidden text @${reader.id}`,
      content_warning: "A spoiler",
      quote_of: quoted.post_id,
      media_ids: [
        await author.api.uploadVideo(new Blob([video()], { type: "video/quicktime" }), {
          alt: "Hidden video",
        }),
      ],
      link: { url: "https://exаmple.org/", title: "Hidden link" },
      poll: { ...poll, options: ["Hidden option", "Other"] },
    });
    await author.api.likePost(quoted.post_id);
    await stack.drained();
    const page = await open(reader, { screen, at: "#notifications" });
    await link(page, "Content warning: Also a spoiler").waitFor();
    const card = page.locator(".post").first();
    await card.getByText("A spoiler", { exact: true }).waitFor();
    expect(await page.locator("main").innerHTML()).not.toContain("Hidden");

    const expectParts = async (within) => {
      await within.getByText("Hidden text").waitFor();
      await within.getByLabel("Hidden video").waitFor();
      await button(within, /^Hidden option/).waitFor();
      // The "а" of the address is Cyrillic.
      await link(within, "xn--exmple-4nf.org Hidden link").waitFor();
    };
    await button(card, "Show").click();
    await expectParts(card);
    expect(await card.innerHTML()).not.toContain("Hidden quote");
    await button(card.locator(".quoted"), "Show").click();
    await card.getByText("Hidden quote").waitFor();
    await expectUsable(page);

    const { report_id } = await reader.api.createReport({ post_id, reason: "spam" });
    await tab(page, "Moderation").click();
    const report = page.locator(`[data-row="${report_id}"]`);
    await report.getByText("A spoiler", { exact: true }).waitFor();
    await expectParts(report);
    await button(report, "Dismiss").click();
    await report.waitFor({ state: "detached" });
  });
});

describe.each(on(DESKTOP))("what a user does with a post, on a $name", (screen) => {
  it("writes a link preview, and edits the images, the link, the place and the warning", async () => {
    const author = await newUser("Ann");
    const page = await open(author, { screen });
    const image = await imageFile(page, 20, 20);
    await page.locator("input[type=file]").setInputFiles([image, image]);
    await button(page, "Add a link preview").click();
    await page.getByLabel("Link address").fill("https://example.org/route");
    await page.getByLabel("Link title").fill("The route");
    await page.getByRole("group", { name: "Link preview" }).locator("input[type=file]").setInputFiles(image);
    await write(composer(page), "Sunday run");
    expect(await link(page, /The route/).getAttribute("rel")).toContain("noopener");
    const [before] = await author.api.listUserPosts(author.id).toArray();

    await pickFromMenu(post(page, "Sunday run"), "More", "Edit");
    const editor = dialog(page);
    await editor.getByLabel("Description of image 2").fill("The hill");
    await button(editor, "Remove image 1").click();
    await editor.locator("input[type=file]").setInputFiles(await imageFile(page, 30, 30));
    await editor.getByLabel("Link title").fill("The long route");
    await button(editor, "Add a content warning").click();
    await editor.getByRole("textbox", { name: "Content warning" }).fill("Mud");
    await button(editor, "Add a place or category").click();
    await editor.getByLabel("Country").fill("Sweden");
    await expectUsable(page);
    await button(editor, "Save").click();
    await editor.waitFor({ state: "hidden" });
    await page.getByText("Mud", { exact: true }).waitFor();
    expect(await author.api.getPost(before.post_id)).toMatchObject({
      media: [{ media_id: before.media[1].media_id, alt: "The hill" }, { width: 30 }],
      link: { title: "The long route", media_id: before.link.media_id, image: { width: 20 } },
      geo: { country: "SE" },
    });
  });

  it("pins, bookmarks and reacts, in both of the rows that show it", async () => {
    const author = await newUser("Ann");
    await author.api.createPost({ text: "About me" });
    const page = await open(author, { screen, at: `#user=${author.id}` });
    const [pinned, listed] = [region(page, "Pinned"), region(page, "Posts")];
    await pickFromMenu(listed, "More", "Pin to profile");
    await expectTexts(pinned, ["About me"]);
    await pickFromMenu(pinned, "Choose a kind of like", "🔥");
    await listed.getByRole("button", { name: /^Like/, pressed: true }).waitFor();
    await expect.poll(() => author.api.listMyLikes().toArray()).toMatchObject([{ my_reaction: "🔥" }]);
    await button(pinned, "Bookmark").click();
    await listed.getByRole("button", { name: "Bookmark", pressed: true }).waitFor();
    await expectUsable(page);
    await pickFromMenu(listed, "More", "Unpin from profile");
    await pinned.waitFor({ state: "detached" });

    await expect.poll(() => author.api.listBookmarks().toArray()).toHaveLength(1);
    await page.getByLabel("Bookmarks").check();
    await button(listed, "Bookmark").click();
    await page.getByText("No bookmarks yet.").waitFor();
  });

  it("offers a former member no like, vote or edit of what they wrote in a closed group", async () => {
    const [owner, member] = await authorAndFollower();
    const { group_id } = await owner.api.createGroup({ name: "Harriers", access: "closed" });
    await owner.api.setGroupMember(group_id, member.id, "invited");
    await member.api.joinGroup(group_id);
    const { post_id } = await member.api.createPost({ text: "Question", group_id, poll });
    await member.api.createPost({ text: "Afterthought", reply_to: post_id });
    await member.api.leaveGroup(group_id);
    await stack.idle();
    const page = await open(member, { screen, at: `#post=${post_id}` });
    await expectTexts(page, ["Question", "Afterthought"]);
    for (const text of ["Question", "Afterthought"]) {
      await button(post(page, text), "You cannot like, 0").waitFor();
      await button(post(page, text), "More").click();
      await button(page, "Delete").waitFor();
      expect(await button(page, "Edit").count()).toBe(0);
      await page.keyboard.press("Escape");
    }
    expect(await button(page, /^Tea/).isDisabled()).toBe(true);
  });
});
