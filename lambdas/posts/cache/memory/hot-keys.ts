import { LRUCache } from "lru-cache";
import { isPresent, type StoredAccount } from "../../../accounts/profiles/account.ts";
import { getAccounts } from "../../../accounts/profiles/account-store.ts";
import {
  authorOf,
  type FeedSource,
  feedSourceOf,
  type GroupId,
  groupOf,
  isGroupId,
  isPostId,
  type PostId,
  type UserKey,
} from "../../../contract/ids.ts";
import type { StoredGroup } from "../../../groups/group.ts";
import { getGroups } from "../../../groups/group-store.ts";
import { inParallel } from "../../../platform/batching.ts";
import type { Context } from "../../../platform/context.ts";
import type { Consistency } from "../../../platform/dynamodb/table.ts";
import { getPins, type Pin } from "../../pins/pin-store.ts";
import { isPulled } from "../../sources/source-store.ts";
import type { TimelineOwner } from "../../sources/timeline-store.ts";
import { postsById, type StoredPost } from "../../store/post.ts";
import type { PostLoader } from "../../store/post-loader.ts";
import { BUSY_MS, type ChangeSubject, changeLogOf, OVERLAP_MS, TIMELINE_LIFETIME_MS } from "./change-log.ts";
import { ChangeTimes } from "./change-times.ts";
import { HotCache } from "./hot-cache.ts";
import { type LogListener, LogReader } from "./log-reader.ts";
import type { Timeline } from "./timeline.ts";

/** With more changes than this in one read of a log, a container drops all that the log covers. */
const MAX_CHANGES = { main: 1000, group: 300 };
const MAX_HELD = 10_000;

/** With more changed posts than this, reading a timeline again costs less than reading those. */
const MAX_SPLICED = 25;

/** Counts stay out of the logs, so this is how far they may lag. */
const LOGGED_LIFETIME_MS = 15_000;

/** An ordinary post's changes are not logged. If it goes viral, it is held too briefly for that to matter. */
const VIRAL = { loadsPerSecond: 10, lifetimeMs: 1000, expectedForMs: 60_000 };

/** Not an erased celebrity's, since their return is in no log. */
const isHeld = ({ account, group }: TimelineOwner): boolean =>
  isPulled(group) || (isPulled(account) && isPresent(account));

/** A change to a post's author or group outdates the post too. */
const ownersOf = (id: PostId): FeedSource[] => [authorOf(id), feedSourceOf(id)];

const recently = (ttl: number) => ({ max: MAX_HELD, ttl, ttlResolution: 0, perf: { now: () => Date.now() } });

/** The posts, timelines, accounts and groups that one container holds in memory, kept true by the change logs. */
export class HotKeys {
  readonly posts = new HotCache<PostId, StoredPost>(MAX_HELD, (post) =>
    post.announcedAt ? this.hold(groupOf(post.id), LOGGED_LIFETIME_MS) : this.viralLifetimeOf(post.id),
  );
  readonly timelines = new HotCache<FeedSource, Timeline>(MAX_HELD, (timeline) =>
    isHeld(timeline) ? this.hold(timeline.group?.id, TIMELINE_LIFETIME_MS) : 0,
  );
  readonly changeTimes = new ChangeTimes();
  private readonly accounts = new HotCache<UserKey, StoredAccount>(MAX_HELD, (account) =>
    isHeld({ account }) ? LOGGED_LIFETIME_MS : this.viralLifetimeOf(account.key),
  );
  private readonly groups = new HotCache<GroupId, StoredGroup>(MAX_HELD, (group) =>
    isHeld({ group }) ? this.hold(group.id, LOGGED_LIFETIME_MS) : this.viralLifetimeOf(group.id),
  );
  private readonly expectedViral = new LRUCache<string, true>(recently(VIRAL.expectedForMs));
  private readonly pinLists = new HotCache<FeedSource, { owner: FeedSource; pins: readonly Pin[] }>(
    MAX_HELD,
    ({ owner }) => this.viralLifetimeOf(`pins ${owner}`),
  );
  private readonly loads = new LRUCache<string, number>({ ...recently(1000), noUpdateTTL: true });
  private readonly changedSubjects = new LRUCache<string, true>(recently(OVERLAP_MS));
  private readonly mainLog: LogReader;
  /** One for each group of which something is held. */
  private readonly groupLogs = new LRUCache<GroupId, LogReader>({
    max: MAX_HELD,
    dispose: (_, group) => this.outdate(group),
  });

  constructor(
    private readonly ctx: Context,
    private readonly loader: PostLoader,
  ) {
    this.mainLog = new LogReader(ctx, changeLogOf("main"), MAX_CHANGES.main, {
      apply: (change) => {
        this.changeTimes.note(change);
        // Here a group's name says only that it is busy.
        if (!isGroupId(change.subject)) this.outdate(change.subject);
      },
      restart: (time) => {
        for (const cache of [this.posts, this.timelines, this.accounts, this.groups]) cache.clear();
        this.changeTimes.restart(time);
      },
    });
  }

