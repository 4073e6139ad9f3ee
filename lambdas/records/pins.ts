import { z } from "zod";
import { isInForce } from "../accounts/profiles/user-rows.ts";
import { userId } from "../contract/fields.ts";
import {
  type FeedSource,
  feedSourceOf,
  groupOf,
  isGroupId,
  isPostId,
  type PostId,
  userKeyOf,
} from "../contract/ids.ts";
import { limits } from "../contract/limits.ts";
import { draftEvent, type PendingEvent } from "../contract/outbox.ts";
import { isLiveGroup } from "../groups/group.ts";
import { getGroups } from "../groups/group-store.ts";
import { type Pin, type PinList, pinKeys } from "../posts/pins/pin-store.ts";
import { versionOf } from "./effects.ts";
import type { Change, RecordType } from "./record-type.ts";
import { addMissing } from "./transfer/add-missing.ts";
import { groupIdOf, groupReference, originalReference } from "./transfer/line-fields.ts";
import type { Importer, LineCheck } from "./transfer/transfer.ts";
import { transferFile } from "./transfer/transfer.ts";
import { userRow } from "./user-row.ts";

const postIdsOf = (list: PinList | undefined): PostId[] => list?.pins?.map(({ postId }) => postId) ?? [];

function busEventsOfPins(change: Change<PinList>): PendingEvent[] {
  const [had, has] = [postIdsOf(change.before), postIdsOf(change.after)];
  const version = versionOf(change);
  return [...had, ...has]
    .filter((postId) => had.includes(postId) !== has.includes(postId))
    .map((postId) =>
      draftEvent(has.includes(postId) ? "pin.added" : "pin.removed", {
        cause: [postId, version],
        at: change.at,
        fields: { post_id: postId, group_id: groupOf(postId) ?? null, version },
        users: {},
      }),
    );
}

/** The latest pin first. */
const pinnedPosts = z
  .array(originalReference)
  .min(1, "must not be empty")
  .max(limits.pins, `must have at most ${limits.pins} posts`)
  .refine((names) => new Set(names).size === names.length, "must not name a post twice");

async function checkPins(owner: FeedSource, names: readonly string[], check: LineCheck): Promise<void> {
  const twin = check.takesId(owner);
  if (twin) check.refuse(`is for the same ${isGroupId(owner) ? "group" : "user"} as line ${twin.line}`);
  for (const [n, name] of names.entries()) {
    check.namesPost(name);
    const id = isPostId(name) ? name : (await check.findPost(name))?.id;
    if (id && feedSourceOf(id) !== owner)
      check.refuse(
        `post_ids.${n} is not ${isGroupId(owner) ? "in this group" : "this user's, or is in a group"}`,
      );
  }
}

/** A line gives only their order, and any later pin goes above them. */
function pinsOf(names: readonly string[], importer: Importer): Pin[] {
  return names.map((name, n) => ({ postId: importer.postIdOf(name), pinnedAt: names.length - n }));
}

export const userPinsRecord = userRow({
  kind: "pins",
  key: pinKeys.user,
  publishes: busEventsOfPins,
  file: {
    name: "pins",
    schema: z.strictObject({ user_id: userId, post_ids: pinnedPosts }),
    toLine: (list) => ({ post_ids: postIdsOf(list) }),
    check: (line, check) => checkPins(userKeyOf(line.user_id), line.post_ids, check),
    toRow: (line, user, importer) => ({
      ...pinKeys.user.keyOf({ user }),
      pins: pinsOf(line.post_ids, importer),
    }),
  },
});

const groupPinsFile = transferFile({
  name: "group-pins",
  schema: z.strictObject({ group_id: groupReference, post_ids: pinnedPosts }),
  lineOf: async (list: PinList) =>
    isInForce(list) ? { group_id: pinKeys.group.parse(list).group, post_ids: postIdsOf(list) } : undefined,
  check(line, check) {
    check.namesGroup(line.group_id);
    return checkPins(groupIdOf(line.group_id), line.post_ids, check);
  },
  async write(lines, importer) {
    const groups = await getGroups(
      importer.ctx,
      lines.map(({ group_id }) => groupIdOf(group_id)),
      "strong",
    );
    const lists = lines.map(({ group_id, post_ids }) => {
      const group = groupIdOf(group_id);
      const list = { ...pinKeys.group.keyOf({ group }), kind: "group-pins", version: Date.now() };
      return isLiveGroup(groups.get(group)) ? { ...list, pins: pinsOf(post_ids, importer) } : undefined;
    });
    return addMissing(importer.ctx.core, lists);
  },
});

export const groupPinsRecord: RecordType<PinList> = {
  kind: "group-pins",
  keys: [pinKeys.group],
  erasure: "holds no personal data",
  transfer: { files: [groupPinsFile], ofUser: "left out" },
  changed: ({ after }) => (after ? [{ type: "group-pins.written", ...pinKeys.group.parse(after) }] : []),
  publishes: busEventsOfPins,
};
