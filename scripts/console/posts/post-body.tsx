import type { ComponentChildren, VNode } from "preact";
import type { Post } from "../../../client/src/index.ts";
import { Handle } from "../people/person.tsx";
import { linkTo } from "../routing.ts";
import { useSessionIfAny } from "../session.ts";
import { Age } from "../ui/age.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { AudienceMarks } from "./audience-marks.tsx";
import { Folded } from "./folds.tsx";
import { PostContent } from "./post-content.tsx";

/** A click on a post's plain parts opens its thread. The keyboard has the link on its time for that. */
export function openThreadOnClick(postId: string): (event: MouseEvent) => void {
  return (event) => {
    const isOnControl =
      event.target instanceof Element && event.target.closest("a, button, video, [popover]");
    if (event.defaultPrevented || isOnControl || getSelection()?.isCollapsed === false) return;
    event.preventDefault();
    location.hash = linkTo("post", postId);
  };
}

/** Who wrote a post, when, and for whom. */
export function Byline({ post, withAvatar }: { post: Post; withAvatar?: boolean }): VNode {
  const { author } = post;
  return (
    <>
      <div class="byline">
        {withAvatar && <Avatar user={author} />}
        <a class="name" href={linkTo("user", author.user_id)}>
          <bdi>{author.name}</bdi>
        </a>
        <Handle user={author} />
        <a class="when" href={linkTo("post", post.post_id)}>
          <span class="unseen">Thread, </span>
          <Age time={post.created_at} />
          {post.edited_at && " · edited"}
        </a>
      </div>
      <AudienceMarks post={post} />
    </>
  );
}

interface Props {
  readonly post: Post;
  readonly withAvatar?: boolean;
  /** Folded with the rest, as a quoted post is. */
  readonly children?: ComponentChildren;
  onVote?(choices: readonly number[]): void;
}

export function PostBody({ post, withAvatar, children, onVote }: Props): VNode {
  const store = useSessionIfAny()?.store;
  // If that fails too, an image stays broken until the list is loaded again.
  const reload = async () => store?.loadPost(post.post_id).catch(() => undefined);
  return (
    <>
      <Byline post={post} withAvatar={withAvatar} />
      <Folded post={post}>
        <PostContent content={post} reload={reload} onVote={onVote} />
        {children}
      </Folded>
    </>
  );
}

/** A post within something else. */
export function QuotedPost({ post }: { post: Post | null | undefined }): VNode {
  if (!post) return <p class="quoted hint">This post is deleted, or hidden from you.</p>;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the link on its time does the same.
    <blockquote class="quoted" onClick={openThreadOnClick(post.post_id)}>
      <PostBody post={post} withAvatar />
    </blockquote>
  );
}
