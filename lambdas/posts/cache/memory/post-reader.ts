import type { StoredAccount } from "../../../accounts/profiles/account.ts";
import {
  authorOf,
  type FeedSource,
  feedSourceOf,
  type GroupId,
  groupsOf,
  type PostId,
  type UserKey,
} from "../../../contract/ids.ts";
import type { StoredGroup } from "../../../groups/group.ts";
import { bestEffort } from "../../../platform/degrade.ts";
import type { Consistency } from "../../../platform/dynamodb/table.ts";
import { continuing, type Run, type Source } from "../../../platform/paging/source.ts";
import { getPins, type Pin } from "../../pins/pin-store.ts";
import { groupsAmong, isPulled } from "../../sources/source-store.ts";
import {
  readSourceTimeline,
  readSourceTop,
  runOfPosts,
  sourceItemOf,
  type TimelineRun,
} from "../../sources/timeline-store.ts";
import { postsById, type StoredPost } from "../../store/post.ts";
import { getPosts, type PostListName, readTimeline } from "../../store/post-store.ts";
import type { CacheContext } from "./cache-context.ts";
import { OVERLAP_MS } from "./change-log.ts";
import { extended, firstReadOf, spliced, type Timeline } from "./timeline.ts";

/** One request's reads of posts and timelines, through the container's memory. It reads nothing twice. */
export class PostReader {
  private readonly seen = new Map<PostId, StoredPost>();
  private readonly seenGroups = new Map<GroupId, StoredGroup>();
  private readonly pulledSources = new Set<FeedSource>();
  private missedSomething = false;

  private constructor(
    private readonly ctx: CacheContext,
    readonly viewer: UserKey,
    /** False if the change log could not be read, so that what the container holds may be out of date. */
    readonly isInSync: boolean,
  ) {}

  static async open(ctx: CacheContext, viewer: UserKey): Promise<PostReader> {
    return new PostReader(ctx, viewer, await ctx.hotKeys.sync());
  }

  /** Whether something was left out, or served stale, because it could not be read. */
  get partial(): boolean {
    return this.missedSomething;
  }

  /** In the order of `ids`, without those that do not exist. The viewer's own posts are never stale. */
  async load(ids: readonly PostId[]): Promise<StoredPost[]> {
    const unseen = ids.filter((id) => !this.seen.has(id));
    const own = unseen.filter((id) => authorOf(id) === this.viewer);
    const others = unseen.filter((id) => authorOf(id) !== this.viewer);
    const loaded = await Promise.all([getPosts(this.ctx, own, "strong"), this.loadOthers(others)]);
    for (const post of loaded.flat()) this.seen.set(post.id, post);
    return ids.flatMap((id) => this.seen.get(id) ?? []);
  }

  /** The accounts of these authors. If they cannot be read there are none, and the answer is `partial`. */
  async authors(keys: readonly UserKey[]): Promise<Map<UserKey, StoredAccount>> {
    const accounts = await bestEffort(
      "read authors' accounts",
      this.ctx.hotKeys.getAuthors([...new Set(keys)]),
    );
    if (!accounts) this.missedSomething = true;
    return accounts ?? new Map();
  }

  /** These groups. If they cannot be read there are none, and the answer is `partial`. */
  async groups(ids: readonly GroupId[]): Promise<Map<GroupId, StoredGroup>> {
    const unseen = ids.filter((id) => !this.seenGroups.has(id));
    await this.syncGroups(unseen);
    const groups = await bestEffort("read groups", this.ctx.hotKeys.getGroups(unseen));
    if (!groups) this.missedSomething = true;
    for (const [id, group] of groups ?? []) this.seenGroups.set(id, group);
    return this.seenGroups;
  }

  /** The pins of a user or a group. They are never stale for a viewer who can change them. */
  pins(owner: FeedSource, canChange: boolean): Promise<readonly Pin[]> {
    return canChange ? getPins(this.ctx, owner) : this.ctx.hotKeys.getPins(owner);
  }

  /** One of an author's lists, straight from the table. */
  storedSource(author: UserKey, list: PostListName): Source {
    return {
      read: async (span, count) =>
        this.runOf(runOfPosts(await readTimeline(this.ctx, author, span, count, list))),
    };
  }

  /** Whether the change log may have named a source since `time`. */
  mayHaveChangedSince(source: FeedSource, time: number): boolean {
    return !this.isInSync || this.ctx.hotKeys.mayHaveChangedSince(source, time);
  }

