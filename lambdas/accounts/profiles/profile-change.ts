import type { ProfileUpdate } from "../../contract/people.ts";
import { stringifyJson } from "../../contract/raw-json.ts";
import { isBlank } from "../../contract/visible-text.ts";
import type { Account, Profile } from "./account.ts";

/** The fields that an update really changes, except the avatar. A field to remove is present as undefined. */
export function profileChangeOf(account: Account, update: ProfileUpdate, now: number): Profile {
  const { name, handle, bio, custom, server_custom } = update;
  const wanted: Profile = {
    ...(name !== undefined && { name: name ?? undefined }),
    ...(handle !== undefined && { handle: handle ?? undefined }),
    ...(bio !== undefined && { bio: bio === null || isBlank(bio) ? undefined : bio }),
    ...(custom !== undefined && { custom: custom === null ? undefined : stringifyJson(custom) }),
    ...(server_custom !== undefined && {
      serverCustom: server_custom === null ? undefined : stringifyJson(server_custom),
    }),
    ...(update.private !== undefined && { private: update.private || undefined }),
    ...(update.signed_in_only !== undefined && { signedInOnly: update.signed_in_only || undefined }),
  };
  // Apps often save a profile that has not changed, and a new card rewrites all the user's posts.
  const change: Profile = Object.fromEntries(
    Object.entries(wanted).filter(([field, value]) => value !== account[field as keyof Profile]),
  );
  return "private" in change && !change.private ? { ...change, openedAt: now } : change;
}
