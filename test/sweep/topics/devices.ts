import { MAX_DEVICES, registerDevice, removeDevice } from "../../../scripts/model/preferences.ts";
import { tokensToPush } from "../../../scripts/model/pushes.ts";
import * as step from "../steps.ts";

// No route lists devices, so they show in the pushes that a follow causes.

const register = (by, token = "phone") => ({
  by,
  send: (scene) => scene.call(by, "registerDevice", { params: { token }, body: { platform: "apns" } }),
  apply: (model) => registerDevice(model, by, token, "apns"),
});

const remove = (by, token = "phone") => ({
  by,
  send: (scene) => scene.call(by, "removeDevice", { params: { token } }),
  apply: (model) => removeDevice(model, by, token),
});

const describePush = (actor, user, token) => `${actor} follows ${user}, to ${token}`;

function followAndPush(by, user) {
  const follow = step.follow(by, user);
  return step.withBackgroundWork({
    ...follow,
    apply(model) {
      if (model.follows.has(by, user)) return;
      follow.apply(model);
      const tokens = model.follows.has(by, user) ? tokensToPush(model, user, { type: "follow" }) : [];
      for (const token of tokens) model.pushes.add(describePush(by, user, token));
    },
  });
}

/** A push may be repeated. */
const pushes = {
  viewer: "operator",
  operation: "pushes",
  inspect(scene) {
    const sent = scene.cloud.sns.pushes.map((each) => describePush(each.actor_id, each.user_id, each.token));
    return [...new Set(sent.map((each) => scene.anonymise(each)))].sort();
  },
  expected: (model) => [...model.pushes].sort(),
};

const strayEndpoints = {
  viewer: "operator",
  operation: "endpoints of no device",
  inspect(scene) {
    const registered = scene.storedItems().map(({ token }) => token);
    return [...scene.cloud.sns.endpoints.values()].filter((token) => !registered.includes(token));
  },
  expected: () => [],
};

const registered = { registered: true };
/** The phone has had a push, and so has an endpoint. */
const reached = { ...registered, reached: true };
const tablets = Array.from({ length: MAX_DEVICES - 1 }, (_, n) => register("ann", `tablet${n}`));

export const devices = {
  operations: {
    register: { steps: [register("ann")], needs: { registered: false, reached: false } },
    "register-twice": { steps: [register("ann")], needs: reached },
    "remove-device": { steps: [remove("ann")], needs: reached },
    "take-token": { steps: [register("cy")], needs: reached },
    "register-and-remove": { steps: [register("ann"), remove("ann")], rivalOnly: true },
    "one-device-too-many": {
      steps: [step.withBackgroundWork(register("ann", "watch"))],
      needs: { ...registered, tablets: true },
    },
    "first-push": { steps: [followAndPush("dee", "ann")], needs: { ...registered, reached: false } },
    "erase-device-owner": { steps: [step.erase("ann")], needs: reached },
    "return-and-register": {
      steps: [step.erase("ann"), step.signIn("ann"), register("ann")],
      rivalOnly: true,
    },
  },
  rivals: ["reader-returns"],
  facts: { registered: register("ann"), reached: followAndPush("fan0", "ann"), tablets },
  observations: [pushes, strayEndpoints],
  sequel: () => [followAndPush("eve", "ann"), followAndPush("eve", "cy")],
};
