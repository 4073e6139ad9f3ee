import { expect, test } from "vitest";
import { deliveries, plainPage, quietReader, rankedPages } from "../../scripts/bench/feed/budgets.ts";
import { groupPages } from "../../scripts/bench/feed/group-budgets.ts";
import { Lab } from "../../scripts/bench/feed/lab.ts";
import { notificationPages } from "../../scripts/bench/feed/notification-budgets.ts";
import { socialPages } from "../../scripts/bench/feed/social-budgets.ts";
import { passes } from "../../scripts/bench/figures.ts";
import { discoveryPages } from "../../scripts/bench/for-you/full-walk.ts";

test("pages, polls and deliveries keep within their units and round trips", async () => {
  const figures = await Lab.run({}, async (lab) => [
    ...(await plainPage(lab)),
    ...(await quietReader(lab)),
    ...(await deliveries(lab)),
    ...(await rankedPages(lab)),
    ...(await groupPages(lab)),
  ]);
  expect(figures.filter((figure) => figure.atMost !== undefined)).toHaveLength(16);
  expect(figures.filter((figure) => !passes(figure))).toEqual([]);
});

test("quotes, reposts, replies, search, suggestions and notifications keep within theirs", async () => {
  const figures = await Lab.run({ containers: 1 }, async (lab) => [
    ...(await socialPages(lab, { strangers: 50, threads: [25, 1000] })),
    ...(await notificationPages(lab)),
  ]);
  expect(figures.filter((figure) => figure.atMost !== undefined)).toHaveLength(13);
  expect(figures.filter((figure) => !passes(figure))).toEqual([]);
});

test("For You, explore and what they add to a like keep within theirs, after an import", async () => {
  const figures = await Lab.run({ containers: 1 }, discoveryPages);
  expect(figures.filter((figure) => figure.atMost !== undefined)).toHaveLength(7);
  expect(figures.filter((figure) => !passes(figure))).toEqual([]);
});
