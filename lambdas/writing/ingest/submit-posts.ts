import { refuseIfSuspended } from "../../accounts/auth/sign-in.ts";
import { type Account, existedAt } from "../../accounts/profiles/account.ts";
import type { PostSubmitted } from "../../contract/events.ts";
import { authorOf, createdAtOf, newPostId, nonceOf, type PostId, userKeyOf } from "../../contract/ids.ts";
import { screeningTogether } from "../../moderation/screening.ts";
import { chunk, inParallel } from "../../platform/batching.ts";
import type { Context } from "../../platform/context.ts";
import type { Insertion } from "../../platform/dynamodb/table.ts";
import { Problem, UnprocessedError } from "../../platform/errors.ts";
import { attempt, attemptAll, type Envelope, type Unfinished } from "../../platform/messaging/envelopes.ts";
import { stopIfOutOfTime } from "../../platform/retry-deadline.ts";
import type { CacheContext } from "../../posts/cache/memory/cache-context.ts";
import { recheckMedia } from "../../posts/store/attach-media.ts";
import { type Claim, submittedIdClaim, tryClaimSubmittedIds } from "../../posts/store/claim-store.ts";
import type { NewPost, WrittenPost } from "../../posts/store/post.ts";
import { bodyOf } from "../../posts/store/post-body.ts";
import { getPost, insertPost, tryInsertPosts } from "../../posts/store/post-store.ts";
import { openViewer } from "../../reading/viewer.ts";
import { checkPost, isLinked } from "../check-post.ts";
import { idFor, requireFittingId } from "../draft.ts";
import { type PublishingContext, preparePost, prepareQueuedPost } from "../prepare-post.ts";
import { ensureAccounts, type KnownAccounts } from "./accounts.ts";

/** How far the API's clock may be ahead of the stream's. */
const SKEW_MS = 5000;

/** How long a record waits for the post that it answers or quotes, which may be on its way through another shard. */
const LINK_WAIT_MS = 15_000;

/** Bounds the posts that are ready but not yet stored, which a timeout would lose. */
const POSTS_PER_STEP = 100;

type Submission = Envelope<PostSubmitted>;

const refersToPost = ({ event }: Submission): boolean => Boolean(event.reply_to || event.quote_of);

const hasUploads = ({ event }: Submission): boolean =>
  Boolean(event.media_ids?.length || event.link?.media_id);

/** The id that the post gets if no earlier record has claimed its `id`, but for its kind and its group. */
function freshIdOf({ event, arrivedAt }: Submission): PostId {
  const createdAt = Math.min(event.created_at ? Date.parse(event.created_at) : arrivedAt, arrivedAt);
  return newPostId(userKeyOf(event.author_id), createdAt, nonceOf(event.id));
}

const claimOf = (ctx: Context, { event }: Submission): Claim =>
  submittedIdClaim(ctx, userKeyOf(event.author_id), event.id);

/** The post's id, if it has been chosen. `claimed` is the outcome of the record's claim in the batch write. */
async function knownIdOf(
  ctx: Context,
  submission: Submission,
  claimed: Insertion | undefined,
): Promise<PostId | undefined> {
  const { event, arrivedAt } = submission;
  if (event.post_id === undefined) {
    if (claimed === "stored") return freshIdOf(submission);
    return claimed === "taken" || hasUploads(submission) ? claimOf(ctx, submission).find() : undefined;
  }
  if (
    authorOf(event.post_id) !== userKeyOf(event.author_id) ||
    createdAtOf(event.post_id) > arrivedAt + SKEW_MS
  ) {
    throw new Problem("invalid_request", "post_id: was not issued to author_id");
  }
  return event.post_id;
}

async function checkLinks(
  ctx: CacheContext,
  author: Account,
  { event, arrivedAt }: Submission,
): Promise<NewPost> {
  const viewer = await openViewer(ctx, author.key);
  const linked = [...new Set([event.reply_to, event.quote_of].flatMap((id) => id ?? []))];
  const isEarly =
    (await viewer.posts.load(linked)).length < linked.length && Date.now() < arrivedAt + LINK_WAIT_MS;
  if (isEarly) throw new UnprocessedError("A post that the record refers to is not stored yet");
  return checkPost(viewer, event);
}

