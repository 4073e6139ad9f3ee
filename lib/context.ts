import { z } from "zod";
import { noSuchProp, propSchemas } from "./config.ts";
import type { FanfareStackProps } from "./fanfare-stack.ts";

/** The CDK's own context keys all contain punctuation. So a plain word must be a prop, and a typo can be reported. */
const PROP_NAME = /^\w+$/;

const schemas = new Map<string, z.ZodType>(Object.entries({ ...propSchemas, stackName: z.string() }));

function entriesOf(list: string): string[] {
  return list.split(",").flatMap((entry) => entry.trim() || []);
}

/** Parses an entry such as `images:3008`. */
function namedNumberOf(entry: string): [string, unknown] {
  const [name = "", ...value] = entry.split(":");
  return [name, fromText(z.number(), value.join(":"))];
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Text that does not fit the prop's type is left as it is, for the construct to refuse. */
function fromText(schema: z.ZodType, text: string): unknown {
  const { type, anyOf } = z.toJSONSchema(schema, { unrepresentable: "any" });
  if (anyOf?.some((each) => each.type === "object")) return fromJson(text);
  switch (type) {
    case "array":
      return entriesOf(text);
    case "object":
      return Object.fromEntries(entriesOf(text).map(namedNumberOf));
    case "boolean":
      return z.stringbool().safeParse(text).data ?? text;
    case "integer":
    case "number":
      return text.trim() && Number.isFinite(Number(text)) ? Number(text) : text;
    default:
      return text;
  }
}

/** Reads props from `-c name=value` flags, which are text, and from cdk.json, which is typed. */
export function propsFromContext(context: Record<string, unknown>): FanfareStackProps {
  return Object.fromEntries(
    Object.entries(context)
      .filter(([name]) => PROP_NAME.test(name))
      .map(([name, value]) => {
        const schema = schemas.get(name);
        if (!schema) throw new Error(noSuchProp(name));
        return [name, typeof value === "string" ? fromText(schema, value) : value];
      }),
  );
}
