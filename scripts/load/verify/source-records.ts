import { type Relation, relationKeys, relationOf } from "../../../lambdas/accounts/graph/relation-store.ts";
import type { StoredAccount } from "../../../lambdas/accounts/profiles/account.ts";
import { isInForce, type UserRow } from "../../../lambdas/accounts/profiles/user-rows.ts";
import type { GroupId, PostId, UserKey } from "../../../lambdas/contract/ids.ts";
import {
  type Reaction,
  type ReactionRow,
  reactionOf,
} from "../../../lambdas/engagement/reactions/reaction-store.ts";
import type { VoteRow } from "../../../lambdas/engagement/reactions/vote-store.ts";
import type { StoredGroup } from "../../../lambdas/groups/group.ts";
import type { Membership } from "../../../lambdas/groups/membership.ts";
import { membershipOf } from "../../../lambdas/groups/membership-store.ts";
import type { Key } from "../../../lambdas/platform/dynamodb/expressions.ts";
import type { StoredPost } from "../../../lambdas/posts/store/post.ts";
import { postOf } from "../../../lambdas/posts/store/post-store.ts";
import type { PreferencesRow } from "../../../lambdas/preferences/preferences-store.ts";
import { pagesOf } from "../../target/scan.ts";
import type { Target } from "../../target/target.ts";

type Item = Key & Pick<UserRow, "state"> & { readonly kind?: string };

/** What users have written. No derived row is among it, so all that the API derives can be checked against it. */
export class SourceRecords {
  readonly posts = new Map<PostId, StoredPost>();
  readonly accounts = new Map<UserKey, StoredAccount>();
  readonly groups = new Map<GroupId, StoredGroup>();
  readonly memberships: Membership[] = [];
  readonly relations: Relation[] = [];
  readonly reactions: (Reaction & Pick<ReactionRow, "madeAt" | "repostId">)[] = [];
  readonly bookmarks: Key[] = [];
  readonly votes: VoteRow[] = [];
  readonly threadMutes: Key[] = [];
  readonly preferences: PreferencesRow[] = [];
  readonly hiddenTags = new Set<string>();

  static async read(target: Target): Promise<SourceRecords> {
    const records = new SourceRecords();
    for await (const page of pagesOf<Item>(target, "CoreTableName"))
      for (const item of page) records.take(item);
    return records;
  }

  private take(item: Item): void {
    if (item.kind === "post") {
      const post = postOf(item);
      this.posts.set(post.id, post);
    } else if (item.kind === "account") {
      const account = item as Item & StoredAccount;
      this.accounts.set(account.key, account);
    } else if (item.kind === "group") {
      const group = item as Item & StoredGroup;
      this.groups.set(group.id, group);
    } else if (item.kind === "membership") {
      this.memberships.push(membershipOf(item));
    } else if (item.kind === "like" || item.kind === "repost") {
      const row: ReactionRow = item;
      if (isInForce(row))
        this.reactions.push({ ...reactionOf(row), madeAt: row.madeAt, repostId: row.repostId });
    } else if (item.kind === "bookmark") {
      if (isInForce(item)) this.bookmarks.push(item);
    } else if (item.kind === "vote") {
      if (isInForce(item)) this.votes.push(item);
    } else if (item.kind === "thread-mute") {
      if (isInForce(item)) this.threadMutes.push(item);
    } else if (item.kind === "preferences") {
      if (isInForce(item)) this.preferences.push(item);
    } else if (item.kind === "hidden-tag") {
      this.hiddenTags.add((item as Item & { tag: string }).tag);
    } else if (Object.values(relationKeys).some((keys) => keys.matches(item))) {
      const relation = relationOf(item);
      if (isInForce(relation)) this.relations.push(relation);
    }
  }
}
