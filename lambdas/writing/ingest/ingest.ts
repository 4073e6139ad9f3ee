import type { FollowsSubmitted, PostSubmitted, StreamEvent } from "../../contract/events.ts";
import type { StreamRecord } from "../../contract/overflow.ts";
import type { MediaContext } from "../../media/storage/media-client.ts";
import { chunk, chunkBySize } from "../../platform/batching.ts";
import { attemptAll, dataOf, type Envelope, type Unfinished } from "../../platform/messaging/envelopes.ts";
import { stopIfOutOfTime } from "../../platform/retry-deadline.ts";
import type { PublishingContext } from "../prepare-post.ts";
import { ingestFollows } from "./ingest-follows.ts";
import { submitPosts } from "./submit-posts.ts";

/** Bounds how many follows one step holds in memory, and a retry repeats. */
const FOLLOWS_STEP = { count: 500, size: 10_000 };
const FOLLOWERS_PER_PIECE = 100;

const isPost = (each: Envelope<StreamEvent>): each is Envelope<PostSubmitted> =>
  each.event.type === "post.submitted";
const isFollows = (each: Envelope<StreamEvent>): each is Envelope<FollowsSubmitted> =>
  each.event.type === "follows.submitted";

/** Splits an unfinished record into pieces that are small enough to finish on a throttled table. */
function piecesOf({ event, record }: Envelope<FollowsSubmitted>): StreamRecord[] {
  return chunk(event.follower_ids, FOLLOWERS_PER_PIECE).map((follower_ids) => ({
    ...record,
    data: dataOf({ ...event, follower_ids }),
  }));
}

async function ingestInSteps(
  ctx: MediaContext,
  records: Envelope<FollowsSubmitted>[],
): Promise<Unfinished[]> {
  const steps = chunkBySize(records, FOLLOWS_STEP, ({ event }) => event.follower_ids.length);
  for (const [done, step] of steps.entries()) {
    try {
      stopIfOutOfTime();
      await ingestFollows(ctx, step);
    } catch (error) {
      const unfinished = steps.slice(done).flat();
      return unfinished.flatMap(piecesOf).map((record) => ({ record, error }));
    }
  }
  return [];
}

/** Turns producers' records into core items. */
export async function ingest(
  ctx: PublishingContext,
  envelopes: readonly Envelope<StreamEvent>[],
): Promise<Unfinished[]> {
  return [
    ...(await attemptAll(ctx, envelopes.filter(isPost), submitPosts)),
    ...(await ingestInSteps(ctx, envelopes.filter(isFollows))),
  ];
}
