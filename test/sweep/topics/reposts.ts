import * as effect from "../../../scripts/model/actions.ts";
import { toRepost } from "../../../scripts/model/refusals.ts";
import { feed, NOT_FOUND, reactors, timeline } from "../observations.ts";
import * as step from "../steps.ts";

const repost = step.towardsPost(
  "repostPost",
  (model, by, subject, { label, startedAt }) =>
    effect.repost(model, by, subject, { id: `${label} repost`, createdAt: startedAt }),
  toRepost,
);
const unrepost = step.towardsPost("unrepostPost", effect.unrepost);

/** The other way to take a repost back: by its own id, like any post. */
const deleteRepost = (by) => ({
  ...unrepost(by),
  bars: true,
  async send(scene) {
    const { body } = await scene.call(by, "listUserPosts", { user: by, query: { reposts: "true" } });
    const post_id = body?.items?.find(({ kind }) => kind === "repost")?.post_id;
    return post_id ? scene.call(by, "deletePost", { params: { post_id } }) : { status: NOT_FOUND };
  },
});

export const reposts = {
  operations: {
    repost: { steps: [repost("ann")], needs: { reposted: false } },
    unrepost: { steps: [unrepost("ann")], needs: { reposted: true } },
    "delete-repost": { steps: [deleteRepost("ann")], needs: { reposted: true } },
    "repost-again": { steps: [unrepost("ann"), repost("ann")], needs: { reposted: true }, rivalOnly: true },
    "other-repost": { steps: [repost("cy")], rivalOnly: true },
    "suspend-reposter": { steps: [step.suspend("ann")], needs: { reposted: true }, rivalOnly: true },
    "erase-reposter": { steps: [step.erase("ann")], needs: { reposted: true } },
    quote: { steps: [step.post("ann", { words: "quote", quoteOf: "subject" })] },
  },
  rivals: ["delete", "block-reader", "go-private", "erase-author", "reader-returns"],
  needs: { heard: true },
  facts: { heard: step.follow("dee", "ann"), reposted: repost("ann") },
  observations: [
    reactors("listReposters", "reposts"),
    timeline("ann", { reposts: "true" }),
    feed("dee", { reposts: "true" }),
  ],
  sequel: (model) => (model.subject.deleted ? [] : [repost("eve")]),
};
