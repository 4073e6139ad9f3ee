import { routes } from "../../contract/routes.ts";
import { isGranted } from "../../platform/config.ts";
import { Problem } from "../../platform/errors.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { readSearch } from "../../reading/search-pages.ts";
import { signInViewer } from "../../reading/viewer.ts";
import type { SearchContext } from "../../search/context.ts";
import { EngineError } from "../../search/engine.ts";
import { parseQuery } from "../../search/query.ts";

const RETRY_AFTER_SECONDS = 5;

export const searchPosts = endpoint(
  routes.searchPosts,
  async (ctx: CacheContext & SearchContext, { caller, query: request }) => {
    const viewer = await signInViewer(ctx, caller);
    if (!isGranted("searchUrl"))
      throw new Problem("not_enabled", "search: the stack was deployed without this prop");
    const query = parseQuery(request.q);
    try {
      return { status: 200, body: await readSearch(ctx, viewer, query, request) };
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      throw new Problem("unavailable", "Search is unavailable just now; try again", RETRY_AFTER_SECONDS);
    }
  },
);
