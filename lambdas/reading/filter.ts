import type { Relationships } from "../accounts/graph/relationships.ts";
import type { Account } from "../accounts/profiles/account.ts";
import type { StoredNotification } from "../contract/domain-events.ts";
import { authorOf } from "../contract/ids.ts";
import type { Group } from "../groups/group.ts";
import type { WrittenPost } from "../posts/store/post.ts";
import { textsOf } from "../posts/store/post-body.ts";
import type { LoadedNotification } from "./load-notifications.ts";
import type { LoadedPost } from "./load-posts.ts";
import type { LoadedUser } from "./load-users.ts";
import { type GroupAspect, type GroupFacts, maySee, type PostAspect, type UserAspect } from "./visibility.ts";

// A read has four stages: choose, load, filter and present. This is the third, and does no I/O.

/** Something that has passed `maySee`. The class is not exported, so only this file can make one. */
class Visible<Item> {
  readonly #item: Item;

  constructor(item: Item) {
    this.#item = item;
  }

  get item(): Item {
    return this.#item;
  }
}

export type VisiblePost = Visible<
  Omit<LoadedPost<WrittenPost>, "original"> & {
    readonly original?: VisiblePost;
    readonly visibleGroup?: VisibleGroup;
    /** Lists that the viewer did not ask for by name, such as their feeds, leave such a post out. */
    readonly mutedByWord: boolean;
  }
>;
export type VisibleGroup = Visible<GroupFacts & { readonly group: Group }>;
export type VisibleUser = Visible<LoadedUser<Account>>;
export type VisibleNotification = Visible<{
  readonly notification: StoredNotification;
  readonly actors: readonly VisibleUser[];
  readonly post?: VisiblePost;
  readonly group?: VisibleGroup;
}>;

/** The quoted or reposted post, if the viewer may see it. For a repost, the reposter must be able to see it too. */
function originalOf({
  post,
  original,
  originalForReposter,
}: LoadedPost<WrittenPost>): VisiblePost | undefined {
  if (
    !original ||
    post.repostsAcrossBlock ||
    (originalForReposter && filterPosts([originalForReposter]).length === 0)
  )
    return undefined;
  return filterPosts([original])[0];
}

/** An original counts only if the viewer may see it, or muting a word would tell them whether it has that word. */
function hasMutedWord(
  { post, viewer, mutedWords }: LoadedPost<WrittenPost>,
  original?: VisiblePost,
): boolean {
  if (!mutedWords || authorOf(post.id) === viewer) return false;
  return original?.item.mutedByWord || textsOf(post).some((text) => mutedWords.isFoundIn(text));
}

export function filterPosts(
  loaded: readonly LoadedPost[],
  aspect: Exclude<PostAspect, "place" | "thread"> = "post",
): VisiblePost[] {
  return loaded
    .filter((each): each is LoadedPost<WrittenPost> => maySee({ ...each, is: aspect }, each.relationships))
    .map((each) => {
      const [visibleGroup] = each.group ? filterGroups([each], each.relationships) : [];
      const original = originalOf(each);
      return new Visible({ ...each, original, visibleGroup, mutedByWord: hasMutedWord(each, original) });
    });
}

/** `standing` says whether the viewer is an operator. */
export function filterGroups(
  loaded: readonly GroupFacts[],
  standing: Relationships,
  aspect: GroupAspect = "group",
): VisibleGroup[] {
  return loaded
    .map(({ group, role }) => ({ group, role }))
    .filter((each): each is typeof each & { group: Group } => maySee({ ...each, is: aspect }, standing))
    .map((each) => new Visible(each));
}

export function maySeeReactions({ item }: VisiblePost): boolean {
  return maySee({ ...item, is: "reactions" }, item.relationships);
}

/** Whether the viewer is now in the audience of the thread that a reply is in. */
export function maySeeThreadOf(reply: LoadedPost): boolean {
  return maySee({ ...reply, is: "thread" }, reply.relationships);
}

/** Whether the viewer may know that a reply exists. Its id alone tells who wrote it, and when. */
export function maySeePlace(reply: LoadedPost): boolean {
  return maySee({ ...reply, is: "place" }, reply.relationships);
}

export function filterUsers(loaded: readonly LoadedUser[], aspect: UserAspect): VisibleUser[] {
  return loaded
    .filter((each): each is LoadedUser<Account> =>
      maySee({ is: aspect, account: each.account }, each.relationships),
    )
    .map((each) => new Visible(each));
}

/** A notification is shown if at least one of its actors is visible, and so is its post or its group. */
export function filterNotifications(loaded: readonly LoadedNotification[]): VisibleNotification[] {
  return loaded.flatMap(({ notification, ...parts }) => {
    const actors = filterUsers(parts.actors, "actor");
    const [post] = filterPosts(parts.post ? [parts.post] : [], "reactions");
    const aspect = notification.type === "group_request" ? "group-requests" : "group";
    const [group] = filterGroups(parts.group ? [parts.group] : [], new Set(), aspect);
    const shows = actors.length > 0 && (post || !notification.postId) && (group || !notification.groupId);
    return shows ? [new Visible({ notification, actors, post, group })] : [];
  });
}
