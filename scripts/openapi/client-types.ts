import { problems } from "../../lambdas/contract/problems.ts";
import { type JsonSchema, namedSchemas } from "./schemas.ts";

type Schemas = Record<string, JsonSchema>;

const HEADER = "// Written by `npm run openapi` from lambdas/contract. Do not edit.\n";

function kindsOf({ type }: JsonSchema): string[] {
  return [type ?? []].flat();
}

function nonNullTypeOf(schema: JsonSchema, schemas: Schemas): string {
  if (Object.keys(schema).length === 0) return "unknown";
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  const [kind] = kindsOf(schema);
  switch (kind) {
    case "string":
    case "boolean":
      return kind;
    case "number":
    case "integer":
      return "number";
    case "array":
      return `Array<${typeOf(schema.items as JsonSchema, schemas)}>`;
    case "object": {
      const values = schema.additionalProperties;
      return `Record<string, ${typeof values === "object" ? typeOf(values, schemas) : "unknown"}>`;
    }
    default:
      throw new Error(`No TypeScript type is known for ${JSON.stringify(schema)}`);
  }
}

/** In the document a named object carries its own null. Here the null stands where the object is used. */
function typeOf(schema: JsonSchema, schemas: Schemas): string {
  const name = schema.$ref?.split("/").at(-1);
  const isNullable = kindsOf((name && schemas[name]) || schema).includes("null");
  return (name ?? nonNullTypeOf(schema, schemas)) + (isNullable ? " | null" : "");
}

function commentOn({ description }: JsonSchema, indent = ""): string {
  return description ? `${indent}/** ${description} */\n` : "";
}

function declarationOf(name: string, schema: JsonSchema, schemas: Schemas): string {
  const fields = Object.entries((schema.properties ?? {}) as Schemas).map(([field, value]) => {
    const type = typeOf(value, schemas);
    const line = schema.required?.includes(field) ? `${field}: ${type}` : `${field}?: ${type} | undefined`;
    return `${commentOn(value, "  ")}  ${line};\n`;
  });
  return `${commentOn(schema)}export type ${name} = {\n${fields.join("")}};\n`;
}

/** The contract's bodies as plain TypeScript, so that the client's declarations need no other package. */
export function clientTypes(): string {
  const schemas = namedSchemas();
  const codes = Object.keys(problems).map((code) => `\n  | "${code}"`);
  return [
    HEADER,
    ...Object.entries(schemas).map(([name, schema]) => declarationOf(name, schema, schemas)),
    `export type ProblemCode =${codes.join("")};\n`,
  ].join("\n");
}
