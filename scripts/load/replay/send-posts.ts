import { setTimeout as sleep } from "node:timers/promises";
import type { PostSubmitted } from "../../../lambdas/contract/events.ts";
import { AUDIENCE_VERSION } from "../../../lambdas/contract/events.ts";
import { MESSAGE_VERSION } from "../../../lambdas/contract/storage.ts";
import type { TableAccess } from "../../target/stored.ts";
import { type StreamAccess, StreamWriter } from "../../target/stream-writer.ts";
import type { Rows } from "../workload.ts";
import { hasOwnAudience } from "../workload.ts";
import { type LinkedIds, LinkedPosts } from "./linked-posts.ts";
import type { GroupIds } from "./send-groups.ts";
import type { Submission } from "./submissions.ts";

export interface Timing {
  /** How many times faster than the rows' own times; Infinity sends at once. */
  readonly speed: number;
  /** What to add to each row's time. Left out, posts are stamped as they are sent. */
  readonly shiftMs?: number;
}

export interface SentPost extends Submission {
  readonly createdAt: number;
}

interface ScheduledPost extends SentPost {
  /** When it was to leave, by `performance.now()`. */
  readonly dueAt: number;
}

export interface Sending {
  /** Records that Kinesis refused at first. */
  readonly resent: number;
  /** The longest from when a post was due until Kinesis had it, whatever held it up. At full speed nothing is due. */
  readonly behindMs: number;
}

/** Paced posts are sent at most this often, so that batches fill up at a high rate. */
const BATCH_INTERVAL_MS = 20;
/** How far timestamps may run ahead of the clock to give each post a millisecond of its own. */
const MAX_LEAD_MS = 250;

function recordOf(post: SentPost, links: LinkedIds, groupIds: GroupIds | undefined): PostSubmitted {
  const { id, author, text, createdAt, geo, category, custom, visibility, reply_policy, group_id } = post;
  const created_at = new Date(createdAt).toISOString();
  return {
    v: hasOwnAudience(post) ? AUDIENCE_VERSION : MESSAGE_VERSION,
    type: "post.submitted",
    id,
    author_id: author,
    text,
    created_at,
    geo,
    category,
    custom,
    content_warning: post.content_warning,
    visibility,
    reply_policy,
    group_id: group_id && (groupIds?.get(group_id) ?? group_id),
    ...links,
  };
}

/** Ids sort by the millisecond, so distinct timestamps keep the rows' order in feeds. */
function stamper(): () => number {
  let last = 0;
  return () => {
    const now = Date.now();
    last = Math.min(Math.max(last + 1, now), now + MAX_LEAD_MS);
    return last;
  };
}

/** Ingest would replace a timestamp that is still in the future. */
async function untilStampsArePast(posts: readonly SentPost[]): Promise<void> {
  const lead = (posts.at(-1)?.createdAt ?? 0) - Date.now();
  if (lead > 0) await sleep(lead + 1);
}

/** Open loop: each post leaves at its own moment, whether or not those before it have been answered. */
export async function sendPosts(
  target: StreamAccess & TableAccess,
  posts: Rows<Submission>,
  { speed, shiftMs, groupIds }: Timing & { readonly groupIds?: GroupIds },
  acknowledged?: (post: SentPost, shardId: string) => void,
): Promise<Sending> {
  const before = shiftMs === undefined ? untilStampsArePast : undefined;
  let behindMs = 0;
  const writer = new StreamWriter<ScheduledPost>(target, {
    before,
    acknowledged(post, shardId) {
      if (Number.isFinite(speed)) behindMs = Math.max(behindMs, performance.now() - post.dueAt);
      acknowledged?.(post, shardId);
    },
  });
  const linked = new LinkedPosts(target, () => writer.flush());
  const stamp = stamper();

  function write(post: Submission, dueAt: number, links: LinkedIds = {}): Promise<void> {
    const createdAt = shiftMs === undefined ? stamp() : (post.createdAt ?? 0) + shiftMs;
    const sent = { ...post, createdAt, dueAt };
    return writer.write(post.author, recordOf(sent, links, groupIds), sent);
  }

  let origin: { clock: number; row: number } | undefined;
  let latest = 0;
  for await (const post of posts) {
    const rowTime = post.createdAt ?? 0;
    const isFirst = origin === undefined;
    origin ??= { clock: performance.now(), row: rowTime };
    latest = Math.max(latest, rowTime);
    const dueAt = origin.clock + (latest - origin.row) / speed;
    const early = dueAt - performance.now();
    if (early > 0) await Promise.all([writer.flush(), sleep(Math.max(early, BATCH_INTERVAL_MS))]);
    if (Object.values(post.links ?? {}).every((link) => typeof link === "string"))
      await write(post, dueAt, post.links as LinkedIds | undefined);
    else await linked.hold(post, (links) => write(post, dueAt, links).then(() => writer.flush()));
    // A resumed run learns its shift from the first post, so Kinesis must have that one before any other.
    if (isFirst && shiftMs) await writer.drain();
  }
  await Promise.all([writer.flush(), linked.drain()]);
  await writer.drain();
  return { resent: writer.resent, behindMs };
}
