import { everydayActions } from "./actions.ts";
import { extras, polls } from "./content.ts";
import { EDITS, editContent } from "./content-actions.ts";
import { createGroup, join, removeMember, setRole, updateGroup } from "./group-actions.ts";
import { bookmark, dismiss, muteThread, pin, vote } from "./mark-actions.ts";
import { edit, like, publish, repost, VISIBILITIES } from "./post-actions.ts";
import {
  muteWord,
  registerDevice,
  removeDevice,
  setPreferences,
  setServerCustom,
} from "./preference-actions.ts";

// A fixed story with one of each audience, which a short random one may lack.

/** Returns a function that takes one step of a story in the world, as `play` does. */
const stepsIn =
  (world) =>
  async (action, ...args) => {
    world.model.now++;
    const result = await action(world, ...args);
    world.afterStep();
    return result;
  };

const mention = (world, user) => Object.assign(world, { mention: world.model.profiles.get(user.id).handle });

/** Every text that a post can have. */
async function allExtras(world, user) {
  const kinds = ["a content warning", "a link with an image", "a video", "a place and a category"];
  const fields = polls["a poll of several choices"](world);
  for (const kind of kinds) Object.assign(fields, await extras[kind](world, user));
  return fields;
}

/** Puts the post into For You and explore, and into the fans' own lists. */
async function admire(step, post, fans) {
  for (const { id } of fans) {
    await step(like, id, post);
    await step(bookmark, id, post);
    if (post.poll) await step(vote, id, post, [0]);
  }
}

/** Gives each user something private of every kind. The guest takes over a token of the outsider's. */
async function setPrivateThings(world, step) {
  const [, , guest, outsider] = world.users;
  for (const { id } of world.users) {
    await step(muteWord, id, world.newWord());
    await step(setPreferences, id, { custom: { [world.newWord()]: world.newWord() } });
    await step(registerDevice, id);
  }
  const [shared, lost] = [world.newWord(), world.newWord()];
  for (const token of [shared, lost]) await step(registerDevice, outsider.id, token);
  await step(registerDevice, guest.id, shared);
  await step(removeDevice, outsider.id, lost);
}

/** The outsider is mentioned in every post. They follow the host, were removed from a group, and never knew of another. */
export async function setScene(world) {
  const step = stepsIn(world);
  const [host, insider, guest, outsider] = world.users;
  mention(world, outsider);
  for (const follower of [insider, outsider]) await step(everydayActions.follow[1], follower, host);
  await step(everydayActions.follow[1], host, insider);
  await step(everydayActions.toggleSignedInOnly[1], guest);
  for (const user of [host, guest]) await step(setServerCustom, user);
  await setPrivateThings(world, step);

  const rich = { extras: allExtras };
  for (const visibility of VISIBILITIES) {
    const root = await step(publish, insider.id, { visibility, ...(visibility === "mentioned" && rich) });
    const replier = { public: guest, followers: host, mentioned: outsider, self: insider }[visibility];
    await step(publish, insider.id, { replyTo: await step(publish, replier.id, { replyTo: root }) });
    await step(pin, insider.id, root);
  }
  const [popular, regretted] = [await step(publish, host.id, rich), await step(publish, host.id, rich)];
  for (const post of [popular, regretted]) await admire(step, post, [insider, guest]);
  await admire(step, await step(publish, guest.id), [host, insider]);
  for (const kind of ["alt", "set a link", "set a warning", "remove media", "add an image"])
    await step(editContent, popular, EDITS[kind][1]);
  for (const mark of [bookmark, dismiss, muteThread]) await step(mark, outsider.id, regretted);
  await step(pin, host.id, regretted);
  await step(publish, insider.id, { replyTo: regretted });
  await step(publish, guest.id, { quoteOf: regretted });
  await step(edit, regretted, { visibility: "self" });

  const open = await step(createGroup, guest.id, "open");
  const closed = await step(createGroup, host.id, "open");
  const secret = await step(createGroup, host.id, "secret");
  for (const user of [insider, guest]) await step(setRole, host.id, secret, user.id, "invited");
  for (const group of [open, closed, secret]) {
    for (const { id } of group === secret ? [insider] : [host, insider, outsider])
      await step(join, id, group);
    const root = await step(publish, insider.id, { group, ...(group === closed && rich) });
    await step(publish, host.id, { replyTo: root });
    await admire(step, root, group === secret ? [host] : [host, outsider]);
    await step(pin, group === open ? guest.id : host.id, root);
  }
  await step(repost, host.id, await step(publish, host.id, { group: secret }));
  await step(publish, guest.id, { group: open });
  await step(publish, outsider.id, { group: closed });
  await step(updateGroup, host.id, closed, "closed");
  await step(removeMember, host.id, closed, outsider.id);
  await step(join, guest.id, closed);
  await host.succeed("setMarker", { body: { post_id: regretted.id } });
  await outsider.succeed("createReport", { body: { group_id: open.id, reason: "spam" } });
  return { host, insider, outsider, groups: [closed, secret] };
}

/** An author changes mode only with a post. */
export const postOpenly = (world, { host }) => stepsIn(world)(publish, host.id);

/** The host, whom the outsider follows, and the insider write in each way that the outsider may not see. */
export async function postBehindBack(world, { host, insider, outsider, groups }) {
  const step = stepsIn(world);
  mention(world, insider);
  await step(publish, host.id, { visibility: "mentioned" });
  mention(world, outsider);
  await step(repost, host.id, await step(publish, host.id, { visibility: "self" }));
  const root = await step(publish, insider.id, { visibility: "followers" });
  await step(publish, host.id, { replyTo: root });
  for (const group of groups) await step(repost, host.id, await step(publish, host.id, { group }));
}
