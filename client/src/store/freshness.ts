/** The kinds of things that the store reads. `other` is the lists that an app defines itself. */
const TOPICS = [
  "feed",
  "timelines",
  "likes",
  "bookmarks",
  "pins",
  "results",
  "preferences",
  "threads",
  "users",
  "groups",
  "notifications",
  "other",
] as const;
export type Topic = (typeof TOPICS)[number];

/**
 * What each event makes stale. A change to a single post needs no entry for the lists that already
 * hold it, because they all show the one copy in the post cache.
 */
const STALE_AFTER = {
  post: ["timelines", "threads", "other"],
  edit: ["timelines", "notifications", "other"],
  /** A post's visibility or reply policy holds for its whole thread, which may lie in any list. */
  postSettings: TOPICS,
  delete: TOPICS,
  hideReply: ["threads", "notifications", "other"],
  like: ["likes", "other"],
  repost: ["feed", "timelines", "other"],
  bookmark: ["bookmarks", "other"],
  pin: ["pins", "other"],
  vote: [],
  dismiss: [],
  muteThread: ["threads", "notifications"],
  /** A muted word can be in any post. */
  mutedWords: TOPICS,
  preferences: ["preferences", "notifications"],
  relation: TOPICS,
  /** Going private restricts all of the user's posts, and the replies under them. */
  profile: TOPICS,
  createGroup: ["groups", "other"],
  /** Its name is on its posts, and its access decides whether they are public. */
  editGroup: TOPICS,
  deleteGroup: TOPICS,
  /** The user's own role in a group. */
  membership: TOPICS,
  /** Another user's role. Their request may be among the notifications. */
  member: ["groups", "notifications", "other"],
  markRead: ["notifications"],
  /** A refusal shows that some copy was wrong, and a write with no answer may have landed. */
  failedWrite: TOPICS,
  /** A signal. Its cause may be a follow, an invitation, a request or an accepted request. */
  notification: ["notifications", "users", "groups"],
} as const satisfies Record<string, readonly Topic[]>;
export type StoreEvent = keyof typeof STALE_AFTER;

/** How long after a write the server's caches, counts and lists may still show what was before it. */
export const SETTLE_MS = 3000;

interface Watched {
  readonly topic: Topic;
  recheck(): Promise<void>;
}

/** Decides when the store's lists and values are stale, and has those with subscribers read again. */
export class Freshness {
  private readonly versions = new Map<Topic, number>();
  private readonly watched = new Set<Watched>();
  private readonly readTooSoon = new Set<Watched>();
  private writesInFlight = 0;
  private settlesAt = Number.NEGATIVE_INFINITY;
  private timer?: ReturnType<typeof setTimeout>;

  /** It rises whenever the topic becomes stale. */
  versionOf(topic: Topic): number {
    return this.versions.get(topic) ?? 0;
  }

  watch(query: Watched): void {
    this.watched.add(query);
  }

  unwatch(query: Watched): void {
    this.watched.delete(query);
    this.readTooSoon.delete(query);
    this.scheduleSecondRead();
  }

  report(event: StoreEvent): void {
    const topics: readonly Topic[] = STALE_AFTER[event];
    for (const topic of topics) this.versions.set(topic, this.versionOf(topic) + 1);
    void this.recheck([...this.watched].filter(({ topic }) => topics.includes(topic)));
  }

  /** Sends one of the user's writes, and reports its outcome. */
  async write<Result>(event: StoreEvent, send: () => Promise<Result>): Promise<Result> {
    let outcome: StoreEvent = "failedWrite";
    this.writesInFlight++;
    try {
      const result = await send();
      outcome = event;
      return result;
    } finally {
      this.writesInFlight--;
      this.settlesAt = performance.now() + SETTLE_MS;
      this.scheduleSecondRead();
      this.report(outcome);
    }
  }

  /** Whether a read that began at this time can be trusted to show all of the user's writes. */
  isSettledAt(time: number): boolean {
    return this.writesInFlight === 0 && time >= this.settlesAt;
  }

  /** A read that began too soon after a write is made once more when the server has caught up. */
  noteRead(query: Watched, askedAt: number): void {
    if (this.isSettledAt(askedAt) || !this.watched.has(query)) return;
    this.readTooSoon.add(query);
    this.scheduleSecondRead();
  }

  /** It does not reject, since each query keeps its own failure in its state. */
  async recheck(queries = [...this.watched]): Promise<void> {
    await Promise.all(queries.map((query) => query.recheck().catch(() => {})));
  }

  private scheduleSecondRead(): void {
    clearTimeout(this.timer);
    if (this.readTooSoon.size === 0 || this.writesInFlight > 0) return;
    if (!this.isSettledAt(performance.now())) {
      this.timer = setTimeout(() => this.scheduleSecondRead(), this.settlesAt - performance.now());
      return;
    }
    const due = [...this.readTooSoon];
    this.readTooSoon.clear();
    void this.recheck(due);
  }
}
