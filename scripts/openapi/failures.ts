import { z } from "zod";
import { type ProblemCode, problemDocument, problems } from "../../lambdas/contract/problems.ts";
import type { Route } from "../../lambdas/contract/route.ts";
import { type JsonSchema, referenceTo } from "./schemas.ts";

export interface Response {
  readonly description: string;
  readonly headers?: Record<string, { description: string; schema: JsonSchema }>;
  readonly content?: Record<string, { schema: JsonSchema }>;
}

export interface ResponseReference {
  readonly $ref: string;
  readonly description: string;
}

type FailureStatus = (typeof problems)[ProblemCode]["status"];

const gatewayError = z.object({ message: z.string() }).meta({
  id: "GatewayError",
  description: "API Gateway's own answer to a request that no handler finished.",
});

const failures: Record<FailureStatus, { name: string; fromGateway?: string; mayRetry?: true }> = {
  400: { name: "BadRequest" },
  401: { name: "Unauthorized", fromGateway: "the token is missing, forged or expired" },
  403: { name: "Forbidden" },
  404: { name: "NotFound", fromGateway: "no route matches" },
  409: { name: "Conflict" },
  410: { name: "Gone" },
  413: { name: "ContentTooLarge", fromGateway: "the request is over its own size limit" },
  422: { name: "UnprocessableContent" },
  429: { name: "TooManyRequests", fromGateway: "the API as a whole is throttled", mayRetry: true },
  500: { name: "InternalError", fromGateway: "the function failed" },
  501: { name: "NotImplemented" },
  503: { name: "Unavailable", fromGateway: "the function is throttled or timed out", mayRetry: true },
};

const retryAfter = {
  "Retry-After": { description: "Seconds to wait before trying again.", schema: { type: "integer" } },
} as const;

/** A stack can put its trends behind the authorizer. */
export function mayNeedToken(route: Route): boolean {
  return route.access !== "public" || route.servedBy === "trends-api";
}

/** The route's own codes and those that its access and inputs imply, in the order of their statuses. */
export function problemCodesOf(route: Route): ProblemCode[] {
  const implied: [boolean, ProblemCode[]][] = [
    [true, ["forbidden", "internal_error", "unavailable"]],
    [
      route.access !== "public",
      ["invalid_request", "invalid_token", "account_erased", "erasure_in_progress"],
    ],
    [route.method !== "GET", ["account_suspended"]],
    [route.method !== "GET" || route.access === "user", ["rate_limited"]],
    [Boolean(route.params ?? route.query ?? route.headers ?? route.body), ["invalid_request"]],
    [route.method !== "GET", ["malformed_json", "body_too_large"]],
    [Boolean(route.query?.shape.cursor), ["invalid_cursor"]],
  ];
  const codes = [...implied.flatMap(([applies, each]) => (applies ? each : [])), ...(route.problems ?? [])];
  return (Object.keys(problems) as ProblemCode[]).filter((code) => codes.includes(code));
}

function gatewayStatusesOf(route: Route): number[] {
  return [429, 500, 503, ...(mayNeedToken(route) ? [401] : []), ...(route.params ? [404] : [])];
}

/** Each failing status of a route: a shared response, described by the codes that this route gives it. */
export function failureResponsesOf(route: Route): Record<string, ResponseReference> {
  const responses: Record<string, ResponseReference> = {};
  for (const [status, { name, fromGateway }] of Object.entries(failures)) {
    const codes = problemCodesOf(route).filter((code) => problems[code].status === Number(status));
    if (codes.length === 0 && !gatewayStatusesOf(route).includes(Number(status))) continue;
    responses[status] = {
      $ref: `#/components/responses/${name}`,
      description: codes.map((code) => `\`${code}\``).join(", ") || `From API Gateway: ${fromGateway}.`,
    };
  }
  return responses;
}

export function sharedFailureResponses(): Record<string, Response> {
  return Object.fromEntries(
    Object.values(failures).map(({ name, fromGateway, mayRetry }) => [
      name,
      {
        description: `A problem document${fromGateway ? `, or API Gateway's message if ${fromGateway}` : ""}.`,
        headers: mayRetry && retryAfter,
        content: {
          "application/problem+json": { schema: referenceTo(problemDocument) },
          ...(fromGateway && { "application/json": { schema: referenceTo(gatewayError) } }),
        },
      },
    ]),
  );
}

/** Codes are listed in prose, not as an enum: a generated enum would fail to decode a code added later. */
export function problemCodeTable(): string {
  const rows = Object.entries(problems).map(
    ([code, { status, title }]) => `| \`${code}\` | ${status} | ${title} |`,
  );
  return ["| code | status | meaning |", "| --- | --- | --- |", ...rows].join("\n");
}