async function prepare(
  ctx: PublishingContext,
  submission: Submission,
  knownId: PostId | undefined,
  author: Account,
): Promise<WrittenPost> {
  const { event } = submission;
  const fitting = (id: PostId, body: NewPost): PostId => requireFittingId(id, body, "record with this id");
  // The API has checked a post that it queued, and has told the client that the post is made.
  if (event.post_id !== undefined)
    return prepareQueuedPost(ctx, fitting(event.post_id, bodyOf(event)), author, bodyOf(event), event.root);
  const body = isLinked(event) ? await checkLinks(ctx, author, submission) : bodyOf(event);
  return preparePost(ctx, author, body, async () =>
    fitting(knownId ?? (await claimOf(ctx, submission).take(idFor(freshIdOf(submission), body))), body),
  );
}

/** The post to store, or undefined if it is known to be stored already. */
async function postFor(
  ctx: PublishingContext,
  submission: Submission,
  knownId: PostId | undefined,
  author: Account,
): Promise<WrittenPost | undefined> {
  const { event } = submission;
  const isStored = async (id: PostId | undefined): Promise<boolean> =>
    Boolean(id && (await getPost(ctx, id)));
  // Processing images is expensive, and a duplicate record's uploads may be gone.
  if (hasUploads(submission) && (await isStored(knownId))) return undefined;
  try {
    return {
      ...(await prepare(ctx, submission, knownId, author)),
      imported: event.created_at ? true : undefined,
    };
  } catch (error) {
    // A duplicate of a stored post is not an error, even if the post would be refused today.
    if (await isStored(knownId ?? (await claimOf(ctx, submission).find()))) return undefined;
    throw error;
  }
}

async function storePosts(ctx: Context, ready: ReadonlyMap<Submission, WrittenPost>): Promise<Unfinished[]> {
  const outcomes = await tryInsertPosts(ctx, [...ready.values()]);
  const left = [...ready]
    .map(([submission, post], n) => ({ submission, post, outcome: outcomes[n] }))
    .filter(({ outcome }) => outcome !== "stored");
  const unfinished = await inParallel(left, ({ submission, post, outcome }) =>
    attempt(ctx, submission, async () => {
      if (outcome === "taken" || !(await insertPost(ctx, post))) await recheckMedia(ctx, post);
    }),
  );
  return unfinished.flat();
}

/** The claims are taken in batches, each post is checked by itself, and those that pass are stored in batches. */
async function submitTogether(
  ctx: PublishingContext,
  submissions: readonly Submission[],
  accounts: KnownAccounts["byKey"],
): Promise<Unfinished[]> {
  const accountOf = ({ event, arrivedAt }: Submission): Account | undefined => {
    const account = accounts.get(userKeyOf(event.author_id));
    return existedAt(account, arrivedAt) ? account : undefined;
  };
  // A linked post's id depends on what it links to, so its claim is taken after the check.
  const claiming = submissions.filter((each) => {
    const account = accountOf(each);
    return account && !account.suspended && each.event.post_id === undefined && !isLinked(each.event);
  });
  stopIfOutOfTime();
  const outcomes = await tryClaimSubmittedIds(
    ctx,
    claiming.map((each) => ({ id: each.event.id, postId: freshIdOf(each) })),
  );
  const ready = new Map<Submission, WrittenPost>();
  const unfinished = await inParallel(submissions, (submission) =>
    attempt(ctx, submission, async () => {
      const author = accountOf(submission);
      // Dropped rather than rejected, because the rejected queue would keep the erased user's text.
      if (!author) return;
      refuseIfSuspended(author);
      const id = await knownIdOf(ctx, submission, outcomes[claiming.indexOf(submission)]);
      const post = await postFor(ctx, submission, id, author);
      if (post) ready.set(submission, post);
    }),
  );
  return [...unfinished.flat(), ...(await storePosts(ctx, ready))];
}

/** Stores submitted posts under the API's rules. */
export async function submitPosts(
  ctx: PublishingContext,
  submissions: readonly Submission[],
): Promise<Unfinished[]> {
  const { byKey } = await ensureAccounts(
    ctx,
    submissions.map(({ event }) => event.author_id),
  );
  const screened = screeningTogether(ctx);
  const submit = (some: readonly Submission[]): Promise<Unfinished[]> =>
    attemptAll(screened, some, () => submitTogether(screened, some, byKey));

  const unfinished: Unfinished[][] = [];
  const unlinked = submissions.filter((each) => !refersToPost(each));
  for (const step of chunk(unlinked, POSTS_PER_STEP)) unfinished.push(await submit(step));
  // A reply or a quote is stored as soon as it can be, since the next may refer to it.
  unfinished.push(...(await inParallel(submissions.filter(refersToPost), (linked) => submit([linked]))));
  return unfinished.flat();
}
