import * as effect from "../../scripts/model/group-actions.ts";
import * as rule from "../../scripts/model/group-refusals.ts";
import { CLUB, SERVED } from "./model.ts";
import { erase, withBackgroundWork } from "./steps.ts";

// Steps in the club, which is the scene's group. The API decides these on source records, so they are `exact`.

const inClub = (by, send, apply, refusal) => ({
  by,
  bars: true,
  exact: true,
  holdsAtOnce: true,
  send,
  apply: (model, request) => apply(model, model.club, request),
  refusal: (model) => refusal(model, by, model.club),
});

/** Without a name, it takes the label of its request. */
export const createGroup = (by, name) => ({
  by,
  async send(scene, { label }) {
    const answer = await scene.call(by, "createGroup", { body: { name: name ?? label, access: "open" } });
    if (name === CLUB) scene.clubId = answer.body?.group_id;
    return answer;
  },
  apply: (model, { label }) =>
    effect.createGroup(model, by, { id: name ?? label, name: name ?? label, access: "open" }),
});

/** `changeOf` makes the request's body from its label. */
export const updateGroup = (by, changeOf) =>
  inClub(
    by,
    (scene, { label }) => scene.call(by, "updateGroup", { body: changeOf(label) }),
    (model, club, { label }) => effect.updateGroup(model, club, changeOf(label)),
    (model, user, club) => rule.toUpdateGroup(model, user, club, changeOf("").access),
  );

export const setGroupAvatar = (by) =>
  inClub(
    by,
    (scene) => scene.withUpload(by, (id) => scene.call(by, "updateGroup", { body: { avatar_media_id: id } })),
    (model, club) => effect.updateGroup(model, club, { avatar_url: SERVED }),
    rule.toUpdateGroup,
  );

/** Of two deletions that overlap, both may be accepted. */
export const deleteGroup = (by) => ({
  ...inClub(by, (scene) => scene.call(by, "deleteGroup"), effect.deleteGroup, rule.toDeleteGroup),
  exact: false,
});

const ownRole = (operation, apply, refusal) => (by) =>
  inClub(
    by,
    (scene) => scene.call(by, operation),
    (model, club) => apply(model, by, club),
    refusal,
  );

export const join = ownRole("joinGroup", effect.join, rule.toJoin);
export const leave = ownRole("leaveGroup", effect.leave, rule.toLeave);

/** An erased user is unknown to admins, who can only lift their ban. */
const toFindUser = (model, user) => (model.erased.has(user) ? "not_found" : undefined);

export const setRole = (by, user, role) =>
  inClub(
    by,
    (scene) => scene.call(by, "setGroupMember", { user, body: { role } }),
    (model, club) => effect.setRole(model, by, club, user, role),
    (model, admin, club) => rule.toSetRole(model, admin, club, user, role) ?? toFindUser(model, user),
  );

export const removeMember = (by, user) =>
  inClub(
    by,
    (scene) => scene.call(by, "removeGroupMember", { user }),
    (model, club) => effect.removeMember(model, club, user),
    (model, admin, club) =>
      rule.toRemoveMember(model, admin, club, user) ??
      (club.roles.get(user) === "banned" ? undefined : toFindUser(model, user)),
  );

/** An erasure reaches the user's groups in the background. */
export const eraseMember = (by) => withBackgroundWork(erase(by));
