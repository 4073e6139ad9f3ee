import { Problem } from "../../platform/errors.ts";

/** Why a file cannot be cleaned. `cause` is written to follow the file's name, as in "is not a JPEG". */
export function refusal(cause: string): Problem {
  return new Problem("invalid_media", cause);
}

export const NOT_AN_IMAGE = "is not a JPEG, PNG, WebP or GIF";
