import type { NotificationType } from "../../contract/notifications.ts";

/**
 * What reads need to know of a user's preferences and muted threads. It is copied onto their account and their view,
 * one of which every request reads anyway.
 */
export interface Muting {
  /** Fingerprints of their muted words: at most 2 KB, where the words may take 80. */
  readonly mutedWords?: Uint8Array;
  /** The types of notification that they have turned off. */
  readonly mutedTypes?: readonly NotificationType[];
  /** Set once they have muted a thread. Until then no read looks for one. */
  readonly mutesThreads?: true;
}

/** Undefined for a user who mutes none of these. */
export function mutingOf({ mutedWords, mutedTypes, mutesThreads }: Muting = {}): Muting | undefined {
  return (mutedWords ?? mutedTypes ?? mutesThreads) && { mutedWords, mutedTypes, mutesThreads };
}
