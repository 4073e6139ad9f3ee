import { expect } from "vitest";

let made = 0;

/** Ids that no other test of the file has used. */
export function newUserIds(count) {
  return Array.from({ length: count }, () => `user-${made++}`);
}

/** Property tests are quick and repeatable by default. These variables run them longer, or on other seeds. */
export function propertyRuns(numRuns, seed) {
  return {
    numRuns: Number(process.env.PROPERTY_RUNS ?? numRuns),
    seed: Number(process.env.PROPERTY_SEED ?? seed),
    endOnFailure: true,
  };
}

/** Every page of a list, from `getPage(cursor)`. */
export async function allPages(getPage, cursor = undefined) {
  const pages = [];
  for (let next = cursor; next !== null; next = pages.at(-1).next_cursor) {
    const { status, body } = await getPage(next);
    expect(status).toBe(200);
    pages.push(body);
    expect(pages.length).toBeLessThan(500);
  }
  return pages;
}

/** Every item of a list, as `userId` gets it. */
export async function allItems(api, userId, operation, request = {}) {
  const pages = await allPages((cursor) =>
    api.call(userId, operation, { ...request, query: { ...request.query, cursor } }),
  );
  return pages.flatMap(({ items }) => items);
}

export const textsOf = (pages) => [pages].flat().flatMap((page) => page.items.map((post) => post.text));

/** A user of an in-process pipeline. Each action insists on success. */
export function actor(pipeline, id) {
  async function succeed(operation, request) {
    const { status, body } = await pipeline.call(id, operation, request);
    expect(status, `${operation}: ${body?.detail}`).toBeLessThan(300);
    return body;
  }
  const towards = (operation) => (other) => succeed(operation, { params: { user_id: other.id } });
  const onPost = (operation) => (post, body) =>
    succeed(operation, { params: { post_id: post.post_id }, body });
  const pages = (query = {}) =>
    allPages((cursor) => pipeline.call(id, "getFeed", { query: { ...query, cursor } }), query.cursor);
  return {
    id,
    succeed,
    me: () => succeed("getMe"),
    update: (body) => succeed("updateMe", { body }),
    post: (text, fields) => succeed("createPost", { body: { text, ...fields } }),
    reply: (post, text) => succeed("createPost", { body: { text, reply_to: post.post_id } }),
    quote: (post, text) => succeed("createPost", { body: { text, quote_of: post.post_id } }),
    async postMany(prefix, count) {
      const posts = [];
      for (let n = 1; n <= count; n++) posts.unshift(await this.post(`${prefix}${n}`));
      return posts;
    },
    edit: (post, text) => onPost("editPost")(post, { text }),
    remove: onPost("deletePost"),
    hide: onPost("hideReply"),
    unhide: onPost("unhideReply"),
    like: onPost("likePost"),
    unlike: onPost("unlikePost"),
    repost: onPost("repostPost"),
    unrepost: onPost("unrepostPost"),
    read: onPost("getPost"),
    see: towards("getUser"),
    accept: towards("acceptFollowRequest"),
    list: (operation, request) => allItems(pipeline, id, operation, request),
    follow: towards("followUser"),
    unfollow: towards("unfollowUser"),
    block: towards("blockUser"),
    unblock: towards("unblockUser"),
    mute: towards("muteUser"),
    unmute: towards("unmuteUser"),
    page: (query) => succeed("getFeed", { query }),
    pages,
    feed: async (query) => textsOf(await pages(query)),
  };
}

export async function newActors(pipeline, count) {
  const actors = newUserIds(count).map((id) => actor(pipeline, id));
  for (const each of actors) await each.me();
  return actors;
}

/** Makes `author` a celebrity by way of imported followers and one post, which is returned. */
export async function makeCelebrity(pipeline, author, followers) {
  await pipeline.submit({
    type: "follows.submitted",
    followee_id: author.id,
    follower_ids: newUserIds(followers),
  });
  await pipeline.drain();
  const post = await author.post("debut");
  await pipeline.drain();
  return post;
}
