import { isDeepStrictEqual } from "node:util";
import { createdAtOf, groupOf, kindOf } from "../contract/ids.ts";
import { draftEvent, type PendingEvent, type PendingPost } from "../contract/outbox.ts";
import { attachmentsOf } from "../posts/store/attachments.ts";
import type { StoredPost, WrittenPost } from "../posts/store/post.ts";
import { settingsOf } from "../posts/store/post.ts";
import { extrasOf } from "../posts/store/post-body.ts";
import { isRewrite } from "./effects.ts";

/** An event is made from one item, so a reply can tell only what it has stored about its root. */
function eventSettingsOf(post: WrittenPost): Pick<PendingPost, "visibility" | "reply_policy"> {
  if (!post.replyTo) return settingsOf(post);
  const { audience = "nobody" } = post.root ?? {};
  if (groupOf(post.id) || audience === "members") return { visibility: "public", reply_policy: null };
  return { visibility: audience === "nobody" ? "self" : audience, reply_policy: null };
}

function pendingPostOf(post: WrittenPost): PendingPost {
  return {
    post_id: post.id,
    kind: kindOf(post.id),
    text: post.text,
    custom: post.custom ?? null,
    hashtags: post.tags.map(({ tag }) => tag),
    media_ids: post.mediaIds ?? [],
    alt: Object.fromEntries(
      attachmentsOf(post).flatMap(({ mediaId, details }) => (details?.alt ? [[mediaId, details.alt]] : [])),
    ),
    geo: post.geo ?? null,
    category: post.category ?? null,
    ...extrasOf(post),
    reply_to: post.replyTo ?? null,
    quote_of: post.quoteOf ?? null,
    repost_of: post.repostOf ?? null,
    root_id: post.root?.id ?? null,
    ...eventSettingsOf(post),
    group_id: groupOf(post.id) ?? null,
    created_at: new Date(createdAtOf(post.id)).toISOString(),
    edited_at: post.editedAt ? new Date(post.editedAt).toISOString() : null,
  };
}

/** What the owner's bus is told of a change to a post. */
export function busEventsOfPost(
  previous: StoredPost | undefined,
  post: StoredPost,
  at: number,
): PendingEvent[] {
  const written = post.deleted ? previous : post;
  if (!written || written.deleted) return [];
  const { id: post_id, revision } = post;
  const fields = { post_id, author_id: written.author.userId, revision };
  const draft = { cause: [post_id, revision], at, fields, users: {} };
  if (post.deleted) return [draftEvent("post.deleted", draft)];

  const withPost = { ...draft, fields: { ...fields, post: pendingPostOf(post) } };
  if (!previous) return [draftEvent("post.created", withPost)];
  const isEdited =
    !previous.deleted && previous.editedAt !== post.editedAt && !isRewrite(previous, post, "editedAt");
  const hasNewSettings = !isDeepStrictEqual(settingsOf(previous), settingsOf(post));
  return isEdited || hasNewSettings ? [draftEvent("post.edited", withPost)] : [];
}
