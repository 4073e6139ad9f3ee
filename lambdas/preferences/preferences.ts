import { type NotificationType, notificationType } from "../contract/notifications.ts";
import type { Preferences, PreferencesUpdate, Switches } from "../contract/preferences.ts";
import { rawJson, stringifyJson } from "../contract/raw-json.ts";
import type { StoredPreferences } from "./preferences-store.ts";

// Pure functions between the API's preferences and the stored ones.

const unlessEmpty = <Item>(items?: readonly Item[] | null) => (items?.length ? items : undefined);

function typesOffAfter(
  off: readonly NotificationType[] = [],
  switches: Switches | null = {},
): readonly NotificationType[] | undefined {
  if (switches === null) return undefined;
  return unlessEmpty(notificationType.options.filter((type) => !(switches[type] ?? !off.includes(type))));
}

export function preferencesAfter(
  current: StoredPreferences,
  { muted_words, notifications, push, custom }: PreferencesUpdate,
): StoredPreferences {
  return {
    mutedWords: muted_words === undefined ? current.mutedWords : unlessEmpty(muted_words),
    notificationsOff: typesOffAfter(current.notificationsOff, notifications),
    pushOff: typesOffAfter(current.pushOff, push),
    custom: custom === undefined ? current.custom : custom === null ? undefined : stringifyJson(custom),
  };
}

function switchesOf(off: readonly NotificationType[] = []): Switches {
  return Object.fromEntries(off.map((type) => [type, false]));
}

export function presentPreferences(stored: StoredPreferences): Preferences {
  return {
    muted_words: [...(stored.mutedWords ?? [])],
    notifications: switchesOf(stored.notificationsOff),
    push: switchesOf(stored.pushOff),
    custom: stored.custom ? rawJson(stored.custom) : null,
  };
}
