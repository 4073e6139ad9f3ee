import type { FanfareClient } from "../client.ts";
import type { Post } from "../types.ts";
import type { StoreEvent } from "./freshness.ts";
import { Optimistic } from "./optimistic.ts";
import type { Shared } from "./post-list.ts";
import { hasCode } from "./refusals.ts";
import { withReaction, withRepost, withVote } from "./tallies.ts";

interface Field<Value> {
  readonly event: StoreEvent;
  of(post: Post): Value | undefined;
  apply(post: Post, value: Value): Partial<Post>;
  send(postId: string, value: Value): Promise<void>;
}

/** The user's likes, reposts, bookmarks, votes and muted threads, which are kept in the cache's copy of each post. */
export class PostChoices {
  /** A kind of like, or null for none. An empty string leaves the kind to the server. */
  readonly reaction = this.choice<string | null>({
    event: "like",
    of: (post) => post.my_reaction,
    apply: withReaction,
    send: (postId, reaction) =>
      reaction === null
        ? this.client.unlikePost(postId)
        : this.client.likePost(postId, { reaction: reaction || undefined }),
  });

  readonly repost = this.choice<boolean>({
    event: "repost",
    of: (post) => post.reposted,
    apply: withRepost,
    send: (postId, isOn) => (isOn ? this.client.repostPost(postId) : this.undoRepost(postId)),
  });

  readonly bookmark = this.choice<boolean>({
    event: "bookmark",
    of: (post) => post.bookmarked,
    apply: (_, bookmarked) => ({ bookmarked }),
    send: (postId, isOn) => this.client[isOn ? "bookmarkPost" : "unbookmarkPost"](postId),
  });

  readonly vote = this.choice<readonly number[]>({
    event: "vote",
    of: (post) => post.poll?.my_choices,
    apply: withVote,
    send: (postId, choices) =>
      choices.length > 0 ? this.client.vote(postId, choices) : this.client.withdrawVote(postId),
  });

  /** Only a post that was read by its id says whether its thread is muted. */
  readonly threadMute = new Optimistic<boolean>({
    shown: (postId) => this.shared.cache.lastCopyOf(postId)?.thread_muted,
    show: (postId, thread_muted) => {
      const { cache } = this.shared;
      const rootId = cache.lastCopyOf(postId)?.root_id ?? postId;
      const tells = (post: Post) =>
        (post.root_id ?? post.post_id) === rootId && post.thread_muted !== undefined;
      cache.changeAll(cache.idsWhere(tells), () => ({ thread_muted }));
    },
    send: (postId, isOn) =>
      this.write("muteThread", postId, () => this.client[isOn ? "muteThread" : "unmuteThread"](postId)),
  });

  constructor(
    private readonly shared: Shared,
    private readonly client: FanfareClient,
    private readonly userId: string,
  ) {}

  /** A like that is there keeps its kind, and a new one is of the first. */
  like(postId: string): Promise<void> {
    const post = this.shared.cache.lastCopyOf(postId);
    const [plain = ""] = Object.keys({ ...post?.reactions });
    return this.reaction.set(postId, post?.my_reaction ?? plain);
  }

  private choice<Value>({ event, of, apply, send }: Field<Value>): Optimistic<Value> {
    return new Optimistic<Value>({
      shown: (postId) => {
        const post = this.shared.cache.lastCopyOf(postId);
        return post && of(post);
      },
      show: (postId, value) => this.shared.cache.change(postId, (post) => apply(post, value)),
      send: (postId, value) => this.write(event, postId, () => send(postId, value)),
    });
  }

  private async write(event: StoreEvent, postId: string, send: () => Promise<void>): Promise<void> {
    const { cache, freshness } = this.shared;
    try {
      await freshness.write(event, () => cache.holding(postId, send));
    } catch (error) {
      if (hasCode(error, "not_found")) cache.setHidden([postId], true);
      if (hasCode(error, "poll_closed"))
        cache.change(postId, ({ poll }) => ({ poll: poll && { ...poll, closed: true } }));
      throw error;
    }
  }

  private async undoRepost(postId: string): Promise<void> {
    await this.client.unrepostPost(postId);
    const { cache } = this.shared;
    const isOwnRepost = ({ kind, author, original }: Post) =>
      kind === "repost" && author.user_id === this.userId && original?.post_id === postId;
    cache.setHidden(cache.idsWhere(isOwnRepost), true);
  }
}
