import { isDeepStrictEqual } from "node:util";
import { termRows, userTerms } from "../accounts/discovery/search-store.ts";
import {
  type Account,
  isCelebrity,
  isPresent,
  isSignedInOnly,
  privacyVersionOf,
  type StoredAccount,
} from "../accounts/profiles/account.ts";
import { accountKeys, finishErasure } from "../accounts/profiles/account-store.ts";
import { mutingOf } from "../accounts/profiles/muting.ts";
import type { QueuedEvent } from "../contract/domain-events.ts";
import { draftEvent, type PendingEvent } from "../contract/outbox.ts";
import { forgetReader } from "../feed/home/view-store.ts";
import { someObjectsOf } from "../media/storage/media-store.ts";
import { removeObjects } from "../media/storage/objects.ts";
import { suspensionKeys, suspensionRows } from "../moderation/suspension-store.ts";
import { derivedRow } from "./derived-row.ts";
import { isRewrite, rowChecks } from "./effects.ts";
import { untilEmpty } from "./erasure-step.ts";
import type { Item, RecordType, UpkeepMessage } from "./record-type.ts";

type AccountItem = Item & StoredAccount;

/** What an account's present revision means for the rest of its data. */
function revisionEventOf(
  { key, revision, erasure, erasedAt = 0 }: StoredAccount,
  byUser?: boolean,
): QueuedEvent {
  return erasure === "running"
    ? { type: "account.erased", user: key, erasedAt }
    : { type: "account.revised", user: key, version: revision, byUser };
}

function suspensionRowChecks({ key, suspended }: StoredAccount): QueuedEvent[] {
  return rowChecks("suspension", [{ ...suspensionKeys.keyOf({ user: key }), present: !suspended }]);
}

/** An erased account has no profile. */
const profileOf = (account: StoredAccount): Partial<Account> => (isPresent(account) ? account : {});

function revisionEvents(before: StoredAccount, account: StoredAccount): QueuedEvent[] {
  const user = account.key;
  const [previous, now] = [profileOf(before), profileOf(account)];
  const { name, handle, avatar } = previous;
  const byOperator = before.suspended !== account.suspended;
  const events = [revisionEventOf(account, !byOperator)];
  if (name !== now.name || handle !== now.handle)
    events.push({ type: "names.changed", user, former: { name, handle } });
  if (byOperator)
    events.push(
      ...suspensionRowChecks(account),
      { type: "suspension.changed", actor: user, activities: "follows" },
      { type: "suspension.changed", actor: user, activities: "reactions" },
      { type: "suspension.changed", actor: user, activities: "memberships" },
    );
  if (now.openedAt && now.openedAt !== previous.openedAt) events.push({ type: "account.opened", user });
  // An erasure removes both, and takes over from a walk that is under way.
  if (previous.private !== now.private || previous.openedAt !== now.openedAt)
    events.push({ type: "privacy.changed", user, version: privacyVersionOf(account) });
  // An erasure removes all the user's images by itself.
  if (avatar && avatar !== now.avatar && !account.erasure)
    events.push({ type: "images.detached", paths: [avatar] });
  // A new avatar is served unless it is withheld here, so that this does not rest on its writer alone.
  if (now.avatar && (avatar === now.avatar ? byOperator : now.suspended))
    events.push({ type: "image-access.changed", user });
  return events;
}

function mutingEvents(before: StoredAccount, after: StoredAccount): QueuedEvent[] {
  if (!isPresent(after) || isDeepStrictEqual(mutingOf(before), mutingOf(after))) return [];
  const { key: user, mutingAt: at = 0 } = after;
  const events: QueuedEvent[] = [{ type: "account-muting.written", user }];
  // A muted thread has a review of its own.
  return before.mutingAt === after.mutingAt
    ? events
    : [...events, { type: "muting.changed", user, at, payer: user }];
}

export const accountRecord: RecordType<AccountItem> = {
  kind: "account",
  keys: [accountKeys],
  erasure:
    async (ctx, user) =>
    async ({ erasedAt = 0 }) => {
      await forgetReader(ctx, user);
      await finishErasure(ctx, user, erasedAt);
      return undefined;
    },
  transfer: { files: "in the tools", ofUser: { rangesOf: (user) => [accountKeys.rangeOf({ user })] } },

  changed({ before, after }) {
    if (!before || !after) return [];
    const events = before.revision === after.revision ? [] : revisionEvents(before, after);
    // Posts hold no copy of this setting, so it does not raise the revision.
    if (isCelebrity(after) && isSignedInOnly(before) !== isSignedInOnly(after))
      events.push({ type: "signed-in-only.changed", user: after.key });
    return [...events, ...mutingEvents(before, after)];
  },

  repairs(account) {
    const user = account.key;
    const { avatar, openedAt } = profileOf(account);
    const tasks: UpkeepMessage[] = [
      { type: "count.recount", population: { of: "followers", id: user }, path: "" },
    ];
    if (account.revision > 0)
      tasks.push(revisionEventOf(account), { type: "names.changed", user, former: {} });
    if (account.suspended) tasks.push(...suspensionRowChecks(account));
    if (openedAt !== undefined) tasks.push({ type: "account.opened", user });
    if (avatar) tasks.push({ type: "image-access.changed", user });
    return tasks;
  },

  publishes({ before, after, at }) {
    if (!isPresent(before) || !after) return [];
    const users = { user_id: { key: before.key, id: before.userId } };
    const event = (
      type: `user.${"updated" | "suspended" | "restored" | "erased"}`,
      version = 0,
    ): PendingEvent[] => [draftEvent(type, { cause: [before.key, version], at, fields: { version }, users })];
    if (!isPresent(after)) return event("user.erased", after.erasedAt);
    if (before.suspended !== after.suspended)
      return event(after.suspended ? "user.suspended" : "user.restored", after.suspensionAt);
    const isUpdated = before.profileAt !== after.profileAt && !isRewrite(before, after, "profileAt");
    return isUpdated ? event("user.updated", after.profileAt) : [];
  },
};

export const searchTermRecord = derivedRow({ key: userTerms.keys, rows: termRows });

export const suspensionRecord = derivedRow({ key: suspensionKeys, rows: suspensionRows });

/** Objects in the media bucket. An export holds them with their post, their account or their report. */
export const imageRecord: RecordType = {
  kind: "image",
  keys: [],
  erasure: untilEmpty(someObjectsOf, removeObjects),
  transfer: { files: [], ofUser: "left out" },
};
