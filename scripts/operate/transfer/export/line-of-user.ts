import type { StoredAccount } from "../../../../lambdas/accounts/profiles/account.ts";
import type { Muting } from "../../../../lambdas/accounts/profiles/muting.ts";
import type { Key } from "../../../../lambdas/platform/dynamodb/expressions.ts";
import { customOf, isoIfKnown, type Only } from "../../../../lambdas/records/transfer/line-fields.ts";
import type { Written } from "../schemas.ts";
import { labelOf, type Sources } from "./sources.ts";

/** Derived from the follows and the posts, or only there to order one stack's writes. */
type AccountBookkeeping =
  | "revision"
  | "erasure"
  | "openedAt"
  | keyof Muting
  | "mutingAt"
  | "hasFollowersOnlyPosts"
  | "erasedWhilePublic"
  | "handleVersion"
  | "formerHandles"
  | "profileAt"
  | "suspensionAt"
  | "count"
  | "delivery"
  | "marking"
  | "markedPaths"
  | "demotedAt";

/** What outlasts an erasure. */
function standingOf({ suspended, erasedAt, erasedSignedInOnlyAt }: StoredAccount): Written<"users"> {
  return {
    suspended,
    erased_at: isoIfKnown(erasedAt),
    erased_signed_in_only_at: isoIfKnown(erasedSignedInOnlyAt),
  };
}

export async function lineOfUser(
  account: Key & StoredAccount,
  { images }: Sources,
): Promise<Written<"users">> {
  const standing = standingOf(account);
  if (account.erasure) return { user_key: account.key, ...standing };
  const { userId, name, handle, bio, custom, serverCustom, avatar, avatarDetails, ...more } = account;
  const { private: isPrivate, signedInOnly, ...rest } = more;
  rest satisfies Only<
    AccountBookkeeping | "key" | "suspended" | "erasedAt" | "erasedSignedInOnlyAt",
    typeof rest
  >;
  const image = avatar ? await images.save(avatar, avatarDetails) : undefined;
  return {
    user_id: userId,
    name: labelOf(name),
    handle,
    bio,
    custom: customOf(custom),
    server_custom: customOf(serverCustom),
    avatar: image && { ...image, slot: avatar?.split("/")[1] },
    private: isPrivate,
    signed_in_only: signedInOnly || undefined,
    ...standing,
  };
}

/** Also for a user who has come back since, so that an import brings back nothing from before. */
export function lineOfErasure(account: StoredAccount): Written<"users"> | undefined {
  return account.erasedAt ? { user_key: account.key, ...standingOf(account) } : undefined;
}
