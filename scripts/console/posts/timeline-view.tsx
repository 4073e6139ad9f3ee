import type { ComponentChildren, VNode } from "preact";
import type { Post } from "../../../client/src/index.ts";
import { List, type Loadable } from "../ui/list.tsx";
import { PostCard } from "./post-card.tsx";

interface Props {
  readonly timeline: Loadable<Post>;
  readonly whenEmpty: ComponentChildren;
  readonly showsScores?: boolean;
}

export function TimelineView({ timeline, whenEmpty, showsScores }: Props): VNode {
  return (
    <List<Post> label="Posts" list={timeline} whenEmpty={whenEmpty} keyOf={(post) => post.post_id}>
      {(post) => <PostCard post={post} showsScore={showsScores} />}
    </List>
  );
}
