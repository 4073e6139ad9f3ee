// The steps of a story. Each is given the world, who acts, and a number that picks its target.

const pick = (items, n) => items[n % items.length];
const postIn = (world, n) => pick(world.posts, n).post_id;
const otherIn = (world, n) => pick(world.others, n).id;
const postBy = (world, { id }, n) =>
  pick(
    world.posts.filter((post) => post.author.user_id === id),
    n,
  ).post_id;
/** Mostly true, and independent of which other user the same number picks. */
const isOn = (n) => n % 3 > 0;
const textOf = (world, n) => `text ${n} ${isOn(n) ? `#${world.tag}` : ""}`;
const parentIn = (world, n) => (isOn(n) ? world.root.post_id : postIn(world, n / 3));
const groupIn = (world, n) => (n % 2 ? world.club : world.ownGroup);
const settingsOf = (n) => ({
  visibility: pick(["followers", "public", "mentioned", "public", "self"], n),
  reply_policy: pick(["nobody", "everyone", "following", "mentioned"], n),
});

async function send(world, store, content) {
  const draft = store.draft(content);
  const post = await draft.send();
  if (!post) throw draft.getState().error;
  world.posts.push(post);
}

/** What the user does about audiences. They own one group, and the first of the others owns the club. */
export const aboutAudiences = {
  postToSome: (world, { store }, n) => send(world, store, { text: textOf(world, n), ...settingsOf(n) }),
  postInGroup: (world, { store }, n) =>
    send(world, store, { text: textOf(world, n), group_id: groupIn(world, n) }),
  changeSettings: ({ ownRoot }, { store }, n) => store.editPost(ownRoot.post_id, settingsOf(n)),
  join: ({ club }, { store }) => store.groups.join(club),
  leave: ({ club }, { store }) => store.groups.leave(club),
  createGroup: (_, { store }, n) => store.groups.create({ name: `group ${n}`, access: "secret" }),
  editGroup: ({ ownGroup }, { store }, n) =>
    store.groups.update(ownGroup, { name: `group ${n}`, access: isOn(n) ? "closed" : undefined }),
  setRole: (world, { store }, n) =>
    store.groups.setRole(world.ownGroup, otherIn(world, n), pick(["invited", "admin", "banned"], n)),
  removeMember: (world, { store }, n) => store.groups.removeMember(world.ownGroup, otherIn(world, n)),
  deleteGroup: ({ doomedGroup }, { store }) => store.groups.delete(doomedGroup),
};

/** What the user does, through the store of one of their tabs. */
export const inTab = {
  ...aboutAudiences,
  post: (world, { store }, n) => send(world, store, { text: textOf(world, n) }),
  reply: (world, { store }, n) =>
    send(world, store, { text: textOf(world, n), reply_to: parentIn(world, n) }),
  quote: (world, { store }, n) => send(world, store, { text: "quote", quote_of: postIn(world, n) }),
  edit: (world, { store }, n) => store.editPost(postBy(world, world.me, n), textOf(world, n + 1)),
  delete: (world, { store }, n) => store.deletePost(postBy(world, world.me, n)),
  like: (world, { store }, n) => store.setLiked(postIn(world, n), isOn(n)),
  react: (world, { store }, n) => store.setReaction(postIn(world, n), pick(["🔥", "👍", null], n)),
  bookmark: (world, { store }, n) => store.setBookmarked(postIn(world, n), isOn(n)),
  pin: (world, { store }, n) => store.setPinned(postBy(world, world.me, n), isOn(n)),
  muteWord: (_, { store }, n) => store.preferences.setWordMuted("inside", isOn(n)),
  repost: (world, { store }, n) => store.setReposted(postIn(world, n), isOn(n)),
  follow: (world, { store }, n) => store.setFollowing(otherIn(world, n), isOn(n)),
  mute: (world, { store }, n) => store.setMuted(otherIn(world, n), !isOn(n)),
  block: (world, { store }, n) => store.setBlocked(otherIn(world, n), !isOn(n)),
  answer: (world, { store }, n) => store.answerRequest(otherIn(world, n), isOn(n)),
  removeFollower: (world, { store }, n) => store.removeFollower(otherIn(world, n)),
  updateMe: (_, { store }, n) => store.updateMe({ private: isOn(n), name: `name ${n}` }),
  markRead: async (_, { store, views }) => {
    const [newest] = views.notifications.getState().items;
    if (newest) await store.markRead(newest.id);
  },
  scroll: (_, tab, n) => pick(tab.lists, n).loadMore(),
  refresh: (_, tab, n) => pick(tab.lists, n).refresh(),
  showWaiting: (_, { views }, n) => (isOn(n) ? views.home : views.ranked).showWaiting(),
  reload: (_, tab) => tab.reload(),
};

/** What other users do. */
export const elsewhere = {
  theyPost: async (world, { client }, n) =>
    world.posts.push(await client.createPost({ text: textOf(world, n) })),
  theyReply: async (world, { client }, n) =>
    world.posts.push(await client.createPost({ text: textOf(world, n), reply_to: parentIn(world, n) })),
  theyEdit: (world, user, n) => user.client.editPost(postBy(world, user, n), textOf(world, n + 1)),
  theyDelete: (world, user, n) => user.client.deletePost(postBy(world, user, n)),
  theyLike: (world, { client }, n) => client[isOn(n) ? "likePost" : "unlikePost"](postBy(world, world.me, n)),
  theyRepost: (world, { client }, n) => client.repostPost(postIn(world, n)),
  theyFollow: ({ me }, { client }, n) => client[isOn(n) ? "followUser" : "unfollowUser"](me.id),
  theyBlock: ({ me }, { client }, n) => client[isOn(n) ? "unblockUser" : "blockUser"](me.id),
  theyAnswer: ({ me }, { client }, n) => client[isOn(n) ? "acceptFollowRequest" : "removeFollower"](me.id),
  theyPostInGroup: async (world, { client }, n) =>
    world.posts.push(await client.createPost({ text: textOf(world, n), group_id: groupIn(world, n) })),
  theyChangeSettings: ({ others, root }, _, n) => others[0].client.editPost(root.post_id, settingsOf(n)),
  theyJoin: ({ ownGroup }, { client }, n) => client[isOn(n) ? "joinGroup" : "leaveGroup"](ownGroup),
  theySetRole: ({ others, club, me }, _, n) =>
    others[0].client.setGroupMember(club, me.id, pick(["invited", "admin", "banned"], n)),
  theyEditGroup: ({ others, club }, _, n) =>
    others[0].client.updateGroup(club, { name: `club ${n}`, access: isOn(n) ? "closed" : "secret" }),
  theyUpdate: (_, { client }, n) => client.updateMe({ private: !isOn(n), name: `name ${n}` }),
};
