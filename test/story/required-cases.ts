const SETTINGS = [
  "visibility public; visibility followers; visibility mentioned; visibility self",
  "reply_policy everyone; reply_policy following; reply_policy mentioned; reply_policy nobody",
].join("; ");
const GROUPS = "open group; closed group; secret group";

/** By action: the kinds of success, and then the codes of refusals. */
const AUDIENCES = {
  post: `${SETTINGS}; ${GROUPS}; forbidden; not_found; invalid_request`,
  submit: `${SETTINGS}; ${GROUPS}; forbidden; not_found; invalid_request`,
  change: `${SETTINGS}; invalid_request`,
  edit: "mentions that matter; in a group; forbidden",
  reply: `public; followers; mentioned; ${GROUPS}; reply_policy following; reply_policy mentioned; replies_closed; forbidden; blocked; not_found; invalid_request`,
  "submit a reply": "own thread; replies_closed; not_found",
  quote: "in its group; forbidden; not_found",
  repost: "own; another's, open group; forbidden; not_found",
  like: "closed group; not_found",
  delete: "own; as an admin; as a former member; forbidden",
  hide: "in a group",
  "create a group": "open; closed; secret",
  "update a group":
    "details; open to closed; open to secret; closed to secret; access_cannot_widen; forbidden; not_found",
  "delete a group": "by an owner; forbidden",
  join: "open; closed; invited; forbidden; not_found",
  leave: "owner; admin; member; requested; invited; last_owner",
  admit: "none to invited; requested to member; requested to invited; forbidden; not_found",
  rank: "member to admin; member to owner; admin to owner; admin to member; owner to admin; owner to member; forbidden; last_owner",
  ban: "none to banned; member to banned; forbidden",
  remove: "member; requested; invited; banned; forbidden",
  "erase a last owner": "heir; no heir",
  signed_in_only: "true; false",
  "a group goes": "from push to pull; from pull to push",
  read: "at once after a removal",
};

const POLLS = "a poll for an hour; a poll of several choices";
const MARKED = "a post; a reply; a repost; not_found";

const FEATURES = {
  post: `a content warning; a link; a link with an image; images; a video; a place and a category; ${POLLS}`,
  submit: `a content warning; a link; ${POLLS}`,
  edit: "add an image; remove media; alt; set a warning; remove a warning; set a link; remove a link; set a place and a category; remove a place and a category",
  bookmark: `${MARKED}; again`,
  unbookmark: "visible",
  pin: "to a profile; to a group; again; forbidden; not_found",
  "fill the pins": "of a profile; of a group",
  unpin: "visible; forbidden",
  react: "a first like; another kind; the same; another spelling; invalid_request; not_found",
  vote: "a first vote; in place of another; several choices; invalid_request; not_found",
  "withdraw a vote": "visible",
  "a poll": "keeps its text, and after the close its votes",
  dismiss: MARKED,
  undismiss: "visible",
  "mute a thread": MARKED,
  "unmute a thread": "visible",
  undo: "every mark on a post that is out of sight",
  "mute a word":
    "text; a content warning; a poll; a link's title; a link's description; alt; an original; a hidden original; a notification's post; one's own; part of a word",
  "turn off": "notifications; push",
  "turn on": "notifications; push",
  "register a device": "new; own; another's",
  "remove a device": "own; another's",
  server_custom: "set",
  push: "like; reply; mention; follow; a public post's text; no text of a post with a warning; no text of a post that is not public",
  "before a push":
    "nothing; push is turned off; the type is turned off; the actor is muted; the actor blocks; the thread is muted; a word is muted; the post is deleted; the post gets a warning; the post is narrowed; a device changes hands; a device is removed; a device too many",
  "for you": "similar_likes; follows; popular; new before served; an author's share of a page",
  "for you leaves out":
    "not public; blocked; a reply; a muted author; a muted word; own; liked; reposted; dismissed",
  explore: "a post; by country; by category; signed out; an author's share of a page",
  "explore leaves out": "not public; blocked; a reply; a muted author; a muted word; one account's doing",
  "in mid-scroll":
    "a block; a mute; a muted word; a narrowing; a deletion; a move; a dismissal; a like; a repost",
  read: "two levels of replies",
};

const namesIn = (cases) =>
  Object.entries(cases).flatMap(([verb, kinds]) => kinds.split("; ").map((kind) => `${verb}: ${kind}`));

/** What the model test's two kinds of fixed story must reach. */
export const AUDIENCE_CASES = namesIn(AUDIENCES);
export const FEATURE_CASES = namesIn(FEATURES);
