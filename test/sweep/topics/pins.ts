import { pinsOfGroup, pinsOfUser } from "../../../scripts/model/lists.ts";
import * as effect from "../../../scripts/model/post-marks.ts";
import { toPin, toUnpin } from "../../../scripts/model/refusals.ts";
import { ofClub } from "../group-observations.ts";
import { ofUser, postList } from "../observations.ts";
import * as step from "../steps.ts";

const pin = step.towardsPost("pinPost", effect.pin, toPin);
const unpin = step.towardsPost("unpinPost", effect.unpin, toUnpin);
const [pinSubject, unpinSubject] = [pin("bob"), unpin("bob")];
const pinned = { pinned: true };

const notice = (id, inClub) => step.post("bob", { id, words: id, inClub });
const FOUR = ["north", "east", "south", "west"];

const profilePins = ofUser(
  postList("eve", "listUserPins", { user: "bob" }, (model) => pinsOfUser(model, "eve", "bob")),
);

const userPins = {
  operations: {
    pin: { steps: [pinSubject], needs: { pinned: false } },
    unpin: { steps: [unpinSubject], needs: pinned },
    "pin-again": { steps: [unpinSubject, pinSubject], needs: pinned, rivalOnly: true },
    "pin-another": { steps: [pin("bob", "notice")], needs: { notice: true }, rivalOnly: true },
    "return-and-pin": {
      steps: [step.erase("bob"), step.signIn("bob"), notice("fresh"), pin("bob", "fresh")],
      rivalOnly: true,
    },
  },
  rivals: ["delete", "erase-author", "author-returns"],
  facts: {
    notice: notice("notice"),
    fourPinned: FOUR.flatMap((id) => [notice(id), pin("bob", id)]),
    pinned: pinSubject,
  },
  observations: [profilePins],
};

const exactly = (each) => ({ ...each, bars: true, exact: true });

/** One place is free, or none once the subject has it. */
const lastPin = {
  operations: {
    "take-last-pin": { steps: [exactly(pinSubject)], needs: { pinned: false } },
    "want-last-pin": { steps: [exactly(pin("bob", "notice"))] },
    "free-last-pin": { steps: [unpinSubject], needs: pinned },
    "delete-last-pin": { steps: [step.deletePost("bob")], needs: pinned, rivalOnly: true },
  },
  needs: { notice: true, fourPinned: true },
  observations: [profilePins],
};

const deputy = { deputy: true, coOwner: false };

const groupPins = {
  inGroup: true,
  operations: {
    "group-pin": { steps: [pinSubject], needs: { pinned: false } },
    "group-unpin": { steps: [unpinSubject], needs: pinned },
    "deputy-pins": { steps: [pin("cy", "rules")], needs: { ...deputy, rules: true } },
  },
  rivals: ["delete", "delete-group", "erase-owner", "demote"],
  needs: { joined: true },
  facts: { rules: notice("rules", true) },
  observations: [
    ofClub(postList("ann", "listGroupPins", {}, (model) => pinsOfGroup(model, "ann", model.club))),
  ],
};

export const pinTopics = [userPins, lastPin, groupPins];
