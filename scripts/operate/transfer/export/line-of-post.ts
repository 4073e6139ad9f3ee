import { authorOf, createdAtOf, groupOf, groupsOf, userKeyOf } from "../../../../lambdas/contract/ids.ts";
import { BACKGROUND_DEPTH, findRoots } from "../../../../lambdas/engagement/threads/find-roots.ts";
import type { Key } from "../../../../lambdas/platform/dynamodb/expressions.ts";
import { attachmentsOf } from "../../../../lambdas/posts/store/attachments.ts";
import { audienceNow, isOfErasedAuthor } from "../../../../lambdas/posts/store/audience.ts";
import { isMentionErased } from "../../../../lambdas/posts/store/mentions.ts";
import type { PostSettings, StoredPost, WrittenPost } from "../../../../lambdas/posts/store/post.ts";
import { postOf } from "../../../../lambdas/posts/store/post-store.ts";
import { customOf, iso, isoIfKnown, type Only } from "../../../../lambdas/records/transfer/line-fields.ts";
import type { Written } from "../schemas.ts";
import { labelOf, type Sources } from "./sources.ts";

/** Derived from the text, the accounts or other items, or about how the post was delivered. A repost has a file of its own. */
type PostBookkeeping =
  | "tags"
  | "filedTagCount"
  | "authorRevision"
  | "hidden"
  | "private"
  | "restrictedByRoot"
  | "restrictedByGroup"
  | "audienceRevision"
  | "withdrawnAt"
  | "mentionedKeys"
  | "droppedMentions"
  | "repostsAcrossBlock"
  | "deleted"
  | "count"
  | "replyCount"
  | "repostCount"
  | "announcedAt"
  | "imported"
  | "backfilled"
  | "repostOf";

type PostLine = Written<"posts">;

/** An erased author's account does not move, so a thread that the erasure has closed is written out as nobody's. */
async function rootOf(post: StoredPost, { threads, user }: Sources): Promise<PostLine["root"]> {
  const facts = (await findRoots(threads, [post], BACKGROUND_DEPTH)).get(post.id);
  if (!facts) return undefined;
  const { id, audience } = facts.root;
  // A reply's writer may never have seen whom else the root mentioned then.
  const mentioned = facts.root.mentioned?.filter((key) => key === (user ?? key));
  return isOfErasedAuthor(facts)
    ? {
        post_id: id,
        audience: audienceNow(facts).audience === "public" ? audience : "nobody",
        author_erased: true,
      }
    : { post_id: id, audience, mentioned };
}

async function mentionsOf(
  { id, mentions = [] }: WrittenPost,
  { personOf }: Sources,
): Promise<PostLine["mentions"]> {
  const mentioned = await Promise.all(mentions.map(({ userId }) => personOf(userKeyOf(userId))));
  return mentions
    .filter((mention, n) => !isMentionErased(id, mention, mentioned[n]?.erasedAt))
    .map(({ userId, handle }) => ({ user_id: userId, handle }));
}

/** The id names the group too, but an importer that knows no groups refuses the line only for this field. */
function audienceFieldsOf({
  id,
  visibility,
  replyPolicy,
}: StoredPost): Pick<PostLine, "visibility" | "reply_policy" | "group_id"> {
  return { visibility, reply_policy: replyPolicy, group_id: groupOf(id) };
}

async function writtenPost(post: WrittenPost, sources: Sources): Promise<PostLine> {
  const { images } = sources;
  const { id, author, text, mediaIds, geo, category, custom, replyTo, quoteOf, ...more } = post;
  const { contentWarning, link, poll, hiddenInThread, reachesAnswered, editedAt, revision, ...rest } = more;
  rest satisfies Only<PostBookkeeping | keyof PostSettings | "root" | "mentions" | "images", typeof rest>;
  const [root, mentions] = await Promise.all([rootOf(post, sources), mentionsOf(post, sources)]);
  const media = [];
  for (const { path, details } of attachmentsOf(post)) {
    const image = await images.save(path, details);
    media.push(image && { ...image, slot: details?.slot });
  }
  const image = link?.mediaId ? media.pop() : undefined;
  return {
    post_id: id,
    author_id: author.userId,
    created_at: iso(createdAtOf(id)),
    text,
    media: mediaIds && media.flatMap((image) => image ?? []),
    geo: geo && { country: geo.country, city: labelOf(geo.city) },
    category: labelOf(category),
    custom: customOf(custom),
    content_warning: contentWarning,
    link: link && { url: link.url, title: link.title, description: link.description, image },
    poll: poll && { options: [...poll.options], closes_in_seconds: poll.seconds, multiple: poll.multiple },
    ...audienceFieldsOf(post),
    reply_to: replyTo,
    root,
    hidden: hiddenInThread,
    reaches_answered: reachesAnswered,
    quote_of: quoteOf,
    mentions,
    edited_at: isoIfKnown(editedAt),
    revision,
  };
}

/** Whether an erasure, or the deletion of its group, has yet to reach a post. */
async function awaitsDeletion(
  { id, authorRevision }: WrittenPost,
  { personOf, threads }: Sources,
): Promise<boolean> {
  const [author, groups] = await Promise.all([personOf(authorOf(id)), threads.groups(groupsOf([id]))]);
  return authorRevision < author.erasedAt || [...groups.values()].some(({ deleted }) => deleted);
}

export async function lineOfPost(item: Key, sources: Sources): Promise<PostLine | undefined> {
  const post = postOf(item);
  if (!post.deleted && !(await awaitsDeletion(post, sources)))
    return post.repostOf ? undefined : writtenPost(post, sources);
  return {
    post_id: post.id,
    deleted: true,
    ...audienceFieldsOf(post),
    mentioned: post.mentionedKeys?.slice(),
    reply_to: post.replyTo,
    root: await rootOf(post, sources),
    revision: post.revision + Number(!post.deleted),
  };
}
