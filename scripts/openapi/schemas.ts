import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const COMPONENTS = "#/components/schemas/";

export function referenceTo(schema: z.ZodType): JsonSchema {
  const name = schema.meta()?.id;
  if (!name) throw new Error("A body's schema needs a name: add .meta({ id })");
  return { $ref: COMPONENTS + name };
}

/** Drops what zod adds that says nothing to a client: safe-integer bounds, a format's pattern, string keys. */
function withoutNoise({ $schema, $id, propertyNames, ...schema }: JsonSchema): JsonSchema {
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.format) delete schema.pattern;
  return schema;
}

function orNull(schema: JsonSchema): JsonSchema {
  return { ...schema, type: [schema.type, "null"] } as unknown as JsonSchema;
}

/**
 * Apple's Swift generator drops a property that is a union with null, so null goes into the type instead.
 * A reference has no type of its own: it is noted in `nullable`, and its target takes the null.
 */
function simplified(schema: JsonSchema, nullable: Set<string>): JsonSchema {
  const { anyOf, ...simple } = withoutNoise(schema);
  if (anyOf) {
    const [value, other] = anyOf;
    if (!value || anyOf.length !== 2 || other?.type !== "null")
      throw new Error("Only null may be in a union");
    if (value.$ref) nullable.add(value.$ref);
    return { ...(value.$ref ? value : orNull(simplified(value, nullable))), ...simple };
  }
  if (simple.items) simple.items = simplified(simple.items as JsonSchema, nullable);
  if (typeof simple.additionalProperties === "object")
    simple.additionalProperties = simplified(simple.additionalProperties, nullable);
  if (simple.properties) {
    simple.properties = Object.fromEntries(
      Object.entries(simple.properties).map(([name, each]) => [
        name,
        simplified(each as JsonSchema, nullable),
      ]),
    );
  }
  return simple;
}

/** Every schema of the contract that has an id. None forbids other fields, since answers may gain some. */
export function namedSchemas(): Record<string, JsonSchema> {
  const { schemas } = z.toJSONSchema(z.globalRegistry, { io: "input", uri: (name) => COMPONENTS + name });
  const nullable = new Set<string>();
  return Object.fromEntries(
    Object.entries(schemas)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, schema]) => [name, simplified(schema, nullable)] as const)
      .map(([name, schema]) => [name, nullable.has(COMPONENTS + name) ? orNull(schema) : schema]),
  );
}

function opened({ enum: values, ...field }: JsonSchema): JsonSchema {
  if (!values) return field;
  const known = `One of ${values.map((value) => `\`${value}\``).join(", ")}. Later versions may add more.`;
  return { ...field, description: [field.description, known].filter(Boolean).join(" ") };
}

/** Makes each field that is an enum a plain string, whose description lists the values. */
export function withOpenEnums(schema: JsonSchema): JsonSchema {
  const fields = Object.entries(schema.properties ?? {});
  return {
    ...schema,
    properties: Object.fromEntries(fields.map(([name, field]) => [name, opened(field as JsonSchema)])),
  };
}

/** A parameter is text on the wire, so a number or a flag is described by what it is parsed into. */
export function parameterSchema(field: z.ZodType): JsonSchema {
  const parsed = z.toJSONSchema(field, { io: "output", unrepresentable: "any" });
  const sent = z.toJSONSchema(field, { io: "input" });
  return simplified(parsed.type === "boolean" ? parsed : sent, new Set());
}
