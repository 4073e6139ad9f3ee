import type { FanfareClient } from "../client.ts";
import type {
  CallOptions,
  ListOptions,
  Notification,
  Post,
  PostEdit,
  ProfileUpdate,
  RepliesOptions,
  TimelineOptions,
  User,
  UserCard,
} from "../types.ts";
import { Discovery } from "./discovery.ts";
import { Draft, type DraftContent } from "./draft.ts";
import { Freshness, SETTLE_MS, type StoreEvent } from "./freshness.ts";
import { Groups } from "./groups.ts";
import { HomeFeed, type HomeFeedOptions } from "./home-feed.ts";
import { loadPosts } from "./load-posts.ts";
import { derived } from "./observable.ts";
import { PagedList, type PageReader } from "./paged-list.ts";
import { PostCache } from "./post-cache.ts";
import { PostChoices } from "./post-choices.ts";
import { UserPreferences } from "./preferences.ts";
import { hasCode, nullIfGone } from "./refusals.ts";
import { Resource } from "./resource.ts";
import { ThreadList } from "./thread-list.ts";
import { pinsList, type Restorable, Timeline } from "./timeline.ts";

/** What an edit can change. The counts in its answer may be older than the store's. */
const EDITED = [
  "text",
  "hashtags",
  "mentions",
  "media",
  "geo",
  "category",
  "custom",
  "content_warning",
  "link",
  "edited_at",
  "visibility",
  "reply_policy",
  "can_reply",
  "restricted",
] as const satisfies readonly (keyof Post)[];

/** One user's view of the server. Whatever has a subscriber is read again when an action or a signal makes it stale. */
export class FanfareStore {
  private readonly cache = new PostCache();
  private readonly freshness = new Freshness();
  private readonly shared = { cache: this.cache, freshness: this.freshness };
  private readonly users = new Map<string, Resource<User>>();
  private readonly choices: PostChoices;

  /** The count of unread notifications. */
  readonly unread: Resource<number> = new Resource(
    this.freshness,
    "notifications",
    async () => (await this.client.getUnreadCount()).count,
  );

  readonly groups: Groups;
  readonly discovery: Discovery;
  readonly preferences: UserPreferences;

  /** Called whenever any post may have changed. */
  readonly subscribe = this.cache.subscribe;

  /** `userId` is the user that `client` signs in as. */
  constructor(
    private readonly client: FanfareClient,
    private readonly userId: string,
  ) {
    this.groups = new Groups(this.shared, client, userId);
    this.discovery = new Discovery(this.shared, client);
    this.preferences = new UserPreferences(this.freshness, client);
    this.choices = new PostChoices(this.shared, client, userId);
  }

  /** Reads everything that has a subscriber again. Call it when the app returns to the foreground. It never rejects. */
  recheck(): Promise<void> {
    return this.freshness.recheck();
  }

  homeFeed(options: HomeFeedOptions = {}): HomeFeed {
    const { client, userId, unread } = this;
    return new HomeFeed({ ...this.shared, client, userId, unread }, options);
  }

  userPosts(
    userId: string,
    { replies, reposts, saved }: Pick<TimelineOptions, "replies" | "reposts"> & Restorable = {},
  ): Timeline {
    const open = (options: ListOptions) =>
      this.client.listUserPosts(userId, { ...options, replies, reposts });
    const kinds = ["post", replies && "reply", reposts && "repost"];
    const belongs = (post: Post) => userId === this.userId && kinds.includes(post.kind);
    return new Timeline(this.shared, { topic: "timelines", open, belongs }, saved);
  }

  /** `tag` is folded, as in a post's `hashtags`. */
  hashtagPosts(tag: string, { saved }: Restorable = {}): Timeline {
    const open = (options: ListOptions) => this.client.listHashtagPosts(tag, options);
    const belongs = (post: Post) => post.hashtags.includes(tag);
    return new Timeline(this.shared, { topic: "timelines", open, belongs }, saved);
  }

  likedPosts({ saved }: Restorable = {}): Timeline {
    const open = (options: ListOptions) => this.client.listMyLikes(options);
    return new Timeline(this.shared, { topic: "likes", open, belongs: (post) => post.liked }, saved);
  }

  /** Most recently saved first. */
  bookmarks({ saved }: Restorable = {}): Timeline {
    const open = (options: ListOptions) => this.client.listBookmarks(options);
    const keeps = (post: Post) => post.bookmarked;
    return new Timeline(
      this.shared,
      { topic: "bookmarks", isRanked: true, open, belongs: () => false, keeps },
      saved,
    );
  }

  pins(userId: string): Timeline {
    return pinsList(this.shared, (options) => this.client.listUserPins(userId, options));
  }

  /** Oldest first. */
  replies(postId: string, { depth }: Pick<RepliesOptions, "depth"> = {}): ThreadList {
    const open = (options: ListOptions) => this.client.listReplies(postId, { ...options, depth });
    return new ThreadList(this.shared, { open, loadPost: this.loadPost.bind(this), parentId: postId });
  }

