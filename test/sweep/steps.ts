import { createdAtOf, newPostId } from "../../lambdas/contract/ids.ts";
import * as effect from "../../scripts/model/actions.ts";
import * as rule from "../../scripts/model/refusals.ts";
import { SERVED } from "./model.ts";

// A step is one request or record, made `by` a role: `send` makes it, and `apply` is its effect on the
// model. Both are given the request's `label`, which tells its text from another's, and `apply` its `startedAt`.
// A step that `bars` is a reason for others to be refused. If it also `holdsAtOnce`, the next step must be refused
// where that has a `refusal` in the model. An `exact` step is refused just when the model refuses it, even in a race.

const towardsUser = (operation, apply, refusal) => (by, user) => ({
  by,
  refusal: (model) => refusal?.(model, by, user),
  send: (scene) => scene.call(by, operation, { user }),
  apply: (model) => apply(model, by, user),
});

export const towardsPost =
  (operation, apply, refusal) =>
  (by, id = "subject") => ({
    by,
    refusal: (model) => refusal?.(model, by, model.post(id)),
    send: (scene) => scene.call(by, operation, { post: id }),
    apply: (model, request) => apply(model, by, model.post(id), request),
  });

/** For a step that takes effect in the background, and so is over only once that work is done. */
export const withBackgroundWork = (step) => ({
  ...step,
  async send(scene, request) {
    const answer = await step.send(scene, request);
    await scene.scheduler.drain();
    return answer;
  },
});

/** `changeOf` makes the request's body from its label. */
export const updateProfile = (by, changeOf) => ({
  by,
  send: (scene, { label }) => scene.call(by, "updateMe", { body: changeOf(label) }),
  apply: (model, { label }) => effect.updateProfile(model, by, changeOf(label)),
});

export const editSubject = (by, changeOf) => ({
  by,
  send: (scene, { label }) => scene.call(by, "editPost", { body: changeOf(label) }),
  apply: (model, { label }) => effect.edit(model, model.subject, changeOf(label)),
});

export const follow = towardsUser("followUser", effect.follow, rule.toFollow);
export const unfollow = towardsUser("unfollowUser", effect.unfollow);
export const block = (by, user) => ({
  ...towardsUser("blockUser", effect.block)(by, user),
  bars: true,
  holdsAtOnce: true,
});
export const unblock = towardsUser("unblockUser", effect.unblock);
export const mute = towardsUser("muteUser", effect.mute);
export const unmute = towardsUser("unmuteUser", effect.unmute);
export const like = towardsPost("likePost", effect.like, rule.toLike);
export const unlike = towardsPost("unlikePost", effect.unlike);
export const edit = (by, words) => editSubject(by, (label) => ({ text: `${label} ${words}` }));
export const rename = (by) => updateProfile(by, (name) => ({ name }));

export const ingestFollows = (followers, by) => ({
  by,
  send: (scene) =>
    scene.submit(scene.ids[by], {
      type: "follows.submitted",
      followee_id: scene.ids[by],
      follower_ids: followers.map((role) => scene.ids[role]),
    }),
  apply(model, { startedAt }) {
    for (const follower of followers) {
      // A record does not undo what was decided after it was sent.
      if (model.dismissedAt.get(follower) > startedAt) continue;
      if (model.accepts(follower, startedAt)) effect.ingestFollow(model, follower, by);
    }
  },
});

/** No run lasts this long. */
const POLL_SECONDS = 86_400;

/** Its text is the label and `words`. `replyTo` and `quoteOf` are ids in the model. */
export const post = (
  by,
  { words = "#red", image = false, id, replyTo, quoteOf, visibility, inClub, poll } = {},
) => ({
  by,
  refusal(model) {
    if (replyTo) return rule.toReply(model, by, model.post(replyTo));
    if (inClub) return rule.toPost(model, by, { group: model.club });
    return quoteOf && rule.toQuote(model, by, model.post(quoteOf));
  },
  async send(scene, request) {
    const text = `${request.label} ${words}`;
    function create(media_ids) {
      // A post dates from its own request, which a slow upload puts off.
      request.postedAt = scene.cloud.clock.now;
      const links = { reply_to: scene.postIds[replyTo], quote_of: scene.postIds[quoteOf] };
      const audience = { visibility, group_id: inClub && scene.clubId };
      return scene.call(by, "createPost", {
        body: {
          text,
          media_ids,
          poll: poll && { ...poll, closes_in_seconds: POLL_SECONDS },
          ...audience,
          ...links,
        },
      });
    }
    const answer = await (image ? scene.withUpload(by, (mediaId) => create([mediaId])) : create());
    scene.postIds[id ?? text] = request.postId = answer.body?.post_id;
    return answer;
  },
  apply(model, { label, startedAt, postedAt = startedAt, postId }) {
    const text = `${label} ${words}`;
    effect.publish(model, {
      id: id ?? text,
      author: by,
      text,
      createdAt: postedAt,
      visibility,
      group: inClub && model.club,
      media: image ? [SERVED] : [],
      poll: poll && { ...poll, closesAt: createdAtOf(postId) + POLL_SECONDS * 1000 },
      replyTo: model.post(replyTo),
      quoteOf: model.post(quoteOf),
    });
  },
});

export const submitPost = (by) => ({
  by,
  send: (scene, { label }) =>
    scene.submit(scene.ids[by], {
      type: "post.submitted",
      id: label,
      author_id: scene.ids[by],
      text: `${label} #red`,
    }),
  apply(model, request) {
    if (!model.suspended.has(by)) post(by).apply(model, request);
  },
});

export const deletePost = (by, id = "subject") => ({
  by,
  bars: true,
  send: (scene) => scene.call(by, "deletePost", { post: id }),
  apply: (model) => effect.deletePost(model, model.post(id)),
});

/** A marker may name any post, so each names one of its own. */
const markedPost = (label) => newPostId("x".repeat(16), 0, label.padEnd(6, "_").slice(0, 6));

export const setMarker = (by) => ({
  by,
  send: (scene, { label }) => scene.call(by, "setMarker", { body: { post_id: markedPost(label) } }),
  apply: (model, { label }) => model.markers.set(by, markedPost(label)),
});

export const setAvatar = (by) => ({
  by,
  send: (scene, { label }) =>
    scene.withUpload(by, (id) => scene.call(by, "updateMe", { body: { name: label, avatar_media_id: id } })),
  apply: (model, { label }) => effect.updateProfile(model, by, { name: label, avatar_url: SERVED }),
});

export const suspend = (user) => ({
  by: "operator",
  bars: true,
  send: (scene) => scene.call("operator", "suspendUser", { user }),
  apply: (model) => model.suspended.add(user),
});

export const restore = (user) => ({
  by: "operator",
  send: (scene) => scene.call("operator", "restoreUser", { user }),
  apply: (model) => model.suspended.delete(user),
});

export const erase = (by) => ({
  by,
  bars: true,
  send: (scene) => scene.call(by, "eraseMe"),
  apply: (model) => effect.erase(model, by),
});

/** With a new token, which starts an erased account afresh. */
export const signIn = (by) => ({
  by,
  signsIn: true,
  send: (scene) => scene.call(by, "getMe"),
  apply(model, { startedAt }) {
    effect.signIn(model, by);
    model.signedInAt.set(by, startedAt);
  },
});

export const page = { by: "ann", send: (scene) => scene.readFeed(), apply() {} };
export const poll = { by: "ann", send: (scene) => scene.readFeed(scene.app.cursor), apply() {} };
