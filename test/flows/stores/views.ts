import { expect } from "vitest";

/** Everything that a tab has on screen. `saved` is what its timelines were saved as. */
export function openViews(store, { me, others, root, ownRoot, leaf, tag, club, ownGroup }, saved = {}) {
  const from = (name) => ({ saved: saved[name] });
  return {
    home: store.homeFeed({ reposts: true, ...from("home") }),
    ranked: store.homeFeed({ order: "ranked", ...from("ranked") }),
    mine: store.userPosts(me.id, { replies: true, reposts: true, ...from("mine") }),
    theirs: store.userPosts(others[1].id, from("theirs")),
    tagged: store.hashtagPosts(tag, from("tagged")),
    likes: store.likedPosts(from("likes")),
    bookmarks: store.bookmarks(from("bookmarks")),
    pins: store.pins(me.id),
    preferences: store.preferences,
    replies: store.replies(root.post_id),
    ancestors: store.ancestors(leaf.post_id),
    answers: store.replies(ownRoot.post_id),
    groups: store.groups.mine(),
    club: store.groups.get(club),
    clubPosts: store.groups.posts(club, from("clubPosts")),
    members: store.groups.members(ownGroup),
    notifications: store.notifications(),
    requests: store.followRequests(),
    root: store.post(root.post_id),
    me: store.user(me.id),
    them: store.user(others[1].id),
    unread: store.unread,
  };
}

const nullIfGone = (error) => (error.status === 404 ? null : Promise.reject(error));

/** The same, read whole and with no store. */
export async function readFromApi({ me: { client, id }, others, root, ownRoot, leaf, tag, club, ownGroup }) {
  const reads = {
    home: client.getFeed({ reposts: true }).toArray(),
    ranked: client.getFeed().toArray(),
    mine: client.listUserPosts(id, { replies: true, reposts: true }).toArray(),
    theirs: client.listUserPosts(others[1].id).toArray().catch(nullIfGone),
    tagged: client.listHashtagPosts(tag).toArray(),
    likes: client.listMyLikes().toArray(),
    bookmarks: client.listBookmarks().toArray(),
    pins: client.listUserPins(id).toArray(),
    preferences: client.getPreferences(),
    replies: client.listReplies(root.post_id).toArray(),
    ancestors: client.listAncestors(leaf.post_id).toArray(),
    answers: client.listReplies(ownRoot.post_id).toArray(),
    groups: client.listMyGroups().toArray(),
    club: client.getGroup(club).catch(nullIfGone),
    clubPosts: client.listGroupPosts(club).toArray().catch(nullIfGone),
    members: client.listGroupMembers(ownGroup).toArray(),
    notifications: client.listNotifications().toArray(),
    requests: client.listFollowRequests().toArray(),
    root: client.getPost(root.post_id).catch(nullIfGone),
    me: client.getMe(),
    them: client.getUser(others[1].id).catch(nullIfGone),
    unread: client.getUnreadCount().then(({ count }) => count),
  };
  return Object.fromEntries(
    await Promise.all(Object.entries(reads).map(async ([name, read]) => [name, await read])),
  );
}

/** A notification's `id` differs from one read to the next. */
const keyOf = (item) =>
  [item.type, item.post_id ?? item.group_id, item.user_id ?? item.actors?.[0].user_id].join();

/** Without that `id`, and without what the API leaves out of a list: `thread_muted`, and a quote within a quote. */
const comparable = (value) =>
  JSON.parse(
    JSON.stringify(value ?? null, (key, each) => {
      if (key === "id" || key === "thread_muted") return undefined;
      return key === "original" && each ? { ...each, original: null } : each;
    }),
  );

const newestFirst = (a, b) => (a.post_id < b.post_id ? 1 : -1);

/** A home feed's posts include those that wait. */
const itemsIn = ({ items, waiting }) => (waiting ? [...waiting, ...items].sort(newestFirst) : items);

export function missingFrom(state, whole) {
  const shown = new Set(itemsIn(state).map(keyOf));
  return (whole ?? []).map(keyOf).filter((key) => !shown.has(key));
}

/** What a list must show while it has more pages. */
function loadedPart(name, shown, reference) {
  const whole = reference[name];
  const keys = new Set(shown.map(keyOf));
  const isShown = (item) => keys.has(keyOf(item));
  if (name === "ranked") return whole.filter(isShown);
  // The user's own replies show ahead of their pages.
  const isAhead = (item) => item.post?.author.user_id === reference.me.user_id;
  const last = whole.findLastIndex((item) => isShown(item) && !isAhead(item));
  return whole.filter((item, n) => n <= last || isShown(item));
}

export function expectToMatch(views, reference) {
  for (const [name, view] of Object.entries(views)) {
    const state = view.getState();
    if (!state.items) {
      expect(state.value, name).not.toBeUndefined();
      expect(comparable(state.value), name).toEqual(comparable(reference[name]));
      continue;
    }
    if (reference[name] === null) {
      expect(state, name).toMatchObject({ items: [], status: "failed", error: { code: "not_found" } });
      continue;
    }
    expect(
      state.status === "ended" || (state.status === "ready" && state.cursor),
      `${name}: ${state.status} ${state.error}`,
    ).toBeTruthy();
    const shown = itemsIn(state);
    const expected = state.status === "ended" ? reference[name] : loadedPart(name, shown, reference);
    expect(comparable(shown), name).toEqual(comparable(expected));
  }
}