  /** The post's parent first. */
  ancestors(postId: string): ThreadList {
    const open = (options: ListOptions) => this.client.listAncestors(postId, options);
    return new ThreadList(this.shared, { open, loadPost: this.loadPost.bind(this) });
  }

  notifications(): PagedList<Notification> {
    return new PagedList<Notification>(
      (cursor, signal, limit) => this.client.listNotifications({ signal, limit }).page(cursor),
      (notification) => notification.id,
      { freshness: this.freshness, topic: "notifications" },
    );
  }

  followRequests(): PagedList<UserCard> {
    return new PagedList<UserCard>(
      (cursor, signal, limit) => this.client.listFollowRequests({ signal, limit }).page(cursor),
      (user) => user.user_id,
      { freshness: this.freshness, topic: "users" },
    );
  }

  /** Any other list, such as a user's followers. The store cannot tell what affects it, so most actions do. */
  list<Item>(readPage: PageReader<Item>, keyOf: (item: Item) => string): PagedList<Item> {
    return new PagedList(readPage, keyOf, { freshness: this.freshness, topic: "other" });
  }

  /** A profile, with its relations to the store's user. It is the same object for the same id. */
  user(userId: string): Resource<User> {
    const read = () => (userId === this.userId ? this.client.getMe() : this.client.getUser(userId));
    const user = this.users.get(userId) ?? new Resource(this.freshness, "users", read);
    this.users.set(userId, user);
    return user;
  }

  /** One post, which shows at once if a list has already brought it. */
  post(postId: string): Pick<Resource<Post>, "getState" | "subscribe" | "recheck"> {
    const query = new Resource(this.freshness, "threads", async () => (await this.loadPost(postId)) ?? null);
    const view = derived([query, this.cache], () => {
      const { value, error } = query.getState();
      return { value: this.getPost(postId) ?? (value === undefined ? undefined : null), error };
    });
    return { ...view, recheck: () => query.recheck() };
  }

  /** Any number of posts, read 100 at a time. Those that are deleted or hidden are left out. */
  posts(postIds: readonly string[]): Pick<Resource<Post[]>, "getState" | "subscribe" | "recheck"> {
    const read = () => loadPosts(this.client, this.cache, postIds).then(() => postIds);
    const query = new Resource(this.freshness, "threads", read);
    const view = derived([query, this.cache], () => {
      const { value, error } = query.getState();
      return { value: value?.flatMap((postId) => this.getPost(postId) ?? []), error };
    });
    return { ...view, recheck: () => query.recheck() };
  }

  /** Takes any fields of a draft, such as `reply_to` or `group_id`, or the `content` of one that was stored. */
  draft(content: Partial<DraftContent> = {}): Draft {
    const publish = (submit: () => Promise<Post>) =>
      this.freshness.write("post", async () => {
        const post = await submit();
        this.countReply(post, +1);
        this.cache.rememberOwn(post, performance.now() + SETTLE_MS);
        return post;
      });
    return new Draft(this.client, publish, content);
  }

  /** The newest known copy, with no request. Undefined if it is unknown, deleted or hidden. */
  getPost(postId: string): Post | undefined {
    return this.cache.get(postId);
  }

  /** Reads a post from the server. Undefined if it is deleted or hidden, and then it leaves every list. */
  async loadPost(postId: string, options?: CallOptions): Promise<Post | undefined> {
    const askedAt = performance.now();
    const post = await nullIfGone(this.client.getPost(postId, options));
    this.cache.rememberItems([{ post_id: postId, post }], askedAt);
    return this.getPost(postId);
  }

  setLiked(postId: string, isLiked: boolean): Promise<void> {
    return isLiked ? this.choices.like(this.targetOf(postId)) : this.setReaction(postId, null);
  }

  /** Likes a post with one of the kinds in its `reactions`, or with null takes the like back. */
  setReaction(postId: string, kind: string | null): Promise<void> {
    return this.choices.reaction.set(this.targetOf(postId), kind);
  }

  setReposted(postId: string, isReposted: boolean): Promise<void> {
    return this.choices.repost.set(this.targetOf(postId), isReposted);
  }

  setBookmarked(postId: string, isOn: boolean): Promise<void> {
    return this.choices.bookmark.set(this.targetOf(postId), isOn);
  }

  /** Takes the indexes of the poll's options. With none, it withdraws the vote. */
  setVote(postId: string, choices: readonly number[]): Promise<void> {
    return this.choices.vote.set(this.targetOf(postId), [...choices].sort());
  }

  /** It shows once the server has taken it, since only the server knows whether there is room. */
  setPinned(postId: string, isOn: boolean): Promise<void> {
    return this.freshness.write("pin", () => this.client[isOn ? "pinPost" : "unpinPost"](postId));
  }

