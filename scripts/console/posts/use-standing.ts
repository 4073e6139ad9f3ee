import type { Group, Observable, Post, ResourceState } from "../../../client/src/index.ts";
import { isMember } from "../groups/roles.ts";
import { useSessionIfAny } from "../session.ts";
import { useObserved } from "../use-observed.ts";

interface Standing {
  /** The user wrote the post in a group, and is not known to be its member still. They cannot edit it. */
  readonly hasLeft: boolean;
  /** That group is also not open, so they cannot like, repost or quote the post, or vote in it. */
  readonly isShutOut: boolean;
}

const UNREAD: ResourceState<Group> = {};
const NO_GROUP: Observable<ResourceState<Group>> = { getState: () => UNREAD, subscribe: () => () => {} };

/** It reads the post's group only if the post leaves a doubt: whoever can reply is a member. */
export function useStanding({ author, group_id, can_reply, restricted }: Post): Standing {
  const session = useSessionIfAny();
  const isInDoubt = author.user_id === session?.me.user_id && group_id !== null && !can_reply;
  const { value: group } = useObserved(isInDoubt ? session.store.groups.get(group_id) : NO_GROUP);
  const hasLeft = isInDoubt && !isMember(group);
  return { hasLeft, isShutOut: hasLeft && (group === undefined ? restricted : group?.access !== "open") };
}
