import type { Post as ApiPost } from "../../../lambdas/contract/posts.ts";
import { routes } from "../../../lambdas/contract/routes.ts";
import * as lists from "../../model/lists.ts";
import type { Model, Post, User } from "../../model/model.ts";
import { originalOf } from "../../model/visibility.ts";
import { feedOf, wholeList } from "../../target/feeds.ts";
import { quoted } from "../format.ts";
import { allOf } from "./expectation.ts";
import { fieldFaults, memberFaults } from "./findings.ts";
import type { Inspection } from "./inspection.ts";

/** How a list departs from the posts that it should hold, newest first. */
export function feedFaults(
  feed: readonly Pick<ApiPost, "post_id" | "text">[],
  expected: readonly Pick<Post, "id" | "text">[],
): string[] {
  const texts = new Map(expected.map(({ id, text }) => [id, text]));
  const ids = feed.map(({ post_id }) => post_id);
  const misshown = feed.flatMap(({ post_id, text }, n) => {
    if ((texts.get(post_id) ?? text) !== text) return [`has the wrong text for ${post_id}`];
    return (ids[n - 1] ?? post_id) < post_id ? [`has ${post_id} out of order`] : [];
  });
  return [...memberFaults(ids, [...texts.keys()]), ...misshown];
}

/** The faults of a list of posts, and of what in each depends on its viewer. */
export function listedPostFaults(
  model: Model,
  viewer: User,
  posts: readonly ApiPost[],
  expected: readonly Post[],
): string[] {
  const byId = new Map(expected.map((post) => [post.id, post]));
  const details = posts.flatMap(({ post_id, original, liked, reposted }) => {
    const post = byId.get(post_id);
    if (!post) return [];
    const wanted = {
      original: originalOf(model, viewer, post)?.id,
      liked: model.likes.has(viewer, post),
      reposted: model.reposts.has(viewer, post),
    };
    const faults = fieldFaults({ original: original?.post_id, liked, reposted }, wanted);
    return faults.map((fault) => `shows ${post_id}, which ${fault}`);
  });
  return [...feedFaults(posts, expected), ...details];
}

/** Pages a feed to its end, and again with reposts if it has any. Returns how many items it held without. */
export async function checkFeed({ api, model, findings }: Inspection, reader: User): Promise<number> {
  const name = `The feed of ${quoted(reader)}`;
  const feed = await allOf(feedOf(api, reader));
  findings.addFaults(name, listedPostFaults(model, reader, feed, lists.feedOf(model, reader)));
  if (lists.feedSourcesOf(model, reader).some((source) => model.reposts.from(source).length > 0)) {
    const withReposts = await allOf(
      wholeList(name, (page) =>
        api.call(routes.getFeed, { as: reader, query: { ...page, reposts: "true" } }),
      ),
    );
    const expected = lists.feedOf(model, reader, { reposts: true });
    findings.addFaults(`${name}, with reposts,`, listedPostFaults(model, reader, withReposts, expected));
  }
  return feed.length;
}
