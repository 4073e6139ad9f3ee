import { randomToken } from "./ids.ts";

// `custom` must come back as it went in. Parsed, 12345678901234567890 would lose digits and 1e400 become null,
// so it is carried as its own text from the request to the table and back.

/** A prefix for a raw value while it passes through JSON.stringify as a string. No user can guess it. */
const MARK = randomToken(16);
const MARKED_STRING = new RegExp(`"${MARK}([^"\\\\]*(?:\\\\.[^"\\\\]*)*)"`, "g");
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]:,]|[^\s{}[\]:,"]+/g;

/** A JSON object of the user's own. */
export type CustomData = Record<string, unknown>;

class RawJson {
  constructor(readonly text: string) {}

  toJSON(): string {
    return MARK + this.text;
  }
}

/** A value that `stringifyJson` writes as exactly this text. */
export function rawJson(text: string): CustomData {
  return new RawJson(text) as unknown as CustomData;
}

export function stringifyJson(value: unknown): string {
  return JSON.stringify(value).replace(MARKED_STRING, (_, escaped: string) => JSON.parse(`"${escaped}"`));
}

/** Each token of valid JSON, with the number of objects and arrays around it. */
function* tokensOf(json: string): Generator<{ token: string; depth: number }> {
  let depth = 0;
  for (const [token] of json.matchAll(TOKEN)) {
    if (token === "}" || token === "]") depth--;
    yield { token, depth };
    if (token === "{" || token === "[") depth++;
  }
}

export function depthOf(json: string): number {
  let deepest = 0;
  for (const { token, depth } of tokensOf(json))
    if (token === "{" || token === "[") deepest = Math.max(deepest, depth + 1);
  return deepest;
}

/** The text of one member of an object, less its spaces. Of two with one name it is the last, as in JSON.parse. */
export function memberText(json: string, name: string): string {
  let found = "";
  let member: string[] = [];
  for (const { token, depth } of tokensOf(json)) {
    if (depth > 1 || (depth === 1 && token !== ",")) member.push(token);
    else if (member[0] !== undefined) {
      if (JSON.parse(member[0]) === name) found = member.slice(2).join("");
      member = [];
    }
  }
  return found;
}

/** JSON.parse, but a top-level `custom` or `server_custom` that is not null is kept as its text. */
export function parseJson(json: string): unknown {
  const value = JSON.parse(json);
  for (const name of ["custom", "server_custom"])
    if ((value?.[name] ?? null) !== null) value[name] = rawJson(memberText(json, name));
  return value;
}
