import type { Post, ThreadItem } from "../types.ts";
import { SETTLE_MS } from "./freshness.ts";
import { StateHolder } from "./observable.ts";

/** For a copy of unknown age, which replaces none that was read or changed here. */
export const LONG_AGO = Number.NEGATIVE_INFINITY;

interface Entry {
  post: Post;
  /** The post with the newest copy of its original, once that has been asked for. */
  shown?: Post;
  /** A copy that was asked for before this time is older than this one. */
  asOf: number;
  writesInFlight: number;
  isHidden: boolean;
}

function isReplaceable(entry: Entry, askedAt: number): boolean {
  return entry.writesInFlight === 0 && askedAt >= entry.asOf;
}

const haveSameSettings = (a: Post, b: Post): boolean =>
  a.visibility === b.visibility && a.reply_policy === b.reply_policy;

/** A thread's first post decides who sees all of it, and who may reply. */
function underRoot(reply: Post, root: Post): Post {
  const { visibility, reply_policy, can_reply } = root;
  return haveSameSettings(reply, root) ? reply : { ...reply, visibility, reply_policy, can_reply };
}

/** The newest known copy of each post. Lists hold only ids, so a change shows in all of them at once. */
export class PostCache extends StateHolder<object> {
  private readonly entries = new Map<string, Entry>();
  /** For each of the user's own new posts, the time from which the server's lists hold it. */
  private readonly own = new Map<string, number>();

  constructor() {
    super({});
  }

  /** Undefined if it is unknown or hidden. It is the same object until the post or its original changes. */
  get(postId: string): Post | undefined {
    const entry = this.entries.get(postId);
    if (!entry || entry.isHidden) return undefined;
    const { post, shown = post } = entry;
    const original = (post.original && this.get(post.original.post_id)) ?? null;
    if (post.kind === "repost" && !original) return undefined;
    // A reply to a repost goes to its original.
    const { can_reply } = (post.kind === "repost" && original) || post;
    entry.shown = shown.original === original ? shown : { ...post, original, can_reply };
    return entry.shown;
  }

  /** Hidden or not. */
  lastCopyOf(postId: string): Post | undefined {
    return this.entries.get(postId)?.post;
  }

  /** Takes what the server gave to a request that was made at `askedAt`. */
  remember(posts: readonly Post[], askedAt: number): void {
    for (const post of posts) this.put(post, askedAt);
    this.announce();
  }

  /** The same, where a null `post` is one that the server did not give. */
  rememberItems(items: readonly Pick<ThreadItem, "post_id" | "post">[], askedAt: number): void {
    for (const { post_id, post } of items) {
      const entry = this.entries.get(post_id);
      if (post) this.put(post, askedAt);
      else if (entry && isReplaceable(entry, askedAt))
        Object.assign(entry, { isHidden: true, asOf: askedAt });
    }
    this.announce();
  }

  rememberOwn(post: Post, listedAt: number): void {
    this.own.set(post.post_id, Math.max(listedAt, this.own.get(post.post_id) ?? LONG_AGO));
    this.remember([post], LONG_AGO);
  }

  /** The user's own posts that a list which was read at `time` may lack. */
  ownListedAfter(time: number): Post[] {
    return [...this.own].flatMap(([postId, listedAt]) => (listedAt > time && this.get(postId)) || []);
  }

  change(postId: string, revise: (post: Post) => Partial<Post>): void {
    this.changeAll([postId], revise);
  }

  changeAll(postIds: readonly string[], revise: (post: Post) => Partial<Post>): void {
    this.edit(postIds, (entry) => this.replace(entry, { ...entry.post, ...revise(entry.post) }));
  }

  /** Until the server gives them again. */
  setHidden(postIds: readonly string[], isHidden: boolean): void {
    this.edit(postIds, (entry) => {
      entry.isHidden = isHidden;
    });
  }

  idsWhere(matches: (post: Post) => boolean): string[] {
    return [...this.entries].flatMap(([postId, { post }]) => (matches(post) ? postId : []));
  }

  /** Keeps the local copy of a post while `write` runs, and until the server's has caught up. */
  async holding<Result>(postId: string, write: () => Promise<Result>): Promise<Result> {
    const entry = this.entries.get(postId);
    if (!entry) return write();
    entry.writesInFlight++;
    try {
      return await write();
    } finally {
      entry.writesInFlight--;
      entry.asOf = performance.now() + SETTLE_MS;
    }
  }

  /** Tells every list to work out its state again. */
  announce(): void {
    this.setState({});
  }

  private edit(postIds: readonly string[], change: (entry: Entry) => void): void {
    for (const entry of postIds.flatMap((postId) => this.entries.get(postId) ?? [])) {
      change(entry);
      entry.asOf = Math.max(entry.asOf, performance.now());
    }
    this.announce();
  }

  private replace(entry: Entry, post: Post): void {
    const hasNewSettings = !post.root_id && !haveSameSettings(entry.post, post);
    Object.assign(entry, { post, shown: undefined });
    if (!hasNewSettings) return;
    for (const each of this.entries.values())
      if (each.post.root_id === post.post_id) this.replace(each, underRoot(each.post, post));
  }

  /** An answer may be older than the cache's copy of the thread's first post. */
  private withNewestSettings(post: Post, askedAt: number): Post {
    const root = this.entries.get(post.root_id ?? "");
    return root && !root.isHidden && !isReplaceable(root, askedAt) ? underRoot(post, root.post) : post;
  }

  private put(given: Post, askedAt: number, isNested = false): void {
    if (given.original) this.put(given.original, askedAt, true);
    const post = this.withNewestSettings(given, askedAt);
    const entry = this.entries.get(post.post_id);
    if (!entry) {
      this.entries.set(post.post_id, { post, asOf: askedAt, writesInFlight: 0, isHidden: false });
    } else if (isReplaceable(entry, askedAt)) {
      // A quote within a quote comes without its own original.
      const original = post.original ?? (isNested ? entry.post.original : null);
      const merged = { ...entry.post, ...post, original };
      // An unchanged post stays the same object, so that its row need not be drawn again.
      if (JSON.stringify(merged) !== JSON.stringify(entry.post)) this.replace(entry, merged);
      Object.assign(entry, { asOf: askedAt, isHidden: false });
    }
  }
}
