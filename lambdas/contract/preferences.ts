import { z } from "zod";
import { customData, label } from "./fields.ts";
import { type NotificationType, notificationType } from "./notifications.ts";

export const preferenceLimits = {
  mutedWords: 200,
  /** Room for that many of the greatest length, even if JSON escapes every character. */
  bodyBytes: 256 * 1024,
} as const;

function byType<Value extends z.ZodType>(value: Value) {
  const fields = Object.fromEntries(notificationType.options.map((type) => [type, value]));
  return z.object(fields as Record<NotificationType, Value>);
}

const switches = byType(z.boolean().optional()).meta({
  id: "NotificationSwitches",
  description: "The types that are off, each as false.",
});

// A separate schema, so that the OpenAPI document can refer to it as nullable.
const switchesUpdate = z.object(switches.shape).meta({
  id: "NotificationSwitchesUpdate",
  description: "False turns a type off, and true turns it on again.",
});

const mutedWords = z
  .array(label)
  .max(preferenceLimits.mutedWords, `must have at most ${preferenceLimits.mutedWords} words and phrases`);

export const preferences = z
  .object({
    muted_words: z.array(z.string()),
    notifications: switches,
    push: switches,
    custom: customData.nullable(),
  })
  .meta({ id: "Preferences" });

export const preferencesUpdate = z
  .object({
    muted_words: mutedWords.nullish(),
    notifications: switchesUpdate.nullish(),
    push: switchesUpdate.nullish(),
    custom: customData.nullish(),
  })
  .meta({
    id: "PreferencesUpdate",
    description: "A field or a type that is left out is kept, and null clears a field.",
  });

export type Switches = z.output<typeof switches>;
export type Preferences = z.output<typeof preferences>;
export type PreferencesUpdate = z.output<typeof preferencesUpdate>;
