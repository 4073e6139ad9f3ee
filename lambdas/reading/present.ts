import type { Card, Profile } from "../accounts/profiles/account.ts";
import type { GroupCard } from "../contract/audiences.ts";
import { createdAtOf, groupOf, kindOf } from "../contract/ids.ts";
import type { Image, MediaDetails } from "../contract/media.ts";
import { type Notification, notificationLimits } from "../contract/notifications.ts";
import type { ListedUser, User, UserCard } from "../contract/people.ts";
import type { Post } from "../contract/posts.ts";
import { rawJson } from "../contract/raw-json.ts";
import { asOneLine, isBlank } from "../contract/visible-text.ts";
import { isBookmarked } from "../engagement/reactions/bookmark-store.ts";
import {
  hasThumbnail,
  type MediaPath,
  mediaIdOf,
  mediaUrl,
  signedMediaUrl,
  thumbnailOf,
} from "../media/storage/media-paths.ts";
import { attachmentsOf } from "../posts/store/attachments.ts";
import { isPublic, settingsOf } from "../posts/store/post.ts";
import { extrasOf } from "../posts/store/post-body.ts";
import type { VisibleGroup, VisibleNotification, VisiblePost, VisibleUser } from "./filter.ts";
import type { ProfileFacts } from "./load-users.ts";
import { presentLikes, presentPoll } from "./present-engagement.ts";
import { replyRefusalOf, threadSettingsOf } from "./reply-rule.ts";
import { isOpenToAll } from "./visibility.ts";

// The last stage of a read, with no I/O: turns what passed the filter into the API's shapes.

/** A stored name may be blank, or contain line breaks. */
export function shownNameOf({ userId, name }: Card): string {
  return name === undefined || isBlank(name) ? userId : asOneLine(name);
}

function cardFor({ userId, name, handle, avatar }: Card): UserCard {
  return {
    user_id: userId,
    name: shownNameOf({ userId, name }),
    handle: handle ?? null,
    avatar_url: avatar ? mediaUrl(avatar) : null,
  };
}

function mediaFor(path: MediaPath, details: MediaDetails | null | undefined, urlOf = mediaUrl): Image {
  return {
    media_id: mediaIdOf(path),
    type: details?.video ? "video" : "image",
    url: urlOf(path),
    thumbnail_url: details && hasThumbnail(details) ? urlOf(thumbnailOf(path)) : null,
    width: details?.width ?? null,
    height: details?.height ?? null,
    duration_seconds: details?.video?.seconds ?? null,
    alt: details?.alt ?? null,
  };
}

export function presentGroupCard({ item: { group } }: VisibleGroup): GroupCard {
  const urlOf = group.access === "secret" ? signedMediaUrl : mediaUrl;
  return { group_id: group.id, name: group.name, avatar_url: group.avatar ? urlOf(group.avatar) : null };
}

/** A reply to a repost goes to its original. */
function canReply({ item }: VisiblePost): boolean {
  if (item.post.repostOf) return item.original !== undefined && canReply(item.original);
  return replyRefusalOf(item, item.relationships) === undefined;
}

