import type { Account } from "../../../../lambdas/accounts/profiles/account.ts";
import { isPresent } from "../../../../lambdas/accounts/profiles/account.ts";
import { noteFollowersOnlyPost } from "../../../../lambdas/accounts/profiles/account-store.ts";
import {
  authorOf,
  type GroupId,
  groupOf,
  groupsOf,
  type PostId,
  type UserKey,
  userKeyOf,
} from "../../../../lambdas/contract/ids.ts";
import { repliesAcrossBlocks } from "../../../../lambdas/engagement/threads/find-roots.ts";
import type { StoredGroup } from "../../../../lambdas/groups/group.ts";
import { getGroups } from "../../../../lambdas/groups/group-store.ts";
import { mediaIdOf } from "../../../../lambdas/media/storage/media-paths.ts";
import { inParallel } from "../../../../lambdas/platform/batching.ts";
import { isAbsent, type Key } from "../../../../lambdas/platform/dynamodb/expressions.ts";
import { addToGroupTimelines } from "../../../../lambdas/posts/groups/group-post-store.ts";
import { groupFieldsOf } from "../../../../lambdas/posts/groups/sync-group-posts.ts";
import { withholdsMedia } from "../../../../lambdas/posts/store/attach-media.ts";
import type { Attachment } from "../../../../lambdas/posts/store/attachments.ts";
import type { RootFields } from "../../../../lambdas/posts/store/audience.ts";
import { type RootFacts, rootFieldsOf } from "../../../../lambdas/posts/store/audience.ts";
import { submittedIdClaim } from "../../../../lambdas/posts/store/claim-store.ts";
import { findMentions } from "../../../../lambdas/posts/store/mentions.ts";
import {
  draftPost,
  type Mention,
  type PostSettings,
  type StoredPost,
  type WrittenPost,
} from "../../../../lambdas/posts/store/post.ts";
import { bodyOf } from "../../../../lambdas/posts/store/post-body.ts";
import { insertPost, postKey } from "../../../../lambdas/posts/store/post-store.ts";
import { addMissing } from "../../../../lambdas/records/transfer/add-missing.ts";
import type { Outcome } from "../../../../lambdas/records/transfer/transfer.ts";
import type { PostLine, PostMediaLine } from "../schemas.ts";
import { externalIdOf } from "./check-lines.ts";
import { type Job, postIdOf, readAccounts } from "./job.ts";
import { importMedia, pathOfPostMedia } from "./media.ts";
import { readRoots } from "./roots.ts";
import { settingsIn } from "./threads.ts";

function linkOf(job: Job, name: string | null | undefined): PostId | undefined {
  return name ? postIdOf(job, name) : undefined;
}

/** A mention stands against an erasure that the files know of. After a later one, the stack takes it out. */
async function mentionsOf(
  job: Job,
  author: UserKey,
  { mentions, text }: PostLine,
): Promise<Mention[] | undefined> {
  if (!mentions) return findMentions(job.ctx, author, text ?? "");
  const kept = mentions.map(({ user_id, handle }) => ({
    userId: user_id,
    handle,
    lastErasure: job.ledger.get("user", userKeyOf(user_id))?.erasedAt ?? 0,
  }));
  return kept.length > 0 ? kept : undefined;
}

/** What a post takes from its thread and its group. */
type Inherited = RootFields & Pick<WrittenPost, "restrictedByGroup">;

function ownSettingsOf(post: PostLine): PostSettings {
  return post.reply_to ? {} : settingsIn(post);
}

async function writtenPostOf(
  job: Job,
  id: PostId,
  post: PostLine,
  author: Account,
  inherited: Inherited,
): Promise<WrittenPost> {
  const audience = { ...ownSettingsOf(post), ...inherited, hiddenInThread: post.hidden || undefined };
  const isWithheld = withholdsMedia({ ...draftPost(id, author, { text: "" }), ...audience });
  async function attach(lines: readonly PostMediaLine[]): Promise<Required<Attachment>[]> {
    const attached = [];
    for (const line of lines) {
      const path = pathOfPostMedia(author.key, id, line);
      const details = await importMedia(job, path, line, isWithheld);
      if (details)
        attached.push({
          mediaId: mediaIdOf(path),
          path,
          details: { ...details, slot: line.slot ?? undefined },
        });
    }
    return attached;
  }
  const [media, ofLink] = [
    await attach(post.media ?? []),
    await attach(post.link?.image ? [post.link.image] : []),
  ];
  const images = [...media, ...ofLink];
  const body = bodyOf({
    text: post.text ?? "",
    media_ids: media.map(({ mediaId }) => mediaId),
    content_warning: post.content_warning,
    link: post.link && { ...post.link, media_id: ofLink[0]?.mediaId },
    poll: post.poll,
    geo: post.geo,
    category: post.category,
    custom: post.custom,
    reply_to: linkOf(job, post.reply_to),
    quote_of: linkOf(job, post.quote_of),
  });
  return {
    ...draftPost(id, author, body),
    images: images.length > 0 ? images.map(({ details }) => details) : undefined,
    ...audience,
    reachesAnswered: post.reaches_answered || undefined,
    mentions: await mentionsOf(job, author.key, post),
    editedAt: post.edited_at ?? undefined,
    revision: post.revision ?? 1,
    imported: true,
    backfilled: true,
  };
}

