import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { allRoutes } from "../../lambdas/contract/all-routes.ts";
import { problems } from "../../lambdas/contract/problems.ts";
import { clientTypes } from "../../scripts/openapi/client-types.ts";
import { openApiDocument } from "../../scripts/openapi/document.ts";

const document = JSON.parse(JSON.stringify(openApiDocument()));
const operations = Object.values(document.paths).flatMap(Object.values);

function* objectsIn(value) {
  if (typeof value !== "object" || value === null) return;
  yield value;
  for (const child of Object.values(value)) yield* objectsIn(child);
}

describe("the OpenAPI document", () => {
  it("is committed as `npm run openapi` would write it", () => {
    const committed = readFileSync(new URL("../../docs/openapi.json", import.meta.url), "utf8");
    expect(JSON.parse(committed)).toEqual(document);
  });

  it("is what the client's types were written from", () => {
    expect(readFileSync(new URL("../../client/src/contract.ts", import.meta.url), "utf8")).toBe(
      clientTypes(),
    );
  });

  it("has every route, and every problem code on some route", () => {
    expect(operations.map((each) => each.operationId).sort()).toEqual(Object.keys(allRoutes).sort());
    expect(new Set(operations.flatMap((each) => each["x-problem-codes"]))).toEqual(
      new Set(Object.keys(problems)),
    );
  });

  it("has no union, and no object without a name, for generators to stumble on", () => {
    const named = new Set(Object.values(document.components.schemas));
    const awkward = [...objectsIn(document)].filter(
      (each) => each.anyOf || each.oneOf || each.allOf || (each.properties && !named.has(each)),
    );
    expect(awkward).toEqual([]);
  });

  it("has enums only in requests, so that a new value cannot break a generated decoder", () => {
    const { schemas } = document.components;
    const closed = Object.keys(schemas).filter((name) =>
      [...objectsIn(schemas[name])].some((each) => each.enum),
    );
    expect(closed).toEqual([
      "DeviceRegistration",
      "GroupUpdate",
      "NewGroup",
      "NewPost",
      "PostEdit",
      "RoleUpdate",
      "UploadRequest",
    ]);
    expect(schemas.Notification.properties.type.description).toContain("`follow_request`");
  });

  it("lets a reference be null through its target", () => {
    const { Post, Geo, UserCard } = document.components.schemas;
    expect(Post.properties.geo).toEqual({ $ref: "#/components/schemas/Geo" });
    expect([Geo.type, UserCard.type]).toEqual([["object", "null"], "object"]);
  });

  it("describes query parameters by their meaning, not as text", () => {
    const parameter = (name) => document.paths["/v1/feed"].get.parameters.find((each) => each.name === name);
    expect(parameter("limit")).toMatchObject({
      required: false,
      schema: { type: "integer", minimum: 1, maximum: 100, default: 20 },
    });
    expect(parameter("explain").schema).toEqual({ type: "boolean", default: false });
  });
});
