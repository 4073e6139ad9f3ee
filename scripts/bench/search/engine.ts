import { chunk } from "../../../lambdas/platform/batching.ts";
import type { StoredPost } from "../../../lambdas/posts/store/post.ts";
import type { LocalStack } from "../../local/stack.ts";

/** Calls a stack's own engine, about the stack's index. */
async function ask<Answer>(
  { searchServer }: LocalStack,
  method: string,
  path: string,
  body?: object,
): Promise<Answer> {
  const [index] = Object.keys(await (await fetch(`${searchServer?.url}/fanfare-*/_alias`)).json());
  const request = { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${searchServer?.url}/${index}/${path}`, request);
  if (!response.ok) throw new Error(`OpenSearch answered ${path} with ${await response.text()}`);
  return (await response.json()) as Answer;
}

/** How many documents are missing, of another revision than their post, or of no post. */
export async function differencesFrom(stack: LocalStack, posts: readonly StoredPost[]): Promise<number> {
  let differences = 0;
  for (const some of chunk(posts, 1000)) {
    const { docs } = await ask<{ docs: { _version?: number }[] }>(stack, "POST", "_mget", {
      ids: some.map(({ id }) => id),
    });
    differences += some.filter(({ revision }, n) => docs[n]?._version !== revision).length;
  }
  const { count } = await ask<{ count: number }>(stack, "POST", "_count", {
    query: { exists: { field: "id" } },
  });
  return differences + Math.abs(count - posts.filter(({ deleted }) => !deleted).length);
}

/** The size of one copy, once its files have been merged. */
export async function indexBytesOf(stack: LocalStack): Promise<number> {
  type Stats = { _all: { primaries: { store: { size_in_bytes: number } } } };
  for (const step of ["_forcemerge?max_num_segments=1", "_refresh", "_flush"]) await ask(stack, "POST", step);
  return (await ask<Stats>(stack, "GET", "_stats/store"))._all.primaries.store.size_in_bytes;
}
