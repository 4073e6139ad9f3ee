import { createCipheriv, createDecipheriv, createHmac } from "node:crypto";
import type { z } from "zod";
import { digest } from "../../contract/ids.ts";
import { CURSOR_VERSION } from "../../contract/storage.ts";
import { env } from "../config.ts";
import { Problem } from "../errors.ts";

export interface CursorCodec<Position> {
  encode(position: Position): string;
  /** Like `encode`, but encrypted, for a position that the caller must not read, such as a hidden post's id. */
  seal(position: Position): string;
  decode(cursor: string): Position;
  /** Like `decode`, but only for a sealed cursor, where a position of the caller's own making could probe a list. */
  unseal(cursor: string): Position;
  /** Like `decode`, but returns undefined for an invalid cursor. */
  parse(cursor: string): Position | undefined;
}

/** The prefix of an encrypted position. No JSON in base64url begins with it. */
const SEALED = "_";

/** AES key wrap with padding (RFC 5649), which encrypts and authenticates a short value with no nonce. */
function crypt(create: typeof createCipheriv | typeof createDecipheriv, bytes: Buffer): Buffer {
  const key = createHmac("sha256", env("edgeSecret")).update("cursors").digest();
  const cipher = create("id-aes256-wrap-pad", key, Buffer.from("a65959a6", "hex"));
  return Buffer.concat([cipher.update(bytes), cipher.final()]);
}

const bytesOf = (position: unknown): Buffer => Buffer.from(JSON.stringify(position));

function unpack(text: string): unknown {
  try {
    const bytes = text.startsWith(SEALED)
      ? crypt(createDecipheriv, Buffer.from(text.slice(SEALED.length), "base64url"))
      : Buffer.from(text, "base64url");
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

/**
 * Cursors for one list, which `scope` names. A cursor holds a position and grants nothing, so it
 * needs no signature; the scope only tells a client that it has mixed two lists up.
 */
export function cursorCodec<Position>(
  schema: { safeParse(value: unknown): z.ZodSafeParseResult<Position> },
  scope: string,
  field = "cursor",
): CursorCodec<Position> {
  const prefix = `${CURSOR_VERSION}${digest(scope, 6)}`;
  const read = (cursor: string): z.ZodSafeParseResult<Position> | undefined =>
    cursor.startsWith(prefix) ? schema.safeParse(unpack(cursor.slice(prefix.length))) : undefined;
  function decode(cursor: string, start = prefix): Position {
    const position = cursor.startsWith(start) ? read(cursor) : undefined;
    if (!position?.success)
      throw new Problem("invalid_cursor", `${field}: was not issued for this list and this user`);
    return position.data;
  }
  return {
    parse: (cursor) => read(cursor)?.data,
    encode: (position) => prefix + bytesOf(position).toString("base64url"),
    seal: (position) => prefix + SEALED + crypt(createCipheriv, bytesOf(position)).toString("base64url"),
    decode: (cursor) => decode(cursor),
    unseal: (cursor) => decode(cursor, prefix + SEALED),
  };
}
