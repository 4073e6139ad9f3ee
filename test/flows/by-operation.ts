import { setTimeout } from "node:timers/promises";
import { allRoutes } from "../../lambdas/contract/all-routes.ts";
import { sendForm } from "./steps.ts";

/** A local stack behind the in-process pipeline's interface, so that actors and stories can drive either. */
export function byOperation(stack) {
  const clients = new Map();

  async function call(userId, operation, { params = {}, query = {}, body, admin, server } = {}) {
    if (!clients.has(userId)) clients.set(userId, stack.as(userId, { admin }));
    const client = server ? stack.as(userId, { server }) : clients.get(userId);
    const { method, path } = allRoutes[operation];
    const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
    const address = `${path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(params[name]))}?${search}`;
    const answer = await client[method.toLowerCase()](address, body);
    if (operation === "eraseMe") {
      // A token's time is in whole seconds, and only a later one opens the account again.
      await setTimeout(1000);
      clients.delete(userId);
    }
    return answer;
  }

  /** A new container holds nothing, so there is no need to wait. */
  const outlastCaches = () =>
    Promise.all(["posts-api", "feed-api"].map((api) => stack.recycleContainers(api)));

  return { call, sendFile: sendForm, drain: () => stack.drained(), outlastCaches };
}
