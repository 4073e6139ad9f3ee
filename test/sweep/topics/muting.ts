import * as effect from "../../../scripts/model/post-marks.ts";
import { preferencesOf, setPreferences } from "../../../scripts/model/preferences.ts";
import { toFind } from "../../../scripts/model/refusals.ts";
import * as step from "../steps.ts";

// The subject has the word "red" and mentions Ann. Her feed, list and unread count are observed in every run.

const prefer = (body) => ({
  by: "ann",
  send: (scene) => scene.call("ann", "updatePreferences", { body }),
  apply: (model) => setPreferences(model, "ann", body),
});
const muteWords = (...muted_words) => prefer({ muted_words });
const switchMentions = (mention) => prefer({ notifications: { mention } });
const mentioned = { named: true, mentioned: true };

const preferences = {
  operations: {
    "mute-word": { steps: [muteWords("red")], needs: { wordMuted: false } },
    "unmute-word": { steps: [muteWords()], needs: { wordMuted: true } },
    "mute-type": { steps: [switchMentions(false)], needs: { typeMuted: false } },
    "unmute-type": { steps: [switchMentions(true)], needs: { typeMuted: true } },
    "set-theme": { steps: [prefer({ custom: { theme: "dark" } })], rivalOnly: true },
    "edit-word-out": { steps: [step.edit("bob", "@iris")], needs: { wordMuted: true } },
    "return-and-mute": { steps: [step.erase("ann"), step.signIn("ann"), muteWords("blue")], rivalOnly: true },
  },
  rivals: ["post", "mention", "page", "poll", "erase-reader", "reader-returns"],
  needs: mentioned,
  facts: { wordMuted: muteWords("red"), typeMuted: switchMentions(false) },
  observations: [
    {
      viewer: "ann",
      operation: "getPreferences",
      // As text, since a record is compared only in the fields that are expected.
      show: ({ muted_words, notifications, push, custom }) =>
        JSON.stringify({ muted_words, notifications, push, custom }),
      expected: (model) => JSON.stringify(preferencesOf(model, "ann")),
    },
  ],
  sequel: () => [step.post("cy", { words: "@iris" })],
};

const muteThread = step.towardsPost("muteThread", effect.muteThread, toFind)("ann");
const unmuteThread = step.towardsPost("unmuteThread", effect.unmuteThread)("ann");
const threadMuted = { threadMuted: true };

const mutedThreads = {
  operations: {
    "mute-thread": { steps: [muteThread], needs: { threadMuted: false } },
    "unmute-thread": { steps: [unmuteThread], needs: threadMuted },
    "mute-thread-again": { steps: [unmuteThread, muteThread], needs: threadMuted, rivalOnly: true },
  },
  rivals: ["answer", "mute-word", "delete", "erase-reader", "reader-returns", "erase-author"],
  needs: { ...mentioned, replied: true },
  facts: { threadMuted: muteThread },
};

export const mutingTopics = [preferences, mutedThreads];
