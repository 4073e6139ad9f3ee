import { expect } from "vitest";
import { shownPost } from "../../scripts/model/answers.ts";
import * as discovery from "../../scripts/model/discovery.ts";
import { SIGNED_OUT } from "../../scripts/model/visibility.ts";
import { allPages } from "../support/factories.ts";
import { countCase } from "./attempts.ts";
import { COUNTRIES } from "./content.ts";

// For You and explore are held to their promises, and not to an order. They must have no post from an earlier story.

const idsOf = (posts) => posts.map((post) => post.post_id ?? post.id).sort();
const itemsIn = (pages) => pages.flatMap(({ items }) => items);
const postOf = ({ model }, { post_id }) => model.posts.find(({ id }) => id === post_id);

/** Each list's request, and why it may not show a post. */
const LISTS = {
  "for you": { operationFor: () => "getForYou", objectionTo: discovery.objectionInForYou },
  explore: {
    operationFor: (viewer) => (viewer === SIGNED_OUT ? "explorePublic" : "explore"),
    objectionTo: discovery.objectionInExplore,
  },
};

/** Reads one page, each of whose posts must be allowed now and be shown as the model has it. */
async function readPage(world, list, viewer, { limit, cursor, ...filter }) {
  const { api, model } = world;
  const { operationFor, objectionTo } = LISTS[list];
  const query = { ...filter, limit: String(limit), cursor };
  const answer = await api.call(viewer === SIGNED_OUT ? undefined : viewer, operationFor(viewer), { query });
  expect(answer.status, `${list}: ${answer.body.detail}`).toBe(200);
  for (const item of answer.body.items) {
    const [post, name] = [postOf(world, item), `${item.text} in ${list} of ${viewer}`];
    expect(post ? objectionTo(model, viewer, post, filter) : "from another story", name).toBeUndefined();
    expect(item, name).toMatchObject(shownPost(model, viewer, post));
    if (list === "for you" && post) model.served.add(viewer, post);
  }
  return answer;
}

const readPages = (world, list, viewer, query) =>
  allPages((cursor) => readPage(world, list, viewer, { ...query, cursor }), query.cursor);

function expectNoRepeats(pages, name) {
  const ids = idsOf(itemsIn(pages));
  expect(ids, `${name} repeats nothing`).toEqual([...new Set(ids)]);
}

const countBy = (items, { author }) => items.filter((item) => item.author.user_id === author.user_id).length;

/** The posts after a page whose authors had not had their share of it. */
const passedOver = (pages, n, limit) =>
  itemsIn(pages.slice(n + 1)).filter(
    (item) => countBy(pages[n].items, item) < discovery.mostOfOneAuthor(limit),
  );

function expectAuthorsSpread(world, list, pages, limit) {
  for (const [n, { items }] of pages.entries()) {
    const most = Math.max(...items.map((item) => countBy(items, item)));
    if (most > discovery.mostOfOneAuthor(limit))
      expect(
        passedOver(pages, n, limit),
        `others' posts remain after a page of ${list} with ${most} of one author`,
      ).toEqual([]);
    if (most < items.length && n < pages.length - 1) countCase(world, `${list}: an author's share of a page`);
  }
}

/** An author's share of a page comes before this rule. */
function expectUnservedFirst(world, pages, limit, served) {
  const wasServed = ({ post_id }) => served.includes(post_id);
  const { items } = pages[0];
  if (!items.some(wasServed)) return;
  const after = [...items.slice(items.findIndex(wasServed)), ...passedOver(pages, 0, limit)];
  expect(
    after.filter((item) => !wasServed(item)).map(({ text }) => text),
    "new, but after a served post",
  ).toEqual([]);
  if (!items.every(wasServed)) countCase(world, "for you: new before served");
}

export async function expectForYou(world, viewer, limit) {
  const { model } = world;
  const served = idsOf(model.served.from(viewer));
  const pages = await readPages(world, "for you", viewer, { limit });
  expectNoRepeats(pages, `For You of ${viewer}`);
  expectAuthorsSpread(world, "for you", pages, limit);
  expectUnservedFirst(world, pages, limit, served);
  for (const item of itemsIn(pages)) {
    const reasons = discovery.reasonsFor(model, viewer, postOf(world, item));
    expect(reasons, `the reasons to show ${item.text} to ${viewer}`).toContain(item.reason);
    countCase(world, `for you: ${item.reason}`);
  }
  const shown = idsOf(itemsIn(pages));
  for (const post of discovery.candidatesFor(model, viewer)) {
    const objection = discovery.objectionInForYou(model, viewer, post);
    if (objection) countCase(world, `for you leaves out: ${objection}`);
    else expect(shown, `For You of ${viewer} lacks ${post.text}`).toContain(post.id);
  }
}

export async function expectExplore(world, viewer, limit) {
  const { model } = world;
  const popular = model.posts.filter((post) => discovery.isPopular(model, post));
  const { geo, category } = popular.findLast((post) => post.geo) ?? {};
  const filters = {
    "a post": {},
    "by country": { country: geo?.country ?? COUNTRIES[0] },
    ...(geo && { "by category": { category }, "by both": { country: geo.country, category } }),
  };
  for (const [kind, filter] of Object.entries(filters)) {
    const pages = await readPages(world, "explore", viewer, { ...filter, limit });
    const expected = discovery.exploreOf(model, viewer, filter);
    expect(idsOf(itemsIn(pages)), `${viewer} explores ${JSON.stringify(filter)}`).toEqual(idsOf(expected));
    expectAuthorsSpread(world, "explore", pages, limit);
    if (expected.length > 0) countCase(world, `explore: ${viewer === SIGNED_OUT ? "signed out" : kind}`);
  }
  for (const post of model.posts) {
    const objection = discovery.objectionInExplore(model, viewer, post);
    if (objection && popular.includes(post)) countCase(world, `explore leaves out: ${objection}`);
    if (!objection && discovery.engagedWith(model, post).length === 1)
      countCase(world, "explore leaves out: one account's doing");
  }
}

/** Reads a first page of each list, and the rest after `change()`. */
export async function expectScrollsAcross(world, viewer, change) {
  const firsts = new Map();
  for (const list of Object.keys(LISTS))
    firsts.set(list, (await readPage(world, list, viewer, { limit: 1 })).body);
  await change();
  for (const [list, first] of firsts) {
    const rest = await readPages(world, list, viewer, { limit: 2, cursor: first.next_cursor });
    expectNoRepeats([first, ...rest], `${list} of ${viewer}`);
  }
}