export function presentPost(visible: VisiblePost): Post {
  const { item } = visible;
  const { post, thread, relationships, reposted, original, visibleGroup } = item;
  // A reply's writer sees it whatever the blocks, so `thread` was not told of theirs.
  const restricted = !isOpenToAll(item) || (relationships.has("self") && item.isBlockedFromThread === true);
  // Images are served by the post's own copy of its audience, which lags the accounts. So check both.
  const isSigned = !isPublic(post) || restricted || relationships.has("operator");
  const media = attachmentsOf(post).map(({ path, details }) =>
    mediaFor(path, details, isSigned ? signedMediaUrl : mediaUrl),
  );
  const linkImage = post.link?.mediaId ? media.pop() : undefined;
  const { content_warning, link } = extrasOf(post);
  return {
    post_id: post.id,
    kind: kindOf(post.id),
    author: cardFor(post.author),
    text: post.text,
    hashtags: post.tags.map(({ tag }) => tag),
    mentions: post.mentions?.map(({ userId, handle }) => ({ user_id: userId, handle })) ?? [],
    media,
    geo: post.geo ?? null,
    category: post.category ?? null,
    custom: post.custom ? rawJson(post.custom) : null,
    content_warning,
    link: link && { ...link, image: linkImage ?? null },
    poll: presentPoll(visible),
    reply_to: post.replyTo ?? null,
    root_id: (post.root ?? thread?.root)?.id ?? null,
    quote_of: post.quoteOf ?? null,
    ...settingsOf(threadSettingsOf(item)),
    can_reply: canReply(visible),
    restricted,
    group_id: groupOf(post.id) ?? null,
    group: visibleGroup ? presentGroupCard(visibleGroup) : null,
    original: original ? presentPost(original) : null,
    created_at: new Date(createdAtOf(post.id)).toISOString(),
    edited_at: post.editedAt ? new Date(post.editedAt).toISOString() : null,
    ...presentLikes(visible),
    reply_count: post.replyCount ?? 0,
    // A count lags a little, and a reposted post with 0 reposts would look broken.
    repost_count: Math.max(post.repostCount ?? 0, Number(reposted)),
    reposted,
    bookmarked: isBookmarked(item.interactions ?? []),
    muted: relationships.has("mute"),
    muted_by_word: item.mutedByWord,
    hidden: post.hiddenInThread ?? false,
  };
}

export function presentCard({ item: { account, relationships } }: VisibleUser): ListedUser {
  return {
    ...cardFor(account),
    following: relationships.has("follow"),
    requested: relationships.has("request"),
  };
}

/** The profile fields that a user wrote. While they are suspended, only operators see more than the handle. */
export function presentProfileFields({
  item,
}: VisibleUser): UserCard & Pick<User, "avatar" | "bio" | "custom" | "server_custom"> {
  const { userId, handle, suspended } = item.account;
  const shown: Card & Profile =
    suspended && !item.relationships.has("operator") ? { userId, handle } : item.account;
  // A suspended account's avatar is served only by a signed URL.
  const urlOf = suspended ? signedMediaUrl : mediaUrl;
  const avatar = shown.avatar ? mediaFor(shown.avatar, shown.avatarDetails, urlOf) : null;
  return {
    ...cardFor(shown),
    avatar_url: avatar?.url ?? null,
    avatar,
    bio: shown.bio ?? null,
    custom: shown.custom ? rawJson(shown.custom) : null,
    server_custom: shown.serverCustom ? rawJson(shown.serverCustom) : null,
  };
}

export function presentProfile(user: VisibleUser, facts: ProfileFacts): User {
  const { account, relationships } = user.item;
  return {
    ...presentProfileFields(user),
    private: account.private ?? false,
    signed_in_only: account.signedInOnly ?? false,
    suspended: account.suspended ?? false,
    follower_count: account.count ?? 0,
    following_count: facts.followingCount,
    following: relationships.has("follow"),
    followed_by: facts.followsViewer,
    requested: relationships.has("request"),
    blocked: relationships.has("block"),
    muted: relationships.has("mute"),
  };
}

export function actorCountOf({ item: { notification, post } }: VisibleNotification): number {
  const { type, actors, countsRecipient = false } = notification;
  const { count, repostCount } = post?.item.post ?? {};
  const counted = { like: count, repost: repostCount }[type as string] ?? 0;
  // The post's count may trail the aggregate by a moment.
  return Math.max(counted - Number(countsRecipient), actors.length);
}

export function presentNotification(
  visible: VisibleNotification,
  { id, unread }: Pick<Notification, "id" | "unread">,
): Notification {
  const { notification, actors } = visible.item;
  const { type, postId, groupId, at } = notification;
  return {
    id,
    type,
    post_id: postId ?? null,
    group_id: groupId ?? null,
    actors: actors.slice(0, notificationLimits.shownActors).map(({ item }) => cardFor(item.account)),
    actor_count: actorCountOf(visible),
    created_at: new Date(at).toISOString(),
    unread,
  };
}
