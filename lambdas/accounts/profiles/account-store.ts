import { type UserKey, userKeyOf } from "../../contract/ids.ts";
import type { MediaPath } from "../../media/storage/media-paths.ts";
import { inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import {
  allOf,
  type Condition,
  isAbsent,
  isAtMost,
  type Key,
  removing,
  when,
} from "../../platform/dynamodb/expressions.ts";
import { keyFormat } from "../../platform/dynamodb/key-format.ts";
import { updateInOrder } from "../../platform/dynamodb/ordered-update.ts";
import type { Consistency } from "../../platform/dynamodb/table.ts";
import type { Account, StoredAccount } from "./account.ts";
import { isPresent, PERSONAL_FIELDS, type Profile } from "./account.ts";
import { type HandleHistory, handleHistoryAfter } from "./handle-history.ts";
import type { Muting } from "./muting.ts";
import type { Writer } from "./user-rows.ts";

/** The account sorts above its posts, in their partition, so a timeline's first query brings it along. */
export const accountKeys = keyFormat("user#{user:user}", "~account");

export const accountKey = (user: UserKey): Key => accountKeys.keyOf({ user });

/** For an erasure older than these, the account is assumed to have been private. */
const MAX_ERASURES_KEPT = 10;

const isNotErased = when`attribute_exists(#userId)`;

/** Stops a late write from changing an account that has been erased, and perhaps reopened, since it was read. */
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

export async function createAccount(ctx: Context, userId: string): Promise<StoredAccount> {
  const account = newAccount(userId);
  if (await ctx.core.put(itemOf(account), isAbsent)) return account;
  return (await getAccount(ctx, account.key, "strong")) ?? account;
}

export async function createAccounts(ctx: Context, userIds: readonly string[]): Promise<StoredAccount[]> {
  const accounts = userIds.map(newAccount);
  const outcomes = await ctx.core.insertOrSkipAll(accounts.map(itemOf));
  const taken = accounts.filter((_, n) => outcomes[n] === "taken").map(({ key }) => key);
  const first = await getAccounts(ctx, taken, "strong");
  return inParallel(accounts.entries(), async ([n, account]) =>
    outcomes[n] ? (first.get(account.key) ?? account) : createAccount(ctx, account.userId),
  );
}

/** Reopens an erased account with an empty profile. Returns undefined while its erasure is still running. */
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
function avatarIsOneOf(seen: MediaPath | undefined, wanted: MediaPath): Condition {
  return seen
    ? when`#avatar IN (${seen}, ${wanted})`
    : when`attribute_not_exists(#avatar) OR #avatar = ${wanted}`;
}

function handleIsUnchanged({ handleVersion }: Account): Condition {
  return handleVersion ? when`#handleVersion = ${handleVersion}` : when`attribute_not_exists(#handleVersion)`;
}

/**
 * Returns undefined if the account has been erased since `seen` was read. If another request has changed the avatar
 * meanwhile, a new avatar is left out. If another has changed the handle, a change with a new handle is not written.
 */
export async function reviseProfile(
  ctx: Context,
  seen: Account,
  change: Profile & HandleHistory,
): Promise<Account | undefined> {
  const { avatar, avatarDetails: _, ...rest } = change;
  const account = await updateInOrder<StoredAccount>(ctx.core, accountKey(seen.key), "profileAt", {
    set: { ...change },
    add: concernsPosts(change) ? { revision: 1 } : {},
    condition: allOf(
      notErasedSince(seen),
      ...(avatar ? [avatarIsOneOf(seen.avatar, avatar)] : []),
      ...(change.handleVersion ? [handleIsUnchanged(seen)] : []),
    ),
  });
  if (!isPresent(account) || account.erasedAt !== seen.erasedAt) return undefined;
  const isAvatarTaken = avatar !== undefined && account.avatar !== avatar && account.avatar !== seen.avatar;
  return isAvatarTaken ? reviseProfile(ctx, seen, rest) : account;
}

/** False if the account no longer has that avatar. */
export function setAvatarDetails(
  ctx: Context,
  key: UserKey,
  avatar: MediaPath,
  avatarDetails: Profile["avatarDetails"],
): Promise<boolean> {
  return ctx.core
    .update(accountKey(key), { set: { avatarDetails }, condition: when`#avatar = ${avatar}` })
    .then(Boolean);
}

/** Call it before a post is kept to the author's followers. */
export async function noteFollowersOnlyPost(ctx: Context, author: Account): Promise<void> {
  if (author.hasFollowersOnlyPosts) return;
  await ctx.core.update(accountKey(author.key), {
    set: { hasFollowersOnlyPosts: true },
    condition: notErasedSince(author),
  });
}

export async function setMuting(
  ctx: Context,
  writer: Writer,
  version: number,
  muting: Omit<Muting, "mutesThreads">,
): Promise<void> {
  await ctx.core.update(accountKey(writer.key), {
    set: { ...muting, mutingAt: version },
    condition: allOf(isNotErased, notErasedSince(writer), isAtMost("mutingAt", version - 1)),
  });
}

export async function noteThreadMute(ctx: Context, writer: Writer): Promise<void> {
  await ctx.core.update(accountKey(writer.key), {
    set: { mutesThreads: true },
    condition: allOf(isNotErased, notErasedSince(writer)),
  });
}

/** False if the account is unknown or erased. */
export async function setSuspended(ctx: Context, key: UserKey, suspended: boolean): Promise<boolean> {
  const change = { set: { suspended: suspended || undefined }, add: { revision: 1 }, condition: isNotErased };
  return isPresent(await updateInOrder<StoredAccount>(ctx.core, accountKey(key), "suspensionAt", change));
}

/**
 * Removes the profile at once; the table's stream starts the rest. The revision jumps to the time of erasure, so every
 * post with a lower author revision gets deleted, even one whose request is still in flight.
 */
export async function beginErasure(ctx: Context, account: Account, now: number): Promise<void> {
  const { key, revision, erasedAt = 0, erasedWhilePublic = [] } = account;
  const spans = account.private ? erasedWhilePublic : [...erasedWhilePublic, [erasedAt, now]];
  const erased = await ctx.core.update(accountKey(key), {
    set: {
      ...removing(PERSONAL_FIELDS),
      ...(account.handle && handleHistoryAfter(account, undefined)),
      erasedWhilePublic: spans.slice(-MAX_ERASURES_KEPT),
      ...(account.signedInOnly && { erasedSignedInOnlyAt: now }),
      erasure: "running",
      erasedAt: now,
      revision: now,
    },
    // The privacy and handle recorded above must be the account's latest.
    condition: when`#revision = ${revision}`,
  });
  const current = erased ? undefined : await getAccount(ctx, key, "strong");
  if (isPresent(current) && current.erasedAt === account.erasedAt) await beginErasure(ctx, current, now);
}

export async function finishErasure(ctx: Context, key: UserKey, erasedAt: number | undefined): Promise<void> {
  await ctx.core.update(accountKey(key), {
    set: { erasure: "done" },
    condition: when`#erasure = ${"running"} AND #erasedAt = ${erasedAt}`,
  });
}
