import { react } from "../../../scripts/model/actions.ts";
import { bookmarksOf, reactorsOf } from "../../../scripts/model/lists.ts";
import * as effect from "../../../scripts/model/post-marks.ts";
import { reactionOf } from "../../../scripts/model/reactions.ts";
import * as rule from "../../../scripts/model/refusals.ts";
import { ofSubject, post, postList } from "../observations.ts";
import * as step from "../steps.ts";

const bookmark = step.towardsPost("bookmarkPost", effect.bookmark, rule.toFind);
const unbookmark = step.towardsPost("unbookmarkPost", effect.unbookmark);
const [save, unsave] = [bookmark("ann"), unbookmark("ann")];
const saved = { saved: true };

/** The list hides a row that has outlasted its bookmark, and prunes those of deleted posts only as it passes them. */
const bookmarkRows = {
  viewer: "operator",
  operation: "stored bookmarks",
  inspect(scene) {
    const items = scene.storedItems();
    return items
      .filter(({ kind }) => kind === "bookmark-row")
      .map(({ sk }) => Object.values(scene.postIds).find((id) => sk.endsWith(id)))
      .filter((id) => !items.some(({ kind, sk, deleted }) => kind === "post" && sk === id && deleted))
      .map((id) => scene.nameOfPost(id))
      .sort();
  },
  expected: (model) =>
    model.bookmarks
      .from("ann")
      .filter(({ deleted, group }) => !deleted && !group?.deleted)
      .map(({ id }) => id)
      .sort(),
};

/** Ann has saved another post first, which shows the subject's place in her list. */
const bookmarks = {
  operations: {
    bookmark: { steps: [save], needs: { saved: false } },
    "bookmark-twice": { steps: [save], needs: saved },
    unbookmark: { steps: [unsave], needs: saved },
    "bookmark-again": { steps: [unsave, save], needs: saved, rivalOnly: true },
    "bookmark-and-undo": { steps: [save, unsave], rivalOnly: true },
    "move-other-bookmark": { steps: [unbookmark("ann", "tip"), bookmark("ann", "tip")], rivalOnly: true },
  },
  rivals: ["delete", "erase-reader", "reader-returns", "erase-author", "delete-group"],
  needs: { savedTip: true },
  facts: { savedTip: [step.post("cy", { id: "tip", words: "tip" }), bookmark("ann", "tip")], saved: save },
  observations: [postList("ann", "listBookmarks", {}, (model) => bookmarksOf(model, "ann")), bookmarkRows],
};

const vote = (by, choices) => ({
  by,
  refusal: (model) => rule.toVote(model, by, model.subject, choices),
  send: (scene) => scene.call(by, "vote", { body: { choices } }),
  apply: (model) => effect.vote(model, by, model.subject, choices),
});
const withdrawVote = step.towardsPost("withdrawVote", effect.withdrawVote)("ann");
const voted = { voted: true };

/** Eve's vote has Ann's range counted again. */
const votes = {
  operations: {
    vote: { steps: [vote("ann", [0])], needs: { voted: false } },
    "change-vote": { steps: [vote("ann", [1, 2])], needs: voted },
    "withdraw-vote": { steps: [withdrawVote], needs: voted },
    "vote-again": { steps: [withdrawVote, vote("ann", [0])], needs: voted, rivalOnly: true },
    "other-vote": { steps: [vote("cy", [0, 1])], rivalOnly: true },
    "erase-voter": { steps: [step.erase("ann")], needs: voted },
  },
  rivals: ["like", "delete", "reader-returns", "erase-author", "delete-group"],
  subject: { poll: { options: ["one", "two", "three"], multiple: true } },
  facts: { voted: vote("ann", [0]) },
  observations: [post("cy")],
  sequel: () => [vote("eve", [2])],
};

const likeWith = (by, reaction) => ({
  ...step.like(by),
  send: (scene) => scene.call(by, "likePost", { body: { reaction } }),
  apply: (model) => react(model, by, model.subject, reaction),
});
const reacted = { liked: false, reacted: true };

const likersWithKinds = ofSubject({
  viewer: "eve",
  operation: "listLikers",
  show: ({ items }, scene) => items.map((each) => `${scene.anonymise(each.user_id)} ${each.reaction}`).sort(),
  expected: (model) =>
    reactorsOf(model, "eve", model.subject, "likes").map(
      (user) => `${user} ${reactionOf(model, user, model.subject)}`,
    ),
});

const kindsOfLike = {
  operations: {
    react: { steps: [likeWith("ann", "🔥")], needs: { liked: false, reacted: false } },
    "change-reaction": { steps: [likeWith("ann", "😂")], needs: reacted },
    "plain-reaction": { steps: [step.like("ann")], needs: reacted },
    "undo-reaction": { steps: [step.unlike("ann")], needs: reacted },
    "other-reaction": { steps: [likeWith("cy", "🔥")], rivalOnly: true },
  },
  rivals: ["delete", "erase-reader", "reader-returns"],
  facts: { reacted: likeWith("ann", "🔥") },
  observations: [likersWithKinds],
};

export const engagementTopics = [bookmarks, votes, kindsOfLike];