  /** Whether the request has found that a post can never be shown again: it is deleted, or what it reposts is. */
  foundDead(id: PostId): boolean {
    const post = this.seen.get(id);
    return post?.deleted ?? (post?.repostOf !== undefined && this.foundDead(post.repostOf));
  }

  /** The posts and tombstones that the request has read, in no order. */
  get postsRead(): StoredPost[] {
    return [...this.seen.values()];
  }

  /** The top of a source's timeline. If it cannot be read: the stale copy, or else undefined. */
  async timelineOf(source: FeedSource, expected?: "pulled"): Promise<Timeline | undefined> {
    this.pulledSources.add(source);
    const read = source === this.viewer ? this.fetchTimeline(source) : this.recallTimeline(source, expected);
    const timeline = await bestEffort("read a timeline", read);
    if (!timeline) this.missedSomething = true;
    if (timeline?.group) this.seenGroups.set(timeline.group.id, timeline.group);
    return timeline ?? this.ctx.hotKeys.timelines.lastKnown(source);
  }

  /** A source's posts, from the top of its timeline and then from the table. */
  sourceOf(source: FeedSource, timeline: Timeline): Source {
    return continuing(timeline.top, async (span, count) => {
      const run = this.runOf(await readSourceTimeline(this.ctx, source, span, count));
      timeline.top = extended(timeline.top, span, run);
      return run;
    });
  }

  private async syncGroups(groups: readonly GroupId[]): Promise<void> {
    if (!(await this.ctx.hotKeys.syncGroups(groups))) this.missedSomething = true;
  }

  private async recallTimeline(source: FeedSource, expected?: "pulled"): Promise<Timeline | undefined> {
    const { hotKeys } = this.ctx;
    await this.syncGroups(groupsAmong([source]));
    const held = await hotKeys.timelines.getAll(
      [source],
      async () => new Map([[source, await this.fetchTimeline(source, expected)]]),
    );
    const timeline = held.get(source);
    if (!timeline || timeline.changed.size === 0) return timeline;
    const posts = await hotKeys.getPosts([...timeline.changed]);
    timeline.top = spliced(timeline.top, [...posts.values()]);
    for (const id of posts.keys()) timeline.changed.delete(id);
    return timeline;
  }

  private async fetchTimeline(source: FeedSource, expected?: "pulled"): Promise<Timeline> {
    const { hotKeys } = this.ctx;
    // The logs name every change to a pulled source, so where they have named none of late, a cheaper read misses nothing.
    const isAtRest =
      this.isInSync && !hotKeys.changeTimes.mayHaveChangedSince(source, Date.now() - OVERLAP_MS);
    const read = (consistency: Consistency) =>
      readSourceTop(this.ctx, source, firstReadOf(source), consistency);
    const cheap = expected === "pulled" && isAtRest ? await read("eventual") : undefined;
    const top = cheap && isPulled(sourceItemOf(cheap)) ? cheap : await read("strong");
    // Offered to the cache, so that there are posts to go with a stale timeline.
    const announced = postsById(top.posts.filter((post) => post.announcedAt));
    await hotKeys.posts.getAll([...announced.keys()], async () => announced);
    return { top: this.runOf(top), changed: new Set(), account: top.account, group: top.group };
  }

  /** The query of an author's timeline has paid for whole posts, so they are kept for `load`. */
  private runOf({ posts, entries, next }: TimelineRun): Run {
    for (const post of posts) this.seen.set(post.id, post);
    return { entries, next };
  }

  /** A pulled post's partition may be throttled when nothing else is, and that must not fail the page. */
  private async loadOthers(ids: readonly PostId[]): Promise<StoredPost[]> {
    const { hotKeys } = this.ctx;
    await this.syncGroups(groupsOf(ids));
    const loadAll = async (some: readonly PostId[]): Promise<StoredPost[]> => [
      ...(await hotKeys.getPosts(some)).values(),
    ];
    const famous = ids.filter(
      (id) => this.pulledSources.has(feedSourceOf(id)) || hotKeys.posts.lastKnown(id),
    );
    const [ordinary, loaded] = await Promise.all([
      loadAll(ids.filter((id) => !famous.includes(id))),
      bestEffort("read pulled posts", loadAll(famous)),
    ]);
    if (!loaded) this.missedSomething = true;
    return [...ordinary, ...(loaded ?? famous.flatMap((id) => hotKeys.posts.lastKnown(id) ?? []))];
  }
}
