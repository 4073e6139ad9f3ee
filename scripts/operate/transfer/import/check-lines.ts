import { getAccounts } from "../../../../lambdas/accounts/profiles/account-store.ts";
import { hashOfHandle } from "../../../../lambdas/accounts/profiles/handle-history.ts";
import { type HandleClaim, handleKey } from "../../../../lambdas/accounts/profiles/handles.ts";
import {
  asKind,
  authorOf,
  createdAtOf,
  feedSourceOf,
  type GroupId,
  groupOf,
  isPostId,
  kindOf,
  newPostId,
  nonceOf,
  type PostId,
  type UserKey,
  userKeyOf,
} from "../../../../lambdas/contract/ids.ts";
import { limits } from "../../../../lambdas/contract/limits.ts";
import { ownerOf } from "../../../../lambdas/media/storage/media-paths.ts";
import type { Context } from "../../../../lambdas/platform/context.ts";
import type { Key } from "../../../../lambdas/platform/dynamodb/expressions.ts";
import { claimKey } from "../../../../lambdas/posts/store/claim-store.ts";
import { getPost } from "../../../../lambdas/posts/store/post-store.ts";
import { pathOfAvatar } from "../../../../lambdas/records/transfer/avatar-line.ts";
import { groupIdOf, keyOfUser } from "../../../../lambdas/records/transfer/line-fields.ts";
import type { LineCheck, Place } from "../../../../lambdas/records/transfer/transfer.ts";
import type { PostLine, PostMediaLine, UserLine } from "../schemas.ts";
import { checkSettings } from "./check-settings.ts";
import type { Findings } from "./findings.ts";
import type { Job } from "./job.ts";
import { pathOfPostMedia } from "./media.ts";
import type { Numbered } from "./read-lines.ts";
import { groupOfThread, threadOf } from "./threads.ts";
import { takesProfile } from "./write-users.ts";

// The first half of the check: each batch of lines is held against the stack, and noted in the ledger.

export interface Check extends Job {
  readonly findings: Findings;
  readonly warn: (warning: string) => void;
}

function noteUser({ ledger }: Check, id: string | null | undefined, place: Place): void {
  if (id && !ledger.get("user", userKeyOf(id))) ledger.add("unlisted", userKeyOf(id), { ...place, id });
}

function noteReference(
  { ledger }: Check,
  name: string | null | undefined,
  field: string,
  place: Place,
): void {
  if (name) ledger.add("reference", name, { ...place, field });
}

function noteGroup({ ledger }: Check, name: string | null | undefined, place: Place): void {
  if (name) ledger.add("group", groupIdOf(name), { ...place, name });
}

function noteMedia({ ledger }: Check, post: PostLine, postId: PostId, place: Place): void {
  const owner = authorOf(postId);
  const note = (image: PostMediaLine, field: string, acceptsVideo = false): void =>
    ledger.set("image", pathOfPostMedia(owner, postId, image), {
      place,
      field,
      file: image.file,
      poster: image.poster ?? undefined,
      acceptsVideo,
      owner,
      postId,
    });
  for (const [n, image] of (post.media ?? []).entries()) note(image, `media.${n}.file`, true);
  if (post.link?.image) note(post.link.image, "link.image.file");
}

async function itemsByPartition<Item>(ctx: Context, keys: readonly Key[]): Promise<Map<string, Item>> {
  return new Map((await ctx.core.getAll<Key & Item>(keys, "strong")).map((item) => [item.pk, item]));
}

export async function checkUsers(check: Check, lines: Numbered<UserLine>[]): Promise<void> {
  const file = "users";
  const { ctx, ledger, findings } = check;
  const handles = lines.flatMap(({ handle }) => (handle ? [handleKey(handle)] : []));
  const claims = await itemsByPartition<HandleClaim>(ctx, handles);
  const accounts = await getAccounts(ctx, claims.size > 0 ? lines.map(keyOfUser) : [], "strong");
  for (const user of lines) {
    const { line, handle, avatar } = user;
    const key = keyOfUser(user);
    const refuse = (cause: string): void => findings.add({ file, line, cause });
    const twin = ledger.add("user", key, { line, erasedAt: user.erased_at ?? 0 });
    if (twin) refuse(`is the same user as line ${twin.line}`);
    if (avatar) {
      const noted = { place: { file, line }, field: "avatar.file", file: avatar.file, owner: key };
      ledger.set("image", pathOfAvatar(key, avatar), noted);
    }
    if (!handle || twin) continue;
    const namesake = ledger.add("handle", hashOfHandle(handle), { line });
    if (namesake) refuse(`handle is the same as on line ${namesake.line}, whatever its case`);
    const { owner = key, heldUntil = Infinity } = claims.get(handleKey(handle).pk) ?? {};
    if (owner !== key && heldUntil > Date.now() && takesProfile(accounts.get(key), user))
      refuse("handle belongs to another user of the stack, or is held for its last owner");
  }
}

export function externalIdOf({ post_id, external_id }: PostLine): string | undefined {
  return external_id ?? (isPostId(post_id) ? undefined : post_id);
}

