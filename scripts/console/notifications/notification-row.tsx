import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Notification } from "../../../client/src/index.ts";
import { counted } from "../format.ts";
import { JoinRequestButtons } from "../groups/member-actions.tsx";
import { JoinButtons } from "../groups/membership.tsx";
import { RequestButtons } from "../people/relations.tsx";
import { excerptOf } from "../posts/folds.tsx";
import { PostCard } from "../posts/post-card.tsx";
import { linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { Age } from "../ui/age.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { Icon, type IconName } from "../ui/icon.tsx";
import { useObserved } from "../use-observed.ts";

interface Kind {
  readonly icon: IconName;
  readonly deed: string;
  /** Its post is the actor's, and is shown whole. */
  readonly isPost?: boolean;
}

const kinds: Readonly<Record<string, Kind>> = {
  like: { icon: "heart", deed: "liked your post" },
  repost: { icon: "repost", deed: "reposted your post" },
  reply: { icon: "reply", deed: "replied to you", isPost: true },
  quote: { icon: "quote", deed: "quoted your post", isPost: true },
  mention: { icon: "mention", deed: "mentioned you", isPost: true },
  follow: { icon: "person", deed: "followed you" },
  follow_request: { icon: "lock", deed: "asked to follow you" },
  follow_accepted: { icon: "person", deed: "accepted your request to follow" },
  group_request: { icon: "group", deed: "asked to join" },
  group_invitation: { icon: "group", deed: "invited you to" },
  group_accepted: { icon: "group", deed: "accepted your request to join" },
};

interface PartProps {
  readonly notification: Notification;
  readonly kind: Kind;
}

function Actors({ actors, actor_count }: Notification): VNode {
  const links = actors.slice(0, 2).map(({ user_id, name }) => (
    <a key={user_id} class="name" href={linkTo("user", user_id)}>
      <bdi>{name}</bdi>
    </a>
  ));
  const others = actor_count - links.length;
  const parts = others > 0 ? [...links, counted(others, "other")] : links;
  return (
    <>{parts.flatMap((part, index) => [index > 0 && (index < parts.length - 1 ? ", " : " and "), part])}</>
  );
}

interface SummaryProps extends PartProps {
  /** What the sentence ends with. */
  readonly object?: VNode;
  readonly children?: ComponentChildren;
}

function Summary({ notification, kind, object, children }: SummaryProps): VNode {
  return (
    <article class="summary" data-type={notification.type}>
      <Icon name={kind.icon} />
      <div>
        <div class="faces">
          {notification.actors.map((actor) => (
            <Avatar key={actor.user_id} user={actor} />
          ))}
          <Age time={notification.created_at} />
        </div>
        <p>
          <Actors {...notification} /> {kind.deed} {object}
        </p>
        {children}
      </div>
    </article>
  );
}

function AboutPost({ notification, kind, postId }: PartProps & { postId: string }): VNode {
  const { store } = useSession();
  // The page reads the posts of all its rows together.
  const post = useObserved(
    useMemo(() => ({ subscribe: store.subscribe, getState: () => store.getPost(postId) }), [postId]),
  );
  if (post && kind.isPost) {
    const reason = (
      <p class="reason">
        <Icon name={kind.icon} />
        <span>
          <bdi>{post.author.name}</bdi> {kind.deed}
        </span>
      </p>
    );
    return <PostCard post={post} reason={reason} />;
  }
  return (
    <Summary notification={notification} kind={kind}>
      <a class="excerpt" href={linkTo("post", postId)}>
        <bdi>{(post && excerptOf(post)) || "Open the post"}</bdi>
      </a>
    </Summary>
  );
}

function AboutGroup({ notification, kind, groupId }: PartProps & { groupId: string }): VNode {
  const { value: group } = useObserved(useSession().store.groups.get(groupId));
  const { type, actors } = notification;
  const asker = type === "group_request" ? actors[0] : undefined;
  const link = (
    <a class="name" href={linkTo("group", groupId)}>
      <bdi>{group?.name ?? "a group"}</bdi>
    </a>
  );
  return (
    <Summary notification={notification} kind={kind} object={link}>
      {asker && <JoinRequestButtons groupId={groupId} user={asker} />}
      {type === "group_invitation" && group?.role === "invited" && <JoinButtons group={group} />}
    </Summary>
  );
}

/** A type that a later server adds is left out. */
export function NotificationRow({ isNew, ...notification }: Notification & { isNew: boolean }): VNode | null {
  const { type, post_id, group_id, actors } = notification;
  const kind = kinds[type];
  if (!kind) return null;
  const asker = type === "follow_request" ? actors[0] : undefined;
  return (
    <div class={isNew ? "notification unread" : "notification"} data-row={notification.id}>
      {isNew && <span class="unseen">New: </span>}
      {post_id && <AboutPost notification={notification} kind={kind} postId={post_id} />}
      {!post_id && group_id && <AboutGroup notification={notification} kind={kind} groupId={group_id} />}
      {!post_id && !group_id && (
        <Summary notification={notification} kind={kind}>
          {asker && <RequestButtons user={asker} />}
        </Summary>
      )}
    </div>
  );
}
