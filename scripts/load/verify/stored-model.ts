import { isFollow, type Relation } from "../../../lambdas/accounts/graph/relation-store.ts";
import { isPresent, type StoredAccount } from "../../../lambdas/accounts/profiles/account.ts";
import {
  authorOf,
  createdAtOf,
  groupOf,
  kindOf,
  type PostId,
  type UserKey,
  userKeyOf,
} from "../../../lambdas/contract/ids.ts";
import { asOneLine, isBlank } from "../../../lambdas/contract/visible-text.ts";
import { bookmarkKeys } from "../../../lambdas/engagement/reactions/bookmark-store.ts";
import { voteKeys } from "../../../lambdas/engagement/reactions/vote-store.ts";
import type { GroupProfile, StoredGroup } from "../../../lambdas/groups/group.ts";
import type { Membership } from "../../../lambdas/groups/membership.ts";
import { fingerprintsOf, WordMatcher } from "../../../lambdas/moderation/word-matcher.ts";
import { audienceNow, isOfErasedAuthor } from "../../../lambdas/posts/store/audience.ts";
import { handlesIn } from "../../../lambdas/posts/store/mentions.ts";
import type { StoredPost, WrittenPost } from "../../../lambdas/posts/store/post.ts";
import { mentionedKeysOf } from "../../../lambdas/posts/store/post.ts";
import { closingTimeOf } from "../../../lambdas/posts/store/post-body.ts";
import { presentPreferences } from "../../../lambdas/preferences/preferences.ts";
import { preferencesKeys } from "../../../lambdas/preferences/preferences-store.ts";
import { threadMuteKeys } from "../../../lambdas/preferences/thread-mute-store.ts";
import { updateProfile } from "../../model/actions.ts";
import { mentionsOf } from "../../model/mentions.ts";
import { type Activity, type Group, Model, type Post, type User } from "../../model/model.ts";
import { forget, notify, notifyOfPost } from "../../model/notifications.ts";
import type { SourceRecords } from "./source-records.ts";

/** What is known of a run from its input, and so is not taken on trust from the table. */
export interface RunFacts {
  readonly users: ReadonlySet<User>;
  /** All the posts that it made, and those of them that came from its rows. */
  readonly posts: ReadonlySet<string>;
  readonly importedPosts: ReadonlySet<string>;
  isIngested(follow: Relation): boolean;
}

/** The model of the community that a stack's source records describe. */
export class StoredModel extends Model {
  readonly groupsById = new Map<string, Group>();
  private readonly idsByKey = new Map<UserKey, User>();
  private readonly postsById = new Map<PostId, Post>();

  constructor(
    private readonly records: SourceRecords,
    private readonly run: RunFacts,
  ) {
    super();
    for (const user of run.users) this.idsByKey.set(userKeyOf(user), user);
    for (const account of records.accounts.values()) this.readAccount(account);
    for (const relation of records.relations) this.readRelation(relation);
    for (const group of records.groups.values()) this.readGroup(group);
    for (const membership of records.memberships) this.readMembership(membership);
    // A repost's own post is derived from the reposter's row.
    for (const post of records.posts.values()) if (kindOf(post.id) !== "repost") this.readPost(post);
    for (const reaction of records.reactions) this.readReaction(reaction);
    this.readPrivateRows(records);
    for (const [user, erasedAt] of this.erasedAt) forget(this, user, ({ at }) => at <= erasedAt);
  }

  /** A post of which there is no record counts as deleted. */
  post(id: PostId): Post {
    const post = this.postsById.get(id) ?? {
      id,
      author: this.user(authorOf(id)),
      createdAt: createdAtOf(id),
      text: "",
      deleted: true,
    };
    this.postsById.set(id, post);
    return post;
  }

  /** Real texts need every rule for where a word ends, which the matcher's own tests cover. */
  override hasPhrase(text: string, phrase: string): boolean {
    return new WordMatcher(fingerprintsOf([phrase])).isFoundIn(text);
  }

  /** An erased account has lost its id, and goes by its key. */
  private user(key: UserKey): User {
    return this.idsByKey.get(key) ?? key;
  }

  /** What was imported has no time. */
  private notifyIfTimed(recipient: User, activity: Omit<Activity, "at">, at: number | undefined): void {
    if (at !== undefined) notify(this, recipient, { ...activity, at });
  }

  private readAccount(account: StoredAccount): void {
    if (isPresent(account)) this.idsByKey.set(account.key, account.userId);
    const user = this.user(account.key);
    if (account.suspended) this.suspended.add(user);
    if (account.erasedAt) this.erasedAt.set(user, account.erasedAt);
    if (!isPresent(account)) {
      this.erased.add(user);
      return;
    }
    const { name, handle, bio, custom } = account;
    if (account.private) this.private.add(user);
    updateProfile(this, user, {
      name: name === undefined || isBlank(name) ? undefined : asOneLine(name),
      handle,
      bio,
      custom: custom && JSON.parse(custom),
    });
  }

