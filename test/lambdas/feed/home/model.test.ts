import { stories } from "../../../story/actions.ts";
import { GATHERING } from "../../../story/group-actions.ts";
import { modelTest, USERS } from "../../../story/model-test.ts";
import { audienceActions as actions } from "../../../story/pipeline-actions.ts";
import { AUDIENCE_CASES } from "../../../story/required-cases.ts";

modelTest("every feed, thread, group, notification, list and count is the model's, whatever has happened", {
  actions,
  stories: stories(actions, { users: USERS, length: 170, opening: GATHERING }),
  runs: 3,
  seed: 30,
  required: AUDIENCE_CASES,
});
