import { limits } from "../../../lambdas/contract/limits.ts";
import { exploreRowsOf } from "../../../lambdas/feed/explore/explore-store.ts";
import { createContext } from "../../../lambdas/platform/context.ts";
import { draftPost } from "../../../lambdas/posts/store/post.ts";
import type { Call } from "./bare-api.ts";
import { accountOf } from "./items.ts";

import type { World } from "./world.ts";

/** Fills explore with the largest quotes, by accounts that the reader has blocked and that are `signed_in_only`. */
async function pastHiddenQuotes({ crowded }: World): Promise<Call> {
  const rows = crowded.quotes
    .flatMap((id) => exploreRowsOf({ ...draftPost(id, accountOf(""), { text: "" }), count: 2 }))
    .map((row) => ({ ...row, engagedAt: Date.now() }));
  await createContext("background").core.putAll(rows);
  return { query: { limit: String(limits.pageSize) } };
}

const what = "past 200 of the largest quotes, by hidden accounts";
const onLargestPost = { call: (world: World) => ({ params: world.nextPost() }) };

export const discoveryCases = {
  explore: { what, atMost: 4500, call: pastHiddenQuotes },
  explorePublic: { what, atMost: 3000, call: pastHiddenQuotes },
  getForYou: {
    what: `${what}, after a change among 10,000 follows`,
    atMost: 7500,
    call: (world: World) => world.outdateReader().then(() => pastHiddenQuotes(world)),
  },
  dismissPost: onLargestPost,
  undismissPost: onLargestPost,
};
