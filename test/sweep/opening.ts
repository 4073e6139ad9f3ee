import { createGroup, join, leave } from "./group-steps.ts";
import { CLUB } from "./model.ts";
import { operations, topics, topicsOf } from "./operations.ts";
import { FANS } from "./scene.ts";
import * as step from "./steps.ts";

/** How each fact is brought about, in an order in which none bars the next. */
const facts = {
  following: step.follow("ann", "bob"),
  liked: step.like("ann"),
  marked: step.setMarker("ann"),
  avatar: step.setAvatar("bob"),
  ...Object.assign({}, ...topics.map((topic) => topic.facts)),
  muted: step.mute("ann", "bob"),
  blocked: step.block("ann", "bob"),
  suspended: step.suspend("bob"),
};

const fame = step.ingestFollows(FANS, "bob");

/** An author changes sides when they post, so a rising one is promoted by their next post. */
const authors = (subject) => ({ ordinary: [subject], celebrity: [fame, subject], rising: [subject, fame] });

const founding = createGroup("bob", CLUB);
const crowd = FANS.map(join);

/** The same for a group, which is then the source of the subject. A fading one is pushed again from its next post. */
const groups = (subject) => ({
  ordinary: [founding, subject],
  celebrity: [founding, crowd, subject],
  rising: [founding, subject, crowd],
  fading: [founding, crowd, subject, FANS.map(leave)],
});

/** The steps that set the scene for a pair. Where their needs differ, the first's are met. */
export function openingOf(pair) {
  const needy = [...topicsOf(pair), operations[pair.other], operations[pair.first]];
  const needs = Object.assign({ following: true }, ...needy.map((each) => each.needs));
  const inClub = topicsOf(pair).some((topic) => topic.inGroup) || undefined;
  const options = Object.assign(
    { image: true, id: "subject", inClub },
    ...topicsOf(pair).map((topic) => topic.subject),
  );
  const sources = (inClub ? groups : authors)(step.post("bob", options));
  return [
    ...["ann", "bob", "cy", "eve"].map(step.signIn),
    ...sources[pair.author].flat(),
    ...Object.keys(facts).flatMap((fact) => (needs[fact] ? facts[fact] : [])),
    step.page,
  ];
}

/** Brings out damage that does not show yet: the erased return, counts are made again, and a post is delivered. */
export function sequelOf(pair, model) {
  // Last topic first, so that a private account has opened before anyone replies to it.
  const sequels = new Set(
    topicsOf(pair)
      .flatMap((topic) => topic.sequel ?? [])
      .reverse(),
  );
  return [
    ...[...model.erased].map(step.signIn),
    ...[...model.suspended].map(step.restore),
    ...[...sequels].flatMap((sequel) => sequel(model)),
    ...(model.subject.deleted ? [] : [step.like("eve")]),
    step.follow("eve", "bob"),
    step.post("bob"),
  ];
}
