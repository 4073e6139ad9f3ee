import { isDeepStrictEqual } from "node:util";
import { admitWriter } from "../../accounts/auth/sign-in.ts";
import { type Account, type Profile, unknownUser } from "../../accounts/profiles/account.ts";
import { profileChangeOf } from "../../accounts/profiles/profile-change.ts";
import { saveProfile } from "../../accounts/profiles/save-profile.ts";
import { randomToken } from "../../contract/ids.ts";
import type { ProfileUpdate } from "../../contract/people.ts";
import { stringifyJson } from "../../contract/raw-json.ts";
import { routes } from "../../contract/routes.ts";
import type { CleanCopy } from "../../media/storage/clean-copies.ts";
import type { CleaningContext } from "../../media/storage/cleaner.ts";
import { mediaPath, newAvatarOf } from "../../media/storage/media-paths.ts";
import { publishMedia } from "../../media/storage/media-store.ts";
import { type ScreeningContext, screenProfile } from "../../moderation/screening.ts";
import { Problem } from "../../platform/errors.ts";
import type { Caller } from "../../platform/http/caller.ts";
import { endpoint } from "../../platform/http/endpoint.ts";
import { schedule } from "../../platform/messaging/tasks.ts";
import { outdateCachedAuthorNow } from "../../posts/cache/memory/outdate-posts.ts";
import { showOwnProfile } from "../../reading/find-user.ts";

type AvatarChange = Pick<Profile, "avatar" | "avatarDetails">;

const NO_AVATAR: AvatarChange = { avatar: undefined, avatarDetails: undefined };

async function publishAvatar(
  ctx: CleaningContext,
  { key: owner }: Account,
  copy: CleanCopy,
): Promise<AvatarChange> {
  const holder = `avatar_${randomToken(8)}`;
  const placement = { owner, holder, field: "avatar_media_id", isWithheld: false };
  const [avatarDetails] = await publishMedia(ctx, [copy], placement);
  return { avatar: mediaPath(owner, holder, copy.mediaId), avatarDetails };
}

/** Removing an image removes its upload too, so wait: the user may retry the same upload with another handle. */
const SECONDS_TO_TRY_AGAIN = 15 * 60;

/** Saves the change, and removes a new avatar's image if that did not become the avatar. */
async function save(ctx: CleaningContext, account: Account, change: Profile): Promise<Account | undefined> {
  const { avatar } = change;
  const detached = avatar ? [{ type: "images.detached" as const, paths: [avatar] }] : [];
  const revised = await saveProfile(ctx, account, change).catch(async (error: unknown) => {
    // After any other failure, the change may have been saved.
    if (error instanceof Problem && error.code === "handle_taken")
      await schedule(ctx, detached, SECONDS_TO_TRY_AGAIN);
    throw error;
  });
  if (avatar !== revised?.avatar) await schedule(ctx, detached);
  return revised;
}

/** A user may send `server_custom` back as they read it, although their app's JSON may have respelled it. */
function permittedUpdateOf({ isServer }: Caller, account: Account, update: ProfileUpdate): ProfileUpdate {
  const { server_custom, ...own } = update;
  if (isServer || server_custom === undefined) return update;
  if (isDeepStrictEqual(JSON.parse(stringifyJson(server_custom)), JSON.parse(account.serverCustom ?? "null")))
    return own;
  throw new Problem("invalid_request", "server_custom: can be changed only with the server role");
}

export const updateMe = endpoint(
  routes.updateMe,
  async (ctx: CleaningContext & ScreeningContext, { caller, body, now }) => {
    const account = await admitWriter(ctx, caller, now);
    const fields = profileChangeOf(account, permittedUpdateOf(caller, account, body), now);
    const avatarMediaId = newAvatarOf(account, body.avatar_media_id);
    const avatar = await screenProfile(ctx, account, { ...fields, avatarMediaId }, async (copy) => {
      if (copy) return publishAvatar(ctx, account, copy);
      return body.avatar_media_id === null && account.avatar ? NO_AVATAR : {};
    });
    const change = { ...fields, ...avatar };
    const revised = Object.keys(change).length === 0 ? account : await save(ctx, account, change);
    if (!revised) throw unknownUser();
    if ("private" in change || "signedInOnly" in change) await outdateCachedAuthorNow(ctx, revised);
    return { status: 200, body: await showOwnProfile(ctx, revised) };
  },
);
