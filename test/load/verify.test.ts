import { describe, expect, it } from "vitest";
import { feedFaults } from "../../scripts/load/verify/check-feeds.ts";
import { listFaults } from "../../scripts/load/verify/check-trends.ts";

describe("a feed", () => {
  const expected = ["a", "b", "c"].map((id) => ({ id, text: id }));

  it.each([
    ["cba", []],
    ["ca", ["lacks b"]],
    ["cbba", ["repeats b"]],
    ["dcba", ["should not have d"]],
    ["bca", ["has c out of order"]],
  ])("of %s has the faults %j", (ids, faults) => {
    const feed = [...ids].map((id) => ({ post_id: id, text: id }));
    expect(feedFaults(feed, expected)).toEqual(faults);
  });

  it("must have the input's text", () => {
    expect(feedFaults([{ post_id: "a", text: "x" }], expected.slice(0, 1))).toEqual([
      "has the wrong text for a",
    ]);
  });
});

describe("a trending list", () => {
  const big = { tag: "big", posts: 2000, authors: 1000 };
  const small = { tag: "small", posts: 70, authors: 64 };
  const tally = new Map([big, small].map((trend) => [trend.tag, trend]));
  const hour = { from: "2026-03-01T17:00:00.000Z", to: "2026-03-01T18:00:30.000Z" };
  const faultsOf = (items, { max_error = 0, limit = 10, query = { window: "1h" } } = {}) =>
    listFaults(query, { ...hour, items, max_error }, tally, limit);

  it("may estimate many authors, leave out what is below its limit, and err as far as it admits", () => {
    expect(faultsOf([{ ...big, authors: 1020 }, small])).toEqual([]);
    expect(faultsOf([big], { limit: 1 })).toEqual([]);
    expect(faultsOf([{ ...big, posts: 1998 }, small], { max_error: 2 })).toEqual([]);
    expect(faultsOf([big, small], { max_error: 2 ** 31 - 1 })).toHaveLength(1);
  });

  it.each([
    [[{ ...big, posts: 2001 }, small], "#big has 2001 posts, not 2000"],
    [[{ ...big, authors: 1021 }, small], "#big has 1021 authors, not 1000"],
    [[big, { ...small, authors: 63 }], "#small has 63 authors, not 64"],
    [[small, big], "#big is out of order"],
    [[big], "#small is missing, with 64 authors"],
    [[big, small, small], "#small has 70 posts, not 0"],
  ])("is at fault as %j", (items, fault) => {
    expect(faultsOf(items)).toEqual([fault]);
  });

  it("may estimate authors more coarsely when it is computed on request", () => {
    expect(faultsOf([{ ...big, authors: 1040 }, small], { query: hour })).toEqual([]);
    expect(faultsOf([{ ...big, authors: 1041 }, small], { query: hour })).toHaveLength(1);
  });

  it("must cover the window that was asked for", () => {
    expect(faultsOf([big, small], { query: { window: "12h" } })).toEqual([
      `the list runs from ${hour.from} to ${hour.to}`,
    ]);
  });

  it("must be in the order of authors, unless posts were asked for", () => {
    const loud = { tag: "loud", posts: 100, authors: 1 };
    const both = new Map([loud, small].map((trend) => [trend.tag, trend]));
    const faults = (query) => listFaults(query, { ...hour, items: [loud, small], max_error: 0 }, both, 10);
    expect([faults(hour), faults({ ...hour, rank: "posts" })]).toEqual([["#small is out of order"], []]);
  });

  it("must order ties by tag", () => {
    const items = ["b", "a"].map((tag) => ({ tag, posts: 1, authors: 1 }));
    const tied = new Map(items.map((trend) => [trend.tag, trend]));
    expect(listFaults(hour, { ...hour, items, max_error: 0 }, tied, 10)).toEqual(["#a is out of order"]);
  });
});
