import { z } from "zod";

export const problems = {
  invalid_request: { status: 400, title: "The request is not valid" },
  malformed_json: { status: 400, title: "The body is not JSON" },
  invalid_cursor: { status: 400, title: "The cursor is not valid" },
  invalid_media: { status: 400, title: "The file cannot be attached" },
  self_relation: { status: 400, title: "Users cannot follow, block or mute themselves" },
  invalid_token: { status: 401, title: "The token cannot be used" },
  account_erased: { status: 401, title: "The token is older than its account's erasure" },
  forbidden: { status: 403, title: "The caller may not do this" },
  blocked: { status: 403, title: "One of the two users has blocked the other" },
  replies_closed: { status: 403, title: "The thread's author has limited who may reply" },
  account_suspended: { status: 403, title: "The account is suspended" },
  not_found: { status: 404, title: "There is no such resource" },
  idempotency_conflict: { status: 409, title: "The idempotency key was used for another request" },
  handle_taken: { status: 409, title: "The handle belongs to another user" },
  limit_reached: { status: 409, title: "The account has reached a limit" },
  last_owner: { status: 409, title: "A group cannot be left without an owner" },
  access_cannot_widen: { status: 409, title: "A group's access can only be narrowed" },
  poll_is_fixed: { status: 409, title: "A poll and its post's text cannot be edited" },
  poll_closed: { status: 409, title: "The poll has closed" },
  erasure_in_progress: { status: 409, title: "The account is still being erased" },
  cursor_expired: { status: 410, title: "The cursor has expired" },
  body_too_large: { status: 413, title: "The body is too large" },
  content_refused: { status: 422, title: "The content is not allowed" },
  rate_limited: { status: 429, title: "Too many requests" },
  internal_error: { status: 500, title: "Something went wrong on the server" },
  not_enabled: { status: 501, title: "The stack was deployed without this feature" },
  unavailable: { status: 503, title: "The service is busy" },
} as const;

export type ProblemCode = keyof typeof problems;

export const problemDocument = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string(),
    detail: z.string(),
    request_id: z.string(),
  })
  .meta({ id: "Problem" });

export type ProblemDocument = z.output<typeof problemDocument>;
