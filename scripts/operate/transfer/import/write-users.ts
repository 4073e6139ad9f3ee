import {
  isPresent,
  isSignedInOnly,
  type Profile,
  type StoredAccount,
} from "../../../../lambdas/accounts/profiles/account.ts";
import { accountKey, getAccount, getAccounts } from "../../../../lambdas/accounts/profiles/account-store.ts";
import { claimHandle } from "../../../../lambdas/accounts/profiles/handles.ts";
import type { UserKey } from "../../../../lambdas/contract/ids.ts";
import { stringifyJson } from "../../../../lambdas/contract/raw-json.ts";
import { isBlank } from "../../../../lambdas/contract/visible-text.ts";
import type { MediaPath } from "../../../../lambdas/media/storage/media-paths.ts";
import { suspensionKeys, suspensionRows } from "../../../../lambdas/moderation/suspension-store.ts";
import { inParallel } from "../../../../lambdas/platform/batching.ts";
import { correctRows, rowsToChange } from "../../../../lambdas/platform/dynamodb/derived-rows.ts";
import { allOf, isAbsent, isAtMost, when } from "../../../../lambdas/platform/dynamodb/expressions.ts";
import { schedule } from "../../../../lambdas/platform/messaging/tasks.ts";
import { pathOfAvatar } from "../../../../lambdas/records/transfer/avatar-line.ts";
import { keyOfUser } from "../../../../lambdas/records/transfer/line-fields.ts";
import type { Outcome } from "../../../../lambdas/records/transfer/transfer.ts";
import type { UserLine } from "../schemas.ts";
import type { Job } from "./job.ts";
import { importMedia } from "./media.ts";

export function isErasedSince(
  account: StoredAccount | undefined,
  user: Pick<UserLine, "erased_at">,
): boolean {
  return Boolean(account?.erasure) || (account?.erasedAt ?? 0) > (user.erased_at ?? 0);
}

/** A user who has signed in to the stack still gets their profile, unless they have written one there. */
export function takesProfile(account: StoredAccount | undefined, user: Pick<UserLine, "erased_at">): boolean {
  if (isErasedSince(account, user)) return false;
  // A profile may have no `profileAt`.
  return !isPresent(account) || (account.profileAt ?? account.name ?? account.avatar) === undefined;
}

/** The account before it has a profile. Nothing follows from a new item, so the profile is a second write. */
function bareAccountOf(key: UserKey, user: UserLine): StoredAccount {
  const erasedAt = user.erased_at ?? undefined;
  const standing = {
    key,
    revision: erasedAt ?? 0,
    erasedAt,
    erasedSignedInOnlyAt: user.erased_signed_in_only_at ?? undefined,
    suspended: user.suspended || undefined,
  };
  return user.user_id
    ? {
        ...standing,
        userId: user.user_id,
        private: user.private || undefined,
        signedInOnly: user.signed_in_only || undefined,
      }
    : { ...standing, erasure: "done" };
}

async function avatarOf(job: Job, key: UserKey, { avatar, suspended }: UserLine): Promise<Profile> {
  if (!avatar) return {};
  const path = pathOfAvatar(key, avatar);
  const avatarDetails = await importMedia(job, path, avatar, Boolean(suspended));
  return avatarDetails ? { avatar: path, avatarDetails } : {};
}

/** The account is read, because a write that was refused may be the repeat of one that landed. */
async function removeIfUnused({ ctx }: Job, key: UserKey, avatar: MediaPath): Promise<void> {
  const account = await getAccount(ctx, key, "strong");
  if (isPresent(account) && account.avatar === avatar) return;
  await schedule(ctx, [{ type: "images.detached", paths: [avatar] }]);
}

async function addProfile(job: Job, key: UserKey, user: UserLine): Promise<boolean> {
  const { name, handle, custom, server_custom, avatar } = user;
  const bio = user.bio && !isBlank(user.bio) ? user.bio : undefined;
  if (!(name || handle || bio || custom || server_custom || avatar)) return false;
  if (handle) await claimHandle(job.ctx, key, handle);
  const profile: Profile = {
    name: name ?? undefined,
    handle: handle ?? undefined,
    bio,
    custom: custom ? stringifyJson(custom) : undefined,
    serverCustom: server_custom ? stringifyJson(server_custom) : undefined,
    ...(await avatarOf(job, key, user)),
  };
  const isAdded = await revise(job, key, user, { ...profile, profileAt: Date.now() }, "profileAt");
  if (!isAdded && profile.avatar) await removeIfUnused(job, key, profile.avatar);
  return isAdded;
}

/** Changes an account as the API would, unless it has the attribute that such a change leaves. */
async function revise(
  { ctx }: Job,
  key: UserKey,
  user: UserLine,
  set: object,
  unless: string,
): Promise<boolean> {
  const condition = allOf(when`attribute_exists(#userId)`, isAtMost("erasedAt", user.erased_at ?? 0), {
    text: [`attribute_not_exists(#${unless})`],
    values: [],
  });
  const change = { set: { ...set }, add: { revision: 1 }, condition };
  return (await ctx.core.update(accountKey(key), change)) !== undefined;
}

async function writeUser(job: Job, user: UserLine, stored: StoredAccount | undefined): Promise<Outcome> {
  const key = keyOfUser(user);
  if (stored && !user.user_id) return "present";
  if (isErasedSince(stored, user)) return "skipped";
  const item = { ...accountKey(key), kind: "account", ...bareAccountOf(key, user) };
  const isNew = !stored && (await job.ctx.core.put(item, isAbsent));
  const changes = [isNew, takesProfile(stored, user) && (await addProfile(job, key, user))];
  // Whatever else the stack's own account says, it must not show what the files hide, unless it was opened or restored there.
  if (!isNew && user.private && !(isPresent(stored) && stored.private))
    changes.push(await revise(job, key, user, { private: true }, "openedAt"));
  if (!isNew && user.signed_in_only && !isSignedInOnly(stored))
    changes.push(await revise(job, key, user, { signedInOnly: true }, "signedInOnly"));
  if (!isNew && user.suspended && !stored?.suspended)
    changes.push(await revise(job, key, user, { suspended: true }, "suspensionAt"));
  return changes.includes(true) ? "added" : "present";
}

export async function writeUsers(job: Job, users: UserLine[]): Promise<Outcome[]> {
  const stored = await getAccounts(job.ctx, users.map(keyOfUser), "strong");
  const outcomes = await inParallel(users, (user) => writeUser(job, user, stored.get(keyOfUser(user))));
  // The table's stream passes over a new account, so it would not list one that is suspended from the start.
  const suspended = users
    .filter((user) => user.suspended)
    .map((user) => suspensionKeys.keyOf({ user: keyOfUser(user) }));
  await correctRows(job.ctx, suspensionRows, rowsToChange(suspended, []));
  return outcomes;
}
