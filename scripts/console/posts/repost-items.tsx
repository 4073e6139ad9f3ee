import type { VNode } from "preact";
import type { Post } from "../../../client/src/index.ts";
import { openQuote } from "../compose/dialogs.tsx";
import { useSession } from "../session.ts";
import { MenuItem, MenuNote } from "../ui/menu.tsx";
import { Failure, Waiting } from "../ui/status.tsx";
import { report } from "../ui/toast.tsx";
import { useObserved } from "../use-observed.ts";
import { useStanding } from "./use-standing.ts";

/** A repost can be undone even where a new one would be refused. */
function Items({ post, refusal }: { post: Post; refusal?: string | false }): VNode {
  const { store } = useSession();
  const { post_id, reposted } = post;
  return (
    <>
      {(reposted || !refusal) && (
        <MenuItem
          icon="repost"
          label={reposted ? "Undo repost" : "Repost"}
          onSelect={() => store.setReposted(post_id, !reposted).catch(report)}
        />
      )}
      {refusal ? (
        <MenuNote>{refusal}</MenuNote>
      ) : (
        <MenuItem icon="quote" label="Quote" onSelect={() => openQuote(post)} />
      )}
    </>
  );
}

/** A group's admins see its posts across a block. */
function MaybeBlocked({ post }: { post: Post }): VNode {
  const { value: author, error } = useObserved(useSession().store.user(post.author.user_id));
  if (author === undefined) return error ? <Failure error={error} /> : <Waiting />;
  const isBlocked = author === null || author.blocked;
  return <Items post={post} refusal={isBlocked && "You cannot repost or quote across a block."} />;
}

/** A menu's items to repost and to quote, or the reason why the API would refuse both. */
export function RepostItems({ post }: { post: Post }): VNode {
  const { me } = useSession();
  const { author, restricted, group_id, can_reply } = post;
  if (useStanding(post).isShutOut)
    return (
      <Items post={post} refusal="You cannot repost or quote this, since you are no longer in its group." />
    );
  if (author.user_id === me.user_id) return <Items post={post} />;
  if (restricted) return <Items post={post} refusal="Only a public post can be reposted or quoted." />;
  return group_id && !can_reply ? <MaybeBlocked post={post} /> : <Items post={post} />;
}
