import type { UserRow, Writer } from "../accounts/profiles/user-rows.ts";
import type { UserKey } from "../contract/ids.ts";
import type { NotificationType } from "../contract/notifications.ts";
import type { Context } from "../platform/context.ts";
import { isAbsent, when } from "../platform/dynamodb/expressions.ts";
import { keyFormat } from "../platform/dynamodb/key-format.ts";
import { Problem } from "../platform/errors.ts";

/** Each of the conflicting writers wins a round in turn, so this many can write at once. */
const MAX_ATTEMPTS = 25;

export interface StoredPreferences {
  readonly mutedWords?: readonly string[];
  /** The types that are turned off. */
  readonly notificationsOff?: readonly NotificationType[];
  readonly pushOff?: readonly NotificationType[];
  /** As JSON text. */
  readonly custom?: string;
}

export type PreferencesRow = UserRow & StoredPreferences;

export const preferencesKeys = keyFormat("preferences#{user:user}", "preferences");

export function getPreferencesRow(ctx: Context, user: UserKey): Promise<PreferencesRow | undefined> {
  return ctx.core.get(preferencesKeys.keyOf({ user }), "strong");
}

/** A row from before an erasure may outlast it for a moment. */
function currentOf(row: PreferencesRow | undefined, { erasedAt = 0 }: Writer): StoredPreferences {
  return row?.lastErasure === erasedAt ? row : {};
}

export async function readPreferences(ctx: Context, user: Writer): Promise<StoredPreferences> {
  return currentOf(await getPreferencesRow(ctx, user.key), user);
}

/**
 * Changes the row only from the version that was read. So two devices that change different preferences at once lose
 * neither, and a write that lands late is refused.
 */
export async function revisePreferences(
  ctx: Context,
  writer: Writer,
  revise: (current: StoredPreferences) => StoredPreferences,
): Promise<PreferencesRow> {
  const lastErasure = writer.erasedAt ?? 0;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const stored = await getPreferencesRow(ctx, writer.key);
    if ((stored?.lastErasure ?? 0) > lastErasure)
      throw new Problem("account_erased", "Authorization: the account was erased during the request");
    const row = {
      ...revise(currentOf(stored, writer)),
      ...preferencesKeys.keyOf({ user: writer.key }),
      kind: "preferences",
      version: Math.max(Date.now(), (stored?.version ?? 0) + 1),
      lastErasure,
    };
    if (await ctx.core.put(row, stored ? when`#version = ${stored.version}` : isAbsent)) return row;
  }
  throw new Problem("unavailable", "The preferences are being changed too often at once; try again", 1);
}
