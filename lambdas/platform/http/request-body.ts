import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { z } from "zod";
import { limits } from "../../contract/limits.ts";
import { parseJson } from "../../contract/raw-json.ts";
import { echoedSchemasOf, type Route } from "../../contract/route.ts";
import { describeIssues, Problem } from "../errors.ts";
import type { Caller } from "./caller.ts";
import { unknownFields } from "./unknown-fields.ts";

const FIELDS_NAMED = 5;
const NAME_LENGTH = 100;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Some HTTP libraries cannot POST without a body, and send `{}` or `null`. */
const noFields = z.object({}, { error: "must be empty on this route" }).nullable();

function jsonOf(bytes: Buffer, maxBytes: number = limits.bodyBytes): unknown {
  if (bytes.length > maxBytes) throw new Problem("body_too_large", `body: must be at most ${maxBytes} bytes`);
  try {
    return parseJson(utf8.decode(bytes));
  } catch {
    throw new Problem("malformed_json", "body: must be JSON in UTF-8");
  }
}

function refuseFields(paths: readonly string[], cause: string): void {
  const named = paths.slice(0, FIELDS_NAMED).map((path) => `${path.slice(0, NAME_LENGTH)}: ${cause}`);
  if (named.length > 0) throw new Problem("invalid_request", named.join("; "));
}

/**
 * The request's body, validated against its route. An unknown field is refused, not ignored, because its sender may
 * rely on it: a misspelt setting must not publish a post.
 */
export function checkedBodyOf(
  route: Route,
  { body = "", isBase64Encoded }: APIGatewayProxyEventV2,
  caller: Caller | undefined,
): unknown {
  if (route.method === "GET") return undefined;
  const bytes = Buffer.from(body, isBase64Encoded ? "base64" : "utf8");
  const isEmpty = (): boolean => bytes.toString().trim() === "";
  if (!route.body && isEmpty()) return undefined;

  const given = route.bodyIsOptional && isEmpty() ? null : jsonOf(bytes, route.bodyBytes);
  const json = route.bodyIsOptional ? (given ?? {}) : given;
  const schema = route.body ?? noFields;
  refuseFields(
    unknownFields(json, [schema, ...echoedSchemasOf(route)]),
    "is not a field that this route takes",
  );
  if (!caller?.isServer) {
    const reserved = (route.serverFields ?? []).filter((field) => (Object(json)[field] ?? null) !== null);
    refuseFields(reserved, "can be set only with the server role");
  }
  const result = schema.safeParse(json);
  if (result.error) throw new Problem("invalid_request", describeIssues(result.error, "body"));
  return route.body && result.data;
}
