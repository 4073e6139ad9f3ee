import { isAdmin, maySeeGroup } from "../../scripts/model/groups.ts";
import { Model } from "../../scripts/model/model.ts";
import { mayPushText } from "../../scripts/model/pushes.ts";
import { Relation } from "../../scripts/model/relation.ts";
import { maySee, maySeeProfile, SIGNED_OUT } from "../../scripts/model/visibility.ts";
import { textsOf } from "../../scripts/model/words.ts";
import { newImage } from "./content.ts";

// A world in which all that users write is made of secrets, each used once.

const SECRET = /secret\d+x|\/media\/[^"?\\]+/g;

let made = 0;
const secretNumbered = (n) => `secret${n}x`;
const newSecret = () => secretNumbered(made++);

export const secretsIn = (...values) => [...new Set(JSON.stringify(values).match(SECRET))].sort();

const sometimesAnImage = (world, { id }, alt) => (made % 3 === 0 ? newImage(world, id, alt) : undefined);

/** Notes what each viewer may have learnt by now, since what is sent in the background may date from any step. */
function noteWhatIsKnown(world) {
  const { model, known, pushable, privateSecrets } = world;
  for (const viewer of world.viewers) {
    for (const post of model.posts) if (maySee(model, viewer, post)) known.add(viewer, post);
    for (const group of model.groups) if (maySeeGroup(viewer, group)) known.add(viewer, group);
    const posts = model.posts.filter((post) => maySee(model, viewer, post) && mayPushText(model, post));
    for (const secret of secretsIn(secretsOfCards(model, viewer), secretsOfPosts(world, posts)))
      pushable.add(viewer, secret);
    for (const secret of secretsIn(model.preferences.get(viewer), model.devices.from(viewer)))
      privateSecrets.add(viewer, secret);
  }
}

export function newSecretWorld(api, users) {
  const model = new Model();
  const kept = (list, value) => list[list.push(value) - 1];
  const first = made;
  const world = {
    api,
    model,
    users,
    viewers: [...users.map(({ id }) => id), SIGNED_OUT],
    /** Every post has the first, so that one list has them all. */
    tags: [`story${made++}`],
    handles: [],
    /** The handle that new texts mention. */
    mention: undefined,
    /** From each viewer to the posts and groups that they have been allowed to see at some time. */
    known: new Relation(),
    /** From each user to the secrets that a push to them could hold at some time. */
    pushable: new Relation(),
    /** From each user to the secrets that have been in their preferences, and to the tokens that have been theirs. */
    privateSecrets: new Relation(),
    addresses: new Relation(),
    afterStep: () => noteWhatIsKnown(world),
    allSecrets: () => Array.from({ length: made - first }, (_, n) => secretNumbered(first + n)),
    newWord: newSecret,
    newContent: async (user) => ({
      text: `#${kept(world.tags, newSecret())} ${newSecret()} #${world.tags[0]} @${world.mention}`,
      custom: { [newSecret()]: [newSecret()] },
      media_ids: [(await sometimesAnImage(world, user, newSecret())) ?? []].flat(),
    }),
    async newProfile(user) {
      world.mention = kept(world.handles, `handle${made}`);
      return {
        name: newSecret(),
        handle: world.mention,
        bio: newSecret(),
        custom: { note: newSecret() },
        avatar_media_id: (await sometimesAnImage(world, user)) ?? null,
      };
    },
    newGroupDetails: async (user) => ({
      name: newSecret(),
      description: `${newSecret()} ${newSecret()}`,
      custom: { note: newSecret() },
      avatar_media_id: (await sometimesAnImage(world, user)) ?? null,
    }),
  };
  return world;
}

export const mediaIdsOf = ({ media = [], link }) =>
  [...media, link?.image].flatMap((each) => each?.media_id ?? []);

/** Those that the posts' authors wrote. */
export const secretsWrittenIn = (posts) =>
  secretsIn(posts.map((post) => [textsOf(post), post.link?.url, post.custom, post.geo, post.category]));

export const secretsOfPosts = ({ addresses }, posts) =>
  secretsIn(
    secretsWrittenIn(posts),
    posts.flatMap(mediaIdsOf).map((id) => addresses.from(id)),
  );

/** All that the model lets the viewer read. No route tells a device's token, even to its owner. */
export function secretsFor(world, viewer) {
  const { model } = world;
  return secretsIn(
    secretsOfCards(model, viewer),
    secretsOfPosts(
      world,
      model.posts.filter((post) => maySee(model, viewer, post)),
    ),
    model.preferences.get(viewer),
  );
}

/** Those of the profiles and groups that the viewer may read. */
function secretsOfCards(model, viewer) {
  const profiles = [...model.profiles].map(([user, { name, avatar_url, ...rest }]) => {
    if (model.suspended.has(user)) return [];
    if (maySeeProfile(model, viewer, user)) return [name, avatar_url, rest];
    // The viewer's own lists of blocks and mutes keep the card of someone who has blocked them.
    const isListed = model.blocks.has(viewer, user) || model.mutes.has(viewer, user);
    return isListed || isOverseen(model, viewer, user) ? [name, avatar_url] : [];
  });
  const groups = model.groups.filter((group) => maySeeGroup(viewer, group));
  return secretsIn(
    profiles,
    groups.map(({ name, description, custom, avatar_url }) => [name, description, custom, avatar_url]),
  );
}

/** Whether the viewer, as an admin, finds the user's card in a group's lists whatever the blocks. */
function isOverseen(model, viewer, user) {
  const isInGroup = (group) =>
    group.roles.has(user) ||
    model.groupPosts.from(group).some((post) => post.author === user && !post.deleted);
  return model.groups.some((group) => isAdmin(group, viewer) && isInGroup(group));
}
