import { FanfareError, type ProblemCode } from "../../client/src/index.ts";
import { limits } from "../../lambdas/contract/limits.ts";
import { counted, duration } from "./format.ts";

const SIGN_IN_AGAIN = "Your sign-in has ended.";
const NOT_ACCEPTED = "That was not accepted. Check what you entered.";
const SERVER_FAULT = "Something went wrong on the server. Try again in a moment.";
const NO_PUBLIC_READS =
  "This stack has no publicReads, so it shows nothing to people who are signed out. Start it with --set publicReads=true.";

const fieldNames: Readonly<Record<string, string>> = {
  text: "text",
  name: "name",
  handle: "handle",
  bio: "bio",
  description: "description",
  alt: "image's description",
  category: "category",
  city: "city",
  "geo.city": "city",
  country: "country",
  "geo.country": "country",
  comment: "comment",
  tag: "tag",
  q: "search",
  words: "list",
  muted_words: "list of muted words",
  content_warning: "content warning",
  "link.url": "link’s address",
  "link.title": "link’s title",
  "link.description": "link’s description",
  "poll.options": "poll’s options",
};

/** The API's `detail` is "field: cause". This makes a sentence of it, if the field is one that a user fills in. */
function aboutField({ message }: FanfareError): string | undefined {
  const [, field = "", line, cause] = message.match(/^([a-z_.]+?)(?:\.(\d+))?: ([^;]+)/) ?? [];
  if (!Object.hasOwn(fieldNames, field)) return undefined;
  return line ? `Entry ${Number(line) + 1} ${cause}.` : `The ${fieldNames[field]} ${cause}.`;
}

function aboutMedia({ message }: FanfareError): string {
  const cause = message.match(/ m_\S+ (.+)/)?.[1];
  return cause && !cause.includes("upload")
    ? `A file ${cause}. Choose another.`
    : "An upload has expired. Try again to send it anew.";
}

function aboutPace({ retryAfterSeconds = 0 }: FanfareError): string {
  if (retryAfterSeconds > 120)
    return `You have reached a limit. Try again in ${duration(retryAfterSeconds * 1000)}.`;
  return `You are going too fast. Try again in ${retryAfterSeconds ? counted(retryAfterSeconds, "second") : "a moment"}.`;
}

/** A code's several causes, each known by some words of the API's `detail`. */
function byCause(
  causes: Readonly<Record<string, string>>,
  otherwise: string,
): (error: FanfareError) => string {
  return ({ message }) => Object.entries(causes).find(([words]) => message.includes(words))?.[1] ?? otherwise;
}

const wording: Record<ProblemCode, string | ((error: FanfareError) => string)> = {
  invalid_request: (error) => aboutField(error) ?? NOT_ACCEPTED,
  malformed_json: NOT_ACCEPTED,
  invalid_cursor: "This list has changed since it was loaded.",
  invalid_media: aboutMedia,
  self_relation: "You cannot do that to your own account.",
  invalid_token: SIGN_IN_AGAIN,
  account_erased: "This account has been deleted. Signing in again starts an empty one.",
  forbidden: byCause(
    {
      reposted: "Only a public post can be reposted or quoted.",
      "quoted only in": "A secret group’s post can be quoted only in that group.",
      "only members": "Only the group’s members can do that.",
      "group's admins": "Only the group’s admins can do that.",
      "group's owners": "Only the group’s owners can do that.",
      "lower rank": "You can do that only to someone of a lower rank.",
      "not asked": "They are not in the group, and are no longer asking to join.",
      banned: "You are banned from this group.",
    },
    "You are not allowed to do that.",
  ),
  blocked: byCause(
    {
      thread:
        "You cannot do that while there is a block between you and the author of this post or its thread.",
      invited: "You cannot invite this account while one of you blocks the other.",
    },
    "You cannot follow this account while one of you blocks the other.",
  ),
  replies_closed: "The author has limited who can reply.",
  account_suspended: "Your account is suspended. You can read, but not write, until a moderator restores it.",
  not_found: "That is no longer there, or is hidden from you.",
  idempotency_conflict:
    "Your earlier try seems to have been posted after all. Edit that post, or send this again to post both.",
  handle_taken: "That handle is taken. Choose another.",
  limit_reached: byCause(
    {
      groups: `You can be in, or ask to join, at most ${limits.groups} groups. Leave one first.`,
      pin: "No more posts can be pinned. Unpin one first.",
    },
    "That list is full. Remove something from it first.",
  ),
  last_owner: "You are the group’s only owner. Make another member an owner first, or delete the group.",
  access_cannot_widen: "A group cannot be made more open than it is.",
  poll_is_fixed: "The text of a post with a poll cannot be changed.",
  poll_closed: "This poll has closed.",
  erasure_in_progress: "This account is still being deleted. Try again in a few seconds.",
  cursor_expired: "This ranking is over an hour old, and cannot go on.",
  body_too_large: "That is too long to send. Shorten it.",
  // Anything else is the reason that the owner's moderator wrote for the user.
  content_refused: (error) => aboutField(error) ?? error.message,
  rate_limited: aboutPace,
  not_enabled: "This stack was started without that feature.",
  internal_error: SERVER_FAULT,
  unavailable: "The server is busy. Try again in a moment.",
};

/** A refusal with no code comes from the gateway or the image store. */
function byStatus(error: FanfareError): string {
  if (error.status === 401) return SIGN_IN_AGAIN;
  // Those of `publicReads` are the only routes that a stack may lack.
  if (error.status === 404) return NO_PUBLIC_READS;
  if (error.status === 429) return aboutPace(error);
  return error.status >= 500 ? SERVER_FAULT : NOT_ACCEPTED;
}

/** What went wrong, in words for the user. */
export function messageOf(error: unknown): string {
  if (error instanceof FanfareError) {
    const words = (error.code && wording[error.code]) ?? byStatus;
    return typeof words === "string" ? words : words(error);
  }
  if (error instanceof TypeError) return "The local stack does not answer. Is it still running?";
  if (error instanceof RangeError) return "That name cannot be looked up.";
  if (!(error instanceof Error)) return String(error);
  return error.name === "TimeoutError" ? "The server took too long to answer." : error.message;
}

export function isMissing(error: unknown): boolean {
  return error instanceof FanfareError && error.status === 404;
}

/** What could help, if anything could. */
export function remedyFor(error: unknown): "sign in" | "retry" | undefined {
  if (error instanceof RangeError) return undefined;
  if (!(error instanceof FanfareError)) return "retry";
  if (error.status === 401) return "sign in";
  if (error.code === "not_enabled") return undefined;
  return error.status === 429 || error.status >= 500 ? "retry" : undefined;
}
