import { HttpMethod, HttpRoute, HttpRouteKey } from "aws-cdk-lib/aws-apigatewayv2";
import { HttpLambdaIntegration } from "aws-cdk-lib/aws-apigatewayv2-integrations";
import { Construct } from "constructs";
import { allRoutes } from "../../lambdas/contract/all-routes.ts";
import type { ApiFunction, Route } from "../../lambdas/contract/route.ts";
import { routes } from "../../lambdas/contract/routes.ts";
import type { Access } from "../blocks/access.ts";
import { exempt } from "../blocks/exempt.ts";
import { Handler } from "../blocks/handler.ts";
import { askModerator } from "../blocks/moderator.ts";
import { MINUTE, sumOf } from "../blocks/monitoring.ts";
import type { Auth } from "./auth.ts";
import type { Edge } from "./edge.ts";
import type { Gateway } from "./gateway.ts";
import type { Live } from "./live.ts";
import type { SharedCache } from "./shared-cache.ts";
import type { Stores } from "./stores.ts";
import type { Tasks } from "./tasks.ts";
import type { Trends } from "./trends.ts";

/** Just inside API Gateway's 30 seconds. */
const TIMEOUT_SECONDS = 29;

interface ApiProps extends Stores {
  readonly auth: Auth;
  readonly gateway: Gateway;
  readonly edge: Edge;
  readonly upkeep: Tasks;
  readonly trends: Trends;
  readonly live: Live;
  readonly cache?: SharedCache;
}

export class Api extends Construct {
  readonly handlers: Record<Exclude<ApiFunction, "public-api">, Handler>;
  /** Present where `publicReads` is set. */
  readonly publicReads?: Handler;
  private readonly props: ApiProps;

  constructor(scope: Construct, id: string, props: ApiProps) {
    super(scope, id);
    this.props = props;
    const { config, tables, media, cleaner, stream, edge, upkeep, trends, live, monitoring } = props;
    const { core, feed, bucket, topK } = tables;

    const writer = [
      core.readWrite,
      feed.readWrite,
      media.publish,
      cleaner.invoke,
      upkeep.tasks.send,
      edge.publicUrl,
      edge.secret,
      ...askModerator(config),
    ];
    this.handlers = {
      "health-api": this.serve("Health", "health-api", 256, []),
      "posts-api": this.serve("Posts", "posts-api", 1024, [...writer, media.keepEvidence, stream.put]),
      "people-api": this.serve("People", "people-api", 1024, writer),
      "groups-api": this.serve("Groups", "groups-api", 1024, writer),
      "feed-api": this.serve("Feed", "feed-api", 1024, [
        core.readAnd("PutItem", "UpdateItem"),
        feed.readWrite,
        upkeep.tasks.send,
        live.signals.send,
        live.socketUrl,
        ...(props.cache ? [props.cache.use] : []),
        edge.publicUrl,
        edge.secret,
      ]),
      "trends-api": this.serve("Trends", "trends-api", 1024, [
        core.read,
        bucket.read,
        topK.readWrite,
        edge.secret,
        trends.ticks.send,
      ]),
      "admin-api": this.serve("Admin", "admin-api", 512, [
        core.readWrite,
        feed.readAnd("PutItem", "UpdateItem"),
        edge.publicUrl,
        edge.secret,
        trends.ticks.send,
      ]),
    };
    if (config.publicReads) this.publicReads = this.serveSignedOut();

    const functions = Object.values(this.handlers).map((handler) => handler.lambda);
    monitoring.watchThrottles(this, functions);
    monitoring.graphs({
      "API: partial feed pages": [this.handlers["feed-api"].metric("PartialPages", "Sum")],
      "API: feeds rebuilt on read": [this.handlers["feed-api"].metric("Rebuilds", "Sum")],
      "API: posts queued under throttling": [this.handlers["posts-api"].metric("QueuedPosts", "Sum")],
      "For You: posts served, and those for similar likes": [
        this.handlers["feed-api"].metric("ForYouPosts", "Sum"),
        this.handlers["feed-api"].metric("SimilarLikesPosts", "Sum"),
      ],
    });
  }

  /** Its reserved concurrency is also its limit, so anonymous callers cannot use up the other functions' share. */
  private serveSignedOut(): Handler {
    const { config, tables, edge, monitoring } = this.props;
    // Of the feed table it reads one item, for a profile's count of follows.
    const needs = [tables.core.read, tables.feed.readItem, edge.publicUrl, edge.secret];
    const handler = this.serve("Public", "public-api", 1024, needs, config.publicConcurrency);
    const throttles = handler.lambda.metricThrottles({ period: MINUTE });
    const refusals = sumOf("Refusals", [throttles, handler.metric("SignedOutRefusals", "Sum")]);
    monitoring.alarm(this, "SignedOutRefusals", { metric: refusals, above: 0, minutes: 3 });
    monitoring.graphs({
      "Signed out: reads that no cache answered": [handler.lambda.metricInvocations({ period: MINUTE })],
      "Signed out: reads refused for lack of capacity": [refusals],
    });
    return handler;
  }

  private serve(
    id: string,
    bundle: ApiFunction,
    memoryMb: number,
    needs: Access[],
    concurrency?: number,
  ): Handler {
    const { config, auth, gateway, edge, media, cache } = this.props;
    const handler = new Handler(this, id, this.props, {
      bundle,
      description: `Serves the routes of ${bundle}`,
      timeoutSeconds: TIMEOUT_SECONDS,
      memoryMb,
      concurrency,
      needs: [...needs, ...edge.proof],
      network: cache && needs.includes(cache.use) ? cache.network : undefined,
    });
    // CloudFront takes minutes to update. Until it has, no function may require its secret or give out signed URLs.
    for (const first of [edge.distribution, media.bucket.policy])
      if (first) handler.lambda.node.defaultChild?.node.addDependency(first);
    const integration = new HttpLambdaIntegration("Integration", handler.lambda, {
      scopePermissionToRoute: false,
    });

    // Each route is explicit: an authorized $default would also catch browsers' preflight requests.
    for (const [operation, route] of Object.entries<Route>(allRoutes)) {
      if (route.servedBy !== bundle) continue;
      const isOpen = route.access === "public" && !(route === routes.getTrending && config.privateTrending);
      const httpRoute = new HttpRoute(handler, operation, {
        httpApi: gateway.httpApi,
        routeKey: HttpRouteKey.with(route.path, HttpMethod[route.method]),
        integration,
        authorizer: isOpen ? undefined : auth.authorizer,
      });
      if (isOpen) exempt(httpRoute, { APIG4: "The route is public, and shows only what anyone may see." });
    }
    return handler;
  }
}
