import type { Model, Platform, Preferences, User } from "./model.ts";

// A user's preferences and devices.

export const MAX_DEVICES = 10;

export function preferencesOf(model: Model, user: User): Preferences {
  return { muted_words: [], notifications: {}, push: {}, custom: null, ...model.preferences.get(user) };
}

/** What is left out is kept. */
export function setPreferences(model: Model, user: User, change: Partial<Preferences>): void {
  model.preferences.set(user, { ...preferencesOf(model, user), ...change });
}

/** A token belongs to whoever registered it last. */
export function registerDevice(model: Model, user: User, token: string, platform: Platform): void {
  model.devices.deleteTo(token);
  model.devices.add(user, token, platform);
}

export function removeDevice(model: Model, user: User, token: string): void {
  model.devices.delete(user, token);
}
