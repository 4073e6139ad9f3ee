import { envNames } from "../../../lambdas/contract/env.ts";
import { listenOnLoopback, readBody, sendJson } from "../../local/http.ts";

/**
 * Stands in for OpenSearch as the most outdated index there could be: it answers any query with the same posts.
 * Handlers in this process use it from now on.
 */
export async function startEngineOf(ids: readonly string[]): Promise<{ close(): Promise<void> }> {
  const server = await listenOnLoopback(0);
  server.serve(async (request, response) => {
    const { size, search_after: after = [] } = JSON.parse(String(await readBody(request, 1e6)));
    const start = ids.indexOf(after.at(-1)) + 1;
    const hits = ids.slice(start, start + size).map((_id) => ({ _id, sort: [1, _id] }));
    sendJson(response, 200, { hits: { hits } });
  });
  Object.assign(process.env, { [envNames.searchUrl]: server.url, [envNames.searchIndex]: "posts" });
  return server;
}
