import { SearchServer } from "../../scripts/local/search-server.ts";

export async function setup() {
  if (process.env.SEARCH_ENGINE_URL) return undefined;
  const server = await SearchServer.start();
  process.env.SEARCH_ENGINE_URL = server.url;
  return () => server.stop();
}
