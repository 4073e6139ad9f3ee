import { type UserKey, userKeyOf } from "../contract/ids.ts";
import type { ImagePath } from "../media/image-paths.ts";
import { inParallel } from "../platform/batching.ts";
import type { Context } from "../platform/context.ts";
import {
  allOf,
  type Condition,
  isAbsent,
  isAtMost,
  type Key,
  removing,
  when,
} from "../platform/expressions.ts";
import { updateInOrder } from "../platform/ordered-update.ts";
import type { Consistency } from "../platform/table.ts";
import type { Account, StoredAccount } from "./account.ts";
import { isPresent, PERSONAL_FIELDS, type Profile } from "./account.ts";
import type { Writer } from "./user-rows.ts";

/** The account sorts above its posts, in their partition, so a timeline's first query brings it along. */
export function accountKey(key: UserKey): Key {
  return { pk: `user#${key}`, sk: "~account" };
}

const isNotErased = when`attribute_exists(#userId)`;

/** Keeps a write that lands late away from an account that has been erased, and perhaps reopened, since it was read. */
function notErasedSince({ erasedAt = 0 }: Writer): Condition {
  return isAtMost("erasedAt", erasedAt);
}

export function getAccount(
  ctx: Context,
  key: UserKey,
  consistency: Consistency,
): Promise<StoredAccount | undefined> {
  return ctx.core.get(accountKey(key), consistency);
}

export async function getAccounts(
  ctx: Context,
  keys: readonly UserKey[],
  consistency: Consistency,
): Promise<Map<UserKey, StoredAccount>> {
  const accounts = await ctx.core.getAll<StoredAccount>(keys.map(accountKey), consistency);
  return new Map(accounts.map((account) => [account.key, account]));
}

const newAccount = (userId: string): Account => ({ key: userKeyOf(userId), userId, revision: 0 });
const itemOf = (account: Account) => ({ ...accountKey(account.key), kind: "account", ...account });

/** Creates the account, or returns the one that was there first. */
export async function createAccount(ctx: Context, userId: string): Promise<StoredAccount> {
  const account = newAccount(userId);
  if (await ctx.core.put(itemOf(account), isAbsent)) return account;
  return (await getAccount(ctx, account.key, "strong")) ?? account;
}

/** `createAccount` for many users, in batches. */
export async function createAccounts(ctx: Context, userIds: readonly string[]): Promise<StoredAccount[]> {
  const accounts = userIds.map(newAccount);
  const outcomes = await ctx.core.tryInsertAll(accounts.map(itemOf));
  const taken = accounts.filter((_, n) => outcomes[n] === "taken").map(({ key }) => key);
  const first = await getAccounts(ctx, taken, "strong");
  return inParallel(accounts.entries(), async ([n, account]) =>
    outcomes[n] ? (first.get(account.key) ?? account) : createAccount(ctx, account.userId),
  );
}

/** Starts an erased account afresh. Undefined while its erasure is still running. */
export function reopenAccount(ctx: Context, erased: Writer, userId: string): Promise<Account | undefined> {
  return ctx.core.update(accountKey(erased.key), {
    set: { userId, erasure: undefined },
    condition: allOf(when`#erasure = ${"done"} OR attribute_exists(#userId)`, notErasedSince(erased)),
  });
}

/** Whether the change is to something that is copied onto the user's posts. */
function concernsPosts(change: Profile): boolean {
  return ["name", "handle", "avatar", "private"].some((field) => field in change);
}

/** A replaced avatar's image is removed, so a repeated call must not bring its path back. */
function avatarIsOneOf(seen: ImagePath | undefined, wanted: ImagePath): Condition {
  return seen
    ? when`#avatar IN (${seen}, ${wanted})`
    : when`attribute_not_exists(#avatar) OR #avatar = ${wanted}`;
}

/**
 * Undefined if the account has been erased since it was `seen`. A new avatar is left out if another
 * request has changed the avatar meanwhile.
 */
export async function reviseProfile(
  ctx: Context,
  seen: Account,
  change: Profile,
): Promise<Account | undefined> {
  const { avatar, avatarDetails: _, ...rest } = change;
  const account = await updateInOrder<StoredAccount>(ctx.core, accountKey(seen.key), "profileAt", {
    set: { ...change },
    add: concernsPosts(change) ? { revision: 1 } : {},
    condition: avatar
      ? allOf(notErasedSince(seen), avatarIsOneOf(seen.avatar, avatar))
      : notErasedSince(seen),
  });
  if (!isPresent(account) || account.erasedAt !== seen.erasedAt) return undefined;
  return avatar && account.avatar !== avatar ? reviseProfile(ctx, seen, rest) : account;
}

/** False if the account no longer has that avatar. */
export function setAvatarDetails(
  ctx: Context,
  key: UserKey,
  avatar: ImagePath,
  avatarDetails: Profile["avatarDetails"],
): Promise<boolean> {
  return ctx.core
    .update(accountKey(key), { set: { avatarDetails }, condition: when`#avatar = ${avatar}` })
    .then(Boolean);
}

/** False if the account is unknown or erased. */
export async function setSuspended(ctx: Context, key: UserKey, suspended: boolean): Promise<boolean> {
  const change = { set: { suspended: suspended || undefined }, add: { revision: 1 }, condition: isNotErased };
  return isPresent(await updateInOrder<StoredAccount>(ctx.core, accountKey(key), "suspensionAt", change));
}

/**
 * Removes the profile at once; the table's stream sets off the rest. The revision leaps to the time
 * of erasure, so any post that carries a lower one, even from a request now in flight, is to go.
 */
export async function beginErasure(ctx: Context, account: Writer, now: number): Promise<void> {
  await ctx.core.update(accountKey(account.key), {
    set: {
      ...removing(PERSONAL_FIELDS),
      erasure: "running",
      erasedAt: now,
      revision: now,
    },
    condition: notErasedSince(account),
  });
}

export async function finishErasure(ctx: Context, key: UserKey, erasedAt: number | undefined): Promise<void> {
  await ctx.core.update(accountKey(key), {
    set: { erasure: "done" },
    condition: when`#erasure = ${"running"} AND #erasedAt = ${erasedAt}`,
  });
}
