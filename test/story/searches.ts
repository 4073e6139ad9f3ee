import { expect } from "vitest";
import { shownPost } from "../../scripts/model/answers.ts";
import { maySeeGroup } from "../../scripts/model/groups.ts";
import { postsFound } from "../../scripts/model/search.ts";
import { allItems } from "../support/factories.ts";
import { choose } from "./attempts.ts";

const byId = (posts) => posts.toSorted((a, b) => ((a.post_id ?? a.id) < (b.post_id ?? b.id) ? -1 : 1));

/** Returns how many posts it found. */
async function expectSearch({ api, model }, viewer, search, order = "latest") {
  const { phrases, without = [], author, group } = search;
  const terms = phrases.map((phrase) => (phrase.includes(" ") ? `"${phrase}"` : phrase));
  const q = [...terms, ...without.map((word) => `-${word}`)].join(" ");
  const query = { q, order, author_id: author, group_id: group?.id, limit: "7" };
  const name = `${viewer} searches ${JSON.stringify(query)}`;
  if (group && !maySeeGroup(viewer, group)) {
    expect((await api.call(viewer, "searchPosts", { query })).status, name).toBe(404);
    return 0;
  }
  // `top` promises the same posts in no exact order.
  const inOrder = order === "top" ? byId : (posts) => posts;
  const expected = inOrder(postsFound(model, viewer, search));
  expect(inOrder(await allItems(api, viewer, "searchPosts", { query })), name).toMatchObject(
    expected.map((post) => shownPost(model, viewer, post)),
  );
  return expected.length;
}

/**
 * Holds searches to the model, once idle. `common` is a word of every post of this story and of no other. Each of `words`
 * is also looked for, so that one that was edited away, deleted or hidden is seen to find nothing.
 */
export async function expectSearches(world, common, words) {
  const { model, users } = world;
  const viewers = users.map(({ id }) => id);
  const scopes = [{}, ...viewers.map((author) => ({ author })), ...model.groups.map((group) => ({ group }))];
  let found = 0;
  for (const viewer of viewers) {
    for (const scope of scopes) await expectSearch(world, viewer, { ...scope, phrases: [common] });
    await expectSearch(world, viewer, { phrases: [common] }, "top");
  }
  for (const [n, word] of words.entries())
    found += await expectSearch(world, choose(viewers, n), { phrases: [word] });
  for (const { author, text, group } of model.posts.filter(({ text }) => text).slice(-4)) {
    const [first, second] = text.match(/\w+/g);
    await expectSearch(world, author, { group, phrases: [common], without: [second] });
    for (const phrase of [`${first} ${second}`, `${second} ${first}`])
      await expectSearch(world, author, { group, phrases: [phrase] });
  }
  expect(found, "posts found by a word of their own").toBeGreaterThan(0);
}
