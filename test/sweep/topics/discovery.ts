import { candidatesFor, exploreOf, isPopular, objectionInForYou } from "../../../scripts/model/discovery.ts";
import * as effect from "../../../scripts/model/post-marks.ts";
import { toFind } from "../../../scripts/model/refusals.ts";
import { isLive, isPublic } from "../../../scripts/model/visibility.ts";
import * as step from "../steps.ts";

const textsOf = (posts) => posts.map(({ text }) => text).sort();

/** Neither list promises an order. */
const unordered = (viewer, operation, query, postsOf) => ({
  viewer,
  operation,
  request: { query },
  show: ({ items }) => textsOf(items),
  expected: (model) => textsOf(postsOf(model)),
});

const dismiss = step.towardsPost("dismissPost", effect.dismiss, toFind)("ann");
const undismiss = step.towardsPost("undismissPost", effect.undismiss)("ann");

/** Ann follows Bob, so her For You has the subject unless she has dismissed it. */
const dismissals = {
  operations: {
    dismiss: { steps: [dismiss], needs: { dismissed: false, liked: false } },
    undismiss: { steps: [undismiss], needs: { dismissed: true, liked: false } },
  },
  rivals: ["delete", "erase-reader", "reader-returns", "erase-author"],
  facts: { dismissed: dismiss },
  observations: [
    unordered("ann", "getForYou", {}, (model) =>
      candidatesFor(model, "ann").filter((post) => !objectionInForYou(model, "ann", post)),
    ),
  ],
  sequel: () => [step.follow("ann", "bob")],
};

/** A page hides a row that should have gone, but that row still takes another post's place. */
const exploreRows = {
  viewer: "operator",
  operation: "stored explore rows",
  inspect: (scene) =>
    scene
      .storedItems()
      .filter(({ kind }) => kind === "explore")
      .map(({ sk }) => Number(sk.split("#")[1]))
      .sort(),
  /** The subject is in the whole list and in its category's, once for each doubling. */
  expected(model) {
    const { subject, likes, replies } = model;
    if (!isPublic(model, subject) || !isPopular(model, subject)) return [];
    const repliers = replies.from(subject).flatMap((reply) => (isLive(model, reply) ? reply.author : []));
    const engagement = likes.countTo(subject) + new Set(repliers).size;
    return [1, 2].filter((level) => engagement >= 2 ** level).flatMap((level) => [level, level]);
  },
};

const fileUnder = (category) => step.editSubject("bob", () => ({ category }));

/** Cy likes the subject, so Ann decides whether it is popular. */
const explore = {
  operations: {
    "become-popular": { steps: [step.like("ann")], needs: { liked: false } },
    "cease-popular": { steps: [step.unlike("ann")] },
    "popular-by-reply": {
      steps: [step.post("dee", { words: "reply", replyTo: "subject" })],
      needs: { liked: false },
    },
    "double-likes": { steps: [step.like("fan0"), step.like("fan1")], rivalOnly: true },
    "change-category": { steps: [fileUnder("sport")] },
    "category-and-back": { steps: [fileUnder("sport"), fileUnder("news")], rivalOnly: true },
  },
  rivals: ["delete", "narrow", "go-private", "suspend", "restore", "erase-reader", "erase-author"],
  needs: { liked: true, cheered: true },
  facts: { cheered: [fileUnder("news"), step.like("cy")] },
  observations: [
    ...[{}, { category: "news" }, { category: "sport" }].map((filter) =>
      unordered("eve", "explore", filter, (model) => exploreOf(model, "eve", filter)),
    ),
    exploreRows,
  ],
};

export const discoveryTopics = [dismissals, explore];
