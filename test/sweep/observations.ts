import { shownAlone, shownPost, shownUser } from "../../scripts/model/answers.ts";
import * as lists from "../../scripts/model/lists.ts";
import { notificationsOf, unreadCountOf } from "../../scripts/model/notifications.ts";
import { maySee, maySeeProfile } from "../../scripts/model/visibility.ts";
import { ORIGIN } from "./cloud/cloud.ts";
import { CLUB, SERVED } from "./model.ts";

// An observation is one request: `show` puts its answer in the model's terms, and `expected(model, viewer)` gives
// what that must be. A refusal shows as its status. One that can `inspect` the cloud makes no request.

export const NOT_FOUND = 404;

function showImage(scene, ...urls) {
  const isServed = urls.every((url) => scene.cloud.bucket.serves(url.slice(`${ORIGIN}/`.length)));
  return isServed ? SERVED : "missing from the bucket";
}

const showUser = (user, scene) => ({
  ...user,
  user_id: scene.anonymise(user.user_id),
  name: scene.anonymise(user.name),
  avatar_url: user.avatar_url && showImage(scene, user.avatar_url),
});

const groupNameOf = (id, scene) => (id === scene.clubId ? CLUB : id);

export const showGroup = (group, scene) => ({
  ...group,
  group_id: groupNameOf(group.group_id, scene),
  avatar_url: group.avatar_url && showImage(scene, group.avatar_url),
});

export function showPost(post, scene) {
  return {
    ...post,
    author: showUser(post.author, scene),
    media: post.media.map(({ url, thumbnail_url }) => showImage(scene, url, thumbnail_url)),
    mentions: post.mentions.map(({ user_id }) => ({ user_id: scene.anonymise(user_id) })),
    reply_to: scene.nameOfPost(post.reply_to),
    root_id: scene.nameOfPost(post.root_id),
    quote_of: scene.nameOfPost(post.quote_of),
    group_id: groupNameOf(post.group_id, scene),
    group: post.group && showGroup(post.group, scene),
    original: post.original && showPost(post.original, scene),
  };
}

const showUsers = ({ items }, scene) => items.map((user) => scene.anonymise(user.user_id)).sort();

/** A repost's time is not that of its request, so its place among other posts is not compared. */
const repostsLast = (posts) => posts.toSorted((a, b) => (a.kind === "repost") - (b.kind === "repost"));

export const postList = (viewer, operation, request, postsOf) => ({
  viewer,
  operation,
  request,
  show: ({ items }, scene) => repostsLast(items.map((post) => showPost(post, scene))),
  expected: (model) => repostsLast(postsOf(model).map((post) => shownPost(model, viewer, post))),
});

export const userList = (viewer, operation, request, expected) => ({
  viewer,
  operation,
  request,
  show: showUsers,
  expected,
});

/** Makes an observation a 404 for a viewer who may not see the profile of the user in its path. */
export const ofUser = (observation) => ({
  ...observation,
  expected: (model, viewer) =>
    maySeeProfile(model, viewer, observation.request.user) ? observation.expected(model, viewer) : NOT_FOUND,
});

/** Makes an observation a 404 for a viewer who may not see the subject. */
export const ofSubject = (observation) => ({
  ...observation,
  expected: (model, viewer) =>
    maySee(model, viewer, model.subject) ? observation.expected(model, viewer) : NOT_FOUND,
});

export const post = (viewer) =>
  ofSubject({
    viewer,
    operation: "getPost",
    show: showPost,
    expected: (model) => shownAlone(model, viewer, model.subject),
  });

export const user = (viewer, role) =>
  ofUser({
    viewer,
    operation: "getUser",
    request: { user: role },
    show: showUser,
    expected: (model) => shownUser(model, viewer, role),
  });

/** `query` has flags, such as `reposts: "true"`, which the model takes as they are. */
export const feed = (viewer, query) =>
  postList(viewer, "getFeed", { query }, (model) => lists.feedOf(model, viewer, query));

export const timeline = (role, query, viewer = "eve") =>
  ofUser(
    postList(viewer, "listUserPosts", { user: role, query }, (model) =>
      lists.timelineOf(model, viewer, role, query),
    ),
  );

const hashtag = (tag) =>
  postList("eve", "listHashtagPosts", { params: { tag } }, (model) => lists.postsTagged(model, "eve", tag));

export const followersOfBob = (viewer) =>
  ofUser(
    userList(viewer, "listFollowers", { user: "bob" }, (model) => lists.followersOf(model, viewer, "bob")),
  );

/** Who has liked the subject, or reposted it. */
export const reactors = (operation, kind) =>
  ofSubject(userList("eve", operation, {}, (model) => lists.reactorsOf(model, "eve", model.subject, kind)));

const restricted = (viewer, operation, kind) =>
  userList(viewer, operation, {}, (model) => lists.restrictedBy(model, viewer, kind));

const describe = ({ type, actors, actorCount, unread }) =>
  `${unread ? "unread" : "read"} ${type} by ${actors.toSorted().join(" and ")} of ${actorCount}`;

/** They are compared in no order, since requests overlap. */
export const notifications = (viewer) => [
  {
    viewer,
    operation: "listNotifications",
    show: ({ items }, scene) =>
      items
        .map(({ type, actors, actor_count: actorCount, unread }) =>
          describe({ type, actorCount, unread, actors: showUsers({ items: actors }, scene) }),
        )
        .sort(),
    expected: (model) => notificationsOf(model, viewer).map(describe).sort(),
  },
  {
    viewer,
    operation: "getUnreadCount",
    show: ({ count }) => count,
    expected: (model) => unreadCountOf(notificationsOf(model, viewer)),
  },
];

/** Those that the sequel can change, even where nobody returns. */
export const afterSequel = [post("eve"), user("eve", "bob"), feed("ann"), ...notifications("bob")];

/** Made in every run. A topic adds its own. */
export const observations = [
  ...afterSequel,
  ...notifications("ann"),
  post("ann"),
  user("ann", "bob"),
  user("bob", "ann"),
  feed("bob"),
  hashtag("red"),
  hashtag("blue"),
  timeline("bob"),
  followersOfBob("eve"),
  ofUser(
    userList("eve", "listFollowing", { user: "ann" }, (model) => lists.followingOf(model, "eve", "ann")),
  ),
  reactors("listLikers", "likes"),
  postList("ann", "listMyLikes", {}, (model) => lists.likedPostsOf(model, "ann")),
  restricted("ann", "listBlocks", "blocks"),
  restricted("bob", "listBlocks", "blocks"),
  restricted("ann", "listMutes", "mutes"),
  {
    viewer: "ann",
    operation: "getMarker",
    show: ({ post_id }) => post_id,
    expected: (model) => model.markers.get("ann") ?? null,
  },
];
