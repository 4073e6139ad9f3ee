import { beforeAll, expect } from "vitest";
import { envNames } from "../../lambdas/contract/env.ts";
import { groupActors } from "../lambdas/groups/support.ts";
import { usePipeline } from "../support/pipeline.ts";
import { searchEngineUrl } from "../support/search-engine.ts";

/** Calls the engine itself, past the stack. */
export async function askEngine(method, path, body = undefined, url = searchEngineUrl) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${url}/${path}`, { method, headers, body: body && JSON.stringify(body) });
  const answer = await response.json();
  expect(response.ok, JSON.stringify(answer)).toBe(true);
  return answer;
}

export const indexAlias = () => process.env[envNames.searchIndex];

/** The ids of the documents that hold a word, whoever may see them. */
export async function indexedWith(word) {
  const { hits } = await askEngine("POST", `${indexAlias()}/_search`, {
    query: { match: { texts: word } },
    size: 1000,
  });
  return hits.hits.map(({ _id }) => _id);
}

/** A pipeline with search, whose index has been made. */
export function useSearchPipeline(settings = {}) {
  const pipeline = usePipeline({ writesPerMinute: 0, ...settings }, { search: true, searchShards: 2 });

  /** Runs the migrator as its schedule would, until it has checked the index or filled a new one. */
  async function keepIndex() {
    for (let minutes = 0; minutes < 5; minutes++) {
      if ((await pipeline.runMigrator()) === "done") return;
      pipeline.advance(60_000);
    }
    throw new Error("The index was not made");
  }
  beforeAll(keepIndex);

  /** Users who can also search. A busy machine may keep the engine from answering in time, so a 503 is tried again. */
  async function searchers(count) {
    return (await groupActors(pipeline, count)).map((user) => {
      async function searchPage(q, query = {}, attempts = 5) {
        const { status, body } = await pipeline.call(user.id, "searchPosts", { query: { q, ...query } });
        if (status === 503 && attempts > 1) {
          pipeline.advance(10_000);
          return searchPage(q, query, attempts - 1);
        }
        expect(status, body.detail).toBe(200);
        return { ...body, texts: body.items.map(({ text }) => text) };
      }
      async function searchPages(q, query = {}) {
        const { texts, next_cursor: cursor } = await searchPage(q, query);
        return [texts, ...(cursor ? await searchPages(q, { ...query, cursor }) : [])];
      }
      const search = async (q, query) => (await searchPages(q, query)).flat();
      return Object.assign(user, { searchPage, searchPages, search });
    });
  }

  return {
    pipeline,
    searchers,
    keepIndex,
    /** Runs all background work but the indexer's. */
    drainBehindIndex: () => pipeline.drain(({ consumer }) => consumer === "search-indexer"),
    /** Takes the steps that wait for the indexer. */
    takeIndexJobs() {
      const jobs = pipeline.pending.filter(({ consumer }) => consumer === "search-indexer");
      for (const job of jobs) pipeline.pending.splice(pipeline.pending.indexOf(job), 1);
      return jobs;
    },
  };
}
