import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { openApiDocument } from "../../scripts/openapi/document.ts";
import { breaksBetween } from "./openapi-breaks.ts";

const documentOf = (commit) =>
  JSON.parse(
    gunzipSync(readFileSync(new URL(`releases/${commit}/openapi.json.gz`, import.meta.url))).toString(),
  );
const release = documentOf("5788dbd");

/**
 * What 2.0.0 breaks on purpose, each with its line in the changelog. Three more breaks change no schema: a body's unknown
 * field is refused, a reply is judged by its root, and the images of a post that is not public have signed addresses.
 */
const TRENDS_RANK_BY_AUTHORS = "/v1/trending get query rank: default changed";
const IDS_MAY_NAME_A_GROUP =
  "/v1/notifications get 200 application/json items items post_id: now allows pattern";
/** No break: the pattern only admits more, such as `7d`, but the comparison cannot tell that. */
const LONGER_WINDOWS = "/v1/trending get query window: now refuses pattern";
const INTENDED = {
  "5788dbd": [LONGER_WINDOWS, TRENDS_RANK_BY_AUTHORS],
  "99daf10": [IDS_MAY_NAME_A_GROUP, LONGER_WINDOWS, TRENDS_RANK_BY_AUTHORS],
};

/** The breaks that a change to the release's document would make. */
function breaksOf(change) {
  const document = structuredClone(release);
  const { paths, components } = document;
  const feed = paths["/v1/feed"].get;
  const query = Object.fromEntries(feed.parameters.map((each) => [each.name, each]));
  change({ paths, feed, query, ...components.schemas, shared: components.responses });
  return breaksBetween(release, document);
}

const set = Object.assign;

it.each(Object.entries(INTENDED))(
  "keeps all that the document of %s offered, but for the intended breaks",
  (commit, intended) => {
    expect(breaksBetween(documentOf(commit), JSON.parse(JSON.stringify(openApiDocument())))).toEqual(
      intended,
    );
  },
);

it("lets a document grow", () => {
  const breaks = breaksOf(({ paths, feed, query, Post, NewPost }) => {
    paths["/v1/other"] = { get: feed };
    feed.parameters.push({ name: "list", in: "query", required: false, schema: { type: "string" } });
    query.order.schema.enum.push("oldest");
    query.limit.schema.maximum = 200;
    Post.properties.quoted = { $ref: "#/components/schemas/Post" };
    Post.required.push("quoted");
    NewPost.required = [];
  });
  expect(breaks).toEqual([]);
});

it.each([
  ["/v1/feed: gone", ({ paths }) => delete paths["/v1/feed"]],
  ["/v1/me put: gone", ({ paths }) => delete paths["/v1/me"].put],
  ["operation renamed", ({ feed }) => set(feed, { operationId: "getHome" })],
  ["tag changed", ({ feed }) => set(feed, { tags: ["Home"] })],
  ["parameters moved", ({ feed }) => feed.parameters.reverse()],
  ["query since: gone", ({ query }) => set(query.since, { name: "after" })],
  ["now requires query limit", ({ query }) => set(query.limit, { required: true })],
  ["now requires a body", ({ feed }) => set(feed, { requestBody: { required: true } })],
  ["now requires a token", ({ paths, feed }) => set(paths["/health"].get, { security: feed.security })],
  ["limit: default changed", ({ query }) => set(query.limit.schema, { default: 10 })],
  ["limit: now refuses maximum", ({ query }) => set(query.limit.schema, { maximum: 50 })],
  ["text: now refuses minLength", ({ NewPost }) => set(NewPost.properties.text, { minLength: 1 })],
  ["text: now refuses pattern", ({ NewPost }) => set(NewPost.properties.text, { pattern: "^a" })],
  ["order: now refuses value ranked", ({ query }) => query.order.schema.enum.pop()],
  ["now refuses absent category", ({ NewPost }) => NewPost.required.push("category")],
  ["category: now refuses type null", ({ NewPost }) => NewPost.properties.category.type.pop()],
  ["get 410: gone", ({ feed }) => delete feed.responses[410]],
  ["invalid_request: gone", ({ feed }) => feed["x-problem-codes"].shift()],
  ["Retry-After: gone", ({ shared }) => delete shared.Unavailable.headers],
  ["score: gone", ({ Post }) => delete Post.properties.score],
  ["now allows absent liked", ({ Post }) => Post.required.pop()],
  ["author: now allows type null", ({ UserCard }) => set(UserCard, { type: ["object", "null"] })],
  ["like_count: now allows type number", ({ Post }) => set(Post.properties.like_count, { type: "number" })],
  ["hashtags items: now allows type any", ({ Post }) => delete Post.properties.hashtags.items],
  [
    "author: schema renamed",
    ({ Post }) => set(Post.properties.author, { $ref: "#/components/schemas/User" }),
  ],
])("would notice %s", (expected, change) => {
  expect(breaksOf(change)).toContainEqual(expect.stringContaining(expected));
});
