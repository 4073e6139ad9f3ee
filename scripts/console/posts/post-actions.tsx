import type { VNode } from "preact";
import type { Post } from "../../../client/src/index.ts";
import { openReply } from "../compose/dialogs.tsx";
import { count, counted } from "../format.ts";
import { useSession } from "../session.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { Menu, MenuNote } from "../ui/menu.tsx";
import { report } from "../ui/toast.tsx";
import { LikeButtons } from "./likes.tsx";
import { PostMenu } from "./post-menu.tsx";
import { ReplyRefusal } from "./reply-refusal.tsx";
import { RepostItems } from "./repost-items.tsx";

function Counted({ icon, value }: { icon: IconName; value: number }): VNode {
  return (
    <>
      <Icon name={icon} />
      {value > 0 && count(value)}
    </>
  );
}

function ReplyButton({ post }: { post: Post }): VNode {
  if (post.can_reply) {
    return (
      <button type="button" aria-label={`Reply, ${count(post.reply_count)}`} onClick={() => openReply(post)}>
        <Counted icon="reply" value={post.reply_count} />
      </button>
    );
  }
  return (
    <Menu
      label={`You cannot reply, ${count(post.reply_count)}`}
      face={<Counted icon="noReply" value={post.reply_count} />}
    >
      <MenuNote>
        <ReplyRefusal post={post} />
      </MenuNote>
    </Menu>
  );
}

/** In place of the buttons, for someone who is signed out. */
export function PostCounts({ post }: { post: Post }): VNode {
  const counts = [
    counted(post.reply_count, "reply", "replies"),
    counted(post.repost_count, "repost"),
    counted(post.like_count, "like"),
  ];
  return <p class="post-scope post-counts">{counts.join(" · ")}</p>;
}

export function PostActions({ post }: { post: Post }): VNode {
  const { store } = useSession();
  const { post_id, bookmarked, reposted } = post;
  return (
    <div class="post-actions">
      <ReplyButton post={post} />
      <Menu
        label={`${reposted ? "Reposted" : "Repost or quote"}, ${count(post.repost_count)}`}
        class={reposted ? "reposted" : undefined}
        face={<Counted icon="repost" value={post.repost_count} />}
      >
        <RepostItems post={post} />
      </Menu>
      <LikeButtons post={post} />
      <div>
        <button
          type="button"
          aria-label="Bookmark"
          title="Bookmark"
          aria-pressed={bookmarked}
          onClick={() => store.setBookmarked(post_id, !bookmarked).catch(report)}
        >
          <Icon name="bookmark" />
        </button>
        <PostMenu post={post} />
      </div>
    </div>
  );
}
