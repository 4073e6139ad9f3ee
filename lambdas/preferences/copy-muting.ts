import { setMuting } from "../accounts/profiles/account-store.ts";
import { writerOf } from "../accounts/profiles/user-rows.ts";
import type { UserKey } from "../contract/ids.ts";
import { fingerprintsOf } from "../moderation/word-matcher.ts";
import type { Context } from "../platform/context.ts";
import { getPreferencesRow, type PreferencesRow } from "./preferences-store.ts";

/** Copies onto the account what reads need of these preferences, unless it has those of a later version. */
export async function copyMuting(ctx: Context, row: PreferencesRow): Promise<void> {
  const { mutedWords, notificationsOff, version = 0, lastErasure } = row;
  await setMuting(ctx, { key: writerOf(row), erasedAt: lastErasure }, version, {
    mutedWords: mutedWords && fingerprintsOf(mutedWords),
    mutedTypes: notificationsOff,
  });
}

export async function reconcileMuting(ctx: Context, user: UserKey): Promise<void> {
  const row = await getPreferencesRow(ctx, user);
  if (row) await copyMuting(ctx, row);
}
