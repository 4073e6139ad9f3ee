import type { VNode } from "preact";
import type { Post, ThreadItem } from "../../../client/src/index.ts";
import { foldTag } from "../../../lambdas/contract/folding.ts";
import { visitor } from "../account/sign-in.ts";
import { type Filter, NOTHING_POPULAR, PopularFilter } from "../discovery/popular.tsx";
import { GroupHeader } from "../groups/group-header.tsx";
import { ProfileCard } from "../people/profile-card.tsx";
import { Pins } from "../posts/pins.tsx";
import { PostCard } from "../posts/post-card.tsx";
import { Ancestors, Replies } from "../posts/thread-page.tsx";
import { TimelineView } from "../posts/timeline-view.tsx";
import type { View } from "../routing.ts";
import type { OpenList } from "../shell/page-lists.ts";
import { PageHeading } from "../ui/page-heading.tsx";
import { ReadStatus } from "../ui/status.tsx";
import { usePublic, usePublicList } from "./use-public.ts";

const idOf = (item: Post | ThreadItem): string => item.post_id;

function NotShown({ what }: { what: string }): VNode {
  return <p class="card empty">This {what} does not exist, or is not shown to people who are signed out.</p>;
}

function Posts({ open }: { open: OpenList<Post> }): VNode {
  return <TimelineView timeline={usePublicList(open, idOf)} whenEmpty="No public posts." />;
}

function PublicPins({ open }: { open: OpenList<Post> }): VNode {
  return <Pins list={usePublicList(open, idOf)} />;
}

function Popular({ filter }: { filter: Filter }): VNode {
  const open: OpenList<Post> = (options) => visitor.explorePublic({ ...filter, ...options });
  return (
    <TimelineView timeline={usePublicList(open, idOf, { isRanked: true })} whenEmpty={NOTHING_POPULAR} />
  );
}

function Explore(): VNode {
  return (
    <>
      <PageHeading title="Explore" isTop />
      <PopularFilter>{(filter) => <Popular filter={filter} />}</PopularFilter>
    </>
  );
}

function Conversation({ post }: { post: Post }): VNode {
  const { post_id } = post;
  const ancestors = usePublicList<ThreadItem>(
    (options) => visitor.listPublicAncestors(post_id, options),
    idOf,
  );
  const replies = usePublicList<ThreadItem>(
    (options) => visitor.listPublicReplies(post_id, { ...options, depth: 2 }),
    idOf,
  );
  return (
    <>
      <section class="card rows" aria-label="Conversation">
        <Ancestors list={ancestors} />
        <div class="subject">
          <PostCard post={post} reason={null} />
        </div>
      </section>
      <Replies list={replies} whenEmpty="No public replies." />
    </>
  );
}

function Thread({ postId }: { postId: string }): VNode {
  const read = usePublic(["post", postId], (options) => visitor.getPublicPost(postId, options));
  const post = read.value?.kind === "repost" ? read.value.original : read.value;
  return (
    <>
      <PageHeading title="Thread" />
      <ReadStatus {...read} />
      {post === null && <NotShown what="post" />}
      {post && <Conversation post={post} />}
    </>
  );
}

function Profile({ userId }: { userId: string }): VNode {
  const read = usePublic(["user", userId], (options) => visitor.getPublicUser(userId, options));
  const user = read.value;
  return (
    <>
      <PageHeading title={user?.name ?? "Profile"} />
      <ReadStatus {...read} />
      {user === null && <NotShown what="account" />}
      {user && <ProfileCard user={user} />}
      {user && <PublicPins open={(options) => visitor.listPublicUserPins(userId, options)} />}
      {user && (
        <Posts open={(options) => visitor.listPublicUserPosts(userId, { ...options, reposts: true })} />
      )}
    </>
  );
}

function Hashtag({ tag }: { tag: string }): VNode {
  return (
    <>
      <PageHeading title={`#${tag}`} />
      <Posts open={(options) => visitor.listPublicHashtagPosts(tag, options)} />
    </>
  );
}

function Group({ groupId }: { groupId: string }): VNode {
  const read = usePublic(["group", groupId], (options) => visitor.getPublicGroup(groupId, options));
  const group = read.value;
  return (
    <>
      <PageHeading title={group?.name ?? "Group"} />
      <ReadStatus {...read} />
      {group === null && <NotShown what="group" />}
      {group && <GroupHeader group={group} />}
      {group?.access === "open" && (
        <>
          <PublicPins open={(options) => visitor.listPublicGroupPins(groupId, options)} />
          <Posts open={(options) => visitor.listPublicGroupPosts(groupId, options)} />
        </>
      )}
      {group?.access === "closed" && <p class="card empty">Only members see this group’s posts.</p>}
    </>
  );
}

/** The same addresses as for someone who is signed in. */
export const publicPages: Partial<Record<View, (subject: string) => VNode>> = {
  explore: () => <Explore />,
  post: (postId) => <Thread postId={postId} />,
  user: (userId) => <Profile userId={userId} />,
  tag: (tag) => <Hashtag tag={foldTag(tag)} />,
  group: (groupId) => <Group groupId={groupId} />,
};
