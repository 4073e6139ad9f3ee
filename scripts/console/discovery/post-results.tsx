import type { VNode } from "preact";
import { FanfareError, type Post, type SearchOptions } from "../../../client/src/index.ts";
import { PostCard } from "../posts/post-card.tsx";
import { useSession } from "../session.ts";
import { usePageList } from "../shell/page-lists.ts";
import { List } from "../ui/list.tsx";

export const orders = { latest: "Latest", top: "Top" } as const;

interface Props extends Pick<SearchOptions, "order" | "group_id"> {
  readonly query: string;
}

/** What the rest of the console would take for a fault of the whole server is one of search alone. */
function troubleIn(error: unknown): string | undefined {
  if (!(error instanceof FanfareError)) return undefined;
  if (error.code === "not_enabled")
    return "Posts cannot be searched on this stack. Start it with --set search=true.";
  return error.status === 503
    ? "Search is down just now. The rest of Fanfare does not depend on it."
    : undefined;
}

export function PostResults({ query, ...filter }: Props): VNode {
  const { store } = useSession();
  const list = usePageList(JSON.stringify([query, filter]), () => store.discovery.search(query, filter));
  return (
    <List<Post>
      label="Posts that match"
      list={list}
      whenEmpty={`No post matches “${query}”.`}
      explain={troubleIn}
      keyOf={(post) => post.post_id}
    >
      {(post) => <PostCard post={post} />}
    </List>
  );
}

export function SearchHelp(): VNode {
  return (
    <p class="card empty">
      Find posts that have all your words. Put a "whole phrase" in quotes, and write <code>-word</code> to
      leave one out.
    </p>
  );
}
