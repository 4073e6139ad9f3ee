import { z } from "zod";
import { groupId, postId, userKey } from "./fields.ts";

/** How many times a task that re-queues itself has done so. */
const hops = z.int().default(0);

const block = z.object({ blocker: userKey, blocked: userKey, version: z.int() });

/** What a count counts: the followers of a user, the members of a group, or the likes, reposts, replies or votes of a post. */
const population = z.discriminatedUnion("of", [
  z.object({ of: z.literal("followers"), id: userKey }),
  z.object({ of: z.literal("members"), id: groupId }),
  z.object({ of: z.enum(["likes", "reposts", "replies", "votes"]), id: postId }),
]);

/**
 * Background work on the upkeep queue. A task names what is out of date, never the new value. Its handler reads the
 * source record again, so a task may run twice, late or out of order.
 */
export const task = z.discriminatedUnion("type", [
  z.object({ type: z.literal("count.recount"), population, path: z.string() }),
  z.object({ type: z.literal("count.sum"), population, path: z.string() }),
  z.object({ type: z.literal("feed.refresh"), reader: userKey, hops }),
  /** Reconciles a user's follow requests, after they have gone public. */
  z.object({ type: z.literal("requests.settle"), user: userKey, after: z.string().optional(), hops }),
  /** Brings one post, or all of an author's, in line with the account: its card, its suspension or its erasure. */
  z.object({ type: z.literal("post.restamp"), postId }),
  z.object({
    type: z.literal("author.restamp"),
    author: userKey,
    after: z.string().optional(),
    /** Set if the author made the change: the account's revision after it. */
    ownRevision: z.int().optional(),
    hops,
  }),
  /** Updates the replies under a user's posts after a change of privacy or a block, until a later change takes over. */
  z.object({
    type: z.literal("threads.sync"),
    user: userKey,
    cause: z.union([block, z.object({ privacy: z.string() })]),
    after: z.string().optional(),
    hops,
  }),
  /** Updates the replies under one post after a change of its audience, until a later change takes over. */
  z.object({
    type: z.literal("replies.sync"),
    rootId: postId,
    version: z.int(),
    after: z.string().optional(),
    hops,
  }),
  /** Brings one side's reposts of the other's posts in line with a block. */
  z.object({ type: z.literal("reposts.sync"), reposter: userKey, block, after: z.string().optional(), hops }),
  /** Ends the invitations that an admin has sent to a user, after a block between them. */
  z.object({
    type: z.literal("invitations.review"),
    sponsor: userKey,
    user: userKey,
    after: z.string().optional(),
    hops,
  }),
  z.object({
    type: z.literal("account.erase"),
    user: userKey,
    /** Tells one erasure of the user from a later one. */
    erasedAt: z.int(),
    /** The kind of record to continue with. If absent, the erasure starts from the first, which is harmless. */
    from: z.object({ kind: z.string(), after: z.string().optional() }).optional(),
    hops,
  }),
]);

export type Task = z.input<typeof task>;
export type TaskOf<Type extends Task["type"]> = Extract<z.output<typeof task>, { type: Type }>;
export type Population = z.output<typeof population>;
