import type { APIGatewayProxyEventV2WithJWTAuthorizer } from "aws-lambda";
import type { z } from "zod";
import { userKeyOf } from "../../contract/ids.ts";
import { ACT_AS_HEADER } from "../../contract/roles.ts";
import type { Route } from "../../contract/route.ts";
import type { Context } from "../context.ts";
import { describeIssues, Problem } from "../errors.ts";
import { withinQuota } from "../quotas/quota.ts";
import { logger } from "../telemetry.ts";
import { type Caller, callerOf } from "./caller.ts";
import { checkedBodyOf } from "./request-body.ts";
import { type Sender, senderOf } from "./sender.ts";

export type HttpEvent = APIGatewayProxyEventV2WithJWTAuthorizer;

type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

export interface Request<R extends Route> {
  readonly params: Parsed<R["params"]>;
  readonly query: Parsed<R["query"]>;
  readonly headers: Parsed<R["headers"]>;
  readonly body: Parsed<R["body"]>;
  readonly caller: R["access"] extends "public" ? undefined : Caller;
  readonly sender: R["access"] extends "public" ? Sender : undefined;
  readonly now: number;
}

type ReplyWith<Status, Schema> = {
  readonly status: Status;
  readonly headers?: Record<string, string>;
} & (Schema extends z.ZodType ? { readonly body: z.output<Schema> } : { readonly body?: undefined });

/** One of the route's declared statuses, with that status's body. */
export type Reply<R extends Route> = R extends { responses: infer Responses }
  ? { [Status in keyof Responses & number]: ReplyWith<Status, Responses[Status]> }[keyof Responses & number]
  : never;

export interface AnyReply {
  readonly status: number;
  readonly headers?: Record<string, string>;
  readonly body?: unknown;
}

/** A problem whose answer has headers of its own. */
export class ProblemWithHeaders extends Problem {
  constructor(
    { code, message }: Problem,
    readonly headers: Record<string, string>,
  ) {
    super(code, message);
  }
}

export interface Endpoint<Ctx = Context> {
  readonly route: Route;
  readonly serve: (ctx: Ctx, event: HttpEvent) => Promise<AnyReply>;
}

function validated(schema: z.ZodType | undefined, input: unknown, part: string): unknown {
  const result = schema?.safeParse(input);
  if (result?.error) throw new Problem("invalid_request", describeIssues(result.error, part));
  return result?.data;
}

/** Undefined on a public route. */
function permittedCallerOf({ access }: Route, event: HttpEvent): Caller | undefined {
  if (access === "public") return undefined;
  const caller = callerOf(event);
  if (access === "admin" && !caller.isAdmin) {
    const cause = caller.actingServer
      ? `${ACT_AS_HEADER}: an operator's route cannot be called as a user`
      : "Authorization: this route needs the admin group or scope";
    throw new Problem("forbidden", cause);
  }
  if (caller.actingServer)
    logger.info("A server acted as a user", { server: caller.actingServer, user: caller.userId });
  return caller;
}

/**
 * Binds a route to the function that answers it, which gets only validated input from an authorized caller. The
 * request's cost is charged to the caller's quota, unless they are an operator or anonymous.
 */
export function endpoint<R extends Route, const Answer extends Reply<R>, Ctx = Context>(
  route: R,
  answer: (ctx: Ctx, request: Request<R>) => Promise<Answer>,
): Endpoint<Ctx> {
  return {
    route,
    async serve(ctx, event) {
      const caller = permittedCallerOf(route, event);
      const request = {
        caller,
        sender: caller ? undefined : senderOf(event),
        params: validated(route.params, event.pathParameters ?? {}, "path"),
        query: validated(route.query, event.queryStringParameters ?? {}, "query"),
        headers: validated(route.headers, event.headers, "headers"),
        body: checkedBodyOf(route, event, caller),
        now: Date.now(),
      };
      const reply = () => answer(ctx, request as Request<R>) as Promise<AnyReply>;
      if (!caller || route.access === "admin" || route.unmetered) return reply();
      const { limit, ids } = (request.query ?? {}) as { limit?: number; ids?: readonly string[] };
      const metered = {
        user: userKeyOf(caller.userId),
        isRead: route.method === "GET",
        items: limit ?? ids?.length,
        now: request.now,
      };
      return withinQuota(ctx as Context, metered, reply);
    },
  };
}
