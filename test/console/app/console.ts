import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { button, DESKTOP, PHONE, useConsole, type Within } from "../harness.ts";

export const { stack, newUser, open } = useConsole({ props: { publicReads: true, push: true } });

/** The second user of a test has the other screen. */
export const otherThan = (screen) => (screen === DESKTOP ? PHONE : DESKTOP);

export async function authorAndFollower() {
  const [author, reader] = await Promise.all([newUser("Ann"), newUser("Ben")]);
  await reader.api.followUser(author.id);
  return [author, reader];
}

export const dialog = (page: Page) => page.getByRole("dialog");
export const composer = (page: Page) => page.getByRole("form", { name: "New post" });

const OWN_TEXT = ":scope > div > .post-text";

/** The post that says `text` itself, and does not merely quote it. */
export const post = (page: Page, text: string) =>
  page.locator(".post").filter({ has: page.locator(OWN_TEXT, { hasText: text }) });

export const textsIn = (within: Within) => within.locator(".post").locator(OWN_TEXT).allTextContents();
export const expectTexts = (within: Within, texts: string[]) =>
  expect.poll(() => textsIn(within)).toEqual(texts);
export const expectNames = (list: Locator, names: string[]) =>
  expect.poll(() => list.locator(".name").allTextContents()).toEqual(names);
export const textsBy = async ({ id, api }) => (await api.listUserPosts(id).toArray()).map(({ text }) => text);

export const tab = (page: Page, name: string) =>
  page.getByRole("navigation").getByRole("link", { name: new RegExp(`^${name}`) });

export async function write(form: Locator, text: string, verb = "Post") {
  await form.getByLabel("Text").fill(text);
  await button(form, verb).click();
}

export async function pickFromMenu(within: Within, menu: string | RegExp, item: string) {
  await button(within, menu).click();
  await button(within, item).waitFor();
  // Items that are still loading move the others when they come.
  await within.locator(".menu .waiting").waitFor({ state: "detached" });
  await button(within, item).click();
}

/** Presses a button, and agrees to the question that it asks. */
export async function confirm(page: Page, within: Within, verb: string) {
  await button(within, verb).click();
  await button(dialog(page), verb).click();
}

/** Answers as the API does when it refuses. */
export const refusal = (status: number, code: string, headers = {}) => ({
  status,
  headers,
  contentType: "application/problem+json",
  json: { type: `urn:fanfare:problem:${code}`, title: code, status, code, detail: "for_developers: raw" },
});

export async function imageFile(page: Page, width: number, height: number) {
  const address = await page.evaluate(
    (size) => Object.assign(document.createElement("canvas"), size).toDataURL(),
    { width, height },
  );
  return { name: "image.png", mimeType: "image/png", buffer: Buffer.from(address.split(",")[1], "base64") };
}

/** Every headless tab has the focus all the time, so this sends the event that a real return would. */
export const comeBack = (page: Page, by: "focus" | "online" = "focus") =>
  page.evaluate((by) => {
    if (by === "online") dispatchEvent(new Event("offline"));
    dispatchEvent(new Event(by));
  }, by);

/** Nothing covers its middle, not even the bars along the screen's edges. */
export const expectInView = (target: Locator) =>
  expect
    .poll(() =>
      target.evaluate((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      }),
    )
    .toBe(true);
