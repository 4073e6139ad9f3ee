import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import type { Post } from "../../../client/src/index.ts";
import { isMissing } from "../failures.ts";
import { GroupHeader } from "../groups/group-header.tsx";
import { ProfileCard } from "../people/profile-card.tsx";
import { Warning } from "../posts/folds.tsx";
import { Byline } from "../posts/post-body.tsx";
import { PostContent } from "../posts/post-content.tsx";
import { goBack } from "../routing.ts";
import { useSession } from "../session.ts";
import { type OpenList, useApiList } from "../shell/page-lists.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { List } from "../ui/list.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { ReadStatus } from "../ui/status.tsx";
import { SanctionButton } from "./sanctions.tsx";

const idOf = (post: Post): string => post.post_id;

/** They stay out of the store's cache of posts, which holds only what the user may see. */
function AllPosts({ open }: { open: OpenList<Post> }): VNode {
  const list = useApiList("posts", open, idOf);
  return (
    <List label="Posts" list={list} whenEmpty="No posts." keyOf={idOf}>
      {(post) => (
        <article class="report" data-row={post.post_id} tabIndex={-1}>
          <div>
            <Byline post={post} withAvatar />
            <Warning text={post.content_warning} />
            <PostContent content={post} />
          </div>
          <div class="buttons">
            <SanctionButton sanction="removePost" subject={post.post_id} />
          </div>
        </article>
      )}
    </List>
  );
}

/** An account as a moderator sees it, whatever its blocks, privacy or suspension. */
export function InspectPage({ userId }: { userId: string }): VNode {
  const { moderator, moderate } = useSession();
  const { data, error, refetch } = useQuery({
    queryKey: ["moderation", "user", userId],
    queryFn: ({ signal }) => moderator.inspectUser(userId, { signal }),
  });
  const user = isMissing(error) ? undefined : data;
  return (
    <>
      <PageHeading title="Inspect account" />
      <ReadStatus value={user} error={error} onRetry={refetch} />
      {user && (
        <>
          <ProfileCard user={user}>
            {user.suspended ? (
              <ActionButton label="Restore account" act={() => moderate((api) => api.restoreUser(userId))} />
            ) : (
              <SanctionButton sanction="suspendUser" subject={userId} />
            )}
            <SanctionButton sanction="eraseUser" subject={userId} onDone={goBack} />
          </ProfileCard>
          <AllPosts open={(options) => moderator.inspectUserPosts(userId, options)} />
        </>
      )}
    </>
  );
}

/** A group as a moderator sees it, whatever its access. */
export function InspectGroupPage({ groupId }: { groupId: string }): VNode {
  const { moderator } = useSession();
  const { data, error, refetch } = useQuery({
    queryKey: ["moderation", "group", groupId],
    queryFn: ({ signal }) => moderator.inspectGroup(groupId, { signal }),
  });
  const group = isMissing(error) ? undefined : data;
  return (
    <>
      <PageHeading title="Inspect group" />
      <ReadStatus value={group} error={error} onRetry={refetch} />
      {group && (
        <>
          <GroupHeader group={group}>
            <SanctionButton sanction="removeGroup" subject={groupId} onDone={goBack} />
          </GroupHeader>
          <AllPosts open={(options) => moderator.inspectGroupPosts(groupId, options)} />
        </>
      )}
    </>
  );
}
