import type { VNode } from "preact";
import type { UserCard } from "../../../client/src/index.ts";
import { useSession } from "../session.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { confirmThen } from "../ui/dialog.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { PageHeading } from "../ui/page-heading.tsx";
import { useObserved } from "../use-observed.ts";
import { PeopleList } from "./people-list.tsx";
import { FollowButton, RequestButtons } from "./relations.tsx";

export function ReactionsPage({ postId, list }: { postId: string; list: "likes" | "reposts" }): VNode {
  const { client } = useSession();
  const [title, method] =
    list === "likes" ? (["Liked by", "listLikers"] as const) : (["Reposted by", "listReposters"] as const);
  return (
    <>
      <PageHeading title={title} />
      <PeopleList
        label={title}
        whenEmpty="Nobody yet."
        open={(options) => client[method](postId, options)}
        buttons={(user) => (
          <span class="buttons">
            {user.reaction}
            <FollowButton user={user} />
          </span>
        )}
      />
    </>
  );
}

function FollowerButtons({ user }: { user: UserCard }): VNode {
  const { store } = useSession();
  const question = {
    title: `Remove ${user.name}?`,
    consequence: "They will no longer follow you, and are not told.",
    verb: "Remove",
  };
  const remove = () => store.removeFollower(user.user_id);
  return (
    <>
      <FollowButton user={user} />
      <Menu label={`More about ${user.name}`} class="icon-button">
        <MenuItem icon="close" label="Remove follower" onSelect={() => confirmThen(question, remove)} />
      </Menu>
    </>
  );
}

const followLists = {
  followers: { label: "Followers", title: "Followers of", method: "listFollowers" },
  following: { label: "Following", title: "Followed by", method: "listFollowing" },
} as const;

export function FollowsPage({ userId, list }: { userId: string; list: keyof typeof followLists }): VNode {
  const { client, store, me } = useSession();
  const { value: user } = useObserved(store.user(userId));
  const isOwn = userId === me.user_id;
  const isClosed = user?.private && !user.following && !isOwn;
  const whenEmpty = isClosed ? "This account is private." : "Nobody yet.";
  const { label, title, method } = followLists[list];
  return (
    <>
      <PageHeading title={`${title} ${user?.name ?? userId}`} />
      <PeopleList
        label={label}
        whenEmpty={whenEmpty}
        open={(options) => client[method](userId, options)}
        buttons={
          isOwn && list === "followers" ? (follower) => <FollowerButtons user={follower} /> : undefined
        }
      />
    </>
  );
}

export function RequestsPage(): VNode {
  const { client } = useSession();
  return (
    <>
      <PageHeading title="Follow requests" />
      <PeopleList
        label="Requests"
        whenEmpty="Nobody is waiting."
        open={(options) => client.listFollowRequests(options)}
        buttons={(user) => <RequestButtons user={user} />}
      />
    </>
  );
}

const restrictions = {
  mute: { state: "Muted", verb: "Unmute", method: "listMutes", set: "setMuted" },
  block: { state: "Blocked", verb: "Unblock", method: "listBlocks", set: "setBlocked" },
} as const;

export function RestrictedPage({ relation }: { relation: keyof typeof restrictions }): VNode {
  const { client, store } = useSession();
  const { state, verb, method, set } = restrictions[relation];
  return (
    <>
      <PageHeading title={`${state} accounts`} />
      <PeopleList
        label={state}
        whenEmpty={`You have ${state.toLowerCase()} nobody.`}
        open={(options) => client[method](options)}
        buttons={({ user_id, name }) => (
          <ActionButton label={verb} subject={name} act={() => store[set](user_id, false)} />
        )}
      />
    </>
  );
}
