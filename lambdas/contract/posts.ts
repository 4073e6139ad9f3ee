import { z } from "zod";
import { groupCard, replyPolicy, visibility } from "./audiences.ts";
import {
  altText,
  contentWarning,
  creationTime,
  customData,
  geo,
  givenGroupId,
  idempotencyKey,
  label,
  listOf,
  mediaId,
  mediaIds,
  pageQuery,
  postId,
  postText,
  queryFlag,
  queryInteger,
  timestamp,
} from "./fields.ts";
import { limits } from "./limits.ts";
import { link, newLink } from "./links.ts";
import { image } from "./media.ts";
import { userCard } from "./people.ts";
import { newPoll, poll, repeatedPoll } from "./polls.ts";
import { isBlank } from "./visible-text.ts";

/** The fields of a new post that the API and producers' stream records share. */
export const postContent = z.object({
  text: postText.default(""),
  media_ids: mediaIds.nullish(),
  geo: geo.nullish(),
  category: label.nullish(),
  custom: customData.nullish(),
  content_warning: contentWarning.nullish().describe("Shown in place of the post until it is opened."),
  link: newLink.nullish(),
  poll: newPoll.nullish(),
  reply_to: postId.nullish(),
  quote_of: postId.nullish(),
  visibility: visibility.nullish().describe("`public` by default. A reply has its root's."),
  reply_policy: replyPolicy.nullish().describe("`everyone` by default. A reply has its root's."),
  group_id: givenGroupId.nullish().describe("A reply is in its root's group."),
});

export const BLANK_POST = "must not be blank in a post with no media, link, poll or custom data";

export type PostContent = z.output<typeof postContent>;

export const saysSomething = z.refine<PostContent>(
  ({ text, media_ids, custom, link, poll }) =>
    !isBlank(text) || Boolean(media_ids?.length || custom || link || poll),
  { path: ["text"], error: BLANK_POST },
);

export const newPost = postContent
  .extend({
    created_at: creationTime.nullish().describe("For the server role: a time in the past."),
    external_id: idempotencyKey
      .nullish()
      .describe("For the server role: its own id. There is one post for each author and id."),
  })
  .check(saysSomething)
  .meta({ id: "NewPost" });

export const postEdit = z
  .object({
    text: postText.optional(),
    media_ids: mediaIds
      .nullish()
      .describe("All of its media in order: those that it keeps, and new uploads."),
    alt: z.record(mediaId, altText.nullable()).optional().describe("New alt texts, by media id."),
    ...postContent.pick({ geo: true, category: true, custom: true, content_warning: true, link: true }).shape,
    poll: repeatedPoll.nullish(),
    visibility: visibility.optional(),
    reply_policy: replyPolicy.optional(),
    group_id: givenGroupId.nullish().describe("It cannot be changed."),
  })
  .refine((edit) => Object.values(edit).some((value) => value !== undefined), {
    path: ["text"],
    error: "is needed, unless another field is given",
  })
  .meta({ id: "PostEdit", description: "What is left out is kept, and null removes a field." });

const scoreParts = z
  .object({ recency: z.number(), affinity: z.number(), engagement: z.number(), diversity: z.number() })
  .meta({ id: "ScoreParts", description: "score = (recency + affinity + engagement) × diversity" });

/** What a post says about its viewer, which nobody else may learn from it. */
export const viewerFields = {
  liked: z.boolean(),
  my_reaction: z.string().nullable().describe("The kind of the viewer's like."),
  reposted: z.boolean(),
  bookmarked: z.boolean(),
  muted: z.boolean().describe("Whether the viewer has muted its author."),
  muted_by_word: z
    .boolean()
    .describe(
      "Whether it, or its `original`, has one of the viewer's muted words. Never for their own post.",
    ),
};

