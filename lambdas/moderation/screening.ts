import type { Account, Profile } from "../accounts/profiles/account.ts";
import { envNames } from "../contract/env.ts";
import type { PostId } from "../contract/ids.ts";
import { type GroupId, groupOf } from "../contract/ids.ts";
import type { ModeratedImage, ModeratedPost } from "../contract/moderator.ts";
import { rawJson } from "../contract/raw-json.ts";
import type { GroupProfile } from "../groups/group.ts";
import { type CleanCopy, withCleanCopies } from "../media/storage/clean-copies.ts";
import type { CleaningContext } from "../media/storage/cleaner.ts";
import { thumbnailOf } from "../media/storage/media-paths.ts";
import { publishedKey } from "../media/storage/media-store.ts";
import { env } from "../platform/config.ts";
import type { Context } from "../platform/context.ts";
import { Problem } from "../platform/errors.ts";
import { withCleanAttachments } from "../posts/store/attach-media.ts";
import { attachmentsOf, mediaOf } from "../posts/store/attachments.ts";
import type { WrittenPost } from "../posts/store/post.ts";
import { type NewPost, settingsOf } from "../posts/store/post.ts";
import { extrasOf, textFieldsOf } from "../posts/store/post-body.ts";
import { changesContent, type Edit } from "../posts/store/post-store.ts";
import { CachedBlocklist } from "./blocklist-store.ts";
import { Moderator } from "./moderator.ts";

// What a user writes passes the blocklist, and then the owner's moderator, before any of it is stored.

export interface ScreeningContext extends Context {
  readonly blocklist: Pick<CachedBlocklist, "current">;
  readonly moderator?: Moderator;
}

export function withScreening<Ctx extends Context>(ctx: Ctx): Ctx & ScreeningContext {
  const arn = process.env[envNames.moderator];
  return { ...ctx, blocklist: new CachedBlocklist(ctx), moderator: arn ? new Moderator(arn) : undefined };
}

/** A context that reads the blocklist only once, for a batch of texts that have all arrived already. */
export function screeningTogether<Ctx extends ScreeningContext>(ctx: Ctx): Ctx {
  let matcher: ReturnType<CachedBlocklist["current"]> | undefined;
  return { ...ctx, blocklist: { current: () => (matcher ??= ctx.blocklist.current()) } };
}

/** The strings among the values of a JSON text. Its keys are the app's words, not the user's. */
function stringsIn(json = "null"): string[] {
  const strings: string[] = [];
  JSON.parse(json, (_, value: unknown) => {
    if (typeof value === "string") strings.push(value);
    return value;
  });
  return strings;
}

/** Throws if a text has a blocked word. The keys are the request's field names, for the error message. */
export async function refuseBlockedWords(
  ctx: ScreeningContext,
  fields: Readonly<Record<string, string | readonly string[] | undefined>>,
): Promise<void> {
  const texts = Object.entries(fields).flatMap(([field, given = []]) =>
    [given].flat().map((text) => ({ field, text })),
  );
  if (texts.length === 0) return;
  const matcher = await ctx.blocklist.current();
  const found = texts.find(({ field, text }) =>
    matcher.isFoundIn(text, { isName: field === "name" || field === "handle" }),
  );
  if (found) throw new Problem("content_refused", `${found.field}: has a word that is not allowed here`);
}

function moderatedImagesOf(copies: readonly Pick<CleanCopy, "key" | "alt" | "video">[]): ModeratedImage[] {
  return copies.flatMap(({ key, alt = null, video }) => {
    const file = { type: video ? "video" : "image", bucket: env("mediaBucket"), key, alt } as const;
    return video?.hasPoster ? [file, { ...file, type: "image", key: thumbnailOf(key) }] : [file];
  });
}

function moderatedPostOf(id: PostId | null, body: NewPost): ModeratedPost {
  return {
    post_id: id,
    text: body.text,
    custom: body.custom ? rawJson(body.custom) : null,
    category: body.category ?? null,
    geo: body.geo ?? null,
    ...extrasOf(body),
    reply_to: body.replyTo ?? null,
    quote_of: body.quoteOf ?? null,
    ...settingsOf(body),
    group_id: (id ? groupOf(id) : body.groupId) ?? null,
  };
}

function refuseBlockedWordsIn(ctx: ScreeningContext, post: Partial<WrittenPost>): Promise<void> {
  const { category, geo, custom, link } = post;
  return refuseBlockedWords(ctx, {
    ...textFieldsOf(post),
    category,
    "geo.city": geo?.city,
    "link.url": link?.url,
    custom: stringsIn(custom),
  });
}

