import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Post } from "../../../client/src/index.ts";
import { openEditor } from "../compose/editor.tsx";
import { isAdmin } from "../groups/roles.ts";
import { openReport } from "../moderation/report-dialog.tsx";
import { RestrictionItems } from "../people/relations.tsx";
import { useSession } from "../session.ts";
import { confirmThen } from "../ui/dialog.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { announce, report } from "../ui/toast.tsx";
import { useObserved } from "../use-observed.ts";
import { openShare } from "./share-dialog.tsx";
import { useStanding } from "./use-standing.ts";

const DELETION = { title: "Delete this post?", consequence: "It cannot be brought back.", verb: "Delete" };

function AuthorItems({ post }: { post: Post }): VNode {
  const { store } = useSession();
  const remove = (): Promise<void> =>
    store.deletePost(post.post_id).then(() => announce("Your post is deleted."));
  return (
    <>
      {!useStanding(post).hasLeft && <MenuItem icon="edit" label="Edit" onSelect={() => openEditor(post)} />}
      <MenuItem icon="trash" label="Delete" onSelect={() => confirmThen(DELETION, remove)} />
    </>
  );
}

/** A post does not say whether it is pinned, so this reads the pins of its group, or else of its author. */
function PinItem({ post: { post_id, group_id, author } }: { post: Post }): VNode {
  const { store } = useSession();
  const pins = useMemo(
    () => (group_id ? store.groups.pins(group_id) : store.pins(author.user_id)),
    [post_id],
  );
  const { items, status } = useObserved(pins);
  const isPinned = items.some((pin) => pin.post_id === post_id);
  const where = group_id ? "group" : "profile";
  const toggle = (): Promise<void> =>
    store
      .setPinned(post_id, !isPinned)
      .then(() => announce(`The post is ${isPinned ? "unpinned" : "pinned"}.`), report);
  return (
    <MenuItem
      icon="pin"
      label={isPinned ? `Unpin from ${where}` : `Pin to ${where}`}
      disabled={items.length === 0 && (status === "ready" || status === "loading")}
      onSelect={toggle}
    />
  );
}

/** Only a post that is read by its id says whether its thread is muted. */
function MuteThreadItem({ postId }: { postId: string }): VNode {
  const { store } = useSession();
  const { value: post, error } = useObserved(useMemo(() => store.post(postId), [postId]));
  const isMuted = post?.thread_muted;
  const outcome = isMuted ? "This thread will notify you again." : "This thread will no longer notify you.";
  return (
    <MenuItem
      icon="bell"
      label={isMuted ? "Unmute thread" : "Mute thread"}
      disabled={isMuted === undefined && !error}
      onSelect={() => store.setThreadMuted(postId, !isMuted).then(() => announce(outcome), report)}
    />
  );
}

/** Offered where the thread's first post is known, and is the user's. */
function HideItem({ post: { post_id, root_id, hidden } }: { post: Post }): VNode | null {
  const { store, me } = useSession();
  // Besides its writer, only the thread's author is shown a hidden reply.
  const isOwnThread = hidden || (root_id !== null && store.getPost(root_id)?.author.user_id === me.user_id);
  if (!isOwnThread) return null;
  const toggle = (): Promise<void> =>
    store
      .setReplyHidden(post_id, !hidden)
      .then(() => announce(hidden ? "The reply shows again." : "The reply is hidden."), report);
  return <MenuItem icon="lock" label={hidden ? "Show reply to others" : "Hide reply"} onSelect={toggle} />;
}

function AdminItems({ post, groupId }: { post: Post; groupId: string }): VNode | null {
  const { store, me } = useSession();
  const { value: group } = useObserved(store.groups.get(groupId));
  if (!isAdmin(group)) return null;
  const remove = (): Promise<void> =>
    store.deletePost(post.post_id).then(() => announce("The post is deleted."));
  return (
    <>
      <PinItem post={post} />
      {post.author.user_id !== me.user_id && (
        <MenuItem icon="trash" label="Delete as admin" onSelect={() => confirmThen(DELETION, remove)} />
      )}
    </>
  );
}

export function PostMenu({ post }: { post: Post }): VNode {
  const { post_id, group_id, author } = post;
  const isOwn = author.user_id === useSession().me.user_id;
  return (
    <Menu label="More">
      {isOwn && <AuthorItems post={post} />}
      {isOwn && !group_id && <PinItem post={post} />}
      {!post.restricted && <MenuItem icon="share" label="Share a link" onSelect={() => openShare(post_id)} />}
      <MuteThreadItem postId={post_id} />
      {!isOwn && (
        <>
          <HideItem post={post} />
          <RestrictionItems user={author} />
          <MenuItem icon="flag" label="Report post" onSelect={() => openReport({ post_id })} />
        </>
      )}
      {group_id && <AdminItems post={post} groupId={group_id} />}
    </Menu>
  );
}
