import type { Model, Platform, Preferences, User } from "./model.ts";

// A user's preferences and devices.

export const MAX_DEVICES = 10;

export function preferencesOf(model: Model, user: User): Preferences {
  return { muted_words: [], notifications: {}, push: {}, custom: null, ...model.preferences.get(user) };
}

/** A field or a type that is left out is kept. */
export function setPreferences(model: Model, user: User, change: Partial<Preferences>): void {
  const before = preferencesOf(model, user);
  const stillOff = (kind: "notifications" | "push") =>
    Object.fromEntries(Object.entries({ ...before[kind], ...change[kind] }).filter(([, isOn]) => !isOn));
  model.preferences.set(user, {
    ...before,
    ...change,
    notifications: stillOff("notifications"),
    push: stillOff("push"),
  });
}

/** A token belongs to whoever registered it last. One device too many replaces the one that was registered longest ago. */
export function registerDevice(model: Model, user: User, token: string, platform: Platform): void {
  model.devices.deleteTo(token);
  model.devices.add(user, token, platform);
  for (const oldest of model.devices.from(user).slice(0, -MAX_DEVICES)) removeDevice(model, user, oldest);
}

export function removeDevice(model: Model, user: User, token: string): void {
  model.devices.delete(user, token);
}