/** A deleted first post keeps what decides who sees its thread, and who may add to it. */
async function tombstoneOf(
  job: Job,
  id: PostId,
  post: PostLine,
  { root }: Inherited,
): Promise<Key & Omit<StoredPost, "id">> {
  const settings = ownSettingsOf(post);
  const mentionedKeys =
    settings.visibility || settings.replyPolicy
      ? (post.mentioned ??
        (await mentionsOf(job, authorOf(id), post))?.map(({ userId }) => userKeyOf(userId)))
      : undefined;
  const replyTo = linkOf(job, post.reply_to);
  return {
    ...postKey(id),
    ...settings,
    mentionedKeys,
    replyTo,
    root,
    deleted: true,
    revision: post.revision ?? 1,
    authorRevision: 0,
  };
}

/** With no author, it adds the post's tombstone. */
async function addPost(
  job: Job,
  id: PostId,
  post: PostLine,
  author: Account | undefined,
  inherited: Inherited,
): Promise<boolean> {
  const { ctx } = job;
  const externalId = externalIdOf(post);
  if (externalId !== undefined && (await submittedIdClaim(ctx, authorOf(id), externalId).take(id)) !== id)
    throw new Error(
      "A post has been submitted under one of the files' ids since the check. Run the import again.",
    );
  if (author) return insertPost(ctx, await writtenPostOf(job, id, post, author, inherited));
  const tombstone = { ...(await tombstoneOf(job, id, post, inherited)), kind: "post" };
  return ctx.core.put(tombstone, isAbsent);
}

/** Notes each author who has kept a thread to their followers, even one that has been widened or deleted since. */
async function noteFollowersOnly(
  { ctx }: Job,
  posts: readonly { post: PostLine; author?: Account }[],
  roots: Iterable<RootFacts>,
): Promise<void> {
  const authors = [
    ...posts.map(({ post, author }) => (ownSettingsOf(post).visibility === "followers" ? author : undefined)),
    ...[...roots].map(({ root, rootAuthor }) => (root.audience === "followers" ? rootAuthor : undefined)),
  ].filter(isPresent);
  await inParallel([...new Set(authors)], (author) => noteFollowersOnlyPost(ctx, author));
}

/**
 * A post whose author or group is gone from the stack becomes a tombstone, as it would have then, so that its thread is not
 * cut. One in a group that the stack has never had is left for a later import.
 */
export async function writePosts(job: Job, posts: PostLine[]): Promise<Outcome[]> {
  const { ctx } = job;
  const lines = posts.map((post) => ({ post, id: postIdOf(job, post.post_id) }));
  const [accountOf, roots, groups] = await Promise.all([
    readAccounts(
      job,
      posts.flatMap(({ author_id }) => author_id ?? []),
    ),
    readRoots(job, posts),
    getGroups(ctx, groupsOf(lines.map(({ id }) => id)), "strong"),
  ]);
  const groupFor = (id: PostId): StoredGroup | undefined => groups.get(groupOf(id) as GroupId);
  const wanted = lines.map(({ post, id }) => {
    const group = groupFor(id);
    if (groupOf(id) && !group && !post.deleted) return undefined;
    const author = post.deleted || group?.deleted ? undefined : accountOf(post.author_id ?? "");
    return { ...postKey(id), id, post, author };
  });
  const live = wanted.flatMap((each) => (each?.author ? [{ ...each, author: each.author }] : []));
  const drafts = live.map(({ id, author }) => draftPost(id, author, { text: "" }));
  const acrossBlocks = await repliesAcrossBlocks(ctx, drafts, roots);
  const inheritedBy = (id: PostId, { reply_to }: PostLine): Inherited => ({
    ...(reply_to && rootFieldsOf(roots.get(id), acrossBlocks.has(id))),
    ...(groupOf(id) && groupFieldsOf(groupFor(id))),
  });
  await noteFollowersOnly(job, live, roots.values());
  const outcomes = await addMissing(ctx.core, wanted, ({ id, post, author }) =>
    addPost(job, id, post, author, inheritedBy(id, post)),
  );
  // The relay would list them in their groups too, but feeds must find them there when the members arrive.
  await addToGroupTimelines(
    ctx,
    live.map(({ id }) => id),
  );
  return outcomes.map((outcome, n) => (wanted[n]?.author || posts[n]?.deleted ? outcome : "skipped"));
}
