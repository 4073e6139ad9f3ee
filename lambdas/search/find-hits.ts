import type { Types } from "@opensearch-project/opensearch";
import type { GroupId, PostId, UserKey } from "../contract/ids.ts";
import { quotas } from "../contract/quotas.ts";
import { env } from "../platform/config.ts";
import { chargeBeforeRead } from "../platform/quotas/meter.ts";
import type { PostDocument } from "./document.ts";
import { type EngineContext, engineFailure, TIMEOUT_MS } from "./engine.ts";
import { type Query, type Term, wordCountOf } from "./query.ts";

// A query is built from data, so nothing that a user types is ever read as the engine's syntax. It asks for no score
// and no total, since both would depend on posts that the viewer may not see.

type Clause = Types.Common_QueryDsl.QueryContainer;

/** What is searched for, and among which posts. */
export interface Search {
  readonly query: Query;
  readonly viewer: UserKey;
  readonly author?: UserKey;
  /** Without a group, the search covers public posts and the viewer's own. */
  readonly group?: { readonly id: GroupId; readonly isAdmin: boolean };
}

export interface Hit {
  readonly id: PostId;
  readonly tier?: number;
}

export interface HitRange {
  /** `engagement` covers only posts that have some. Both end with the oldest. */
  readonly by: "engagement" | "time";
  readonly after?: Hit;
  /** The fingerprints of posts to leave out. */
  readonly seen: readonly string[];
  /** Origins and groups that have turned out to be hidden from the viewer, whatever their documents say. */
  readonly closed: readonly string[];
  readonly count: number;
}

const isAnyOf = (field: keyof PostDocument, values: readonly (string | boolean)[]): Clause => ({
  terms: { [field]: [...values] },
});
const anyOf = (...should: Clause[]): Clause => ({ bool: { should, minimum_should_match: 1 } });

function clauseOf({ words, tags }: Term): Clause {
  const phrase = { match_phrase: { texts: words.join(" ") } };
  return { bool: { filter: [phrase, ...tags.map((tag) => isAnyOf("tags", [tag]))] } };
}

/** As near to `maySee` as the documents allow, so that few hits are dropped afterwards. */
function audienceOf({ viewer, group }: Search, closed: readonly string[]): Clause[] {
  const isOwn = isAnyOf("author", [viewer]);
  const isOpen = { bool: { must_not: [isAnyOf("origin", closed), isAnyOf("group", closed)] } };
  if (!group) return [anyOf(isOwn, { bool: { filter: [isAnyOf("public", [true]), isOpen] } })];
  const isInGroup = isAnyOf("group", [group.id]);
  if (group.isAdmin) return [isInGroup, isOpen];
  const isNotHidden = { bool: { must_not: { exists: { field: "hiddenBy" } } } };
  return [isInGroup, isOpen, anyOf(isOwn, isNotHidden, isAnyOf("hiddenBy", [viewer]))];
}

/** Asks the engine for the next ids, and charges the running meter for that. */
export async function findHits({ engine }: EngineContext, search: Search, range: HitRange): Promise<Hit[]> {
  const { query, author } = search;
  const { after, seen, closed, count } = range;
  const isByEngagement = range.by === "engagement";
  const { perQuery, perWord, perRanking } = quotas.searchUnits;
  await chargeBeforeRead(perQuery + perWord * wordCountOf(query) + (isByEngagement ? perRanking : 0));

  const filter = [
    ...query.required.map(clauseOf),
    ...audienceOf(search, closed),
    ...(author ? [isAnyOf("author", [author])] : []),
    ...(isByEngagement ? [{ range: { tier: { gt: 0 } } }] : []),
  ];
  const order = isByEngagement ? (["tier", "id"] as const) : (["id"] as const);
  const body = {
    query: { bool: { filter, must_not: [...query.excluded.map(clauseOf), isAnyOf("fingerprint", seen)] } },
    sort: order.map((field) => ({ [field]: "desc" as const })),
    search_after: after && order.map((field) => after[field] ?? 0),
    size: count,
    track_total_hits: false,
    timeout: `${TIMEOUT_MS.interactive}ms`,
  };
  const { hits, timed_out } = await engine.call((client) =>
    client.search({ index: env("searchIndex"), allow_partial_search_results: false, body }),
  );
  if (timed_out) throw engineFailure("A search timed out");
  return hits.hits.map(({ _id, sort }) => ({
    id: _id as PostId,
    tier: isByEngagement ? Number(sort?.[0]) : undefined,
  }));
}
