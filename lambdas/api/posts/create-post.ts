import { admitWriter } from "../../accounts/auth/sign-in.ts";
import type { Account } from "../../accounts/profiles/account.ts";
import { AUDIENCE_VERSION } from "../../contract/events.ts";
import { authorOf, groupOf, newPostId, nonceOf, type PostId } from "../../contract/ids.ts";
import type { PostContent } from "../../contract/posts.ts";
import { routes } from "../../contract/routes.ts";
import { setThreadRow } from "../../engagement/threads/thread-store.ts";
import { deliver } from "../../feed/home/inbox-store.ts";
import type { Context } from "../../platform/context.ts";
import { bestEffort } from "../../platform/degrade.ts";
import { isOverload, Problem } from "../../platform/errors.ts";
import { endpoint, type Request } from "../../platform/http/endpoint.ts";
import type { StreamContext } from "../../platform/messaging/stream.ts";
import { recordMetric } from "../../platform/telemetry.ts";
import { chargeForGroupChange } from "../../posts/groups/group-costs.ts";
import { addToGroupTimelines } from "../../posts/groups/group-post-store.ts";
import { recheckMedia } from "../../posts/store/attach-media.ts";
import { type Claim, idempotencyKeyClaim, submittedIdClaim } from "../../posts/store/claim-store.ts";
import { draftPost, isLive, type NewPost, type WrittenPost } from "../../posts/store/post.ts";
import { bodyOf } from "../../posts/store/post-body.ts";
import { getPost, insertPost } from "../../posts/store/post-store.ts";
import { showOwnPost } from "../../reading/find-post.ts";
import { knowingMuting, openViewer } from "../../reading/viewer.ts";
import { checkPost } from "../../writing/check-post.ts";
import { idFor, requireFittingId } from "../../writing/draft.ts";
import { type PublishingContext, preparePost } from "../../writing/prepare-post.ts";

type PostRequest = Request<typeof routes.createPost>;

/** How far a server's clock may be ahead of ours. */
const SKEW_MS = 60_000;

function freshIdOf(author: Account, { body: { created_at, external_id }, now }: PostRequest): PostId {
  const time = created_at ? Date.parse(created_at) : now;
  if (time > now + SKEW_MS) throw new Problem("invalid_request", "created_at: must not be in the future");
  return newPostId(author.key, Math.min(time, now), external_id ? nonceOf(external_id) : undefined);
}

function claimOf(ctx: Context, author: Account, request: PostRequest, body: NewPost): Claim | undefined {
  if (request.body.external_id) return submittedIdClaim(ctx, author.key, request.body.external_id);
  const key = request.headers["idempotency-key"];
  return key === undefined ? undefined : idempotencyKeyClaim(ctx, author, key, body);
}

async function queueOnStream(
  ctx: StreamContext,
  { id, author, replyTo, quoteOf, root }: WrittenPost,
  content: PostContent,
): Promise<void> {
  const submission = {
    v: AUDIENCE_VERSION,
    type: "post.submitted",
    id,
    post_id: id,
    author_id: author.userId,
  } as const;
  const event = { ...content, ...submission, reply_to: replyTo, quote_of: quoteOf, root };
  await ctx.stream.publish([{ key: author.userId, event }]);
  recordMetric("QueuedPosts", 1);
}

/** Returns false if the table is throttling. It counts as success if a concurrent retry stored the post first. */
async function tryInsert(ctx: Context, draft: WrittenPost): Promise<boolean> {
  try {
    if (!(await insertPost(ctx, draft))) await recheckMedia(ctx, draft);
    return true;
  } catch (error) {
    if (isOverload(error)) return false;
    throw error;
  }
}

/** The table's stream does this too. Doing it here lets the author see the post at once. */
function showToAuthor(ctx: Context, { id, replyTo }: WrittenPost): Promise<unknown> {
  const listings = replyTo
    ? [setThreadRow(ctx, replyTo, id, true)]
    : [deliver(ctx, [{ reader: authorOf(id), postId: id }]), addToGroupTimelines(ctx, [id])];
  return bestEffort("show a post to its author", Promise.all(listings));
}

export const createPost = endpoint(
  routes.createPost,
  async (ctx: PublishingContext & StreamContext, request) => {
    const author = await admitWriter(ctx, request.caller, request.now);
    const { created_at, external_id, ...content } = request.body;
    const body = bodyOf(content);
    const freshId = freshIdOf(author, request);
    const claim = claimOf(ctx, author, request, body);
    const [opened, claimedId] = await Promise.all([openViewer(ctx, author.key), claim?.find()]);
    const viewer = knowingMuting(opened, author);

    // Answer a retry with the stored post, or with the request's content if the post has since gone.
    const earlier = claimedId && (await bestEffort("look for a repeat", getPost(ctx, claimedId)));
    if (earlier) {
      if (isLive(earlier)) await showToAuthor(ctx, earlier);
      const shown = isLive(earlier)
        ? earlier
        : { ...draftPost(earlier.id, author, body), root: earlier.root };
      return { status: 201, body: await showOwnPost(ctx, viewer, shown, "old") };
    }

    const checked = await checkPost(viewer, content);
    // The claim is taken last, so that a refused post can be corrected and sent again under the same key.
    async function takeId(): Promise<PostId> {
      const fresh = idFor(freshId, checked);
      return requireFittingId(
        claimedId ?? (await claim?.take(fresh)) ?? fresh,
        checked,
        "post with this external_id",
      );
    }

    const draft = {
      ...(await preparePost(ctx, author, checked, takeId)),
      imported: created_at ? true : undefined,
    };
    const group = groupOf(draft.id);
    if (group) chargeForGroupChange(draft.id, (await viewer.posts.groups([group])).get(group));
    const isQueued = !(await tryInsert(ctx, draft));
    await (isQueued ? queueOnStream(ctx, draft, request.body) : showToAuthor(ctx, draft));
    return { status: isQueued ? 202 : 201, body: await showOwnPost(ctx, viewer, draft, "new") };
  },
);
