import pMap from "p-map";
import sharp from "sharp";
import { routes } from "../../lambdas/contract/routes.ts";
import { byOperation } from "../flows/by-operation.ts";

/** Notifications are not exported, and a search needs an engine. */
const LEFT_OUT = ["listNotifications", "getUnreadCount", "searchPosts"];
/** Their order changes with time, and with what has been served. */
const UNORDERED = ["getForYou", "explore"];
const HOUR_MS = 3_600_000;

/** A post is read by this many users, taken in turn. Each user also meets it in the lists that they read. */
const VIEWERS_PER_POST = 2;

function queriesOf(operation, { post_id }) {
  const [from, to] = [-HOUR_MS, 0].map((ms) => new Date(Date.now() + ms).toISOString());
  const trends = [{}, { rank: "authors" }, { country: "DE", city: "Köln" }, { category: "news" }];
  const queries = {
    getFeed: [{}, { reposts: "true" }, { order: "ranked" }],
    getPosts: [{ ids: post_id.slice(-100).join() }],
    listReplies: [{ depth: "2" }],
    explore: [{}, { country: "DE" }, { category: "news" }],
    listUserPosts: [{}, { replies: "true", reposts: "true" }],
    inspectUserPosts: [{ replies: "true", reposts: "true" }],
    listReports: [{ status: "open" }, { status: "resolved" }],
    searchUsers: [{ q: "name" }, { q: "handle" }],
    searchGroups: [{ q: "name" }],
    listGroupMembers: [{}, { role: "invited" }, { role: "banned" }],
    getTrending: trends.map((query) => ({ from, to, ...query })),
  };
  return queries[operation] ?? [{}];
}

/** Every GET of the contract but for those left out: for each value of its parameter, by the callers that may make it. */
export function everyRead({ viewers, ...values }) {
  let turn = 0;
  const nextViewers = () => Array.from({ length: VIEWERS_PER_POST }, () => viewers[turn++ % viewers.length]);
  const callersOf = (access, { post_id }) =>
    ({ public: [undefined], admin: ["operator"] })[access] ?? (post_id ? nextViewers() : viewers);
  const reads = Object.entries(routes).filter(
    ([operation, { method }]) => method === "GET" && !LEFT_OUT.includes(operation),
  );
  return reads.flatMap(([operation, { path, access }]) => {
    const [, name] = path.match(/\{(\w+)\}/) ?? [];
    const allParams = name ? values[name].map((value) => ({ [name]: value })) : [{}];
    return allParams.flatMap((params) =>
      callersOf(access, params).flatMap((caller) =>
        queriesOf(operation, values).map((query) => ({ caller, operation, params, query })),
      ),
    );
  });
}

/** What a stack serves at the plain address of each image and video in the answers. Its bytes may differ, since an import encodes it again. */
export function imagesIn(stack, answers) {
  const paths = [...new Set(JSON.stringify(answers).match(/(?<="|"\/signed)\/media\/[^"]+/g))];
  return pMap(paths, async (path) => {
    const response = await fetch(stack.url + path);
    if (!response.ok) return { path, status: response.status };
    const [type, bytes] = [response.headers.get("content-type"), Buffer.from(await response.arrayBuffer())];
    const { width, height } = type.startsWith("image/") ? await sharp(bytes).metadata() : {};
    return { path, status: response.status, type, width, height };
  });
}

/** What a stack answers to each read, to the last page, with no cursor, host, signature or `as_of`. */
export function answersOf(stack, reads) {
  const api = byOperation(stack);
  async function answerTo({ caller, operation, params, query }, cursor = undefined) {
    const request = { params, query: { limit: "100", ...query, cursor }, admin: caller === "operator" };
    const { status, body } = await api.call(caller, operation, request);
    const { next_cursor, poll_cursor, as_of, request_id, ...rest } = body;
    // A report's evidence is a record, so a copy must have it to the letter, with the first stack's host.
    const json =
      operation === "listReports" ? JSON.stringify(rest) : JSON.stringify(rest).replaceAll(stack.url, "");
    const unsigned = json
      .replaceAll(`${stack.url}/signed/`, "/signed/")
      .replace(/\?until=\d+&sig=[\w-]+/g, "")
      .replace(/(?<="replies_cursor":")[^"]+/g, "");
    const page = { ...JSON.parse(unsigned), status };
    if (UNORDERED.includes(operation)) page.items?.sort((a, b) => (a.post_id < b.post_id ? -1 : 1));
    return [page, ...(next_cursor ? await answerTo({ caller, operation, params, query }, next_cursor) : [])];
  }
  return pMap(reads, async (read) => ({ read, pages: await answerTo(read) }), { concurrency: 4 });
}