function authorOfLine({ post_id, author_id }: PostLine): UserKey {
  return isPostId(post_id) ? authorOf(post_id) : userKeyOf(author_id ?? "");
}

function claimKeyOf(post: PostLine): Key | undefined {
  const externalId = externalIdOf(post);
  return externalId === undefined ? undefined : claimKey(authorOfLine(post), "id", externalId);
}

/** A post from another system gets the id that the stream would give it, or has given it already. */
function idFor(post: PostLine, claimed: PostId | undefined, group: GroupId | undefined): PostId {
  if (isPostId(post.post_id)) return post.post_id;
  const id = newPostId(authorOfLine(post), post.created_at ?? 0, nonceOf(externalIdOf(post) ?? ""));
  return claimed ?? asKind(id, post.reply_to ? "reply" : "post", group);
}

function faultOfId(post: PostLine, id: PostId, claimed: PostId | undefined): string | undefined {
  const { post_id, author_id, created_at, reply_to, deleted } = post;
  if (claimed && claimed !== id) return `external_id stands for another post in the stack, ${claimed}`;
  if (author_id && userKeyOf(author_id) !== authorOf(id)) return "post_id was not issued to author_id";
  if (id === post_id && (created_at ?? createdAtOf(id)) !== createdAtOf(id))
    return "created_at is not the time in post_id. Leave it out, or give the post an id of your own";
  if (kindOf(id) === "repost" && !deleted) return "post_id is a repost's, which belongs in reposts.jsonl";
  if (reply_to && kindOf(id) !== "reply") return `reply_to is given, but ${id} is not a reply`;
  return !reply_to && !deleted && kindOf(id) === "reply"
    ? `reply_to is missing, but ${id} is a reply`
    : undefined;
}

function notePost(check: Check, post: Numbered<PostLine>, claimed: PostId | undefined): string | undefined {
  const { ledger } = check;
  const { line, post_id, reply_to } = post;
  const place = { file: "posts", line } as const;
  const top = threadOf(check, post);
  const group = groupOfThread(check, top);
  const id = idFor(post, claimed, group);
  // A tombstone shows nothing, so its group may be long gone.
  if (!post.deleted) noteGroup(check, post.group_id ?? (isPostId(top) ? group : undefined), place);
  noteUser(check, post.author_id, place);
  noteReference(check, reply_to, "reply_to", place);
  noteReference(check, post.quote_of, "quote_of", place);
  if (!post.deleted) noteMedia(check, post, id, place);
  if (reply_to) ledger.set("parent", reply_to, {});
  else if (!post.deleted) ledger.set("source", feedSourceOf(id), { source: feedSourceOf(id) });

  const poll = post.poll
    ? { options: post.poll.options, multiple: post.poll.multiple || undefined }
    : undefined;
  const entry = { line, id, deleted: post.deleted || undefined, poll };
  const twin =
    ledger.add("post", post_id, entry) ?? (id === post_id ? undefined : ledger.add("post", id, entry));
  if (twin) return `is the same post as line ${twin.line}`;
  const claim = claimKeyOf(post);
  const namesake = claim && ledger.add("externalId", claim.pk, { line });
  if (namesake) return `has the same author and external id as line ${namesake.line}`;
  if (reply_to && top === post_id) return "reply_to leads back to this post";
  if (claimed && groupOf(claimed) !== group)
    return `group_id is not that of the same post in the stack, ${claimed}`;
  return faultOfId(post, id, claimed);
}

export async function checkPosts(check: Check, lines: Numbered<PostLine>[]): Promise<void> {
  const keys = lines.flatMap((post) => claimKeyOf(post) ?? []);
  const claims = await itemsByPartition<{ postId: PostId }>(check.ctx, keys);
  for (const post of lines) {
    const cause = notePost(check, post, claims.get(claimKeyOf(post)?.pk ?? "")?.postId);
    if (cause) check.findings.add({ file: "posts", line: post.line, cause });
  }
  await checkSettings(check, check.findings, lines);
}

/** What the declarations' files may ask of the check, for the line at `place`. */
export function lineCheck(check: Check, place: Place): LineCheck {
  const { ctx, ledger, findings } = check;
  return {
    ctx,
    refuse: (cause) => findings.add({ ...place, cause }),
    namesUser: (id) => noteUser(check, id, place),
    namesPost: (name) => noteReference(check, name, "post_id", place),
    findPost: async (name) => ledger.get("post", name) ?? (isPostId(name) ? getPost(ctx, name) : undefined),
    namesGroup: (name) => noteGroup(check, name, place),
    needs: (name, cause) => ledger.add("needed", name, { ...place, cause }),
    provides: (name) => ledger.set("provided", name, {}),
    namesMedia: (path, field, file) =>
      ledger.set("image", path, { place, field, ...file, owner: ownerOf(path) }),
    addsToTimeline: (author) => ledger.set("source", author, { source: author }),
    addsRelation: (type, from, to, limit = limits.relations) =>
      ledger.add("relation", `${type} ${from} ${to}`, { ...place, limit }),
    takesId: (id) => ledger.add("id", `${place.file} ${id}`, place),
  };
}
