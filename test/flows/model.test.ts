import { shuffledStories } from "../story/actions.ts";
import { GATHERING } from "../story/group-actions.ts";
import { modelTest, USERS } from "../story/model-test.ts";
import { featureActions as actions } from "../story/pipeline-actions.ts";
import { FEATURE_CASES } from "../story/required-cases.ts";

modelTest("bookmarks, pins, polls, edits, preferences, pushes, For You and explore are the model's", {
  props: { push: true },
  actions,
  stories: shuffledStories(actions, { users: USERS, opening: [...GATHERING, "post", "reply", "repost"] }),
  runs: 1,
  seed: 52,
  required: FEATURE_CASES,
});
