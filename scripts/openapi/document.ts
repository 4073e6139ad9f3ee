import { STATUS_CODES } from "node:http";
import type { z } from "zod";
import { allRoutes } from "../../lambdas/contract/all-routes.ts";
import type { ProblemCode } from "../../lambdas/contract/problems.ts";
import { ACT_AS_HEADER } from "../../lambdas/contract/roles.ts";
import { type ApiFunction, echoedSchemasOf, type Route } from "../../lambdas/contract/route.ts";
import { notificationRoutes } from "../../lambdas/contract/routes/notifications.ts";
import { htmlPage } from "../../lambdas/contract/routes/public.ts";
import {
  failureResponsesOf,
  mayNeedToken,
  problemCodesOf,
  problemCodeTable,
  type Response,
  type ResponseReference,
  sharedFailureResponses,
} from "./failures.ts";
import { type JsonSchema, namedSchemas, parameterSchema, referenceTo, withOpenEnums } from "./schemas.ts";

interface Operation {
  readonly responses: Record<string, Response | ResponseReference>;
  readonly "x-problem-codes": ProblemCode[];
  readonly [field: string]: unknown;
}

export interface OpenApiDocument {
  readonly paths: Record<string, Record<string, Operation>>;
  readonly components: {
    readonly schemas: Record<string, JsonSchema>;
    readonly responses: Record<string, Response>;
    readonly securitySchemes: object;
  };
  readonly [field: string]: unknown;
}

/** A generated client has a class for each tag. */
const tags: Record<ApiFunction | "notifications", { name: string; description: string }> = {
  "posts-api": { name: "Posts", description: "Posts, threads, reactions, images, timelines and reports." },
  "people-api": { name: "People", description: "Profiles, search, follows, blocks and mutes." },
  "groups-api": { name: "Groups", description: "Groups, their members and their posts." },
  notifications: { name: "Notifications", description: "Notifications and the count of unread ones." },
  "feed-api": { name: "Feed", description: "The home feed, live updates and the reading position." },
  "trends-api": { name: "Trends", description: "Trending hashtags by window, place and category." },
  "public-api": { name: "Public", description: "Reading with no token. These need the prop `publicReads`." },
  "admin-api": { name: "Admin", description: "Moderation. These need the `admin` group or scope." },
  "health-api": { name: "Health", description: "Whether the API is up." },
};

const UNKNOWN_FIELDS =
  "A request's body may have only the fields that its operation takes, at any depth but inside `custom`, and none " +
  "if the operation has no body. A `PUT` or `PATCH` also accepts, and ignores, the fields that it returns. " +
  "Answers may gain fields, so ignore those that you do not know.";

const cacheHeaders: Response["headers"] = {
  ETag: { description: "Send it back as If-None-Match.", schema: { type: "string" } },
  "Last-Modified": {
    description: "For caches. A request with If-Modified-Since is answered in full.",
    schema: { type: "string" },
  },
  "Cache-Control": { description: "How long the answer stays fresh.", schema: { type: "string" } },
};

function parametersOf(fields: z.ZodObject | undefined, place: "path" | "query" | "header"): object[] {
  return Object.entries<z.ZodType>(fields?.shape ?? {}).map(([name, field]) => {
    const { description, ...schema } = parameterSchema(field);
    return { name, in: place, description, required: !field.safeParse(undefined).success, schema };
  });
}

function json(schema: z.ZodType): Response["content"] {
  return { "application/json": { schema: referenceTo(schema) } };
}

function contentOf(schema: z.ZodType): Response["content"] {
  return schema === htmlPage ? { "text/html": { schema: { type: "string" } } } : json(schema);
}

function declaredResponsesOf(route: Route): Record<string, Response> {
  return Object.fromEntries(
    Object.entries(route.responses).map(([status, schema]) => [
      status,
      {
        description: STATUS_CODES[status] ?? status,
        headers: 304 in route.responses ? cacheHeaders : undefined,
        content: schema ? contentOf(schema) : undefined,
      },
    ]),
  );
}

/** Any one of these will do. */
function securityOf(route: Route): object[] {
  return [
    ...(route.access === "public" ? [{}] : []),
    ...(mayNeedToken(route) ? [{ bearer: [] }] : []),
    ...(route.access === "user" ? [{ bearer: [], actAs: [] }] : []),
  ];
}

function bodyRuleOf(route: Route): string {
  const echoed = echoedSchemasOf(route).map((schema) => `\`${schema.meta()?.id}\``);
  const ignored = echoed.length > 0 ? `The other fields of ${echoed.join(" and ")} are ignored. ` : "";
  return `${ignored}Any other field is refused with \`invalid_request\`.`;
}

function operationOf(operationId: string, route: Route): Operation {
  const parameters = [
    ...parametersOf(route.params, "path"),
    ...parametersOf(route.query, "query"),
    ...parametersOf(route.headers, "header"),
  ];
  return {
    operationId,
    summary: route.summary,
    tags: [tags[operationId in notificationRoutes ? "notifications" : route.servedBy].name],
    security: securityOf(route),
    parameters: parameters.length > 0 ? parameters : undefined,
    requestBody: route.body && {
      description: bodyRuleOf(route),
      required: !route.bodyIsOptional,
      content: json(route.body),
    },
    responses: { ...failureResponsesOf(route), ...declaredResponsesOf(route) },
    "x-problem-codes": problemCodesOf(route),
  };
}

/** Only a request's enums stay closed: a generated enum would fail to decode a value added to an answer. */
function bodySchemas(): Record<string, JsonSchema> {
  const requests = new Set(Object.values<Route>(allRoutes).map((route) => route.body?.meta()?.id));
  return Object.fromEntries(
    Object.entries(namedSchemas()).map(([name, schema]) => [
      name,
      requests.has(name) ? schema : withOpenEnums(schema),
    ]),
  );
}

/** The API as OpenAPI 3.1, from the very routes and schemas that the handlers validate with. */
export function openApiDocument(): OpenApiDocument {
  const paths: OpenApiDocument["paths"] = {};
  for (const [operationId, route] of Object.entries<Route>(allRoutes)) {
    paths[route.path] = {
      ...paths[route.path],
      [route.method.toLowerCase()]: operationOf(operationId, route),
    };
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Fanfare",
      version: "1",
      description: `Home feeds and trending hashtags. Errors are RFC 9457 problem documents.\n\n${UNKNOWN_FIELDS}\n\n${problemCodeTable()}`,
      license: { name: "MIT", identifier: "MIT" },
    },
    servers: [
      { url: "/", description: "The stack's Url output, or the address that `fanfare start` prints." },
    ],
    tags: Object.values(tags),
    paths,
    components: {
      schemas: bodySchemas(),
      responses: sharedFailureResponses(),
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer", bearerFormat: "JWT", description: "An access token." },
        actAs: {
          type: "apiKey",
          in: "header",
          name: ACT_AS_HEADER,
          description:
            "With a token of the `server` group or scope: the percent-encoded id of the user to act as.",
        },
      },
    },
  };
}
