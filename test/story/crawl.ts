import { expect } from "vitest";
import { allRoutes } from "../../lambdas/contract/all-routes.ts";
import { maySeeGroup } from "../../scripts/model/groups.ts";
import { maySee, SIGNED_OUT } from "../../scripts/model/visibility.ts";
import { COUNTRIES } from "./content.ts";
import { ROLES } from "./group-actions.ts";

// Requests to every route of the contract. Each visit is `{ operation, request, status, body }`.

export const OPERATOR = "operator";

const paramsOf = (operation) => [...allRoutes[operation].path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
const operationsWhere = (isWanted) =>
  Object.keys(allRoutes).filter((operation) => isWanted(allRoutes[operation]));

/** Every request of a route: one for each value of its parameter, with every flag that adds to an answer. */
function readsOf(operation, { model, tags, handles, users }, since) {
  const values = {
    user_id: users.map(({ id }) => id),
    post_id: model.posts.map(({ id }) => id),
    group_id: model.groups.map(({ id }) => id),
    tag: tags,
    handle: handles,
  };
  const categories = model.posts.flatMap(({ category }) => (category ? { category } : []));
  const explorations = [{}, ...COUNTRIES.map((country) => ({ country })), ...categories];
  const variants = {
    getFeed: [{}, { order: "ranked", explain: "true" }, { since, limit: "100" }],
    getTrending: [{ limit: "100" }, { limit: "100", window: "7d" }],
    getPosts: [{ ids: values.post_id.slice(-100).join() }],
    listReplies: [{ depth: "2" }],
    listPublicReplies: [{ depth: "2" }],
    explore: explorations,
    explorePublic: explorations,
    searchPosts: [undefined, ...values.group_id].map((group_id) => ({ q: tags[0], group_id })),
    listReports: [{ status: "open" }, { status: "resolved" }],
    searchUsers: [{ q: "secret" }, { q: "handle" }],
    searchGroups: [{ q: "secret" }],
    listGroupMembers: [undefined, ...ROLES].map((role) => ({ role })),
  };
  const [name] = paramsOf(operation);
  return (name ? values[name].map((value) => ({ [name]: value })) : [{}]).flatMap((params) =>
    (variants[operation] ?? [{}]).map((query) => ({
      params,
      // Short pages make many cursors.
      query: { limit: "2", replies: "true", reposts: "true", ...query },
    })),
  );
}

/** Reads all that the viewer can ask for, to the last page. `since` is a poll cursor of theirs. */
export async function readEverything(world, viewer, since) {
  const access = { [SIGNED_OUT]: "public", [OPERATOR]: "admin" }[viewer] ?? "user";
  const caller = viewer === SIGNED_OUT ? undefined : viewer;
  const visits = [];
  for (const operation of operationsWhere((route) => route.method === "GET" && route.access === access)) {
    for (const request of readsOf(operation, world, since)) {
      for (let cursor; cursor !== null; cursor = visits.at(-1).body.next_cursor ?? null) {
        const { status, body } = await world.api.call(caller, operation, {
          ...request,
          query: { ...request.query, cursor },
          admin: viewer === OPERATOR,
        });
        const isOff = operation === "searchPosts" && !world.hasSearch;
        expect(isOff ? [501] : request.query.role ? [200, 403, 404] : [200, 404], operation).toContain(
          status,
        );
        visits.push({ operation, request, status, body });
      }
    }
  }
  return visits;
}

/** For the writes that need one, and that name their post or group in the path. */
const BODIES = {
  editPost: { text: "?" },
  vote: { choices: [0] },
  updateGroup: { name: "x" },
  setGroupMember: { role: "banned" },
};

/** Every write that can name the post or group, as `[operation, request]`. */
function writesAt(field, id, user_id) {
  const inPath = operationsWhere(({ method, access }) => method !== "GET" && access === "user")
    .filter((operation) => paramsOf(operation).includes(field))
    .map((operation) => [operation, { params: { [field]: id, user_id }, body: BODIES[operation] }]);
  const links = field === "post_id" ? ["reply_to", "quote_of"] : [field];
  return [
    ...inPath,
    ...links.map((link) => ["createPost", { body: { text: "?", [link]: id } }]),
    ["createReport", { body: { reason: "spam", [field]: id } }],
  ];
}

/** Aims every write at what the viewer may not see. It may take back their likes and reposts, so do it last. */
export async function writeAtHidden({ api, model, users }, viewer) {
  const other = users.find(({ id }) => id !== viewer).id;
  const writes = [
    ...model.posts
      .filter((post) => !maySee(model, viewer, post))
      .flatMap(({ id }) => writesAt("post_id", id)),
    ...model.groups
      .filter((group) => !maySeeGroup(viewer, group))
      .flatMap(({ id }) => writesAt("group_id", id, other)),
  ];
  const visits = [];
  for (const [operation, request] of writes) {
    const { status, body } = await api.call(viewer, operation, request);
    expect(status, `${operation}: ${body?.detail}`).not.toBe(400);
    visits.push({ operation, request, status, body });
  }
  return visits;
}

/** The text of an answer's cursors, from each place at which base64 may begin in them. */
export function cursorTextIn({ next_cursor, poll_cursor } = {}) {
  const cursors = [next_cursor, poll_cursor].filter(Boolean);
  return cursors
    .flatMap((cursor) => [0, 1, 2, 3].map((skip) => Buffer.from(cursor.slice(skip), "base64url")))
    .join(" ");
}

/**
 * The routes that could leak and have not been tried, given the statuses that each has answered. One that answers with
 * a body must have succeeded, unless the stack lacks its feature. One with no body can only tell whether what it names exists. Operators may see everything.
 */
export function unvisitedRoutes(statuses) {
  return operationsWhere(({ access }) => access !== "admin").filter((operation) => {
    const seen = statuses.from(operation);
    if (Object.values(allRoutes[operation].responses).some(Boolean))
      return !seen.some((status) => status < 300 || status === 501);
    return seen.length === 0 && paramsOf(operation).some((name) => name !== "user_id");
  });
}
