import { isMember } from "../../lambdas/groups/roles.ts";
import { copyFrom } from "../support/bus-subscriber.ts";

/** The members that a subscriber holds, if it keeps the highest version of each. */
function membersFrom(events) {
  const latest = new Map(
    events
      .filter(({ type }) => type.startsWith("member."))
      .map(({ detail }) => detail)
      .sort((a, b) => a.version - b.version)
      .map(({ user_id, group_id, role }) => [`${user_id} ${group_id}`, role]),
  );
  return [...latest].flatMap(([member, role]) => (role ? [`${member} ${role}`] : [])).sort();
}

/** Where a subscriber to the owner's bus would differ from the table, and any id that is stored for it too long. */
export function busDifferencesOf(scene) {
  const { cloud, ids, keys } = scene;
  const items = scene.storedItems();
  const idOf = (key) => ids[Object.keys(keys).find((role) => keys[role] === key)];
  const lastPart = (text) => text.split("#").at(-1);
  const standing = items.filter(
    ({ state, deleted }) => !deleted && state !== "ended" && state !== "requested",
  );
  const reference = {
    posts: standing
      .filter(({ kind }) => kind === "post")
      .map((post) => ({ ...post, ...post.sealed }))
      .map(({ sk, author, text = "" }) => `${sk} ${author.userId} ${text}`),
    likes: standing.filter(({ kind }) => kind === "like").map(({ pk, sk }) => `${idOf(lastPart(pk))} ${sk}`),
    follows: standing
      .filter(({ sk }) => sk.startsWith("follow#"))
      .map(({ pk, sk }) => `${idOf(lastPart(pk))} ${idOf(lastPart(sk))}`),
    suspended: standing.filter(({ suspended }) => suspended).map(({ key }) => idOf(key)),
    members: items
      .filter(({ kind, role }) => kind === "membership" && isMember(role))
      .map(({ pk, sk, role }) => `${idOf(lastPart(pk))} ${sk} ${role}`),
  };
  const { outbox } = cloud.events;
  const copies = [outbox, outbox.toReversed()].map((events) => ({
    ...copyFrom(events),
    members: membersFrom(events),
  }));
  const wrong = Object.keys(reference).filter((name) =>
    copies.some((copy) => `${copy[name]}` !== `${reference[name].sort()}`),
  );
  const keptIds = items.filter(
    (item) => item.state === "ended" && (item.likerId ?? item.followerId ?? item.followeeId),
  );
  return [
    ...wrong.map((name) => ({
      kind: `a subscriber has other ${name}`,
      detail: `${copies[0][name]} for ${reference[name]}`,
    })),
    ...keptIds.map(({ sk }) => ({ kind: "an ended row keeps an id", detail: sk })),
  ];
}
