import { dismissPost, undismissPost } from "../api/discovery/dismiss.ts";
import { explore } from "../api/discovery/explore.ts";
import { getForYou } from "../api/discovery/for-you.ts";
import { getFeed } from "../api/feed/get-feed.ts";
import { getMarker, setMarker } from "../api/feed/marker.ts";
import { createLiveAddress } from "../api/live/create-live-address.ts";
import { envNames } from "../contract/env.ts";
import { withExplore } from "../feed/explore/explore-lists.ts";
import { openContext } from "../platform/context.ts";
import { httpHandler } from "../platform/http/handler.ts";
import { withCaches } from "../posts/cache/memory/cache-context.ts";
import { CachedPostLoader } from "../posts/cache/valkey/cached-post-loader.ts";
import { CacheConnection } from "../posts/cache/valkey/connection.ts";
import { tablePostLoader } from "../posts/store/post-loader.ts";

const base = await openContext("interactive");
const table = tablePostLoader(base);
const cacheUrl = process.env[envNames.cacheUrl];

export const ctx = withExplore(
  withCaches(
    base,
    cacheUrl ? new CachedPostLoader(base, new CacheConnection(new URL(cacheUrl)), table) : table,
  ),
);

export const handler = httpHandler(ctx, [
  getFeed,
  getForYou,
  dismissPost,
  undismissPost,
  explore,
  getMarker,
  setMarker,
  createLiveAddress,
]);
