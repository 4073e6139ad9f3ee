import type { VNode } from "preact";
import type { Post } from "../../../client/src/index.ts";
import { count } from "../format.ts";
import { useSession } from "../session.ts";
import { Icon } from "../ui/icon.tsx";
import { closeMenuOf, Menu, MenuNote } from "../ui/menu.tsx";
import { report } from "../ui/toast.tsx";
import { useStanding } from "./use-standing.ts";

/** A post's `reactions` names every kind that the stack has, and the first is the plain like. */
const isPlain = ({ reactions }: Post, kind: string | null): boolean => kind === Object.keys(reactions)[0];

/** The count of each kind, unless all the likes are plain. */
export function KindCounts({ post }: { post: Post }): VNode | null {
  const used = Object.entries(post.reactions).filter(([, total]) => total > 0);
  if (used.every(([kind]) => isPlain(post, kind))) return null;
  return (
    <ul class="kinds" aria-label="Kinds of like">
      {used.map(([kind, total]) => (
        <li key={kind} class={kind === post.my_reaction ? "badge own" : "badge"}>
          {kind} {count(total)}
        </li>
      ))}
    </ul>
  );
}

function KindPicker({ post: { post_id, reactions, my_reaction } }: { post: Post }): VNode {
  const { store } = useSession();
  return (
    <Menu label="Choose a kind of like" face={<Icon name="smile" />}>
      <div class="kind-picker">
        {Object.keys(reactions).map((kind) => (
          <button
            key={kind}
            type="button"
            aria-pressed={kind === my_reaction}
            onClick={(event) => {
              closeMenuOf(event.currentTarget);
              store.setReaction(post_id, kind === my_reaction ? null : kind).catch(report);
            }}
          >
            {kind}
          </button>
        ))}
      </div>
    </Menu>
  );
}

/** A like can be taken back even where a new one would be refused. */
export function LikeButtons({ post }: { post: Post }): VNode {
  const { store } = useSession();
  const { post_id, liked, like_count, reactions } = post;
  const { isShutOut } = useStanding(post);
  const face = (
    <>
      <Icon name="heart" />
      {like_count > 0 && count(like_count)}
    </>
  );
  return (
    <div>
      {isShutOut && !liked ? (
        <Menu label={`You cannot like, ${count(like_count)}`} face={face}>
          <MenuNote>You cannot like this, since you are no longer in its group.</MenuNote>
        </Menu>
      ) : (
        <button
          type="button"
          class="like"
          aria-label={`Like, ${count(like_count)}`}
          aria-pressed={liked}
          onClick={() => store.setLiked(post_id, !liked).catch(report)}
        >
          {face}
        </button>
      )}
      {!isShutOut && Object.keys(reactions).length > 1 && <KindPicker post={post} />}
    </div>
  );
}
