import { z } from "zod";
import { audience, replyPolicy, visibility } from "../../../lambdas/contract/audiences.ts";
import * as fields from "../../../lambdas/contract/fields.ts";
import { groupOf, isPostId, kindOf } from "../../../lambdas/contract/ids.ts";
import { limits } from "../../../lambdas/contract/limits.ts";
import { newLink } from "../../../lambdas/contract/links.ts";
import { newPoll } from "../../../lambdas/contract/polls.ts";
import { BLANK_POST } from "../../../lambdas/contract/posts.ts";
import { isBlank } from "../../../lambdas/contract/visible-text.ts";
import { avatarLine, mediaIdOfLine } from "../../../lambdas/records/transfer/avatar-line.ts";
import {
  exportedUserKey,
  flag,
  groupReference,
  isGiven,
  mediaLine,
  oneOf,
  originalReference,
  pastTime,
  postReference,
  rule,
} from "../../../lambdas/records/transfer/line-fields.ts";

// The lines of users.jsonl and posts.jsonl. Those of the other files are declared with their records.

const user = z
  .strictObject({
    user_id: fields.userId.nullish(),
    user_key: exportedUserKey.nullish(),
    name: fields.label.nullish(),
    handle: fields.handle.nullish(),
    bio: fields.bio.nullish(),
    custom: fields.customData.nullish(),
    server_custom: fields.customData.nullish(),
    avatar: avatarLine.nullish(),
    private: flag,
    signed_in_only: flag,
    suspended: flag,
    erased_at: pastTime.nullish(),
    erased_signed_in_only_at: pastTime.nullish(),
  })
  .check(
    oneOf("user_id", "user_key"),
    rule(
      "user_key",
      "stands for an erased account, which has erased_at and no profile",
      (line) =>
        !line.user_key ||
        (line.erased_at &&
          !(line.name || line.handle || line.bio || line.custom || line.server_custom || line.avatar)),
    ),
  );

const mentionedKeys = z
  .array(exportedUserKey)
  .max(limits.mentions, `must have at most ${limits.mentions} users`);

const root = z.strictObject({
  post_id: fields.postId.refine((id) => kindOf(id) === "post", "is not the first post of a thread"),
  audience,
  mentioned: mentionedKeys.nullish(),
  author_erased: flag,
});

const postMedia = mediaLine.extend({
  slot: z
    .string()
    .regex(/^[\w-]{1,32}$/, "is not a slot from an export")
    .nullish(),
});

const link = z.strictObject({
  ...newLink.omit({ media_id: true }).shape,
  image: postMedia.omit({ poster: true }).nullish(),
});

const post = z
  .strictObject({
    post_id: postReference,
    author_id: fields.userId.nullish(),
    created_at: pastTime.nullish(),
    external_id: fields.idempotencyKey.nullish(),
    deleted: flag,
    text: fields.postText.nullish(),
    media: z
      .array(postMedia)
      .max(limits.mediaPerPost, `must have at most ${limits.mediaPerPost} images`)
      .refine(
        (images) => new Set(images.map(({ media_id, file }) => media_id ?? file)).size === images.length,
        "must not name an image twice",
      )
      .nullish(),
    geo: z.strictObject(fields.geo.shape).nullish(),
    category: fields.label.nullish(),
    custom: fields.customData.nullish(),
    content_warning: fields.contentWarning.nullish(),
    link: link.nullish(),
    poll: z.strictObject(newPoll.shape).nullish(),
    visibility: visibility.nullish(),
    reply_policy: replyPolicy.nullish(),
    group_id: groupReference.nullish(),
    mentioned: mentionedKeys.nullish(),
    reply_to: originalReference.nullish(),
    root: root.nullish(),
    hidden: flag,
    reaches_answered: flag,
    quote_of: originalReference.nullish(),
    mentions: z
      .array(z.strictObject({ user_id: fields.userId, handle: fields.handle }))
      .max(limits.mentions, `must have at most ${limits.mentions} users`)
      .nullish(),
    edited_at: pastTime.nullish(),
    revision: z.int().min(1).nullish(),
  })
  .check(
    rule("author_id", "is missing", (line) => line.author_id || (line.deleted && isPostId(line.post_id))),
    rule("created_at", "is missing", (line) => isGiven(line.created_at) || isPostId(line.post_id)),
    rule(
      "link.image",
      "must not also be in media",
      ({ link, media }) =>
        !media?.some((image) => link?.image && mediaIdOfLine(image) === mediaIdOfLine(link.image)),
    ),
    rule("root", "needs a reply_to", (line) => line.reply_to || !line.root),
    rule("hidden", "needs a reply_to: only a reply can be hidden", (line) => line.reply_to || !line.hidden),
    rule("mentioned", "is only for a deleted post. Use mentions", (line) => line.deleted || !line.mentioned),
    rule(
      "visibility",
      "must be public in a group, since the group decides who sees its posts",
      ({ visibility, group_id, post_id }) =>
        (visibility ?? "public") === "public" || !(group_id || (isPostId(post_id) && groupOf(post_id))),
    ),
    // A post of Fanfare's own may be blank: it may have been stored so, or have lost its images.
    rule(
      "text",
      BLANK_POST,
      (line) =>
        isPostId(line.post_id) ||
        line.deleted ||
        line.media?.length ||
        line.custom ||
        line.link ||
        line.poll ||
        !isBlank(line.text ?? ""),
    ),
  );

export const schemas = { users: user, posts: post };

export type UserLine = z.output<typeof user>;
export type PostMediaLine = z.output<typeof postMedia>;
export type PostLine = z.output<typeof post>;

/** A line as an export writes it. Once it is read, its times are in epoch milliseconds. */
export type Written<File extends keyof typeof schemas> = z.input<(typeof schemas)[File]>;
