import { setTimeout as sleep } from "node:timers/promises";
import { inParallel } from "../../../lambdas/platform/batching.ts";
import type { Figure } from "../figures.ts";
import { exactly } from "../figures.ts";
import type { Lab } from "./lab.ts";
import { named } from "./lab.ts";

/** Longer than a count rests between sums, so that each like is summed and notified by itself. */
const APART_MS = 2100;

const POLL = { options: ["Tea", "Coffee"], closes_in_seconds: 3600 };

/** A like that shares no batch with another, from its request to its notification. */
export async function loneLikes(lab: Lab): Promise<Figure[]> {
  const { post_id } = await lab.post("liked");
  const figures: Figure[] = [];
  // The second like also puts the post in explore, which is one row and the two reads that check it.
  for (const [liker, reads, writes] of [
    ["first", 10, 7],
    ["second", 12, 8],
    ["third", 10, 7],
  ] as const) {
    await lab.request(liker, "GET", "/v1/me");
    await lab.stack.idle();
    await sleep(APART_MS);
    const { readUnits, writeUnits } = await lab.costOf(() =>
      lab.request(liker, "POST", `/v1/posts/${post_id}/like`),
    );
    figures.push(
      { name: `a post's ${liker} like: read units`, value: readUnits, atMost: reads },
      { name: `a post's ${liker} like: write units`, value: writeUnits, atMost: writes },
    );
  }
  return figures;
}

/** A vote and a bookmark, each with all that it sets off. */
export async function loneChoices(lab: Lab): Promise<Figure[]> {
  const { post_id } = await lab.post("asker", { poll: POLL });
  await lab.request("chooser", "GET", "/v1/me");
  const requests = [
    ["a vote", "PUT", "vote", { choices: [0] }],
    ["a bookmark", "POST", "bookmark", undefined],
  ] as const;
  const figures: Figure[] = [];
  for (const [name, method, path, body] of requests) {
    await lab.stack.drained();
    const cost = await lab.costOf(() => lab.request("chooser", method, `/v1/posts/${post_id}/${path}`, body));
    figures.push(
      { name: `${name}: read units`, value: cost.readUnits, atMost: 12 },
      { name: `${name}: write units`, value: cost.writeUnits, atMost: 5 },
    );
  }
  return figures;
}

/** A page of polls, of which the reader has liked, bookmarked and voted in half, and then all. */
export async function pageOfChoices(lab: Lab): Promise<Figure[]> {
  const [reader, authors] = ["keen-reader", named("pollster", 20)];
  await lab.follow([reader], authors);
  await lab.page(reader, "", 0);
  const posts = await inParallel(authors, (author) => lab.post(author, { poll: POLL }));
  const figures: Figure[] = [];
  for (const [count, atMost] of [
    [10, 13],
    [20, 13.5],
  ] as const) {
    await inParallel(posts.slice(count - 10, count), async ({ post_id }) => {
      await lab.request(reader, "POST", `/v1/posts/${post_id}/like`, { reaction: "🔥" });
      await lab.request(reader, "POST", `/v1/posts/${post_id}/bookmark`);
      await lab.request(reader, "PUT", `/v1/posts/${post_id}/vote`, { choices: [1] });
    });
    await lab.stack.drained();
    const { body, readUnits, roundTrips } = await lab.coldPage(reader);
    const filled = body.items.filter(
      (post) => post.bookmarked && post.my_reaction === "🔥" && post.poll?.my_choices[0] === 1,
    );
    const name = `page with a like, a bookmark and a vote on ${count} of its posts`;
    figures.push(
      exactly(`${name}: posts that show them`, filled.length, count),
      { name: `${name}: read units`, value: readUnits, atMost },
      { name: `${name}: round trips`, value: roundTrips, atMost: 2 },
    );
  }
  return figures;
}
