import fc from "fast-check";
import * as effect from "../../scripts/model/actions.ts";
import { isLastOwner } from "../../scripts/model/groups.ts";
import * as refusal from "../../scripts/model/refusals.ts";
import { catchUp, choose, countCase, write } from "./attempts.ts";
import { expectNotifications } from "./notifications.ts";
import { postActions } from "./post-actions.ts";

// Random stories of what users and operators do. Each action goes to the API and to the model, and checks the answer.
// A world is `{ api, model, newContent(user), newProfile(user) }`, and an action is `[weight, run(world, user, other, pick)]`.

export const asOperator = ({ api }, operation, request) =>
  api.call("operator", operation, { ...request, admin: true });

export function towardsUser(operation, apply, refuse = refusal.toRelate) {
  return async (world, user, other) => {
    if (/follow/i.test(operation)) await catchUp(world);
    const expected = refuse(world.model, user.id, other.id) ?? 204;
    if (await write(world, user.id, operation, { params: { user_id: other.id } }, expected))
      apply(world.model, user.id, other.id);
  };
}

/** The followee's say about one of their requests or followers, where there is any. */
function answer(operation, relation, apply) {
  const run = towardsUser(operation, apply);
  return (world, user, other, pick) => {
    const [from, to] = choose(world.model[relation].pairs(), pick) ?? [other.id, user.id];
    return from === to ? undefined : run(world, { id: to }, { id: from });
  };
}

/** Turns one of a profile's switches on or off. `members` names the model's set of those who have it on. */
function toggling(field, members, apply) {
  return async (world, user) => {
    const isOn = !world.model[members].has(user.id);
    if (!(await write(world, user.id, "updateMe", { body: { [field]: isOn } }, 200))) return;
    apply(world.model, user.id, isOn);
    countCase(world, `${field}: ${isOn}`);
    world.isLagging = true;
  };
}

export async function eraseAndReturn(world, user) {
  const { api, model } = world;
  const owned = model.groups.filter((group) => isLastOwner(group, user.id));
  await user.succeed("eraseMe");
  await api.drain();
  await user.me();
  effect.erase(model, user.id);
  effect.signIn(model, user.id);
  for (const { deleted } of owned) countCase(world, `erase a last owner: ${deleted ? "no heir" : "heir"}`);
}

export const everydayActions = {
  ...postActions,
  follow: [12, towardsUser("followUser", effect.follow, refusal.toFollow)],
  unfollow: [3, towardsUser("unfollowUser", effect.unfollow)],
  accept: [2, answer("acceptFollowRequest", "requests", effect.accept)],
  decline: [1, answer("declineFollowRequest", "requests", effect.decline)],
  removeFollower: [1, answer("removeFollower", "follows", effect.removeFollower)],
  block: [2, towardsUser("blockUser", effect.block)],
  unblock: [2, towardsUser("unblockUser", effect.unblock)],
  mute: [2, towardsUser("muteUser", effect.mute)],
  unmute: [2, towardsUser("unmuteUser", effect.unmute)],
  markRead: [
    3,
    async (world, user, _, pick) => {
      await world.api.drain();
      const { id, at } = choose(await expectNotifications(world, user), pick) ?? {};
      if (id && (await write(world, user.id, "markNotificationsRead", { body: { up_to: id } }, 204)))
        effect.markRead(world.model, user.id, at);
    },
  ],
  editProfile: [
    2,
    async (world, user) => {
      const body = await world.newProfile(user);
      const saved = await write(world, user.id, "updateMe", { body }, 200);
      if (!saved) return;
      const { avatar_url, avatar } = saved.body;
      effect.updateProfile(world.model, user.id, { ...body, avatar_url, avatar });
    },
  ],
  togglePrivacy: [4, toggling("private", "private", effect.setPrivate)],
  toggleSignedInOnly: [2, toggling("signed_in_only", "signedInOnly", effect.setSignedInOnly)],
  toggleSuspension: [
    2,
    async (world, user, _, pick) => {
      const [suspended] = world.model.suspended;
      const user_id = suspended && pick % 4 > 0 ? suspended : user.id;
      const restoring = world.model.suspended.delete(user_id);
      if (!restoring) world.model.suspended.add(user_id);
      await asOperator(world, restoring ? "restoreUser" : "suspendUser", { params: { user_id } });
      world.isLagging = true;
    },
  ],
  eraseAndReturn: [1, eraseAndReturn],
};

/** An arbitrary story of `length` steps among `users` people, of which the first are the actions named in `opening`. */
export function stories(actions, { users, length, opening = [] }) {
  const step = fc.record({
    action: fc.oneof(
      ...Object.entries(actions).map(([name, [weight]]) => ({ weight, arbitrary: fc.constant(name) })),
    ),
    user: fc.nat(users - 1),
    other: fc.nat(users - 1),
    pick: fc.nat(9999),
  });
  return fc
    .noBias(fc.array(step, { minLength: length, maxLength: length }))
    .map((steps) => steps.map((each, n) => ({ ...each, action: opening[n] ?? each.action })));
}

/** The same, but after its opening a story has each action exactly as often as its weight says, so it misses fewer cases. */
export function shuffledStories(actions, { users, opening }) {
  const names = Object.entries(actions).flatMap(([name, [weight]]) => Array(weight).fill(name));
  const length = opening.length + names.length;
  return fc
    .noBias(fc.shuffledSubarray(names, { minLength: names.length }))
    .chain((shuffled) => stories(actions, { users, length, opening: [...opening, ...shuffled] }));
}

/** After each step it calls the world's `afterStep`, if there is one. */
export async function play(actions, steps, world, users) {
  world.users = users;
  for (const { action, user, other, pick } of steps) {
    // The model needs only the order of the actions, and the API's clock may give two of them one time.
    world.model.now++;
    await actions[action][1](world, users[user], users[other], pick);
    world.afterStep?.();
  }
  await world.api.drain();
}
