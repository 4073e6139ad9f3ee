import type { RelationType } from "../accounts/graph/relation-store.ts";
import { RelationshipReader, SELF } from "../accounts/graph/relationships.ts";
import { getAccount } from "../accounts/profiles/account-store.ts";
import type { Muting } from "../accounts/profiles/muting.ts";
import type { StoredNotification } from "../contract/domain-events.ts";
import { authorOf, type GroupId, groupOf, groupsOf, type PostId, type UserKey } from "../contract/ids.ts";
import { isAggregated } from "../engagement/notifications/notification.ts";
import { tableThreadSource } from "../engagement/threads/find-roots.ts";
import type { StoredGroup } from "../groups/group.ts";
import { getGroups } from "../groups/group-store.ts";
import { RoleReader } from "../groups/role-reader.ts";
import type { Context } from "../platform/context.ts";
import { isLive, type StoredPost } from "../posts/store/post.ts";
import { getPosts } from "../posts/store/post-store.ts";
import type { LoadedPost } from "./load-posts.ts";
import { loadThreads } from "./load-threads.ts";
import { type LoadedUser, loadUsers } from "./load-users.ts";
import type { GroupFacts, ThreadFacts } from "./visibility.ts";

export interface LoadedNotification {
  readonly notification: StoredNotification;
  /** The actors that have been loaded, the most recent first. */
  readonly actors: readonly LoadedUser[];
  readonly post?: LoadedPost;
  /** The group of a request, an invitation or an acceptance. */
  readonly group?: GroupFacts;
}

const TO_SEE_ACTOR = ["block", "blocker", "mute"] as const;
const TO_SEE_AUTHOR = [...TO_SEE_ACTOR, "follow"] as const;

interface LoaderOptions {
  /** From the user's account or view, if the caller has read either. */
  readonly muting?: Muting;
  readonly readGroups?: (ids: readonly GroupId[]) => Promise<Map<GroupId, StoredGroup>>;
}

/** One request's loads for one user's notifications. It reads nothing twice. */
export class NotificationLoader {
  private readonly relationships: RelationshipReader;
  private readonly roles: RoleReader;
  private readonly groups = new Map<GroupId, GroupFacts>();
  private readonly posts = new Map<PostId, StoredPost>();
  private readonly threads = new Map<PostId, ThreadFacts>();
  private readonly actors = new Map<UserKey, LoadedUser>();
  private readonly authors = new Map<UserKey, LoadedUser>();
  private readMuting?: Promise<Muting | undefined>;

  constructor(
    readonly ctx: Context,
    readonly viewer: UserKey,
    private readonly options: LoaderOptions = {},
  ) {
    this.relationships = new RelationshipReader(ctx, viewer);
    this.roles = new RoleReader(ctx, viewer);
  }

  /** Loads each notification's post and its `depth` most recent actors. */
  async load(notifications: readonly StoredNotification[], depth: number): Promise<LoadedNotification[]> {
    // The actor of a reply, a quote or a mention wrote the post, which may be for their followers alone.
    const usersFor = (each: StoredNotification): Map<UserKey, LoadedUser> =>
      each.postId && !isAggregated(each) ? this.authors : this.actors;
    const keysFor = (users: Map<UserKey, LoadedUser>): UserKey[] =>
      notifications.flatMap((each) => (usersFor(each) === users ? each.actors.slice(0, depth) : []));
    const postIds = notifications.flatMap(({ postId }) => postId ?? []);
    await Promise.all([
      this.loadPosts(postIds),
      this.loadGroups([...groupsOf(postIds), ...notifications.flatMap(({ groupId }) => groupId ?? [])]),
      this.loadInto(this.actors, keysFor(this.actors), TO_SEE_ACTOR),
      this.loadInto(this.authors, keysFor(this.authors), TO_SEE_AUTHOR),
    ]);
    return notifications.map((notification) => ({
      notification,
      actors: notification.actors.slice(0, depth).flatMap((key) => usersFor(notification).get(key) ?? []),
      post: notification.postId ? this.postForRule(notification.postId) : undefined,
      group: notification.groupId && this.groups.get(notification.groupId),
    }));
  }

