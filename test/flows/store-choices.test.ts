import { describe, expect, it } from "vitest";
import {
  eventually,
  loaded,
  newUser,
  onScreen,
  scrollToEnd,
  shownIn,
  unreachable,
} from "../client/store/users.ts";
import { useStack } from "../support/stack.ts";
import { video } from "../support/videos.ts";
import { GIF } from "./steps.ts";

const stack = useStack();

const newUsers = (count) => Promise.all(Array.from({ length: count }, () => newUser(stack)));
const refusedWith = (status, code) => async () => Response.json({ code }, { status });
const gif = () => new Blob([GIF], { type: "image/gif" });

/** Another user's post, which the reader holds in two lists. */
async function readerOf(content) {
  const [reader, author] = await newUsers(2);
  const { post_id } = await author.client.createPost(content);
  await reader.client.repostPost(post_id);
  await stack.drained();
  const theirs = await loaded(reader.store.userPosts(author.id));
  const own = await loaded(reader.store.userPosts(reader.id, { reposts: true }));
  const [repost] = own.getState().items;
  const copies = () => [theirs.getState().items[0], own.getState().items[0].original];
  const expectShown = (fields) => expect(copies()).toMatchObject([fields, fields]);
  return { reader, author, post_id, repost, expectShown };
}

describe("a kind of like", () => {
  it("shows in every list at once, and ends as the last of many quick taps", async () => {
    const { reader, post_id, repost, expectShown } = await readerOf({ text: "hello" });
    const first = reader.holdAnswer(`POST /v1/posts/${post_id}/like`);
    const taps = ["🔥", null, "😂", "👍"].map((kind) => reader.store.setReaction(repost.post_id, kind));
    const last = { liked: true, my_reaction: "👍", like_count: 1, reactions: { "🔥": 0, "😂": 0, "👍": 1 } };
    expectShown(last);

    await first.answered;
    await reader.store.loadPost(post_id);
    expectShown(last);
    first.release();
    await Promise.all(taps);
    await reader.store.setLiked(post_id, true);
    await stack.idle();
    expect(await reader.client.getPost(post_id)).toMatchObject(last);
  });

  it("goes back to the last one that the server took", async () => {
    const { reader, post_id, expectShown } = await readerOf({ text: "hello" });
    const plain = reader.store.setLiked(post_id, true);
    const refused = reader.store.setReaction(post_id, "no such kind");
    await expect(refused).rejects.toMatchObject({ status: 400 });
    await plain.catch(() => {});
    expectShown({ my_reaction: "❤️", like_count: 1, reactions: { "❤️": 1 } });
  });
});

describe("a vote", () => {
  const poll = { options: ["Tea", "Coffee", "Water"], closes_in_seconds: 3600, multiple: true };
  const tally = (votes, my_choices) => ({
    poll: { options: votes.map((count) => ({ votes: count })), voters: Math.max(...votes), my_choices },
  });

  it("is cast, changed and withdrawn, whatever a slow read says", async () => {
    const { reader, post_id, expectShown } = await readerOf({ text: "Drink?", poll });
    const slow = reader.holdAnswer(`GET /v1/posts/${post_id}`);
    const reading = reader.store.loadPost(post_id);
    await slow.answered;
    await Promise.all([[0], [2, 1]].map((choices) => reader.store.setVote(post_id, choices)));
    slow.release();
    await reading;
    expectShown(tally([0, 1, 1], [1, 2]));
    expect((await reader.client.getPost(post_id)).poll.my_choices).toEqual([1, 2]);

    await reader.store.setVote(post_id, []);
    expectShown(tally([0, 0, 0], []));
    expect((await reader.client.getPost(post_id)).poll.my_choices).toEqual([]);
  });

  it("is taken back, and the poll shown as closed, when it comes too late", async () => {
    const { reader, post_id, expectShown } = await readerOf({ text: "Drink?", poll });
    await reader.store.setVote(post_id, [0]);
    reader.intercept(`PUT /v1/posts/${post_id}/vote`, refusedWith(409, "poll_closed"));
    await expect(reader.store.setVote(post_id, [1])).rejects.toMatchObject({ code: "poll_closed" });
    expectShown(tally([1, 0, 0], [0]));
    expectShown({ poll: { closed: true } });
  });
});

it("lists bookmarks as they were saved, and puts one back in its place if it cannot be removed", async () => {
  const [ann] = await newUsers(1);
  const [a, b, c] = await ann.write("a", "b", "c");
  for (const { post_id } of [b, c, a]) await ann.store.setBookmarked(post_id, true);
  await stack.drained();
  const list = await loaded(ann.store.bookmarks());
  expect(shownIn(list)).toEqual(["a", "c", "b"]);

  ann.intercept("DELETE", unreachable);
  const removing = ann.store.setBookmarked(c.post_id, false);
  expect(shownIn(list)).toEqual(["a", "b"]);
  await expect(removing).rejects.toThrow(TypeError);
  expect(shownIn(list)).toEqual(["a", "c", "b"]);
});

it("mutes a thread from any of its posts, and nests its replies with the user's own", async () => {
  const [ann, ben] = await newUsers(2);
  const [root] = await ann.write("root");
  const reply = await ben.client.createPost({ text: "reply", reply_to: root.post_id });
  for (const text of ["1", "2", "3", "4"]) await ben.client.createPost({ text, reply_to: reply.post_id });
  await stack.drained();
  const thread = await loaded(ann.store.replies(root.post_id, { depth: 2 }));
  await ann.store.draft({ text: "mine", reply_to: reply.post_id }).send();
  const [{ replies, replies_cursor }] = thread.getState().items;
  expect(replies.map(({ post }) => post.text)).toEqual(["1", "2", "3", "mine"]);
  expect(replies_cursor).toEqual(expect.any(String));

  await ann.store.loadPost(root.post_id);
  await ann.store.setThreadMuted(reply.post_id, true);
  expect(ann.store.getPost(root.post_id).thread_muted).toBe(true);
  expect((await ann.client.getPost(root.post_id)).thread_muted).toBe(true);
});

