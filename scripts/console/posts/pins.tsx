import type { VNode } from "preact";
import type { Post } from "../../../client/src/index.ts";
import { Icon } from "../ui/icon.tsx";
import { List, type Loadable } from "../ui/list.tsx";
import { useObserved } from "../use-observed.ts";
import { PostCard } from "./post-card.tsx";

const reason = (
  <p class="reason">
    <Icon name="pin" />
    <span>Pinned</span>
  </p>
);

/** A profile's or a group's pinned posts. With none, it takes no room. */
export function Pins({ list }: { list: Loadable<Post> }): VNode | null {
  const { items, status } = useObserved(list);
  if (items.length === 0 && status !== "failed") return null;
  return (
    <List<Post> label="Pinned" list={list} whenEmpty="" keyOf={(post) => post.post_id}>
      {(post) => <PostCard post={post} reason={reason} row={`pinned ${post.post_id}`} />}
    </List>
  );
}
