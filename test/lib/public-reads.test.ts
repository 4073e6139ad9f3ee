import { expect, it } from "vitest";
import { envNames } from "../../lambdas/contract/env.ts";
import { routeKeyOf } from "../../lambdas/contract/route.ts";
import { publicRoutes } from "../../lambdas/contract/routes/public.ts";
import { routes } from "../../lambdas/contract/routes.ts";
import { synth } from "./synth.ts";

const plain = synth();
const open = synth({
  publicReads: true,
  publicConcurrency: 7,
  privateTrending: true,
  webAclArn: "arn:aws:wafv2:us-east-1:111122223333:global/webacl/example/1",
});

const lambda = open.one("Lambda::Function", /ApiPublic/);
const edge = open.one("CloudFront::Distribution").DistributionConfig;

it("leaves no trace unless it is asked for", () => {
  expect(JSON.stringify(plain.json)).not.toMatch(
    /\/v1\/public|\/p\/|public-api|SignedOut|ReservedConcurrent/,
  );
});

it("sends its routes, and no other, to one function with no authorizer", () => {
  const served = open
    .all("ApiGatewayV2::Route")
    .filter(({ Properties }) => open.referred(Properties.Target).IntegrationUri.includes?.("ApiPublic"))
    .map(({ Properties }) => [Properties.RouteKey, Properties.AuthorizationType]);
  expect(served).toEqual(Object.values(publicRoutes).map((route) => [routeKeyOf(route), "NONE"]));
});

it("lets that function only read, within its own concurrency and behind the web ACL", () => {
  const grants = open.statementsOf(lambda).filter(({ Action }) => !Action[0].startsWith("logs:"));
  expect(grants.map(({ Action, Resource }) => [Resource, Action.toSorted()])).toEqual([
    ["<FanfareTablesCore.Arn>", ["dynamodb:BatchGetItem", "dynamodb:GetItem", "dynamodb:Query"]],
    ["<FanfareTablesFeed.Arn>", ["dynamodb:GetItem"]],
  ]);
  expect(lambda.ReservedConcurrentExecutions).toBe(7);
  expect(lambda.Environment.Variables).toHaveProperty(envNames.originSecret);
  expect(JSON.stringify(open.one("CloudWatch::Alarm", /SignedOutRefusals/))).toContain(
    "<FanfareApiPublicFunction>",
  );
});

it.each([
  ["/v1/public/*", ["limit", "cursor", "depth", "replies", "reposts", "country", "category"]],
  ["/p/*", undefined],
])("caches %s for at most 30 s by %j, and forwards no token or cookie", (path, parameters) => {
  const behaviour = edge.CacheBehaviors.find(({ PathPattern }) => PathPattern === path);
  const cache = open.referred(behaviour.CachePolicyId).CachePolicyConfig;
  const key = cache.ParametersInCacheKeyAndForwardedToOrigin;
  expect(behaviour.AllowedMethods).toEqual(["GET", "HEAD", "OPTIONS"]);
  expect(cache).toMatchObject({ MinTTL: 0, DefaultTTL: 0, MaxTTL: 30 });
  expect([key.QueryStringsConfig.QueryStrings, key.HeadersConfig.Headers, key.CookiesConfig]).toEqual([
    parameters,
    ["Origin"],
    { CookieBehavior: "none" },
  ]);
  expect(open.referred(behaviour.OriginRequestPolicyId).OriginRequestPolicyConfig).toMatchObject({
    CookiesConfig: { CookieBehavior: "none" },
    QueryStringsConfig: { QueryStringBehavior: "none" },
    HeadersConfig: {
      HeaderBehavior: "whitelist",
      Headers: [
        "Origin",
        "Access-Control-Request-Headers",
        "Access-Control-Request-Method",
        "cloudfront-viewer-address",
      ],
    },
  });
});

it("has no signed-in route under a cached path, and caches no other path of the API", () => {
  expect(edge.CacheBehaviors.map(({ PathPattern }) => PathPattern)).toEqual([
    "/media/*",
    "/signed/*",
    "/v1/public/*",
    "/p/*",
  ]);
  expect(edge.DefaultCacheBehavior.CachePolicyId).toBe(
    plain.one("CloudFront::Distribution").DistributionConfig.DefaultCacheBehavior.CachePolicyId,
  );
  expect(Object.values(routes).filter(({ path }) => /^\/(v1\/public|p)\/|^\/(v1\/)?\{/.test(path))).toEqual(
    [],
  );
});