describe("For You", () => {
  it("keeps its order and reasons through a like, a dismissal and a return, and drops what has gone", async () => {
    const [reader, author] = await newUsers(2);
    await reader.client.followUser(author.id);
    await author.write("a", "b", "c");
    await stack.idle();
    const { discovery } = reader.store;
    const list = await scrollToEnd(discovery.forYou());
    const before = list.getState().items.map(({ post_id }) => post_id);
    const [liked, dismissed, deleted] = list
      .getState()
      .items.filter((post) => post.author.user_id === author.id);

    await reader.store.setLiked(liked.post_id, true);
    await discovery.setDismissed(dismissed.post_id, true);
    reader.intercept("DELETE", unreachable);
    await expect(discovery.setDismissed(dismissed.post_id, false)).rejects.toThrow(TypeError);
    expect(discovery.isDismissed(dismissed.post_id)).toBe(true);
    await author.client.deletePost(deleted.post_id);
    await stack.idle();
    await list.recheck();
    expect(list.getState().items.map(({ post_id }) => post_id)).toEqual(
      before.filter((id) => id !== deleted.post_id),
    );
    expect(list.reasonFor(liked.post_id)).toBe("follows");
    expect(reader.store.getPost(liked.post_id)).not.toHaveProperty("reason");

    await list.refresh();
    expect(list.getState().items.filter((post) => post.author.user_id === author.id)).toEqual([]);
  });
});

it("reads more than 100 posts by their ids, in their order", async () => {
  const [ann] = await newUsers(1);
  const [a, b, gone] = await ann.write("a", "b", "gone");
  await ann.client.deletePost(gone.post_id);
  await stack.idle();
  const posts = ann.store.posts([b.post_id, ...Array(100).fill(gone.post_id), a.post_id]);
  await posts.recheck();
  expect(posts.getState().value.map(({ text }) => text)).toEqual(["b", "a"]);
});

describe("preferences", () => {
  it("show each change at once, and take back only the one that failed", async () => {
    const [ann] = await newUsers(1);
    const { preferences } = ann.store;
    await preferences.recheck();
    const slow = ann.holdAnswer("GET /v1/me/preferences");
    const reading = preferences.recheck();
    await slow.answered;
    ann.intercept("PUT", unreachable);
    const changes = [{ like: false }, { reply: false }, { quote: false }, { quote: true }].map((push) =>
      preferences.update({ push }),
    );
    expect(preferences.getState().value.push).toEqual({ like: false, reply: false, quote: true });

    slow.release();
    await reading;
    const outcomes = await Promise.allSettled(changes);
    expect(outcomes.map(({ status }) => status)).toEqual(["rejected", "fulfilled", "fulfilled", "fulfilled"]);
    expect(preferences.getState().value.push).toEqual({ reply: false });
    expect((await ann.client.getPreferences()).push).toEqual({ reply: false });
  });

  it("mute a word in the lists on screen, and keep another device's", async () => {
    const [reader, author] = await newUsers(2);
    await reader.client.followUser(author.id);
    await author.write("the finale", "the weather");
    await stack.idle();
    const [feed, profile] = [reader.store.homeFeed(), reader.store.userPosts(author.id)].map(onScreen);
    await Promise.all([feed.loadMore(), reader.store.preferences.recheck()]);
    await reader.client.updatePreferences({ muted_words: ["football"] });

    await reader.store.preferences.setWordMuted("finale", true);
    expect(reader.store.preferences.getState().value.muted_words).toEqual(["football", "finale"]);
    await eventually(() => {
      expect(shownIn(feed)).toEqual(["the weather"]);
      expect(profile.getState().items.map((post) => post.muted_by_word)).toEqual([false, true]);
    });
  });
});

it("posts a draft's video and link once over a failure, and shows an edit of them", async () => {
  const [ann] = await newUsers(1);
  const draft = ann.store.draft({
    video: { file: new Blob([video()], { type: "video/quicktime" }), poster: gif(), alt: "A dot moves" },
    link: { url: "https://example.org/", title: "Example" },
    linkImage: { file: gif() },
    content_warning: "Flashing",
  });
  ann.intercept("POST /v1/posts", unreachable);
  expect(await draft.send()).toBeUndefined();
  ann.intercept("POST /v1/media", () => Promise.reject(new Error("It was uploaded again")));
  const post = await draft.send();
  expect(post, String(draft.getState().error)).toMatchObject({
    media: [{ type: "video", alt: "A dot moves", thumbnail_url: expect.any(String) }],
    link: { title: "Example", image: { width: 1 } },
    content_warning: "Flashing",
  });
  expect(Object.values(draft.getState().content).filter(Boolean)).toEqual([[], expect.any(String)]);

  const edit = { content_warning: null, link: null, geo: { country: "SE" }, category: "film" };
  await ann.store.editPost(post.post_id, { ...edit, alt: { [post.media[0].media_id]: "A square" } });
  expect(ann.store.getPost(post.post_id)).toMatchObject({ ...edit, media: [{ alt: "A square" }] });
});
