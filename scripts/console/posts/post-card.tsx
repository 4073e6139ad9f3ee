import type { VNode } from "preact";
import type { Post } from "../../../client/src/index.ts";
import { linkTo } from "../routing.ts";
import { useSessionIfAny } from "../session.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Icon } from "../ui/icon.tsx";
import { report } from "../ui/toast.tsx";
import { KindCounts } from "./likes.tsx";
import { PostActions, PostCounts } from "./post-actions.tsx";
import { openThreadOnClick, PostBody, QuotedPost } from "./post-body.tsx";
import { useStanding } from "./use-standing.ts";

interface Props {
  readonly post: Post;
  /** Why it is in the list. Reposts and replies say so by themselves. */
  readonly reason?: VNode | null;
  readonly showsScore?: boolean;
  /** Names the row for the scroll's memory, if the post can be on the page twice. */
  readonly row?: string;
}

function Score({ post: { score, score_parts: parts } }: { post: Post }): VNode | null {
  if (score === undefined || !parts) return null;
  const [recency, affinity, engagement, diversity] = [
    parts.recency,
    parts.affinity,
    parts.engagement,
    parts.diversity,
  ].map((part) => part.toFixed(2));
  return (
    <p class="score">
      <b>{score.toFixed(2)}</b> = (recency {recency} + affinity {affinity} + engagement {engagement}) ×
      diversity {diversity}
    </p>
  );
}

function Scope({ post: { geo, category } }: { post: Post }): VNode | null {
  if (!geo && !category) return null;
  return (
    <p class="post-scope">
      {geo && <Icon name="place" />}
      {geo && <bdi>{geo.city ? `${geo.city}, ${geo.country}` : geo.country}</bdi>}
      {geo && category && "·"}
      {category && <bdi>{category}</bdi>}
    </p>
  );
}

function Reason({ post: { kind, author, reply_to } }: { post: Post }): VNode | null {
  const me = useSessionIfAny()?.me;
  if (kind === "repost") {
    return (
      <a class="reason" href={linkTo("user", author.user_id)}>
        <Icon name="repost" />
        <span>{author.user_id === me?.user_id ? "You" : <bdi>{author.name}</bdi>} reposted</span>
      </a>
    );
  }
  if (!reply_to) return null;
  return (
    <a class="reason" href={linkTo("post", reply_to)}>
      <Icon name="reply" />
      <span>In reply to a post</span>
    </a>
  );
}

export function PostCard({
  post: item,
  reason = <Reason post={item} />,
  showsScore,
  row = item.post_id,
}: Props): VNode {
  const session = useSessionIfAny();
  const post = (item.kind === "repost" && item.original) || item;
  const { isShutOut } = useStanding(post);
  const vote = (choices: readonly number[]) => session?.store.setVote(post.post_id, choices).catch(report);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the link on its time does the same.
    <article
      class="post"
      aria-label={`Post by ${post.author.name}`}
      data-row={row}
      tabIndex={-1}
      onClick={openThreadOnClick(post.post_id)}
    >
      {reason}
      <Avatar user={post.author} />
      <div>
        <PostBody post={post} onVote={session && !isShutOut ? vote : undefined}>
          {post.quote_of && <QuotedPost post={post.original} />}
        </PostBody>
        <Scope post={post} />
        {post.hidden && (
          <p class="post-scope">
            <Icon name="lock" />
            Hidden by the thread’s author. Only they and its writer see it.
          </p>
        )}
        {showsScore && <Score post={item} />}
        <KindCounts post={post} />
        {session ? <PostActions post={post} /> : <PostCounts post={post} />}
      </div>
    </article>
  );
}
