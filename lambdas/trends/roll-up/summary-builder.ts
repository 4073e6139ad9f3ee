import { chunk } from "../../platform/batching.ts";
import type { TrendContext } from "../context.ts";
import { childrenOf, isLong, type Minute } from "../counting/buckets.ts";
import { type PostsIn, postsByScope, scopesTouched } from "../counting/revisions.ts";
import type { Scope } from "../counting/scopes.ts";
import { combineSummaries, type Summary, summarise, total } from "../counting/summary.ts";
import type { BucketUpdate } from "../store/bucket-updates.ts";
import { compactLedger, type Ledger, readLedger } from "../store/segments.ts";
import { readSummaries, type SummaryWriter, summaryKeyOf } from "../store/summaries.ts";
import type { DirtyMinute } from "./backlog.ts";
import { isOld } from "./backlog.ts";

/** The effort of a database call, of storing a summary, and of handling one author's hash. */
const CALL_EFFORT = 500;
const SUMMARY_EFFORT = 50;
const HASH_EFFORT = 0.1;
/** How many scopes have their child buckets in memory at once. */
const SCOPES_AT_ONCE = 16;
/** Reading a ledger costs 1 for each revision and this for each segment. Past the limit it is compacted. */
const SEGMENT_COST = 8;
const LEDGER_COST_LIMIT = { base: 1000, perPost: 4 };

/** Builds one partition's summaries during one tick, reading each ledger only once. */
export class SummaryBuilder {
  /** The work done so far, where handling one revision or tag count is 1. It limits how long a tick runs. */
  effort = 0;
  /** Whether it has built a bucket larger than a minute. */
  hasRolledUp = false;
  /** The write units of what it has built, for the two kinds of work that are paced. */
  readonly units = { turns: 0, longBuckets: 0 };
  private readonly ledgers = new Map<Minute, Ledger>();
  private readonly posts = new Map<Minute, PostsIn>();

  constructor(
    private readonly ctx: TrendContext,
    readonly partition: number,
  ) {}

  /** The update that a dirty minute needs: one of every scope that its new revisions touch. */
  async plan({ minute, firstPass }: DirtyMinute): Promise<BucketUpdate> {
    const ledger = await this.ledgerOf(minute);
    const touched = scopesTouched(
      ledger.flatMap(({ revisions }) => revisions),
      ledger.flatMap(({ pass, revisions }) => (pass >= firstPass ? revisions : [])),
    );
    return { bucket: { size: 1, start: minute }, scopes: [...touched] };
  }

  /** Builds summaries afresh: a minute's from its ledger, a larger bucket's from the buckets below. */
  async perform(update: BucketUpdate, writer: SummaryWriter, tiers?: number): Promise<void> {
    const { partition } = this;
    const { bucket } = update;
    for (const scopes of chunk(update.scopes, SCOPES_AT_ONCE)) {
      const summaryOf = await (bucket.size === 1
        ? this.count(bucket.start)
        : this.rollUp({ bucket, scopes }));
      const units = total(scopes, (scope) =>
        writer.add({ partition, scope, bucket }, summaryOf(scope), tiers),
      );
      if (isLong(bucket.size)) this.units.longBuckets += units;
      else if (isOld(bucket.start + bucket.size, Date.now())) this.units.turns += units;
    }
    this.effort += SUMMARY_EFFORT * update.scopes.length;
  }

  /**
   * Compacts a ledger that edits or replays have made much larger than its posts need. The minute's update
   * must already be stored or performed.
   */
  async compactIfBloated(minute: Minute): Promise<void> {
    const ledger = await this.ledgerOf(minute);
    const posts = new Set(ledger.flatMap(({ revisions }) => revisions.map(({ postId }) => postId))).size;
    const cost = total(ledger, ({ revisions }) => SEGMENT_COST + revisions.length);
    if (cost <= LEDGER_COST_LIMIT.base + LEDGER_COST_LIMIT.perPost * posts) return;
    await compactLedger(this.ctx, this.partition, minute);
    this.effort += cost;
  }

  private async ledgerOf(minute: Minute): Promise<Ledger> {
    const known = this.ledgers.get(minute);
    if (known) return known;
    const ledger = await readLedger(this.ctx, this.partition, minute);
    this.ledgers.set(minute, ledger);
    this.effort += CALL_EFFORT + total(ledger, ({ revisions }) => revisions.length);
    return ledger;
  }

  private async count(minute: Minute): Promise<(scope: Scope) => Summary> {
    const ledger = await this.ledgerOf(minute);
    const postsIn = this.posts.get(minute) ?? postsByScope(ledger.flatMap(({ revisions }) => revisions));
    this.posts.set(minute, postsIn);
    return (scope) => {
      const posts = postsIn(scope);
      this.effort += total(posts, ({ tags }) => tags.length);
      return summarise(posts);
    };
  }

  private async rollUp({ bucket, scopes }: BucketUpdate): Promise<(scope: Scope) => Summary> {
    const { partition } = this;
    this.hasRolledUp = true;
    const below = (scope: Scope) => childrenOf(bucket).map((child) => ({ partition, scope, bucket: child }));
    const found = await readSummaries(
      this.ctx,
      scopes.flatMap(below),
      Number.POSITIVE_INFINITY,
      () => "strong",
    );
    this.effort +=
      CALL_EFFORT +
      total([...found.values()], ({ tagCounts }) =>
        total(tagCounts, ({ sample }) => 1 + HASH_EFFORT * sample.length),
      );
    return (scope) =>
      combineSummaries(below(scope).flatMap((address) => found.get(summaryKeyOf(this.ctx, address)) ?? []));
  }
}
