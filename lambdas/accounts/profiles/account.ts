import type { UserKey } from "../../contract/ids.ts";
import type { MediaDetails } from "../../contract/media.ts";
import type { MediaPath } from "../../media/storage/media-paths.ts";
import { Problem } from "../../platform/errors.ts";
import type { Muting } from "./muting.ts";

/** What a post shows of its author. */
export interface Card {
  readonly userId: string;
  readonly name?: string;
  readonly handle?: string;
  readonly avatar?: MediaPath;
}

/** The fields that a user can edit. */
export interface Profile extends Omit<Card, "userId"> {
  /** It may be absent for an avatar that has not been processed yet. */
  readonly avatarDetails?: MediaDetails;
  readonly bio?: string;
  /** As JSON text. */
  readonly custom?: string;
  /** The same, but only a server may set it. */
  readonly serverCustom?: string;
  readonly private?: boolean;
  /** Nothing of the user's is shown to a viewer who is signed out. */
  readonly signedInOnly?: boolean;
  /** When the account last went from private to public. Requests from before then count as accepted. */
  readonly openedAt?: number;
}

interface AccountRecord extends Muting {
  readonly key: UserKey;
  /** Rises with each change that must be copied to the account's posts: card, privacy, suspension, erasure. */
  readonly revision: number;
  readonly suspended?: boolean;
  /** When it was last erased. It stays after the account is reopened, so that older tokens and records are refused. */
  readonly erasedAt?: number;
  /** The ranges of revisions (`to` excluded) that ended in an erasure while the account was public. The latest few. */
  readonly erasedWhilePublic?: readonly (readonly [from: number, to: number])[];
  /** When it was last erased while `signedInOnly`. Its threads from before then stay hidden from signed-out viewers. */
  readonly erasedSignedInOnlyAt?: number;
  /** A random token that changes with the handle. */
  readonly handleVersion?: string;
  /** The hashes of the last few handles that the user gave up, oldest first. */
  readonly formerHandles?: readonly string[];
  /** When the profile and the suspension were last written. An older write is refused. */
  readonly profileAt?: number;
  readonly suspensionAt?: number;
  /** Set once the user has kept a post to their followers, after which a follow can reveal notifications. */
  readonly hasFollowersOnlyPosts?: true;
  /** The version of the preferences that `mutedWords` and `mutedTypes` are copied from. */
  readonly mutingAt?: number;
  /** The number of followers. */
  readonly count?: number;
  /**
   * The delivery mode: absent for push, `pull` for a celebrity, and `marking` during a mode change, when followers are
   * being told to pull and posts are still pushed.
   */
  readonly delivery?: "marking" | "pull";
  /** During a mode change: the post that started it, the ranges of followers to tell, and the ranges that are done. */
  readonly marking?: { readonly postId: string; readonly paths: readonly string[] };
  readonly markedPaths?: ReadonlySet<string>;
  readonly demotedAt?: number;
}

export interface Account extends AccountRecord, Card, Profile {
  readonly erasure?: undefined;
}

interface ErasedAccount extends AccountRecord {
  readonly erasure: "running" | "done";
}

export type StoredAccount = Account | ErasedAccount;

export function isPresent(account: StoredAccount | undefined): account is Account {
  return account !== undefined && !account.erasure;
}

/** Whether the account is there, and has not been erased since `time`. */
export function existedAt(account: StoredAccount | undefined, time: number): account is Account {
  return isPresent(account) && (account.erasedAt ?? 0) < time;
}

/** Whether the author's posts are pulled by their followers, or soon will be. */
export function isCelebrity(account: StoredAccount | undefined): boolean {
  return account?.delivery !== undefined;
}

export function isPrivate(account: StoredAccount | undefined): boolean {
  return isPresent(account) && account.private === true;
}

export function isSignedInOnly(account: StoredAccount | undefined): boolean {
  return isPresent(account) && account.signedInOnly === true;
}

export const ERASED_PRIVACY = "erased";

/** A string that changes each time that the account goes private or public. */
export function privacyVersionOf(account: StoredAccount | undefined): string {
  return isPresent(account) ? `${isPrivate(account)} ${account.openedAt ?? 0}` : ERASED_PRIVACY;
}

export function cardOf({ userId, name, handle, avatar }: Card): Card {
  return { userId, name, handle, avatar };
}

/** Every field of an account must say whether it outlives an erasure, so that a new one cannot be forgotten. */
const outlivesErasure = {
  userId: false,
  name: false,
  handle: false,
  avatar: false,
  avatarDetails: false,
  bio: false,
  custom: false,
  serverCustom: false,
  private: false,
  signedInOnly: false,
  hasFollowersOnlyPosts: false,
  mutedWords: false,
  mutedTypes: false,
  mutesThreads: false,
  mutingAt: false,
  openedAt: false,
  profileAt: false,
  suspensionAt: true,
  key: true,
  revision: true,
  suspended: true,
  erasure: true,
  erasedAt: true,
  erasedWhilePublic: true,
  erasedSignedInOnlyAt: true,
  handleVersion: true,
  formerHandles: true,
  count: true,
  delivery: true,
  marking: true,
  markedPaths: true,
  demotedAt: true,
} satisfies Record<keyof Account, boolean>;

export const PERSONAL_FIELDS = Object.entries(outlivesErasure).flatMap(([field, stays]) =>
  stays ? [] : [field],
);

export function unknownUser(): Problem {
  return new Problem("not_found", "user_id: there is no such user");
}
