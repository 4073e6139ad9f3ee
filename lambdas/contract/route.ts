import type { z } from "zod";
import type { ProblemCode } from "./problems.ts";

/** The API's functions, each named for its file under `lambdas/handlers`. */
export type ApiFunction =
  | "posts-api"
  | "public-api"
  | "people-api"
  | "groups-api"
  | "feed-api"
  | "trends-api"
  | "admin-api"
  | "health-api";

/** One route, as the construct deploys it, the handler validates it and the OpenAPI document describes it. */
export interface Route {
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  readonly path: string;
  readonly summary: string;
  readonly servedBy: ApiFunction;
  readonly access: "public" | "user" | "admin";
  /** Served even to a user who has spent their quota. */
  readonly unmetered?: true;
  readonly params?: z.ZodObject;
  readonly query?: z.ZodObject;
  /** By lower-case name. */
  readonly headers?: z.ZodObject;
  readonly body?: z.ZodType;
  /** Set if the body may be left out or null, which then stands for `{}`. */
  readonly bodyIsOptional?: true;
  /** Set if the body may be larger than the usual limit. */
  readonly bodyBytes?: number;
  /** Fields of the body that only a server may set. From anyone else they are refused, unless null. */
  readonly serverFields?: readonly string[];
  /** The schema of each successful status, or null where it has no body. */
  readonly responses: Readonly<Record<number, z.ZodType | null>>;
  /** For a PUT that returns nothing: the listed object that may be sent back to it. */
  readonly echoes?: z.ZodType;
  /** The codes particular to this route, beyond those that its access and inputs imply. */
  readonly problems?: readonly ProblemCode[];
}

export function routeKeyOf(route: Route): string {
  return `${route.method} ${route.path}`;
}

/**
 * The response schemas of a PUT or a PATCH. The request may include their fields, which are ignored, so that an app can
 * read an object, change it and send it back.
 */
export function echoedSchemasOf({ method, responses, echoes }: Route): z.ZodType[] {
  if (method !== "PUT" && method !== "PATCH") return [];
  return [...Object.values(responses), echoes].flatMap((schema) => schema ?? []);
}
