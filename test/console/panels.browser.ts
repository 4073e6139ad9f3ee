import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { startLocalStack } from "../../scripts/local/stack.ts";
import { fanfare } from "../cli/fanfare.ts";
import {
  button,
  DESKTOP,
  expectUsable,
  holdRequests,
  on,
  PHONE,
  region,
  signOut,
  useConsole,
} from "./harness.ts";

const options = { retrySeconds: 0, containers: 1, dataDir: mkdtempSync(join(tmpdir(), "fanfare-console-")) };
// Hooks end in reverse order, so the stack has stopped by then.
afterAll(() => rmSync(options.dataDir, { recursive: true }));
const { stack, newUser, open } = useConsole(options);

async function restartStack() {
  // A roll-up that was stopped half-way would keep its lease, and hold the next stack up.
  stack.hold("trend-rollup");
  await stack.drained();
  await stack.stop();
  Object.assign(stack, await startLocalStack({ ...options, port: Number(new URL(stack.url).port) }));
}

const places = {
  DE: "Berlin",
  GE: "Tbilisi",
  AT: "Wien",
  AU: "Sydney",
  GB: "London",
  CI: "Abidjan",
  TR: "Izmir",
  CZ: "Brno",
  AE: "Dubai",
};

beforeAll(async () => {
  const { api } = await newUser("Traveller");
  for (const [country, city] of Object.entries(places))
    await api.createPost({ text: `#${city}`, geo: { country, city }, category: "travel" });
  await stack.idle();
});

afterEach(() => {
  stack.setFaults();
  for (const name of ["planner", "trend-rollup"]) stack.release(name);
});

const tagsIn = (trends) => trends.locator(".name").allTextContents();
const lagOf = async (pipeline, stage) =>
  Number.parseFloat(await pipeline.locator("dl > div", { hasText: stage }).locator("dd").textContent());

async function openPanel(name, at, options) {
  const page = await open(await newUser("Viewer"), { at, ...options });
  return { page, panel: region(page, name) };
}

describe.each(on(PHONE))("trends on a $name", (screen) => {
  const openTrends = () => openPanel("Trending", "#trends", { screen });

  it("takes a country's name or code, and says so when it knows neither", async () => {
    const { page, panel } = await openTrends();
    await panel.getByLabel("Category").fill("Travel");
    const country = panel.getByLabel("Country");
    const typed = {
      Germany: "DE",
      " austria ": "AT",
      ge: "GE",
      UK: "GB",
      AUS: "AU",
      "cote d'ivoire": "CI",
      Turkey: "TR",
      "Czech Republic": "CZ",
      UAE: "AE",
    };
    for (const [text, code] of Object.entries(typed)) {
      await country.clear();
      for (const key of text) {
        await country.pressSequentially(key);
        expect(await country.getAttribute("aria-invalid")).toBe("false");
      }
      await expect.poll(() => tagsIn(panel)).toEqual([`#${places[code]}`]);
      await panel.getByText(`(${code})`).waitFor();
    }
    for (const [text, words] of [
      ["Germ", "Finish the country’s name"],
      ["zz", "No country is called “zz”"],
    ]) {
      await country.fill(text);
      await panel.getByText(words).waitFor();
      expect(await tagsIn(panel)).toEqual([]);
    }
    await expectUsable(page);

    await country.clear();
    await panel.getByLabel("City").fill("wien");
    await panel.getByText("A city needs its country").waitFor();
    await country.fill("Austria");
    await expect.poll(() => tagsIn(panel)).toEqual(["#Wien"]);
    await panel.getByLabel("Category").fill("x".repeat(101));
    await panel.getByText("at most 100 characters").waitFor();
  });

  it("shows no old list under new filters, and keeps them over a reload", async () => {
    const { page, panel } = await openTrends();
    await panel.getByLabel("Category").fill("travel");
    await expect.poll(() => tagsIn(panel)).toContain("#Sydney");
    const release = await holdRequests(page, /\/v1\/trending/);
    await panel.getByLabel("12 h").check();
    await panel.getByText("Loading trends").waitFor();
    expect(await tagsIn(panel)).toEqual([]);
    await panel.getByLabel("Posts").check();
    await panel.getByLabel("Country").fill("Germany");
    release();
    await expect.poll(() => tagsIn(panel)).toEqual(["#Berlin"]);

    const asked = page.waitForRequest(/\/v1\/trending\?window=12h&rank=posts&country=DE/);
    await page.reload();
    await asked;
    await expect.poll(() => tagsIn(panel)).toEqual(["#Berlin"]);
    expect(await panel.getByLabel("Posts").isChecked()).toBe(true);
    expect(await panel.getByLabel("Country").inputValue()).toBe("Germany");
    await expectUsable(page);
  });

  it("gives counts in full, and says how far they may be off", async () => {
    const { page, panel } = await openTrends();
    await page.route(/\/v1\/trending/, async (route) => {
      const list = await (await fetch(`${stack.url}/v1/trending`)).json();
      const items = [1049, 1001].map((posts, n) => ({ ...list.items[n], posts, authors: 1 }));
      await route.fulfill({ json: { ...list, items, max_error: 1002 } });
    });
    await panel.getByText("Each count may be off by up to 1,002 posts.").waitFor();
    expect(await panel.locator("li small").allTextContents()).toEqual([
      "1,049 posts · 1 author",
      "1,001 posts · 1 author",
    ]);
  });

  it("says when its list could not be refreshed, and recovers", async () => {
    const { page, panel } = await openTrends();
    await panel.getByLabel("Country").fill("DE");
    await expect.poll(() => tagsIn(panel)).toContain("#Berlin");
    await page.route(/\/v1\/trending/, (route) => route.abort());
    await panel.getByText("not answering").waitFor();
    expect(await tagsIn(panel)).toContain("#Berlin");
    await page.unrouteAll();
    await panel.getByText("not answering").waitFor({ state: "detached" });
  });

  it("posts from the country that was typed, and never from none by mistake", async () => {
    const author = await newUser("Author");
    const page = await open(author, { screen });
    const composer = page.getByRole("form", { name: "New post" });
    await composer.getByLabel("Text").fill("Servus");
    await composer.getByRole("button", { name: /place/i }).click();
    await composer.getByLabel("Country").fill("U");
    await composer.getByLabel("Text").press("Control+Enter");
    await button(composer, "Post").click({ force: true });
    await composer.getByText("Finish the country’s name").waitFor();
    await composer.getByLabel("Country").fill("Austria");
    await button(composer, "Post").click();
    const posts = () => author.api.listUserPosts(author.id).toArray();
    await expect.poll(posts).toMatchObject([{ text: "Servus", geo: { country: "AT" } }]);
  });
});

