import type { Freshness, Topic } from "./freshness.ts";
import { StateHolder } from "./observable.ts";

/** A copy of something on the server. It is read when it gains a subscriber, and again whenever it goes stale. */
export abstract class Query<State extends object> extends StateHolder<State> {
  /** The version of its topic that the copy shows. */
  private version?: number;
  /** The version that the read under way will show. */
  private comingVersion?: number;
  private lastRead?: Promise<void>;
  private queuedRecheck?: Promise<void>;

  constructor(
    initial: State,
    protected readonly freshness: Freshness,
    readonly topic: Topic,
  ) {
    super(initial);
  }

  /** Reads it again from the server. A failure goes in the state, and also rejects. */
  recheck(): Promise<void> {
    if (!this.lastRead) return this.inTurn(() => this.readAgain());
    // The read under way may have begun before the change, so another follows it.
    this.queuedRecheck ??= this.inTurn(() => {
      this.queuedRecheck = undefined;
      return this.readAgain();
    });
    return this.queuedRecheck;
  }

  /** Waits for the reads that are under way, and makes another only if it is still stale. */
  async ensureFresh(): Promise<void> {
    await this.lastRead;
    if (this.isStale) await this.recheck();
  }

  protected abstract readAgain(): Promise<void>;

  protected get isStale(): boolean {
    return this.version !== this.freshness.versionOf(this.topic);
  }

  protected markStale(): void {
    this.version = undefined;
  }

  /** Runs a read that replaces the whole copy, and records how fresh that then is. */
  protected async replacing<Result>(read: () => Promise<Result>): Promise<Result> {
    const askedAt = performance.now();
    this.comingVersion = this.freshness.versionOf(this.topic);
    try {
      const result = await read();
      this.version = this.comingVersion;
      this.freshness.noteRead(this, askedAt);
      return result;
    } catch (error) {
      this.markStale();
      throw error;
    } finally {
      this.comingVersion = undefined;
    }
  }

  /** Reads take turns, so that an older answer cannot replace a newer one. */
  protected inTurn(read: () => Promise<void>): Promise<void> {
    const earlier = this.lastRead;
    let end = (): void => {};
    const turn = new Promise<void>((resolve) => (end = resolve));
    this.lastRead = turn;
    return (earlier ? earlier.then(read) : read()).finally(() => {
      if (this.lastRead === turn) this.lastRead = undefined;
      end();
    });
  }

  protected override onSubscribe(): void {
    this.freshness.watch(this);
    if (this.comingVersion !== this.freshness.versionOf(this.topic)) void this.freshness.recheck([this]);
  }

  protected override onLastUnsubscribe(): void {
    this.freshness.unwatch(this);
    // Nothing tells it of other users' changes from now on.
    this.markStale();
  }
}