/** Calls `publish` with the clean copies of the post's images, if the post and those copies pass. */
export async function screenPost<Result>(
  ctx: ScreeningContext & CleaningContext,
  author: Account,
  body: NewPost,
  publish: (images: readonly CleanCopy[]) => Promise<Result>,
): Promise<Result> {
  await refuseBlockedWordsIn(ctx, body);
  return withCleanAttachments(ctx, { owner: author.key, body }, async (images) => {
    await ctx.moderator?.require({
      v: 1,
      type: "post",
      user_id: author.userId,
      post: moderatedPostOf(null, body),
      images: moderatedImagesOf(images),
    });
    return publish(images);
  });
}

/** A moderator may allow more in a post for a few, so it judges the whole post again when more people could see it. */
function mayWiden(post: WrittenPost, edit: Edit): boolean {
  return "visibility" in edit && post.visibility !== undefined && edit.visibility !== "self";
}

/**
 * `copies` are those of the images that the edit adds. Only what changes is checked against the blocklist, so that a
 * word listed later does not block other edits.
 */
export async function screenEdit(
  ctx: ScreeningContext,
  post: WrittenPost,
  edit: Edit,
  copies: readonly CleanCopy[],
): Promise<void> {
  if (!changesContent(edit) && !mayWiden(post, edit)) return;
  const newlyDescribed = edit.images?.filter((image) => !post.images?.some((old) => old?.alt === image?.alt));
  await refuseBlockedWordsIn(ctx, { ...edit, images: newlyDescribed });
  const edited = { ...post, ...edit };
  const held = mediaOf(post);
  const images = attachmentsOf(edited).map(({ mediaId, path, details }) => {
    const copy = held.includes(path) ? undefined : copies.find((each) => each.mediaId === mediaId);
    return { key: copy?.key ?? publishedKey(path), alt: details?.alt, video: details?.video };
  });
  await ctx.moderator?.require({
    v: 1,
    type: "edit",
    user_id: post.author.userId,
    post: moderatedPostOf(post.id, edited),
    images: "images" in edit || mayWiden(post, edit) ? moderatedImagesOf(images) : [],
  });
}

function withAvatarCopy<Result>(
  ctx: CleaningContext,
  { key: owner }: Account,
  mediaId: string | undefined,
  use: (copies: readonly CleanCopy[]) => Promise<Result>,
): Promise<Result> {
  return withCleanCopies(ctx, { owner, mediaIds: mediaId ? [mediaId] : [], field: "avatar_media_id" }, use);
}

/**
 * Calls `publish` with the clean copy of a new avatar, if the profile and that copy pass. A change that adds no
 * content, such as going private, is not screened.
 */
export async function screenProfile<Result>(
  ctx: ScreeningContext & CleaningContext,
  account: Account,
  { avatarMediaId, ...change }: Profile & { readonly avatarMediaId?: string },
  publish: (avatar: CleanCopy | undefined) => Promise<Result>,
): Promise<Result> {
  const { name, handle, bio, custom } = change;
  if ([name, handle, bio, custom, avatarMediaId].every((value) => value === undefined))
    return publish(undefined);
  await refuseBlockedWords(ctx, { name, handle, bio, custom: stringsIn(custom) });
  const revised = { ...account, ...change };
  return withAvatarCopy(ctx, account, avatarMediaId, async (images) => {
    await ctx.moderator?.require({
      v: 1,
      type: "profile",
      user_id: account.userId,
      profile: {
        name: revised.name ?? null,
        handle: revised.handle ?? null,
        bio: revised.bio ?? null,
        custom: revised.custom ? rawJson(revised.custom) : null,
      },
      images: moderatedImagesOf(images),
    });
    return publish(images[0]);
  });
}

/** The same for a group's profile, as it would be stored. A group with no `id` is new. Narrowing alone is not screened. */
export async function screenGroup<Result>(
  ctx: ScreeningContext & CleaningContext,
  admin: Account,
  group: GroupProfile & { readonly id?: GroupId },
  { name, description, custom, avatarMediaId }: Partial<GroupProfile> & { readonly avatarMediaId?: string },
  publish: (avatar: CleanCopy | undefined) => Promise<Result>,
): Promise<Result> {
  if ([name, description, custom, avatarMediaId].every((value) => value === undefined))
    return publish(undefined);
  await refuseBlockedWords(ctx, { name, description, custom: stringsIn(custom) });
  return withAvatarCopy(ctx, admin, avatarMediaId, async (images) => {
    await ctx.moderator?.require({
      v: 1,
      type: "group",
      user_id: admin.userId,
      group: {
        group_id: group.id ?? null,
        name: group.name,
        description: group.description ?? null,
        custom: group.custom ? rawJson(group.custom) : null,
        access: group.access,
      },
      images: moderatedImagesOf(images),
    });
    return publish(images[0]);
  });
}
