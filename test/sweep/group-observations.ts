import { shownGroup } from "../../scripts/model/answers.ts";
import { toListMembers } from "../../scripts/model/group-refusals.ts";
import { maySeeGroup, roleOf } from "../../scripts/model/groups.ts";
import * as lists from "../../scripts/model/lists.ts";
import { STATUS_OF_CODE } from "../../scripts/model/refusals.ts";
import { storedPosts } from "./copies.ts";
import { NOT_FOUND, notifications, postList, showGroup, timeline } from "./observations.ts";
import { replies } from "./topics/threads.ts";

export const ofClub = (observation) => ({
  ...observation,
  expected: (model, viewer) =>
    maySeeGroup(viewer, model.club) ? observation.expected(model, viewer) : NOT_FOUND,
});

const club = (viewer) =>
  ofClub({
    viewer,
    operation: "getGroup",
    show: showGroup,
    expected: (model) => shownGroup(viewer, model.club),
  });

const posts = (viewer) =>
  ofClub(postList(viewer, "listGroupPosts", {}, (model) => lists.groupTimelineOf(model, viewer, model.club)));

const members = (viewer, role) => ({
  viewer,
  operation: "listGroupMembers",
  request: { query: { role } },
  show: ({ items }, scene) => items.map((each) => `${scene.anonymise(each.user_id)} ${each.role}`).sort(),
  expected: (model) =>
    STATUS_OF_CODE[toListMembers(model, viewer, model.club, role)] ??
    lists
      .listedMembersOf(model, viewer, model.club, role)
      .map((user) => `${user} ${roleOf(model.club, user)}`),
});

const describe = ({ name, role, member_count }) => `${name} of ${member_count}, as ${role}`;

const groupList = (viewer, operation, request, groupsOf) => ({
  viewer,
  operation,
  request,
  show: ({ items }) => items.map(describe).sort(),
  expected: (model) =>
    groupsOf(model)
      .map((group) => describe(shownGroup(viewer, group)))
      .sort(),
});

const ownGroups = (viewer) =>
  groupList(viewer, "listMyGroups", {}, (model) => lists.listedGroupsOf(model, viewer));

export const groupsNamed = (q) =>
  groupList("eve", "searchGroups", { query: { q } }, ({ groups }) =>
    groups.filter((group) => group.name === q && maySeeGroup("eve", group)),
  );

/** Made in every run that is set in a group. */
export const groupObservations = [
  club("ann"),
  club("eve"),
  posts("ann"),
  posts("eve"),
  members("eve"),
  ...[undefined, "owner", "admin", "requested", "invited", "banned"].map((role) => members("bob", role)),
  members("cy", "owner"),
  ...["ann", "bob", "cy"].map(ownGroups),
  ...notifications("cy"),
  replies("bob", "subject"),
  replies("eve", "subject"),
  timeline("ann", { replies: "true" }, "ann"),
  storedPosts,
];