  muting(): Promise<Muting | undefined> {
    this.readMuting ??= Promise.resolve(this.options.muting ?? getAccount(this.ctx, this.viewer, "strong"));
    return this.readMuting;
  }

  async storedPosts(ids: readonly PostId[]): Promise<StoredPost[]> {
    await this.loadPosts(ids);
    return ids.flatMap((id) => this.posts.get(id) ?? []);
  }

  /** Those of these posts that others wrote, each with the post that it quotes unless that is the user's. */
  async othersPosts(ids: readonly PostId[]): Promise<LoadedPost[]> {
    const quotedBy = ({ post }: LoadedPost): PostId[] =>
      !post.deleted && post.quoteOf ? [post.quoteOf] : [];
    const posts = await this.loadForRule(ids);
    const originals = await this.loadForRule(posts.flatMap(quotedBy));
    return posts.map((each) => ({
      ...each,
      original: originals.find(({ post }) => quotedBy(each).includes(post.id)),
    }));
  }

  private async loadForRule(all: readonly PostId[]): Promise<LoadedPost[]> {
    const ids = all.filter((id) => authorOf(id) !== this.viewer);
    await Promise.all([
      this.loadPosts(ids),
      this.loadGroups(groupsOf(ids)),
      this.loadInto(this.authors, ids.map(authorOf), TO_SEE_AUTHOR),
    ]);
    return ids.flatMap((id) => this.postForRule(id) ?? []);
  }

  private postForRule(id: PostId): LoadedPost | undefined {
    const post = this.posts.get(id);
    const { account, relationships = SELF } = this.authors.get(authorOf(id)) ?? {};
    const isKnown = account !== undefined || authorOf(id) === this.viewer;
    if (!post || !isKnown) return undefined;
    const group = groupOf(id);
    return {
      post,
      viewer: this.viewer,
      ...(group && this.groups.get(group)),
      author: account,
      thread: this.threads.get(id),
      relationships,
      liked: false,
      reposted: false,
      kindsOfLike: this.ctx.settings.reactions,
    };
  }

  private async loadPosts(ids: readonly PostId[]): Promise<void> {
    const { ctx, viewer } = this;
    const unseen = [...new Set(ids)].filter((id) => !this.posts.has(id));
    // Even a deleted post leaves an item, so a miss may only be a stale read.
    for (const consistency of ["eventual", "strong"] as const) {
      const missing = unseen.filter((id) => !this.posts.has(id));
      for (const post of await getPosts(ctx, missing, consistency)) this.posts.set(post.id, post);
    }
    const others = unseen.filter((id) => authorOf(id) !== viewer).flatMap((id) => this.posts.get(id) ?? []);
    for (const [id, thread] of await loadThreads(
      ctx,
      tableThreadSource(ctx),
      this.relationships,
      others.filter(isLive),
    ))
      this.threads.set(id, thread);
  }

  private async loadGroups(ids: readonly GroupId[]): Promise<void> {
    const unseen = [...new Set(ids)].filter((id) => !this.groups.has(id));
    const [groups, roleIn] = await Promise.all([
      this.options.readGroups?.(unseen) ?? getGroups(this.ctx, unseen, "strong"),
      this.roles.read(unseen),
    ]);
    for (const id of unseen) this.groups.set(id, { group: groups.get(id), role: roleIn(id) });
  }

  private async loadInto(
    users: Map<UserKey, LoadedUser>,
    keys: readonly UserKey[],
    types: readonly RelationType[],
  ): Promise<void> {
    const missing = [...new Set(keys)].filter((key) => !users.has(key));
    for (const user of await loadUsers(this.ctx, this.relationships, missing, types))
      users.set(user.account.key, user);
  }
}