describe.each(on(PHONE))("the user switcher on a $name", (screen) => {
  async function enter(page, text) {
    await button(page, /^Switch user/).click();
    await page.getByRole("dialog").getByRole("textbox").fill(text);
    await page.keyboard.press("Enter");
  }
  const signedInAs = (page, name) => button(page, `Switch user (now ${name})`).waitFor();

  it("finds a person by shown name, handle or id, even one who has blocked the viewer", async () => {
    const [zoe, viewer] = [await newUser(`Zoë on a ${screen.name}`), await newUser("Viewer")];
    await zoe.api.blockUser(viewer.id);
    const usersBefore = await stack.users();
    const page = await open(viewer, { screen });
    await enter(page, `zoe on a  ${screen.name.toUpperCase()}`);
    await signedInAs(page, zoe.name);
    await enter(page, viewer.id);
    await signedInAs(page, viewer.name);
    await enter(page, `@${zoe.id}`);
    await signedInAs(page, zoe.name);
    expect(await stack.users()).toEqual(usersBefore);
  });

  it("asks which of two namesakes, and makes an account only when told to", async () => {
    const name = `Sam ${screen.name}`;
    const namesakes = [await newUser(name), await newUser(name)];
    const page = await open(await newUser("Viewer"), { screen });
    const dialog = page.getByRole("dialog");
    await enter(page, name);
    await dialog.locator(".person:focus").waitFor();
    expect((await dialog.locator(".person small").allTextContents()).sort()).toEqual(
      namesakes.map(({ id }) => `@${id}`).sort(),
    );
    await expectUsable(page);
    await page.keyboard.press("Escape");

    const newcomer = `newcomer-${screen.name}`;
    await enter(page, newcomer);
    await dialog.locator(":focus", { hasText: "new user" }).waitFor();
    expect(await stack.users()).not.toContain(newcomer);
    await page.keyboard.press("Enter");
    await signedInAs(page, newcomer);
  });
});

