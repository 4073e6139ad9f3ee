import type { Post as ApiPost } from "../../../lambdas/contract/posts.ts";
import { routes } from "../../../lambdas/contract/routes.ts";
import { type ShownPost, shownPost } from "../../model/answers.ts";
import { timelineOf } from "../../model/lists.ts";
import type { User } from "../../model/model.ts";
import { wholeList } from "../../target/feeds.ts";
import { quoted } from "../format.ts";
import { listedPostFaults } from "./check-feeds.ts";
import { allOf } from "./expectation.ts";
import { fieldFaults } from "./findings.ts";
import type { Inspection } from "./inspection.ts";

/**
 * Leaves out what the list's own check covers, and what is not read into the model. A command does not know the
 * stack's kinds of like, so their counts need only add up.
 */
function comparable(post: ApiPost | ShownPost): object {
  const { author, mentions, text, original, liked, reposted, media, custom, root_id, group, ...rest } = post;
  const { link, poll, geo, reactions, my_reaction, ...same } = rest;
  return {
    ...same,
    link: link?.url,
    votes: poll?.options.map(({ votes }) => votes),
    voters: poll?.voters,
    my_choices: poll?.my_choices,
    reactions: Object.values(reactions).reduce((sum, count) => sum + count, 0),
    group: group?.name,
    handle: author.handle,
    mentions: mentions.map(({ user_id }) => user_id),
  };
}

/** A user's own posts, replies and reposts. Counts are checked here, since only an author never sees a cached one. */
export async function checkTimeline({ api, model, findings }: Inspection, user: User): Promise<void> {
  if (model.authorship.from(user).every(({ deleted }) => deleted)) return;
  const name = `The timeline of ${quoted(user)}`;
  const posts = await allOf(
    wholeList(name, (page) =>
      api.call(routes.listUserPosts, {
        as: user,
        params: { user_id: user },
        query: { ...page, replies: "true", reposts: "true" },
      }),
    ),
  );
  const expected = timelineOf(model, user, user, { replies: true, reposts: true });
  findings.addFaults(name, listedPostFaults(model, user, posts, expected));
  const byId = new Map(expected.map((post) => [post.id, post]));
  for (const post of posts) {
    const wanted = byId.get(post.post_id);
    if (!wanted) continue;
    const faults = fieldFaults(comparable(post), comparable(shownPost(model, user, wanted)));
    findings.addFaults(`The post ${post.post_id}`, faults);
  }
}