  /** Drops whatever the main log names. False if it could not be read. */
  sync(): Promise<boolean> {
    return this.mainLog.sync();
  }

  /** The same for these groups' own logs. Call it before using anything of theirs. */
  async syncGroups(groups: readonly GroupId[]): Promise<boolean> {
    const synced = await inParallel(groups, async (group) => {
      const log = this.groupLogs.get(group);
      return log && this.mayHaveChangedSince(group, log.readAt - OVERLAP_MS) ? log.sync() : true;
    });
    return synced.every(Boolean);
  }

  mayHaveChangedSince(source: FeedSource, time: number): boolean {
    return this.changeTimes.mayHaveChangedSince(source, isGroupId(source) ? time - BUSY_MS : time);
  }

  /** For a while, holds these as viral from their first load. Across all containers they may be hot long before one notices. */
  expectViral(subjects: readonly ChangeSubject[]): void {
    for (const subject of subjects) this.expectedViral.set(subject, true);
  }

  /** From memory, or else from the loader. */
  getPosts(ids: readonly PostId[]): Promise<Map<PostId, StoredPost>> {
    return this.posts.getAll(ids, (missing) =>
      this.fetch(missing, async (some, consistency) => postsById(await this.loader.load(some, consistency))),
    );
  }

  /** The accounts of posts' authors, from memory or else from the table. */
  getAuthors(keys: readonly UserKey[]): Promise<Map<UserKey, StoredAccount>> {
    return this.accounts.getAll(keys, (missing) =>
      this.fetch(missing, (some, consistency) => getAccounts(this.ctx, some, consistency)),
    );
  }

  /** From memory, or else by a strong read. */
  getGroups(ids: readonly GroupId[]): Promise<Map<GroupId, StoredGroup>> {
    return this.groups.getAll(ids, (missing) => getGroups(this.ctx, missing, "strong"));
  }

  /** From memory if they are read very often, and then up to a second old. */
  async getPins(owner: FeedSource): Promise<readonly Pin[]> {
    const load = async () => new Map([[owner, { owner, pins: await getPins(this.ctx, owner) }]]);
    return (await this.pinLists.getAll([owner], load)).get(owner)?.pins ?? [];
  }

  private async fetch<Id extends ChangeSubject, Item>(
    keys: readonly Id[],
    load: (keys: readonly Id[], consistency: Consistency) => Promise<Map<Id, Item>>,
  ): Promise<Map<Id, Item>> {
    // An eventually consistent read of what has just changed might bring back the version that was dropped.
    const hasChanged = (subject: ChangeSubject): boolean => this.changedSubjects.has(subject);
    const unchanged = keys.filter(
      (key) => !hasChanged(key) && !(isPostId(key) && ownersOf(key).some(hasChanged)),
    );
    const found = await load(unchanged, "eventual");
    // Even a deleted post or an erased account leaves an item, so a miss may only be a stale read.
    return new Map([
      ...found,
      ...(await load(
        keys.filter((key) => !found.has(key)),
        "strong",
      )),
    ]);
  }

  private viralLifetimeOf(key: string): number {
    const count = (this.loads.get(key) ?? 0) + 1;
    this.loads.set(key, count);
    return count >= VIRAL.loadsPerSecond || this.expectedViral.has(key) ? VIRAL.lifetimeMs : 0;
  }

  /** Returns `lifetimeMs`. If what is to be held is a group's, this begins to follow that group's log. */
  private hold(group: GroupId | undefined, lifetimeMs: number): number {
    if (group && !this.groupLogs.has(group)) {
      const listener: LogListener = {
        apply: (change) => {
          this.changeTimes.note(change);
          this.outdate(change.subject);
        },
        restart: () => this.outdate(group),
      };
      const log = new LogReader(this.ctx, changeLogOf(group), MAX_CHANGES.group, listener, Date.now());
      this.groupLogs.set(group, log);
    }
    return lifetimeMs;
  }

  private outdate(subject: ChangeSubject): void {
    if (isPostId(subject)) {
      const timeline = this.timelines.fresh(feedSourceOf(subject));
      if (timeline && timeline.changed.size < MAX_SPLICED) timeline.changed.add(subject);
      else this.timelines.outdate(feedSourceOf(subject));
      this.posts.forget(subject);
    } else {
      this.timelines.outdate(subject);
      for (const id of this.posts.keys()) if (ownersOf(id).includes(subject)) this.posts.forget(id);
      if (isGroupId(subject)) this.groups.forget(subject);
      else this.accounts.forget(subject);
    }
    this.changedSubjects.set(subject, true);
  }
}
