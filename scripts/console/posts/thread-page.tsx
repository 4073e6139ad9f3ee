import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Post, ThreadItem } from "../../../client/src/index.ts";
import { Composer } from "../compose/composer.tsx";
import { counted } from "../format.ts";
import { linkTo } from "../routing.ts";
import { useSession } from "../session.ts";
import { usePageList } from "../shell/page-lists.ts";
import { holdInView } from "../shell/scroll-memory.ts";
import { List, type Loadable } from "../ui/list.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { Failure, ReadStatus } from "../ui/status.tsx";
import { useObserved } from "../use-observed.ts";
import { useRechecks } from "../use-rechecks.ts";
import { PostCard } from "./post-card.tsx";
import { ReplyRefusal } from "./reply-refusal.tsx";

const GONE = "This post is deleted, or hidden from you.";

function ThreadRow({ post_id, post }: ThreadItem): VNode {
  if (post) return <PostCard post={post} reason={null} />;
  return (
    <p class="gap" data-row={post_id}>
      {GONE} <a href={linkTo("post", post_id)}>Show its replies</a>
    </p>
  );
}

/** A reply, with its own first replies under it. */
function Branch({ replies = [], replies_cursor, ...item }: ThreadItem): VNode {
  return (
    <>
      <ThreadRow {...item} />
      {(replies.length > 0 || replies_cursor) && (
        <div class="nested">
          {replies.map((reply) => (
            <ThreadRow key={reply.post_id} {...reply} />
          ))}
          {replies_cursor && (
            <p class="gap">
              <a href={linkTo("post", item.post_id)}>Show more replies</a>
            </p>
          )}
        </div>
      )}
    </>
  );
}

export function Ancestors({ list }: { list: Loadable<ThreadItem> }): VNode {
  const { items, status, error, cursor } = useObserved(list);
  return (
    <div class="ancestors">
      {error !== undefined && <Failure error={error} onRetry={() => list.loadMore()} />}
      {cursor && status !== "failed" && (
        <p class="gap">
          <button type="button" class="link" onClick={() => list.loadMore()}>
            Show earlier posts
          </button>
        </p>
      )}
      {items.toReversed().map((item) => (
        <ThreadRow key={item.post_id} {...item} />
      ))}
    </div>
  );
}

export function Replies({ list, whenEmpty }: { list: Loadable<ThreadItem>; whenEmpty: string }): VNode {
  return (
    <List<ThreadItem> label="Replies" list={list} whenEmpty={whenEmpty} keyOf={(item) => item.post_id}>
      {(item) => <Branch {...item} />}
    </List>
  );
}

function Subject({ post }: { post: Post }): VNode {
  const { post_id, author } = post;
  return (
    <div class="subject">
      <PostCard post={post} reason={null} />
      <p class="tallies">
        <a href={linkTo("likes", post_id)}>{counted(post.like_count, "like")}</a>
        <a href={linkTo("reposts", post_id)}>{counted(post.repost_count, "repost")}</a>
      </p>
      <Composer
        label="Your reply"
        placeholder={`Reply to ${author.name}`}
        verb="Reply"
        target={{ reply_to: post_id }}
        refusal={!post.can_reply && <ReplyRefusal post={post} />}
        onPosted={(reply) => holdInView(reply.post_id)}
      />
    </div>
  );
}

export function ThreadPage({ postId }: { postId: string }): VNode {
  const { store } = useSession();
  const subject = useMemo(() => store.post(postId), [postId]);
  const ancestors = usePageList("ancestors", () => store.ancestors(postId));
  const replies = usePageList("replies", () => store.replies(postId, { depth: 2 }));
  const { value: post, error } = useObserved(subject);
  useRechecks([subject, ancestors, replies]);

  useEffect(() => {
    if (post?.kind === "repost" && post.original) location.replace(linkTo("post", post.original.post_id));
  }, [post?.kind]);

  return (
    <>
      <PageHeading title="Thread" />
      <ReadStatus value={post} error={error} />
      <section class="card rows" aria-label="Conversation">
        <Ancestors list={ancestors} />
        {post && <Subject post={post} />}
        {post === null && (
          <p class="gap" data-row={postId}>
            {GONE}
          </p>
        )}
      </section>
      <Replies list={replies} whenEmpty="No replies yet." />
    </>
  );
}
