import { type Operations, totalOf, type Units } from "../../cost/units.ts";
import { startLocalStack } from "../../local/stack.ts";
import { clientsOf } from "../comparison/clients.ts";
import { named, TEXT } from "../feed/lab.ts";
import { metered, withBody } from "./metering.ts";

const POSTS = 20;

/** The operations that `search` adds, on a stack of their own. Each post is indexed alone, as on a quiet stack. */
export async function measureSearchUnits(): Promise<Operations<"search_page" | "indexed_post">> {
  const stack = await startLocalStack({ props: { search: true } });
  const as = clientsOf(stack);
  try {
    const indexings: [Units, number][] = [];
    for (const author of named("author", POSTS)) {
      stack.hold("search-indexer");
      await as(author).createPost({ text: TEXT });
      await stack.drained();
      const indexing = await metered(stack, async () => stack.release("search-indexer"));
      indexings.push([indexing.each(1, (name) => name === "search-indexer"), 1 / POSTS]);
    }
    const indexed = totalOf(...indexings);

    const search = (reader: string) => as(reader).searchPosts("new release").page();
    const readers = named("reader", POSTS);
    // A user's first request makes their account.
    for (const reader of readers) await search(reader);
    await stack.idle();
    const searches = await metered(stack, async () => {
      for (const reader of readers) await search(reader);
    });
    return {
      search_page: withBody(
        searches.each(POSTS, (name) => name === "posts-api"),
        await search("author-0"),
      ),
      // The relay's call that queued the job came before the metering.
      indexed_post: { ...indexed, queue_requests: indexed.queue_requests + 1 },
    };
  } finally {
    await stack.stop();
  }
}
