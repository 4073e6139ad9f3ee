import { heirOf, isAdmin, isLastOwner, isMember, membersOf, roleOf, usersWithRole } from "./groups.ts";
import type { Activity, Group, Model, Role, User } from "./model.ts";
import { notify } from "./notifications.ts";

// What each action on a group does to the model, once the API has accepted it.

type Details = Omit<Group, "id" | "roles" | "causes" | "firstAt" | "deleted">;

export function createGroup(model: Model, owner: User, details: Details & Pick<Group, "id">): Group {
  const group: Group = { ...details, roles: new Map([[owner, "owner"]]) };
  model.groups.push(group);
  return group;
}

/** Going secret ends the requests that are waiting. */
export function updateGroup(model: Model, group: Group, change: Partial<Details>): void {
  Object.assign(group, change);
  if (group.access === "secret")
    for (const user of usersWithRole(group, "requested")) removeMember(model, group, user);
}

export function deleteGroup(model: Model, group: Group): void {
  group.deleted = true;
  for (const post of model.groupPosts.from(group)) post.deleted = true;
}

/** Starts a request, an invitation, a ban or a membership, in place of whatever the user had. */
function begin(model: Model, group: Group, user: User, role: Role): void {
  removeMember(model, group, user);
  group.roles.set(user, role);
}

/** Notifies `recipient` of how `user` came by their role, for as long as they keep it. */
function announce(
  model: Model,
  group: Group,
  user: User,
  recipient: User,
  news: Pick<Activity, "type" | "actor">,
): void {
  group.causes ??= [];
  group.causes.push({ ...news, user, recipient });
  const at = group.firstAt?.get(user)?.[news.type] ?? model.now;
  group.firstAt = (group.firstAt ?? new Map()).set(user, { ...group.firstAt?.get(user), [news.type]: at });
  notify(model, recipient, { ...news, group, at });
}

/** Joins, asks to, or takes up an invitation. */
export function join(model: Model, user: User, group: Group): void {
  const role = roleOf(group, user);
  if (role === "invited" || (!role && group.access === "open")) begin(model, group, user, "member");
  else if (!role && group.access === "closed") {
    begin(model, group, user, "requested");
    for (const admin of membersOf(group).filter((member) => isAdmin(group, member)))
      announce(model, group, user, admin, { type: "group_request", actor: user });
  }
}

/** Leaves, withdraws a request or declines an invitation. A ban stays. */
export function leave(model: Model, user: User, group: Group): void {
  if (roleOf(group, user) !== "banned") removeMember(model, group, user);
}

/** An admin accepts, invites or bans `user`, or changes their rank. */
export function setRole(model: Model, admin: User, group: Group, user: User, role: Role): void {
  const before = roleOf(group, user);
  if (role === before) return;
  if (role === "banned") begin(model, group, user, role);
  else if (isMember(group, user)) {
    if (role !== "invited") group.roles.set(user, role);
  } else {
    // Someone who has asked needs no invitation.
    const hasAsked = before === "requested";
    begin(model, group, user, hasAsked && role === "invited" ? "member" : role);
    announce(model, group, user, user, {
      type: hasAsked ? "group_accepted" : "group_invitation",
      actor: admin,
    });
  }
}

/** An admin removes a member, declines a request, takes back an invitation or lifts a ban. */
export function removeMember(_: Model, group: Group, user: User): void {
  group.roles.delete(user);
  group.causes = group.causes?.filter((cause) => cause.user !== user);
}

/** For a block: it ends the invitations that either has sent the other. */
export function endInvitations(model: Model, one: User, other: User): void {
  for (const group of model.groups) {
    for (const { type, actor, user } of group.causes ?? []) {
      const isBetween = (actor === one && user === other) || (actor === other && user === one);
      if (type === "group_invitation" && isBetween) removeMember(model, group, user);
    }
  }
}

/** For an erasure. A group with nobody left is deleted. */
export function leaveAllGroups(model: Model, user: User): void {
  for (const group of model.groups) {
    if (isLastOwner(group, user)) {
      const heir = heirOf(model, group);
      if (heir) group.roles.set(heir, "owner");
      else deleteGroup(model, group);
    }
    leave(model, user, group);
    group.firstAt?.delete(user);
  }
}
