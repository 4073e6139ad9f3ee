import type { Route } from "../../contract/route.ts";
import { PUBLIC_CACHE_SECONDS } from "../../contract/routes/public.ts";
import type { ExploreContext } from "../../feed/explore/explore-lists.ts";
import { Problem } from "../../platform/errors.ts";
import {
  type AnyReply,
  type Endpoint,
  endpoint,
  ProblemWithHeaders,
  type Reply,
  type Request,
} from "../../platform/http/endpoint.ts";
import { withinSignedOutQuota } from "../../platform/quotas/signed-out-quota.ts";
import { openSignedOut } from "../../reading/signed-out.ts";
import type { Viewer } from "../../reading/viewer.ts";

/** A cache counts from when it gets the answer, so the time spent reading must come out of its lifetime. */
const READING_SECONDS = 5;

const CACHE_HEADERS = {
  // Without `stale-if-error=0`, CloudFront serves an expired answer for as long as the API is down.
  "cache-control": `public, max-age=${PUBLIC_CACHE_SECONDS - READING_SECONDS}, must-revalidate, stale-if-error=0`,
  // API Gateway adds CORS headers only for a request that has an Origin.
  vary: "Origin",
};

function isCacheable({ posts }: Viewer, startedAt: number, body?: unknown): boolean {
  const isPartial = posts.partial || Reflect.get(Object(body), "partial") === true;
  return !isPartial && posts.isInSync && Date.now() - startedAt <= READING_SECONDS * 1000;
}

/** Binds a route to a read by a signed-out viewer, within the sender's quota. Only a whole, current answer is cached. */
export function publicEndpoint<
  R extends Route & { access: "public" },
  const Answer extends Reply<R> & AnyReply,
>(
  route: R,
  read: (viewer: Viewer, request: Request<R>, ctx: ExploreContext) => Promise<Answer>,
): Endpoint<ExploreContext> {
  return endpoint(route, (ctx: ExploreContext, request) =>
    withinSignedOutQuota(ctx, request.sender ?? {}, request.now, async (): Promise<Answer> => {
      const viewer = await openSignedOut(ctx);
      const reply = await read(viewer, request, ctx).catch((error: unknown) => {
        // Otherwise every reader of a popular link would reach this function once the link went dead.
        const isMissing = error instanceof Problem && error.code === "not_found";
        throw isMissing && isCacheable(viewer, request.now)
          ? new ProblemWithHeaders(error, CACHE_HEADERS)
          : error;
      });
      if (!isCacheable(viewer, request.now, reply.body)) return reply;
      return { ...reply, headers: { ...reply.headers, ...CACHE_HEADERS } };
    }),
  );
}
