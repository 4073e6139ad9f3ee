import type { VNode } from "preact";
import type { Post, ResultList } from "../../../client/src/index.ts";
import { PostCard } from "../posts/post-card.tsx";
import { useSession } from "../session.ts";
import { List } from "../ui/list.tsx";
import { report } from "../ui/toast.tsx";

const reasons: Readonly<Record<string, string>> = {
  similar_likes: "Based on your likes",
  follows: "Based on your follows",
  popular: "Popular now",
};

/** One button both dismisses and undoes that, so the keyboard keeps its place. */
function Recommendation({ post, reason = "" }: { post: Post; reason?: string }): VNode {
  const { discovery } = useSession().store;
  const isDismissed = discovery.isDismissed(post.post_id);
  return (
    <div class="recommendation">
      <p class="why">
        <span aria-live="polite">{isDismissed ? "You will see less of this author." : reasons[reason]}</span>
        <button
          type="button"
          class="link"
          onClick={() => discovery.setDismissed(post.post_id, !isDismissed).catch(report)}
        >
          {isDismissed ? "Undo" : "Not interested"}
        </button>
      </p>
      {!isDismissed && <PostCard post={post} />}
    </div>
  );
}

export function ForYou({ list }: { list: ResultList }): VNode {
  return (
    <List<Post>
      label="For you"
      list={list}
      whenEmpty="There is nothing new for you just now. What you like and whom you follow decide what shows here."
      keyOf={(post) => post.post_id}
    >
      {(post) => <Recommendation post={post} reason={list.reasonFor(post.post_id)} />}
    </List>
  );
}