  private readRelation(relation: Relation): void {
    const [from, to] = [this.user(relation.from), this.user(relation.to)];
    if (relation.type === "block") this.blocks.add(from, to);
    if (relation.type === "mute") this.mutes.add(from, to);
    if (relation.type !== "follow") return;
    const type = isFollow(relation) ? "follow" : "follow_request";
    (type === "follow" ? this.follows : this.requests).add(from, to);
    if (!this.run.isIngested(relation)) this.notifyIfTimed(to, { type, actor: from }, relation.madeAt);
    this.notifyIfTimed(from, { type: "follow_accepted", actor: to }, relation.acceptedAt);
  }

  private readGroup(stored: StoredGroup): void {
    const {
      name = "",
      access = "secret",
      description,
      custom,
    }: Partial<GroupProfile> = stored.deleted ? {} : stored;
    const { id, deleted } = stored;
    const group = {
      id,
      deleted,
      name,
      access,
      description,
      custom: custom && JSON.parse(custom),
      roles: new Map(),
      causes: [],
    };
    this.groups.push(group);
    this.groupsById.set(id, group);
  }

  private readMembership({ role, sponsor, notified = [], notices = {}, ...link }: Membership): void {
    const [user, group] = [this.user(link.user), this.groupsById.get(link.group)];
    if (!group || !role) return;
    group.roles.set(user, role);
    const type = sponsor ? (role === "invited" ? "group_invitation" : "group_accepted") : "group_request";
    const actor = sponsor ? this.user(sponsor.key) : user;
    for (const recipient of sponsor ? [user] : notified.map((admin) => this.user(admin))) {
      group.causes?.push({ type, user, actor, recipient });
      this.notifyIfTimed(recipient, { type, actor, group }, notices[type]?.at);
    }
  }

  private readPost(stored: StoredPost): void {
    const post = this.post(stored.id);
    post.visibility = stored.visibility;
    post.replyPolicy = stored.replyPolicy;
    post.group = this.groupsById.get(groupOf(stored.id) ?? "");
    if (stored.replyTo) {
      post.replyTo = this.post(stored.replyTo);
      post.thread = this.threadOf(stored, post.replyTo);
    }
    if (stored.deleted)
      post.mentions = mentionedKeysOf(stored).map((key) => ({ user: this.user(key), handle: "" }));
    else this.readContent(stored, post);
    this.add(post);
  }

  private threadOf(reply: StoredPost, parent: Post): Post["thread"] {
    // Until its root has been looked up, only its writer sees a reply.
    if (!reply.root) return { root: parent, audience: "nobody", reachesAnswered: false };
    const [root, author] = [this.post(reply.root.id), this.records.accounts.get(authorOf(reply.root.id))];
    const group = groupOf(reply.id);
    const facts = {
      root: reply.root,
      rootPost: this.records.posts.get(reply.root.id),
      rootAuthor: author,
      group: group && this.records.groups.get(group),
    };
    if (!facts.rootPost || !author || isOfErasedAuthor(facts))
      root.finalAudience = audienceNow(facts).audience;
    return {
      root,
      audience: reply.root.audience,
      mentioned: reply.root.mentioned?.map((key) => this.user(key)),
      reachesAnswered: !reply.deleted && !!reply.reachesAnswered,
    };
  }

  private readContent(stored: WrittenPost, post: Post): void {
    post.deleted = false;
    post.text = stored.text;
    post.contentWarning = stored.contentWarning;
    post.link = stored.link;
    post.poll = stored.poll && { ...stored.poll, closesAt: closingTimeOf(stored.id, stored.poll) };
    post.media = stored.images?.map((image) => ({ alt: image?.alt }));
    post.category = stored.category;
    post.hidden = stored.hiddenInThread;
    post.quoteOf = stored.quoteOf && this.post(stored.quoteOf);
    if (this.run.posts.has(post.id)) {
      post.imported = this.run.importedPosts.has(post.id);
      post.mentions = mentionsOf(this, post, handlesIn(post.text));
    } else {
      post.imported = stored.imported;
      post.mentions = stored.mentions?.map(({ userId, handle }) => ({ user: userId, handle }));
      for (const { userId, addedAt } of stored.mentions ?? [])
        this.notifyIfTimed(userId, { type: "mention", actor: post.author, post }, addedAt);
    }
    notifyOfPost(this, post, post.createdAt);
  }

  private readReaction({ type, user, postId, madeAt, repostId }: SourceRecords["reactions"][number]): void {
    const [actor, post] = [this.user(user), this.post(postId)];
    (type === "like" ? this.likes : this.reposts).add(actor, post);
    if (repostId) this.add(Object.assign(this.post(repostId), { repostOf: post, deleted: false }));
    this.notifyIfTimed(post.author, { type, actor, post }, madeAt);
  }

  private readPrivateRows({ bookmarks, votes, threadMutes, preferences }: SourceRecords): void {
    for (const { user, postId } of bookmarks.map(bookmarkKeys.parse))
      this.bookmarks.add(this.user(user), this.post(postId));
    for (const row of votes) {
      const { user, postId } = voteKeys.parse(row);
      this.votes.add(this.user(user), this.post(postId), row.choices);
    }
    for (const { user, rootId } of threadMutes.map(threadMuteKeys.parse))
      this.mutedThreads.add(this.user(user), this.post(rootId));
    for (const row of preferences)
      this.preferences.set(this.user(preferencesKeys.parse(row).user), presentPreferences(row));
  }
}