describe.each(on(DESKTOP))("the pipeline on a $name", (screen) => {
  const openPipeline = (options) => openPanel("Pipeline", "#pipeline", { screen, ...options });

  it("says what it does not know while the stack hangs or is stopped, and recovers", async () => {
    const { page, panel } = await openPipeline();
    const gauges = /\/local\/(status|usage|burst)/;
    async function expectNothingKnown(state) {
      await panel.getByText(state, { exact: true }).waitFor();
      expect(await panel.locator("dd").allTextContents()).toEqual(["–", "–", "–", "–"]);
      expect(await panel.textContent()).toContain("DynamoDB so far: not known");
      expect(await button(panel, /^Start a burst/).isDisabled()).toBe(true);
    }
    await panel.getByText("Caught up").waitFor();
    const release = await holdRequests(page, gauges);
    await expectNothingKnown("Not answering");
    await expectUsable(page);
    release();
    await panel.getByText("Caught up").waitFor();
    await page.route(gauges, (route) => route.abort("connectionrefused"));
    await expectNothingKnown("Stopped");
  });

  it("moves its plot on through a silence", async () => {
    const { page, panel } = await openPipeline({ prepare: (page) => page.clock.install() });
    const colouredPixels = () =>
      panel.locator("canvas").evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((red, n) => n % 4 === 0 && data[n + 3] > 99 && Math.abs(red - data[n + 2]) > 50)
          .length;
      });
    await expect.poll(colouredPixels).toBeGreaterThan(0);
    await page.route(/\/local\/status/, (route) => route.abort());
    await panel.getByText("Stopped").waitFor();
    await page.clock.fastForward(31_000);
    await expect.poll(colouredPixels).toBe(0);
  });

  it("shows how far the roll-up is behind", async () => {
    const { page, panel } = await openPipeline();
    stack.hold("trend-rollup");
    await (await newUser("Author")).api.createPost({ text: "#late" });
    await stack.drained();
    await expect.poll(() => lagOf(panel, "Trends")).toBeGreaterThan(1.5);
    // On a slow machine it is over ten seconds behind by now.
    await panel.getByText(/^(\d+ waiting|Behind)$/).waitFor();

    // The stack's own answer, as it would be later.
    const statusWith = (change) =>
      page.route(/\/local\/status/, (route) => {
        const json = stack.status();
        change(json);
        return route.fulfill({ json });
      });
    await statusWith(({ consumers }) => Object.assign(consumers["trend-rollup"], { lag_seconds: 41 }));
    await panel.getByText("Trends is 41 s behind").waitFor();
    await panel.getByText("Behind", { exact: true }).waitFor();

    // A roll-up that takes each tick on time, and still cannot keep up.
    await statusWith(({ consumers, metrics }) => {
      consumers["trend-rollup"].lag_seconds = 0;
      metrics.TrendStaleness = { last: 75 };
    });
    await panel.getByText("Trends is 75 s behind").waitFor();
  });

  it("says when Kinesis refuses a burst, after a reload too, and how it ended", async () => {
    const { page, panel } = await openPipeline();
    const refuse = (kind) => stack.setFaults({ rules: [{ kind, service: "kinesis", function: "operator" }] });
    refuse("throttle");
    await button(panel, /^Start a burst/).click();
    await panel.getByText("Kinesis is refusing posts").waitFor();
    await page.reload();
    await panel.getByText("Kinesis is refusing posts").waitFor();
    await button(panel, "Sent 0 of 500 posts").waitFor();
    refuse("error");
    await panel.getByText("The burst stopped after 0 of 500 posts").waitFor();
    expect(await button(panel, /^Start a burst/).isDisabled()).toBe(false);
    await expectUsable(page);
  });

  it("follows a burst as the pipeline falls behind and catches up", async () => {
    const { panel } = await openPipeline();
    stack.hold("planner");
    stack.setFaults({ rules: [{ kind: "throttle", service: "kinesis", function: "operator", after: 1 }] });
    await fetch(`${stack.url}/local/burst`, { method: "POST", body: '{ "posts": 10, "seconds": 2 }' });
    await button(panel, /^Sent [1-9] of 10 posts/).waitFor();
    stack.setFaults();
    await expect.poll(() => lagOf(panel, "Fan-out")).toBeGreaterThan(1);
    await button(panel, /^Start a burst/).waitFor();
    stack.release("planner");
    await panel.getByText("Caught up").waitFor();
  });

  it("is not caught up while deliveries are dead letters", async () => {
    const [author, reader] = [await newUser("Author"), await newUser("Reader")];
    await reader.api.followUser(author.id);
    await reader.api.getFeed().page();
    const { panel } = await openPipeline();
    stack.setFaults({ rules: [{ kind: "poison", function: "fan-out" }] });
    await author.api.createPost({ text: "Undeliverable" });
    await panel.getByText("1 dead letter", { exact: true }).waitFor();
    await panel.getByText("fanfare redrive").waitFor();

    stack.setFaults();
    await fanfare(stack.awsEndpoint, "redrive", "--url", stack.url);
    await panel.getByText("Caught up").waitFor();
  });

  it("warns of a batch that was given up, over a restart and until it is redriven", async () => {
    const author = await newUser("Author");
    const { page, panel } = await openPipeline();
    stack.setFaults({ rules: [{ kind: "poison", function: "planner" }] });
    await author.api.createPost({ text: "Never planned" });
    await stack.drained();
    await panel.getByText("1 given up", { exact: true }).waitFor();

    await restartStack();
    await page.reload();
    await panel.getByText("The failure bucket holds 1 batch").waitFor();
    await fanfare(stack.awsEndpoint, "redrive", "--url", stack.url);
    await panel.getByText("Caught up").waitFor();
    expect(await panel.locator(".trouble-note").count()).toBe(0);
  });
});

describe("a stack without publicReads", () => {
  it("says so in place of a link to share, and to someone who is signed out", async () => {
    const author = await newUser("Ann");
    const { post_id } = await author.api.createPost({ text: "For members of this site" });
    const page = await open(author, { at: `#post=${post_id}` });
    await button(page, "More").click();
    await button(page, "Share a link").click();
    await page.getByRole("dialog").getByText("This stack has no publicReads").waitFor();
    await button(page, "Close").click();
    await signOut(page);
    await page.getByText("This stack has no publicReads").waitFor();
  });
});
