import { routes } from "../../contract/routes.ts";
import { Problem } from "../../platform/errors.ts";
import { endpoint } from "../../platform/http/endpoint.ts";

export const searchPosts = endpoint(routes.searchPosts, async () => {
  throw new Problem("not_enabled", "search: the stack was deployed without this prop");
});
