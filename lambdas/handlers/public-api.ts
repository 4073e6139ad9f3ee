import { getPostPage } from "../api/public/get-post-page.ts";
import { publicReads } from "../api/public/public-reads.ts";
import { withExplore } from "../feed/explore/explore-lists.ts";
import { openContext } from "../platform/context.ts";
import { httpHandler } from "../platform/http/handler.ts";
import { withCaches } from "../posts/cache/memory/cache-context.ts";

const ctx = withExplore(withCaches(await openContext("interactive")));

export const handler = httpHandler(ctx, [...publicReads, getPostPage]);