const postFields = {
  post_id: z.string(),
  kind: z.string().describe("`post`, `reply` or `repost`."),
  author: userCard,
  text: z.string(),
  hashtags: z.array(z.string()),
  mentions: z.array(z.object({ user_id: z.string(), handle: z.string() }).meta({ id: "Mention" })),
  media: z.array(image),
  geo: geo.nullable(),
  category: z.string().nullable(),
  custom: customData.nullable(),
  content_warning: z
    .string()
    .nullable()
    .describe("Show it in place of all the post's content until that is opened."),
  link: link.nullable(),
  poll: poll.nullable(),
  reply_to: z.string().nullable(),
  root_id: z.string().nullable().describe("The first post of its thread. Null unless it is a reply."),
  quote_of: z.string().nullable(),
  visibility: visibility.describe("A reply shows its root's."),
  reply_policy: replyPolicy.describe("A reply shows its root's."),
  can_reply: z.boolean().describe("Whether the viewer may reply to it."),
  restricted: z
    .boolean()
    .describe("Whether it is not public, for any reason. Then others cannot repost or quote it."),
  group_id: z.string().nullable(),
  group: groupCard.nullable().describe("Also null for a viewer who has left its secret group."),
  created_at: timestamp,
  edited_at: timestamp.nullable(),
  like_count: z.int(),
  reactions: z
    .record(z.string(), z.int())
    .describe("Every kind of like with its count, the plain one first. They add up to `like_count`."),
  reply_count: z.int(),
  repost_count: z.int(),
  ...viewerFields,
  hidden: z.boolean().describe("Whether it is a reply that the author of its thread has hidden."),
};

type LinkedPost = z.output<z.ZodObject<typeof postFields>> & { original: LinkedPost | null };

// A separate schema, so that the OpenAPI document can refer to it as nullable.
const linkedPost: z.ZodType<LinkedPost> = z
  .object({
    ...postFields,
    get original() {
      return linkedPost.nullable();
    },
  })
  .meta({
    id: "LinkedPost",
    description: "A referenced post. It is null if the post is deleted, or hidden from the viewer.",
  });

export const post = z
  .object({
    ...postFields,
    original: linkedPost.nullable(),
    thread_muted: z
      .boolean()
      .optional()
      .describe("Only where the post is read by its id: whether the viewer has muted its thread."),
    score: z.number().optional().describe("Only in a ranked feed with explain=true."),
    score_parts: scoreParts.optional(),
  })
  .meta({ id: "Post" });

export const postList = listOf(post).meta({ id: "PostList" });

const threadPlace = { post_id: z.string(), post: linkedPost.nullable() };

const threadItem = z
  .object({
    ...threadPlace,
    replies: z
      .array(z.object(threadPlace).meta({ id: "NestedReply" }))
      .optional()
      .describe(`With depth=2: its first ${limits.nestedReplies} replies.`),
    replies_cursor: z
      .string()
      .nullish()
      .describe(
        "With depth=2: the cursor that continues its replies after those, or null if there are no more.",
      ),
  })
  .meta({ id: "ThreadItem" });

export const thread = listOf(threadItem).meta({ id: "ThreadPage" });

export const repliesQuery = pageQuery.extend({
  depth: queryInteger(1, 2, 1).describe("With 2, each entry has its own first replies."),
});

export const postsQuery = z.object({
  ids: z
    .string({ error: "is needed: post ids with commas between them" })
    .transform((ids) => [...new Set(ids.split(",").map((id) => id.trim()))])
    .refine((ids) => ids.length <= limits.pageSize, `must have at most ${limits.pageSize} ids`)
    .describe(`Up to ${limits.pageSize} post ids, with commas between them.`),
});

export const repostsFlag = queryFlag.describe("Includes reposts.");

export const timelineQuery = pageQuery.extend({
  replies: queryFlag.describe("Includes replies."),
  reposts: repostsFlag,
});

export const userPostsQuery = timelineQuery.extend({
  external_id: idempotencyKey.optional().describe("For the server role: lists only the post with this id."),
});

export type TimelineQuery = z.output<typeof timelineQuery>;
export type RepliesQuery = z.output<typeof repliesQuery>;
export type Post = z.output<typeof post>;
export type PostEdit = z.output<typeof postEdit>;
export type Thread = z.output<typeof thread>;
export type ThreadItem = z.output<typeof threadItem>;
export type PostList = z.output<typeof postList>;
export type ScoreParts = z.output<typeof scoreParts>;