  /** Ends the notifications from the post's whole thread, or undoes that. */
  setThreadMuted(postId: string, isOn: boolean): Promise<void> {
    return this.choices.threadMute.set(this.targetOf(postId), isOn);
  }

  /** It shows once the server has taken it, since only the server finds its tags and mentions. */
  editPost(postId: string, edit: string | PostEdit, options?: CallOptions): Promise<void> {
    const hasSettings = typeof edit !== "string" && Boolean(edit.visibility || edit.reply_policy);
    return this.writePost(hasSettings ? "postSettings" : "edit", postId, async () => {
      const edited = await this.client.editPost(postId, edit, options);
      this.cache.change(postId, () => Object.fromEntries(EDITED.map((field) => [field, edited[field]])));
    });
  }

  /** Hides a reply in the user's own thread from everyone but its writer, or undoes that. It shows once the server has taken it. */
  setReplyHidden(postId: string, hidden: boolean, options?: CallOptions): Promise<void> {
    return this.writePost("hideReply", postId, async () => {
      await (hidden ? this.client.hideReply(postId, options) : this.client.unhideReply(postId, options));
      this.cache.change(postId, () => ({ hidden }));
    });
  }

  /** The post goes at once, and comes back if that fails. */
  deletePost(postId: string): Promise<void> {
    const post = this.getPost(postId);
    return this.writePost("delete", postId, async () => {
      this.hidePost(postId);
      try {
        await this.client.deletePost(postId);
      } catch (error) {
        if (!hasCode(error, "not_found")) {
          this.cache.setHidden([postId], !post);
          throw error;
        }
      }
      if (post) this.countReply(post, -1);
    });
  }

  /** Of a private account, it asks to follow. Like the next four, it gives the profile as it then is. */
  setFollowing(userId: string, isOn: boolean): Promise<User | null> {
    return this.relate(userId, () => this.client[isOn ? "followUser" : "unfollowUser"](userId));
  }

  setMuted(userId: string, isOn: boolean): Promise<User | null> {
    return this.relate(userId, () => this.client[isOn ? "muteUser" : "unmuteUser"](userId));
  }

  setBlocked(userId: string, isOn: boolean): Promise<User | null> {
    return this.relate(userId, () =>
      isOn
        ? this.client.blockUser(userId).then(() => this.hideAuthor(userId))
        : this.client.unblockUser(userId),
    );
  }

  removeFollower(userId: string): Promise<User | null> {
    return this.relate(userId, () => this.client.removeFollower(userId));
  }

  /** The request may have been withdrawn or answered already, so take the outcome from `followed_by`. */
  answerRequest(userId: string, isAccepted: boolean): Promise<User | null> {
    return this.relate(userId, () =>
      this.client[isAccepted ? "acceptFollowRequest" : "declineFollowRequest"](userId),
    );
  }

  async updateMe(update: ProfileUpdate): Promise<User> {
    const me = await this.freshness.write("profile", () => this.client.updateMe(update));
    this.updateAuthor(me);
    await this.user(this.userId)
      .ensureFresh()
      .catch(() => {});
    return me;
  }

  /** Marks the notification with this `id`, and all older ones. */
  async markRead(upTo: string): Promise<void> {
    await this.freshness.write("markRead", () => this.client.markNotificationsRead(upTo));
    await this.unread.ensureFresh().catch(() => {});
  }

  /** Takes a post out of every list, until the server gives it again. */
  hidePost(postId: string): void {
    this.cache.setHidden([postId], true);
  }

  /** The same for all of a user's posts, as after a block. */
  hideAuthor(userId: string): void {
    this.cache.setHidden(this.idsBy(userId), true);
  }

  /** Shows a new name, handle or avatar on a user's posts. */
  updateAuthor({ user_id, name, handle, avatar_url }: UserCard): void {
    const author = { user_id, name, handle, avatar_url };
    this.cache.changeAll(this.idsBy(user_id), () => ({ author }));
  }

  private writePost(event: StoreEvent, postId: string, send: () => Promise<void>): Promise<void> {
    return this.freshness.write(event, () => this.cache.holding(postId, send));
  }

  private async relate(userId: string, send: () => Promise<void>): Promise<User | null> {
    await this.freshness.write("relation", send);
    const user = this.user(userId);
    await user.ensureFresh();
    return user.getState().value ?? null;
  }

  private idsBy(userId: string): string[] {
    return this.cache.idsWhere((post) => post.author.user_id === userId);
  }

  /** What is aimed at a repost is aimed at its original. */
  private targetOf(postId: string): string {
    const post = this.getPost(postId);
    return (post?.kind === "repost" && post.original?.post_id) || postId;
  }

  private countReply({ reply_to }: Post, step: number): void {
    if (!reply_to) return;
    void this.cache.holding(reply_to, async () =>
      this.cache.change(reply_to, (parent) => ({ reply_count: Math.max(0, parent.reply_count + step) })),
    );
  }
}
