import { unmarshall } from "@aws-sdk/util-dynamodb";

/** The kinds of row that a user keeps about a post, which hold its id. */
const MARKS = ["like", "repost", "vote", "bookmark", "bookmark-row", "dismissal", "thread-mute"];

const isAny = (item, fields) => fields.some((field) => field in item);

const isRecentOn = ({ countRecent = [], repostCountRecent = [] }, key) =>
  [...countRecent, ...repostCountRecent].some((entry) => entry.endsWith(key));

/** What may outlive the erasure of the user with this `key`, among all the `items` that are left. */
const MAY_STAY = [
  (item) => item.kind === "account" && !isAny(item, ["userId", "name", "handle", "avatar", "bio", "custom"]),
  (item) =>
    item.kind === "post" && item.deleted && !isAny(item, ["text", "custom", "author", "mentions", "sealed"]),
  (item) => item.pk.startsWith("claim#") && item.sk === "id",
  (item) => item.kind === "suspension",
  // The id of a reported post holds its author's key.
  (item, key) => item.kind === "report" && item.reporter?.key !== key && item.subject?.key !== key,
  (item) => item.pk.startsWith("count#") && !item.count,
  // Among these is the claim that holds a handle for its last owner.
  (item) => item.ttl !== undefined && item.kind !== "notification",
  // Others' blocks, mutes, marks, replies and quotes are theirs, and so is the far side of such a block.
  (item, key) => ["block", "mute", "post", ...MARKS].includes(item.kind) && !item.pk.endsWith(key),
  // A group's pin of a deleted post holds only its id.
  (item) => item.kind === "group-pins",
  (item, key) => item.sk.startsWith("blocker#") && item.pk.endsWith(key),
  // Another's read mark is a position, which holds the key of whoever caused that notification.
  (item, key) => item.kind === "read-mark" && !item.pk.endsWith(key),
  // What derives from those stays with them. It holds no more of the erased author than a key.
  (item, key) => ["member", "thread"].includes(item.kind) && !item.sk.includes(key),
  (item) => /^count#(likes|reposts|replies|votes)#/.test(item.pk),
  (item, key) => item.kind === "root-reply" && !item.sk.startsWith(key),
  // A ban outlasts an erasure.
  (item) => item.role === "banned" || item.pk.includes("#banned#"),
  // An erased reply keeps its place while the thread goes on under it.
  (item, _, items) => item.kind === "thread" && items.some(({ pk }) => pk.startsWith(`thread#${item.sk}#`)),
];

/** What may outlive a group, besides whatever a deleted post leaves. */
const MAY_OUTLIVE_GROUP = [
  (item) => ["group", "post"].includes(item.kind) && item.deleted && !isAny(item, ["name", "text", "sealed"]),
  (item) => item.ttl !== undefined,
  (item) => item.pk.startsWith("count#") && !item.count,
  // Marks and quotes from outside the group are their users'.
  (item) => ["member", ...MARKS].includes(item.kind) || /^count#(likes|reposts|votes)#/.test(item.pk),
  (item) => item.kind === "post" && item.pk.startsWith("user#"),
];

/** The core table's items and the bucket's objects whose text `names` something, unless they `mayStay`. */
function remainsOf(scene, what, names, mayStay) {
  const { tables, bucket } = scene.cloud;
  const items = tables
    .itemsOf("coreTable")
    .filter((item) => names(JSON.stringify(item)))
    .map((item) => unmarshall(item))
    .filter((item, _, all) => !mayStay(item, all))
    .map(({ pk, sk }) => ({ family: `${pk.split("#")[0]}#`, name: `${pk} ${sk}` }));
  const objects = [...bucket.keys].filter(names).map((name) => ({ family: `${name.split("/")[0]}/`, name }));
  return [...items, ...objects].map(({ family, name }) => ({
    kind: `${what} leaves ${family}`,
    detail: scene.anonymise(name),
  }));
}

function leftoversOfUser(scene, erased) {
  const [key, id] = [scene.keys[erased], scene.ids[erased]];
  const isMentionedBy = (item) => item.kind === "post" && JSON.stringify(item).includes(id);
  return remainsOf(
    scene,
    `erasing ${erased}`,
    (text) => text.includes(key) || text.includes(id),
    (item, all) =>
      !isRecentOn(item, key) && !isMentionedBy(item) && MAY_STAY.some((rule) => rule(item, key, all)),
  );
}

function leftoversOfClub(scene) {
  const key = scene.clubId.slice("g_".length);
  return remainsOf(
    scene,
    "deleting the group",
    (text) => text.includes(key),
    (item) => MAY_OUTLIVE_GROUP.some((rule) => rule(item)),
  );
}

/** What still names an erased user or a deleted group, as `{ kind, detail }`. */
export function leftoversOf(scene, { erased, club }) {
  return [
    ...[...erased].flatMap((role) => leftoversOfUser(scene, role)),
    ...(club?.deleted ? leftoversOfClub(scene) : []),
  ];
}
