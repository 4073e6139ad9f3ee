import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { isInForce, writerOf } from "../accounts/profiles/user-rows.ts";
import { userId } from "../contract/fields.ts";
import { isPostId, kindOf } from "../contract/ids.ts";
import { notificationType } from "../contract/notifications.ts";
import { preferencesUpdate } from "../contract/preferences.ts";
import { preferencesAfter, presentPreferences } from "../preferences/preferences.ts";
import {
  type PreferencesRow,
  preferencesKeys,
  type StoredPreferences,
} from "../preferences/preferences-store.ts";
import { threadMuteKeys } from "../preferences/thread-mute-store.ts";
import { hasSwitched } from "./effects.ts";
import type { Change } from "./record-type.ts";
import { postReference } from "./transfer/line-fields.ts";
import { userRow } from "./user-row.ts";

const mutingIn = (row: StoredPreferences = {}) => [row.mutedWords, row.notificationsOff];

const switchesLine = z.partialRecord(notificationType, z.boolean()).nullish();

export const preferencesRecord = userRow({
  kind: "preferences",
  key: preferencesKeys,
  changed: ({ before, after }: Change<PreferencesRow>) =>
    after && !isDeepStrictEqual(mutingIn(before), mutingIn(after))
      ? [{ type: "preferences.changed", user: writerOf(after) }]
      : [],
  file: {
    name: "preferences",
    schema: z.strictObject({
      user_id: userId,
      ...preferencesUpdate.shape,
      notifications: switchesLine,
      push: switchesLine,
    }),
    toLine: (row: PreferencesRow) => presentPreferences(row),
    toRow: (line, user) => ({ ...preferencesKeys.keyOf({ user }), ...preferencesAfter({}, line) }),
  },
});

const rootReference = postReference.refine(
  (name) => !isPostId(name) || kindOf(name) === "post",
  "must be the first post of its thread",
);

export const threadMuteRecord = userRow({
  kind: "thread-mute",
  key: threadMuteKeys,
  changed(change) {
    const { after } = change;
    // An erasure deletes the row, and the user's notifications with it.
    if (!after || !hasSwitched(change)) return [];
    const { lastErasure = 0, version: at = 0 } = after;
    return [{ type: "thread-mute.changed", user: writerOf(after), muted: isInForce(after), lastErasure, at }];
  },
  file: {
    name: "muted-threads",
    schema: z.strictObject({ user_id: userId, post_id: rootReference }),
    toLine: (row) => ({ post_id: threadMuteKeys.parse(row).rootId }),
    toRow: (line, user, importer) => threadMuteKeys.keyOf({ user, rootId: importer.postIdOf(line.post_id) }),
  },
});
